"""The jobs for reinforcement learning that `benchmarks.speed` times.

A step is one random move, with the observation and the mask of the seat that makes it.
"""

import random
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks._timing import Work
from trickrules import Game
from trickrules.pettingzoo import env
from trickrules.rl import Batch, gym_env

SIZE = 1024


def _random_policy() -> Callable[[NDArray[np.bool_]], NDArray[np.intp]]:
    noise = np.random.SFC64(0).random_raw

    def policy(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The legal move with the most noise, of which one raw output gives four numbers."""
        scores: NDArray[np.uint16] = noise(mask.size // 4).view(np.uint16).reshape(mask.shape)
        scores |= 1
        scores *= mask
        return scores.argmax(axis=1)

    return policy


def batch_loop(game: Game) -> Work:
    batch, policy = Batch(game, SIZE, seed=0), _random_policy()

    def work(steps: int) -> int:
        for _ in range(steps):
            batch.step(policy(batch.mask))
        return steps * SIZE

    return work


def ceiling_loop(game: Game) -> Work:
    """What any batch must do, though no game is played: the policy, and one pass over the rows."""
    batch, policy = Batch(game, SIZE, seed=0), _random_policy()

    def work(steps: int) -> int:
        for _ in range(steps):
            policy(batch.mask)
            batch.observation.view(np.uint8).fill(0)
        return steps * SIZE

    return work


def pettingzoo_loop(game: Game) -> Work:
    table, seeds, fraction = env(game), count(), random.Random(0).random

    def work(matches: int) -> int:
        steps = 0
        for _ in range(matches):
            table.reset(seed=next(seeds))
            for _ in table.agent_iter():
                seen, _, terminated, truncated, _ = table.last()
                if terminated or truncated:
                    table.step(None)
                    continue
                legal = seen["action_mask"].nonzero()[0]
                table.step(legal[int(fraction() * len(legal))])
                steps += 1
        return steps

    return work


def gym_loop(game: Game) -> Work:
    """Only the learner's steps count, though each includes the others' moves."""
    table, fraction = gym_env(game), random.Random(0).random
    table.reset(seed=0)

    def work(steps: int) -> int:
        for _ in range(steps):
            legal = table.action_masks().nonzero()[0]
            if any(table.step(legal[int(fraction() * len(legal))])[2:4]):
                table.reset()
        return steps

    return work


def their_tuned_loop(name: str, parameters: Mapping[str, Any]) -> Work:
    """One shuffle, bound methods, and one tensor and one mask that are filled in place."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game(name, dict(parameters))
    observe = make_observation(game, pyspiel.IIGObservationType(perfect_recall=True)).set_from
    mask = np.zeros(game.num_distinct_actions(), np.int8)
    chooser, deck = random.Random(0), list(range(52))
    shuffle, fraction = chooser.shuffle, chooser.random

    def work(deals: int) -> int:
        steps = 0
        for _ in range(deals):
            state = game.new_initial_state()
            apply, legal, turn = state.apply_action, state.legal_actions, state.current_player
            if name == "hearts":
                apply(0)  # The direction of the pass.
            shuffle(deck)
            for card in deck:
                apply(card)
            while (seat := turn()) >= 0:
                observe(state, seat)
                moves = legal()
                mask.fill(0)
                mask[moves] = 1
                apply(moves[int(fraction() * len(moves))])
                steps += 1
        return steps

    return work


def their_environment(name: str, parameters: Mapping[str, Any]) -> Work:
    """OpenSpiel's own environment for learners, which makes every seat's tensor as a list."""
    from open_spiel.python import rl_environment

    table, choice = rl_environment.Environment(name, **parameters), random.Random(0).choice

    def work(deals: int) -> int:
        steps = 0
        for _ in range(deals):
            now = table.reset()
            while not now.last():
                seen = now.observations
                now = table.step([choice(seen["legal_actions"][seen["current_player"]])])
                steps += 1
        return steps

    return work
