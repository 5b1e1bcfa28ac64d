"""What the commands that search share: the budget, its progress bar, and how hard they looked."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from attrs import evolve

from trickrules.cli._common import positive
from trickrules.explore.guided.campaign import Budget, Effort, Looked, is_fast
from trickrules.explore.guided.gaps import Gap

_MOST_GAPS: Final = 20


def add_arguments(parser: argparse.ArgumentParser, default: Effort) -> None:
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="try other matches")
    usual = f"default {default.fast:,}; {default.slow:,} without `fast`"
    add("--effort", type=positive, metavar="MOVES", help=f"about how many moves to play ({usual})")
    add(
        "--seconds",
        type=positive,
        metavar="N",
        help="search for so long, or until --effort is spent",
    )
    add_workers(parser)


def add_workers(parser: argparse.ArgumentParser) -> None:
    text = "how many cores to search with (default: 1)"
    parser.add_argument("--workers", type=positive, default=1, metavar="N", help=text)


@contextmanager
def budget(args: argparse.Namespace, default: Effort) -> Iterator[Budget]:
    """With a progress bar for as long as it lasts."""
    asked = Budget.of(default, args.effort, args.seconds, args.workers)
    with progress_bar("Searching") as show:
        yield evolve(asked, progress=show)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None] | None]:
    """Only on a terminal. It is told what share of the work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share, refresh=True)


def played(looked: Looked, seed: int) -> str:
    """How far a search went, and how to repeat it."""
    moves, rounds, setups = (
        f"{count:,} {word}{'s' * (count != 1)}"
        for count, word in (
            (looked.moves, "move"),
            (looked.rounds, "round"),
            (looked.setups, "setup"),
        )
    )
    if looked.untried:
        setups += f" (no time was left for {looked.untried:,} more)"
    return f"{moves} in {rounds} and {setups}, with --seed {seed}"


def handicap(default: Effort) -> str:
    """What is lost without the `fast` extra. Nothing, if it is there."""
    if is_fast():
        return ""
    return (
        f"Without the `fast` extra the search runs in Python, and by default makes "
        f"{default.slow:,} moves in place of {default.fast:,}."
    )


def unreached(gaps: list[Gap]) -> str:
    """An indented line for each."""
    lines = [f"    {gap.span.source.name}:{gap.span.line}: {gap.what}" for gap in gaps]
    more = [f"    and {len(lines) - _MOST_GAPS} more"] * (len(lines) > _MOST_GAPS)
    return "\n".join(lines[:_MOST_GAPS] + more)
