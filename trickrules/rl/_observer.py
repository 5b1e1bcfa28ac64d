"""Writes observations from the slots of a `Watched` program, as a routine that suits any game."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain
from math import log1p
from typing import Any, Final, Self

from attrs import frozen

from trickrules.backends.playouts import best_engine
from trickrules.backends.routines import (
    Floats,
    Ints,
    Singles,
    Word,
    Words,
    Workshop,
    clear,
    floats,
    ints,
    low,
    signed,
    unpack,
)
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.engine.notation import Notation
from trickrules.ir.types import NO_NUMBER, Kind
from trickrules.rl._layout import Layout, Part
from trickrules.rl._watched import Source, Watched

# The ways to write a slot. Each has a loop of its own, which keeps the branches predictable.
_FLAGS: Final = 0  # a set whose bits lie as its columns do
_SET: Final = 1
_ELEMENT: Final = 2
_NUMBER: Final = 3
_SIZE: Final = 4
_WAYS: Final = 5

# An entry of the plan has these numbers.
_SLOT: Final = 0
_AUDIENCE: Final = 1
_AT: Final = 2
_DETAIL: Final = 3  # the start of a table in `columns`, or whether a number may be `none`
_ENTRY: Final = 4

_LOGARITHMS: Final = 1024
_PIECE: Final = 2**63 - 1

KEPT_GAMES: Final = 8
"""For how many games the compiled code is kept, since trainers make many environments."""


@frozen(eq=False)
class Observer:
    """The layout as tables. Rows are already turned to start from each seat."""

    watched: Watched
    size: int
    seat_at: int
    first: Ints
    """By seat and then by way: where its entries begin in `plan`."""
    plan: Ints
    columns: Ints
    logarithms: Floats

    @classmethod
    def of(cls, notation: Notation, layout: Layout) -> Self:
        watched = Watched(notation, layout)
        tables: dict[tuple[int, ...], int] = {}
        groups: list[list[int]] = [[] for _ in range(notation.program.seat_count * _WAYS)]
        for seat in range(notation.program.seat_count):
            for part in layout.parts:
                table = _columns(notation, layout, part, seat)
                for at, source in _sources(watched, part, seat):
                    way, detail = _way(part, source, table)
                    if way in (_SET, _ELEMENT):
                        detail = tables.setdefault(table, sum(map(len, tables)))
                    groups[seat * _WAYS + way] += source.slot, source.audience, at, detail
        return cls(
            watched,
            layout.size,
            next(part.start for part in layout.parts if part.kind == "seat"),
            ints(accumulate(map(len, groups), initial=0)),
            ints(chain.from_iterable(groups)),
            ints(chain.from_iterable(tables)),
            floats(map(log1p, range(_LOGARITHMS))),
        )

    def scratch(self) -> Any:
        """New `Ints` with a bit for each number of an observation, and room to spill."""
        return ints(self.size // 64 + 2)

    def write(self, row: Words, seat: int, out: Singles, start: int, scratch: Ints) -> None:
        """Fill `size` numbers from `start`. The seat is `turn`, or has no decision of its own."""
        plan, first, group = self.plan, self.first, seat * _WAYS
        # Most of an observation is sets of cards, which are quickest laid out as bits.
        clear(scratch, 0, len(scratch))
        for entry in range(first[group + _FLAGS], first[group + _FLAGS + 1], _ENTRY):
            _lay(max(self._seen(row, entry, seat, 0), 0), scratch, plan[entry + _AT])
        unpack(out, start, scratch, self.size)
        out[start + self.seat_at + seat] = 1.0
        for entry in range(first[group + _SET], first[group + _SET + 1], _ENTRY):
            members, at = self._seen(row, entry, seat, 0), start + plan[entry + _AT]
            while members > 0:
                out[at + self.columns[plan[entry + _DETAIL] + low(members)]] += 1.0
                members &= members - 1
        for entry in range(first[group + _ELEMENT], first[group + _ELEMENT + 1], _ENTRY):
            element, at = int(self._seen(row, entry, seat, -1)), start + plan[entry + _AT]
            if element >= 0:
                out[at + self.columns[plan[entry + _DETAIL] + element]] = 1.0
        for entry in range(first[group + _NUMBER], first[group + _NUMBER + 1], _ENTRY):
            number, at = int(row[plan[entry + _SLOT]]), start + plan[entry + _AT]
            is_none = number == NO_NUMBER and plan[entry + _DETAIL]
            if self._sees(row, entry, seat) and not is_none:
                out[at], out[at + 1] = self._scaled(number), 1.0
        for entry in range(first[group + _SIZE], first[group + _SIZE + 1], _ENTRY):
            out[start + plan[entry + _AT]] = self.logarithms[row[plan[entry + _SLOT]].bit_count()]

    def _sees(self, row: Words, entry: int, seat: int) -> int:
        audience = self.plan[entry + _AUDIENCE]
        return not audience or int(row[audience]) >> seat & 1

    def _seen(self, row: Words, entry: int, seat: int, otherwise: Word) -> Word:
        return row[self.plan[entry + _SLOT]] if self._sees(row, entry, seat) else otherwise

    def _scaled(self, number: int) -> float:
        if 0 <= number < _LOGARITHMS:
            return self.logarithms[number]
        return log1p(float(number)) if number > 0 else -log1p(-float(number))


def _lay(members: Word, bits: Ints, at: int) -> None:
    """Put a set among some bits, in pieces that are never negative."""
    while True:
        piece, offset = int(members & _PIECE), at & 63
        bits[at >> 6] |= signed(piece << offset)
        bits[(at >> 6) + 1] |= piece >> 64 - offset
        members, at = members >> 63, at + 63
        if not members:
            return


def observer_of(game: Game) -> Observer:
    # Equal games may come from different files, which their failures must name.
    return _observer_of(game, internals.runtime(game).notation)


@lru_cache(maxsize=KEPT_GAMES)
def _observer_of(game: Game, notation: Notation) -> Observer:
    return Observer.of(notation, Layout(game))


def workshop_of(game: Game) -> Workshop:
    return Workshop.of(best_engine(), internals.program(game))


def _sources(watched: Watched, part: Part, seat: int) -> Iterator[tuple[int, Source]]:
    for row in range(part.rows):
        for source in watched.sources(part, row, seat):
            yield part.start + row * part.width + source.first, source


def _columns(notation: Notation, layout: Layout, part: Part, seat: int) -> tuple[int, ...]:
    """The column for each element of a part's kind."""
    if part.kind in ("seat", "size", "int", "bool", "move", "none"):
        return tuple(range(part.width))
    count = len(notation.cards) if part.kind == "card" else part.width
    elements = (notation.element(Kind[part.kind.upper()], number) for number in range(count))
    return tuple(layout.column(part, element, seat) for element in elements)


def _way(part: Part, source: Source, columns: tuple[int, ...]) -> tuple[int, int]:
    if part.kind == "size":
        return _SIZE, 0
    if part.kind == "int":
        return _NUMBER, source.is_optional
    if not source.is_set and part.kind != "bool":
        return _ELEMENT, 0
    is_in_order = columns == tuple(range(len(columns)))
    return (_FLAGS if is_in_order else _SET), 0
