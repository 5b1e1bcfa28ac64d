"""A program rewritten to play only what one seat saw, which it reads from a *tape* in its slots.

The tape has each event's kind and values in turn. The code fails at the first event that differs,
and deals the cards that the tape names. Where the seat did not see the cards of a transfer, the
tape has a *hole*. Filled with cards, it says which they must be; left at zero, it allows any.
"""

from collections.abc import Iterator, Sequence
from typing import Final

from attrs import evolve

from trickrules import ir
from trickrules.backends.journal import Entry
from trickrules.ir import EventKind
from trickrules.ir.program import Program, reachable
from trickrules.ir.writing import Additions, op, put, slot, update, when

# The slots that follow the position's own.
CURSOR: Final = 0
VIEWER: Final = 1
TAPE: Final = 2

_UNSEEN: Final = len(EventKind)
"""Added to the kind of an event whose last value the seat did not see."""
_CARDS_DEALT: Final = 4
"""Where the cards are in an event `DEALT`, which follows each draw."""
_DIFFERS: Final = (ir.Fail(0),)


def written(entries: Sequence[Entry]) -> tuple[list[int], list[int]]:
    """The tape for some events, and the place on it of each one's last value."""
    tape: list[int] = []
    places = []
    for entry in entries:
        if entry[0] == EventKind.ROUND_ENDED:
            tape.append(entry[0])
        elif entry[-1] is None:
            tape += (entry[0] + _UNSEEN, *entry[1:-1], 0)
        elif entry[0] != EventKind.RETIRED:
            tape += entry
        places.append(len(tape) - 1)
    return [*tape, ir.NONE], places


def following_a_tape(program: Program, length: int) -> Program:
    """With room for a tape so long. The values that a round's end records are not compared."""
    rewriter = _Rewriter(program)
    live = reachable(program.blocks, program.points, program.start, *program.points)
    blocks = {key: tuple(rewriter.block(program.blocks[key])) for key in live}
    size = program.size + TAPE + length + _CARDS_DEALT
    return evolve(program, size=size, blocks=blocks, tables=tuple(rewriter.new.tables))


class _Rewriter:
    def __init__(self, program: Program) -> None:
        self._pack, self.new = program.pack, Additions(program, program.size)
        self._cursor, self._viewer = slot(program.size + CURSOR), slot(program.size + VIEWER)
        self._tape, self._here, self._free = program.size + TAPE, self.new.temp(), self.new.temp()

    def block(self, block: ir.Block) -> Iterator[ir.Statement]:
        for statement in block:
            match statement:
                case ir.Visit() | ir.Dropped() | ir.Shuffle() | ir.Event(EventKind.ASIDE):
                    pass
                case ir.Event():
                    yield from self._event(statement)
                case ir.Draw():
                    yield from self._draw(statement)
                case ir.If(condition, then, otherwise):
                    yield from when(condition, self.block(then), self.block(otherwise))
                case ir.Loop(body):
                    yield ir.Loop(tuple(self.block(body)))
                case _:
                    yield statement

    def _event(self, event: ir.Event) -> Iterator[ir.Statement]:
        kind, values, length = event.kind.value, event.values, len(event.values)
        yield put(self._here, self._cursor)
        told = self._expect(kind, values)
        if event.audience is None:
            yield from told
        else:
            untold = [*self._expect(kind + _UNSEEN, values[:-1])]
            # The rules may number the copies of a card in another way than the hole does.
            if event.kind is EventKind.CARDS_MOVED and not self._pack.has_copies:
                hole = slot(self._tape + length, self._here)
                untold += when(hole, when(op("ne", hole, values[-1]), _DIFFERS))
            yield from when(op("has", event.audience, self._viewer), told, untold)
        yield put(self._cursor, op("add", self._here, 1 + length))

    def _expect(self, kind: int, values: Sequence[ir.Expr]) -> Iterator[ir.Statement]:
        for place, value in enumerate((ir.Const(kind), *values), self._tape):
            yield from when(op("ne", slot(place, self._here), value), _DIFFERS)

    def _draw(self, draw: ir.Draw) -> Iterator[ir.Statement]:
        cards, wanted = draw.target, slot(self._tape + _CARDS_DEALT, self._cursor)

        def take_a_copy(card: ir.Expr) -> Iterator[ir.Statement]:
            copies = op("and", self.new.lookup(self._pack.copies, card), draw.source)
            yield put(self._free, op("without", copies, cards))
            yield from when(self._free, [update(cards, "or", op("bit", op("low", self._free)))])

        # Another kind of event may have any number there, so it is cut down to cards first.
        if self._pack.has_copies:
            yield put(cards, 0)
            yield from self.new.each(op("and", wanted, self._pack.everything), take_a_copy)
        else:
            yield put(cards, op("and", wanted, draw.source))
        yield from when(op("ne", op("count", cards), draw.count), _DIFFERS)
