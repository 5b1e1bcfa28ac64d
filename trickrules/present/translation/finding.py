"""Finds a language's catalogs. Those of `NAME.trick` lie beside it, as `NAME.CODE.po`."""

import os
from collections.abc import Iterator
from glob import escape
from pathlib import Path
from typing import TypeAlias

from trickrules._resources import DECKS, LOCALES, PARTS, RULESETS
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.present.translation import catalogs
from trickrules.present.translation.catalogs import CODE
from trickrules.present.translation.language import Language
from trickrules.rules import sources
from trickrules.syntax.source import Source

Pathlike: TypeAlias = str | os.PathLike[str]
_Home: TypeAlias = tuple[Path, str]
"""A folder, and how the names of some catalogs in it begin."""


def language(
    game: Game | None, wanted: Pathlike, texts: Pathlike | None = None, *, may_be_new: bool = False
) -> Language:
    """A code's or a file's language, with the catalogs of a game and of a program's `texts`."""
    if not isinstance(wanted, str | os.PathLike):
        raise TypeError(f"a language is a code or a path, not {type(wanted).__name__}")
    is_code = _is_code(wanted)
    given = [] if is_code else [catalogs.read(Path(wanted))]
    code = str(wanted) if is_code else given[0].language or _named_for(Path(wanted))
    codes = catalogs.codes(code) if CODE.fullmatch(code) else []
    homes = _homes(game, texts)
    paths = (folder / f"{start}{each}.po" for folder, start in homes for each in codes)
    found = given + [catalogs.read(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113
    if not found and codes[-1:] != ["en"] and not (may_be_new and codes):
        message = f"there is no translation into `{code[:40]}`"
        hint = f"choose from {', '.join(languages(game, texts))}, or give the path of a .po file"
        raise catalogs.fault(Source(code[:40], ""), 1, "unknown-language", message, hint)
    return Language(codes[0], tuple(found))


def languages(game: Game | None, texts: Pathlike | None = None) -> tuple[str, ...]:
    found = {
        path.stem.removeprefix(start)
        for folder, start in _homes(game, texts)
        for path in folder.glob(f"{escape(start)}*.po")
    }
    return ("en", *sorted(filter(CODE.fullmatch, found - {"en"})))


def own(game: Game, wanted: Pathlike) -> Path:
    """Where the catalog of the ruleset's own file is, or would be."""
    if not _is_code(wanted):
        return Path(wanted)
    folder, start = next(_of_game(game))
    return folder / f"{start}{catalogs.codes(str(wanted))[0]}.po"


def _is_code(wanted: Pathlike) -> bool:
    return isinstance(wanted, str) and not wanted.lower().endswith((".po", ".pot"))


def _named_for(path: Path) -> str:
    """The language of a file whose header names none, if it is called `CODE.po` or the like."""
    code = path.stem.rpartition(".")[2]
    return code if CODE.fullmatch(code) and catalogs.locale_of(code) != "en" else "en"


def _homes(game: Game | None, texts: Pathlike | None) -> list[_Home]:
    """In the order in which they are asked: a patch before its parent, and the engine last."""
    if texts is not None and not Path(texts).is_dir():
        message, hint = f"`{texts}` is not a folder", "`texts` is a folder of files such as es.po"
        raise catalogs.fault(Source(str(texts), ""), 1, "unreadable-file", message, hint)
    own = [] if texts is None else [(Path(texts), "")]
    return [*(_of_game(game) if game else ()), *own, (LOCALES, "")]


def _of_game(game: Game) -> Iterator[_Home]:
    files = internals.sources(game)
    for source in reversed(files.in_order):
        path, name = Path(source.name), source.name.removesuffix(".trick")
        folder, names = (
            (RULESETS, sources.bundled_names())
            if source in files.files
            else (PARTS, sources.part_names())
        )
        # A ruleset given as text has a name such as `<text>`, and no folder.
        if not source.name.startswith("<") and not sources.is_bundled(source, folder):
            yield path.parent, f"{path.stem}."
        # An older save, or a copy, of a bundled file has most of its texts.
        if name in names:
            yield folder, f"{name}."
    yield from ((DECKS, f"{name}.") for name, _ in files.decks)
