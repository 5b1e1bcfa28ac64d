"""Cuts text into lines of tokens.

Punctuation that the language lacks, such as `&&`, is a token too: it is explained later, when the
rest of its line is known.
"""

import re
import unicodedata
from collections.abc import Iterator

from trickrules.syntax.source import Source, Span
from trickrules.syntax.tokens import NAME, TEXT, Line, Token

QUOTED = r"""(?x:
      " (?: \\. | [^\\"] )* "
    | “ (?: \\. | [^\\“”] | “[^“”]*” )* ”
    | « [^«»]* »
    | ["“”„«»] (?: \\. | [^\\"“”„«»] )* ["“”«»]
)"""
"""Words in quotes. A matching pair comes first, so that it can hold quotes of another kind."""

_TOKEN = re.compile(
    r"[ \t]*+(?:"
    r"(?P<fraction>[0-9]++\.[0-9]+)"
    r"|(?P<NUMBER>[0-9]++(?:_[0-9]++)*(?!\w|[^\0-\x7f“”„«»−–]))"
    r"|(?P<NAME>[^\0-/:-@\[-^`{-\x7f“”„«»‘’−–]+)"
    r"|(?P<colour>\x1b\[[0-9;]*m)"
    r"|(?P<comment>\#.*)"
    r'|(?P<docstring>""".*)'
    rf"|(?P<TEXT>{QUOTED})"
    r'|(?P<unclosed>["“”„«»].*)'
    r"|(?P<symbol>'[^']*'|‘[^‘’]*’|\.{2,3}|//=?|[=!]==|[-+*/%&|:=!<>]=|=[<>]|<[<>]|>>|->"
    r"|\*\*|\+\+|&&|\|\||/\*|.))"
)
_ESCAPE = re.compile(r'\\([\\"“”])')
_MINUS = str.maketrans("−–", "--")


def scan(source: Source, comments: list[Span]) -> Iterator[Line]:
    """Each line of the file that has code on it. Adds the comments that it passes to `comments`."""
    offset = 0
    in_docstring = quote_was_open = False
    for number, text in enumerate(source.text.split("\n"), 1):
        if in_docstring:
            in_docstring = '"""' not in text
        elif tokens := _tokens(source, text.rstrip(" \t"), offset, number, comments):
            line, last = Line(text.removesuffix(text.lstrip(" \t")), tokens), tokens[-1]
            in_docstring = last.type == "docstring" and last.text.count('"""') == 1
            ends_quote = quote_was_open and last.type == "unclosed" and _closes(last)
            quote_was_open = last.type == "unclosed" and not ends_quote
            if not ends_quote:
                _check_quotes(line)
                yield line
        offset += len(text) + 1


def scan_part(span: Span) -> list[Token]:
    """The tokens of some text within one line."""
    start = span.start - span.column + 1
    return _tokens(span.source, " " * (span.column - 1) + span.text.rstrip(), start, span.line, [])


def _tokens(source: Source, text: str, offset: int, line: int, comments: list[Span]) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        word = match[kind]
        start, end = match.span(kind)
        if kind == "comment":
            comments.append(Span(source, offset + start, offset + end, line, start + 1))
            break
        if kind == "symbol":
            kind = word = word if word.isascii() else word.translate(_MINUS)
        elif kind == TEXT:
            word = _ESCAPE.sub(r"\1", word[1:-1])
        elif kind == NAME and not word.isascii():
            if stray := next((char for char in word if not fits_a_name(char)), None):
                start += word.index(stray)
                kind, word, end = stray, stray, start + 1
            else:
                # A phone types a suit with a mark that asks for it to be drawn as an emoji.
                word = word.replace("\ufe0f", "").replace("\ufe0e", "") or word
        tokens.append(Token(kind, word, source, offset + start, offset + end, line, start + 1))
    return tokens


def fits_a_name(char: str) -> bool:
    category = unicodedata.category(char)
    if category == "So":
        return char != "\ufffd"
    return category[0] in "LMN" or char in "_·\u200c\u200d"


def _closes(quote: Token) -> bool:
    """Whether a lone quote mark looks like the end of words that began on the line before."""
    return not quote.source.text[quote.start - 1].isspace()


def _check_quotes(line: Line) -> None:
    last = line.tokens[-1]
    if last.type == "docstring":
        line.fault = last.error(
            "wrong-quotes",
            "there are no triple quotes",
            'a comment starts with `#`, and a message goes on one line in "double quotes"',
        )
    elif last.type == "unclosed":
        line.fault = last.error(
            "unclosed-quote",
            "this quote is never closed",
            'put a `"` at each end of the words, and keep them on one line',
        )
