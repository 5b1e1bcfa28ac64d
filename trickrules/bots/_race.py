"""The search for one decision: plans meet the same worlds, and the worse ones drop out."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, chain
from math import ceil, inf, isqrt, log2, sqrt
from random import Random
from typing import Final

from trickrules import sampling
from trickrules.backends.batch import Engine
from trickrules.backends.routines import Words, floats, ints
from trickrules.bots import _layout, _plans, _policy
from trickrules.bots._chooser import Chooser
from trickrules.bots._policy import Policy
from trickrules.bots._trials import Tally, Trials
from trickrules.bots._value import Judge
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.errors import SampleError
from trickrules.sampling import deadline

_SHARPNESS: Final = 1.5
_TRUST: Final = 0.3
"""By how many standard errors a plan must beat one that the policy likes `e` times as much."""
_MOST_DOUBT: Final = 6.0
"""No plan counts as more than `e` to this power less likely than the policy's favourite."""
_FEWEST_WORLDS: Final = 4
"""Before any plan is dropped."""
_ROLLOUTS_A_PLAN: Final = 40
_MOST_RUNS: Final = 24
_BEGINNER: Final = 0.8
_LEAST_IMPULSE: Final = 0.1
"""A beginner makes no move that the policy likes less than this, beside its favourite."""


class Searcher(threading.local):
    """A policy, ready to search a game. Each thread gets its own memory to work in."""

    def __init__(self, game: Game, policy: Policy, engine: Engine) -> None:
        weights, holdings, horizon = _policy.learnt(policy, game)
        self.program, on = internals.program(game), _layout.layout(game, engine)
        self.machine = on.moves.machine
        self.chooser = Chooser.of(on, weights)
        self.beginner = Chooser.of(on, weights, _BEGINNER, forgets=True)
        judge = Judge.of(self.program, holdings)
        trials = Trials.of(Chooser.of(on, weights, _SHARPNESS), judge, horizon)
        self._run = self.machine.workshop.bind(trials.run)
        self.machine.workshop.bind(self.chooser.weigh)

    def roll(self, world: Words, tally: Tally, first: int, last: int, count: int, key: int) -> None:
        self._run(world, tally, first, last, count, key)


@lru_cache(maxsize=16)
def searcher(game: Game, policy: Policy, engine: Engine) -> Searcher:
    return Searcher(game, policy, engine)


class Race:
    """Successive halving. Each plan is measured against the policy's favourite, plan 0."""

    def __init__(
        self,
        searcher: Searcher,
        view: View,
        random: Random,
        seconds: float | None,
        clock: Callable[[], float],
    ) -> None:
        self._searcher, self._view, self._random, self._clock = searcher, view, random, clock
        self._end = inf if seconds is None else clock() + seconds
        self._met = self._spent = 0
        self._worth = 0.0
        """The favourite's, added up over the worlds."""

    def impulse(self) -> dict[Move, float]:
        """The one move that a beginner makes. The world is only a frame for what the seat sees."""
        with deadline.until(self._is_late):
            chances = _plans.chances(self._searcher.beginner, next(self._worlds()))
        least = _LEAST_IMPULSE * max(chances.values())
        weights = [chance if chance >= least else 0.0 for chance in chances.values()]
        return {self._random.choices(self._view.moves, weights)[0]: 1.0}

    def run(self, rollouts: int | None) -> dict[Move, float]:
        """Each move's estimate, from the policy's favourite on.

        It is empty if the time ran out before there was a world.
        """
        try:
            with deadline.until(self._is_late):
                self._run_stages(rollouts)
        except SampleError:
            if not self._met and not self._is_late():
                raise
        return self._estimates() if self._met else {}

    def _worlds(self) -> Iterator[Words]:
        machine, size = self._searcher.machine, self._searcher.program.size
        for world in sampling.positions(self._view, self._random):
            yield machine.row(world[:size])

    def _is_late(self) -> bool:
        return self._end < inf and self._clock() >= self._end

    def _run_stages(self, rollouts: int | None) -> None:
        worlds = self._worlds()
        # The first world is the dearest, and must not use up the first stage's time.
        first = next(worlds)
        self._line_up(first, rollouts)
        worlds, stages = chain([first], worlds), max(ceil(log2(len(self._in))), 1)
        for stage in range(1, stages + 1):
            now = self._clock() if self._end < inf else 0.0
            limit = now + (self._end - now) / (stages - stage + 1)
            for count in self._batches(rollouts, stage / stages):
                if self._met and self._end < inf and self._clock() >= limit:
                    break
                if not self._try(next(worlds), count):
                    return
            if stage < stages and self._met >= _FEWEST_WORLDS:
                self._halve()

    def _line_up(self, world: Words, rollouts: int | None) -> None:
        width = min(rollouts // _ROLLOUTS_A_PLAN, _MOST_RUNS) if rollouts else _MOST_RUNS
        plans = _plans.plans(self._searcher.chooser, self._searcher.program, world, width)
        self._plans, self._in = plans, list(range(len(plans)))
        self._tally = Tally(
            ints(id for plan in plans for id in plan.ids),
            ints(accumulate((len(plan.ids) for plan in plans), initial=0)),
            ints(self._in),
            floats(len(plans)),
        )
        self._counts = [0] * len(plans)
        self._leads, self._squares = [0.0] * len(plans), [0.0] * len(plans)

    def _batches(self, rollouts: int | None, share: float) -> Iterator[int]:
        """How many rollouts each plan gets in each world. A world costs more than a rollout."""
        while rollouts is None:
            yield 1
        goal, batch = round(rollouts * share), isqrt(rollouts) // 16 + 1
        while (left := (goal - self._spent) // len(self._in)) > 0 or not self._met:
            yield max(min(batch, left), 1) if self._end == inf else 1

    def _try(self, world: Words, count: int) -> bool:
        """Try the plans in one more world, and say whether there was time for them all."""
        key, tried = self._random.getrandbits(63), 0
        step = len(self._in) if self._end == inf or self._met else 1
        while tried < len(self._in) and not (tried and self._is_late()):
            self._searcher.roll(world, self._tally, tried, tried + step, count, key)
            tried += step
        worths = self._tally.worths
        for plan in self._in[:tried]:
            lead = worths[plan] - worths[0]
            self._counts[plan] += 1
            self._leads[plan] += lead
            self._squares[plan] += lead * lead
        self._worth += worths[0]
        self._met += 1
        self._spent += count * tried
        return tried == len(self._in)

    def _standings(self) -> list[float]:
        """Each plan's lead over the favourite, less what could be luck, by the policy's doubts."""
        # A few worlds say too little of the scatter, so all of a lead is then put down to luck.
        scatters = [
            max(squares - leads * leads / count, 0) if count >= _FEWEST_WORLDS else squares
            for count, leads, squares in zip(self._counts, self._leads, self._squares, strict=True)
        ]
        usual, found = sum(scatters) / max(sum(self._counts[1:]), 1), []
        for plan, count, leads, scatter in zip(
            self._plans, self._counts, self._leads, scatters, strict=True
        ):
            if not count:
                found.append(-1.0)
                continue
            error = sqrt(scatter + usual) / count
            doubt = self._plans[0].liking - plan.liking
            found.append(round(leads / count - _TRUST * error * min(doubt, _MOST_DOUBT), 7))
        return found

    def _halve(self) -> None:
        ranked = sorted(self._in, key=self._standings().__getitem__, reverse=True)
        self._in = sorted({0, *ranked[: max(ceil(len(ranked) / 2), 2)]})
        for place, plan in enumerate(self._in):
            self._tally.still_in[place] = plan

    def _estimates(self) -> dict[Move, float]:
        standings, found = self._standings(), dict[Move, float]()
        by_id = {move.id: move for move in self._view.moves}
        # A plan that was dropped met fewer worlds, so it must not end up first by luck.
        ceiling = max(standings[plan] for plan in self._in) - 1e-9
        for index, (plan, standing) in enumerate(zip(self._plans, standings, strict=True)):
            worth = self._worth / self._met + (
                standing if index in self._in else min(standing, ceiling)
            )
            for first in sorted(plan.firsts):
                found[by_id[first]] = max(found.get(by_id[first], 0.0), min(worth, 1.0))
        return found
