"""What comes of a rehearsal, and how far it was from the events."""

from itertools import zip_longest
from typing import Any, Final, NamedTuple

from attrs import Factory, define

from trickrules import ir
from trickrules.backends.journal import Entry
from trickrules.backends.python.runner import Slots
from trickrules.engine.cards import Move
from trickrules.ir import EventKind
from trickrules.sampling import pending, record

_FAR: Final = 1 << 70
"""The distance between two events that differ in more than a number."""
ILLEGAL: Final = _FAR - 1
"""The distance of a move that the rules do not offer."""
_OF_CARDS: Final = (EventKind.DEALT, *record.TRANSFERS, EventKind.OPENED)


class Fault(NamedTuple):
    """The first event that came out wrong, and by how much."""

    event: int
    distance: int = _FAR
    moved: int = 0
    """The cards that the rules moved or showed, if they should have been others."""
    showing: int | None = None
    """The pile that showed them, if it did."""

    @property
    def progress(self) -> tuple[int, int]:
        return self.event, -self.distance


class Decision(NamedTuple):
    """Another seat's move, and the position before it."""

    event: int
    slots: Slots
    offer: ir.Offer
    element: int
    """For a choice of several cards, their set. It is 0 for a secret."""


@define
class Outcome:
    slots: Slots
    draws: list[int]
    fault: Fault | None = None
    moves: list[Move | int] = Factory(list)
    """A number among them is a seat that retires at that moment."""
    answers: pending.Answers = Factory(list)
    """The moves after those, which no event tells of yet, each with its seat."""
    last_told: int = 0
    """The index of the first event that the last of the `moves` caused."""
    secrets: dict[int, int] = Factory(dict)
    """The element or the set of cards chosen for each secret move, by its event's index."""
    decisions: list[Decision] = Factory(list)
    is_complete: bool = False
    """Whether every move was reached, legal or not."""
    tries: int = 0
    """How many rehearsals a climb took to get here."""


def difference(got: list[Entry], wanted: list[Entry], start: int) -> Fault:
    pairs = enumerate(zip_longest(got, wanted), start)
    index, (mine, theirs) = next((i, pair) for i, pair in pairs if pair[0] != pair[1])
    if mine is None or theirs is None:
        # Too many events is further from the goal than a wrong move that follows the right ones.
        distance = _FAR + 1
    elif mine[0] != theirs[0]:
        distance = _FAR
    elif mine[0] in _OF_CARDS:
        cards = ((mine[-1] or 0) ^ (theirs[-1] or 0)).bit_count()
        distance = sum(map(gap, mine[:-1], theirs[:-1])) + cards + (1 << 8)
    else:
        distance = sum(map(gap, mine, theirs))
    if mine is None or mine[0] not in _OF_CARDS:
        return Fault(index, distance)
    return Fault(index, distance, mine[-1] or 0, mine[1] if mine[0] == EventKind.SHOWN else None)


def gap(first: Any, second: Any) -> int:
    are_numbers = isinstance(first, int) and isinstance(second, int)
    return abs(first - second) if are_numbers else int(first != second)
