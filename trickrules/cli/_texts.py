"""`trickrules texts`: a game's texts, as a file for a translator."""

import argparse
from contextlib import suppress
from pathlib import Path
from random import Random

from trickrules.cli import _common, _files
from trickrules.cli._common import FINE, WrongCall, say, writing
from trickrules.engine import internals
from trickrules.engine.game import Game, load
from trickrules.errors import OptionError, RulesetError
from trickrules.explore.setups import Plan
from trickrules.present.phrases import counted
from trickrules.present.rulebook import passages
from trickrules.present.rulebook.rulebook import rulebook
from trickrules.present.translation import catalogs, finding, templates, texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a bundled game's name, or a .trick file")
    parser.add_argument(
        "--language",
        metavar="CODE|FILE",
        help="write a .po for this language, or add to this .po file; without it, write a .pot",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="add the texts that other files translate, and the engine's own sentences",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, and not to the screen")


def run(args: argparse.Namespace) -> int:
    game = load(_common.source_of(args.game))
    wanted = texts.of_game(game) + (texts.of_engine() if args.all else []) + of_rules(game)
    if args.language is None:
        return _deliver(templates.written(wanted), args.output, None, len(wanted))
    language = finding.language(game, args.language, may_be_new=True)
    left = [text for text in wanted if language.find(*text.key) is None]
    # What a parent, a part or a deck translates need not be said again.
    added, path = wanted if args.all else left, finding.own(game, args.language)
    if not path.is_file():
        return _deliver(templates.written(added, language), args.output, None, len(left))
    own = catalogs.read(path)
    new = (text for text in added if text.key not in own.keys)
    written = templates.extended(catalogs.as_typed(path), new, language, own.plurals)
    return _deliver(written, args.output, path, len(left))


def of_rules(game: Game) -> list[texts.Text]:
    """The rulebook's paragraphs, at each table size and with each variant."""
    found: list[texts.Text] = []
    for options in Plan.of(game, {}).sample(Random(0)):
        # Options that do not go together have no rules.
        with suppress(OptionError, RulesetError):
            found += passages.texts(rulebook(internals.sources(game), options))
    return texts.once(found)


def _deliver(written: str, output: str | None, extends: Path | None, left: int) -> int:
    if output is None:
        say(written.rstrip("\n"))
        return FINE
    path = Path(output)
    with writing(path):
        if path.exists() and path.suffix != ".pot" and not (extends and path.samefile(extends)):
            raise WrongCall(f"{path} is already there; to add to it, give it as --language too")
        _files.replace(path, written.encode())
    say(f"Wrote {path}, with {counted(left, 'text')} left to translate.")
    return FINE
