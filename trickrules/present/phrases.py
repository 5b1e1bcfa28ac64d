"""Words with cards in them, which each medium colours in its own way."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal, TypeAlias

from attrs import Factory, evolve, field, frozen

from trickrules.engine import internals
from trickrules.engine.cards import Card, Hidden
from trickrules.engine.events import Moved
from trickrules.engine.game import Game
from trickrules.ir.program import Field

Colour: TypeAlias = Literal["gold", "red", "blue", "green", "orange", "purple"]
WordKind: TypeAlias = Literal["seat", "team", "number", "name", "card"]

_OPENERS: Final = r"[¿¡«»“„\s]*"
_BY_SYMBOL: Final[dict[str, Colour]] = {"♣": "green", "♦": "orange", "♥": "red", "♠": "blue"}
_IN_ORDER: Final[tuple[Colour, ...]] = ("gold", "red", "blue", "green", "purple", "orange")


@frozen
class Suit:
    name: str
    text: str = field(default=Factory(lambda suit: suit.name, takes_self=True), eq=False)

    def __str__(self) -> str:
        return self.text


@frozen
class Word:
    """Text that stands for something. A `name` is a word of the ruleset's, such as a pile."""

    kind: WordKind
    value: int | str
    text: str
    is_verbatim: bool = False
    """Whether it begins with a player's own name, which no grammar may change."""

    def __str__(self) -> str:
        return self.text


Part: TypeAlias = str | Card | Suit | Word
Phrase: TypeAlias = tuple[Part, ...]


def colours(game: Game) -> dict[str | None, Colour]:
    """The colour of each suit, and of the cards that have none."""
    suits = enumerate(internals.program(game).pack.suits)
    found: dict[str | None, Colour] = {
        suit.name: _BY_SYMBOL.get(suit.symbol, _IN_ORDER[index % len(_IN_ORDER)])
        for index, suit in suits
    }
    found[None] = "purple"
    return found


def face(card: Card) -> str:
    """A card with its suit's symbol, which can also be typed."""
    return card.rank + card.symbol


def joined(phrases: Iterable[Phrase], separator: str, last: str | None = None) -> Phrase:
    items = list(phrases)
    parts: list[Part] = []
    for index, item in enumerate(items):
        if index:
            parts.append(last if last and index == len(items) - 1 else separator)
        parts += item
    return tuple(parts)


def text(phrase: Phrase) -> str:
    return "".join(map(str, phrase))


def number(value: int) -> Word:
    return Word("number", value, str(value))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def cards(some: Sequence[Card | Hidden]) -> Phrase:
    """The cards, or how many there are if any is hidden."""
    seen = [card for card in some if isinstance(card, Card)]
    if len(seen) < len(some):
        return (number(len(some)), " card" if len(some) == 1 else " cards")
    return joined(((card,) for card in seen), " ")


def mover(event: Moved) -> int:
    """Whose move it was, whoever made it."""
    return event.seat if event.acting_for is None else event.acting_for


def label(name: str) -> str:
    """A ruleset's name for something, as words."""
    return name.replace("_", " ").strip() or name


def called(declared: Field) -> str:
    """What players call a variable, pile, pot or display."""
    return declared.label or label(declared.name)


def title(name: str) -> str:
    """A game's name with its words apart: "Oh Hell" for `OhHell`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label(name))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def inside(word: Word) -> Word:
    """A label inside a sentence. One with other capitals is a name, and keeps them all."""
    return evolve(word, text=word.text.lower()) if word.text[1:].islower() else word


def opened(phrase: Phrase) -> Phrase:
    """A phrase as it begins a sentence."""
    if not phrase:
        return phrase
    first, *rest = phrase
    if isinstance(first, str) and re.fullmatch(_OPENERS, first):
        rest = list(opened(tuple(rest)))
    elif isinstance(first, str):
        first = re.sub(f"^({_OPENERS})(.)", lambda found: found[1] + found[2].upper(), first)
    elif isinstance(first, Word) and not first.is_verbatim:
        first = Word(first.kind, first.value, capitalised(first.text))
    elif isinstance(first, Suit):
        first = Suit(first.name, capitalised(first.text))
    return (first, *rest)


def as_data(phrase: Phrase) -> list[dict[str, Any]]:
    """Plain JSON, as `Event.parts` describes it."""
    found: list[dict[str, Any]] = []
    for part in phrase:
        if isinstance(part, Word):
            found.append({"type": part.kind, "text": part.text, "value": part.value})
        elif isinstance(part, Suit):
            found.append({"type": "name", "text": part.text, "value": part.name})
        elif isinstance(part, Card):
            found.append({"type": "card", "text": str(part), "value": str(part)})
        elif found and found[-1]["type"] == "text":
            found[-1]["text"] += part
        elif part:
            found.append({"type": "text", "text": part})
    return found
