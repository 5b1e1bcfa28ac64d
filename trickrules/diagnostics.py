"""What is wrong with a ruleset, as data, and the one place that renders it."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Literal, NamedTuple, Self

from attrs import field, frozen

__all__ = ["Diagnostic"]

_EXCERPT_WIDTH = 120
_MOST_CONSIDERED = 600
"""Comparing spellings is slow, and a huge file may have thousands of names."""


class Mend(NamedTuple):
    """An edit that a hint asks for."""

    text: str
    place: tuple[int, int] | None = None
    """The start and end in the file of what it replaces. By default that is the text at fault."""


class Hint(str):
    """A hint that says exactly what to write, with the edits to choose from.

    It passes wherever a hint does. One that is built from it is a plain string again, and has none.
    """

    mends: tuple[Mend, ...]

    def __new__(cls, words: str, *mends: Mend) -> Self:
        hint = super().__new__(cls, words)
        hint.mends = mends
        return hint


def write(text: str, more: str = "", place: tuple[int, int] | None = None) -> Hint:
    return Hint(f"write `{text}`{more}", Mend(text, place))


def meant(word: str) -> Hint:
    return Hint(f"did you mean `{word}`?", Mend(word))


class _Mendable:
    """Mends are no field of a diagnostic, so `asdict`, `==` and a pickle never see them."""

    __slots__ = ("_mends",)


@frozen(kw_only=True)
class Diagnostic(_Mendable):
    """One mistake or warning, with its place and a way to fix it.

    `str()` gives the message with the source line and a caret.

    >>> import trickrules
    >>> try:
    ...     trickrules.loads('game Mine extends heats "A typo"')
    ... except trickrules.RulesetError as error:
    ...     found = error.diagnostics[0]
    >>> found.code, found.line, found.column, found.hint
    ('unknown-game', 1, 19, 'did you mean `hearts`?')
    """

    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str
    severity: Literal["error", "warning"] = "error"
    length: int = 1
    """How many characters of the line are at fault."""
    source_line: str = field(default="", repr=False)

    def to_dict(self) -> dict[str, str | int]:
        """Plain JSON, for editors."""
        names = ("severity", "code", "message", "file", "line", "column", "length", "hint")
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        margin = " " * len(str(self.line))
        lines = [
            f"{self.severity}[{self.code}]: {self.message}",
            f"{margin}--> {self.file}:{self.line}:{self.column}",
        ]
        if self.source_line.strip():
            before, fault, after = self._excerpt()
            carets = " " * _width(before) + "^" * max(_width(fault), 1)
            lines += [
                f"{margin} |",
                f"{self.line} | {before}{fault}{after}".rstrip(),
                f"{margin} | {carets} {self.hint}".rstrip(),
            ]
        elif self.hint:
            lines.append(f"{margin} = {self.hint}")
        return "\n".join(map(printable, lines))

    def _excerpt(self) -> tuple[str, str, str]:
        """The source line around the fault, cut to a readable length."""
        start = self.column - 1
        end = start + min(self.length, _EXCERPT_WIDTH)
        text = self.source_line
        before, fault, after = (
            printable(part.replace("\t", "    "))
            for part in (text[:start], text[start:end], text[end:])
        )
        if len(before) > _EXCERPT_WIDTH:
            before = "..." + before[-_EXCERPT_WIDTH // 2 :]
        if len(after) > _EXCERPT_WIDTH:
            after = after[: _EXCERPT_WIDTH // 2] + "..."
        return before, fault, after


def with_mends(found: Diagnostic, mends: Iterable[Mend]) -> Diagnostic:
    """Give a diagnostic that was just made its mends, each with its place."""
    object.__setattr__(found, "_mends", tuple(mends))
    return found


def mends_of(found: Diagnostic) -> tuple[Mend, ...]:
    return getattr(found, "_mends", ())


def printable(text: str) -> str:
    """Text with control characters spelt out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") else char
        for char in text
    )


def did_you_mean(word: str, choices: Iterable[str]) -> Hint | None:
    """A hint that names the choice closest to a misspelt word, if one is close."""
    close = closest(word, choices)
    return None if close is None else meant(close)


def closest(word: str, choices: Iterable[str]) -> str | None:
    considered = sorted(islice(choices, _MOST_CONSIDERED))
    by_spelling = {choice.casefold()[:64]: choice for choice in considered if choice != word}
    close = get_close_matches(word.casefold()[:64], by_spelling, n=1, cutoff=0.7)
    return by_spelling[close[0]] if close else None


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )
