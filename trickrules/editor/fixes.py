"""Turns the hints that say exactly what to write into edits.

It goes by their words. `tests/editor/test_fixes.py` tries every known mistake, and fails if a
change of wording loses a fix, or makes one that mends nothing.
"""

import re
from collections.abc import Iterator
from typing import Final

from attrs import frozen

from trickrules.diagnostics import Diagnostic
from trickrules.editor.documents import Edit, Range
from trickrules.editor.problems import diagnostics
from trickrules.editor.workspace import Workspace

_MEANT: Final = re.compile(r"did you mean `([^`=]+)`\?")
_WRITE: Final = re.compile(r"write `([^`]+?)(?:\(\.\.\.\))?`(?: for `([^`]+)`|$|, which| in place)")
_SPELLINGS: Final = frozenset(
    {
        "bad-name",
        "missing-colon",
        "python-habit",
        "unknown-character",
        "unknown-operator",
        "wrong-comment",
        "wrong-equals",
        "wrong-literal",
    }
)
"""The errors whose `write ...` is for the very text at fault. Others show a model to follow."""
_SPARE: Final = frozenset({"unexpected-word", "unknown-character", "unmatched-bracket"})
"""The errors whose `remove it` is for the very text at fault."""


@frozen
class Fix:
    title: str
    edit: Edit
    code: str
    fault: Range
    """With `code`, the problem that it mends."""


def fixes(workspace: Workspace, name: str, where: Range) -> list[Fix]:
    """The fixes for the problems on some lines."""
    document, listed = workspace.document(name), []
    for found in diagnostics(workspace.analysis(name), thorough=False):
        if found.file != document.name or document.refusal:
            continue
        fault = document.faulty(found)
        if where.start.line <= fault.start.line <= where.end.line:
            changes = _changes(found, document.source.text, *document.offsets(found))
            for title, start, end, text in changes:
                listed.append(
                    Fix(title, Edit(document.between(start, end), text), found.code, fault)
                )
    return listed


def _changes(
    found: Diagnostic, text: str, start: int, end: int
) -> Iterator[tuple[str, int, int, str]]:
    hint, old = found.hint, text[start:end]
    blank = len(text[:start].rstrip(" \t"))
    write = _WRITE.match(hint) if found.code in _SPELLINGS else None
    if (meant := _MEANT.match(hint)) and '"' not in old:
        yield f"Write `{meant[1]}`", start, end, meant[1]
    elif write:
        new = write[1]
        if write[2]:
            phrase = re.compile(" +".join(map(re.escape, write[2].split())))
            # The words to replace go on from the fault, as `is not` does, or lie within it.
            first = phrase.match(text, start)
            places = [first] if first else list(phrase.finditer(text, start, end))
            if len(places) != 1:
                return
            start, end = places[0].span()
        yield f"Write `{new}`", blank if new == ":" else start, end, _apart(text, start, end, new)
    elif hint == "add `:`":
        yield "Add `:`", start, start, ":"
    elif hint.startswith("add `seen by"):
        end = start + len(old.rstrip())
        for words in re.findall("`([^`]+)`", hint):
            yield f"Add `{words}`", end, end, f" {words}"
    elif found.code in _SPARE and hint.startswith("remove it"):
        yield f"Remove `{old}`", start, end + (old.isalpha() and text[end : end + 1] == " "), ""
    elif found.code == "semicolon" and re.match(r"[ \t]*(#|\n|$)", text[end:]):
        yield "Remove `;`", start, end, ""


def _apart(text: str, start: int, end: int, new: str) -> str:
    """A word in place of a sign, as for `a&&b`, must not run into its neighbours."""
    if not new.isalpha() or text[start:end].isalpha():
        return new
    before, after = text[start - 1 : start], text[end : end + 1]
    return " " * (before not in " \t\n([{") + new + " " * (after not in " \t\n")
