"""The flags that `play` and `replay` have in common."""

import argparse

from trickrules.cli._table.screen import Screen
from trickrules.present.translation.language import Language


def add_screen(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plain", action="store_true", help="print line after line, as in a pipe, and never redraw"
    )
    parser.add_argument(
        "--language",
        default="en",
        metavar="CODE|FILE",
        help="the table's language, such as es, or a .po file (default: %(default)s)",
    )
    parser.add_argument("--ascii", action="store_true", help="use no suit symbols or box lines")


def screen_of(args: argparse.Namespace, language: Language) -> Screen:
    return Screen(language, plain=args.plain, ascii_only=args.ascii)
