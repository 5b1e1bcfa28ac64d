"""What has happened in a match, as typed records that print as sentences."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from attrs import field, fields, frozen

from trickrules._growing import Growing
from trickrules.backends.journal import Entry
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.notation import Notation, plain
from trickrules.engine.redaction import slots_at_round_end
from trickrules.ir import EventKind, types


@frozen
class Place:
    """A pile, a pot, a variable or a player's `chips`, with the `seat` or `team` that owns it."""

    name: str
    seat: int | None = None
    team: int | None = None

    def __str__(self) -> str:
        from trickrules.present import wording

        return wording.place(self)


@frozen
class Event(Growing):
    """The base of all events. `str()` gives a sentence.

    >>> import trickrules
    >>> state = trickrules.load("cucumber", players=2).start(deals=[{0: "KS"}]).apply("play KS")
    >>> event = state.events[-1]
    >>> str(event), event.sentence(["Ana", "Bo"])
    ('Seat 0 plays KS.', 'Ana plays KS.')
    """

    step: str | None = field(default=None, kw_only=True, eq=False, repr=False)
    """The ruleset's step that caused it, or `None` if none did. It does not count in equality."""

    def sentence(self, names: Sequence[str] | None = None) -> str:
        """The event in words, with a name for each seat if given."""
        from trickrules.present import wording

        return wording.sentence(self, names)

    def parts(self, names: Sequence[str] | None = None) -> list[dict[str, Any]]:
        """The sentence in pieces, as plain JSON, so that a page can draw it without parsing.

        Each has its `text` and a `type`: `text`, `seat`, `team`, `card`, `number`, or `name` for a
        word of the ruleset's. All but `text` also have the `value` that they stand for.

        >>> import trickrules
        >>> state = trickrules.load("cucumber").start(deals=[{0: "KS"}]).apply("play KS")
        >>> state.events[-1].parts()[0]
        {'type': 'seat', 'text': 'Seat 0', 'value': 0}
        """
        from trickrules.present import wording

        return wording.parts(self, names)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON: the event's `type`, its sentence as `text`, and its fields."""
        kind, names = _layout(type(self))  # type: ignore[arg-type]
        data: dict[str, Any] = {"type": kind, "text": self.sentence()}
        for name in names:
            value = getattr(self, name)
            is_place = isinstance(value, Place)
            data[name] = (
                {"name": value.name, "seat": value.seat, "team": value.team}
                if is_place
                else plain(value)
            )
        return data

    def __str__(self) -> str:
        return self.sentence()


@cache
def _layout(record: type[Event]) -> tuple[str, tuple[str, ...]]:
    """An event's `type` in JSON, and its public fields."""
    kind = re.sub(r"(?<!^)(?=[A-Z])", "_", record.__name__).lower()
    return kind, tuple(each.name for each in fields(record) if not each.name.startswith("_"))


@frozen
class RoundStarted(Event):
    """A round began, with every card back in the stock."""

    round: int
    dealer: int


@frozen
class RoundEnded(Event):
    """A round was scored. `rounds` has its values."""

    round: int


@frozen
class Moved(Event):
    """A seat made a move, or ended a choice of several cards, which are then the move's `args`."""

    seat: int
    move: Move
    acting_for: int | None = None
    """The seat whose move it was, if another made it."""
    _is_choice: bool = field(default=False, eq=False, repr=False)


@frozen
class _Transfer(Event):
    source: Place
    target: Place
    cards: tuple[Card | Hidden, ...]


@frozen
class Dealt(_Transfer):
    """`cards` were drawn at random from the pile `source` into the pile `target`."""


@frozen
class CardsMoved(_Transfer):
    """The ruleset moved `cards` from the pile `source` to the pile `target`."""


@frozen
class Shown(Event):
    """Everyone saw some cards of a pile."""

    pile: Place
    cards: tuple[Card, ...]


@frozen
class Opened(Shown):
    """A hand was laid open for the rest of the round."""


@frozen
class Acting(Event):
    """A seat took over another's moves for the rest of the round, and saw their `cards`."""

    seat: int
    acting_for: int
    cards: tuple[Card | Hidden, ...]


@frozen
class TrickWon(Event):
    """A trick ended. `seat` and the winning `card` are `None` if no card could win it."""

    number: int
    seat: int | None
    card: Card | None
    cards: tuple[Card, ...]


@frozen
class Paid(Event):
    """Chips changed hands, between players' `chips` and pots."""

    source: Place
    target: Place
    amount: int


@frozen
class VariableSet(Event):
    """A variable was given a value."""

    variable: Place
    value: Any
    _is_seat: bool = False


@frozen
class Retired(Event):
    """A seat gave notice, by `state.retire`. It is eliminated when the round ends."""

    seat: int


@frozen
class Eliminated(Event):
    """A seat left the match."""

    seat: int


@frozen
class MatchOver(Event):
    """The match ended."""

    winners: tuple[int, ...]


def decode(notation: Notation, entry: Entry, step: int = 0) -> Event:
    """The event for a journal entry, whose last value is `None` if it is a secret."""
    event = _decoded(notation, entry)
    if step:
        # Nobody else holds the event yet, and `evolve` would double the cost of making it.
        object.__setattr__(event, "step", notation.program.steps[step])
    return event


def _decoded(notation: Notation, entry: Entry) -> Event:
    def place(slot: int) -> Place:
        field, index = notation.places[slot]
        owner = {"player": (index, None), "team": (None, index)}.get(field.per, (None, None))
        return Place(field.name, *owner)

    def cards(mask: int) -> Any:
        return notation.value(types.CARDS, mask)

    match entry:
        case ((EventKind.MOVED | EventKind.PICKED | EventKind.ANSWERED), *_):
            return moved(notation, entry)
        case EventKind.OPENED, seat, mask:
            return Opened(Place("hand", seat), cards(mask))
        case EventKind.ACTING, agent, owner, count, mask:
            return Acting(agent, owner, cards(~count if mask is None else mask))
        case EventKind.TRICK_WON, number, seat, card, mask:
            winner = notation.value(types.PLAYER, seat)
            return TrickWon(number, winner, notation.value(types.CARD, card), cards(mask))
        case ((EventKind.DEALT | EventKind.CARDS_MOVED) as kind, source, target, count, mask):
            record = Dealt if kind == EventKind.DEALT else CardsMoved
            return record(place(source), place(target), cards(~count if mask is None else mask))
        case EventKind.VARIABLE_SET, slot, number:
            field = notation.places[slot][0]
            value = notation.value(field.type, number, optional=field.optional)
            return VariableSet(place(slot), value, field.type == types.PLAYER)
        case EventKind.PAID, source, target, amount:
            return Paid(place(source), place(target), amount)
        case EventKind.ROUND_STARTED, number, dealer:
            return RoundStarted(number, dealer)
        case EventKind.ROUND_ENDED, *_:
            return RoundEnded(
                slots_at_round_end(entry)[notation.program.built_in["round_number"].slot]
            )
        case EventKind.SHOWN, slot, mask:
            return Shown(place(slot), cards(mask))
        case EventKind.RETIRED, seat:
            return Retired(seat)
        case EventKind.ELIMINATED, seat:
            return Eliminated(seat)
    return MatchOver(notation.value(types.PLAYERS, entry[1]))


def moved(notation: Notation, entry: Entry) -> Moved:
    kind, index, mover, *_, element = entry
    verb, seat = notation.program.verbs[index], entry[-2] if notation.has_agents else mover
    if kind == EventKind.PICKED:
        move = Move(
            verb.name, notation.value(types.CARDS, ~entry[3] if element is None else element)
        )
        move = (notation.move(move) or move) if len(move.args) == 1 else move
    elif element is None:
        move = Move(verb.name, (HIDDEN,) * (len(verb.parts) or 1))
    else:
        move = notation.by_verb[index][element]
    return Moved(seat, move, None if seat == mover else mover, kind == EventKind.PICKED)
