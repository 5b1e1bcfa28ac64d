"""The main function of a compiled program, which plays a batch until its fuel runs out.

    int64 play(Call *call, word *start, word *rows, word *shared, word *temps)

Each playout has a row: its slots, and then its number of decisions. It begins as a copy of `start`
and is played in place. All else that must outlast a pause is in `Call`, so the caller goes on by
calling again, and Python sees Ctrl-C in between.
"""

import ctypes
from typing import Final

from trickrules import ir
from trickrules.backends.instrument import Instrumented
from trickrules.backends.native import counting
from trickrules.backends.native.assembly import I64, Assembly, Source
from trickrules.backends.native.chance import Chance
from trickrules.backends.native.expressions import Expressions
from trickrules.backends.native.random_play import RandomPlay
from trickrules.backends.native.statements import Statements
from trickrules.backends.words import limbs_of

NAME: Final = "play"
FINISHED: Final = -1
PAUSED: Final = -2
"""Any other result is the site of a failure."""

_GIVEN: Final = ("origin", "count", "most", "from_start")
_KEPT: Final = ("done", "is_midway", "state", "made", "fuel")


class Call(ctypes.Structure):
    """`origin` is the key for which the batch's first playout would have index 0."""

    _fields_ = tuple((name, ctypes.c_int64) for name in (*_GIVEN, *_KEPT))


def write(instrumented: Instrumented, *, has_pdep: bool, temps_on_heap: bool) -> Source:
    out, program = Assembly(), instrumented.program
    own, limbs = instrumented.own, limbs_of(program)
    expressions = Expressions(out, program, own, limbs, temps_on_heap=temps_on_heap)
    chance = Chance(out, expressions, "%state", has_pdep=has_pdep)
    Statements(out, expressions, chance).write(program.blocks)
    fuel, random_play = 20 + len(out.lines) // 16, RandomPlay(out, expressions, chance)
    for key, point in program.points.items():
        out.enter(f"decide{key}")
        random_play.decide(point, fuel)
    _Loop(out, instrumented, expressions, chance).write(fuel)
    pointers = (f"ptr noalias %{name}" for name in ("call", "start", "rows", "shared", "temps"))
    source = out.module(
        *expressions.tables(), out.function(NAME, ", ".join(pointers)), counting.write()
    )
    return Source(source, len(out.lines), len(expressions.temps) * temps_on_heap)


class _Loop:
    def __init__(
        self, out: Assembly, instrumented: Instrumented, expressions: Expressions, chance: Chance
    ) -> None:
        self._out, self._expressions, self._chance = out, expressions, chance
        self._program, self._own = instrumented.program, instrumented.own

    def write(self, fuel: int) -> None:
        self._entry()
        self._next()
        self._resume()
        self._ended(fuel)
        self._exits()

    def _entry(self) -> None:
        out = self._out
        out.enter("entry")
        for name in _GIVEN:
            out.emit(f"%{name} = load i64, ptr {self._field(name)}")
        for name in _KEPT:
            out.store(out.variable(name), out.load(self._field(name)))
        for name in ("turns", "work", "chosen", "site"):
            out.store(out.variable(name), 0)
        out.jump_if(out.compare("eq", out.load("%is_midway"), 0), "next")
        self._find_row()
        out.jump("resume")

    def _next(self) -> None:
        out = self._out
        out.enter("next")
        out.jump_if(out.compare("sge", out.load("%done"), "%count"), "finished", rarely=True)
        out.jump_if(out.compare("slt", out.load("%fuel"), 0), "rest", rarely=True)
        size = self._own * self._expressions.limbs * 8
        arguments = ("ptr", self._find_row()), ("ptr", "%start"), (I64, size), ("i1", 0)
        out.call("void", "llvm.memcpy.p0.p0.i64", *arguments)
        self._chance.start("%origin", out.load("%done"))
        for name in ("%made", "%turns", "%work"):
            out.store(name, 0)
        out.branch(out.compare("ne", "%from_start", 0), f"block{self._program.start}", "resume")

    def _resume(self) -> None:
        out = self._out
        out.enter("resume")
        cases = " ".join(f"i64 {key}, label %decide{key}" for key in self._program.points)
        point = self._expressions.number(ir.Slot(ir.POINT))
        out.end(f"switch i64 {point}, label %ended [{cases}]")

    def _ended(self, fuel: int) -> None:
        out, expressions = self._out, self._expressions
        out.enter("ended")
        last = out.element(out.load("%row", "ptr"), self._own, expressions.cell)
        out.store(last, expressions.widen(out.load("%made")), expressions.word)
        out.add_to("%done", 1)
        out.add_to("%fuel", -fuel)
        out.jump("next")

    def _exits(self) -> None:
        out = self._out
        for label, is_midway in (("pause", 1), ("rest", 0)):
            out.enter(label)
            out.store("%is_midway", is_midway)
            for name in _KEPT:
                out.store(self._field(name), out.load(f"%{name}"))
            out.end(f"ret i64 {PAUSED}")
        out.enter("finished")
        out.end(f"ret i64 {FINISHED}")
        out.enter("failed")
        out.end(f"ret i64 {out.load('%site')}")

    def _field(self, name: str) -> str:
        return self._out.element("%call", getattr(Call, name).offset, "i8")

    def _find_row(self) -> str:
        out = self._out
        first = out.op("mul", out.load("%done"), self._own + 1)
        row = out.element("%rows", first, self._expressions.cell)
        out.store(out.variable("row", "ptr"), row, "ptr")
        return row
