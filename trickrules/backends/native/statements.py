"""The IR's blocks as LLVM instructions, all in one function.

The function provides the labels `ended`, `failed` and `decideN` for each decision, and variables:

- `%chosen` is the element of the move being made, and `%site` takes that of a failure.
- `%turns` and `%work` are the counts of `ir.Spend`.
- `%fuel` runs down with roughly each instruction in a loop.
"""

from collections.abc import Mapping
from typing import Final

from trickrules import _limits, ir
from trickrules.backends.native.assembly import I64, Assembly, Value
from trickrules.backends.native.chance import Chance
from trickrules.backends.native.expressions import Expressions

_MOST_PREDICATED: Final = 4
"""An `If` of so few assignments costs less to run in full than to mispredict."""


class Statements:
    def __init__(self, out: Assembly, expressions: Expressions, chance: Chance) -> None:
        self._out, self._expressions, self._chance = out, expressions, chance
        self._word = expressions.word
        self._loop_exits: list[str] = []
        self._failures: dict[int, None] = {}

    def write(self, blocks: Mapping[int, ir.Block]) -> None:
        out = self._out
        for key, block in blocks.items():
            out.enter(f"block{key}")
            self._block(block)
        for site in self._failures:
            out.enter(f"fail{site}")
            out.store("%site", site)
            out.jump("failed")

    def _block(self, block: ir.Block) -> None:
        for statement in block:
            self._statement(statement)

    def _statement(self, statement: ir.Statement) -> None:
        out, expressions = self._out, self._expressions
        match statement:
            case ir.Set(target, value):
                self._set(target, expressions.value(value))
            case ir.Checked():
                self._checked(statement)
            case ir.If():
                self._if(statement)
            case ir.Loop(body):
                self._loop(body)
            case ir.Break():
                out.jump(self._loop_exits[-1])
            case ir.Spend(turns, work, site):
                self._spend("%turns", turns, _limits.LOOP_TURNS, site)
                self._spend("%work", work, _limits.WORK, site)
            case ir.Draw(target, source, count):
                cards = self._chance.draw(expressions.value(source), expressions.number(count))
                self._set(target, cards)
            case ir.Goto(block):
                out.jump(f"block{block}")
            case ir.Ask(point):
                self._set(ir.Slot(ir.POINT), point)
                out.jump(f"decide{point}")
            case ir.Stop():
                out.jump("ended")
            case ir.Fail(site):
                out.jump(self._failure(site))

    def _set(self, target: ir.Temp | ir.Slot, value: Value) -> None:
        self._out.store(self._expressions.address(target), value, self._word)

    def _failure(self, site: int) -> str:
        self._failures[site] = None
        return f"fail{site}"

    def _checked(self, statement: ir.Checked) -> None:
        out, expressions = self._out, self._expressions
        left, right = expressions.number(statement.left), expressions.number(statement.right)
        if statement.name == "div":
            result = expressions.divide(left, right)[0]
            is_least = out.compare("eq", left, _limits.INT_MIN)
            overflows = out.op("and", is_least, out.compare("eq", right, -1), "i1")
        else:
            pair, name = "{i64, i1}", f"llvm.s{statement.name}.with.overflow.i64"
            both = out.call(pair, name, (I64, left), (I64, right))
            result, overflows = (out.value(f"extractvalue {pair} {both}, {i}") for i in (0, 1))
        out.jump_if(overflows, self._failure(statement.site), rarely=True)
        self._set(statement.target, expressions.widen(result))

    def _if(self, statement: ir.If) -> None:
        out = self._out
        test = self._expressions.test(statement.condition)
        inside = (*statement.then, *statement.otherwise)
        match statement:
            case ir.If(_, (ir.Fail(site),), ()):
                out.jump_if(test, self._failure(site), rarely=True)
            case _ if len(inside) <= _MOST_PREDICATED and all(type(s) is ir.Set for s in inside):
                self._predicated(test, statement.then)
                self._predicated(out.op("xor", test, 1, "i1"), statement.otherwise)
            case _:
                then, otherwise, join = out.label(), out.label(), out.label()
                out.branch(test, then, otherwise)
                for label, arm in ((then, statement.then), (otherwise, statement.otherwise)):
                    out.enter(label)
                    self._block(arm)
                    out.jump(join)
                if ir.falls_through((statement,)):
                    out.enter(join)

    def _predicated(self, test: Value, assignments: ir.Block) -> None:
        out, word = self._out, self._word
        for assignment in assignments:
            assert isinstance(assignment, ir.Set)
            new = self._expressions.value(assignment.value)
            address = self._expressions.address(assignment.target)
            out.store(address, out.select(test, new, out.load(address, word), word), word)

    def _loop(self, body: ir.Block) -> None:
        out = self._out
        top, done, first_line = out.label(), out.label(), len(out.lines)
        self._loop_exits.append(done)
        out.enter(top)
        self._block(body)
        if ir.falls_through(body):
            out.add_to("%fuel", first_line - len(out.lines))
            out.jump(top)
        self._loop_exits.pop()
        out.enter(done)

    def _spend(self, counter: str, amount: int, limit: int, site: int) -> None:
        out, amount = self._out, min(amount, limit + 1)
        if amount:
            is_over = out.compare("sgt", out.add_to(counter, amount), limit)
            out.jump_if(is_over, self._failure(site), rarely=True)
            out.add_to("%fuel", -amount)
