"""The `{values}` in a text for players."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Final

from trickrules.errors import RulesetError
from trickrules.syntax import nodes
from trickrules.syntax.parser import parse_expression
from trickrules.syntax.source import Span

BLANK: Final = re.compile(r"\{([^{}]*)\}")


def expressions(text: nodes.Text) -> tuple[nodes.Expression, ...]:
    """The expression in each pair of braces. Raises `RulesetError`."""
    span = text.span
    if set("{}") & set(BLANK.sub("", span.text)):
        message = "a value in a text stands between one `{` and one `}`"
        hint = "name a value that has braces of its own with `define`"
        raise RulesetError([span.diagnostic("reserved-brace", message, hint)])
    ends = (found.span(1) for found in BLANK.finditer(span.text))
    return tuple(
        parse_expression(
            Span(span.source, span.start + start, span.start + end, span.line, span.column + start)
        )
        for start, end in ends
    )


def inside(*roots: nodes.Node) -> Iterator[nodes.Expression]:
    """The values in the texts under some nodes, which are no part of the tree itself."""
    for node in nodes.walk(*roots):
        if isinstance(node, nodes.Text):
            # The compiler reports a text that cannot be read, if it is in effect.
            with suppress(RulesetError):
                yield from expressions(node)


def filled(text: str, words: Callable[[int], str]) -> str:
    """A text with the words for each of its blanks, which count from 0."""
    pieces = BLANK.split(text)
    pieces[1::2] = map(words, range(len(pieces) // 2))
    return "".join(pieces)
