"""Where a released pickle looks for `Option`."""

from trickrules.rules.in_effect import Option

__all__ = ["Option"]
