"""Short ways to write IR by hand, for what rewrites a program."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Final, TypeAlias

from trickrules import ir
from trickrules.ir.program import Program

Term: TypeAlias = ir.Expr | int
Statements: TypeAlias = Iterable[ir.Statement]

_MOST_UNROLLED: Final = 48


def expr(term: Term) -> ir.Expr:
    return ir.Const(term) if isinstance(term, int) else term


def op(name: str, *terms: Term) -> ir.Expr:
    operands = tuple(map(expr, terms))
    known = [each.value for each in operands if isinstance(each, ir.Const)]
    if len(known) == len(operands):
        return ir.Const(int(ir.OPERATORS[name](*known)))
    if name in ("add", "or") and known == [0]:
        return next(each for each in operands if not isinstance(each, ir.Const))
    return ir.Op(name, operands)


def union(terms: Iterable[Term]) -> ir.Expr:
    return reduce(lambda all, term: op("or", all, term), terms, expr(0))


def select(condition: Term, then: Term, otherwise: Term) -> ir.Expr:
    if isinstance(test := expr(condition), ir.Const):
        return expr(then if test.value else otherwise)
    return ir.Select(test, expr(then), expr(otherwise))


def slot(first: int, offset: Term = 0) -> ir.Slot:
    match expr(offset):
        case ir.Const(value):
            return ir.Slot(first + value)
        case ir.Op("add", (ir.Const(value), rest)):
            return ir.Slot(first + value, rest)
        case other:
            return ir.Slot(first, other)


def put(target: ir.Slot | ir.Temp, value: Term) -> ir.Set:
    return ir.Set(target, expr(value))


def update(target: ir.Slot | ir.Temp, name: str, value: Term) -> ir.Set:
    return put(target, op(name, target, value))


def when(condition: Term, then: Statements, otherwise: Statements = ()) -> ir.Block:
    if isinstance(test := expr(condition), ir.Const):
        return tuple(then if test.value else otherwise)
    arms = tuple(then), tuple(otherwise)
    return (ir.If(test, *arms),) if any(arms) else ()


class Additions:
    """The slots, tables and temporaries that a rewrite adds to a program."""

    def __init__(self, program: Program, first_slot: int) -> None:
        self.size = first_slot
        self.tables = list(program.tables)
        every = (s for block in program.blocks.values() for s in ir.statements(block))
        targets = (s.target for s in every if isinstance(s, ir.Set | ir.Checked | ir.Draw))
        self._last_temp = max((t.number for t in targets if isinstance(t, ir.Temp)), default=0)

    def slots(self, count: int) -> int:
        self.size += count
        return self.size - count

    def temp(self) -> ir.Temp:
        self._last_temp += 1
        return ir.Temp(self._last_temp)

    def lookup(self, entries: Sequence[int], index: Term) -> ir.Expr:
        table, place = tuple(entries), expr(index)
        if isinstance(place, ir.Const):
            return ir.Const(table[place.value])
        if len(set(table)) == 1:
            return ir.Const(table[0])
        if table not in self.tables:
            self.tables.append(table)
        return ir.Lookup(self.tables.index(table), place)

    def each(self, members: Term, body: Callable[[ir.Expr], Statements]) -> ir.Block:
        """A loop over the members of a set."""
        left, member = self.temp(), self.temp()
        inside = tuple(body(member))
        top = when(op("not", left), [ir.Break()])
        take = put(member, op("low", left)), update(left, "xor", op("bit", member))
        return (put(left, members), ir.Loop((*top, *take, *inside))) if inside else ()

    def clear(self, slots: range) -> ir.Block:
        if len(slots) <= _MOST_UNROLLED:
            return tuple(put(slot(index), 0) for index in slots)
        left = self.temp()
        top = when(op("not", left), [ir.Break()])
        body = (*top, update(left, "sub", 1), put(slot(slots.start, left), 0))
        return put(left, len(slots)), ir.Loop(body)
