"""`trickrules simulate`: many matches, and a report on them."""

import argparse
import logging
import os
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Final

from trickrules import _extras, bots
from trickrules.bots._play import MAX_DECISIONS
from trickrules.cli import _common
from trickrules.cli._common import FINE, WrongCall, positive
from trickrules.cli._table.opponents import LEVELS
from trickrules.engine.game import Game, catalog, load
from trickrules.simulation import Comparison, Report, simulate
from trickrules.simulation._losses import Cluster
from trickrules.simulation._simulate import ENGINES

_MATCHES: Final = 1_000
_MATCHES_WITH_BOTS: Final = 20
_PLOT_TYPES: Final = (".png", ".svg", ".pdf")
_POLICY: Final = "policy"
_STDOUT: Final = "-"
_SECONDS_TO_CONNECT: Final = 10
_DASK_LOGS: Final = ("distributed", "distributed.client", "tornado.application", "asyncio")
_BOTS: Final = f"{', '.join(LEVELS)}, search or search:ROLLOUTS"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _common.add_game(parser)
    add = parser.add_argument
    matches = f"how many to play (default: {_MATCHES:,}, or {_MATCHES_WITH_BOTS} with --bots)"
    add("-n", "--matches", type=positive, metavar="N", help=matches)
    add("--seed", type=int, metavar="N", help="repeat a report")
    add(
        "--versus",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="compare with the same game after this change (an option, a variant or players=N), "
        "or with another game or file; may be repeated",
    )
    add(
        "--bots",
        metavar="BOT[,BOT...]",
        help=f"{_POLICY} for sensible play at speed; or {_BOTS}, one for all seats or one for each "
        "(default: uniform random play)",
    )
    add(
        "--max-decisions",
        type=positive,
        default=MAX_DECISIONS,
        metavar="N",
        help="cut off a match after so many moves (default: %(default)s)",
    )
    add("--engine", choices=ENGINES, default="auto", help="by default, the faster for the job")
    add("--workers", type=positive, metavar="N", help="how many cores to use (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    for name in ("json", "csv"):
        where = f"write {name.upper()} to a file, or with no FILE in place of the tables"
        add(f"--{name}", nargs="?", const=_STDOUT, metavar="FILE", help=where)
    add("--plot", metavar="FILE", help=f"draw charts: {', '.join(_PLOT_TYPES)}")


def run(args: argparse.Namespace) -> int:
    games = [_common.game_of(args)]
    games += [_rival(args, games[0])] if args.versus else []
    seed = secrets.randbits(32) if args.seed is None else args.seed
    learns = args.bots is not None and args.bots.strip().lower() == _POLICY
    seats_bots = args.bots is not None and not learns
    tables = [_bots(args.bots, game) if seats_bots else None for game in games]
    if seats_bots and args.engine == "native":
        raise WrongCall(f"the native engine makes only random moves, or those of --bots {_POLICY}")
    _check_outputs(args)
    matches = args.matches or (_MATCHES_WITH_BOTS if seats_bots else _MATCHES)
    with _cluster(args.scheduler) as client, _progress(matches, len(games)) as progress_of:
        reports = [
            simulate(
                game,
                matches,
                bots=tables[index],
                policy=bots.Policy.learn(game) if learns else None,
                seed=seed,
                workers=args.workers,
                executor=client,
                engine=args.engine,
                max_decisions=args.max_decisions,
                progress=progress_of(index),
            )
            for index, game in enumerate(games)
        ]
    _write(args, reports[0].versus(reports[1]) if args.versus else reports[0])
    return FINE


def _rival(args: argparse.Namespace, game: Game) -> Game:
    """The game that `--versus` describes."""
    sources = [word for word in args.versus if word not in game.options and _is_game(word)]
    if len(sources) > 1:
        raise WrongCall(f"--versus takes one other game, not {' and '.join(sources)}")
    changes = _common.settings(word for word in args.versus if word not in sources)
    source = _common.source_of(sources[0] if sources else args.game)
    return load(source, **_common.options_of(args) | changes)


def _is_game(word: str) -> bool:
    return word in catalog() or word.lower().endswith(".trick") or Path(word).is_file()


def _bots(text: str, game: Game) -> list[bots.Bot]:
    names = [name.strip().lower() for name in text.split(",")]
    if len(names) not in (1, game.seat_count):
        raise WrongCall(f"--bots needs one name or {game.seat_count}, not {len(names)}")
    return [_bot(name) for name in names * (game.seat_count // len(names))]


def _bot(name: str) -> bots.Bot:
    match name.split(":"):
        case ["random"]:
            return bots.RandomBot()
        case ["search"]:
            return bots.SearchBot()
        case [level] if level in bots.SearchBot.LEVELS:
            return bots.SearchBot.level(level, timed=False)
        case ["search", rollouts] if re.fullmatch("[1-9][0-9]{0,8}", rollouts):
            return bots.SearchBot(rollouts=int(rollouts))
    raise WrongCall(f"there is no bot `{name[:40]}`: use {_BOTS}, or {_POLICY} alone")


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail after a long run."""
    outputs = [name for name in (args.json, args.csv, args.plot) if name is not None]
    if len({Path(name).resolve() for name in outputs}) < len(outputs):
        raise WrongCall("--json, --csv and --plot each need a place of their own")
    if args.plot is not None:
        if Path(args.plot).suffix.lower() not in _PLOT_TYPES:
            raise WrongCall(f"the name of a plot must end in one of {', '.join(_PLOT_TYPES)}")
        _extras.require("plot", "matplotlib")
    for path in (Path(name) for name in outputs if name != _STDOUT):
        if path.suffix.lower() == ".trick":
            raise WrongCall(f"will not write a report to the ruleset {path}")
        if path.is_dir() or not path.parent.is_dir():
            why = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise WrongCall(f"cannot write {path}: {why}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise WrongCall(f"cannot write {path}: permission denied")


def _write(args: argparse.Namespace, result: Report | Comparison) -> None:
    if _STDOUT not in (args.json, args.csv):
        print(result)
    for name, text_of in ((args.json, result.to_json), (args.csv, result.to_csv)):
        if name == _STDOUT:
            sys.stdout.write(text_of())
        elif name is not None:
            with _common.writing(name):
                Path(name).write_text(text_of(), encoding="utf-8")
    if args.plot is not None:
        with _common.writing(args.plot):
            result.plot(args.plot)


@contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    _extras.require("cluster", "distributed")
    from distributed import Client

    try:
        # Given no address at all, Dask would quietly start a cluster of its own.
        if not address.strip():
            raise ValueError("the address is empty")
        client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise WrongCall(f"cannot reach a Dask scheduler at `{address}`: {error}") from error
    with _without_dask_logs(), client:
        Cluster(client).wait_for_a_worker()
        yield client


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each call to a lost scheduler, which would bury our message."""
    with ExitStack() as restore:
        for log in map(logging.getLogger, _DASK_LOGS):
            restore.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        yield


@contextmanager
def _progress(matches: int, runs: int) -> Iterator[Callable[[int], Callable[[int], None] | None]]:
    """One bar for all the runs, and only on a terminal. It gives each run its callback."""
    if not sys.stderr.isatty():
        yield lambda run: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,} of {task.total:,} matches"),
        progress.TimeRemainingColumn(),
    )
    # With no thread to refresh the bar, worker processes are safe to fork.
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=matches * runs)
        yield (
            lambda run: lambda done: bar.update(task, completed=run * matches + done, refresh=True)
        )
