"""The steps that lead on from a position, of one game or of two side by side."""

from collections.abc import Sequence
from typing import Final, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Ints, Word, Workshop, copy, ints
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.explore.exhaustive.scripted import UNBEGUN, Scripted, lowest
from trickrules.explore.exhaustive.table import Table
from trickrules.explore.guided import marks, outfit
from trickrules.explore.guided.arena import Shared
from trickrules.explore.guided.sides import Referee, renumbered

# What comes of a step.
NO_MORE: Final = 0
ARRIVED: Final = 1
FAILED: Final = 2
"""A rule failed, in just one of the games if there are two."""
BOTH_FAILED: Final = 3
ENDLESS_DEAL: Final = 4

_CHOICES, _CHOICE, _SECOND_LEADS, _IS_BEGUN, _ANY_DREW = range(5)


@frozen(eq=False)
class Steps:
    """Each move is made with every way to deal the cards that it calls for.

    Of two games, one leads and the other is dealt the same cards. Then they change places, since
    each may draw cards that the other cannot. With one game, `second` is `first`.
    """

    first: Scripted
    second: Scripted
    is_pair: bool
    referee: Referee
    invariants: Ints
    """Their blocks. They count only for one game."""
    cells: Ints

    @classmethod
    def of(cls, games: Sequence[Game], shared: Shared, workshop: Workshop) -> Self:
        scripted = []
        for number, game in enumerate(games):
            program = internals.program(game)
            marked = marks.mark(program, lambda _: False)
            machine = workshop.machine(marked.program, marked.probes)
            moves = internals.runtime(game).moves_on(machine)
            side = outfit.side_of(number, games, moves, marked, outfit.targets_of(games))
            scripted.append(Scripted.of(side, program))
        referee = outfit.referee_of(games[0], games[-1], shared)
        blocks = ints(invariant.block for invariant in internals.program(games[0]).invariants)
        return cls(scripted[0], scripted[-1], len(games) > 1, referee, blocks, ints(5))

    @property
    def workshop(self) -> Workshop:
        return self.first.side.moves.machine.workshop

    def new_table(self) -> Table:
        """With the position before the start as number 0."""
        ours, theirs = self.first.side, self.second.side
        table = Table.of(ours.own + theirs.own, self.workshop)
        ours.row[ir.POINT] = theirs.row[ir.POINT] = UNBEGUN
        self.save(table)
        return table

    def save(self, table: Table) -> int:
        """The number of the position at which the last step arrived."""
        table.begin()
        self.first.save(table)
        if self.is_pair:
            self.second.save(table)
        return table.add()

    def open(self, table: Table, number: int) -> int:
        """Get ready for the steps from a position, and say how many moves they begin with."""
        first, second = self.first, self.second
        table.open(number)
        first.load(table)
        if self.is_pair:
            second.load(table)
        count, is_later = 0, min(first.round_before, second.round_before) > 1
        if not self.is_seen:
            # A second round can pass with no decision, and so might any number of later ones.
            count = int(not is_later or first.side.point != second.side.point)
            first.choices[0] = second.choices[0] = ir.NONE
        elif not is_later:
            count = first.side.list_moves()
            copy(first.choices, 0, first.side.choices, 0, count)
            if self.is_pair:
                count *= self.referee.agree(first.side, second.side, count)
                copy(second.choices, 0, second.side.choices, 0, count)
        self.cells[_CHOICES] = count
        self.choose(0)
        return count

    def choose(self, index: int) -> None:
        self.cells[_CHOICE] = index
        self.cells[_SECOND_LEADS] = self.cells[_IS_BEGUN] = self.cells[_ANY_DREW] = 0
        self.first.side.cut(0)

    def next(self, dice: Dice) -> int:
        """Make the next step from the open position."""
        cells = self.cells
        if cells[_IS_BEGUN] and not self._leader.next_script():
            if cells[_ANY_DREW] and not cells[_SECOND_LEADS]:
                cells[_SECOND_LEADS] = 1
                self.second.side.cut(0)
            else:
                self.choose(cells[_CHOICE] + 1)
        if cells[_CHOICE] >= cells[_CHOICES]:
            return NO_MORE
        cells[_IS_BEGUN] = 1
        return self.make(False, dice)

    def make(self, at_random: bool, dice: Dice) -> int:
        """Make the chosen move. Where the script runs out, deal the lowest cards or random ones."""
        ours = self._run(self._leader, at_random, dice)
        if not self.is_pair or ours == ENDLESS_DEAL:
            return ours
        follower = self.first if self.cells[_SECOND_LEADS] else self.second
        follower.side.cut(0)
        theirs = self._run(follower, False, dice)
        self.cells[_ANY_DREW] |= int(self.first.side.scripted + self.second.side.scripted > 0)
        return BOTH_FAILED if ours == theirs == FAILED else max(ours, theirs)

    @property
    def is_seen(self) -> bool:
        """Whether the last step arrived where players can be: at a decision or at the end."""
        return min(self.first.side.point, self.second.side.point) > ROUND_OVER

    def is_faulty(self, dice: Dice) -> bool:
        """Whether two games differ there, or one breaks an invariant. It may spoil the row."""
        side = self.first.side
        if self.is_pair:
            return not self.referee.agree(side, self.second.side, side.list_moves())
        held = 0
        while held < len(self.invariants) and side.holds(self.invariants[held], dice):
            held += 1
        return held < len(self.invariants)

    @property
    def move(self) -> int:
        """The id, in the first game, of the last step's move; or -1."""
        side, choice = self.first.side, self.first.choices[self.cells[_CHOICE]]
        return choice if choice < 0 else side.moves.id(side.before, choice)

    @property
    def _leader(self) -> Scripted:
        return self.second if self.cells[_SECOND_LEADS] else self.first

    def _run(self, game: Scripted, at_random: bool, dice: Dice) -> int:
        side = game.side
        while game.run(game.choices[self.cells[_CHOICE]], dice):
            if side.point != marks.WANTS_CARDS:
                return ARRIVED
            if side.scripted == marks.MOST_DRAWS:
                return ENDLESS_DEAL
            cards: Word = dice.pick(side.source, side.count) if at_random else 0
            if side.number != self.cells[_SECOND_LEADS]:
                cards = self._same_cards(game)
            game.give(cards | lowest(side.source & ~cards, side.count - cards.bit_count()))
        return FAILED

    def _same_cards(self, follower: Scripted) -> Word:
        """The next of those that the leader drew to the pile, if the follower can draw them."""
        leader, target = self._leader, follower.side.target(follower.side.pile)
        had, wanted = 0, follower.side.count
        for at in range(follower.side.scripted):
            if follower.side.target(follower.piles[at]) == target:
                had += follower.side.cards(at).bit_count()
        cards: Word = 0
        for at in range(leader.side.scripted):
            if leader.side.target(leader.piles[at]) == target:
                drawn = leader.side.cards(at)
                part = lowest(drawn ^ lowest(drawn, had), wanted)
                had, wanted = max(had - drawn.bit_count(), 0), wanted - part.bit_count()
                cards |= part
        if self.second.side.renumbers:
            side = self.second.side
            cards = renumbered(
                cards, side.from_leader if follower.side.number else side.to_leader, 0
            )
        return cards & follower.side.source
