"""A file's text as an editor holds it, and the way between its places and the compiler's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple

from attrs import frozen

from trickrules.diagnostics import Diagnostic
from trickrules.errors import RulesetError
from trickrules.syntax.decoding import decode, origins
from trickrules.syntax.source import Draft, Span

_LINE_END: Final = re.compile(r"\r\n|\r|\n")
_UNITS: Final = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""For each way of counting columns, a codec and the bytes in one of its units."""


class Position(NamedTuple):
    """Both count from 0, and the column is in units of the workspace's encoding."""

    line: int
    column: int


class Range(NamedTuple):
    start: Position
    end: Position


@frozen
class Location:
    file: str
    range: Range


@frozen
class Edit:
    range: Range
    text: str


class Document:
    """The compiler reads `source`, in which line ends, accents and odd spaces have been tidied."""

    def __init__(self, name: str, text: str, encoding: str) -> None:
        self.name, self.text = name, text
        self._codec, self._unit = _UNITS[encoding]
        self.refusal: tuple[Diagnostic, ...] = ()
        """Why the text is no ruleset at all. `source` is then empty."""
        try:
            self.source = Draft(name, decode(text, name).text)
        except RulesetError as error:
            self.source, self.refusal = Draft(name, ""), error.diagnostics

    def offset(self, position: Position) -> int:
        """The place in `source`. A position past the end of its line means that end."""
        return min(bisect_left(self._origins, self._index(position)), len(self.source.text))

    def between(self, start: int, end: int) -> Range:
        """The range of `source.text[start:end]`."""
        return Range(self._position(self._origins[start]), self._position(self._origins[end]))

    def range(self, span: Span) -> Range:
        return self.between(span.start, span.end)

    def offsets(self, found: Diagnostic) -> tuple[int, int]:
        """The part of `source` at fault, which is empty for something missing from a line's end."""
        lines = self.source.text.split("\n")
        before, line = lines[: found.line - 1], lines[min(found.line, len(lines)) - 1]
        base = sum(map(len, before)) + len(before)
        start, end = (min(found.column - 1 + n, len(line)) for n in (0, found.length))
        return base + start, base + end

    def faulty(self, found: Diagnostic) -> Range:
        if not self.refusal:
            return self.between(*self.offsets(found))
        start = self._lines[min(found.line, len(self._lines)) - 1]
        return Range(self._position(start[0]), self._position(start[1]))

    @property
    def end(self) -> Position:
        return self._position(len(self.text))

    @property
    def lines(self) -> list[str]:
        """The editor's lines, each with its line end."""
        starts = [start for start, _ in self._lines]
        return [self.text[start:end] for start, end in pairwise([*starts, len(self.text)])]

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text after some edits that do not overlap."""
        text = self.text
        for edit in sorted(edits, key=lambda edit: edit.range, reverse=True):
            start, end = map(self._index, edit.range)
            text = text[:start] + edit.text + text[end:]
        return text

    @cached_property
    def _origins(self) -> Sequence[int]:
        is_plain = self.refusal or self.source.text == self.text
        return range(len(self.source.text) + 1) if is_plain else origins(self.text)

    @cached_property
    def _lines(self) -> list[tuple[int, int]]:
        """Where each of the editor's lines starts and ends, without its line end."""
        breaks = list(_LINE_END.finditer(self.text))
        starts = [0, *(found.end() for found in breaks)]
        return list(zip(starts, [*(f.start() for f in breaks), len(self.text)], strict=True))

    def _width(self, start: int, end: int) -> int:
        return len(self.text[start:end].encode(self._codec, "surrogatepass")) // self._unit

    def _position(self, index: int) -> Position:
        line = bisect_right(self._lines, index, key=lambda ends: ends[0]) - 1
        return Position(line, self._width(self._lines[line][0], index))

    def _index(self, position: Position) -> int:
        if position.line >= len(self._lines):
            return len(self.text)
        start, end = self._lines[position.line]
        return start + bisect_left(
            range(start, end), position.column, key=lambda index: self._width(start, index)
        )
