"""The formatter's result as edits, so that an editor keeps its cursor and its marks."""

from contextlib import suppress
from difflib import SequenceMatcher

from trickrules.authoring.formatter import format_text
from trickrules.editor.documents import Document, Edit, Position, Range
from trickrules.errors import RulesetError


def formatting(document: Document) -> list[Edit]:
    """There are none for a file with a syntax error, which is among its problems already."""
    try:
        result = format_text(document.text, document.name)
    except RulesetError:
        return []
    old, new = document.lines, Document(document.name, result, "utf-32").lines

    def start_of(line: int) -> Position:
        return Position(line, 0) if line < len(old) else document.end

    return [
        Edit(Range(start_of(first), start_of(last)), "".join(new[start:end]))
        for change, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
    ]


def formatting_within(document: Document, where: Range) -> list[Edit]:
    """The edits that touch a range, or all of them if those alone would spoil a block's indents."""
    every = formatting(document)
    some = [
        each for each in every if where.start < each.range.end and each.range.start <= where.end
    ]
    if not some:
        return []
    with suppress(RulesetError):
        if format_text(document.edited(some), document.name) == document.edited(every):
            return some
    return every
