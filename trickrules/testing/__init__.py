"""A test kit that finds wrong rules and explains them.

The strategies `games`, `states` and `matches` need the `testing` extra. The rest needs no extra.
"""

from trickrules.testing._check import CheckFailed, Failure, check
from trickrules.testing._coverage import Coverage, Part, coverage
from trickrules.testing._diff import Difference, diff
from trickrules.testing._mutate import Mutant, Mutation, mutate
from trickrules.testing._oracle import Disagreement, Engine, check_engine
from trickrules.testing._prove import GamesDiffer, NotProved, Proof, prove, prove_same
from trickrules.testing._strategies import games, matches, states

__all__ = [
    "CheckFailed",
    "Coverage",
    "Difference",
    "Disagreement",
    "Engine",
    "Failure",
    "GamesDiffer",
    "Mutant",
    "Mutation",
    "NotProved",
    "Part",
    "Proof",
    "check",
    "check_engine",
    "coverage",
    "diff",
    "games",
    "matches",
    "mutate",
    "prove",
    "prove_same",
    "states",
]
