"""A share of a simulation, which can be sent to another thread, process or machine."""

import copy
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Final

from attrs import frozen

from trickrules.backends.batch import Batch
from trickrules.backends.playouts import Engine, playouts
from trickrules.bots import Bot, Policy
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.simulation import _bots
from trickrules.simulation._self_play import SelfPlay
from trickrules.simulation._tally import Tally

_SLOTS_A_BATCH: Final = 250_000
"""Two megabytes or so, which a processor's cache can hold."""


@frozen
class Task:
    game: Game
    engine: Engine
    bots: tuple[Bot, ...] | None
    seed: int
    max_decisions: int
    indexes: range
    copies_bots: bool = False
    """Whether other tasks may be using the same bots meanwhile."""
    policy: Policy | None = None


def run(task: Task, stop: threading.Event | None = None) -> tuple[Tally, float]:
    """The task's tally, and the seconds that it took once compiled."""

    def poll() -> None:
        if stop and stop.is_set():
            raise CancelledError

    batches = _between_bots(task) if task.bots else _in_bulk(task, poll)
    began = time.perf_counter()
    tally = Tally.of(internals.program(task.game), batches)
    return tally, time.perf_counter() - began


def prepare(task: Task) -> Callable[[range, Callable[[], None]], Batch]:
    """Compile what plays the matches of a task that has no bots."""
    if task.policy:
        return SelfPlay(task.game, task.policy, task.engine, task.seed, task.max_decisions).run
    compiled = playouts(internals.program(task.game), task.engine)
    return lambda indexes, poll: compiled.run(
        len(indexes),
        seed=task.seed,
        first=indexes.start,
        max_decisions=task.max_decisions,
        poll=poll,
    )


def _in_bulk(task: Task, poll: Callable[[], None]) -> Iterator[Batch]:
    play, size = prepare(task), max(_SLOTS_A_BATCH // internals.program(task.game).size, 1)
    return (play(task.indexes[at : at + size], poll) for at in range(0, len(task.indexes), size))


def _between_bots(task: Task) -> Iterator[Batch]:
    assert task.bots
    bots = copy.deepcopy(task.bots) if task.copies_bots else task.bots
    return (_bots.play(task.game, bots, task.seed, i, task.max_decisions) for i in task.indexes)
