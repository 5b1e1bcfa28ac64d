"""How many moves a second the guided search makes, beside the same judging done on real states.

python -m benchmarks.search > benchmarks/search.md

It exits with 1 unless the median game is 30 times as quick, for `test` and for `diff`.
"""

import os
import platform
import sys
import time
from random import Random
from statistics import median

import trickrules
from tests.testing.planted import MISTAKES
from trickrules.explore import laws
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign
from trickrules.explore.steering import Steering
from trickrules.testing._differences import Comparison

TARGET = 30
ON_STATES = 8_000
GUIDED = 3_000_000


def on_states(game, judges):
    steering, moves = Steering(game), 0
    start = time.process_time()
    for trace in steering.traces(Random(0), ON_STATES):
        assert not any(judge(trace) for judge in judges)
        moves += len(trace.moves)
    return moves / (time.process_time() - start)


def guided(arena, moves=GUIDED):
    campaign, start = Campaign(0, Budget(moves)), time.process_time()
    assert campaign.first([arena]) is None
    return campaign.looked.moves / (time.process_time() - start)


def main():
    print("# The speed of the search\n")
    print(
        "Written by `python -m benchmarks.search`, in moves for each second of CPU time, on one\n"
        f"worker of {platform.machine()} with {os.cpu_count()} cores and Python "
        f"{platform.python_version()}. *On states* is {ON_STATES:,} moves of\n"
        "made-up matches, each held in Python against the invariants (`test`) or against a second\n"
        f"copy of the game (`diff`). *Guided* is {GUIDED:,} moves of the search in machine\n"
        "code. Its time includes compiling the game, but not compiling the search itself.\n"
    )
    print("| Game | `test` on states | Guided | Ratio | `diff` on states | Guided | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    guided(Arena.for_faults(trickrules.load("agram")), 50_000)
    ratios = {"test": [], "diff": []}
    for name in dict.fromkeys(change.game for change in MISTAKES):
        game = trickrules.load(name)
        same, cells = Comparison(game, game, ("a", "b")), [name]
        for command, judges, arena in (
            ("test", [laws.no_failure, *laws.invariants(game).values()], Arena.for_faults(game)),
            ("diff", [same], Arena.for_a_difference(game, game, same.fields, same)),
        ):
            slow, fast = on_states(game, judges), guided(arena)
            ratios[command].append(fast / slow)
            cells += [f"{slow:,.0f}", f"{fast:,.0f}", f"{fast / slow:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    test, diff = map(median, ratios.values())
    print(f"| Median (target {TARGET}) | | | {test:.0f} | | | {diff:.0f} |")
    return 0 if min(test, diff) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
