"""How fair and how quick `view.sample` is, and the worlds of a search.

    python -m benchmarks.sampling [fairness] [speed] [sealed] [many] [--matches 3]

Fairness: on small positions, brute force lists every world that fits a view, where a world is all
the cards dealt and all the moves made. Every one must come up, and nothing else. The distance from
uniform is the total variation, beside that of a perfect sampler with as many draws.

Speed: CPU time for a sample in each bundled game, and as a ratio to replaying its round. Every
sample must have the view that it was made from.

Sealed: the same for sealed bids that the rules then give away, in each of several ways.

Many: CPU time for the worlds of a search, on each engine, and how fair those are.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from operator import methodcaller
from random import Random
from statistics import fmean, median
from time import process_time

import trickrules
from tests.engine.positions import (
    OPENINGS,
    SMALL,
    distance,
    drawn_together,
    noise,
    sealed_game,
    sealed_states,
    small_view,
    world,
    worlds,
)
from trickrules import Game, Move, State, View, sampling
from trickrules.engine import internals
from trickrules.sampling import history

MOST_MOVES = 400
MOMENTS = 8
WORLDS = 256
ORDINARY = ("bridge", "briscola", "cucumber", "hearts", "julepe", "oh_hell", "skat", "spades")


def _one_by_one(view: View, draws: int) -> Counter:
    return Counter(world(view.sample(seed)) for seed in range(draws))


def fairness(draw=_one_by_one, positions: int = 3, draws_a_world: int = 60) -> bool:
    print("| Position | Worlds | Never drawn | Impossible | Distance | Perfect sampler |")
    print("|---|--:|--:|--:|--:|--:|")
    is_sound = True
    for name in SMALL:
        count = missing = impossible = 0
        distances, floors = [], []
        for seed in range(positions):
            view = small_view(name, seed)
            expected = worlds(view)
            draws = max(draws_a_world * len(expected), 1000)
            drawn = draw(view, draws)
            count += len(expected)
            missing += len(expected.keys() - drawn.keys())
            impossible += len(drawn.keys() - expected.keys())
            distances.append(distance(drawn, expected))
            floors.append(noise(expected, draws))
        figures = (
            f"{count} | {missing} | {impossible} | {fmean(distances):.3f} | {fmean(floors):.3f}"
        )
        print(f"| {name.capitalize()} | {figures} |", flush=True)
        is_sound &= not missing and not impossible
    return is_sound


def _timed(action, *arguments) -> float:
    started = process_time()
    action(*arguments)
    return (process_time() - started) * 1000


def _replay(state: State, moves: list) -> None:
    for move in moves:
        state = state.apply(move)


def _moments(game: Game, seed: int) -> Iterator[tuple[list[State], list[Move]]]:
    """The states and the moves of a round so far, at some moments of a random match."""
    random, played, moves = Random(seed), [game.start(seed=seed)], []
    while not played[-1].over and len(moves) < MOST_MOVES:
        # A verb first, so that a declaration comes up as often as a card.
        verb = random.choice(sorted({move.verb for move in played[-1].moves}))
        moves.append(random.choice([move for move in played[-1].moves if move.verb == verb]))
        played.append(played[-1].apply(moves[-1]))
    for end in random.sample(range(1, len(played)), min(MOMENTS, len(moves))):
        start = next(i for i, state in enumerate(played) if state.round == played[end].round)
        start = min(start, end - 1)
        yield played[start : end + 1], moves[start:end]


def speed(matches: int) -> bool:
    """Each seat and a spectator take turns to sample."""
    print("| Game | New view, ms | Again, ms | Cold, ms | Worst, ms | Again ÷ replay |")
    print("|---|--:|--:|--:|--:|--:|")
    is_sound = True
    for name in trickrules.catalog():
        game = trickrules.load(name)
        game.start(seed=0).view(0).sample(0)
        viewers = cycle(
            [State.spectator_view, *(methodcaller("view", n) for n in range(game.seat_count))]
        )
        new, again, cold, ratios = [], [], [], []
        for seed in range(matches):
            for (states, moves), view_of in zip(_moments(game, seed), viewers, strict=False):
                history.forget()
                cold.append(_timed(view_of(states[-2]).sample, seed))
                view = view_of(states[-1])
                new.append(_timed(view.sample, 1))
                again.append(_timed(view.sample, 2))
                ratios.append(again[-1] / _timed(_replay, states[0], moves))
                is_sound &= view_of(view.sample(3)) == view
        times = " | ".join(f"{median(values):.1f}" for values in (new, again, cold))
        worst = max(*new, *again, *cold)
        print(f"| {name} | {times} | {worst:.0f} | {median(ratios):.0f} |", flush=True)
    return is_sound


def sealed(matches: int) -> None:
    print("| Bids to 300 are | New view, ms | Same view again, ms | Again ÷ replay |")
    print("|---|--:|--:|--:|")
    for name, opening in OPENINGS.items():
        game = sealed_game(opening, 300)
        new, again, ratios = [], [], []
        for seed in range(matches):
            played = sealed_states(game, seed)
            first = next(state for state in played if state.round == 2)
            moves = [move for _, move in played[-1].history[len(first.history) :]]
            played[-2].view(0).sample(0)
            view = played[-1].view(0)
            new.append(_timed(view.sample, 0))
            again.append(fmean(_timed(view.sample, n) for n in range(5)))
            ratios.append(again[-1] / _timed(_replay, first, moves))
        figures = f"{median(new):.1f} | {median(again):.1f} | {median(ratios):.0f}"
        print(f"| {name.capitalize()} | {figures} |", flush=True)


def many(matches: int) -> None:
    """The seat to move asks for worlds. Its view is new, and nothing is kept between views."""
    print(f"| Game | {WORLDS} worlds, ms | Without `fast`, ms | Native ÷ one sample |")
    print("|---|--:|--:|--:|")
    for name in ORDINARY:
        game = trickrules.load(name)
        machines = [internals.runtime(game).moves(e).machine for e in ("native", "python")]
        states = [states[-1] for seed in range(matches) for states, _ in _moments(game, seed)]
        views = [state.view(state.turn) for state in states if not state.over]
        rows = []
        for view in (views[0], *views):
            view.sample(0)
            times = [_timed(sampling.worlds, view, machine, WORLDS, 1) for machine in machines]
            rows.append((*times, times[0] / _timed(view.sample, 1)))
        # The first row includes compiling.
        native, python, ratio = map(median, zip(*rows[1:], strict=True))
        print(f"| {name} | {native:.1f} | {python:.0f} | {ratio:.1f} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="fairness|speed|sealed|many")
    parser.add_argument("--matches", type=int, default=3, help="for each game's speed")
    arguments = parser.parse_args()
    parts = arguments.parts or ["fairness", "speed", "sealed", "many"]
    if set(parts) - {"fairness", "speed", "sealed", "many"} or arguments.matches < 1:
        parser.error("the parts are fairness, speed, sealed and many, and --matches is at least 1")
    is_sound = "fairness" not in parts or fairness()
    if "speed" in parts:
        is_sound &= speed(arguments.matches)
    if "sealed" in parts:
        sealed(arguments.matches)
    if "many" in parts:
        many(arguments.matches)
        is_sound &= fairness(partial(drawn_together, engine="native"))
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
