"""Moves and commands as they are typed in the table's language. The English always works too."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import Any

from trickrules.engine import internals
from trickrules.engine.cards import Card, Move
from trickrules.ir.types import Kind
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, Suit, joined


def folded(text: str) -> str:
    """Text without its capitals, accents and opening marks, which few people type."""
    letters = unicodedata.normalize("NFD", text.casefold())
    kept = "".join(c for c in letters if not unicodedata.combining(c) and c not in "¡!¿")
    return " ".join(kept.split())


def meant(word: str, names: Mapping[str, str]) -> str:
    """The English command that a word stands for, given each one's translation."""
    found = (english for english, name in names.items() if folded(name) == folded(word))
    return word.casefold() if word.casefold() in names else next(found, word.casefold())


class Spelling:
    """A verb or a value goes by its words, translated, unless they could mean another one too."""

    def __init__(self, cast: Cast) -> None:
        self._cast, program = cast, internals.program(cast.game)
        self._verbs = _distinct({verb.name: cast.verb(verb.name).text for verb in program.verbs})
        suits = {suit.name: cast.suit(suit.name).text for suit in program.pack.suits}
        self._values = _distinct(suits | {name: cast.symbol(name).text for name in program.symbols})

    def verb(self, name: str) -> str:
        return self._verbs.get(name, name)

    def arguments(self, move: Move) -> tuple[Any, ...]:
        return tuple(self._values.get(each, each) for each in move.args)

    def move(self, move: Move | str) -> str:
        if isinstance(move, str):
            return move
        return str(Move(self.verb(move.verb), self.arguments(move)))

    def phrase(self, move: Move) -> Phrase:
        """A move with its cards to be drawn, and a player's name after their number."""
        kinds = self._cast.kinds(move)
        said: list[Phrase] = [(self.verb(move.verb),)]
        for kind, value, typed in zip(kinds, move.args, self.arguments(move), strict=True):
            if kind in (Kind.PLAYER, Kind.TEAM):
                said.append((f"{value} (", *self._cast.value(kind, value), ")"))
            elif kind is Kind.SUIT:
                said.append((Suit(value, typed),))
            else:
                said.append((value if isinstance(value, Card) else str(typed),))
        return joined(said, " ")

    def notation(self, text: str) -> str:
        """What was typed, with the ruleset's own names in place of their words."""
        if not (self._verbs or self._values):
            return text
        names = {folded(word): name for name, word in (*self._values.items(), *self._verbs.items())}
        longest = max(len(word.split()) for word in names)
        words, found = re.findall(r"[^\s,]+|,", text), []
        while words:
            sizes = range(min(longest, len(words)), 0, -1)
            size = next((n for n in sizes if folded(" ".join(words[:n])) in names), 0)
            found.append(names[folded(" ".join(words[:size]))] if size else words[0])
            del words[: size or 1]
        return " ".join(found)


def _distinct(words: Mapping[str, str]) -> dict[str, str]:
    uses = Counter(text for pair in words.items() for text in set(map(folded, pair)))
    return {name: word for name, word in words.items() if word != name and uses[folded(word)] == 1}
