"""`trickrules show`: a game's rules in words, or its file."""

import argparse
import sys
from pathlib import Path

from rich.console import Console
from rich.syntax import Syntax

from trickrules._lexer import TrickLexer
from trickrules._resources import PARTS, RULESETS
from trickrules.cli import _common
from trickrules.compiler.pipeline import compile_whole
from trickrules.diagnostics import printable
from trickrules.engine.game import catalog, find
from trickrules.present.rulebook.rendering import print_document
from trickrules.present.rulebook.rulebook import of_game, rulebook
from trickrules.present.translation import finding
from trickrules.rules.sources import contents, part_names
from trickrules.syntax import decode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _common.add_game(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--source", action="store_true", help="print the ruleset's file instead")
    form.add_argument(
        "--language", metavar="CODE|FILE", help="the rules' language, such as es, or a .po file"
    )


def run(args: argparse.Namespace) -> int:
    source = _common.source_of(args.game)
    if args.source:
        _print_source(source)
    elif args.language is not None:
        game = _common.game_of(args)
        print_document(of_game(game, finding.language(game, args.language)), Console())
    else:
        files, options = find(source), _common.options_of(args)
        compile_whole(files, options)  # Mistakes in variants that are off count too.
        print_document(rulebook(files, options), Console())
    return _common.FINE


def _print_source(source: str | Path) -> None:
    folder = RULESETS if source in catalog() else PARTS if source in part_names() else None
    path = folder / f"{source}.trick" if folder else Path(source)
    if not path.is_file():
        # This raises the error that every command gives for a game that is not there.
        find(source)
    data = contents(path)
    text = decode(data, str(path)).text
    if not sys.stdout.isatty():
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    safe = "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))
    highlighted = Syntax("", TrickLexer(), theme="ansi_dark").highlight(safe)
    highlighted.rstrip()
    Console().print(highlighted, soft_wrap=True)
