"""Plants mistakes in the bundled rulesets, and times `diff` at its default settings on each.

python -m benchmarks.planted > benchmarks/planted.md
python -m benchmarks.planted --only "skat|needle" --seeds 1

It exits with 1 unless every seed finds 95% of the mistakes within ten seconds each, and no rewrite
is reported. It needs a POSIX system, for the limit on CPU time.
"""

import argparse
import multiprocessing
import os
import platform
import re
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.testing.planted import MISTAKES, REWRITES, original
from trickrules.testing import diff

SECONDS = 10
TARGET = 0.95


class Run(NamedTuple):
    seconds: float
    kind: str = ""
    """Of the difference, if one was found. Its shrunk case has `moves`, and its example `lines`."""
    moves: int = 0
    lines: int = 0


def timed(change, seed, limit):
    """One search, in a new process so that it finds nothing compiled. A limit of 0 is none."""
    context = multiprocessing.get_context("spawn")
    results = context.SimpleQueue()
    with tempfile.TemporaryDirectory() as folder:
        right, changed = Path(folder, "right.trick"), Path(folder, "changed.trick")
        right.write_text(original(change.game), encoding="utf-8")
        changed.write_text(change.text, encoding="utf-8")
        process = context.Process(target=_search, args=(right, changed, seed, limit, results))
        process.start()
        process.join()
    if process.exitcode == -signal.SIGPROF:
        return Run(limit)
    if process.exitcode:
        raise RuntimeError(f"diff crashed on seed {seed} of {change}")
    return results.get()


def _search(right, changed, seed, limit, results):
    # With no handler, the timer's signal ends the process even inside machine code.
    signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.process_time()
    found = diff(right, changed, seed=seed)
    seconds = time.process_time() - start
    signal.setitimer(signal.ITIMER_PROF, 0)
    case = (found.kind, len(found.moves), len(found.example.splitlines())) if found else ()
    results.put(Run(seconds, *case))


def mistakes(changes, seeds):
    print("\n## Mistakes\n")
    print("| Game | Mistake | Needle | Found | Differs in | Seconds | Moves | Lines |")
    print("|---|---|---|--:|---|--:|--:|--:|")
    table = {}
    for change in changes:
        runs = table[change] = [timed(change, seed, SECONDS) for seed in seeds]
        hits = sum(bool(run.kind) for run in runs)
        _row(
            change.game,
            change.what + (f" (`{change.variant}`)" if change.variant else ""),
            "yes" if change.needle else "",
            f"{hits} of {len(runs)}" if hits == len(runs) else f"**{hits} of {len(runs)}**",
            _kinds(runs),
            _seconds(runs),
            ", ".join(str(run.moves) if run.kind else "–" for run in runs),
            ", ".join(str(run.lines) if run.kind else "–" for run in runs),
        )
    print(f"\n| Seed | Found (target {TARGET:.0%}) | Needles found | Longest example, lines |")
    print("|--:|--:|--:|--:|")
    needles, is_met = sum(bool(change.needle) for change in changes), True
    for seed in seeds:
        found = [change for change in changes if table[change][seed].kind]
        is_met &= len(found) >= TARGET * len(changes)
        _row(
            seed,
            f"{len(found)} of {len(changes)}, {len(found) / len(changes):.0%}",
            f"{sum(bool(change.needle) for change in found)} of {needles}",
            max(runs[seed].lines for runs in table.values()),
        )
    return is_met


def rewrites(changes, seeds):
    print("\n## Rewrites that mean the same\n")
    print("These searches have no time limit, since one that is cut short is silent anyway.\n")
    print("| Game | Rewrite | Difference | Seconds |\n|---|---|---|--:|")
    is_silent = True
    for change in changes:
        runs = [timed(change, seed, 0) for seed in seeds]
        kinds = _kinds(runs)
        is_silent &= not kinds
        _row(change.game, change.what, f"**{kinds}**" if kinds else "none", _seconds(runs))
    return is_silent


def _kinds(runs):
    return ", ".join(dict.fromkeys(run.kind for run in runs if run.kind))


def _seconds(runs):
    return ", ".join(f"{run.seconds:.1f}" for run in runs)


def _row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=3, help="how many seeds to try, from 0")
    parser.add_argument(
        "--only",
        default="",
        metavar="PATTERN",
        help="only the entries that match, each read as 'GAME: NAME plain|needle|rewrite'",
    )
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds must be at least 1")
    try:
        matches = re.compile(args.only, re.IGNORECASE).search
    except re.error as error:
        parser.error(f"--only is not a regular expression: {error}")
    wrong = [each for each in MISTAKES if matches(f"{each} {'needle' if each.needle else 'plain'}")]
    same = [each for each in REWRITES if matches(f"{each} rewrite")]
    if not wrong and not same:
        parser.error(f"no entry matches {args.only!r}")

    print("# Planted mistakes\n")
    print(
        "Written by `python -m benchmarks.planted`, which calls `diff(right, changed)` on two\n"
        "files with the default settings. `tests/testing/planted.py` has the changes, and says\n"
        "how a match reaches each needle. Seconds are CPU time to compile, search and shrink, on\n"
        f"{platform.machine()} with {os.cpu_count()} cores and Python {platform.python_version()}. "
        f"A search is stopped after {SECONDS} seconds,\n"
        "as a miss. Moves and lines are the length of the shrunk case and of its example. A cell\n"
        "has one figure for each seed."
    )
    seeds = range(args.seeds)
    is_met = mistakes(wrong, seeds) if wrong else True
    is_silent = rewrites(same, seeds) if same else True
    return 0 if is_met and is_silent else 1


if __name__ == "__main__":
    sys.exit(main())
