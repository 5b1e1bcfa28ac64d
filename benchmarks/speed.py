"""Measures speed and memory, and prints the tables of docs/performance.md with their targets.

    python -m benchmarks.speed [--repeats 7] [--seconds 0.4] [--write docs/performance.md]

It exits with 1 if a figure misses its floor. Run it on a quiet machine with two cores or more.
"""

import argparse
import multiprocessing
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve

import trickrules
from benchmarks import _work
from benchmarks._timing import Figure, Stopwatch, Work, rounded
from trickrules import Game

_T = TypeVar("_T")
Row = Sequence[str]

_BEGIN, _END = "<!-- figures -->", "<!-- end of figures -->"
_MISSED = "**missed**"
_TARGETS = ("Floor", "Aim", "Ceiling")
"""Columns that the manual leaves out."""

# Our game and its options, OpenSpiel's parameters for the same rules, and the floor.
_RIVALS: dict[str, tuple[str, dict[str, Any], dict[str, Any], float]] = {
    "Hearts without passing": ("hearts", {"no_passing": True}, {"pass_cards": False}, 10),
    "Spades": ("spades", {}, {}, 5),
    "Oh Hell, ten cards each": (
        "oh_hell",
        {"players": 4, "max_hand": 10},
        {"players": 4, "num_tricks_fixed": 10},
        5,
    ),
    "Euchre, stick the dealer": ("euchre", {"stick_the_dealer": True}, {}, 5),
    "Bridge": ("bridge", {}, {"use_double_dummy_result": False}, 10),
}
_TABLES, _MOVES_AT_A_TABLE, _MOST_MEGABYTES = 10_000, 220, 200
_MOST_GROWTH = 1.25


def _tables() -> Iterator[tuple[Game, tuple[str, dict[str, Any]]]]:
    """Hearts, Bridge and Julepe, each with OpenSpiel's game. That has no Julepe."""
    hearts = "hearts", {"pass_cards": False}
    yield _work.one_deal("hearts", no_passing=True), hearts
    yield _work.one_deal("bridge"), ("bridge", {"use_double_dummy_result": False})
    yield trickrules.load("julepe"), hearts


def single_moves(watch: Stopwatch) -> Iterator[Row]:
    yield "Moves from a Python loop", "Hearts", "Bridge", "Julepe", "Floor", "Aim"
    ours = {
        "`Cursor`": (_work.cursor_loop, 1, 2),
        "`moves` and `apply`": (_work.state_loop, 0.4, 0.5),
    }
    yield from _against(watch, _work.their_loop, ours, {})


def learning(watch: Stopwatch) -> Iterator[Row]:
    # The process whose size is measured imports this module, and must not hold NumPy.
    from benchmarks import _training

    yield "Steps with an observation and a mask", "Hearts", "Bridge", "Julepe", "Floor", "Aim"
    ours = {
        f"`Batch` of {_training.SIZE:,}": (_training.batch_loop, 5, 20),
        "No game: its NumPy policy, and zeroing the rows": (_training.ceiling_loop, 0, 0),
        "PettingZoo": (_training.pettingzoo_loop, 0.15, 0.4),
        "`gym_env`, the learner's steps alone": (_training.gym_loop, 0, 0),
    }
    theirs = {"OpenSpiel's `rl_environment`": _training.their_environment}
    yield from _against(watch, _training.their_tuned_loop, ours, theirs)


def _against(
    watch: Stopwatch,
    baseline: Callable[..., Work],
    ours: Mapping[str, tuple[Callable[[Game], Work], float, float]],
    theirs: Mapping[str, Callable[..., Work]],
) -> Iterator[Row]:
    """Each of `ours` has its floor and aim, which are for Hearts."""
    columns = [
        watch.rates(
            baseline(*rival),
            *(work(game) for work, _, _ in ours.values()),
            *(work(*rival) for work in theirs.values()),
        )
        for game, rival in _tables()
    ]
    yield "OpenSpiel's tuned loop, a second", *(rounded(c[0].median) for c in columns), "", ""
    for index, title in enumerate((*ours, *theirs), 1):
        ratios = [column[index].over(column[0]) for column in columns]
        targets = ours[title][1:] if title in ours else (0, 0)
        bounds = (_bound(f"{n}×", ratios[0].median >= n) if n else "" for n in targets)
        yield title, *(ratio.text("×") for ratio in ratios), *bounds


def in_bulk(watch: Stopwatch) -> Iterator[Row]:
    yield "Random play in bulk", "Baseline", "Deals a second", "Baseline's", "Ratio", "Floor"
    for title, (name, options, parameters, floor) in _RIVALS.items():
        ours = _work.simulating(_work.one_deal(name, **options), "rounds", engine="native")
        rates = watch.rates(ours, _work.their_bots(name, parameters))
        yield _ratio(title, "OpenSpiel's `evaluate_bots`", rates, floor)
    game = trickrules.load("hearts", no_passing=True)
    on_the_wall = evolve(watch, clock=time.perf_counter, seconds=5 * watch.seconds)
    for engine, label in (("native", "native"), ("python", "Python")):
        works = (_work.simulating(game, "rounds", engine=engine, workers=n) for n in (2, 1))
        work = f"Hearts, {label} engine, two workers"
        yield _ratio(work, "One worker", on_the_wall.rates(*works, same_size=True), 1.7)


def _ratio(work: str, baseline: str, rates: Sequence[Figure], floor: float) -> Row:
    ratio = rates[0].over(rates[1])
    medians = (rounded(rate.median) for rate in rates)
    return work, baseline, *medians, ratio.text("×"), _bound(f"{floor}×", ratio.median >= floor)


def both_engines(watch: Stopwatch) -> Iterator[Row]:
    yield (
        "Whole matches a second, in `simulate`",
        "Python engine",
        "Native engine",
        "Ratio",
        "Native, with a policy",
    )
    for name in ("cucumber", "julepe"):
        game = trickrules.load(name)
        slow, fast, sensible = watch.rates(
            *(_work.simulating(game, "matches", engine=engine) for engine in ("python", "native")),
            _work.simulating(game, "matches", policy=trickrules.bots.Policy.learn(game)),
        )
        title = f"{game.name}, {game.seat_count} players"
        yield title, slow.text(), fast.text(), fast.over(slow).text("×"), sensible.text()


def calls(watch: Stopwatch) -> Iterator[Row]:
    yield "Time", "Cucumber", "Julepe"
    columns = [_calls_of(name, watch) for name in ("cucumber", "julepe")]
    for call in columns[0]:
        yield call, *(column[call] for column in columns)


def _calls_of(name: str, watch: Stopwatch) -> dict[str, str]:
    firsts = [_in_a_new_process(_work.first_use, name) for _ in range(watch.repeats)]
    load, build = (Figure(samples) for samples in zip(*firsts, strict=True))
    steps = _work.played(trickrules.load(name), seed=0)
    state = steps[len(steps) // 2][0]
    saved = state.save()
    move, view, save, restore = evolve(watch, seconds=watch.seconds / 4).rates(
        _work.moving(steps),
        _work.viewing(steps),
        _work.calling(state.save),
        _work.calling(lambda: trickrules.restore(saved)),
    )
    return {
        "The first `load` in a process": load.text(" ms"),
        "The first native compile in a process": build.text(" ms"),
        "`moves` and `apply`": move.time_each(1e6).text(" µs"),
        "`view` for the seat to act": view.time_each(1e6).text(" µs"),
        "`save` in mid-match": save.time_each(1e3).text(" ms"),
        "`restore` of that save, its game already loaded": restore.time_each(1e3).text(" ms"),
    }


def growth(watch: Stopwatch) -> Iterator[Row]:
    yield "At scale", "Figure", "Ceiling"
    ceiling = f"{_MOST_GROWTH}×"
    steps = _work.played(trickrules.load("hearts", no_passing=True, limit=999), seed=0)
    early, late = ([step for step in steps if 0 <= last - step[0].round < 5] for last in (12, 120))
    for name, work in (("a move", _work.moving), ("a view", _work.viewing)):
        before, after = evolve(watch, seconds=watch.seconds / 2).rates(work(early), work(late))
        ratio = before.over(after)
        title = f"Time of {name} by round 120 of Hearts, against round 12"
        yield title, ratio.text("×"), _bound(ceiling, ratio.median <= _MOST_GROWTH)
    game = trickrules.load("julepe", players=5)
    trickrules.simulate(game, 1, engine="native")
    usual, large = (_work.peak_megabytes(game, matches) for matches in (50_000, 500_000))
    yield (
        "Peak memory of `simulate` for 500,000 Julepe matches, against 50,000",
        f"{rounded(large / usual)}× ({rounded(large)} MB)",
        _bound(ceiling, large / usual <= _MOST_GROWTH),
    )
    size = _in_a_new_process(_work.megabytes_of_tables, _TABLES, _MOVES_AT_A_TABLE)
    yield (
        f"A process with {_TABLES:,} five-player Julepe tables, {_MOVES_AT_A_TABLE} moves in",
        f"{rounded(size)} MB",
        _bound(f"{_MOST_MEGABYTES} MB", size <= _MOST_MEGABYTES),
    )


def _bound(text: str, is_met: bool) -> str:
    return text if is_met else f"{text} {_MISSED}"


def _in_a_new_process(function: Callable[..., _T], *arguments: object) -> _T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(function, *arguments).result()


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.processor() or platform.machine()
    return (
        f"Measured on {os.cpu_count()} cores ({processor}) under {platform.system()}, with "
        f"Python {platform.python_version()}, llvmlite {version('llvmlite')} and "
        f"OpenSpiel {version('open-spiel')}."
    )


def _markdown(rows: Sequence[Row], *, with_targets: bool) -> str:
    kept = [i for i, title in enumerate(rows[0]) if with_targets or title not in _TARGETS]
    lines = [f"| {' | '.join(row[i] for i in kept)} |" for row in rows]
    return "\n".join((lines[0], "|---" * len(kept) + "|", *lines[1:])) + "\n"


def _misses_a_floor(rows: Sequence[Row]) -> bool:
    cells = (pair for row in rows for pair in zip(rows[0], row, strict=True))
    return any(_MISSED in cell and title != "Aim" for title, cell in cells)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure speed and memory.")
    parser.add_argument("--repeats", type=int, default=7, help="samples for each figure")
    parser.add_argument("--seconds", type=float, default=0.4, help="the length of a sample")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="replace a page's figures")
    args = parser.parse_args()
    if args.repeats < 1 or args.seconds <= 0:
        parser.error("--repeats and --seconds must be above 0")
    if args.write and not (args.write.is_file() and _END in args.write.read_text("utf-8")):
        parser.error(f"{args.write} is not a page with the line {_END}")
    watch, tables = Stopwatch(args.repeats, args.seconds), []
    for measure in (single_moves, learning, in_bulk, both_engines, calls, growth):
        tables.append(list(measure(watch)))
        print(_markdown(tables[-1], with_targets=True), flush=True)
    method = f"A timing is the median of {watch.repeats} samples, with the least and the greatest."
    print(_machine(), method, sep="\n")
    if args.write:
        page = args.write.read_text("utf-8")
        before, after = page.partition(_BEGIN)[0], page.partition(_END)[2]
        figures = (_markdown(rows, with_targets=False) for rows in tables)
        text = "\n".join((*figures, _machine(), method))
        args.write.write_text(f"{before}{_BEGIN}\n\n{text}\n\n{_END}{after}", "utf-8")
    return int(any(map(_misses_a_floor, tables)))


if __name__ == "__main__":
    sys.exit(main())
