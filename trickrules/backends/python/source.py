"""Writes the IR out as Python source.

No text of a ruleset gets into it: only numbers, and in comments the ruleset's line numbers.
In every function `s` is the slots, `m` the host, `a` the chosen element and `p` the turn.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Final, NamedTuple

from attrs import evolve, frozen

from trickrules import _limits, ir
from trickrules.backends.journal import MOST_LOOSE_TURNS
from trickrules.ir.program import Program

_OPERATORS: Final = {
    "add": "({} + {})",
    "sub": "({} - {})",
    "mul": "({} * {})",
    "div": "({} // {})",
    "mod": "({} % {})",
    "min": "min({}, {})",
    "max": "max({}, {})",
    "either": "({} or {})",
    "and": "({} & {})",
    "or": "({} | {})",
    "xor": "({} ^ {})",
    "without": "({} & ~{})",
    "shl": "({} << {})",
    "bit": "bits[{}]",
    "has": "({} >> {} & 1)",
    "count": "({}).bit_count()",
    "low": "(((w := {}) & -w).bit_length() - 1)",
}
# These give a bool, and `True` must never stand for seat 1. So they are written only as tests.
_COMPARISONS: Final = {"lt": "<", "le": "<=", "eq": "==", "ne": "!="}
_IN_PLACE: Final = {"add": "+=", "sub": "-=", "and": "&=", "or": "|=", "xor": "^="}

# CPython refuses 21 nested loops or 100 levels of indentation, so deeper code is cut into parts.
_MOST_LOOPS: Final = 16
_MOST_INDENT: Final = 40
# Its compiler takes a hundred times a function's text in memory, so long code is cut up too.
_MOST_STATEMENTS: Final = 1000
_PART_ENDED: Final = 1
_PART_BROKE: Final = 2

# A jump costs a call, so small blocks are copied to where they are jumped to.
_INLINE_BUDGET: Final = 160
_LARGEST_SHARED: Final = 60
_LARGE_PROGRAM: Final = 4000


class Extras(NamedTuple):
    """The indexes of what this back end keeps after a position's slots."""

    turns: int
    work: int
    events: int
    secrets: int
    asides: int
    loose: int
    """Loop turns and decisions since the record was last packed."""
    host: int
    """For the host's own use."""
    end: int

    @classmethod
    def after(cls, size: int) -> "Extras":
        return cls(*range(size, size + len(cls._fields)))


@frozen
class _Where:
    indent: int = 1
    loops: int = 0
    inlined: tuple[int, ...] = ()

    def deeper(self, loops: int = 0) -> "_Where":
        return evolve(self, indent=self.indent + 1, loops=self.loops + loops)


class Writer:
    def __init__(self, program: Program, *, record: bool, observe: bool) -> None:
        self._program, self._record, self._observe = program, record, observe
        self._extras = Extras.after(program.size)
        self._steps = {name: number for number, name in enumerate(program.steps)}
        every = {key: list(ir.statements(block)) for key, block in program.blocks.items()}
        self._sizes = {key: len(found) for key, found in every.items()}
        self._callers = Counter(
            s.block for found in every.values() for s in found if isinstance(s, ir.Goto)
        )
        self._is_large = sum(self._sizes.values()) > _LARGE_PROGRAM
        self._functions: dict[str, list[str]] = {}
        self._lines: list[str] = []
        self._pending: list[int] = []
        self._budget = 0
        self._has_spent = False
        self._shares_temps = False

    def functions(self, entries: Iterable[int]) -> dict[str, str]:
        """The source of each function that these blocks need, by its name."""
        self._pending = list(entries)
        done: set[int] = set()
        for key in self._pending:
            if key not in done:
                done.add(key)
                self._function(key)
        return {name: "\n".join(lines) + "\n\n\n" for name, lines in self._functions.items()}

    def _function(self, key: int) -> None:
        block = self._program.blocks[key]
        self._begin(f"block_{key}", "s, m, a")
        self._budget = _INLINE_BUDGET
        self._has_spent = key in self._callers
        self._shares_temps = _needs_parts(block, _Where())
        if self._shares_temps:
            self._budget = 0
            self._lines.append("    t = {}")
        self._lines.append(f"    p = s[{ir.TURN}]")
        self._block(block, _Where(inlined=(key,)))

    def _begin(self, name: str, parameters: str) -> None:
        self._lines = self._functions[name] = [f"def {name}({parameters}):"]

    def _line(self, text: str, where: _Where) -> None:
        self._lines.append("    " * where.indent + text)

    def _block(self, block: ir.Block, where: _Where) -> None:
        if where.indent > _MOST_INDENT or where.loops > _MOST_LOOPS:
            self._part(block, where)
        elif len(block) > _MOST_STATEMENTS:
            for start in range(0, len(block), _MOST_STATEMENTS):
                self._part(block[start : start + _MOST_STATEMENTS], where)
        else:
            for statement in block:
                self._statement(statement, where)

    def _suite(self, block: ir.Block, where: _Where) -> None:
        start = len(self._lines)
        self._block(block, where)
        if all(line.lstrip().startswith("#") for line in self._lines[start:]):
            self._line("pass", where)

    def _part(self, block: ir.Block, where: _Where) -> None:
        name, lines = f"part_{len(self._functions)}", self._lines
        self._begin(name, "s, m, a, t")
        self._lines.append(f"    p = s[{ir.TURN}]")
        self._block(block, _Where())
        self._line(f"return {_PART_ENDED}", _Where())
        self._lines = lines
        self._line(f"w, p = {name}(s, m, a, t), s[{ir.TURN}]", where)
        if where.loops:
            self._line(f"if w == {_PART_BROKE}: break", where)
        self._line(f"if w != {_PART_ENDED}: return w", where)

    def _statement(self, statement: ir.Statement, where: _Where) -> None:
        text, extras = self._text, self._extras
        match statement:
            case ir.Set(ir.Slot(ir.TURN, None), value):
                self._line(f"s[{ir.TURN}] = p = {text(value)}", where)
            case ir.Set(target, ir.Op(name, (first, second))) if (
                first == target and name in _IN_PLACE
            ):
                self._line(f"{text(target)} {_IN_PLACE[name]} {text(second)}", where)
            case ir.Set(target, value):
                self._line(f"{text(target)} = {text(value)}", where)
            case ir.Checked(target, name, left, right, site):
                self._line(f"{text(target)} = {text(ir.Op(name, (left, right)))}", where)
                fits = f"{_limits.INT_MIN} <= {text(target)} <= {_limits.INT_MAX}"
                self._line(f"if not {fits}: raise fail({site})", where)
            case ir.If(condition, then, otherwise):
                self._line(f"if {self._test(condition)}:", where)
                self._suite(then, where.deeper())
                if otherwise:
                    self._line("else:", where)
                    self._suite(otherwise, where.deeper())
            case ir.Loop(body):
                self._has_spent |= any(isinstance(s, ir.Spend) for s in ir.statements(body))
                match body:
                    case ir.If(ir.Op("not", (more,)), (ir.Break(),), ()), *rest:
                        self._line(f"while {self._test(more)}:", where)
                        self._suite(tuple(rest), where.deeper(loops=1))
                    case _:
                        self._line("while True:", where)
                        self._suite(body, where.deeper(loops=1))
            case ir.Break():
                self._line("break" if where.loops else f"return {_PART_BROKE}", where)
            case ir.Spend(turns, work, site):
                self._has_spent = True
                counts = (
                    (extras.turns, turns, _limits.LOOP_TURNS),
                    (extras.work, work, _limits.WORK),
                )
                for slot, amount, limit in counts:
                    if amount:
                        self._line(f"s[{slot}] = w = s[{slot}] + {amount}", where)
                        self._line(f"if w > {limit}: raise fail({site})", where)
                if turns and self._record:
                    self._keep_the_record_short(where)
            case ir.Shuffle():
                self._line(f"{self._order} = m.shuffle(s)", where)
            case ir.Draw(target, source, count, pile):
                values = ", ".join(map(text, (source, count, pile)))
                self._line(f"{text(target)} = m.draw(s, {self._order}, {values})", where)
            case ir.Event() if self._record:
                self._event(statement, where)
            case ir.Dropped(site, slot, mask) if self._observe:
                self._line(f"m.observer.dropped({site}, {text(slot)}, {text(mask)})", where)
            case ir.Visit(site):
                self._line(f"# line {self._program.sites[site].span.line}", where)
                if self._observe:
                    self._line(f"m.observer.visit({site})", where)
            case ir.Goto(block):
                self._goto(block, where)
            case ir.Ask() | ir.Stop():
                if isinstance(statement, ir.Ask):
                    self._line(f"s[{ir.POINT}] = {statement.point}", where)
                    offers = self._program.points[statement.point].offers
                    # The cards run out, so the play of tricks need not be counted.
                    if self._record and any(o.kind is not ir.MoveKind.TRICK for o in offers):
                        self._keep_the_record_short(where)
                if self._has_spent:
                    self._line(f"s[{extras.turns}] = s[{extras.work}] = 0", where)
                self._line("return None", where)
            case ir.Fail(site):
                self._line(f"raise fail({site})", where)

    def _goto(self, key: int, where: _Where) -> None:
        block, size = self._program.blocks[key], self._sizes[key]
        is_cheap = self._callers[key] == 1 or (size <= _LARGEST_SHARED and not self._is_large)
        has_room = (
            size <= self._budget and len(where.inlined) < 12 and not _needs_parts(block, where)
        )
        if is_cheap and has_room and key not in where.inlined and not where.loops:
            self._budget -= size
            self._block(block, evolve(where, inlined=(*where.inlined, key)))
        else:
            self._pending.append(key)
            self._line(f"return block_{key}", where)

    def _keep_the_record_short(self, where: _Where) -> None:
        extras = self._extras
        record = f"s[{extras.events}], s[{extras.secrets}], s[{extras.asides}]"
        self._line(f"s[{extras.loose}] = w = s[{extras.loose}] + 1", where)
        self._line(f"if w > {MOST_LOOSE_TURNS}:", where)
        self._line(f"s[{extras.loose}], ({record}) = 0, shortened({record})", where.deeper())

    def _event(self, event: ir.Event, where: _Where) -> None:
        log, secrets = f"s[{self._extras.events}]", f"s[{self._extras.secrets}]"
        asides = f"s[{self._extras.asides}]"
        if event.kind is ir.EventKind.ASIDE:
            entry = ", ".join(map(self._text, event.values))
            self._line(f"{asides} = put_aside({asides}, {entry})", where)
            return
        if event.kind is ir.EventKind.ROUND_ENDED:
            self._line(f"{log}, {secrets} = with_result({log}, {secrets}, *as_seen(s))", where)
            return
        if event.kind is ir.EventKind.ROUND_STARTED and self._program.has_asides:
            self._line(f"{asides} = packed_asides({asides})", where)
        *values, last = (str(event.kind.value), *map(self._text, event.values))
        start = f"{log} = ({log}, {self._step(event)}, {', '.join(values)}"
        everyone = (2 << self._program.seat_count) - 1
        if event.kind is ir.EventKind.ROUND_STARTED:
            self._line(
                f"if {log}: {log}, {secrets} = packed({log}), packed_secrets({secrets})", where
            )
            self._line(f"s[{self._extras.loose}] = 0", where)
        if event.audience in (None, ir.Const(everyone)):
            self._line(f"{start}, {last})", where)
            return
        assert event.audience is not None
        audience = self._text(event.audience)
        if not isinstance(event.audience, ir.Const):
            self._line(f"if {audience} == {everyone}:", where)
            self._line(f"{start}, {last})", where.deeper())
            self._line("else:", where)
            where = where.deeper()
        self._line(f"{start}, ({secrets}[-1],))", where)
        self._line(f"{secrets} = confide({secrets}, {audience}, {last})", where)

    def _step(self, event: ir.Event) -> str:
        program = self._program
        names = program.plays if event.step is None else (event.step,)
        numbers = tuple(map(self._steps.__getitem__, names))
        return str(numbers[0]) if len(set(numbers)) == 1 else f"{numbers}[s[{program.play}]]"

    @property
    def _order(self) -> str:
        return "t[0]" if self._shares_temps else "order"

    def _test(self, condition: ir.Expr) -> str:
        """An expression of which only the truth matters."""
        match condition:
            case ir.Op(name, (left, right)) if name in _COMPARISONS:
                return f"({self._text(left)} {_COMPARISONS[name]} {self._text(right)})"
            case ir.Op("not", (operand,)):
                return f"(not {self._test(operand)})"
            case ir.Op("either", (first, second)):
                return f"({self._test(first)} or {self._test(second)})"
            case ir.Select(test, then, otherwise):
                return f"({self._test(then)} if {self._test(test)} else {self._test(otherwise)})"
            case ir.Op("has", (mask, index)):
                return f"({self._text(mask)} & bits[{self._text(index)}])"
        return self._text(condition)

    def _text(self, expression: ir.Expr) -> str:
        """An expression whose value is exactly an `int`."""
        text = self._text
        match expression:
            case ir.Const(value):
                return f"({value})" if value < 0 else str(value)
            case ir.Temp(number):
                return f"t[{number}]" if self._shares_temps else f"t{number}"
            case ir.Chosen():
                return "a"
            case ir.Slot(ir.TURN, None):
                return "p"
            case ir.Slot(index, None):
                return f"s[{index}]"
            case ir.Slot(index, offset):
                assert offset is not None
                return f"s[{index} + {text(offset)}]" if index else f"s[{text(offset)}]"
            case ir.Lookup(table, index):
                return f"table_{table}[{text(index)}]"
            case ir.Select(condition, then, otherwise):
                return f"({text(then)} if {self._test(condition)} else {text(otherwise)})"
            case ir.Op(name) if name in _COMPARISONS or name == "not":
                return f"(1 if {self._test(expression)} else 0)"
            case ir.Op(name, operands):
                return _OPERATORS[name].format(*map(text, operands))
        raise AssertionError(expression)


def _needs_parts(block: ir.Block, where: _Where) -> bool:
    """Whether a block written here would have to be cut into parts."""
    if where.indent > _MOST_INDENT or where.loops > _MOST_LOOPS or len(block) > _MOST_STATEMENTS:
        return True
    return any(
        _needs_parts(s.body, where.deeper(loops=1))
        if isinstance(s, ir.Loop)
        else isinstance(s, ir.If) and _needs_parts(s.then + s.otherwise, where.deeper())
        for s in block
    )
