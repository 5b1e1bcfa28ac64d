"""One seat of a game as a Gymnasium environment."""

from collections.abc import Iterable
from operator import index
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from trickrules import _limits, ir
from trickrules.bots import Bot
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.errors import IllegalMove
from trickrules.rl._episodes import TRIES, GameOrName, checked_length, loaded, never_asked, shares
from trickrules.rl._table import NO_MATCH, Table

_Vector: TypeAlias = NDArray[np.float32]


def gym_env(
    game: GameOrName,
    *,
    opponents: Bot | Iterable[Bot] | None = None,
    seat: int = 0,
    max_decisions: int = _limits.DECISIONS,
) -> "GymEnv":
    """An environment for one learner, in which an episode is one match.

    `opponents` is a bot for all the other seats, or one for each of them in order. By default they
    play at random. The only reward comes at the end: the winners share +1, and the others share
    -1. An illegal action ends the episode with -1, and its reason is in `info["refusal"]`.

    >>> table = gym_env("cucumber")
    >>> observation, info = table.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = table.step(table.action_masks().argmax())
    >>> reward, terminated, len(table.game_state["hand"][0])
    (0.0, False, 6)
    """
    return GymEnv(loaded(game), opponents=opponents, seat=seat, max_decisions=max_decisions)


class GymEnv(gymnasium.Env[_Vector, Any]):
    """The environment that `gym_env` returns. It has a `game` and an `encoder`.

    >>> table = gym_env("hearts", seat=2)
    >>> observation, info = table.reset(seed=1)
    >>> table.game_state.turn, int(info["action_mask"].sum())
    (2, 13)
    """

    def __init__(
        self, game: Game, *, opponents: Bot | Iterable[Bot] | None, seat: int, max_decisions: int
    ) -> None:
        if not 0 <= index(seat) < game.seat_count:
            raise ValueError(f"there is no seat {seat}: the seats are 0..{game.seat_count - 1}")
        self._seat, self._longest = index(seat), checked_length(max_decisions)
        self._table = Table(game)
        self.game, self.encoder = game, self._table.encoder
        bots = None if opponents is None else _seated(game, opponents)
        others = (other for other in range(game.seat_count) if other != seat)
        self._bots = dict(zip(others, bots or (), strict=False))
        self._decisions, self._has_ended = 0, True
        self._mask = np.zeros(len(game.all_moves), np.int8)
        self.observation_space = spaces.Box(self.encoder.low, self.encoder.high, dtype=np.float32)
        self.action_space = spaces.Discrete(len(game.all_moves))
        self.spec = EnvSpec(
            f"trickrules/{game.name}-v0",
            f"{__package__}:gym_env",
            # A seed does not reach into the bots.
            nondeterministic=bots is not None,
            kwargs={"game": game, "opponents": bots, "seat": seat, "max_decisions": max_decisions},
        )

    @property
    def game_state(self) -> State:
        """The true state, with every secret in it: for saving and judging, not for an agent."""
        return self._table.state

    def action_masks(self) -> NDArray[np.bool_]:
        """True at the `id` of each legal move. `info["action_mask"]` is the same as `int8`."""
        if not self._table.slots:
            raise RuntimeError(NO_MATCH)
        return self._mask.astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Vector, dict[str, Any]]:
        """Start a match as `game.start` does, and play up to the learner.

        `options` may hold `deals`, `dealer` and `values`. A match that ends before the learner's
        first move is dealt again.
        """
        super().reset(seed=None if seed is None else index(seed))
        table, self._has_ended = self._table, True
        for _ in range(TRIES):
            table.start(self._new_seed() if seed is None else seed, options)
            self._decisions, seed = 0, None
            self._let_the_others_move()
            if not self._has_ended:
                return self._look()
        raise never_asked(self.game, f"seat {self._seat}")

    def step(self, action: int | Move) -> tuple[_Vector, float, bool, bool, dict[str, Any]]:
        """Make the learner's move, and then the others' until it is the learner's turn again."""
        table = self._table
        if self._has_ended:
            raise RuntimeError("no episode is in progress: call reset()")
        try:
            table.slots = table.after(action, "the learner")
        except IllegalMove as error:
            # Gymnasium's own tools take any action of the space, so this cannot be an exception.
            self._has_ended = True
            observation, info = self._look()
            return observation, -1.0, True, False, {**info, "refusal": error.refusal}
        self._decisions += 1
        self._let_the_others_move()
        over, (observation, info) = table.slots[ir.TURN] < 0, self._look()
        reward = shares(table.state)[self._seat] if over else 0.0
        return observation, reward, over, self._has_ended and not over, info

    def _new_seed(self) -> int:
        # The generator's own `bytes` takes as long as a deal.
        return int.from_bytes(self.np_random.bit_generator.random_raw(4).astype(">u8"))

    def _let_the_others_move(self) -> None:
        # If a bot or a rule raises, the episode cannot go on.
        table, self._has_ended = self._table, True
        while (turn := table.slots[ir.TURN]) >= 0 and self._decisions < self._longest:
            if turn == self._seat:
                self._has_ended = False
                return
            if self._bots:
                table.slots = table.after_move(self._bots[turn].choose(table.state.view(turn)))
            else:
                table.slots = table.after_random(self.np_random.random())
            self._decisions += 1

    def _look(self) -> tuple[_Vector, dict[str, Any]]:
        seen = self._table.look(self._table.slots, self._seat)
        self._mask = seen["action_mask"]
        return seen["observation"], {"action_mask": self._mask.copy()}


def _seated(game: Game, opponents: Bot | Iterable[Bot]) -> list[Bot]:
    count = game.seat_count - 1
    bots = list(opponents) if isinstance(opponents, Iterable) else [opponents] * count
    if not all(hasattr(bot, "choose") and not isinstance(bot, type) for bot in bots):
        raise TypeError(f"an opponent is a bot, with a `choose(view)`, unlike {opponents!r}")
    if len(bots) != count:
        raise ValueError(f"{game.name} needs {count} opponents, or one for all, not {len(bots)}")
    return bots
