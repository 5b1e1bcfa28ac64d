"""The records in `state.events` and `view.events`."""

from trickrules.engine.events import (
    Acting,
    CardsMoved,
    Dealt,
    Eliminated,
    Event,
    MatchOver,
    Moved,
    Opened,
    Paid,
    Place,
    Retired,
    RoundEnded,
    RoundStarted,
    Shown,
    TrickWon,
    VariableSet,
)

__all__ = [
    "Acting",
    "CardsMoved",
    "Dealt",
    "Eliminated",
    "Event",
    "MatchOver",
    "Moved",
    "Opened",
    "Paid",
    "Place",
    "Retired",
    "RoundEnded",
    "RoundStarted",
    "Shown",
    "TrickWon",
    "VariableSet",
]
