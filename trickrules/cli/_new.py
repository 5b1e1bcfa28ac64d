"""`trickrules new`: write a ruleset to start from."""

import argparse
import os
from pathlib import Path

from trickrules.authoring import template
from trickrules.cli import _common, _shell
from trickrules.cli._common import FINE, WrongCall
from trickrules.diagnostics import printable
from trickrules.engine.game import catalog, find, load

_ADVICE = "# After each change, run `trickrules check` on this file."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With --from, --players and --set give the new game's defaults."
    parser.add_argument("name", metavar="NAME", help="the file to write; .trick is added to it")
    parser.add_argument(
        "--from", dest="parent", metavar="GAME", help="extend a bundled game, or a .trick file"
    )
    _common.add_options(parser)


def run(args: argparse.Namespace) -> int:
    path = _path(args.name)
    text = _text(path, args)
    try:
        file = path.open("x", encoding="utf-8")
    except FileExistsError:
        raise WrongCall(f"`{path}` already exists: choose another name") from None
    try:
        with _common.writing(path), file:
            file.write(text)
        load(path)
    except BaseException:
        path.unlink()
        raise
    shown = printable(_shell.quoted(_shell.file_argument(path)))
    print(f"Wrote {shown}. Edit it, and then:")
    for command in ("check", "show", "play"):
        print(f"  trickrules {command} {shown}")
    return FINE


def _path(name: str) -> Path:
    path = Path(name if name.endswith(".trick") else f"{name}.trick")
    if not path.name.removesuffix(".trick").strip(". "):
        raise WrongCall("give the new game a name, as in `trickrules new mygame`")
    if not path.parent.is_dir():
        raise WrongCall(f"there is no folder `{path.parent}`")
    return path


def _text(path: Path, args: argparse.Namespace) -> str:
    name, options = template.game_name(path.stem), _common.options_of(args)
    if args.parent is None:
        if options:
            raise WrongCall("--players and --set need --from; or else edit the new file")
        return f"{_ADVICE} `trickrules show` reads it back in words.\n{template.whole_game(name)}"
    source = _common.source_of(args.parent)
    files = find(source)
    written = args.parent if args.parent in catalog() else _quoted_path(Path(source), path)
    return f"{_ADVICE}\n{template.child(name, written, files, options)}"


def _quoted_path(parent: Path, child: Path) -> str:
    """The parent as the child's `extends` must name it: from the child's own folder."""
    if parent.suffix != ".trick":
        raise WrongCall(f"only a .trick file can be extended: rename `{parent}`")
    place = parent.parent.resolve() / parent.name
    try:
        text = Path(os.path.relpath(place, child.parent.resolve())).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        text = place.as_posix()
    return '"' + text.replace('"', '\\"') + '"'
