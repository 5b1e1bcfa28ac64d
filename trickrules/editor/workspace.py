"""The files that an editor has open, in front of those on disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from attrs import Factory, define, evolve, field

from trickrules.editor.analysis import Analysis
from trickrules.editor.documents import Document, Location
from trickrules.errors import RulesetError
from trickrules.rules import sources
from trickrules.rules.sources import Sources
from trickrules.syntax import parse
from trickrules.syntax.decoding import encoding_of
from trickrules.syntax.source import Source, Span

_analysis = lru_cache(maxsize=16)(Analysis)
_document = lru_cache(maxsize=64)(Document)


@define
class Workspace:
    """A file goes by its absolute path. Under any other name it is text, and can name no file.

    >>> from trickrules.editor.problems import problems
    >>> workspace = Workspace()
    >>> workspace.put("mine", 'game Mine extends heats "A typo"')
    >>> [(found.range.start, found.hint) for found in problems(workspace, "mine")]
    [(Position(line=0, column=18), 'did you mean `hearts`?')]
    """

    encoding: str = "utf-16"
    """What a column counts: `utf-8` bytes, `utf-16` units as in JavaScript, or `utf-32`."""
    folders: tuple[Path, ...] = ()
    """Where to look for the files that build on another, besides its own folder."""
    _open: dict[str, Document] = field(default=Factory(dict), alias="documents")

    def put(self, name: str, text: str) -> None:
        """Open a file, or give an open one new text."""
        name = canonical(name)
        self._open[name] = _document(name, text, self.encoding)

    def close(self, name: str) -> None:
        self._open.pop(canonical(name), None)

    def supposing(self, texts: dict[str, str]) -> "Workspace":
        """A copy in which some files have other text."""
        other = evolve(self, documents=dict(self._open))
        for name, text in texts.items():
            other.put(name, text)
        return other

    def document(self, name: str) -> Document:
        """Raises `OSError`, `ValueError` or `RulesetError` for a closed file that is unreadable."""
        name = canonical(name)
        return self._open.get(name) or _saved(name, sources.contents(Path(name)), self.encoding)

    def document_of(self, source: Source) -> Document:
        if path := sources.bundled_path(source):
            return _document(str(path), source.text, self.encoding)
        return self.document(source.name)

    def locate(self, span: Span) -> Location:
        document = self.document_of(span.source)
        return Location(document.name, document.range(span))

    def analysis(self, name: str) -> Analysis:
        own, errors = self._sources(name)
        source = own.files[0]
        if not errors and sources.is_part(parse(source)) and (path := _path(source.name)):
            for other in self._neighbours([path.parent, path.parent.parent], deep=False):
                game = self._sources(other.name)[0]
                if parse(game.files[0]).header and source in game.in_order:
                    return _analysis(own, game)
        return _analysis(own, own, errors.diagnostics if errors else ())

    def others(self, names: Iterable[str]) -> Iterator[Document]:
        """The files that may build on some others."""
        beside = [path.parent for name in names if (path := _path(name))]
        yield from self._neighbours(self.folders, deep=True)
        yield from self._neighbours(beside, deep=False)

    def _neighbours(self, folders: Iterable[Path], *, deep: bool) -> Iterator[Document]:
        yield from self._open.values()
        for path in (path for folder in folders for path in sources.files_in(folder, deep=deep)):
            with suppress(OSError, ValueError, RulesetError):
                # One file of the user's can name another only by its path. UTF-16 has zero bytes.
                if b".trick" in sources.contents(path).replace(b"\0", b""):
                    yield self.document(str(path))

    def _sources(self, name: str) -> tuple[Sources, RulesetError | None]:
        source = self.document(name).source
        try:
            return sources.from_editor(source, _path(name), self._read), None
        except RulesetError as error:
            return Sources((source,), ()), error

    def _read(self, path: Path) -> Source:
        document = self.document(str(path))
        if document.refusal:
            raise RulesetError(document.refusal)
        return document.source


def canonical(name: str) -> str:
    """One name for a file, however it was reached."""
    return os.path.realpath(name) if _path(name) else name


def _path(name: str) -> Path | None:
    return Path(name) if Path(name).is_absolute() else None


@lru_cache(maxsize=256)
def _saved(name: str, data: bytes, encoding: str) -> Document:
    # An editor does not count a byte order mark as part of the first line.
    return Document(name, data.decode(encoding_of(data, name)).removeprefix("\ufeff"), encoding)
