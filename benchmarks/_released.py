"""The `SearchBot` of another checkout, thinking in a process of its own.

That process runs this file. It replays each match with its own engine, and hands its bot the view
of the seat to act and nothing more.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import trickrules
from trickrules import SearchBot, State


class Released:
    def __init__(self, process: subprocess.Popen, checkout: Path) -> None:
        self._process, self.decisions = process, 0
        home, self.games = self._answer()
        if not Path(home).is_relative_to(checkout):
            raise RuntimeError(f"the released bot was imported from {home}, not from {checkout}")

    def choose(self, name: str, state: State, moves: Sequence[str], seed: int) -> str:
        """The move of the bot with that seed, in a bundled game after `moves`."""
        print(json.dumps([name, state.seed, moves, seed]), file=self._process.stdin, flush=True)
        move, turn, legal = self._answer()
        self.decisions += 1
        if (turn, legal) != (state.turn, [str(each) for each in state.moves]):
            raise RuntimeError(f"the checkouts play {name} differently on seed {state.seed}")
        return move

    def _answer(self) -> list:
        if not (line := self._process.stdout.readline()):
            raise RuntimeError("the released bot's process stopped; its error is above")
        return json.loads(line)


@contextmanager
def started(checkout: Path, rollouts: int | None) -> Iterator[Released]:
    checkout = checkout.resolve()
    with subprocess.Popen(
        [sys.executable, "-P", __file__, json.dumps(rollouts)],
        env={**os.environ, "PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield Released(process, checkout)


def _serve(rollouts: int | None) -> None:
    print(json.dumps([trickrules.__file__, trickrules.catalog()]), flush=True)
    games, match, made = {}, None, []
    for line in sys.stdin:
        name, deals, moves, seed = json.loads(line)
        if name not in games:
            games[name] = trickrules.load(name)
        if match != (name, deals) or moves[: len(made)] != made:
            state, match, made = games[name].start(seed=deals), (name, deals), []
        for move in moves[len(made) :]:
            state = state.apply(move)
        made = moves
        choice = SearchBot(seed, rollouts).choose(state.view(state.turn))
        print(json.dumps([str(choice), state.turn, list(map(str, state.moves))]), flush=True)


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
