"""`trickrules texts`: a game's texts, as a file for a translator."""

import argparse
import sys
from pathlib import Path

from trickrules.cli import _common
from trickrules.cli._common import FINE, WrongCall, say, writing
from trickrules.engine.game import load
from trickrules.present.translation import catalogs, finding, templates, texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a bundled game's name, or a .trick file")
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="write a .po for this language, or bring a .po file up to date, with the translations"
        " that there are; without it, a .pot",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="add the texts that other files translate, and the engine's own sentences",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, and not to the screen")


def run(args: argparse.Namespace) -> int:
    game = load(_common.source_of(args.game))
    wanted = texts.of_game(game) + (texts.of_engine() if args.all else [])
    language = own = own_path = None
    if args.language:
        language = finding.language(game, args.language, may_be_new=True)
        own_path = finding.own(game, args.language)
        own = catalogs.read(own_path) if own_path.is_file() else None
    if language and not args.all:
        # What a parent or a deck translates need not be said again, unless this file differs.
        others = {key for each in language.catalogs if each is not own for key in each.entries}
        kept = set(own.entries if own else ())
        ours = [text for text in texts.of_engine() if text.key in kept]
        wanted = [text for text in wanted if text.key in kept or text.key not in others] + ours
    if own:
        # A translation whose original has changed is the best start for the new one.
        keys = {text.key for text in wanted}
        wanted += [
            texts.Text(*key, "The game does not use this") for key in own.entries if key not in keys
        ]
    written = templates.written(wanted, language)
    if args.output is None:
        say(written.rstrip("\n"))
        return FINE
    path = Path(args.output)
    if (
        path.exists()
        and path.suffix != ".pot"
        and not (own and own_path and path.samefile(own_path))
    ):
        raise WrongCall(f"{path} is already there; to bring it up to date, give it as --language")
    with writing(path):
        path.write_text(written, encoding="utf-8")
    left = sum(not (language and language.find(*text.key)) for text in wanted)
    print(f"Wrote {path}, with {left} of {len(wanted)} texts to translate.", file=sys.stderr)
    return FINE
