"""Guesses the size of a walk from some random lines of play."""

from collections import Counter
from collections.abc import Iterable
from math import isqrt, log, sqrt
from statistics import median
from typing import Final

from attrs import frozen

from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Floats, floats
from trickrules.explore.exhaustive.steps import ARRIVED, Steps
from trickrules.explore.exhaustive.table import Table

_LONGEST: Final = 500
"""Steps in one line. An auction may go round for ever."""

_VISITS: Final = 4
"""A position's note is its class times this, plus its visits, which are counted up to 3."""
_RARITIES: Final = 1024
_CLOSER_LOOK: Final = 4
"""How many times larger the sample is made for a game that may be near the limit."""

_NUMBER, _LENGTH, _MADE, _WEIGHT, _DEALS = range(5)


@frozen
class Size:
    deals: float
    """The ways to deal before the first decision. Each is a step, whatever merges."""
    lines: float
    """Lines of play, over all deals, by Knuth's method. They can share most of their positions."""
    positions: float
    """From how seldom the sample met one twice. It errs on the low side, but for chance."""
    fewest: float
    """The same, less what chance could have added."""
    bytes_each: float


def sample_size(limit: int) -> int:
    """Steps enough to meet about 300 positions twice, in a game that has `limit` of them."""
    return 24 * isqrt(limit)


def estimate(steps: Steps, limit: int) -> Size:
    table, cells, dice = steps.new_table(), floats(5), Dice(1)
    deals, lines = [], []
    for end in (sample_size(limit), _CLOSER_LOOK * sample_size(limit)):
        while cells[_MADE] < end:
            while not steps.workshop.bind(_line)(steps, table, cells, dice):
                table = table.grown(steps.workshop)
            deals.append(cells[_DEALS])
            lines.append(cells[_WEIGHT])
        notes = (table.notes[number] for number in range(table.count))
        positions, fewest = _positions(filter(None, notes), cells[_MADE] / len(lines))
        if fewest > limit or positions < limit / 4:
            break
    return Size(median(deals), sum(lines) / len(lines), positions, fewest, table.size / table.count)


def _positions(notes: Iterable[int], length: float) -> tuple[float, float]:
    """As `Size` has them, by Chao's estimator, from lines of some mean `length`.

    It is a lower bound, and a close one only among positions that are about as likely to be met.
    So it is worked out for each class: those at one depth, on lines of about one probability.
    """
    counts = Counter(divmod(note, _VISITS) for note in notes)
    classes = [(counts[each, 1], counts[each, 2]) for each in sorted({each for each, _ in counts})]
    once, twice = (sum(each[part] for each in classes) for part in (0, 1))
    by_class = counts.total() + sum(ones * (ones - 1) / (2 * (twos + 1)) for ones, twos in classes)
    # With hardly any repeats, small classes can show less than the whole sample does.
    whole = counts.total() + once * once / (2 * (twice + 30))
    # One line meets a run of positions again, so a whole run is only one piece of evidence.
    margin = 1 + 3 / sqrt(twice / length + 1)
    return max(by_class, whole), max(by_class / margin, whole / 2)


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
            for at in range(game.side.scripted):
                dealt = game.side.cards(at).bit_count()
                cells[_WEIGHT] *= _ways(game.sources[at].bit_count(), dealt)
        if not cells[_LENGTH]:
            cells[_DEALS] = cells[_WEIGHT]
        cells[_MADE] += 1
        if outcome != ARRIVED:
            cells[_LENGTH] = 0
            return True
        number = steps.save(table)
        if steps.is_seen:
            rarity = int(min(2 * log(cells[_WEIGHT]), _RARITIES - 1))
            note = table.notes[number]
            if not note:
                note = (int(cells[_LENGTH]) * _RARITIES + rarity) * _VISITS
            table.notes[number] = note + int(note % _VISITS < _VISITS - 1)
        cells[_NUMBER], cells[_LENGTH] = number, cells[_LENGTH] + 1
    return False


def _ways(size: int, count: int) -> float:
    ways = 1.0
    for taken in range(count):
        ways = ways * (size - taken) / (taken + 1)
    return ways
