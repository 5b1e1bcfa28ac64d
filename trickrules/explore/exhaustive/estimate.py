"""Guesses the size of a walk from some random lines of play."""

from math import isqrt
from statistics import median
from typing import Final

from attrs import frozen

from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Floats, floats
from trickrules.explore.exhaustive.steps import ARRIVED, Steps
from trickrules.explore.exhaustive.table import Table

_LONGEST: Final = 500
"""Steps in one line. An auction may go round for ever."""

_NUMBER, _LENGTH, _MADE, _WEIGHT, _DEALS = range(5)


@frozen
class Size:
    deals: float
    """The ways to deal before the first decision. Each is a step, whatever merges."""
    lines: float
    """Lines of play, over all deals, by Knuth's method. They can share most of their positions."""
    positions: float
    """A lower bound, from how seldom the sample met one twice."""


def sample_size(limit: int) -> int:
    """Steps enough to meet about 300 positions twice, in a game that has `limit` of them."""
    return 24 * isqrt(limit)


def estimate(steps: Steps, limit: int) -> Size:
    table, cells, dice = steps.new_table(), floats(5), Dice(1)
    deals, lines = [], []
    while cells[_MADE] < sample_size(limit):
        while not steps.workshop.bind(_line)(steps, table, cells, dice):
            table = table.grown(steps.workshop)
        deals.append(cells[_DEALS])
        lines.append(cells[_WEIGHT])
    visits = [table.notes[number] for number in range(table.count)]
    once, twice = visits.count(1), visits.count(2)
    # Chao's estimator. One line meets a run of positions again, so a few more repeats are allowed.
    unseen = once * once / (2 * (twice + 30))
    return Size(median(deals), sum(lines) / len(lines), len(visits) - visits.count(0) + unseen)


def _line(steps: Steps, table: Table, cells: Floats, dice: Dice) -> bool:
    """Play a random line, and count its visits in the notes. False if it needs room to go on."""
    game = steps.first
    while table.has_room:
        if not cells[_LENGTH]:
            cells[_NUMBER], cells[_WEIGHT] = 0, 1
        moves = steps.open(table, int(cells[_NUMBER]))
        if not moves or cells[_LENGTH] == _LONGEST:
            cells[_LENGTH] = 0
            return True
        steps.choose(dice.below(moves))
        outcome = steps.make(True, dice)
        if game.point_before != ROUND_OVER:
            cells[_WEIGHT] *= moves
            for at in range(game.length):
                cells[_WEIGHT] *= _ways(game.sources[at].bit_count(), game.cards(at).bit_count())
        if not cells[_LENGTH]:
            cells[_DEALS] = cells[_WEIGHT]
        cells[_MADE] += 1
        if outcome != ARRIVED:
            cells[_LENGTH] = 0
            return True
        number = steps.save(table)
        table.notes[number] += int(steps.is_seen)
        cells[_NUMBER], cells[_LENGTH] = number, cells[_LENGTH] + 1
    return False


def _ways(size: int, count: int) -> float:
    ways = 1.0
    for taken in range(count):
        ways = ways * (size - taken) / (taken + 1)
    return ways
