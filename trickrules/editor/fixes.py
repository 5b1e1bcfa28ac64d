"""The mends that a diagnostic carries, as edits of the text that was typed."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Final

from attrs import frozen

from trickrules.diagnostics import Diagnostic, mends_of, printable
from trickrules.editor.documents import Document, Edit
from trickrules.syntax.scanner import fits_a_name

_LONGEST_TITLE: Final = 60


@frozen
class Fix:
    title: str
    edit: Edit


def fixes(document: Document, found: Diagnostic) -> Iterator[Fix]:
    text = document.source.text
    for new, place in mends_of(found):
        assert place is not None
        start, end = place
        verb = "Remove" if not new else "Add" if start == end else "Write"
        title = f"{verb} `{printable(shorten(new or text[start:end], _LONGEST_TITLE))}`"
        before, after = text[start - 1 : start], text[end : end + 1]
        if not new:
            start -= before == " " and after in ("", " ", "\n", ":", ",", ")")
        # A word in place of a sign, as for `a&&b`, must not run into its neighbours.
        elif new.isalpha() and not fits_a_name(text[start]):
            new = " " * (before not in " \t\n([{") + new + " " * (after not in " \t\n")
        yield Fix(title, Edit(document.between(start, end), new))
