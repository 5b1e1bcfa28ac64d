"""Public objects other than states and games, for a release to pickle. It uses public names only.

To pin them, check a release out and run `python -m tests.release.other_pickles FILE`.
"""

import lzma
import pickle
import sys
from pathlib import Path

import trickrules
from trickrules.pettingzoo import Encoder, env


def objects():
    game = trickrules.load("julepe")
    table = env(game)
    table.reset(seed=1)
    for _ in range(15):
        table.step(table.last()[0]["action_mask"].argmax())
    return {
        "events": table.game_state.events,
        "options": dict(game.option_info),
        "declared": game.declared["plato"],
        "encoder": Encoder(game),
        "environment": table,
        "new environment": env(game),
    }


def habits_of(bot, game, played):
    """What a bot would do before each move of a match."""
    state, found = game.start(seed=1), []
    for move in played:
        found.append(str(bot.choose(state.view(state.turn))))
        state = state.apply(move)
    return found


def policies():
    """By game: a saved policy, a bot that plays by it alone, some moves, and its habits there."""
    found = {}
    for name in ("julepe", "spades"):
        game, played = trickrules.load(name), []
        policy = trickrules.Policy.learn(game)
        bot, state = trickrules.SearchBot.level("easy", 1, policy=policy), game.start(seed=1)
        while not state.over and len(played) < 56:
            played.append(str(state.moves[0]))
            state = state.apply(played[-1])
        found[name] = policy.save(), bot, played, habits_of(bot, game, played)
    return found


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(
        lzma.compress(pickle.dumps({**objects(), "policies": policies()}))
    )
