"""Shares a budget among setups and threads.

The work is a list of outings that depends only on the seed and the budget in moves, unless there
is a limit in seconds. They grow from lap to lap, so an easy fault is found early and a hard one
gets a large corpus. Threads run them side by side, but their results are read in order, so the
number of threads changes nothing.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain, count
from math import inf
from random import Random
from threading import Event
from time import monotonic
from typing import Final

from attrs import Factory, define, frozen

from trickrules._waiting import finishes
from trickrules.backends.batch import Engine
from trickrules.backends.playouts import best_engine
from trickrules.explore.guided.arena import ANYWHERE, Arena, Scope
from trickrules.explore.guided.gaps import Reach
from trickrules.explore.guided.outing import Find, Outing
from trickrules.explore.setups import checked_effort
from trickrules.explore.traces import Trace, round_of

_GLANCE: Final = 1_500
"""Moves. A first outing this short runs in Python, and spares an easy fault the compiling."""
_WORTH_COMPILING: Final = 25_000
"""Moves in all. Python makes fewer in the time that it takes to compile the search itself."""
_COMPILING: Final = 1.5
"""Seconds. In a game with costly moves, even a small outing can take Python longer than that."""
_FIRST_LAP: Final = 30_000
"""Moves for each setup."""
_HEAD_START: Final = (120_000, 480_000)
"""Moves for the first setup under a limit in seconds, which compiling the others could use up."""
_GROWTH: Final = 4
_LARGEST: Final = 4_000_000
_SHORTENING: Final = 4
_MOST_SHORTENING: Final = 400_000
_TICK: Final = 0.1
_MOST_WORKERS: Final = 256

_is_warm = Event()
"""Whether this process has compiled the search, after which machine code pays for any outing."""


def is_fast() -> bool:
    return best_engine() == "native"


@frozen(kw_only=True)
class Effort:
    """A default budget in moves, with the `fast` extra and without it."""

    fast: int
    slow: int

    @property
    def moves(self) -> int:
        return self.fast if is_fast() else self.slow


@frozen
class Budget:
    """The search stops at whichever limit comes first."""

    moves: float = inf
    seconds: float = inf
    workers: int = 1
    progress: Callable[[float], None] | None = None
    """Told now and then what share of the budget is spent."""

    @classmethod
    def of(
        cls,
        default: Effort,
        effort: int | None = None,
        seconds: float | None = None,
        workers: int | None = None,
    ) -> "Budget":
        """From a caller's arguments. The `default` is for a caller who sets neither limit."""
        workers = 1 if workers is None else workers
        if isinstance(seconds, bool) or not isinstance(seconds, int | float | None):
            raise TypeError(f"`seconds` is a number, not {seconds!r}")
        if seconds is not None and not 0 < seconds < inf:
            raise ValueError(f"`seconds` must be above 0 and finite, not {seconds}")
        if isinstance(workers, bool) or not isinstance(workers, int):
            raise TypeError(f"`workers` is a number of threads, not {workers!r}")
        if workers < 1:
            raise ValueError(f"`workers` must be at least 1, not {workers}")
        if effort is not None:
            return cls(checked_effort(effort), seconds or inf, workers)
        return cls(inf if seconds else default.moves, seconds or inf, workers)


@define
class Looked:
    """How hard a search looked. A match is a line of play, which may share its first rounds."""

    setups: int = 0
    moves: int = 0
    rounds: int = 0
    matches: int = 0
    reach: Reach = Factory(Reach)
    """That of the guided search alone."""
    untried: int = 0
    """Setups that were planned, but for which no time was left."""

    def count(self, trace: Trace) -> None:
        """Add a match that was played in some other way."""
        self.matches += 1
        self.moves += len(trace.moves)
        self.rounds += round_of(trace.states[-1]) if trace.states else 1


class Campaign:
    def __init__(self, seed: int, budget: Budget, looked: Looked | None = None) -> None:
        self.looked, self._budget = looked or Looked(), budget
        self._seed, self._began = seed, monotonic()
        self.tried: set[Arena] = set()
        self._spent, self._is_called_off = 0, False

    def finds(
        self, arenas: Iterable[Arena], scope: Scope = ANYWHERE
    ) -> Generator[Find, None, None]:
        """What is found, in order. The same thing may be found again. Close it to stop early."""
        workers = min(self._budget.workers, _MOST_WORKERS) if is_fast() else 1
        running: deque[tuple[Outing, Future[Outing]]] = deque()
        with ThreadPoolExecutor(workers) as threads:
            try:
                for outing in self._outings(arenas, scope):
                    running.append((outing, threads.submit(outing.run, self._must_stop)))
                    while len(running) >= 2 * workers - 1:
                        yield from self._next(running)
                    if self._must_stop():
                        break
                while running:
                    yield from self._next(running)
            finally:
                self._is_called_off = True
                threads.shutdown(cancel_futures=True)

    def first(self, arenas: Iterable[Arena], scope: Scope = ANYWHERE) -> Find | None:
        with closing(self.finds(arenas, scope)) as finds:
            return next(finds, None)

    def explore(self, arenas: Iterable[Arena]) -> Reach:
        """Spend the whole budget, to see what play can reach."""
        list(self.finds(arenas))
        return self.looked.reach

    def shortened(self, find: Find) -> Find:
        """The same thing in a shorter match, if a search a few times as long as this finds one."""
        left = min(
            _SHORTENING * (self.looked.moves + _GLANCE), _MOST_SHORTENING, self._budget.moves
        )
        arena = find.arena.for_just(find.name)
        while left > 0 and (moves := len(find.trace.moves)):
            rounds = round_of(find.trace.states[moves - 1])
            again = Campaign(self._seed + moves, Budget(left))
            # A scope counts each finished round as a move too.
            shorter = again.first([arena], Scope(moves + rounds - 2))
            if shorter is None or len(shorter.trace.moves) >= moves:
                break
            find, left = shorter, left - again.looked.moves - _GLANCE
        return find

    def _must_stop(self) -> bool:
        return self._is_called_off or monotonic() - self._began > self._budget.seconds

    def _next(self, running: deque[tuple[Outing, Future[Outing]]]) -> list[Find]:
        (outing, future), budget, looked = running[0], self._budget, self.looked
        while not finishes(future, _TICK):
            if budget.progress:
                spent = self._spent + sum(each.spent for each, _ in running)
                time = (monotonic() - self._began) / budget.seconds
                budget.progress(min(max(spent / budget.moves, time), 1))
        future.result()
        running.popleft()
        self._spent += outing.size
        self.tried.add(outing.arena)
        looked.moves += outing.moves
        looked.rounds += outing.rounds
        looked.matches += outing.matches
        looked.reach.add(outing.reach)
        return outing.finds

    def _outings(self, arenas: Iterable[Arena], scope: Scope) -> Iterator[Outing]:
        random = Random(self._seed)
        turns: dict[Arena, Iterator[int]] = {}
        whole = ((arena, int(self._budget.moves)) for arena in arenas)
        shared = _sizes(arenas, self._budget.moves, self._head_start())
        for arena, size in whole if scope.patience else shared:
            # Two games lead in turn, since each may draw cards that the other cannot.
            leader = next(turns.setdefault(arena, count())) % len(arena.games)
            leader = arena.games.index(scope.start.game) if scope.start else leader
            seed = random.getrandbits(62)
            yield Outing(arena, seed, size, self._engine(arena, size), leader, scope)

    def _head_start(self) -> Iterator[int]:
        budget = self._budget
        for size in _HEAD_START if is_fast() else (_FIRST_LAP,):
            is_early = monotonic() - self._began < budget.seconds / 2 < inf
            if is_early and size <= budget.moves / 4:
                yield size

    def _engine(self, arena: Arena, size: int) -> Engine:
        """Both find the same, so this may go by the clock."""
        if not is_fast():
            return "python"
        is_slow = size * arena.pace > _COMPILING
        if is_slow or (size > _GLANCE and self._budget.moves >= _WORTH_COMPILING):
            _is_warm.set()
        return "native" if is_slow or (_is_warm.is_set() and size > _GLANCE // 2) else "python"


def _sizes(
    arenas: Iterable[Arena], moves: float, head_start: Iterable[int]
) -> Iterator[tuple[Arena, int]]:
    """Every setup has a turn. Then the first, which most people play, has half of each lap."""
    seen: list[Arena] = []
    size = int(min(moves // 20 + 1, _FIRST_LAP) if moves < inf else _FIRST_LAP)
    for arena in arenas:
        for share in [size] if seen else chain([_GLANCE] * (size > _GLANCE), [size], head_start):
            moves -= share
            yield arena, share
        seen.append(arena)
    lap = size * len(seen)
    while seen and moves >= 1:
        first, *others = seen
        lap = int(min(lap * _GROWTH, _LARGEST * (2 if others else 1), moves))
        # A last lap that is too small to get anywhere goes to the one before it.
        lap = int(moves) if moves < 1.5 * lap else lap
        moves -= lap
        share = lap // 2 // len(others) if others else 0
        yield first, lap - share * len(others)
        yield from ((other, share) for other in others if share)
