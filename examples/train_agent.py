"""Train a small agent on a batch of matches, with NumPy alone, until it beats random play.

The agent is a linear softmax policy, trained by REINFORCE in self-play. It knows nothing of the
game but its observation, its action mask and who won. Needs the `rl` extra, and `fast` to be quick.
"""

import argparse
import math
import os

import trickrules

# These matrices are small, and on a busy machine NumPy's threads spend their time waiting.
os.environ.setdefault("OMP_NUM_THREADS", "1")

try:
    from trickrules.rl import Batch, Encoder
except trickrules.MissingExtra as missing:
    raise SystemExit(missing) from None

import numpy as np
from numpy.typing import NDArray

TABLES = 256
LEARNING_RATE = 5.0

# A whole match has some hundreds of moves and one reward, so single rounds teach much faster.
ONE_ROUND = """game OneRound extends cucumber "Whoever takes the last trick loses"
match:
    until: true
    winners: lowest(finalists by score)
"""

Numbers = NDArray[np.float32]


class Agent:
    def __init__(self, game: trickrules.Game) -> None:
        self.encoder = Encoder(game)
        self.weights = np.zeros((len(self.encoder.low), len(game.all_moves)), np.float32)

    def scores(self, batch: Batch) -> Numbers:
        return np.where(batch.mask, batch.observation @ self.weights, -np.inf)

    def choose(self, view: trickrules.View) -> trickrules.Move:
        """This makes the agent a trickrules bot, which can sit at any table."""
        scores = self.encoder.encode(view) @ self.weights
        return max(view.moves, key=lambda move: scores[move.id])


def learn_from_a_round(agent: Agent, batch: Batch, rng: np.random.Generator) -> None:
    """The agent plays every seat, then shifts toward the winners' moves and from the loser's."""
    tables, decisions = np.arange(len(batch)), []
    # Every round has as many moves, so all tables finish together.
    while not decisions or not batch.done.all():
        scores = agent.scores(batch)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        actions = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
        slope = -odds / odds.sum(axis=1, keepdims=True)
        slope[tables, actions] += 1
        decisions.append((batch.observation.copy(), batch.turn.copy(), slope))
        batch.step(actions)
    for observation, seats, slope in decisions:
        rewards = batch.reward[tables, seats, np.newaxis]
        agent.weights += observation.T @ (slope * rewards) * (LEARNING_RATE / len(batch))


def wins(agent: Agent, game: trickrules.Game, matches: int, rng: np.random.Generator) -> Numbers:
    """The agent's share of the win in whole matches against random players, from every seat."""
    batch, tables = Batch(game, matches, seed=int(rng.integers(2**63))), np.arange(matches)
    seats, shares = tables % game.seat_count, np.full(matches, np.nan, np.float32)
    # Only each table's first match counts, or else short matches would count more often.
    while (unfinished := np.isnan(shares)).any():
        at_random = np.where(batch.mask, rng.random(batch.mask.shape), -1).argmax(axis=1)
        batch.step(np.where(batch.turn == seats, agent.scores(batch).argmax(axis=1), at_random))
        ended = unfinished & batch.done
        shares[ended] = batch.reward[tables, seats][ended].clip(min=0)
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=25_000, help="rounds to learn from")
    parser.add_argument("--trials", type=int, default=2000, help="matches to be judged on")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    game, rng = trickrules.load("cucumber", players=4), np.random.default_rng(args.seed)
    agent = Agent(game)
    batch = Batch(trickrules.loads(ONE_ROUND, players=4), TABLES, seed=args.seed)
    for _ in range(math.ceil(args.matches / TABLES)):
        learn_from_a_round(agent, batch, rng)

    shares = wins(agent, game, args.trials, rng)
    rate, margin = shares.mean(), 1.96 * shares.std() / math.sqrt(args.trials)
    print(f"The agent wins {rate:.1%} +/- {margin:.1%} against random play; a fair share is 25%.")


if __name__ == "__main__":
    main()
