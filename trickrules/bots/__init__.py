"""Players that are programs. A bot is any object with `choose(view) -> Move`."""

from trickrules.bots._play import Bot, play
from trickrules.bots._policy import Policy
from trickrules.bots._random import RandomBot
from trickrules.bots._search import SearchBot

__all__ = ["Bot", "Policy", "RandomBot", "SearchBot", "play"]
