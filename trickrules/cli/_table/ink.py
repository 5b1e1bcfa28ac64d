"""Turns phrases into styled text that any terminal can show and no ruleset can steer."""

import unicodedata
from typing import Final

from rich.text import Text

from trickrules.diagnostics import printable
from trickrules.engine import internals
from trickrules.engine.cards import Card
from trickrules.present.cast import Cast
from trickrules.present.phrases import Colour, Part, Phrase, Suit, colours, face
from trickrules.present.wording import Line

# Middling tones, which can be read on a light background and on a dark one.
_STYLES: Final[dict[Colour, str]] = {
    "gold": "color(178)",
    "red": "color(197)",
    "blue": "color(33)",
    "green": "color(35)",
    "orange": "color(208)",
    "purple": "color(135)",
}
_MARKS: Final = str.maketrans("“”«»‘’–—−×¿¡♣♦♥♠", '""""\'\'---x?!CDHS')
_TONES: Final = {"heading": "bold underline", "news": "bold", "plain": ""}


def safe(text: str, *, ascii_only: bool) -> str:
    """Text with nothing in it that the terminal would obey, or could not show."""
    text = printable(text)
    if not ascii_only or text.isascii():
        return text
    letters = (
        c
        for c in unicodedata.normalize("NFKD", text.translate(_MARKS))
        if not unicodedata.combining(c)
    )
    return "".join(letters).encode("ascii", "backslashreplace").decode()


class Ink:
    def __init__(self, cast: Cast, *, ascii_only: bool) -> None:
        game = cast.game
        self.cast, self.ascii_only = cast, ascii_only
        self._colours = colours(game)
        self._symbols = {suit.name: suit.symbol for suit in internals.program(game).pack.suits}

    def glyph(self, fancy: str, plain: str) -> str:
        return plain if self.ascii_only else fancy

    def style(self, suit: str | None) -> str:
        return _STYLES[self._colours[suit]]

    def words(self, text: str, style: str = "") -> Text:
        return Text(safe(text, ascii_only=self.ascii_only), style)

    def phrase(self, phrase: Phrase, style: str = "") -> Text:
        return Text.assemble(*map(self._part, phrase), style=style)

    def line(self, line: Line) -> Text:
        return self.phrase(line.phrase, _TONES[line.tone])

    def _part(self, part: Part) -> Text:
        if isinstance(part, Card):
            return self.words(self.glyph(face(part), str(part)), f"bold {self.style(part.suit)}")
        if isinstance(part, Suit):
            symbol = self._symbols[part.name]
            shown = part.text if self.ascii_only or symbol.isalnum() else f"{part.text} {symbol}"
            return self.words(shown, f"bold {self.style(part.name)}")
        return self.words(str(part))
