"""A game's code as routines call it, and the choice of engine behind both."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ParamSpec, Self, TypeVar

from attrs import frozen

from trickrules import _extras, ir
from trickrules.backends.batch import Engine
from trickrules.backends.python import runner
from trickrules.backends.routines.basics import Dice, Rows, Runner, Words, clear, copy
from trickrules.backends.words import Packed, PackedRows, limbs_of
from trickrules.errors import RuleFailure
from trickrules.ir.program import Program

_P = ParamSpec("_P")
_R = TypeVar("_R")


@frozen
class Workshop:
    """An engine and a width of word. All that one routine is given must come from equal ones."""

    engine: Engine
    limbs: int

    @classmethod
    def of(cls, engine: Engine, *programs: Program) -> Self:
        """Raises `MissingExtra` if the engine is native and llvmlite is not installed."""
        if engine == "native":
            _extras.require("fast", "llvmlite")
        return cls(engine, max(map(limbs_of, programs)))

    def bind(self, routine: Callable[_P, _R]) -> Callable[_P, _R]:
        """A function, or a record's bound method, as it runs on this engine."""
        if self.engine == "python":
            return routine
        from trickrules.backends.native import calling

        return calling.bind(routine, self.limbs)

    def compile(self, method: Callable[..., object], record: type) -> None:
        """Make a record's method ready for `bind`, before there is a record to bind it to."""
        if self.engine == "native":
            from trickrules.backends.native import calling

            calling.prepare(method, record, self.limbs)

    def words(self, values: Sequence[int]) -> Words:
        return list(values) if self.engine == "python" else Packed.of(values, self.limbs)

    def zeros(self, count: int) -> Words:
        return [0] * count if self.engine == "python" else Packed.zeros(count, self.limbs)

    def rows(self, count: int, each: Sequence[int]) -> Rows:
        if self.engine == "python":
            return [list(each) for _ in range(count)]
        if not any(each):
            return PackedRows(Packed.zeros(count * len(each), self.limbs), len(each))
        return PackedRows(Packed.of([*each] * count, self.limbs), len(each))

    def machine(
        self, program: Program, probes: Iterable[int] = (), *, optimize: bool = True
    ) -> "Machine":
        """Compile the start of a program, its moves, and any other blocks that are to be run.

        Without `optimize`, machine code is ready in a fifth of the time, and runs more slowly.
        """
        offers = (offer.block for point in program.points.values() for offer in point.offers)
        entries = list(dict.fromkeys((program.start, *offers, *probes)))
        if self.engine == "python":
            run, blank, address = _in_python(program, entries), runner.blank(program), 0
        else:
            from trickrules.backends.native.stepping import Step

            run = step = Step(program, entries, self.limbs, optimize=optimize)
            blank, address = [0] * step.width, step.address
        return Machine(address, run, program.size, program.start, program, self, blank)


@frozen(eq=False)
class Machine(Runner):
    """Runs a program's blocks on *rows*: a position's `size` slots, then some for the engine.

    It keeps nothing between calls, so threads may share it. Events and notes are skipped.
    """

    size: int
    start: int
    program: Program
    workshop: Workshop
    _blank: list[Any]

    def begin(self, row: Words, dice: Dice) -> int:
        """Start a new match in a row. The result is as for `run`."""
        clear(row, 0, self.size)
        return self.run(row, self.start, 0, dice)

    def row(self, position: Sequence[int] = ()) -> Words:
        """A new row, which begins with a position's slots, if any are given."""
        if self.workshop.engine == "python":
            return [*position, *self._blank[len(position) :]]
        row = self.workshop.zeros(max(len(self._blank), len(position)))
        if position:
            copy(row, 0, self.workshop.words(position), 0, len(position))
        return row

    def rows(self, count: int) -> Rows:
        return self.workshop.rows(count, self._blank)

    def position(self, row: Words) -> list[int]:
        """A copy of a row's slots."""
        if isinstance(row, Packed):
            return row.read(0, self.size)
        assert isinstance(row, list)
        return row[: self.size]

    def failure(self, site: int) -> RuleFailure:
        return RuleFailure(self.program.sites[site].diagnostic())


class _Failed(Exception):
    """Its argument is the site."""


def _in_python(program: Program, entries: list[int]) -> Callable[[Words, int, int, Dice], int]:
    code = runner.Code(program, entries, names={"fail": _Failed})

    def run(row: Any, block: int, chosen: int, dice: Dice) -> int:
        try:
            code.run(block, row, dice, chosen)
        except _Failed as failure:
            return int(failure.args[0])
        return ir.NONE

    return run
