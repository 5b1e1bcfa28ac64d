"""Where a released pickle looks for `Encoder`."""

from trickrules.rl import Encoder

__all__ = ["Encoder"]
