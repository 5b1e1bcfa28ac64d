"""`trickrules play`: a person against bots, or bots alone."""

import argparse
import math
from pathlib import Path
from typing import Final

from trickrules.cli import _common
from trickrules.cli._common import FINE, WrongCall
from trickrules.cli._table import arguments, files, opponents
from trickrules.cli._table.display import Display
from trickrules.cli._table.session import Session
from trickrules.errors import RestoreError
from trickrules.present.translation import finding

_LONGEST_DELAY: Final = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME", nargs="?", help="a bundled game's name, or a .trick file"
    )
    _common.add_options(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a match: its deals and bots")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--seat", type=int, metavar="N", help="your seat (default: 0)")
    where.add_argument("--watch", action="store_true", help="let bots play every seat")
    parser.add_argument(
        "--bots",
        metavar="LEVEL[,LEVEL...]",
        help="random, easy, normal or hard: one level for all, or one for each bot "
        "(default: normal, or random with --watch)",
    )
    parser.add_argument("--resume", type=Path, metavar="SAVE", help="go on with a saved match")
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="keep the match saved in FILE as it goes"
    )
    parser.add_argument(
        "--delay",
        type=_seconds,
        default=0.7,
        metavar="SECONDS",
        help="how long a bot's turn lasts on a terminal (default: %(default)s)",
    )
    arguments.add_screen(parser)


def run(args: argparse.Namespace) -> int:
    saved = _resumed(args) if args.resume else _new(args)
    game = saved.states[0].game
    seat = (saved.seat or 0) if args.seat is None else args.seat
    you = None if args.watch else opponents.check_seat(game, seat)
    levels = opponents.levels_of(args.bots or _usual_bots(saved, you), game, you)
    cast = opponents.cast_of(game, you, finding.language(game, args.language))
    if args.save:
        _protect(args.save, args.resume)
    Session(
        Display(arguments.screen_of(args, cast.language), cast, you),
        saved.states,
        opponents.Opponents(tuple(levels), you, saved.is_repeatable),
        delay=args.delay,
        path=args.save or args.resume,
        keeps_saving=args.save is not None,
        language=args.language,
    ).run()
    return FINE


def _new(args: argparse.Namespace) -> files.Saved:
    if args.game is None:
        raise WrongCall("name a game, as in `trickrules play hearts`, or give --resume SAVE")
    if args.game.lower().endswith(".json"):
        raise WrongCall(f"to go on with a saved match, write --resume {args.game}")
    return files.Saved(
        [_common.game_of(args).start(seed=args.seed)], is_repeatable=args.seed is not None
    )


def _resumed(args: argparse.Namespace) -> files.Saved:
    if args.game or args.set or args.players is not None or args.seed is not None:
        raise WrongCall("a save holds its own game, options and seed, so --resume takes none")
    return files.read(args.resume)


def _protect(path: Path, resumed: Path | None) -> None:
    """Running the same command again must not wipe the match that it was keeping."""
    if not path.is_file() or (resumed and path.samefile(resumed)):
        return
    try:
        states = files.read(path).states
    except RestoreError:
        return
    if len(states) > 1 and not states[-1].over:
        raise WrongCall(
            f"{path} holds an unfinished match: go on with --resume, or choose another file"
        )


def _usual_bots(saved: files.Saved, you: int | None) -> str:
    """The save's own bots, if they still fit the table."""
    try:
        return ",".join(opponents.levels_of(saved.bots, saved.states[0].game, you))
    except WrongCall:
        return "random" if you is None else "normal"


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= _LONGEST_DELAY:
        raise argparse.ArgumentTypeError(
            f"expected seconds from 0 to {_LONGEST_DELAY}, not {text!r}"
        )
    return seconds
