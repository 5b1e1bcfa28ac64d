"""What all the environments agree on: their actions, their length and their rewards."""

import os
from operator import index
from typing import Any, Final, TypeAlias

from trickrules.engine.cards import Move
from trickrules.engine.game import Game, load
from trickrules.engine.state import State

GameOrName: TypeAlias = Game | str | os.PathLike[str]

TRIES: Final = 1000
"""How many matches in a row may end, or fail, before their first decision."""


def loaded(game: GameOrName) -> Game:
    return game if isinstance(game, Game) else load(game)


def never_asked(game: Game, who: str) -> ValueError:
    many = f"{TRIES:,} matches of {game.name} in a row"
    return ValueError(f"{many} ended before {who} had a move to make")


def share(winners: int, seat: int, seats: int) -> float:
    """A seat's reward, given the winners as a mask. It is also a routine."""
    count = winners.bit_count()
    if not 0 < count < seats:
        return 0.0
    return 1 / count if winners >> seat & 1 else -1 / (seats - count)


def shares(state: State) -> list[float]:
    """The winners share +1, and the others share -1."""
    seats, winners = state.game.seat_count, sum(1 << seat for seat in state.winners)
    return [share(winners, seat, seats) for seat in range(seats)]


def checked_length(max_decisions: int) -> int:
    if index(max_decisions) < 1:
        raise ValueError(f"max_decisions must be at least 1, not {max_decisions}")
    return index(max_decisions)


def check_has_moves(game: Game) -> None:
    if not game.all_moves:
        raise ValueError(f"{game.name} has no moves, so there is nothing to learn")


def move_of(game: Game, action: Any, agent: str) -> Move:
    if isinstance(action, Move):
        return action
    try:
        id = index(action)
    except TypeError:
        raise TypeError(f"{agent} must act with a move's id, not {action!r}") from None
    moves = game.all_moves
    if not 0 <= id < len(moves):
        raise ValueError(f"there is no action {action}: the actions are 0..{len(moves) - 1}")
    return moves[id]
