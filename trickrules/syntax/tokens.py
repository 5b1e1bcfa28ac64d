"""Tokens, and the lines that they form."""

from __future__ import annotations

from attrs import Factory, define, field

from trickrules._limits import NESTING
from trickrules.diagnostics import Diagnostic
from trickrules.syntax.source import Source, Span

NAME, NUMBER, TEXT = "NAME", "NUMBER", "TEXT"
NEWLINE, INDENT, DEDENT, END = "_NEWLINE", "_INDENT", "_DEDENT", "$END"
SECTION, WORD_LIST = "SECTION", "WORD_LIST"

MOST_ERRORS = 50

RESERVED = frozenset(
    ["true", "false", "none", "not", "and", "or", "in", "if", "elif", "else", "where"]
)
"""The only words that cannot name a value."""
JOINING_WORDS = frozenset(
    ["and", "or", "not", "in", "if", "else", "where", "as", "by", "starting", "with"]
)
"""The words that can stand between two values."""
ENDS_VALUE = (NAME, NUMBER, ")", "]", "}", "true", "false", "none")
"""After a recognized token of another type, a `-` is a sign."""


@define(eq=False)
class Token:
    """A word, number, quote or piece of punctuation. The `text` of a quote has no quote marks.

    `type` is a terminal of the grammar. That of punctuation is its own spelling, and so is that of
    a keyword, though every word is a `NAME` until its line has been recognized.
    """

    type: str
    text: str
    source: Source
    start: int
    end: int
    line: int
    column: int

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end, self.line, self.column)

    @property
    def spelling(self) -> str:
        """The text to compare with keywords and punctuation, which a quote never equals."""
        return '""' if self.type == TEXT else self.text

    @property
    def shown(self) -> str:
        """The token as a message names it."""
        if self.type == TEXT:
            return "words in quotes"
        return f"`{self.text}`" if len(self.text) <= 40 else f"`{self.text[:37]}...`"

    def beside(self, type: str) -> Token:
        """A token of no width, just after this one."""
        column = self.column + self.end - self.start
        return Token(type, "", self.source, self.end, self.end, self.line, column)

    def error(self, code: str, message: str, hint: str) -> Diagnostic:
        return self.span.diagnostic(code, message, hint)


@define(eq=False)
class Line:
    """A line, with any that a bracket joins to it, and the block indented below it."""

    indent: str
    tokens: list[Token]
    fault: Diagnostic | None = None
    """A mistake that leaves the tokens unfit to be read."""
    block: list[Line] = Factory(list)
    misaligned: Diagnostic | None = None
    indent_unclear: bool = False
    """Bad indentation here or nearby leaves it unclear which block the line is in."""
    width: int = field(init=False)
    """How far it is indented. The size of a tab matters only in a file that is refused."""

    def __attrs_post_init__(self) -> None:
        self.width = len(self.indent.expandtabs(4))


def too_deep(token: Token) -> Diagnostic:
    return token.error(
        "nesting-too-deep",
        f"blocks and expressions are nested more than {NESTING} deep here",
        "give part of it a name with `let` or `define`, or move it to a step of its own",
    )
