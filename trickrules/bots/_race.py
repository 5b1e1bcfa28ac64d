"""The search for one decision: plans meet the same worlds, and the worse ones drop out."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from math import ceil, inf, log2, sqrt
from random import Random
from typing import Final

from trickrules import ir, sampling
from trickrules.backends.batch import Engine
from trickrules.backends.routines import Dice, floats, ints
from trickrules.bots import _layout, _plans, _policy
from trickrules.bots._chooser import Chooser
from trickrules.bots._policy import Policy
from trickrules.bots._reflex import Reflex, table_of
from trickrules.bots._trials import Listener, Pool, Tally, Trials
from trickrules.bots._value import Judge
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.errors import SampleError
from trickrules.ir.program import Program
from trickrules.sampling import deadline

_IN_ROLLOUTS: Final = 1.5
_IN_REFLEXES: Final = 2.5
_IN_OTHERS: Final = 0.8
_IN_A_BEGINNER: Final = 0.8
"""The sharpness of the policy."""
_LEAST_IMPULSE: Final = 0.1
"""A beginner makes no move that the policy likes less than this, beside its favourite."""

_TRUST: Final = 0.3
"""By how many standard errors a plan must beat one that the policy likes `e` times as much."""
_MOST_DOUBT: Final = 10.0
_UNHEARD_OF: Final = 80.0
"""In such powers of `e`. A policy that has learnt little may be very sure, and wrong."""
_BLUFF: Final = 0.045
"""By how much of one rollout's scatter a call must do so besides. An odd call may gain only by
fooling the policy, and no number of rollouts would show that."""
_FEWEST_WORLDS: Final = 4
"""Before any plan is dropped."""
_ROLLOUTS_A_RUN: Final = 40
_MOST_RUNS: Final = 24
_FEW_WORLDS: Final = 48
_DRAWS_A_WORLD: Final = 4
"""Beyond a few, worlds are met several times. One costs more to find and weigh than to play on."""
_LARGEST_POOL: Final = 2048
_ROLLOUTS_A_SECOND: Final = {"native": 50_000, "python": 100}
"""Roughly, to size the steps between looks at the clock."""


class Searcher(threading.local):
    """A policy, ready to search a game. Each thread gets its own memory to work in."""

    def __init__(self, game: Game, policy: Policy, engine: Engine) -> None:
        weights, holdings, horizon = _policy.learnt(policy, game)
        self.program, on = internals.program(game), _layout.layout(game, engine)
        self.machine = on.moves.machine
        self.chooser = Chooser.of(on, weights)
        self.beginner = Chooser.of(on, weights, _IN_A_BEGINNER, forgets=True)
        shop, judge = self.machine.workshop, Judge.of(self.program, holdings)
        table = table_of(weights)
        player = Chooser.of(on, weights, _IN_ROLLOUTS), Reflex.of(on, table, _IN_REFLEXES)
        trials = Trials(*player, judge, horizon, self.machine.row(), Dice(), Dice())
        other = Chooser.of(on, weights, _IN_OTHERS), Reflex.of(on, table, _IN_OTHERS)
        self._run, self.hear = shop.bind(trials.run), shop.bind(Listener(*other, Dice()).hear)
        shop.bind(self.chooser.weigh)
        sampling.prepare(game, shop)

    def roll(self, pool: Pool, turns: range, tally: Tally, places: range) -> None:
        self._run(pool, turns.start, turns.stop, tally, places.start, places.stop)


def searcher(game: Game, policy: Policy, engine: Engine) -> Searcher:
    return _searcher(internals.program(game), game, policy, engine)


@lru_cache(maxsize=16)
def _searcher(program: Program, game: Game, policy: Policy, engine: Engine) -> Searcher:
    """Kept by program too, as a layout is."""
    return Searcher(game, policy, engine)


def _worlds_for(draws: int) -> int:
    return min(draws, _FEW_WORLDS + draws // _DRAWS_A_WORLD)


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
        self._pace = _ROLLOUTS_A_SECOND[searcher.machine.workshop.engine]
        self._expected = inf if seconds is None else seconds * self._pace
        self._met = self._spent = self._turn = 0

    def impulse(self) -> dict[Move, float]:
        """The one move that a beginner makes. The world is only a frame for what the seat sees."""
        with deadline.until(self._is_late):
            chances = _plans.chances(self._searcher.beginner, self._worlds(1).rows[0])
        least = _LEAST_IMPULSE * max(chances.values())
        weights = [chance if chance >= least else 0.0 for chance in chances.values()]
        return {self._random.choices(self._view.moves, weights)[0]: 1.0}

    def run(self, rollouts: int | None) -> dict[Move, float]:
        """Each move's estimate, from the policy's favourite on.

        It is empty if the time ran out before there was a world.
        """
        self._expected = min(self._expected, rollouts or inf)
        try:
            with deadline.until(self._is_late):
                self._run_stages(rollouts or inf)
        except SampleError:
            if not self._met and not self._is_late():
                raise
        return self._estimates() if self._met else {}

    def _is_late(self) -> bool:
        return self._end < inf and self._clock() >= self._end

    def _worlds(self, count: int) -> sampling.Worlds:
        seed = self._random.getrandbits(64)
        return sampling.worlds(self._view, self._searcher.machine, count, seed)

    def _worlds_in_time(self, count: int) -> sampling.Worlds:
        """They get half the time that is left, or all of it if not even one is found in that."""
        halfway = (self._clock() + self._end) / 2
        with suppress(SampleError), deadline.until(lambda: self._clock() >= halfway):
            return self._worlds(count)
        return self._worlds(1)

    def _fill_pool(self) -> None:
        # Two plans or more share the rollouts, so half as many draws are enough.
        size = ceil(min(self._expected / 2, _LARGEST_POOL))
        if self._end == inf:
            worlds = self._worlds(_worlds_for(size))
        else:
            size = min(size, self._pace // 4)
            worlds = self._worlds_in_time(_worlds_for(size))
        self._pool = Pool(worlds, floats(size), ints(size), self._random.getrandbits(63))
        self._turn, heard, seat = 0, 0, worlds.rows[0][ir.TURN]
        step = size if self._end == inf else self._pace // 100
        while heard < worlds.count and not (heard and self._is_late()):
            self._searcher.hear(self._pool, heard, min(heard + step, worlds.count), seat)
            heard += step

    def _run_stages(self, rollouts: float) -> None:
        self._fill_pool()
        searcher, width = self._searcher, int(min(self._expected / _ROLLOUTS_A_RUN, _MOST_RUNS))
        world = self._pool.worlds.rows[0]
        self._plans = _plans.plans(searcher.chooser, searcher.program, world, width)
        offers = searcher.program.points[world[ir.POINT]].offers
        is_call = not any(searcher.program.verbs[offer.verb].takes_cards for offer in offers)
        self._bluff = _BLUFF if is_call else 0.0
        self._in = list(range(len(self._plans)))
        self._tally = Tally.of([plan.ids for plan in self._plans])
        if self._end < inf and not self._try_one_by_one():
            return
        stages = max(ceil(log2(len(self._in))), 1)
        for stage in range(1, stages + 1):
            now = self._clock() if self._end < inf else 0.0
            limit = now + (self._end - now) / (stages - stage + 1)
            while (left := (rollouts * stage / stages - self._spent) / len(self._in)) >= 1:
                if self._end < inf and self._clock() >= limit:
                    break
                self._try(
                    left if self._end == inf else min(left, self._pace / 1000 / len(self._in))
                )
            if not self._met:
                self._try(1)
            if self._is_late():
                return
            if stage < stages and self._met >= _FEWEST_WORLDS:
                self._halve()

    def _try(self, worlds: float) -> None:
        """Try the plans in at least one more world, and at most so many."""
        if self._turn == len(self._pool.order):
            self._fill_pool()
        turns = range(self._turn, len(self._pool.order))[: max(int(worlds), 1)]
        self._searcher.roll(self._pool, turns, self._tally, range(len(self._in)))
        self._turn, self._met = turns.stop, self._met + len(turns)
        self._spent += len(turns) * len(self._in)

    def _try_one_by_one(self) -> bool:
        """Try the plans in a first world, and say whether there was time for them all."""
        self._turn = self._met = 1
        for place in self._in:
            if place and self._is_late():
                return False
            self._searcher.roll(self._pool, range(1), self._tally, range(place, place + 1))
            self._spent += 1
        return True

    def _standings(self) -> list[float]:
        """Each plan's lead over the favourite, less what could be luck, by the policy's doubts."""
        tally = self._tally
        rows = [
            (tally.counts[n], tally.leads[n], tally.squares[n]) for n in range(len(self._plans))
        ]
        # A few worlds say too little of the scatter, so all of a lead is then put down to luck.
        scatters = [
            max(squares - leads * leads / count, 0) if count >= _FEWEST_WORLDS else squares
            for count, leads, squares in rows
        ]
        usual = sum(scatters) / max(sum(count for count, _, _ in rows[1:]), 1)
        found, most = [], self._plans[0].liking
        for plan, (count, leads, _), scatter in zip(self._plans, rows, scatters, strict=True):
            doubt, tries = most - plan.liking, max(count, 1)
            # Nobody in a rollout has learnt how to answer a bid that is unheard of.
            doubt = doubt if doubt > _UNHEARD_OF else min(doubt, _MOST_DOUBT)
            luck = _TRUST * doubt * sqrt(scatter + usual) / tries
            bluff = self._bluff * doubt * sqrt(scatter / tries + usual)
            found.append(round(leads / tries - luck - bluff, 7) if count else -1.0)
        return found

    def _halve(self) -> None:
        ranked = sorted(self._in, key=self._standings().__getitem__, reverse=True)
        self._in = sorted({0, *ranked[: max(ceil(len(ranked) / 2), 2)]})
        for place, plan in enumerate(self._in):
            self._tally.still_in[place] = plan

    def _estimates(self) -> dict[Move, float]:
        standings, by_id = self._standings(), {move.id: move for move in self._view.moves}
        # A plan that was dropped met fewer worlds, so it must not end up first by luck.
        ceiling = max(standings[plan] for plan in self._in) - 1e-9
        base, found = self._tally.first[1] / self._met, dict[Move, float]()
        for index, (plan, standing) in enumerate(zip(self._plans, standings, strict=True)):
            worth = base + (standing if index in self._in else min(standing, ceiling))
            for first in sorted(plan.firsts):
                found[by_id[first]] = max(found.get(by_id[first], 0.0), min(worth, 1.0))
        return found
