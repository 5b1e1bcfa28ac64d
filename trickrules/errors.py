"""Every exception that trickrules raises on purpose."""

from collections.abc import Iterable

from attrs import frozen

from trickrules._saying import Said
from trickrules.diagnostics import Diagnostic, printable

__all__ = [
    "IllegalMove",
    "MissingExtra",
    "OptionError",
    "PolicyError",
    "Refusal",
    "RestoreError",
    "RuleFailure",
    "RulesetError",
    "SampleError",
    "TranslationError",
    "TrickrulesError",
    "WorkersLost",
]


@frozen(getstate_setstate=False)
class Refusal(Said):
    """Why a move is not legal.

    `rule` is the name of the ruleset's `rule` or `require`, at `file` and `line`. When no rule
    is needed to refuse the move, it is one of `game-over`, `not-your-turn`, `unknown-move`,
    `not-in-hand` and `not-offered`, and `file` and `line` may be `None`.

    >>> import trickrules
    >>> state = trickrules.load("hearts", no_passing=True).start(deals=[{0: "2C AS"}])
    >>> state.why_not("play AS").rule
    'two_of_clubs'
    """

    rule: str
    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return printable(self.message)


class TrickrulesError(Exception):
    """The base of every error that a ruleset, option, move or save can cause."""


class RulesetError(TrickrulesError):
    """A ruleset cannot be loaded. `diagnostics` holds every mistake found, in order."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class OptionError(TrickrulesError):
    """An option, a table size or a fixed deal does not suit the game."""


class IllegalMove(TrickrulesError):
    """A move was refused, for the reason in `refusal`. The state is unchanged."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal
        super().__init__(refusal)


class RuleFailure(TrickrulesError):
    """The ruleset went wrong in play, at `file` and `line`; `diagnostic` has the details."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic
        self.message = diagnostic.message
        self.file = diagnostic.file
        self.line = diagnostic.line
        super().__init__(diagnostic)


class TranslationError(TrickrulesError):
    """A language is unknown, or its `.po` file is damaged. `diagnostic` has the file and line."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic
        super().__init__(diagnostic)


class RestoreError(TrickrulesError):
    """A save is damaged, or was written by a newer release."""


class PolicyError(TrickrulesError):
    """A saved policy is damaged or from another release, or a policy is for another game."""


class SampleError(TrickrulesError):
    """No full state that fits a view was found within the budget."""


class WorkersLost(TrickrulesError, RuntimeError):
    """A simulation lost its workers, executor or Dask scheduler. The message says which."""


class MissingExtra(TrickrulesError, ImportError):
    """An optional part was used without its extra. The message gives the install command."""
