"""What the grammar makes of a text that stops in the middle of a line."""

from collections import deque
from typing import Final

from attrs import frozen

from trickrules.syntax.grammar import Position, grammar
from trickrules.syntax.layout import arrange
from trickrules.syntax.reading import Reading, read
from trickrules.syntax.recognizer import tokens_of
from trickrules.syntax.recovery.salvage import salvage
from trickrules.syntax.scanner import scan
from trickrules.syntax.source import Source
from trickrules.syntax.tokens import DEDENT, END, INDENT, NAME, NEWLINE, TEXT

_ENDINGS: Final = (*")]}:=", "else", "to", "from", "among", "for", "may", "must", "pass", NAME)
"""Enough terminals to end any line that has come as far as a value."""
_MOST_TRIED: Final = 2_000


@frozen
class Unfinished:
    reading: Reading
    """Of the last line, as far as it fits."""
    heads: tuple[str, ...]
    """The first word of each line that it is indented under, outermost first."""

    @property
    def before_last(self) -> Position | None:
        """The position before the last word, if the line fits that far."""
        index = len(self.reading.tokens) - 2
        return self.reading.positions[index] if index <= self.reading.reached else None

    def ending(self) -> str:
        """The least text that would make the line whole, if there is any."""
        table, reading = grammar(), self.reading
        if reading.reached < len(reading.tokens) - 1:
            return ""
        pending = deque([(reading.positions[len(reading.tokens) - 1], "")])
        for _ in range(_MOST_TRIED):
            if not pending:
                break
            position, text = pending.popleft()
            below = table.after(position, NEWLINE)
            if below and (table.after(below, DEDENT) or table.after(below, END)):
                return text
            for terminal in _ENDINGS:
                if following := table.after(position, terminal):
                    pending.append((following, f"{text} {terminal}"))
        return ""


def unfinished(source: Source) -> Unfinished | None:
    """`None` if the text ends in a comment or in nothing. An open quote counts as closed."""
    lines, position = arrange(scan(source, [])), grammar().start
    heads: list[str] = []
    while lines:
        *above, line = lines
        if kept := list(salvage(above, position)):
            position = kept[-1][1]
        last = line.tokens[-1]
        if last.type == "unclosed":
            last.type = TEXT
        reading = read(tokens_of(line), position)
        if not line.block:
            return Unfinished(reading, tuple(heads)) if last.end == len(source.text) else None
        inside = grammar().after(reading.positions[-1], INDENT) if reading.fits else None
        lines, position = line.block, inside or position
        heads.append(line.tokens[0].text)
    return None
