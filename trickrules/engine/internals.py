"""What the package's own tools may reach inside a game, a state or a view.

Nothing outside `engine/` reads a private attribute, so this is all that the engine owes them.
"""

from collections.abc import Mapping
from typing import Any

from trickrules.backends import journal
from trickrules.backends.journal import Entry
from trickrules.backends.python.runner import Slots
from trickrules.engine.cards import Card, Move, cards_of
from trickrules.engine.dealing import Deals, Given
from trickrules.engine.events import Event, Moved, RoundStarted, VariableSet
from trickrules.engine.game import Game
from trickrules.engine.history import Retirement, read_retirements
from trickrules.engine.legality import Reason
from trickrules.engine.position import Position
from trickrules.engine.runtime import Match, Runtime
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.ir import EventKind, MoveKind
from trickrules.ir.program import Field, Program, Verb
from trickrules.rules.in_effect import Rules
from trickrules.rules.sources import Sources


def runtime(owner: Game | Position) -> Runtime:
    return owner._runtime


def program(owner: Game | Position) -> Program:
    return owner._runtime.program


def verb(owner: Game | Position, move: Move) -> Verb:
    """What the program knows of one of its moves, such as `event.move`: its `kind` and `offers`."""
    return owner._runtime.notation.moves.verb(move)


def card_played(owner: Game | Position, move: Move) -> Card | None:
    """The card of a move with the verb of tricks, unless it is hidden."""
    cards = cards_of(move)
    return cards[0] if cards and verb(owner, move).kind is MoveKind.TRICK else None


def rules(game: Game) -> Rules:
    return game._rules


def identity(game: Game) -> tuple[tuple[str, ...], int, tuple[tuple[str, Any], ...]]:
    """What equal games share: the texts, the number of seats, and the options."""
    return game._key


def sources(game: Game) -> Sources:
    return game._sources


def new_match(game: Game, seed: int | None, deals: Deals | None = None, given: Given = ()) -> Match:
    """What deals the cards of a match that has yet to begin."""
    return game._match(seed, deals, given)


def checked_start(game: Game, dealer: object, values: object) -> Given:
    """The first dealer and first values, as `game.start` takes them."""
    return game._given(dealer, values)


def match(state: State) -> Match:
    return state._match


def slots(position: Position) -> Slots:
    """The position's own list, which must not be changed. A view's has `None` for a secret."""
    return position._slots


def entries(position: Position, since: int = 0) -> list[Entry]:
    """The events as the journal holds them."""
    return position._entries(since)


def round_start(view: View) -> int:
    """The index of the event that began the present round."""
    earlier = enumerate(journal.backwards(view._public), 1)
    return view.event_count - next(n for n, entry in earlier if entry[0] == EventKind.ROUND_STARTED)


def asides(view: View) -> list[Entry]:
    """The seat's own picks and answers given together, as `ir.EventKind.ASIDE` less the seat."""
    return journal.entries_of(view._aside)


def given(view: View) -> Given:
    """The first dealer and first values that the host gave, as far as the seat saw them."""
    return view._given


def retirements(state: State) -> list[Retirement]:
    return read_retirements(state._runtime.notation, state._entries(), state._asides())


def round_so_far(position: Position) -> tuple[Event, ...]:
    """The events of the present round, at a cost that does not grow with the earlier rounds."""
    reach = 64
    while True:
        start = max(position.event_count - reach, 0)
        found = position.events_since(start)
        starts = [index for index, event in enumerate(found) if isinstance(event, RoundStarted)]
        if starts or not start:
            return found[max(starts, default=0) :]
        reach *= 4


def holds_a_seat(event: VariableSet) -> bool:
    """Whether the variable is a player, whose value alone looks like any other number."""
    return event._is_seat


def is_a_choice(event: Moved) -> bool:
    """Whether a move is a whole choice of several cards, which may look like any other."""
    return event._is_choice


def built_in(position: Position, name: str) -> Any:
    """A built-in's value, even if the ruleset hides its name with one of its own."""
    return position._built_in(name)


def read(position: Position, field: Field) -> Any:
    return position._read(field)


def trump_tiers(position: Position) -> list[frozenset[Card]]:
    return position._trump_tiers()


def refused(view: View) -> Mapping[Move, Reason]:
    """The moves that a rule took away, in the order of their ids, each with its reason."""
    return dict(view._refusals())
