"""One game, made to take its cards from a script, so that every way to deal them can be tried.

A *step* runs from a position to the next. When it wants more cards than the script has, it stops
and says which. The script is then made longer, and the step is run again from its beginning.
"""

from itertools import accumulate
from typing import Final, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Ints, Word, Words, clear, copy, ints
from trickrules.explore.exhaustive.liveness import kept_slots
from trickrules.explore.exhaustive.table import Table
from trickrules.explore.guided import marks
from trickrules.explore.guided.sides import NEW_MATCH, NEXT_ROUND, Side
from trickrules.ir.program import Program

UNBEGUN: Final = -4
"""What slot `POINT` holds before the match has started."""


@frozen(eq=False)
class Scripted:
    side: Side
    """Steps are made from its row `before`, and lead to its `row`."""
    first_kept: Ints
    """By slot `POINT`, less `UNBEGUN`: where its part of `kept` begins."""
    kept: Ints
    choices: Ints
    """The moves from `before`. Two games have theirs in the same order."""
    sources: Words
    """By draw, as is the next."""
    piles: Ints

    @classmethod
    def of(cls, side: Side, program: Program) -> Self:
        by_point = kept_slots(program)
        kept = [by_point.get(key, []) for key in range(UNBEGUN, max(by_point) + 1)]
        return cls(
            side,
            ints(accumulate(map(len, kept), initial=0)),
            ints(slot for slots in kept for slot in slots),
            ints(side.moves.most + 1),
            side.moves.machine.workshop.words([0] * marks.MOST_DRAWS),
            ints(marks.MOST_DRAWS),
        )

    def save(self, table: Table) -> None:
        """Put the slots of `row` that matter in a key."""
        point = self.side.point
        table.put(point)
        for at in range(self.first_kept[point - UNBEGUN], self.first_kept[point - UNBEGUN + 1]):
            table.put(self.side.row[self.kept[at]])

    def load(self, table: Table) -> None:
        """Take both `row` and `before` from a key."""
        row, point = self.side.row, int(table.take())
        clear(row, 0, self.side.own)
        row[ir.POINT] = point
        for at in range(self.first_kept[point - UNBEGUN], self.first_kept[point - UNBEGUN + 1]):
            row[self.kept[at]] = table.take()
        copy(self.side.before, 0, row, 0, self.side.own)

    @property
    def point_before(self) -> int:
        return int(self.side.before[ir.POINT])

    @property
    def round_before(self) -> int:
        return int(self.side.before[self.side.round_slot])

    def run(self, choice: int, dice: Dice) -> bool:
        """Make a move; or with -1, go on if no move is awaited. False if a rule fails."""
        side = self.side
        side.rewind()
        if choice < 0 and side.point == UNBEGUN:
            return side.step(NEW_MATCH, dice)
        if choice < 0:
            return side.point != ROUND_OVER or side.step(NEXT_ROUND, dice)
        return side.step(choice, dice)

    def give(self, cards: Word) -> None:
        side = self.side
        self.sources[side.scripted], self.piles[side.scripted] = side.source, side.pile
        side.give(cards)

    def next_script(self) -> bool:
        """Give the last draw that has one its next set of cards, and drop the draws after it."""
        side = self.side
        for index in range(side.scripted - 1, -1, -1):
            cards = next_subset(self.sources[index], side.cards(index))
            if cards:
                side.cut(index)
                side.give(cards)
                return True
        return False


def lowest(mask: Word, count: int) -> Word:
    """A mask's lowest bits: so many, or as many as it has."""
    rest = mask
    for _ in range(count):
        rest &= rest - 1
    return mask ^ rest


def next_subset(mask: Word, subset: Word) -> Word:
    """The next greater subset of the same size, or 0. It is Gosper's hack, for a mask with gaps."""
    carried = (subset | ~mask) + (subset & -subset) & mask
    if not carried:
        return 0
    return carried | lowest(mask, subset.bit_count() - carried.bit_count())
