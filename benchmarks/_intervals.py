"""Means with their 95% intervals."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

_STUDENT = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def mean(values: Sequence[float]) -> Estimate:
    """By Student's t, whose quantile the series gives within 1% from six values on."""
    freedom, middle = len(values) - 1, fmean(values)
    quantile = _STUDENT.get(freedom, 1.96 + 2.372 / freedom + 2.823 / freedom**2)
    half = quantile * stdev(values) / sqrt(len(values))
    return Estimate(middle, middle - half, middle + half)


def wilson(wins: Sequence[float]) -> Estimate:
    z, count, rate = 1.96, len(wins), fmean(wins)
    middle = rate + z * z / (2 * count)
    half = z * sqrt(rate * (1 - rate) / count + z * z / (4 * count * count))
    scale = 1 + z * z / count
    return Estimate(rate, max((middle - half) / scale, 0), min((middle + half) / scale, 1))


def share(shares: Sequence[float]) -> Estimate:
    """Of shares from 0 to 1. If all are equal, t would claim certainty, so Wilson's stands in."""
    if len(set(shares)) == 1:
        return wilson(shares)
    middle, low, high = mean(shares)
    return Estimate(middle, max(low, 0), min(high, 1))
