"""The IR's expressions as LLVM instructions.

Every one is made safe for any operands: indexes are clamped, shifts are kept in range, and no
division traps. So no program can crash the process, and a `Select` can work out both of its sides
in place of a branch.
"""

from typing import Final

from trickrules import ir
from trickrules.backends.native.arithmetic import Arithmetic
from trickrules.backends.native.assembly import Assembly, Value
from trickrules.backends.words import LIMB_BITS
from trickrules.ir.program import Program

_COMPARISONS: Final = {"lt": "slt", "le": "sle", "eq": "eq", "ne": "ne"}


class Expressions(Arithmetic):
    """Reads the position at the address in `%row`, and any slots from `own` on at `%shared`."""

    def __init__(
        self, out: Assembly, program: Program, own: int, limbs: int, *, temps_on_heap: bool
    ) -> None:
        super().__init__(out, limbs)
        self._own, self._tables = own, program.tables
        self._temps_on_heap = temps_on_heap
        self._used_tables: set[int] = set()
        self.temps: dict[int, int] = {}

    def tables(self) -> list[str]:
        """Each starts with a copy of its last entry, which is the one for index -1."""
        lines = []
        for number in sorted(self._used_tables):
            table = self._tables[number] or (0,)
            entries = ", ".join(f"{self.word} {int(entry)}" for entry in (table[-1], *table))
            kind = f"[{len(table) + 1} x {self.word}]"
            lines.append(f"@table{number} = private unnamed_addr constant {kind} [{entries}]")
        return lines

    def number(self, expression: ir.Expr) -> Value:
        return self.narrow(self.value(expression))

    def test(self, expression: ir.Expr) -> str:
        """Whether an expression is not zero, as an `i1`."""
        out = self._out
        match expression:
            case ir.Op("not", (operand,)):
                return out.op("xor", self.test(operand), 1, "i1")
            case ir.Op(name, (left, right)) if name in _COMPARISONS:
                operands = self.value(left), self.value(right)
                return out.compare(_COMPARISONS[name], *operands, self.word)
        return out.compare("ne", self.value(expression), 0, self.word)

    def address(self, place: ir.Temp | ir.Slot) -> str:
        out = self._out
        if isinstance(place, ir.Temp):
            number = self.temps.setdefault(place.number, len(self.temps))
            if self._temps_on_heap:
                return out.element("%temps", number, self.cell)
            return out.variable(f"t{number}", self.word)
        if place.index >= self._own:
            return out.element("%shared", place.index - self._own, self.cell)
        first = out.element(out.load("%row", "ptr"), place.index, self.cell)
        if place.offset is None:
            return first
        offset = out.intrinsic("umin", self.number(place.offset), self._own - 1 - place.index)
        return out.element(first, offset, self.cell)

    def value(self, expression: ir.Expr) -> Value:
        out, word = self._out, self.word
        match expression:
            case ir.Const(value):
                return self._wrapped(value)
            case ir.Chosen():
                return self.widen(out.load("%chosen"))
            case ir.Temp() | ir.Slot():
                return out.load(self.address(expression), word)
            case ir.Lookup(table, index):
                self._used_tables.add(table)
                place = out.op("add", self.number(index), 1)
                place = out.intrinsic("umin", place, len(self._tables[table]))
                return out.load(out.element(f"@table{table}", place, word), word)
            case ir.Select(condition, then, otherwise):
                test = self.test(condition)
                return out.select(test, self.value(then), self.value(otherwise), word)
            case ir.Op(name, _) if name == "not" or name in _COMPARISONS:
                return out.cast("zext", self.test(expression), "i1", word)
            case ir.Op(name, operands):
                return self._operation(name, *map(self.value, operands))
        raise AssertionError(expression)

    def _operation(self, name: str, left: Value, right: Value = 0) -> Value:
        out, word = self._out, self.word
        match name:
            case "add" | "sub" | "and" | "or" | "xor":
                return out.op(name, left, right, word)
            case "mul":
                return self.widen(out.op(name, self.narrow(left), self.narrow(right)))
            case "div" | "mod":
                quotient, remainder = self.divide(self.narrow(left), self.narrow(right))
                return self.widen(quotient if name == "div" else remainder)
            case "min" | "max":
                return out.intrinsic(f"s{name}", left, right, kind=word)
            case "either":
                return out.select(out.compare("ne", left, 0, word), left, right, word)
            case "without":
                return out.op("and", left, out.op("xor", right, -1, word), word)
            case "shl":
                return self.shift("shl", left, right)
            case "bit":
                return self.shift("shl", 1, left)
            case "has":
                return out.op("and", self.shift("lshr", left, right), 1, word)
            case "count":
                return out.intrinsic("ctpop", left, kind=word)
            case "low":
                return self.lowest(left)
        raise AssertionError(name)

    def _wrapped(self, value: int) -> int:
        half = 1 << LIMB_BITS * self.limbs - 1
        return (value + half) % (2 * half) - half
