"""The terminal, or the pipe that stands in for it."""

import io
import locale
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Final

from rich.console import Console, Group, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from trickrules.cli import _streams
from trickrules.cli._table.ink import safe
from trickrules.present.translation.language import Language

_WIDEST: Final = 100
_LONGEST_INPUT: Final = 4096
_LEAST_STORY: Final = 2


class Screen:
    """A screen that `redraws` shows one picture at a time. Any other gets a transcript."""

    def __init__(self, words: Language, *, plain: bool = False, ascii_only: bool = False) -> None:
        self._words = words
        self._console = Console(markup=False, emoji=False, highlight=False)
        self.ascii_only = ascii_only or _has_only_ascii()
        self.is_terminal = sys.stdout.isatty()
        self.is_interactive = self.is_terminal and sys.stdin is not None and sys.stdin.isatty()
        self.redraws = self.is_terminal and not plain and not self._console.is_dumb_terminal
        self._picture: list[list[Segment]] = []
        if isinstance(sys.stdin, io.TextIOWrapper):
            # This fails once input has been read, which only a caller of `main` can have done.
            with suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")
        if self.is_interactive:
            with suppress(ImportError):
                import_module("readline")

    @property
    def width(self) -> int:
        return min(self._console.width, _WIDEST)

    @property
    def height(self) -> int:
        return self._console.height if self.redraws else sys.maxsize

    def lines(self, *items: RenderableType) -> list[list[Segment]]:
        options = self._console.options.update(width=self.width)
        return self._console.render_lines(Group(*items), options, pad=False)

    def show(self, *items: RenderableType) -> None:
        self._write(self.lines(*items))

    def tell(self, text: str = "", style: str = "") -> None:
        self.show(
            *(Text(safe(line, ascii_only=self.ascii_only), style) for line in text.split("\n"))
        )

    def tell_unbroken(self, text: str) -> None:
        """Leave a long line for the terminal to wrap, so that it is copied as one line."""
        self._write([[Segment(safe(text, ascii_only=self.ascii_only))]])

    def frame(self, story: Sequence[Text], *below: RenderableType) -> None:
        """Replace the picture. The story gets the lines that are left, so the table keeps still."""
        if not self._picture:
            # Scroll away what the terminal held, which clearing would destroy.
            self._write([[]] * self.height)
        table = self.lines(*below)
        room = max(self.height - len(table) - 1, _LEAST_STORY)
        told = self.lines(*story[-room:])[-room:]
        self._picture = [[]] * (room - len(told)) + told + table
        self._paint()

    def page(self, *items: RenderableType) -> None:
        """Show something long, a screenful at a time, and then put the picture back."""
        lines = self.lines(*items)
        if not (self.redraws and self.is_interactive):
            self._write(lines)
            return
        room = max(self.height - 2, 1)
        for start in range(0, len(lines), room):
            self._write([[], *lines[start : start + room]])
            is_last = start + room >= len(lines)
            back = self._words.plain("Press Enter to go back")
            if self.ask(
                f"{back if is_last else self._words.plain('Press Enter for more, or q')}> "
            ):
                break
        if self._picture:
            self._paint()

    def _paint(self) -> None:
        with self._console:
            self._console.clear()
            self._write(self._picture)

    def pause(self, seconds: float) -> None:
        if self.is_terminal and seconds > 0:
            time.sleep(seconds)

    def ask(self, prompt: str) -> str:
        """A line of input. Raises `EOFError` when there is no more, or nobody sees the prompt."""
        if _streams.output_is_lost():
            raise EOFError
        prompt = safe(prompt, ascii_only=self.ascii_only)
        try:
            if self.is_interactive:
                return input(prompt)[:_LONGEST_INPUT].strip()
            print(prompt, end="", flush=True)
            answer = _next_line()
        except EOFError:
            print()
            raise
        # Nothing else will echo it, and a transcript should show what was typed.
        print(safe(answer, ascii_only=self.ascii_only))
        return answer

    def _write(self, lines: Sequence[Sequence[Segment]]) -> None:
        segments = [part for line in lines for part in (*_trimmed(line), Segment.line())]
        self._console.print(Segments(segments), end="", crop=False)


def _trimmed(line: Sequence[Segment]) -> list[Segment]:
    parts = list(line)
    while parts and not parts[-1].text.strip():
        parts.pop()
    return [*parts[:-1], *(Segment(last.text.rstrip(), last.style) for last in parts[-1:])]


def _next_line() -> str:
    line = rest = sys.stdin.readline(_LONGEST_INPUT) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_INPUT)
    return line.lstrip("\ufeff").strip()


def _has_only_ascii() -> bool:
    encodings = [getattr(sys.stdout, "encoding", None) or "utf-8"]
    # In the C locale Python writes UTF-8 all the same, which such a terminal would garble.
    if os.name == "posix" and "PYTHONIOENCODING" not in os.environ:
        encodings.append(locale.getencoding())
    return not all(encoding.lower().startswith("utf") for encoding in encodings)
