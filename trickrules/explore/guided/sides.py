"""A game as a hunt or a proof plays it, and the comparison of two."""

from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import (
    Dice,
    Ints,
    Moves,
    Word,
    Words,
    apart,
    bit,
    clear,
    copy,
    low,
)
from trickrules.explore.guided import marks
from trickrules.explore.guided.dealer import KEY_PART, MISSING, Dealer

FINE: Final = 0
FAILED: Final = 1
GIVEN_UP: Final = 2
"""The move makes too many draws, or one that the dealer cannot make yet."""

# What `Side.step` takes in place of a move.
NEXT_ROUND: Final = -1
NEW_MATCH: Final = -2


@frozen(eq=False)
class Side:
    number: int
    """0 for the leading game, and 1 for one that plays along."""
    moves: Moves
    row: Words
    before: Words
    own: int
    desk: int
    resume: int
    first_mark: int
    mark_count: int
    round_slot: int
    first_pile: int
    targets: Ints
    """By pile, as `Dealer.targets`."""
    renumbers: bool
    to_leader: Ints
    """By card, if it `renumbers` them."""
    from_leader: Ints
    leader_id: Ints
    """By a move's id: that of the same move in the leading game, or -1."""
    choices: Ints
    ids: Ints

    @property
    def point(self) -> int:
        return int(self.row[ir.POINT])

    @apart
    def list_moves(self) -> int:
        """Fill in `choices` and their `ids` in the leading game, and say how many they are."""
        count = self.moves.choices(self.row, self.choices)
        for index in range(count):
            self.ids[index] = self.leader_id[self.moves.id(self.row, self.choices[index])]
        return count

    def make(self, index: int, dealer: Dealer, dice: Dice) -> int:
        return self.run(self.choices[index], dealer, dice)

    @apart
    def run(self, choice: int, dealer: Dealer, dice: Dice) -> int:
        """Make a `step`, and let the dealer add to the script until it has all the draws."""
        copy(self.before, 0, self.row, 0, self.own)
        self.cut(0)
        while self.scripted < marks.MOST_DRAWS:
            if not self.step(choice, dice):
                return FAILED
            if self.point != marks.WANTS_CARDS:
                return FINE
            self.give(self._draw(dealer, dice))
            if dealer.state[MISSING]:
                break
            self.rewind()
        return GIVEN_UP

    def step(self, choice: int, dice: Dice) -> bool:
        """Make a move, or begin the match or the next round. False if a rule fails.

        It stops at a draw that the script lacks. Then `give` it the cards, `rewind` and try again.
        """
        moves, block, element = self.moves, self.resume, 0
        self.row[self.desk + marks.DRAWN] = 0
        if choice >= 0:
            block, element = moves.block[moves.offer(choice)], moves.element(self.row, choice)
        elif choice == NEW_MATCH:
            block = moves.machine.start
        return self.probe(block, element, dice)

    def rewind(self) -> None:
        copy(self.row, 0, self.before, 0, self.own)

    def holds(self, invariant: int, dice: Dice) -> bool:
        """By its block. One that fails does not hold."""
        return self.probe(invariant, 0, dice) and self.row[ir.RESULT] != 0

    def probe(self, block: int, chosen: int, dice: Dice) -> bool:
        """Run a block, and say whether it came through without a failure."""
        machine = self.moves.machine
        if machine.run(self.row, block, chosen, dice) < 0:
            return True
        # A failure leaves the engine's own slots, such as its count of loop turns, half way.
        clear(self.row, machine.size, len(self.row) - machine.size)
        return False

    # The script, and the draw that a step has stopped for

    @property
    def scripted(self) -> int:
        return int(self.row[self.desk + marks.SCRIPTED])

    def cards(self, index: int) -> Word:
        return self.row[self.desk + marks.SCRIPT + index]

    def give(self, cards: Word) -> None:
        self.row[self.desk + marks.SCRIPT + self.scripted] = cards
        self.cut(self.scripted + 1)

    def cut(self, length: int) -> None:
        self.row[self.desk + marks.SCRIPTED] = length

    @property
    def source(self) -> Word:
        return self.row[self.desk + marks.SOURCE]

    @property
    def count(self) -> int:
        return int(self.row[self.desk + marks.COUNT])

    @property
    def pile(self) -> int:
        return int(self.row[self.desk + marks.PILE])

    def target(self, pile: int) -> int:
        """A number for a pile's slot that both games share."""
        return self.targets[pile - self.first_pile]

    def _draw(self, dealer: Dealer, dice: Dice) -> Word:
        source, number = self.source, int(self.row[self.round_slot])
        if self.renumbers:
            source = renumbered(source, self.to_leader, 0)
        shuffle = number * KEY_PART + int(self.row[self.own - 1])
        cards = dealer.draw(self.number, self.target(self.pile), source, self.count, shuffle, dice)
        if self.number == 0:
            dealer.record(cards, self.pile - self.first_pile, number)
        return renumbered(cards, self.from_leader, 0) if self.renumbers else cards


def renumbered(mask: Word, numbers: Ints, first: int) -> Word:
    """A set with each element replaced by its entry in a table that starts at `first`."""
    result: Word = 0
    while mask:
        number = numbers[first + low(mask)]
        result |= bit(number) if number >= 0 else -1
        mask &= mask - 1
    return result


@frozen(eq=False)
class Referee:
    """Holds two games against each other. Python has the last word on what it reports."""

    ours: Ints
    """The slots to compare in the leading game, as `theirs` has those of the other."""
    theirs: Ints
    table: Ints
    """For each, where its values begin in `numbers`, or -1 if both games number them alike."""
    is_set: Ints
    numbers: Ints
    """The leading game's number for each of the other's elements, or one that it has not."""

    def values_agree(self, a: Words, b: Words) -> bool:
        for index in range(len(self.ours)):
            value, table = b[self.theirs[index]], self.table[index]
            if table >= 0 and self.is_set[index]:
                value = renumbered(value, self.numbers, table)
            elif table >= 0 and value >= 0:
                value = self.numbers[table + int(value)]
            if a[self.ours[index]] != value:
                return False
        return True

    def agree(self, a: Side, b: Side, count: int) -> bool:
        """`a` has listed its `count` moves. If all is well, `b` then has them in the same order."""
        if a.row[ir.TURN] != b.row[ir.TURN] or b.list_moves() != count:
            return False
        for index in range(count):
            other = index
            while other < count and b.ids[other] != a.ids[index]:
                other += 1
            if other == count:
                return False
            if other != index:
                b.ids[index], b.ids[other] = b.ids[other], b.ids[index]
                b.choices[index], b.choices[other] = b.choices[other], b.choices[index]
        return self.values_agree(a.row, b.row)
