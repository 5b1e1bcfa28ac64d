"""Checks a request for a simulation, and picks its engine and its pool."""

from __future__ import annotations

import operator
import pickle
import secrets
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Final, Literal

from attrs import evolve

from trickrules import _extras
from trickrules.bots._play import MAX_DECISIONS, Bot
from trickrules.bots._policy import Policy, learnt
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.simulation._report import Report, report_of

if TYPE_CHECKING:
    from trickrules.backends.playouts import Engine
    from trickrules.simulation._pools import Pool
    from trickrules.simulation._task import Task

ENGINES: Final = ("auto", "python", "native")

_TRIAL_DECISIONS: Final = 2_000


def simulate(
    game: Game,
    matches: int,
    *,
    bots: Iterable[Bot] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    engine: Literal["auto", "python", "native"] = "auto",
    max_decisions: int = MAX_DECISIONS,
    progress: Callable[[int], object] | None = None,
    policy: Policy | None = None,
) -> Report:
    """Play many matches and report on them. Without `policy` or `bots`, play is uniformly random.

    One `seed` gives the same report on either engine and with any workers or executor.

    - `policy`, from `Policy.learn(game)`, plays every seat sensibly, and in machine code.
    - `bots` has one bot for each seat. Before each match, a bot's `reseed(seed)` is called if it
      has one; otherwise the `random.Random` and NumPy generators among its attributes are reseeded.
    - `workers` is how many local cores to use; by default, one.
    - `executor` is a `concurrent.futures` executor or a Dask client, and is left open. With one,
      `workers` only says how many tasks it can run at once.
    - `engine="auto"` picks the faster for the job. `"native"` never falls back: it needs the `fast`
      extra, and no `bots`.
    - A match that is still going after `max_decisions` moves counts as cut off.
    - `progress` is called now and then with the number of matches done.

    Raises the `RuleFailure` of the first match in which the ruleset goes wrong, and `WorkersLost`
    if the workers, the executor or the scheduler go away.

    >>> import trickrules
    >>> report = trickrules.simulate(trickrules.load("oh_hell", players=3), 50, seed=1)
    >>> report.matches, report.rounds, len(report.wins)
    (50, 500, 3)
    """
    # These take a while to import, which `import trickrules` should not pay for.
    from trickrules.simulation import _losses, _scheduling
    from trickrules.simulation._task import Task

    if not isinstance(game, Game):
        raise TypeError(f"simulate needs a Game from trickrules.load, not {type(game).__name__}")
    indexes = range(_counted("matches", matches, 1))
    max_decisions = _counted("max_decisions", max_decisions, 0)
    workers = None if workers is None else _counted("workers", workers, 1)
    seed = secrets.randbits(32) if seed is None else operator.index(seed)
    _check_policy(game, policy, bots)
    task = Task(game, "python", _seated(game, bots), seed, max_decisions, indexes, policy=policy)
    task = evolve(task, engine=_engine(task, engine), copies_bots=executor is not None)
    with _losses.of_workers(), _pool(task, workers, executor) as pool:
        return report_of(task, _scheduling.tally(task, pool, progress))


def _counted(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} is a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def _check_policy(game: Game, policy: Policy | None, bots: object) -> None:
    if policy is None:
        return
    if not isinstance(policy, Policy):
        raise TypeError(f"policy is a Policy, as from `Policy.learn(game)`, not {policy!r:.60}")
    if bots is not None:
        raise ValueError("a policy plays every seat, so there is no seat left for bots")
    learnt(policy, game)


def _seated(game: Game, bots: Iterable[Bot] | None) -> tuple[Bot, ...] | None:
    if bots is None:
        return None
    if hasattr(bots, "choose"):
        raise TypeError(f"bots is a list with one bot a seat, such as [bot] * {game.seat_count}")
    seated = tuple(bots)
    if len(seated) != game.seat_count:
        raise ValueError(f"{game.name} needs {game.seat_count} bots, one a seat, not {len(seated)}")
    for bot in seated:
        if isinstance(bot, type) or not hasattr(bot, "choose"):
            raise TypeError(f"a bot is an object with choose(view), and {bot!r} is not")
    return seated


def _engine(task: Task, wanted: str) -> Engine:
    from trickrules.backends.playouts import best_engine, faster_engine, playouts

    if wanted not in ENGINES:
        raise ValueError(f"engine is 'auto', 'python' or 'native', not {wanted!r}")
    if wanted == "native":
        if task.bots:
            raise ValueError(
                "the native engine makes only random moves, or a policy's; bots need 'auto'"
            )
        _extras.require("fast", "llvmlite")
        return "native"
    if wanted == "python" or task.bots:
        return "python"
    if task.policy:
        return best_engine()
    program, matches = internals.program(task.game), task.indexes.stop
    if faster_engine(program, matches) == "native":
        return "native"
    # Whether compiling pays depends on how long a match is, so one is played to find out.
    most = min(task.max_decisions, _TRIAL_DECISIONS)
    (length,) = playouts(program, "python").run(1, seed=task.seed, max_decisions=most).decisions
    return faster_engine(program, matches * (length if length < most else task.max_decisions))


def _pool(task: Task, workers: int | None, executor: Any) -> AbstractContextManager[Pool]:
    from trickrules.simulation import _pools, _task

    if executor is not None:
        if not callable(getattr(executor, "submit", None)):
            kind = type(executor).__name__
            raise TypeError(
                f"executor is a concurrent.futures executor or a Dask client, not {kind}"
            )
        return _pools.borrowed(executor, workers)
    workers = min(workers or 1, task.indexes.stop, _pools.most_workers())
    if workers == 1:
        return _pools.here()
    if not task.bots:
        # Threads share the compiled code, and workers that are forked inherit it.
        _task.prepare(task)
    if task.engine == "native":
        return _pools.threads(workers)
    try:
        pickle.dumps(task.bots)
    except Exception as error:
        raise TypeError(f"bots must pickle to be sent to workers: {error}") from error
    return _pools.processes(workers, task)
