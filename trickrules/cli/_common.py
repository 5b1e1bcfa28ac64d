"""What the commands share: exit codes, the arguments that name a game, and plain output."""

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from trickrules.diagnostics import printable
from trickrules.engine.game import Game, catalog, load
from trickrules.errors import RulesetError

FINE: Final = 0
FINDINGS: Final = 1
WRONG_CALL: Final = 2

_SWITCHES: Final = {
    "true": True,
    "yes": True,
    "on": True,
    "false": False,
    "no": False,
    "off": False,
}


class WrongCall(Exception):
    """The command was called in a way that cannot work."""


def exit_code(error: RulesetError) -> int:
    """To name a game that is not there is a wrong call, but a missing parent is a finding."""
    nothing_read = not any(found.source_line for found in error.diagnostics)
    missing = error.diagnostics[0].code in ("unknown-game", "unreadable-file") and nothing_read
    return WRONG_CALL if missing else FINDINGS


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a bundled game's name, or a .trick file")
    add_options(parser)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="the table size")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="set an option or switch a variant on; may be repeated",
    )


def source_of(argument: str) -> str | Path:
    """A bundled name, or else a file, whatever its name ends in."""
    is_file = argument not in catalog() and Path(argument).is_file()
    return Path(argument) if is_file else argument


def options_of(args: argparse.Namespace) -> dict[str, int | bool | str]:
    return settings(args.set) | ({} if args.players is None else {"players": args.players})


def settings(texts: Iterable[str]) -> dict[str, int | bool | str]:
    """`NAME` and `NAME=VALUE` words as options."""
    options: dict[str, int | bool | str] = {}
    for text in texts:
        name, has_value, value = (part.strip() for part in text.partition("="))
        if not has_value or value.lower() in _SWITCHES:
            options[name] = _SWITCHES.get(value.lower(), True)
        elif re.fullmatch(r"[-+]?[0-9]{1,30}", value):
            options[name] = int(value)
        else:
            options[name] = value
    return options


def game_of(args: argparse.Namespace) -> Game:
    return load(source_of(args.game), **options_of(args))


def positive(text: str) -> int:
    """An argparse type for counts."""
    if not re.fullmatch(r"[0-9][0-9_,]{0,24}", text) or not text.strip("0_,"):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(re.sub("[_,]", "", text))


def reason(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]


@contextmanager
def writing(path: str | Path) -> Iterator[None]:
    """Name the file in an error, as that of a full disk does not."""
    try:
        yield
    except OSError as error:
        raise WrongCall(f"cannot write {path}: {reason(error)}") from None


def say(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", flush=True)


def complain(message: str, code: int) -> int:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)
    return code
