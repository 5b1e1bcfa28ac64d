"""Rules in words, before they are laid out for a terminal or a page.

Everything that comes from a ruleset goes through `quoted` or `term`, which spell out control
characters. So those that mark a term or a figure can never be forged.
"""

import re
from collections.abc import Iterator
from typing import Final, TypeAlias

from attrs import frozen

from trickrules.diagnostics import printable
from trickrules.present.translation.language import ENGLISH

_OPEN: Final = "\x02"
_CLOSE: Final = "\x03"
_ASIDE: Final = "\x04"
_UNSEEN: Final = re.compile(f"{_ASIDE}[^{_ASIDE}]*{_ASIDE}")
_FIGURE: Final = re.compile(
    rf"(-?\d+)(?: \({_OPEN}([^{_CLOSE}]*){_CLOSE}\)|{_ASIDE}(\w+){_ASIDE})( (?:card|chip|time)\b)?"
)
# Translators: Leads a rule of the game that no source settles. The rules' texts have it too.
RULING: Final = ENGLISH.plain("Our ruling")


def quoted(text: str) -> str:
    """A ruleset's own words."""
    return printable(" ".join(text.split()))


def term(name: str) -> str:
    """A name that the ruleset made up, which is set apart from ordinary words."""
    return f"{_OPEN}{quoted(name.replace('_', ' ')) or name}{_CLOSE}"


def figure(number: int, name: str, *, is_named: bool = True) -> str:
    """A number that depends on the options or the table's size: "30 (limit)", or else "30"."""
    return f"{number} ({term(name)})" if is_named else f"{number}{_ASIDE}{name}{_ASIDE}"


def with_blanks(text: str) -> tuple[str, dict[str, int]]:
    """A text that is the same whatever its figures are, and the number for each of its blanks."""
    numbers: dict[str, int] = {}

    def blank(found: re.Match[str]) -> str:
        name = (found[2] or found[3]).replace(" ", "_")
        numbers[name] = int(found[1])
        return f"{{{name}}}" + (f"{found[4]}s" if found[4] else "")

    return _FIGURE.sub(blank, text), numbers


def unmarked(text: str) -> str:
    return "".join(piece for piece, _ in runs(text))


def runs(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a text, each with whether it is a term."""
    for index, piece in enumerate(_UNSEEN.sub("", text).replace(_CLOSE, _OPEN).split(_OPEN)):
        if piece:
            yield piece, index % 2 == 1


@frozen
class Item:
    text: str
    children: tuple["Item", ...] = ()
    title: str = ""
    """Of a rule or step: the words that lead it."""
    is_ruling: bool = False

    @property
    def lead(self) -> str:
        words = RULING if self.is_ruling else self.title
        return words and f"{words}:"


@frozen
class Listing:
    items: tuple[Item, ...]
    numbered: bool = False


@frozen
class Grid:
    """A table whose first column holds names to be typed."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


Block: TypeAlias = Item | Listing | Grid
"""An `Item` that stands alone is a paragraph."""


@frozen
class Part:
    title: str
    blocks: tuple[Block, ...]


@frozen
class Document:
    title: str
    description: str
    parts: tuple[Part, ...]
