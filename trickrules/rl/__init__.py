"""Any ruleset for reinforcement learning. It needs the `rl` extra, and is fastest with `fast`."""

from trickrules import _extras

# ruff: noqa: E402
_extras.require("rl", "gymnasium", "numpy")

from trickrules.rl._batch import Batch
from trickrules.rl._gym import GymEnv, gym_env
from trickrules.rl._observation import Encoder

__all__ = ["Batch", "Encoder", "GymEnv", "gym_env"]
