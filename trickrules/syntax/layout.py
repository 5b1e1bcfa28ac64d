"""Joins lines by their brackets and nests them by their indentation."""

from collections.abc import Iterable, Iterator

from trickrules._limits import NESTING
from trickrules.diagnostics import Diagnostic, Hint, Mend
from trickrules.syntax.tokens import (
    JOINING_WORDS,
    MOST_ERRORS,
    NAME,
    NUMBER,
    TEXT,
    Line,
    Token,
    too_deep,
)

CLOSER = {"(": ")", "[": "]", "{": "}"}
_CLOSERS = frozenset(CLOSER.values())


def arrange(lines: Iterable[Line]) -> list[Line]:
    """The outermost lines, each with its block."""
    return _nest(_join(lines))


# Brackets


def _join(lines: Iterable[Line]) -> Iterator[Line]:
    whole: Line | None = None
    opened: list[Token] = []
    for line in lines:
        if whole and _goes_on(whole, opened, line):
            whole.tokens += line.tokens
            whole.fault = whole.fault or line.fault
        else:
            if whole:
                yield _finish(whole, opened)
            whole, opened = line, []
        mismatch = _match_brackets(line.tokens, opened)
        whole.fault = whole.fault or mismatch
    if whole:
        yield _finish(whole, opened)


def _goes_on(whole: Line, opened: list[Token], line: Line) -> bool:
    """Whether `line` continues `whole`.

    It does after an open bracket, unless that could never parse. Then the bracket was left open by
    mistake, and must not swallow the rest of the file.
    """
    last, first = whole.tokens[-1], line.tokens[0]
    if not opened:
        return last.type == "\\"
    if last.type == ":":
        # Only a table, `name = {...}`, can break after a colon.
        return whole.tokens[2:3] == opened and whole.tokens[1].type in ("=", "|=")
    ends_value = last.type in (NAME, NUMBER, TEXT, *_CLOSERS) and last.spelling not in JOINING_WORDS
    starts_value = first.type in (NAME, NUMBER) and first.text not in JOINING_WORDS
    return not (ends_value and starts_value and line.width <= whole.width)


def _match_brackets(tokens: list[Token], opened: list[Token]) -> Diagnostic | None:
    for token in tokens:
        if token.type in CLOSER:
            opened.append(token)
        elif token.type in _CLOSERS:
            opener = opened.pop() if opened else None
            if opener is None:
                message = f"this {token.shown} closes nothing"
                remove = Hint("remove it, or open it earlier", Mend(""))
                return token.error("unmatched-bracket", message, remove)
            if CLOSER[opener.type] != token.type:
                opened.clear()
                message = f"this {token.shown} does not match the {opener.shown} before it"
                hint = f"close that with `{CLOSER[opener.type]}`"
                return token.error("unmatched-bracket", message, hint)
    return None


def _finish(line: Line, opened: list[Token]) -> Line:
    if opened and not line.fault:
        opener = opened[-1]
        line.fault = opener.error(
            "unclosed-bracket",
            f"this {opener.shown} is never closed",
            f"add `{CLOSER[opener.type]}` where it should end",
        )
    return line


# Indentation


def _nest(lines: Iterable[Line]) -> list[Line]:
    file = Line("", [])
    path: list[Line] = [file]
    previous = file
    odd_widths: set[tuple[Line, int]] = set()
    reported_mixed = below_mixed_indent = False
    faults = 0
    for line in lines:
        faults += line.fault is not None
        if faults > MOST_ERRORS + 1:
            break
        if not line.indent:
            below_mixed_indent = False
        elif not (
            line.indent.startswith(previous.indent) or previous.indent.startswith(line.indent)
        ):
            # Reported once, since the hint applies to the whole file.
            line.misaligned = None if reported_mixed else _mixed(line, previous)
            reported_mixed = below_mixed_indent = previous.indent_unclear = True
        while len(path) > 1 and not _is_inside(line, path[-1], path[-2]):
            path.pop()
        if len(path) > NESTING + 1:
            path[-1].fault = path[-1].fault or too_deep(line.tokens[0])
            continue
        siblings = path[-1].block
        if below_mixed_indent:
            line.indent_unclear = True
        elif siblings and line.width != siblings[0].width:
            line.indent_unclear = previous.indent_unclear = True
            if (path[-1], line.width) not in odd_widths:
                odd_widths.add((path[-1], line.width))
                _misalign(line, siblings[0], outermost=len(path) == 1)
        siblings.append(line)
        path.append(line)
        previous = line
    return file.block


def _is_inside(line: Line, parent: Line, grandparent: Line) -> bool:
    # A line that is indented too little does not become the parent of its later siblings.
    return line.width > parent.width and line.width != grandparent.block[0].width


def _misalign(line: Line, first: Line, *, outermost: bool) -> None:
    if outermost and not line.indent:
        message = "the first line is indented, but later ones are not"
        first.misaligned = first.tokens[0].error("bad-indent", message, "move it to the margin")
    else:
        line.misaligned = line.tokens[0].error(
            "bad-indent",
            "this line does not line up with any block above it",
            f"indent it like line {first.tokens[0].line}, or like an outer line to end that block",
        )


def _mixed(line: Line, previous: Line) -> Diagnostic:
    return line.tokens[0].error(
        "mixed-indent",
        f"this line is indented with {_kind(line)} and line {previous.tokens[0].line} with"
        f" {_kind(previous)}, so its block depends on how wide a tab is",
        "indent with only spaces or only tabs",
    )


def _kind(line: Line) -> str:
    names = ("tabs" if char == "\t" else "spaces" for char in dict.fromkeys(line.indent))
    return " then ".join(names)
