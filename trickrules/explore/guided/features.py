"""What is noted of a round once it is over. Each group of features is one of these, in order:

- the marks of a watched site, in either game;
- the value of a variable or a pot;
- for a lasting count of each side, the gap between the top two and that between the bottom two,
  apart for a match that is over.
"""

from typing import Final

from attrs import frozen

from trickrules.backends.routines import Ints, Words, low
from trickrules.explore.guided.corpus import GROUP, Corpus
from trickrules.explore.guided.marks import FAR, HUGE
from trickrules.explore.guided.sides import Side

GAPS_A_COUNT: Final = 4


@frozen(eq=False)
class Features:
    corpus: Corpus
    buckets: Ints
    values: Ints
    """Slots of the leading game."""
    rivals: Ints
    """The first slot and the number of slots, for each count that several sides have."""
    closest: Ints
    """By a site's group: the most that its second slot has held."""

    def note_marks(self, side: Side, group: int, node: int) -> None:
        for index in range(side.mark_count):
            buckets = side.row[side.first_mark + 2 * index]
            closeness = int(side.row[side.first_mark + 2 * index + 1])
            if closeness > self.closest[group + index]:
                self.closest[group + index] = closeness
                if closeness < HUGE:
                    self.corpus.pursue(group + index, node)
            while buckets:
                self.corpus.note((group + index) * GROUP + low(buckets), node)
                buckets &= buckets - 1

    def note_values(self, row: Words, is_over: bool, group: int, node: int) -> None:
        for index in range(len(self.values)):
            self._note(group + index, int(row[self.values[index]]), node)
        group += len(self.values) + 2 * is_over
        for index in range(0, len(self.rivals), 2):
            first, width = self.rivals[index], self.rivals[index + 1]
            self._note(group, _lead(row, first, width, 1), node)
            self._note(group + 1, _lead(row, first, width, -1), node)
            group += GAPS_A_COUNT

    def _note(self, group: int, value: int, node: int) -> None:
        self.corpus.note(group * GROUP + self.buckets[min(max(value, -FAR), FAR) + FAR], node)


def _lead(row: Words, first: int, width: int, sign: int) -> int:
    """By how much the highest of some slots leads the next, or with a `sign` of -1 the lowest."""
    best, second = -HUGE, -HUGE
    for slot in range(first, first + width):
        value = sign * min(max(int(row[slot]), -HUGE), HUGE)
        best, second = max(best, value), max(second, min(best, value))
    return best - second
