"""Reading values by name: from a state, a view or a finished round."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from types import UnionType
from typing import TYPE_CHECKING, Any, Self, TypeVar, Union, get_args, get_origin, overload

from trickrules.diagnostics import did_you_mean
from trickrules.engine.cards import Card
from trickrules.engine.notation import plain
from trickrules.engine.runtime import Runtime
from trickrules.ir.program import Field

if TYPE_CHECKING:
    from trickrules.engine.game import Game

_T = TypeVar("_T")


class Values:
    __slots__ = ("_slots",)
    _slots: list[Any]

    @property
    def game(self) -> Game:
        """The game that is being played."""
        raise NotImplementedError

    @property
    def _runtime(self) -> Runtime:
        return self.game._runtime

    @property
    def dealer(self) -> int:
        """The seat that dealt this round."""
        return int(self._built_in("dealer"))

    def __getitem__(self, name: str) -> Any:
        """A variable, pot, pile or display, built in or not. Per-player values are by seat."""
        program = self._runtime.program
        if name in program.declared:
            return self._read(program.declared[name])
        if name in program.displays:
            return self._runtime.displays.read(name, self._slots)
        if name in program.built_in:
            return self._built_in(name)
        fixed = self._runtime.notation.constants
        if name in fixed:
            return fixed[name]
        known = [*program.declared, *program.displays, *program.built_in, *fixed]
        hint = did_you_mean(str(name), known) or f"it has: {', '.join(known)}"
        raise KeyError(f"{self.game.name} has no `{name}`; {hint}")

    @overload
    def get(self, name: str, kind: type[_T]) -> _T: ...

    @overload
    def get(self, name: str, kind: UnionType) -> Any: ...

    def get(self, name: str, kind: Any) -> Any:
        """`self[name]` with a type for a type checker. Raises `TypeError` if it has another.

        `kind` is a class, a union such as `int | None`, or `tuple[kind, ...]`. A bool is no `int`.

        >>> import trickrules
        >>> view = trickrules.load("julepe", players=3).start().view(0)
        >>> view.get("plato", int), view.get("chips", tuple[int, ...])
        (80, (980, 980, 960))
        """
        value = self[name]
        if not _is_a(value, kind):
            wanted = kind.__name__ if isinstance(kind, type) else kind
            raise TypeError(f"`{name}` is {value!r}, which is not of type {wanted}")
        return value

    def __contains__(self, name: object) -> bool:
        """Whether `self[name]` exists."""
        program, fixed = self._runtime.program, self._runtime.notation.constants
        return any(
            name in known for known in (program.declared, program.built_in, program.displays, fixed)
        )

    # Without this, Python would try to iterate by calling `self[0]`.
    __iter__ = None

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _plain_values(self) -> dict[str, dict[str, Any]]:
        program = self._runtime.program
        return {
            "values": {field.name: plain(self[field.name]) for field in program.fields},
            "displays": {name: plain(self[name]) for name in program.displays},
        }

    def _built_in(self, name: str) -> Any:
        runtime, slots = self._runtime, self._slots
        built_in = runtime.program.built_in
        field = built_in[name]
        if name == "played_cards":
            return runtime.notation.value(
                field.type, slots[field.slot] | slots[built_in["trick"].slot]
            )
        if name == "trick" and slots[field.slot]:
            return self._trick()
        return self._read(field)

    def _trick(self) -> tuple[Card, ...]:
        """In the order played, after any cards that a trick which was broken off left there."""
        built_in, leader = self._runtime.program.built_in, self._built_in("leader")
        laid = self._built_in("laid") if "laid" in built_in else list(zip(self._built_in("played")))
        left, ordered = list(self._read(built_in["trick"])), []
        for card in chain(*laid[leader:], *laid[:leader]):
            if card in left:
                left.remove(card)
                ordered.append(card)
        return (*left, *ordered)

    def _read(self, field: Field) -> Any:
        program, value = self._runtime.program, self._runtime.notation.value
        numbers: Sequence[Any] = self._slots[field.slot : field.slot + program.width(field)]
        values = [value(field.type, number, optional=field.optional) for number in numbers]
        if field.per == "game":
            return values[0]
        return tuple(values * (program.seat_count // len(values)))


class RoundResult(Values):
    """A finished round. `result[name]` is a value as it stood after the scoring.

    In a view's `rounds`, whatever its seat could not see then is `HIDDEN`.

    >>> import trickrules
    >>> state = trickrules.load("julepe", players=3).start()
    >>> (result,) = state.apply("pass").apply("pass").apply("pass").view(0).rounds
    >>> result.number, result.dealer, result["plato"], result["chips"]
    (1, 2, 80, (980, 980, 960))
    """

    __slots__ = ("_game",)

    def __init__(self, game: Game, slots: list[Any]) -> None:
        self._game, self._slots = game, slots

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._game

    @property
    def number(self) -> int:
        """The round's number, from 1."""
        return int(self._built_in("round_number"))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON: its `number` and `dealer`, and `values` and `displays` as a view has them."""
        return {"number": self.number, "dealer": self.dealer, **self._plain_values()}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RoundResult):
            return NotImplemented
        return (self._slots, self._game) == (other._slots, other._game)

    def __hash__(self) -> int:
        return hash(tuple(self._slots))

    def __reduce__(self) -> tuple[Any, ...]:
        return RoundResult, (self._game, self._slots)

    def __repr__(self) -> str:
        return f"<RoundResult of {self._game.name}, round {self.number}>"


def _is_a(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_is_a(value, part) for part in parts)
    if origin is tuple and parts[1:] == (...,):
        return isinstance(value, tuple) and all(_is_a(item, parts[0]) for item in value)
    if not isinstance(kind, type):
        raise TypeError(f"a kind is a class, a union or `tuple[kind, ...]`, not {kind!r}")
    return isinstance(value, kind) and not (kind is int and isinstance(value, bool))
