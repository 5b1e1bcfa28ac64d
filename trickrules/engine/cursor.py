"""A position that changes in place, for search."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from functools import cache
from operator import index
from typing import Any, NoReturn, Self, SupportsIndex

from trickrules import ir
from trickrules.backends import splitmix
from trickrules.backends.playouts import best_engine
from trickrules.backends.routines import signed
from trickrules.backends.routines.single_moves import ILLEGAL, Holder
from trickrules.engine.runtime import Match
from trickrules.engine.state import State, at
from trickrules.errors import IllegalMove, Refusal, RuleFailure

_new = object.__new__
_engine = cache(best_engine)
"""A search makes many cursors, and looking for llvmlite takes longer than making one."""


class Cursor:
    """A position that moves in place and records nothing. It holds every secret.

    Get one from `game.cursor` or `state.cursor`. Moves are ids: `game.all_moves[id]` is the move.
    It runs as machine code with the `fast` extra, and gives the same results without.

    >>> import trickrules
    >>> cursor = trickrules.load("hearts", no_passing=True).cursor(seed=1)
    >>> while cursor.round == 1:
    ...     cursor.push(cursor.legal()[0])
    >>> sum(cursor["score"])
    26
    """

    __slots__ = ("_cells", "_holder", "_legal", "_match", "_memory", "_push")

    def __init__(self) -> None:
        raise TypeError("a cursor comes from game.cursor() or state.cursor()")

    def _hold(self, match: Match, holder: Holder, memory: Any) -> Self:
        self._match, self._holder, self._memory = match, holder, memory
        self._cells, self._legal, self._push = holder.cells(memory), holder.legal, holder.push
        return self

    def legal(self) -> tuple[int, ...]:
        """The ids of the legal moves, in the order of `state.moves`; empty when it is over."""
        return self._legal(self._memory)

    def push(self, id: SupportsIndex) -> None:
        """Make a move. If this raises `IllegalMove` or `RuleFailure`, nothing has changed."""
        result = self._push(self._memory, id)
        if result != -1:
            self._refuse(id, result)

    @property
    def turn(self) -> int | None:
        """The seat to act, or `None` when the match is over."""
        seat = self._cells[ir.TURN * self._holder.stride]
        return None if seat < 0 else seat

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        return self._cells[ir.POINT] < 0

    @property
    def round(self) -> int:
        """The round's number, from 1."""
        slot = self._match.runtime.program.built_in["round_number"].slot
        return self._cells[slot * self._holder.stride]

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; empty until the match is over."""
        return self._state().winners

    def __getitem__(self, name: str) -> Any:
        """A variable, pot, pile or display, as `state[name]` gives it."""
        return self._state()[name]

    def __contains__(self, name: object) -> bool:
        """Whether `self[name]` exists."""
        return name in self._state()

    # Without this, Python would try to iterate by calling `self[0]`.
    __iter__ = None

    def copy(self) -> Cursor:
        """Another cursor at this position, which will be dealt the same cards."""
        return _new(Cursor)._hold(self._match, self._holder, self._holder.copy(self._memory))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Cursor:
        return self.copy()

    def reset(self, seed: int | None = None) -> None:
        """Begin a new match, as `game.cursor(seed)` does."""
        result = self._holder.begin(self._memory, signed(_key(seed)))
        if result != -1:
            raise self._failure(result)

    def _state(self) -> State:
        """With no record, so it can only be read."""
        position = self._holder.position(self._memory)
        return at(self._match, position + self._match.runtime.blank[len(position) :])

    def _failure(self, site: int) -> RuleFailure:
        return RuleFailure(self._match.runtime.program.sites[site].diagnostic())

    def _refuse(self, id: Any, result: int) -> NoReturn:
        if result != ILLEGAL:
            raise self._failure(result)
        if isinstance(id, bool) or not hasattr(id, "__index__"):
            raise TypeError(f"a cursor takes a move's id, as in `legal()` or `move.id`, not {id!r}")
        raise IllegalMove(why_not_id(self._state(), index(id)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a cursor cannot be pickled: send a State, and call its cursor()")

    def __repr__(self) -> str:
        return f"<Cursor of {self._state()._summary()}>"


def why_not_id(state: State, id: int) -> Refusal:
    """The refusal of an id that is not legal, and may be no move at all."""
    moves = state._runtime.notation.moves
    if not 0 <= id < moves.count and not state.over:
        shown = f"the id {id}" if id.bit_length() <= 128 else "an id that large"
        message = f"no move has {shown}: the ids are 0..{moves.count - 1}"
        return Refusal("unknown-move", message)
    refusal = state.why_not("" if state.over else moves.with_id(id))
    assert refusal is not None
    return refusal


def cursor(match: Match, position: Sequence[int] | None, seed: int | None) -> Cursor:
    """At a position, or else at the start of a new match."""
    holder = match.runtime.holder(_engine())
    memory = holder.new(position or (), splitmix.start(_key(seed), 0))
    made = _new(Cursor)._hold(match, holder, memory)
    if position is None:
        made.reset(seed)
    return made


def _key(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else splitmix.key(index(seed))
