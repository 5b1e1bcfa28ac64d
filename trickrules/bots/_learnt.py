"""The numbers that learning leaves."""

from collections.abc import Iterable, Iterator
from itertools import compress, count
from typing import Any, Final, NamedTuple

CALLS: Final = 0
CARDS: Final = 1 << 17
REFLEXES: Final = CARDS + (1 << 16)
WEIGHTS: Final = REFLEXES + (1 << 17) + 1024
"""Where the weights of each set of features begin, and where they all end.

A reflex's run of weights may begin anywhere in a power of two, so it has room to overrun that.
"""

FEATURES: Final = {
    "calls": slice(CALLS, CARDS),
    "cards": slice(CARDS, REFLEXES),
    "reflexes": slice(REFLEXES, WEIGHTS),
}
"""The sets, by their names in a saved policy.

Once a set is released, its features and its size never change. New features go in a new set, and
since an older policy lacks that, they weigh nothing there.
"""


def in_use(weights: Iterable[float]) -> Iterator[int]:
    """The indexes of those that are not zero, which are few."""
    return compress(count(), weights)


class Learnt(NamedTuple):
    weights: Any
    """Of the features of moves, as `Singles`."""
    holdings: dict[str, float]
    """The judge's weights, by name."""
    horizon: int
    """How many decisions a rollout may take to end the match, or 0 if it need only end a round."""
