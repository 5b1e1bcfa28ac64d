"""The legal moves of a row, for routines.

A *choice* is one number for a legal move: the index of its offer in `Moves.offers`, and its place
in that offer's slots. It means something only at the decision where it was found.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Final, Self

from attrs import frozen

from trickrules import _limits, ir
from trickrules.backends.routines.basics import Bytes, Dice, Ints, Words, ints, low, nth
from trickrules.backends.routines.machine import Machine

_PLACE_BITS: Final = 32
_PLACE: Final = (1 << _PLACE_BITS) - 1


@frozen(eq=False)
class Moves:
    """Moves come in the order of `state.moves`. A row that is at no decision has none."""

    machine: Machine
    most: int
    """No decision has more moves."""
    offers: tuple[ir.Offer, ...]
    first_offer: Ints
    """By a decision's key; its offers end where those of the next key begin."""
    verb: Ints
    """By offer, as are the next five."""
    block: Ints
    slot: Ints
    lanes: Ints
    base: Ints
    base_slot: Ints
    first_run: Ints
    """By verb, like `first_offer`."""
    run_element: Ints
    run_length: Ints
    run_id: Ints

    @classmethod
    def of(cls, machine: Machine, runs: Sequence[Sequence[tuple[int, int, int]]]) -> Self:
        """`runs` has each verb's `(first element, how many, first id)`, by rising element."""
        program = machine.program
        by_key: list[tuple[ir.Offer, ...]] = [()] * (max(program.points, default=0) + 1)
        for key, point in program.points.items():
            by_key[key] = point.offers
        offers = tuple(offer for own in by_key for offer in own)
        sizes = [sum(length for _, length, _ in own) for own in runs]
        return cls(
            machine,
            max(
                sum(min(sizes[o.verb], max(o.lanes * ir.LANE, _limits.CARDS)) for o in own)
                for own in by_key
            ),
            offers,
            ints(accumulate(map(len, by_key), initial=0)),
            ints(offer.verb for offer in offers),
            ints(offer.block for offer in offers),
            ints(offer.slot for offer in offers),
            ints(offer.lanes for offer in offers),
            ints(o.base.value if isinstance(o.base, ir.Const) else 0 for o in offers),
            ints(o.base.index if isinstance(o.base, ir.Slot) else ir.NONE for o in offers),
            ints(accumulate(map(len, runs), initial=0)),
            *(ints(run[part] for own in runs for run in own) for part in range(3)),
        )

    def count(self, row: Words) -> int:
        point, total = int(row[ir.POINT]), 0
        if point >= 0:
            for offer in range(self.first_offer[point], self.first_offer[point + 1]):
                for lane in range(self.lanes[offer]):
                    total += row[self.slot[offer] + lane].bit_count()
        return total

    def choices(self, row: Words, found: Ints) -> int:
        """Put the legal moves in `found`, which has room for `most`, and say how many they are."""
        point, total = int(row[ir.POINT]), 0
        if point >= 0:
            for offer in range(self.first_offer[point], self.first_offer[point + 1]):
                for lane in range(self.lanes[offer]):
                    mask = row[self.slot[offer] + lane]
                    while mask:
                        found[total] = self.at(offer, lane * ir.LANE + low(mask))
                        total += 1
                        mask &= mask - 1
        return total

    def mark(self, row: Words, flags: Bytes, start: int) -> None:
        """Set the flag at `start` plus the id of each legal move."""
        point = int(row[ir.POINT])
        if point < 0:
            return
        for offer in range(self.first_offer[point], self.first_offer[point + 1]):
            run, end = self.first_run[self.verb[offer]], self.first_run[self.verb[offer] + 1]
            for lane in range(self.lanes[offer]):
                mask, first = row[self.slot[offer] + lane], self._first(row, offer) + lane * ir.LANE
                while mask:
                    element = first + low(mask)
                    while run + 1 < end and self.run_element[run + 1] <= element:
                        run += 1
                    flags[start + self.run_id[run] + element - self.run_element[run]] = 1
                    mask &= mask - 1

    def choice(self, row: Words, index: int) -> int:
        """The legal move at an index, or -1 if there are not so many."""
        point = int(row[ir.POINT])
        if point >= 0:
            for offer in range(self.first_offer[point], self.first_offer[point + 1]):
                for lane in range(self.lanes[offer]):
                    mask = row[self.slot[offer] + lane]
                    if index < mask.bit_count():
                        return self.at(offer, lane * ir.LANE + nth(mask, index))
                    index -= mask.bit_count()
        return ir.NONE

    def random(self, row: Words, dice: Dice) -> int:
        """The choice that a random playout would make with these dice."""
        return self.choice(row, dice.below(self.count(row)))

    def find(self, row: Words, id: int) -> int:
        """The choice for a move's id, or -1 if that is not legal."""
        point = int(row[ir.POINT])
        if point < 0 or id < 0:
            return ir.NONE
        for offer in range(self.first_offer[point], self.first_offer[point + 1]):
            verb = self.verb[offer]
            for run in range(self.first_run[verb], self.first_run[verb + 1]):
                if 0 <= id - self.run_id[run] < self.run_length[run]:
                    element = self.run_element[run] + id - self.run_id[run]
                    place = element - self._first(row, offer)
                    if self._offers(row, offer, place):
                        return self.at(offer, place)
        return ir.NONE

    def at(self, offer: int, place: int) -> int:
        """The choice at a place in an offer's slots, which for a card is the card."""
        return (offer << _PLACE_BITS) + place

    def offer(self, choice: int) -> int:
        return choice >> _PLACE_BITS

    def element(self, row: Words, choice: int) -> int:
        return self._first(row, self.offer(choice)) + (choice & _PLACE)

    def id(self, row: Words, choice: int) -> int:
        element, verb = self.element(row, choice), self.verb[self.offer(choice)]
        run, end = self.first_run[verb], self.first_run[verb + 1]
        while end - run > 1:
            middle = (run + end) // 2
            if self.run_element[middle] <= element:
                run = middle
            else:
                end = middle
        return self.run_id[run] + element - self.run_element[run]

    def make(self, row: Words, choice: int, dice: Dice) -> int:
        """Make a legal move. The result is -1, or the site of a failure, which spoils the row."""
        block = self.block[self.offer(choice)]
        return self.machine.run(row, block, self.element(row, choice), dice)

    def _first(self, row: Words, offer: int) -> int:
        slot = self.base_slot[offer]
        return self.base[offer] if slot < 0 else int(row[slot])

    def _offers(self, row: Words, offer: int, place: int) -> bool:
        if place < 0:
            return False
        # A single lane may be a whole set of cards.
        lane = min(place // ir.LANE, self.lanes[offer] - 1)
        return row[self.slot[offer] + lane] >> place - lane * ir.LANE & 1 != 0
