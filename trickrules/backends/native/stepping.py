"""The function that runs a program from one block to the next decision, with no policy in it.

    int64 run(word *row, int64 block, int64 chosen, int64 *dice)

The result is `ir.NONE`, or the site of a failure. Any temporaries on the heap follow the slots.
"""

import ctypes
from collections.abc import Sequence
from functools import partial
from typing import Final

from trickrules import ir
from trickrules.backends.native import jit
from trickrules.backends.native.assembly import Assembly, Source
from trickrules.backends.native.chance import Chance
from trickrules.backends.native.expressions import Expressions
from trickrules.backends.native.statements import Statements
from trickrules.backends.routines.basics import Dice, Words
from trickrules.backends.words import Packed, address_of
from trickrules.ir.program import Program, reachable

_NAME: Final = "run"
_RUN: Final = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)


class Step:
    """The code is at `address` for as long as this object lives."""

    def __init__(
        self, program: Program, entries: Sequence[int], limbs: int, *, optimize: bool
    ) -> None:
        target = jit.host()
        write = partial(_write, program, entries, limbs, target.has_pdep)
        self._library, temps = jit.game_library(write, target, optimize=optimize)
        self.width, self.address = program.size + temps, self._library.address(_NAME)
        self._run = _RUN(self.address)

    def __call__(self, row: Words, block: int, chosen: int, dice: Dice) -> int:
        assert isinstance(row, Packed) and len(row) >= self.width
        return int(self._run(row.address, block, chosen, address_of(dice.cell)))


def _write(
    program: Program, entries: Sequence[int], limbs: int, has_pdep: bool, *, temps_on_heap: bool
) -> Source:
    out = Assembly()
    expressions = Expressions(out, program, program.size, limbs, temps_on_heap=temps_on_heap)
    out.enter("entry")
    out.emit(f"%temps = getelementptr {expressions.cell}, ptr %slots, i64 {program.size}")
    out.store(out.variable("row", "ptr"), "%slots", "ptr")
    out.store(out.variable("chosen"), "%element")
    for name in ("turns", "work", "fuel", "site"):
        out.store(out.variable(name), 0)
    cases = " ".join(f"i64 {key}, label %block{key}" for key in entries)
    out.end(f"switch i64 %block, label %ended [{cases}]")

    live = reachable(program.blocks, program.points, *entries)
    chance = Chance(out, expressions, "%dice", has_pdep=has_pdep)
    Statements(out, expressions, chance).write({key: program.blocks[key] for key in live})
    for key in program.points:
        out.enter(f"decide{key}")
    out.enter("ended")
    out.end(f"ret i64 {ir.NONE}")
    out.enter("failed")
    out.end(f"ret i64 {out.load('%site')}")
    run = out.function(_NAME, "ptr noalias %slots, i64 %block, i64 %element, ptr noalias %dice")
    source = out.module(*expressions.tables(), run)
    return Source(source, len(out.lines), len(expressions.temps) * temps_on_heap)
