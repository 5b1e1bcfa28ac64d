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


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(lzma.compress(pickle.dumps(objects())))
