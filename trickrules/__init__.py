"""Trick-taking card games that run from a rules file."""

from typing import TYPE_CHECKING

from trickrules import bots, events
from trickrules.bots import Policy, RandomBot, SearchBot, play
from trickrules.diagnostics import Diagnostic
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.cursor import Cursor
from trickrules.engine.decisions import Decision
from trickrules.engine.game import Declared, Game, catalog, load, loads
from trickrules.engine.history import FinishedTrick
from trickrules.engine.saves import restore
from trickrules.engine.state import State
from trickrules.engine.values import RoundResult
from trickrules.engine.view import View
from trickrules.errors import (
    IllegalMove,
    MissingExtra,
    OptionError,
    PolicyError,
    Refusal,
    RestoreError,
    RuleFailure,
    RulesetError,
    SampleError,
    TranslationError,
    TrickrulesError,
    WorkersLost,
)
from trickrules.rules.in_effect import Option
from trickrules.simulation import Report, simulate

if TYPE_CHECKING:
    from trickrules.present.narrator import Narrator
else:

    def __getattr__(name: str) -> object:
        # Simulations and agents never speak, and need not wait for the words to be imported.
        if name != "Narrator":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from trickrules.present.narrator import Narrator

        return Narrator

    def __dir__() -> list[str]:
        return sorted({*globals(), "Narrator"})


__all__ = [
    "HIDDEN",
    "Card",
    "Cursor",
    "Decision",
    "Declared",
    "Diagnostic",
    "FinishedTrick",
    "Game",
    "Hidden",
    "IllegalMove",
    "MissingExtra",
    "Move",
    "Narrator",
    "Option",
    "OptionError",
    "Policy",
    "PolicyError",
    "RandomBot",
    "Refusal",
    "Report",
    "RestoreError",
    "RoundResult",
    "RuleFailure",
    "RulesetError",
    "SampleError",
    "SearchBot",
    "State",
    "TranslationError",
    "TrickrulesError",
    "View",
    "WorkersLost",
    "bots",
    "catalog",
    "events",
    "load",
    "loads",
    "play",
    "restore",
    "simulate",
]
