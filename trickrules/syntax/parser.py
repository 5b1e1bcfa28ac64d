"""From text to a syntax tree, or to every mistake in it."""

from contextlib import suppress
from functools import lru_cache

import lark
from attrs import evolve

from trickrules.diagnostics import Diagnostic
from trickrules.errors import RulesetError
from trickrules.syntax import builder
from trickrules.syntax.grammar import grammar
from trickrules.syntax.layout import arrange
from trickrules.syntax.nodes import Expression, Ruleset, Teams
from trickrules.syntax.recognizer import recognize
from trickrules.syntax.recovery.salvage import salvage
from trickrules.syntax.scanner import scan, scan_part
from trickrules.syntax.source import Draft, Source, Span
from trickrules.syntax.tokens import END, NAME, Line, Token


@lru_cache(maxsize=64)
def parse(source: Source) -> Ruleset:
    """The syntax tree of a ruleset. Raises `RulesetError` with all its syntax errors.

    A `Draft` raises nothing: ask `parse_tolerantly` for its errors.

    >>> from trickrules.syntax import decode
    >>> parse(decode("pot kitty", "mine.trick")).items
    (Pot(name=Name(text='kitty'), label=None),)
    """
    return parse_tolerantly(source)[0] if isinstance(source, Draft) else _parse_whole(source)


def _parse_whole(source: Source) -> Ruleset:
    comments: list[Span] = []
    tokens = recognize(arrange(scan(source, comments)))
    return builder.ruleset(source, _assemble(tokens), comments)


@lru_cache(maxsize=64)
def parse_tolerantly(source: Source) -> tuple[Ruleset, tuple[Diagnostic, ...]]:
    """The tree of a file's sound lines, and the errors that `parse` would raise.

    >>> from trickrules.syntax import decode
    >>> tree, errors = parse_tolerantly(decode("pot\\npot kitty", "mine.trick"))
    >>> tree.items, [error.line for error in errors]
    ((Pot(name=Name(text='kitty'), label=None),), [1])
    """
    try:
        return _parse_whole(source), ()
    except RulesetError as error:
        comments: list[Span] = []
        parts = []
        lines = list(scan(source, comments))
        for tokens, _ in salvage(arrange(lines), grammar().start):
            # Assembled one by one, so that nesting past the limit loses only its outermost item.
            with suppress(RulesetError):
                parts += _assemble(tokens)
        return builder.ruleset(source, parts, comments), error.diagnostics


def parse_expression(span: Span) -> Expression:
    """The expression that some text within one line is. Raises `RulesetError`."""
    words = scan_part(span)
    if not words:
        hint = "put a value between them, as in `{high}`"
        raise RulesetError([span.diagnostic("incomplete-line", "these braces are empty", hint)])
    # `teams` is the shortest line that holds any expression.
    start = [evolve(words[0], type=NAME, text="teams", end=words[0].start)]
    (teams,) = _assemble(recognize([Line("", start + words)]))
    assert isinstance(teams, Teams)
    return teams.count


def _assemble(tokens: list[Token]) -> list[object]:
    """Has Lark parse tokens that are known to fit. Raises `RulesetError` if they nest too deep."""
    names, parser = grammar().terminal_names, grammar().parser.parse_interactive("")
    for token in tokens:
        carrier = lark.Token(names.get(token.type, token.type), "")
        carrier.value = token
        parser.feed_token(carrier)
    return list(parser.feed_token(lark.Token(END, "")))
