"""How long `SearchBot` takes to decide, beside the released bot at the same rollouts.

    python -m benchmarks.deciding CHECKOUT [GAME ...] [--rollouts N]

Each bot decides in the same positions, taken from a random match, in a process of its own.
They take turns, so that a busy machine slows both alike.
CHECKOUT should be a checkout of commit 38db207. Times are CPU, and leave out the first decision,
which compiles and learns.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

import trickrules

POSITIONS = 30


def seconds(name: str, rollouts: int) -> Iterator[float]:
    """For the first decision, and then for each of the others."""
    state, random, views = trickrules.load(name).start(seed=1), Random(1), []
    while not state.over and len(views) <= 3 * POSITIONS:
        if state.moves[1:]:
            views.append(state.view(state.turn))
        state = state.apply(random.choice(state.moves))
    bot = trickrules.SearchBot(1, rollouts)
    for view in (views[0], *views[1::3]):
        began = process_time()
        bot.choose(view)
        yield process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("games", nargs="*", default=["julepe", "cucumber", "hearts", "spades"])
    parser.add_argument("--rollouts", type=int, default=1000)
    parser.add_argument("--bare", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_intermixed_args()
    if given.bare:
        times = (time for name in given.games for time in seconds(name, given.rollouts))
        for _, time in zip(sys.stdin, times, strict=False):
            print(time, flush=True)
        return
    with subprocess.Popen(
        [sys.executable, "-P", __file__, *sys.argv[1:], "--bare"],
        env={**os.environ, "PYTHONPATH": str(given.checkout.resolve())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as released:
        print("| Game | First decision, s | Later, ms | Released, ms | Times quicker |")
        print("|---|--:|--:|--:|--:|")
        for name in given.games:
            pairs = []
            for time in seconds(name, given.rollouts):
                print(file=released.stdin, flush=True)
                pairs.append((time, float(released.stdout.readline())))
            ours, theirs = map(fmean, zip(*pairs[1:], strict=True))
            times = f"{ours * 1e3:.1f} | {theirs * 1e3:.1f}"
            print(f"| {name} | {pairs[0][0]:.1f} | {times} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
