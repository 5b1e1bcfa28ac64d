"""What routines do with numbers and arrays, and what `routines.basics` does, as instructions."""

import ast
import math
import struct
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any, Final

from trickrules.backends.native.arithmetic import Arithmetic
from trickrules.backends.native.assembly import I64, Assembly, Value
from trickrules.backends.native.chance import Chance
from trickrules.backends.native.shapes import (
    ELEMENTS,
    FLOAT,
    INT,
    NONE,
    ROWS,
    WORD,
    WORDS,
    Shape,
    Typed,
    layout,
)
from trickrules.backends.routines import basics
from trickrules.backends.routines.basics import Dice
from trickrules.backends.words import LIMB_BITS, signed

_DOUBLE: Final = "double"
_NOTHING: Final = Typed(NONE, "")
_WIDER: Final = (INT, WORD, FLOAT)
_WHOLE: Final = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_FLOATING: Final = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_COMPARISONS: Final = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}
_CELLS: Final = {"q": (I64, 8), "B": ("i8", 1), "d": (_DOUBLE, 8), "f": ("float", 4)}
"""An element's type in memory, and its size."""


class Unsupported(Exception):
    """Something that a routine may not do. `translation` adds where."""


def constant(value: Any) -> Typed:
    if isinstance(value, float):
        return Typed(FLOAT, f"0x{struct.pack('>d', value).hex()}")
    if isinstance(value, int) and value == signed(value):
        return Typed(INT, int(value))
    raise Unsupported(f"{value!r} is neither a float nor a number of 64 bits")


class Primitives:
    def __init__(self, out: Assembly, limbs: int, *, has_pdep: bool) -> None:
        self._out, self._limbs = out, limbs
        self._words, self._narrow = Arithmetic(out, limbs), Arithmetic(out, 1)
        self._chance = partial(Chance, out, self._words, has_pdep=has_pdep)

    def kind(self, shape: Shape) -> str:
        return shape.llvm(self._limbs)

    def to(self, shape: Shape, given: Typed) -> Value:
        """A value as a type that holds it whole."""
        if given.shape == shape:
            return given.value
        if (given.shape, shape) == (INT, WORD):
            return self._words.widen(given.value)
        if (given.shape, shape) == (INT, FLOAT):
            return self._out.cast("sitofp", given.value, I64, _DOUBLE)
        raise Unsupported(f"this needs {shape.name}, and is {given.shape.name}")

    def common(self, *shapes: Shape) -> Shape:
        if len(set(shapes)) > 1 and not set(shapes) <= set(_WIDER):
            raise Unsupported(f"{' and '.join(shape.name for shape in shapes)} do not mix")
        return max(shapes, key=lambda shape: shape in _WIDER and _WIDER.index(shape))

    def flag(self, test: Value) -> Typed:
        return Typed(INT, self._out.cast("zext", test, "i1", I64))

    def truth(self, given: Typed) -> Value:
        return self.compare(ast.NotEq(), given, constant(0))

    def compare(self, operator: ast.cmpop, left: Typed, right: Typed) -> Value:
        shape = self.common(INT, left.shape, right.shape)
        if type(operator) not in _COMPARISONS:
            raise Unsupported("only numbers can be compared")
        whole, floating = _COMPARISONS[type(operator)]
        name = f"fcmp {floating}" if shape == FLOAT else f"icmp {whole}"
        return self._out.op(name, self.to(shape, left), self.to(shape, right), self.kind(shape))

    def binary(self, operator: ast.operator, left: Typed, right: Typed) -> Typed:
        out, name = self._out, type(operator)
        shape = self.common(FLOAT if name is ast.Div else INT, left.shape, right.shape)
        first, second, kind = self.to(shape, left), self.to(shape, right), self.kind(shape)
        if name in (names := _FLOATING if shape == FLOAT else _WHOLE):
            return Typed(shape, out.op(names[name], first, second, kind))
        if shape != FLOAT and name is ast.LShift:
            words = self._words if shape == WORD else self._narrow
            return Typed(shape, words.shift("shl", first, second))
        if shape != FLOAT and name is ast.RShift:
            most = LIMB_BITS * shape.cells(self._limbs) - 1
            distance = out.intrinsic("umin", second, most, kind=kind)
            return Typed(shape, out.op("ashr", first, distance, kind))
        if shape == INT and name is ast.Mult:
            return Typed(INT, out.op("mul", first, second))
        if shape == INT and name in (ast.FloorDiv, ast.Mod):
            return Typed(INT, self._narrow.divide(first, second)[name is ast.Mod])
        raise Unsupported(f"{name.__name__} does not work on {shape.name}")

    def negate(self, given: Typed) -> Typed:
        if given.shape == FLOAT:
            return Typed(FLOAT, self._out.value(f"fneg double {given.value}"))
        if isinstance(given.value, int):
            return Typed(given.shape, -given.value)
        return self.binary(ast.Sub(), constant(0), given)

    # Memory

    def field(self, record: Typed, name: str) -> Typed | None:
        fields = layout(record.shape.record, self._limbs) if record.shape.record else {}
        return self.cell(record.value, *fields[name]) if name in fields else None

    def cell(self, base: Value, shape: Shape, cell: int) -> Typed:
        """Part of a record, which never changes while a routine runs."""
        address = self._out.element(base, cell)
        load = f"load {self.kind(shape)}, ptr {address}, align 8, !invariant.load !0"
        return Typed(shape, self._out.value(load))

    def read(self, array: Typed, index: Typed) -> Typed:
        out, name = self._out, array.shape.name
        if array.shape == ROWS:
            width = self._part(array, 2)
            first = out.op("mul", self._clamped(array, index), width)
            address = out.element(self._part(array, 0), first, self._words.cell)
            return Typed(WORDS, out.array(address, width))
        kind, size = self._stored(array)
        value = out.load(self._element(array, self._clamped(array, index)), kind, min(size, 8))
        shape = ELEMENTS[name]
        return Typed(
            shape, out.cast("fpext" if name == "f" else "zext", value, kind, self.kind(shape))
        )

    def write(self, array: Typed, index: Typed, given: Typed) -> None:
        out, name = self._out, array.shape.name
        (kind, size), shape = self._stored(array), ELEMENTS[name]
        cast = "fptrunc" if name == "f" else "trunc"
        value = out.cast(cast, self.to(shape, given), self.kind(shape), kind)
        out.store(self._element(array, self._clamped(array, index)), value, kind, min(size, 8))

    def _stored(self, array: Typed) -> tuple[str, int]:
        if array.shape.name not in ELEMENTS:
            raise Unsupported(f"{array.shape.name} is not an array of numbers")
        return _CELLS.get(array.shape.name, (self._words.word, 8 * self._limbs))

    def _part(self, array: Typed, index: int) -> Value:
        return self._out.value(f"extractvalue {self.kind(array.shape)} {array.value}, {index}")

    def _element(self, array: Typed, index: Value) -> Value:
        return self._out.element(self._part(array, 0), index, f"[{self._stored(array)[1]} x i8]")

    def _clamped(self, array: Typed, index: Typed) -> Value:
        last = self._out.intrinsic("usub.sat", self._part(array, 1), 1)
        return self._out.intrinsic("umin", self._int(index).value, last)

    def _span(self, array: Typed, start: Typed, count: Value) -> tuple[Value, Value]:
        """The address of an element, and as much of a count as fits from there on."""
        out, length = self._out, self._part(array, 1)
        first = out.intrinsic("umin", self.to(INT, start), length)
        fitting = out.intrinsic("umin", count, out.op("sub", length, first))
        return self._element(array, first), fitting

    # Calls

    def functions(self) -> Mapping[object, Callable[..., Typed]]:
        out = self._out
        return {
            int: self._int,
            float: lambda given: Typed(FLOAT, self.to(FLOAT, given)),
            bool: lambda given: self.flag(self.truth(given)),
            len: lambda array: Typed(INT, self._part(array, 1)),
            min: lambda *given: reduce(partial(self._first_unless, ast.Lt()), given),
            max: lambda *given: reduce(partial(self._first_unless, ast.Gt()), given),
            abs: lambda given: self._first_unless(ast.Gt(), given, self.negate(given)),
            int.bit_count: lambda mask: Typed(INT, self._chance("").count(self.to(WORD, mask))),
            math.exp: partial(self._math, "llvm.exp.f64"),
            math.log: partial(self._math, "llvm.log.f64"),
            math.log1p: partial(self._math, "log1p"),
            math.sqrt: partial(self._math, "llvm.sqrt.f64"),
            signed: lambda given: Typed(INT, self.to(INT, given)),
            basics.bit: lambda index: Typed(
                WORD, self._words.shift("shl", 1, self.to(WORD, index))
            ),
            basics.low: lambda mask: self._lowest(self.to(WORD, mask)),
            basics.nth: lambda mask, index: self._lowest(
                self._chance("").nth_bit(self.to(WORD, mask), self.to(INT, index))
            ),
            basics.mix: lambda given: Typed(INT, self._chance("").mix(self.to(INT, given))),
            basics.copy: self._copy,
            basics.clear: self._clear,
            basics.unpack: self._unpack,
            basics.Runner.run: self._run,
            Dice.start: self._start,
            Dice.save: lambda dice: Typed(INT, out.load(dice.value)),
            Dice.load: self._load,
            Dice.below: lambda dice, size: Typed(
                INT, self._chance(dice.value).below(self.to(INT, size))
            ),
            Dice.fraction: self._fraction,
            Dice.pick: self._pick,
        }

    def _run(self, machine: Typed, row: Typed, block: Typed, chosen: Typed, dice: Typed) -> Typed:
        """The code's address is the record's first field."""
        out = self._out
        address = out.cast("inttoptr", self.cell(machine.value, INT, 0).value, I64, "ptr")
        slots = self._part(Typed(WORDS, self.to(WORDS, row)), 0)
        numbers = ((I64, self.to(INT, number)) for number in (block, chosen))
        return Typed(INT, out.invoke(I64, address, ("ptr", slots), *numbers, ("ptr", dice.value)))

    def _int(self, given: Typed) -> Typed:
        if given.shape == FLOAT:
            return Typed(
                INT, self._out.call(I64, "llvm.fptosi.sat.i64.f64", (_DOUBLE, given.value))
            )
        return Typed(
            INT, self._words.narrow(given.value) if given.shape == WORD else self.to(INT, given)
        )

    def _first_unless(self, operator: ast.cmpop, first: Typed, second: Typed) -> Typed:
        shape, test = self.common(first.shape, second.shape), self.compare(operator, second, first)
        values = self.to(shape, second), self.to(shape, first)
        return Typed(shape, self._out.select(test, *values, self.kind(shape)))

    def _math(self, name: str, given: Typed) -> Typed:
        return Typed(FLOAT, self._out.call(_DOUBLE, name, (_DOUBLE, self.to(FLOAT, given))))

    def _lowest(self, mask: Value) -> Typed:
        return Typed(INT, self._words.narrow(self._words.lowest(mask)))

    def _copy(self, target: Typed, at: Typed, source: Typed, start: Typed, count: Typed) -> Typed:
        self.to(target.shape, source)
        to, fitting = self._span(target, at, self.to(INT, count))
        origin, fitting = self._span(source, start, fitting)
        size = self._out.op("mul", fitting, self._stored(target)[1])
        arguments = ("ptr", to), ("ptr", origin), (I64, size), ("i1", 0)
        self._out.call("void", "llvm.memmove.p0.p0.i64", *arguments)
        return _NOTHING

    def _clear(self, target: Typed, start: Typed, count: Typed) -> Typed:
        to, fitting = self._span(target, start, self.to(INT, count))
        size = self._out.op("mul", fitting, self._stored(target)[1])
        self._out.call("void", "llvm.memset.p0.i64", ("ptr", to), ("i8", 0), (I64, size), ("i1", 0))
        return _NOTHING

    def _unpack(self, target: Typed, at: Typed, source: Typed, count: Typed) -> Typed:
        """32 bits at a time as vectors, and then the rest one by one."""
        out = self._out
        if (target.shape.name, source.shape.name) != ("f", "q"):
            raise Unsupported("bits are unpacked from Ints into Singles")
        to, fitting = self._span(target, at, self.to(INT, count))
        done = out.variable(f"unpacked.{out.label()}")
        out.store(done, 0)
        for width in (32, 1):
            top, end, whole = out.label(), out.label(), f"<{width} x i32>"
            out.enter(top)
            first = out.load(done)
            out.jump_if(out.compare("ugt", out.op("add", first, width), fitting), end)
            word = self.read(source, Typed(INT, out.op("lshr", first, 6))).value
            piece = out.cast("trunc", out.op("lshr", word, out.op("and", first, 63)), I64, "i32")
            one = out.value(f"insertelement {whole} poison, i32 {piece}, i32 0")
            each = out.value(
                f"shufflevector {whole} {one}, {whole} poison, {whole} zeroinitializer"
            )
            places = f"<{', '.join(f'i32 {1 << index}' for index in range(width))}>"
            flags = out.compare("eq", out.op("and", each, places, whole), places, whole)
            kind = f"<{width} x float>"
            numbers = out.cast("uitofp", flags, f"<{width} x i1>", kind)
            out.store(out.element(to, first, "float"), numbers, kind, 4)
            out.add_to(done, width)
            out.jump(top)
            out.enter(end)
        return _NOTHING

    def _start(self, dice: Typed, key: Typed, index: Typed) -> Typed:
        self._chance(dice.value).start(self.to(INT, key), self.to(INT, index))
        return _NOTHING

    def _load(self, dice: Typed, state: Typed) -> Typed:
        self._out.store(dice.value, self.to(INT, state))
        return _NOTHING

    def _fraction(self, dice: Typed) -> Typed:
        top = self._out.op("lshr", self._chance(dice.value).next(), 11)
        return self.binary(ast.Mult(), Typed(INT, top), constant(2.0**-53))

    def _pick(self, dice: Typed, mask: Typed, count: Typed) -> Typed:
        chance = self._chance(dice.value)
        return Typed(WORD, chance.draw(self.to(WORD, mask), self.to(INT, count)))
