"""Finds the files that make up a game: the ruleset, its parents, parts and stock deck."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from trickrules import _limits
from trickrules._resources import DECKS, PARTS, RULESETS
from trickrules.diagnostics import Diagnostic
from trickrules.errors import RulesetError
from trickrules.rules.report import ErrorLog, suggest
from trickrules.syntax import decode, nodes, parse
from trickrules.syntax.source import Source


@frozen
class Part:
    """A file that `use` names."""

    source: Source
    after: int
    """How many of the ruleset's parents are applied before it."""


@frozen(cache_hash=True)
class Sources:
    """Everything needed to compile a game, with no further look at any file."""

    files: tuple[Source, ...]
    """The ruleset, then its parent, and so on."""
    decks: tuple[tuple[str, Source], ...]
    """The stock decks that they name."""
    parts: tuple[Part, ...] = ()
    """In the order in which they are applied."""

    @property
    def in_order(self) -> list[Source]:
        """The files and their parts, as they are applied. The ruleset itself comes last."""
        return [
            source
            for after, file in enumerate(reversed(self.files))
            for source in (*(part.source for part in self.parts if part.after == after), file)
        ]


def bundled_names() -> tuple[str, ...]:
    return _names(RULESETS)


def part_names() -> tuple[str, ...]:
    return _names(PARTS)


def deck_names() -> tuple[str, ...]:
    return _names(DECKS)


def from_name(name: str) -> Sources:
    if name not in bundled_names():
        closest = suggest(name, bundled_names(), "bundled games")
        hint = _how_to_get(name) or f"{closest} {_PATH_HINT}"
        raise _unreadable(name, "unknown-game", f"no bundled game is called `{name}`", hint)
    return _gather(_File(_bundled(RULESETS, name), None))


def from_path(path: Path) -> Sources:
    try:
        source = _read(path)
    except (OSError, ValueError) as error:
        raise _unreadable(
            str(path),
            "unreadable-file",
            f"cannot read `{path}`: {why_unreadable(error)}",
            "check the path",
        ) from None
    return _gather(_File(source, path))


def from_text(text: str, name: str = "<text>") -> Sources:
    return _gather(_File(decode(text, name), None))


def from_editor(source: Source, path: Path | None, read: Callable[[Path], Source]) -> Sources:
    """`read` gives each file that is named by its path, which may be open and not yet saved."""
    return _gather(_File(source, path, read))


def bundled_path(source: Source) -> Path | None:
    """Where a bundled game, part or deck is kept."""
    name = source.name.removesuffix(".trick")
    for folder in (RULESETS, PARTS, DECKS):
        if name in _names(folder) and source == _bundled(folder, name):
            return folder / source.name
    return None


def patched(base: Sources, text: str) -> Sources:
    """A game's files, with one more to be applied after them."""
    patch, report = decode(text, "<patch>"), ErrorLog()
    file = parse(patch)
    if file.header and file.header.parent:
        message = "a patch extends the game that it is given to, and no other"
        report.fatal(file.header.parent.span, "misplaced", message, "remove `extends` and its name")
    _check_depth(len(base.files), file, report)
    parts = _Parts(base.parts)
    parts.add_those_of(_File(patch, None), len(base.files), ())
    return _with_decks(Sources((patch, *base.files), base.decks, tuple(parts.found)))


def is_bundled(source: Source, folder: Path = RULESETS) -> bool:
    name = source.name.removesuffix(".trick")
    return name in _names(folder) and source == _bundled(folder, name)


def bundled_name(source: Source) -> str | None:
    """The bundled game or part that a file is a copy of, from this release or from a save's."""
    name = source.name.removesuffix(".trick")
    return name if name in (*bundled_names(), *part_names()) else None


def is_part(file: nodes.Ruleset) -> bool:
    """Whether a file met on its own is a part, and not a game whose `game` line was forgotten."""
    for_games = any(isinstance(item, nodes.Players | nodes.Example) for item in file.items)
    return file.header is None and bool(file.items) and not for_games


_PATH_HINT = "(a file's name must end in .trick)"


def _gather(ruleset: "_File") -> Sources:
    chain = _chain(ruleset)
    parts = _Parts()
    for after, file in enumerate(reversed(chain)):
        parts.add_those_of(file, after, ())
    return _with_decks(Sources(tuple(file.source for file in chain), (), tuple(parts.found)))


def _with_decks(found: Sources) -> Sources:
    wanted = {name for file in found.in_order for name in _decks_used(parse(file).items)}
    decks = tuple((name, _bundled(DECKS, name)) for name in deck_names() if name in wanted)
    # A game from a save keeps the decks that it was saved with.
    return evolve(found, decks=tuple((dict(decks) | dict(found.decks)).items()))


def _check_depth(parents: int, node: nodes.Node, report: ErrorLog) -> None:
    if parents > _limits.EXTENDS:
        message = f"`extends` goes more than {_limits.EXTENDS} files deep"
        report.fatal(node.span, "limit", message, "fold some of the files into one")


def _read(path: Path) -> Source:
    return decode(contents(path), str(path))


@frozen
class _File:
    source: Source
    path: Path | None
    """`None` for one that is bundled or given as text, which can name no other by its path."""
    read: Callable[[Path], Source] = _read

    @property
    def identity(self) -> Path | Source:
        return self.path.resolve() if self.path else self.source


def _chain(file: _File) -> list[_File]:
    """A ruleset, then its parent, and so on."""
    chain, report = [file], ErrorLog()
    while (header := parse(chain[-1].source).header) and (name := header.parent):
        _check_depth(len(chain), name, report)
        parent = _named(name, chain[-1], "game")
        if any(parent.identity == other.identity for other in chain):
            message = f"`{name.text}` ends up extending itself"
            report.fatal(name.span, "cycle", message, "one file in the chain must extend nothing")
        chain.append(parent)
    return chain


class _Parts:
    """Lists each part once, where it is first used, and after the parts that it uses itself."""

    def __init__(self, found: tuple[Part, ...] = ()) -> None:
        self.found = list(found)
        self._seen: set[Path | Source] = {part.source for part in found}

    def add_those_of(self, file: _File, after: int, users: tuple[Path | Source, ...]) -> None:
        report = ErrorLog()
        for name in (item.part for item in parse(file.source).items if isinstance(item, nodes.Use)):
            part = _named(name, file, "part")
            if part.identity in users:
                message, hint = (
                    f"`{name.text}` ends up using itself",
                    "remove one `use` of the ring",
                )
                report.fatal(name.span, "cycle", message, hint)
            if part.identity in self._seen:
                continue
            if len(self._seen) == _limits.PARTS:
                message = f"a game can use at most {_limits.PARTS} parts"
                report.fatal(name.span, "limit", message, "fold some of the files into one")
            _check_part(name, parse(part.source))
            self._seen.add(part.identity)
            self.add_those_of(part, after, (*users, part.identity))
            self.found.append(Part(part.source, after))


def _check_part(name: nodes.Name | nodes.Text, part: nodes.Ruleset) -> None:
    report = ErrorLog()
    if part.header:
        message = f"`{name.text}` has a `game` line, so it is a game and not a part"
        hint = f"remove that line, or write `game Mine extends {name.span.excerpt}`"
        report.error(name.span, "not-a-part", message, hint)
    elif example := next((i for i in part.items if isinstance(i, nodes.Example)), None):
        message = "a part is not played on its own, so its examples would never run"
        report.error(example.span, "misplaced", message, "move them to a game that uses the part")
    report.raise_errors()


def _named(node: nodes.Name | nodes.Text, user: _File, kind: Literal["game", "part"]) -> _File:
    """The file that follows `extends` or `use`."""
    report, name = ErrorLog(), node.text
    folder, verb = (RULESETS, "extend") if kind == "game" else (PARTS, "use")
    if isinstance(node, nodes.Name):
        if name not in _names(folder):
            code = "unknown-game" if kind == "game" else "unknown-part"
            hint = _how_to_get(name) or suggest(name, _names(folder), f"bundled {kind}s")
            report.fatal(node.span, code, f"no bundled {kind} is called `{name}`", hint)
        return _File(_bundled(folder, name), None)
    if not name.endswith(".trick"):
        hint = f"quote the path of a .trick file, or name a bundled {kind} without quotes"
        report.fatal(node.span, "unreadable-file", f"`{name}` is not a .trick file", hint)
    if user.path is None:
        hint = f"use `load` with a path, or {verb} a bundled {kind}"
        message = f"a ruleset given as text cannot {verb} a file"
        report.fatal(node.span, "unreadable-file", message, hint)
    path = named_path(user.path, name)
    try:
        return _File(user.read(path), path, user.read)
    except (OSError, ValueError) as error:
        message = f"cannot read `{path}`: {why_unreadable(error)}"
        report.fatal(node.span, "unreadable-file", message, "the path starts from this file")


def files_in(folder: Path, *, deep: bool) -> Iterator[Path]:
    """The `.trick` files in a folder. Going `deep` passes over hidden folders and npm's."""
    for place, inner, names in os.walk(folder):
        inner[:] = sorted(n for n in inner if deep and n[0] != "." and n != "node_modules")
        yield from (Path(place, name) for name in sorted(names) if name.endswith(".trick"))


def named_path(user: Path, written: str) -> Path:
    """The file that a quoted path in another file leads to."""
    return user.parent / written.replace("\\", "/")


def _how_to_get(name: str) -> str | None:
    """The hint for a bundled file that was asked for as the wrong kind of thing."""
    for folder, hint in (
        (RULESETS, f"it is a game: write `game Mine extends {name}`"),
        (PARTS, f"it is a part: write `use {name}` in a game"),
        (DECKS, f"it is a deck: write `deck {name}` in a game"),
    ):
        if name in _names(folder):
            return hint
    return None


def _decks_used(items: tuple[nodes.Item, ...]) -> Iterator[str]:
    for item in items:
        if isinstance(item, nodes.Section) and item.base:
            yield item.base.text
        elif isinstance(item, nodes.Variant):
            yield from _decks_used(item.items)


def contents(path: Path) -> bytes:
    # A pipe or a device could block for ever.
    if path.exists() and not path.is_file():
        raise ValueError("it is not a plain file")
    with path.open("rb") as file:
        # Enough to tell a file past the limit, in any encoding, without reading all of it.
        return file.read(4 * _limits.SOURCE_BYTES + 8)


@cache
def _bundled(folder: Path, name: str) -> Source:
    return decode((folder / f"{name}.trick").read_text(encoding="utf-8"), f"{name}.trick")


@cache
def _names(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in folder.glob("*.trick")))


def why_unreadable(error: OSError | ValueError) -> str:
    return (error.strerror or "").lower() if isinstance(error, OSError) else str(error)


def _unreadable(file: str, code: str, message: str, hint: str) -> RulesetError:
    return RulesetError(
        [Diagnostic(code=code, message=message, file=file, line=1, column=1, hint=hint)]
    )
