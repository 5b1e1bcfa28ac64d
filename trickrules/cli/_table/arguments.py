"""The flags that `play` and `replay` have in common, and their `--help`."""

import argparse
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

from trickrules.cli._table.screen import Screen
from trickrules.errors import TranslationError
from trickrules.present.translation import finding
from trickrules.present.translation.language import ENGINE, Language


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


def translate_help(parser: argparse.ArgumentParser, argv: Sequence[str]) -> None:
    """argparse prints its help as soon as it meets the flag, which may be before `--language`."""
    early = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    add_screen(early)
    with suppress(argparse.ArgumentError, TranslationError):
        words = finding.language(None, early.parse_known_args(argv)[0].language)
        parser.formatter_class = _formatter(words)


def _formatter(words: Language) -> type[argparse.HelpFormatter]:
    def said(text: str | None) -> str | None:
        # A translation is only text, but argparse would read a per cent sign as a blank.
        found = text and words.own(ENGINE, text).replace("%", "%%")
        return found and found.replace("%%(default)s", "%(default)s")

    class Translated(argparse.HelpFormatter):
        def add_usage(
            self,
            usage: str | None,
            actions: Iterable[argparse.Action],
            groups: Iterable[Any],
            prefix: str | None = None,
        ) -> None:
            super().add_usage(usage, actions, groups, words.plain("usage:") + " ")

        def add_text(self, text: str | None) -> None:
            super().add_text(said(text))

        def start_section(self, heading: str | None) -> None:
            super().start_section(said(heading))

        def add_argument(self, action: argparse.Action) -> None:
            action = copy(action)
            action.help = said(action.help)
            super().add_argument(action)

    return Translated


def screen_of(args: argparse.Namespace, language: Language) -> Screen:
    return Screen(language, plain=args.plain, ascii_only=args.ascii)
