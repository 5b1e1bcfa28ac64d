"""A ruleset's text, and places in it."""

from typing import Literal

from attrs import field, frozen

from trickrules.diagnostics import Diagnostic, Hint, Mend, with_mends


@frozen(cache_hash=True)
class Source:
    """One file's text, already decoded and with plain `\\n` line ends."""

    name: str
    text: str = field(repr=False)


@frozen(cache_hash=True)
class Draft(Source):
    """A file that is being written. `parse` gives the tree of its sound lines, so it compiles."""


@frozen
class Span:
    """The characters `source.text[start:end]`, which begin at `line` and `column` (from 1)."""

    source: Source
    start: int
    end: int
    line: int
    column: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def excerpt(self) -> str:
        """The text, short enough for a message."""
        text = " ".join(self.source.text[self.start : min(self.end, self.start + 200)].split())
        return text if len(text) <= 40 else text[:37] + "..."

    def through(self, last: "Span") -> "Span":
        """From the start of this span to the end of a later one."""
        return Span(self.source, self.start, last.end, self.line, self.column)

    def diagnostic(
        self, code: str, message: str, hint: str, severity: Literal["error", "warning"] = "error"
    ) -> Diagnostic:
        """A diagnostic that points here."""
        text = self.source.text
        line_end = text.find("\n", self.start)
        if line_end < 0:
            line_end = len(text)
        found = Diagnostic(
            code=code,
            message=message,
            file=self.source.name,
            line=self.line,
            column=self.column,
            hint=str(hint),
            severity=severity,
            length=max(min(self.end, line_end) - self.start, 1),
            source_line=text[self.start - self.column + 1 : line_end],
        )
        mends = hint.mends if isinstance(hint, Hint) else ()
        return with_mends(found, (Mend(m.text, m.place or (self.start, self.end)) for m in mends))
