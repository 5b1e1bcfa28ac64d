"""A seat's view as a vector of numbers. This is the reference for the compiled rows."""

from collections.abc import Mapping, Sequence
from math import copysign, log1p
from types import MappingProxyType
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.rl._layout import Layout, Part
from trickrules.rl._memory import Memory

_LARGEST_NUMBER: Final = 44.0
"""Just above `log1p(2**63)`."""


class Encoder:
    """Turns a seat's `View` into the environment's observation, and reads nothing else.

    Use one to give a trained agent a seat outside PettingZoo. `layout` gives the place of each
    part of the vector, and `low` and `high` its bounds.

    >>> import trickrules
    >>> game = trickrules.load("cucumber", players=2)
    >>> encoder = Encoder(game)
    >>> vector = encoder.encode(game.start(seed=1).view(0))
    >>> int(vector[encoder.layout["hand"]].sum())
    7
    """

    def __init__(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"an encoder needs a Game, as `trickrules.load` gives, not {game!r}")
        self._game, self._layout = game, Layout(game)

    @property
    def layout(self) -> Mapping[str, slice]:
        """The slice of the vector that each part takes, in order."""
        return MappingProxyType({part.name: part.span for part in self._layout.parts})

    @property
    def low(self) -> NDArray[np.float32]:
        """The least value of each number in the vector."""
        return self._bounds({"int": -_LARGEST_NUMBER}, 0)

    @property
    def high(self) -> NDArray[np.float32]:
        """The greatest value of each number in the vector."""
        copies = max(map(int.bit_count, internals.program(self._game).pack.copies))
        return self._bounds({"int": _LARGEST_NUMBER, "size": _LARGEST_NUMBER, "card": copies}, 1)

    def encode(self, view: View) -> NDArray[np.float32]:
        """The observation for a seat's view of this encoder's game."""
        if not isinstance(view, View):
            raise TypeError(f"an observation needs a seat's View, not {type(view).__name__}")
        if view.seat is None:
            raise ValueError("an observation needs a seat's view, and this is a spectator's")
        if view.game is not self._game and view.game != self._game:
            raise ValueError(f"this encoder is for {self._game}, and the view is of {view.game}")
        vector = np.zeros(self._layout.size, np.float32)
        others = _beyond_the_fields(view, view.seat)
        for part in self._layout.parts:
            rows = _rows(view, view.seat, part) if part.field else others[part.name]
            for row, value in enumerate(rows[: part.rows]):
                self._write(vector, part.start + row * part.width, part, value, view.seat)
        return vector

    def _write(
        self, vector: NDArray[np.float32], at: int, part: Part, value: Any, seat: int
    ) -> None:
        if value is None or value is HIDDEN:
            return
        if part.kind == "size":
            vector[at] = scaled(len(value))
        elif part.kind == "int":
            vector[at], vector[at + 1] = scaled(value), 1
        elif part.kind == "bool":
            vector[at] = value
        else:
            for one in value if isinstance(value, tuple | list | set) else (value,):
                if one is not HIDDEN:
                    vector[at + self._layout.column(part, one, seat)] += 1

    def _bounds(self, by_kind: Mapping[str, float], otherwise: float) -> NDArray[np.float32]:
        bounds = np.empty(self._layout.size, np.float32)
        for part in self._layout.parts:
            bounds[part.span] = by_kind.get(part.kind, otherwise)
        return bounds

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._game,)


def scaled(number: int) -> float:
    return copysign(log1p(abs(number)), number)


def _rows(view: View, seat: int, part: Part) -> Sequence[Any]:
    assert part.field is not None
    # By field, since a display may take a built-in's name.
    value = internals.read(view, part.field)
    return [value] if part.field.per == "game" else _from(seat, value)


def _beyond_the_fields(view: View, seat: int) -> Mapping[str, Sequence[Any]]:
    """The rows of every part that shows no field, whether or not this game has it."""
    memory, decision = Memory(view), view.decision
    held = [memory.held(other) for other in range(view.game.seat_count)]
    asked = ("acting_for", "picked", "least", "most")
    return {
        "view.seat": [seat],
        "view.turn": [view.turn],
        "view.turns": [view.turns],
        **{f"view.{name}": [decision and getattr(decision, name)] for name in asked},
        "round.played": _from(seat, memory.played),
        "round.off_suit": _from(seat, memory.off_suit),
        "round.moves": _from(seat, memory.moves),
        "round.held": _from(seat, held),
        "round.buried": [memory.buried()],
        "round.named": _from(seat, memory.named),
    }


def _from(seat: int, by_seat: Sequence[Any]) -> list[Any]:
    return [*by_seat[seat:], *by_seat[:seat]]
