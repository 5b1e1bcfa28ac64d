"""Lays a ruleset out in the one style.

Only the space between tokens changes, with curly quotes and dashes made plain. Lines are never
split or joined: authors choose between `step play: play tricks` and a block, and a ruling belongs
to the line that it stands on or above.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Final

from attrs import define, evolve
from rich.cells import cell_len

from trickrules.errors import RulesetError
from trickrules.syntax import decode, nodes, parse, parse_tolerantly
from trickrules.syntax.decoding import LINE_END
from trickrules.syntax.layout import CLOSER, arrange
from trickrules.syntax.recognizer import recognize
from trickrules.syntax.scanner import scan
from trickrules.syntax.source import Source, Span
from trickrules.syntax.tokens import ENDS_VALUE, NAME, NUMBER, TEXT, Line, Token

_INDENT: Final = 4
_BEFORE_COMMENT: Final = 2
_WIDTH: Final = 100
"""Comments are not lined up if that would take one past this column."""
_NO_SPACE_BEFORE: Final = frozenset({",", ":", ".", "..", *CLOSER.values()})
_NO_SPACE_AFTER: Final = frozenset({".", "..", *CLOSER})
_DELIMITER: Final = re.compile('[#"“”„«»]')
_BOM: Final = "\ufeff"


def format_text(text: str, name: str = "<text>") -> str:
    """The ruleset in the one style. Raises `RulesetError` if it has a syntax error.

    A byte order mark stays, and the lines end in CRLF if the first one did.

    >>> format_text("players 2 .. 4\\nround :\\n\\tvar bid=- 1 # none yet")
    'players 2..4\\nround:\\n    var bid = -1  # none yet\\n'
    """
    source = decode(text, name)
    tree = parse(source)
    rows = _rows(source, tree, _Speller(text, source, tree))
    first_end = LINE_END.search(text)
    end = "\r\n" if first_end and first_end[0].endswith("\r\n") else "\n"
    result = _BOM * text.startswith(_BOM) + "".join(line + end for line in _lines(rows))
    if result != text:
        _check_same(result, source, tree)
    return result


def _check_same(result: str, source: Source, tree: nodes.Ruleset) -> None:
    """The result replaces the author's only copy, so it is read back first."""
    try:
        formatted = decode(result, source.name)
    except RulesetError as error:
        raise RulesetError(
            evolve(each, message=f"once formatted, {each.message}") for each in error.diagnostics
        ) from None
    again, errors = parse_tolerantly(formatted)
    if errors or again != tree or len(again.comments) != len(tree.comments):
        message = "formatting would change what this file means"
        hint = "this is a fault in trickrules: please report it, with the file"
        raise RulesetError([Span(source, 0, 0, 1, 1).diagnostic("cannot-format", message, hint)])


# Within a line


class _Speller:
    """Writes tokens and comments."""

    def __init__(self, typed: str, source: Source, tree: nodes.Ruleset) -> None:
        # Decoding drops soft hyphens and the like, which comments and texts must keep. It leaves
        # `#` and quote marks alone, so the nth of those is the same one before and after.
        self._typed = typed.rstrip("\x1a")
        marks = zip(_DELIMITER.finditer(source.text), _DELIMITER.finditer(typed), strict=True)
        self._typed_at = {decoded.start(): mark.start() for decoded, mark in marks}
        # An example's move or reason is one node of several tokens: `bid -1` is not `bid - 1`.
        words = (n.span for n in nodes.walk(tree) if isinstance(n, nodes.Name | nodes.Text))
        self._inside_words = {at for span in words for at in range(span.start + 1, span.end)}

    def comment(self, span: Span) -> str:
        start = self._typed_at[span.start]
        end = LINE_END.search(self._typed, start)
        return self._typed[start : end.start() if end else None].rstrip(" \t")

    def pieces(self, tokens: list[Token]) -> Iterator[str]:
        """Each token of a line, after its space if it takes one."""
        yield self._token(tokens[0])
        for index, (left, right) in enumerate(pairwise(tokens)):
            is_sign = left.type in ("-", "+") and not (
                index and tokens[index - 1].type in ENDS_VALUE
            )
            if right.start in self._inside_words:
                space = right.start > left.end
            else:
                space = not is_sign and _takes_space(left, right)
            # Without a space, the attribute in `1 .2nd` would be read as the fraction 1.2.
            if (left.type, right.type) == (NUMBER, ".") and tokens[index + 2].text[0].isdigit():
                space = True
            yield " " * space + self._token(right)

    def _token(self, token: Token) -> str:
        if token.type != TEXT:
            return token.text if token.type in ("-", "-=") else token.span.text
        quoted = self._typed[self._typed_at[token.start] : self._typed_at[token.end - 1] + 1]
        words = quoted[1:-1]
        return quoted if '"' in words or "\\" in words else f'"{words}"'


def _takes_space(left: Token, right: Token) -> bool:
    if right.type in _NO_SPACE_BEFORE or left.type in _NO_SPACE_AFTER:
        return False
    return (left.type, right.type) not in ((NAME, "("), ("]", "["))


# Indentation


@define
class _Row:
    """One line of the file."""

    number: int
    indent: int = 0
    code: str = ""
    comment: str = ""
    opens_block: bool = False
    widths: tuple[int, ...] = ()
    """How far the author indented each block that the code is in, the outermost first."""
    inner_indent: int | None = None
    """Inside brackets, the indent of a comment above this line."""
    continues_comment: bool = False
    """It is a comment that the author lined up with one after code on the line above."""


def _rows(source: Source, tree: nodes.Ruleset, speller: _Speller) -> list[_Row]:
    lines = arrange(scan(source, []))
    # This settles which words are keywords: `next(p)` is a call, and `deal (n)` is not.
    recognize(lines)
    code = {row.number: row for row in _code(lines, (), speller)}
    rows = dict(code)
    above: Span | None = None
    typed_widths = {}
    for comment in tree.comments:
        row = rows.setdefault(comment.line, _Row(comment.line))
        row.comment = speller.comment(comment)
        typed_widths[comment.line] = _width_before(comment)
        if not row.code and above and above.line == comment.line - 1:
            trails = above.line in code or rows[above.line].continues_comment
            row.continues_comment = trails and typed_widths[above.line] == typed_widths[row.number]
        above = comment
    ordered = [rows[number] for number in sorted(rows)]
    _indent_comments(ordered, typed_widths)
    return ordered


def _width_before(comment: Span) -> int:
    before = comment.source.text[comment.start - comment.column + 1 : comment.start]
    return cell_len(before.expandtabs(_INDENT))


def _code(lines: list[Line], outer: tuple[int, ...], speller: _Speller) -> Iterator[_Row]:
    for line in lines:
        widths = (*outer, line.width)
        margin = _INDENT * len(outer)
        rows: list[_Row] = []
        opened: list[int] = []
        """For each open bracket, the indent of the line that it is on."""
        for token, piece in zip(line.tokens, speller.pieces(line.tokens), strict=True):
            closes = token.type in CLOSER.values()
            if not rows:
                rows.append(_Row(token.line, margin, widths=widths))
            elif token.line > rows[-1].number:
                # The rest of a block's heading must not look like the block's first line.
                inner = opened[-1] + _INDENT * (2 if line.block and opened[-1] == margin else 1)
                indent = opened[-1] if closes else inner
                rows.append(_Row(token.line, indent, widths=widths, inner_indent=inner))
                piece = piece.lstrip(" ")
            rows[-1].code += piece
            if closes:
                opened.pop()
            elif token.type in CLOSER:
                opened.append(rows[-1].indent)
        rows[-1].opens_block = bool(line.block)
        yield from rows
        yield from _code(line.block, widths, speller)


def _indent_comments(rows: list[_Row], typed_widths: dict[int, int]) -> None:
    """A comment goes with the code below, unless it was indented as the end of a block above."""
    above, waiting = _Row(0), list[_Row]()
    for below in [*rows, _Row(0, code="end")]:
        if not below.code:
            waiting.append(below)
            continue
        for row in waiting:
            depth = sum(width <= typed_widths[row.number] for width in above.widths[1:])
            row.indent = below.inner_indent or max(below.indent, _INDENT * depth)
        above, waiting = below, []


# The whole file


def _lines(rows: list[_Row]) -> Iterator[str]:
    spaced = _with_blank_lines(rows)
    column = 0
    for has_both, group in groupby(spaced, lambda row: bool(row.code and row.comment)):
        run = list(group)
        shared = _shared_column(run) if has_both else 0
        for row in run:
            line = " " * row.indent + row.code
            if has_both:
                column = shared or cell_len(line) + _BEFORE_COMMENT
                line += " " * (column - cell_len(line))
            elif row.continues_comment:
                line = " " * column
            yield line + row.comment


def _with_blank_lines(rows: list[_Row]) -> Iterator[_Row]:
    yield from rows[:1]
    for above, row in pairwise(rows):
        most = 0 if above.opens_block else 1 if row.indent else 2
        yield from [_Row(0)] * min(row.number - above.number - 1, most)
        yield row


def _shared_column(run: list[_Row]) -> int:
    """Where comments on adjacent lines line up, or 0 if they are too long for that."""
    column = max(row.indent + cell_len(row.code) for row in run) + _BEFORE_COMMENT
    return column if column + max(cell_len(row.comment) for row in run) <= _WIDTH else 0
