"""Any ruleset as a PettingZoo AEC environment. It needs the `rl` extra."""

import os
import random
from collections.abc import Callable, Sequence
from copy import copy
from operator import index
from typing import Any, Literal

from trickrules import _extras, ir

# ruff: noqa: E402
_extras.require("rl", "pettingzoo", "gymnasium", "numpy")

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from trickrules.bots._play import MAX_DECISIONS
from trickrules.diagnostics import printable
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.rl._episodes import checked_length, loaded, shares
from trickrules.rl._observation import Encoder
from trickrules.rl._table import NO_MATCH, Table

__all__ = ["Encoder", "Env", "env"]

_RENDER_MODES = ("ansi", "human")


def env(
    game: Game | str | os.PathLike[str],
    *,
    payoff: Callable[[State], Sequence[float]] | None = None,
    max_decisions: int = MAX_DECISIONS,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "Env":
    """An environment whose episode is one match of a `Game`, or of whatever `load` takes.

    Agent `player_N` has seat N, and an action is a move's `id`. By default the only reward comes at
    the end: the winners share +1, and the others share -1. `payoff` replaces that with a running
    total for each seat, such as `itemgetter("chips")`; a reward is then the change in it. A match
    is truncated after `max_decisions` moves.

    >>> table = env("cucumber")
    >>> table.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = table.last()
    >>> table.agent_selection, int(observation["action_mask"].sum())
    ('player_0', 7)
    """
    return Env(loaded(game), payoff=payoff, max_decisions=max_decisions, render_mode=render_mode)


_share_of_the_win = shares
"""What a released pickle calls it."""


class _Seats(dict[str, int]):
    def __missing__(self, agent: str) -> int:
        raise KeyError(f"there is no agent {agent!r}; they are {list(self)}")


class Env(AECEnv):  # type: ignore[misc]
    """The environment that `env` returns. It has a `game` and an `encoder`, and it pickles.

    >>> table = env("julepe")
    >>> table.reset(seed=7)
    >>> table.step(table.game.move("join").id)
    >>> table.view("player_1").history
    ((0, <Move join>),)
    """

    def __init__(
        self,
        game: Game,
        *,
        payoff: Callable[[State], Sequence[float]] | None = None,
        max_decisions: int = MAX_DECISIONS,
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self._payoff, self._max_decisions = payoff, checked_length(max_decisions)
        self._table = Table(game)
        self.game, self.encoder, self.render_mode = game, self._table.encoder, render_mode
        self.metadata = {
            "name": f"trickrules_{game.name.lower()}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.seat_count)]
        # A space holds a generator, so each agent has its own.
        moves, low, high = len(game.all_moves), self.encoder.low, self.encoder.high
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(moves) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (moves,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seats = _Seats((agent, seat) for seat, agent in enumerate(self.possible_agents))
        self._no_rewards = dict.fromkeys(self.possible_agents, 0.0)
        self._seeds: random.Random | int | None = None
        """The last seed given, until a generator is needed: seeding one is slow."""

    @property
    def game_state(self) -> State:
        """The true state, with every secret in it: for saving and judging, not for an agent."""
        return self._table.state

    def view(self, agent: str) -> View:
        """All that an agent may know, which is what a trickrules bot chooses from."""
        return self.game_state.view(self._seats[agent])

    def observation_space(self, agent: str) -> spaces.Dict:
        """A `Dict` of `observation` and `action_mask`, alike for all agents."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """`Discrete(len(game.all_moves))`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a match, as `game.start` does. `options` may hold `deals`, `dealer` and `values`.

        Later resets without a seed deal new cards, which follow from the last seed given.
        """
        if seed is not None:
            self._seeds = index(seed)
        elif self._seeds is not None:
            if isinstance(self._seeds, int):
                self._seeds = random.Random(self._seeds)
            seed = self._seeds.getrandbits(256)
        self._table.start(seed, options)
        self._totals = self._totals_at(self._table.state)
        self._decisions, self._rendered = 0, 0
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = self._no_rewards.copy(), self._no_rewards.copy()
        if not self._payoff and self._table.state.over:
            # No step will come to pay the winners of a match in which nobody had a move.
            self.rewards = dict(zip(self.agents, self._totals, strict=True))
            self._accumulate_rewards()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._hand_over()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """The agent's observation, and its action mask, which is all zeros off turn."""
        table, seat = self._table, self._seats[agent]
        if not table.slots:
            raise RuntimeError(NO_MATCH)
        return table.look(table.slots, seat)

    def step(self, action: int | Move | None) -> None:
        """Make a move. An illegal one raises `IllegalMove` with the reason, and changes nothing."""
        table = self._table
        if not table.slots:
            raise RuntimeError(NO_MATCH)
        if not self.agents:
            raise RuntimeError("the match is over and every agent has left: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        slots = table.after(action, agent)
        if self._payoff or slots[ir.TURN] < 0:
            before, self._totals = self._totals, self._totals_at(table.state_at(slots))
            changes = zip(self.agents, before, self._totals, strict=True)
            self.rewards = {name: new - old for name, old, new in changes}
            self._cumulative_rewards[agent] = 0.0
            self._accumulate_rewards()
        else:
            self.rewards = self._no_rewards.copy()
            self._cumulative_rewards[agent] = 0.0
        table.slots = slots
        self._decisions += 1
        self._hand_over()

    def render(self) -> str | None:
        """What a spectator has seen since the last call: returned if `ansi`, printed if `human`."""
        if self.render_mode is None:
            return None
        view = self.game_state.spectator_view()
        text = "\n".join(printable(str(event)) for event in view.events_since(self._rendered))
        self._rendered = view.event_count
        if self.render_mode == "ansi":
            return text
        if text:
            print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def __setstate__(self, saved: dict[str, Any]) -> None:
        # The first release's pickles hold a state, and no table.
        if "_table" not in saved:
            Env.__init__(self, saved["game"])
            if state := saved.pop("_state", None):
                self._table.resume(state)
        self.__dict__.update(saved)
        # `copy.copy` comes this way too, and a step of the copy must not move the original.
        self._table = copy(self._table)

    def _totals_at(self, state: State) -> list[float]:
        totals = [float(total) for total in (self._payoff or shares)(state)]
        if len(totals) != self.game.seat_count:
            seats = self.game.seat_count
            raise ValueError(f"payoff must give {seats} numbers, one a seat, not {len(totals)}")
        return totals

    def _hand_over(self) -> None:
        # A player who is out stays an agent: some games let them share the win.
        turn = self._table.slots[ir.TURN]
        if turn < 0:
            turn = 0
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._decisions >= self._max_decisions:
            self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[turn]
        if self.render_mode == "human":
            self.render()
