"""The jobs that `benchmarks.speed` times: ours, and OpenSpiel's at its best."""

import gc
import random
import time
import tracemalloc
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import psutil

import trickrules
from benchmarks._timing import Work
from trickrules import Game, Move, State


def one_deal(name: str, **options: int | bool) -> Game:
    """A bundled game that ends after its first deal, as OpenSpiel's games do."""
    return trickrules.loads(
        f'game One extends {name} "One deal"\nmatch:\n    until: true', **options
    )


def state_loop(game: Game) -> Work:
    start, fraction, seeds = game.start, random.Random(0).random, count()

    def work(matches: int) -> int:
        made = 0
        for _ in range(matches):
            state = start(seed=next(seeds))
            while moves := state.moves:
                state = state.apply(moves[int(fraction() * len(moves))])
                made += 1
        return made

    return work


def cursor_loop(game: Game) -> Work:
    cursor, fraction, seeds = game.cursor(), random.Random(0).random, count()
    legal, push = cursor.legal, cursor.push

    def work(matches: int) -> int:
        made = 0
        for _ in range(matches):
            cursor.reset(next(seeds))
            while moves := legal():
                push(moves[int(fraction() * len(moves))])
                made += 1
        return made

    return work


def their_loop(name: str, parameters: Mapping[str, Any]) -> Work:
    """Shuffled once with bound methods, which is three times as fast as `chance_outcomes`."""
    import pyspiel

    start = pyspiel.load_game(name, dict(parameters)).new_initial_state
    chooser, deck = random.Random(0), list(range(52))
    shuffle, fraction = chooser.shuffle, chooser.random

    def work(deals: int) -> int:
        made = 0
        for _ in range(deals):
            state = start()
            apply, legal = state.apply_action, state.legal_actions
            if name == "hearts":
                apply(0)  # The direction of the pass.
            shuffle(deck)
            for card in deck:
                apply(card)
            while moves := legal():
                apply(moves[int(fraction() * len(moves))])
                made += 1
        return made

    return work


def their_bots(name: str, parameters: Mapping[str, int | bool]) -> Work:
    import pyspiel

    game, seeds = pyspiel.load_game(name, dict(parameters)), count()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    start, evaluate = game.new_initial_state, pyspiel.evaluate_bots

    def work(deals: int) -> int:
        for _ in range(deals):
            evaluate(start(), bots, next(seeds))
        return deals

    return work


def simulating(game: Game, unit: str, **how: Any) -> Work:
    """`unit` is the total of the report to count."""
    seeds = count()
    return lambda size: getattr(trickrules.simulate(game, size, seed=next(seeds), **how), unit)


def calling(function: Callable[[], object]) -> Work:
    def work(times: int) -> int:
        for _ in range(times):
            function()
        return times

    return work


def played(game: Game, seed: int, most: int = 10**9) -> list[tuple[State, Move]]:
    """The first states of a random match, each with the move made in it."""
    state, choice = game.start(seed=seed), random.Random(seed).choice
    steps: list[tuple[State, Move]] = []
    while not state.over and len(steps) < most:
        steps.append((state, choice(state.moves)))
        state = state.apply(steps[-1][1])
    return steps


def moving(steps: list[tuple[State, Move]]) -> Work:
    def work(times: int) -> int:
        for state, move in steps * times:
            assert state.moves
            state.apply(move)
        return times * len(steps)

    return work


def viewing(steps: list[tuple[State, Move]]) -> Work:
    def work(times: int) -> int:
        for state, _ in steps * times:
            state.view(state.turn or 0)
        return times * len(steps)

    return work


def first_use(name: str) -> tuple[float, float]:
    """The milliseconds to load a game and to compile it natively. Call it in a new process."""
    began = time.process_time()
    game = trickrules.load(name)
    loaded = time.process_time()
    trickrules.simulate(game, 1, engine="native")
    return 1000 * (loaded - began), 1000 * (time.process_time() - loaded)


def megabytes_of_tables(tables: int, moves: int) -> float:
    """The size of a process that holds so many live matches. Call it in a new one."""
    game = trickrules.load("julepe", players=5)
    live = [played(game, seed, moves)[-1][0] for seed in range(tables)]
    gc.collect()
    size: int = psutil.Process().memory_info().rss
    assert not any(state.over for state in live)
    return size / 1e6


def peak_megabytes(game: Game, matches: int) -> float:
    """The most that `simulate` has allocated at any moment. Machine code allocates nothing."""
    tracemalloc.start()
    trickrules.simulate(game, matches, seed=0, engine="native")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
