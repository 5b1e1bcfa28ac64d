"""Goes through all positions, the nearest first, so that the first fault is one of the shortest."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Ints, ints
from trickrules.explore.exhaustive.scripted import Scripted
from trickrules.explore.exhaustive.steps import ARRIVED, ENDLESS_DEAL, FAILED, NO_MORE, Steps
from trickrules.explore.exhaustive.table import Table
from trickrules.explore.traces import Draw
from trickrules.ir.pack import bits

# How a walk stands.
UNFINISHED: Final = 0
HOLDS: Final = 1
FAULTY: Final = 2
DEALS_FOR_EVER: Final = 3

_BETWEEN_BREAKS: Final = 50_000
"""Steps in one call of machine code, which Ctrl-C must wait for."""
_PARENT_BITS: Final = 30
MOST_POSITIONS: Final = 10**8
"""So that a position's note has room for its parent's number and for which step it was."""

_NUMBER, _MADE_HERE, _MADE, _SEEN = range(4)


class Line(NamedTuple):
    moves: list[int]
    """By their ids in the first game."""
    draws: tuple[list[Draw], list[Draw]]
    """In each game."""


class Walk:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._workshop, self._dice = steps, steps.workshop, Dice()
        self.table, self._cells = steps.new_table(), ints(4)

    @property
    def positions(self) -> int:
        """Those at a decision or at the end. The table also has those between rounds."""
        return int(self._cells[_SEEN])

    @property
    def steps(self) -> int:
        return int(self._cells[_MADE])

    def go_on(
        self,
        most_steps: int,
        most_positions: int,
        most_bytes: int,
        progress: Callable[[int], None] | None = None,
    ) -> int:
        """How the walk ends: it is `UNFINISHED` as it passes a limit or memory runs out."""
        walk, standing = self._workshop.bind(_walk), UNFINISHED
        while standing == UNFINISHED and self.steps <= most_steps:
            if self.positions > most_positions or self.table.size > most_bytes:
                break
            if not self.table.has_room:
                try:
                    self.table = self.table.grown(self._workshop)
                except MemoryError:
                    break
            end = min(self.steps + _BETWEEN_BREAKS, most_steps + 1)
            standing = walk(self._steps, self.table, self._cells, end, most_positions, self._dice)
            if progress:
                progress(self.positions)
        return standing

    def line(self) -> Line:
        """The way from the start to the fault."""
        steps, number = self._steps, self._cells[_NUMBER]
        path = [(number, self._cells[_MADE_HERE])]
        while number:
            made, number = divmod(self.table.notes[number], 1 << _PARENT_BITS)
            path.append((number, made))
        line = Line([], ([], []))
        for number, made in reversed(path):
            steps.open(self.table, number)
            for start, end in pairwise((*range(0, made, _BETWEEN_BREAKS), made)):
                self._workshop.bind(_skip)(steps, end - start, self._dice)
            if steps.move >= 0:
                line.moves.append(steps.move)
            for draws, game in zip(line.draws, (steps.first, steps.second), strict=True):
                draws.extend(_draws(game))
        return line


def _walk(steps: Steps, table: Table, cells: Ints, end: int, most: int, dice: Dice) -> int:
    if not cells[_MADE]:
        steps.open(table, 0)
    while cells[_MADE] < end and cells[_SEEN] <= most and table.has_room:
        outcome = steps.next(dice)
        if outcome == NO_MORE:
            if cells[_NUMBER] + 1 == table.count:
                return HOLDS
            cells[_NUMBER], cells[_MADE_HERE] = cells[_NUMBER] + 1, 0
            steps.open(table, cells[_NUMBER])
            continue
        cells[_MADE] += 1
        cells[_MADE_HERE] += 1
        if outcome == FAILED:
            return FAULTY
        if outcome == ENDLESS_DEAL:
            return DEALS_FOR_EVER
        new = table.count
        if outcome == ARRIVED and steps.save(table) == new:
            table.notes[new] = (cells[_MADE_HERE] << _PARENT_BITS) + cells[_NUMBER]
            if steps.is_seen:
                cells[_SEEN] += 1
                if steps.is_faulty(dice):
                    return FAULTY
    return UNFINISHED


def _skip(steps: Steps, count: int, dice: Dice) -> None:
    for _ in range(count):
        steps.next(dice)


def _draws(game: Scripted) -> Iterator[Draw]:
    number = game.round_before + (game.point_before <= ROUND_OVER)
    return ((number, game.piles[at], bits(game.side.cards(at))) for at in range(game.side.scripted))
