"""The numbers that learning leaves."""

from typing import Final, NamedTuple

from trickrules.backends.routines import Singles

WEIGHTS: Final = 1 << 17


class Learnt(NamedTuple):
    weights: Singles
    """Of the features of moves."""
    holdings: dict[str, float]
    """The judge's weights, by name."""
    horizon: int
    """How many decisions a rollout may take to end the match, or 0 if it need only end a round."""
