"""How long `SearchBot` takes to decide, beside the released bot at the same rollouts.

    python -m benchmarks.deciding CHECKOUT [GAME ...] [--rollouts N]

Each bot decides in the same positions, taken from a random match, in a process of its own.
CHECKOUT should be a checkout of commit 38db207. Times are CPU, and leave out the first decision,
which compiles and learns.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from time import process_time

import trickrules

POSITIONS = 30


def seconds(name: str, rollouts: int) -> tuple[float, float]:
    """For the first decision, and for each of the others."""
    state, random, views = trickrules.load(name).start(seed=1), Random(1), []
    while not state.over and len(views) <= 3 * POSITIONS:
        if state.moves[1:]:
            views.append(state.view(state.turn))
        state = state.apply(random.choice(state.moves))
    bot, began, timed = trickrules.SearchBot(1, rollouts), process_time(), views[1::3]
    bot.choose(views[0])
    ready = process_time()
    for view in timed:
        bot.choose(view)
    return ready - began, (process_time() - ready) / len(timed)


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
        for name in given.games:
            print(*seconds(name, given.rollouts))
        return
    released = subprocess.run(
        [sys.executable, "-P", __file__, *sys.argv[1:], "--bare"],
        env={**os.environ, "PYTHONPATH": str(given.checkout.resolve())},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    print("| Game | First decision, s | Later, ms | Released, ms | Times quicker |")
    print("|---|--:|--:|--:|--:|")
    for name, line in zip(given.games, released.stdout.splitlines(), strict=True):
        (first, ours), theirs = seconds(name, given.rollouts), float(line.split()[1])
        times = f"{ours * 1e3:.1f} | {theirs * 1e3:.1f}"
        print(f"| {name} | {first:.1f} | {times} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
