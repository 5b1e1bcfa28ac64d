"""Rates measured in turns, so that a change in the machine's speed hits both sides of a ratio."""

import statistics
import time
from collections.abc import Callable, Sequence

from attrs import frozen

Work = Callable[[int], int]
"""Does a job so many times, and returns how many units (deals, moves, calls) that came to."""


@frozen
class Figure:
    samples: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    def over(self, other: "Figure") -> "Figure":
        return Figure(tuple(a / b for a, b in zip(self.samples, other.samples, strict=True)))

    def time_each(self, units_a_second: float) -> "Figure":
        """The times that go with these rates."""
        return Figure(tuple(units_a_second / rate for rate in self.samples))

    def text(self, unit: str = "") -> str:
        low, high = rounded(min(self.samples)), rounded(max(self.samples))
        return f"{rounded(self.median)}{unit} ({low} to {high})"


def rounded(value: float) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


@frozen
class Stopwatch:
    repeats: int
    seconds: float
    """About how long one sample takes."""
    clock: Callable[[], float] = time.process_time

    def rates(self, *works: Work, same_size: bool = False) -> Sequence[Figure]:
        """The units a second of each, after a warm-up that also sizes its samples.

        With `same_size`, all do the job that suits the last.
        """
        sizes = [self._size(works[-1])] * len(works) if same_size else map(self._size, works)
        sized = list(zip(works, sizes, strict=True))
        turns = [[self._rate(work, size) for work, size in sized] for _ in range(self.repeats)]
        return [Figure(samples) for samples in zip(*turns, strict=True)]

    def _size(self, work: Work) -> int:
        work(1)
        size = 1
        while (taken := self._timed(work, size)[1]) < self.seconds / 8:
            size *= 4
        return max(round(size * self.seconds / taken), 1)

    def _rate(self, work: Work, size: int) -> float:
        units, taken = self._timed(work, size)
        return units / taken

    def _timed(self, work: Work, size: int) -> tuple[int, float]:
        began = self.clock()
        units = work(size)
        return units, self.clock() - began
