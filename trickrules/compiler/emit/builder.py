"""Assembles blocks of IR, turning terms into plain statements and expressions on the way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import define

from trickrules import ir
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.changes import Changes
from trickrules.compiler.emit.terms import Temporary, Term
from trickrules.ir.pack import bits
from trickrules.ir.program import Site

_DEEPEST_EXPRESSION = 12
_LARGEST_UNROLLED = 160
_EVENT_WORK = 40
"""Events cost memory as well as time, so that a loop may record only so many."""


@define
class OpenLoop:
    """A loop being built. One that holds a decision is made of blocks, and left by a jump."""

    exit: int | None
    head: list[ir.Statement]
    """The statements that begin each turn."""


class Builder:
    """Statements go to the end of `body`, which is part of some block."""

    def __init__(self, reserved_slots: int, step: Callable[[], str | None] = str) -> None:
        """`step` gives the running step, as `ir.Event` has it."""
        self.size, self._step = reserved_slots, step
        self.body: list[ir.Statement] = []
        self.points: dict[int, ir.Point] = {}
        self.sites: dict[Site, int] = {}
        self.tables: dict[tuple[int, ...], int] = {}
        self.changes = Changes()
        self.terms_emitted = 0
        self._blocks: list[list[ir.Statement]] = []
        self._temps: dict[Temporary, ir.Expr] = {}
        self._temp_count = 0
        self._work = 0
        self._loops_built = 0

    def blocks(self) -> dict[int, ir.Block]:
        return {key: _frozen(body) for key, body in enumerate(self._blocks)}

    def site(self, site: Site) -> int:
        return self.sites.setdefault(site, len(self.sites))

    def slots(self, count: int = 1) -> int:
        self.size += count
        return self.size - count

    # Storage

    def variable(self, low: int, high: int, *, lasting: bool = False) -> Term:
        """A place for a value: a slot if it must outlast its block, or else a temporary."""
        if lasting:
            return terms.slot(self.slots(), low, high)
        place = terms.temp(low, high)
        self._temps[place.data] = self._new_temp()
        return place

    def hold(self, value: Term, *, lasting: bool = False) -> Term:
        """The value as it is now, whatever changes later."""
        if value.op in ("const", "chosen") and not (lasting and value.reads_state):
            return value
        place = self.variable(value.low, value.high, lasting=lasting)
        self.set(place, value)
        return place

    def set(self, place: Term, value: Term) -> None:
        source, target = self._all(value, place)
        assert isinstance(target, ir.Temp | ir.Slot)
        self.emit(ir.Set(target, source))
        if place.op == "slot":
            self.changes.note(place.data)

    def update(self, place: Term, name: str, value: Term) -> None:
        self.set(place, terms.op(name, place, value))

    # Statements

    def emit(self, statement: ir.Statement) -> None:
        self._work += 1
        self.body.append(statement)

    def event(self, kind: ir.EventKind, *values: Term, audience: Term | None = None) -> None:
        self._work += _EVENT_WORK
        if audience is None:
            self.emit(ir.Event(kind, tuple(self._all(*values)), None, self._step()))
        else:
            seats, *rest = self._all(audience, *values)
            self.emit(ir.Event(kind, tuple(rest), seats, self._step()))

    def narrow(self, mask: Term, kept: Term, slot: Term, site: Site) -> Term:
        """Go from one set of legal moves to a smaller one, noting the rule behind it."""
        kept = self.hold(kept)
        self.emit(ir.Dropped(self.site(site), *self._all(slot, terms.op("xor", mask, kept))))
        return kept

    def draw(self, source: Term, count: Term, pile: Term) -> Term:
        cards = self.variable(0, source.high)
        target = self._temps[cards.data]
        assert isinstance(target, ir.Temp)
        self._work += source.high.bit_length()
        self.emit(ir.Draw(target, *self._all(source, count, pile)))
        return cards

    def shuffle(self, cards: int) -> None:
        self._work += 10 * cards
        self.emit(ir.Shuffle())

    def fail_if(self, bad: Term, site: Callable[[], int]) -> None:
        if bad.constant != 0:
            self.branch(bad, lambda: self.emit(ir.Fail(site())))

    # Control

    def block(self) -> int:
        self._blocks.append([])
        return len(self._blocks) - 1

    def enter(self, block: int) -> None:
        self.body = self._blocks[block]

    def goto(self, block: int) -> None:
        self.emit(ir.Goto(block))

    def goto_if(self, test: Term, block: int) -> None:
        self.branch(test, lambda: self.goto(block))

    def proceed(self, block: int) -> None:
        self.goto(block)
        self.enter(block)

    def branch(
        self, test: Term, then: Callable[[], object], otherwise: Callable[[], object] = tuple
    ) -> None:
        """Build both arms, even for a constant test, so that both are checked."""
        condition = self.expression(test)
        outer, arms, ends = self.body, [], []
        for build in (then, otherwise):
            self.body = []
            arms.append(self.body)
            build()
            ends.append(self.body)
        self.body = outer
        if any(arm is not end for arm, end in zip(arms, ends, strict=True)):
            join = self.block()
            for end in ends:
                end.append(ir.Goto(join))
            self.enter(join)
        if isinstance(condition, ir.Const):
            outer.extend(arms[0] if condition.value else arms[1])
        else:
            outer.append(ir.If(condition, _frozen(arms[0]), _frozen(arms[1])))

    @contextmanager
    def loop(self, *, suspends: bool = False, times: int = 1) -> Iterator[OpenLoop]:
        """Repeat until `leave`. A loop that does not `spend` says how many `times` it can turn."""
        work, outer = self._work, self.body
        self._loops_built += 1
        if suspends:
            top, exit_block = self.block(), self.block()
            self.proceed(top)
            yield OpenLoop(exit_block, self.body)
            self.goto(top)
            self.enter(exit_block)
        else:
            self.body = []
            yield OpenLoop(None, self.body)
            outer.append(ir.Loop(_frozen(self.body)))
            self.body = outer
        self._work += (self._work - work) * (times - 1)

    def leave(self, loop: OpenLoop) -> None:
        self.emit(ir.Break() if loop.exit is None else ir.Goto(loop.exit))

    def leave_if(self, loop: OpenLoop, test: Term) -> None:
        self.branch(test, lambda: self.leave(loop))

    @contextmanager
    def spending(self, site: int, *, turns: int = 1) -> Iterator[None]:
        """Count one turn of a loop, and the work of the statements built inside."""
        body, index, work = self.body, len(self.body), self._work
        yield
        body.insert(index, ir.Spend(turns, self._work - work, site))
        self._work = work

    @contextmanager
    def each(
        self,
        mask: Term,
        pick: Callable[[Term], Term] = lambda rest: terms.op("low", rest),
        *,
        suspends: bool = False,
        counted: bool = False,
    ) -> Iterator[tuple[Term, OpenLoop]]:
        """Loop over a mask as it is now. `counted` promises that the body is `spending`."""
        width = max(mask.high.bit_length(), 1)
        rest = self.variable(0, (1 << width) - 1, lasting=suspends)
        self.set(rest, mask)
        with self.loop(suspends=suspends, times=1 if counted else width) as loop:
            self.leave_if(loop, terms.op("not", rest))
            element = self.variable(0, width - 1, lasting=suspends)
            self.set(element, pick(rest))
            self.update(rest, "xor", terms.op("bit", element))
            yield element, loop

    @contextmanager
    def counting(
        self, low: Term, high: Term, *, suspends: bool = False, times: int = 1
    ) -> Iterator[tuple[Term, OpenLoop]]:
        """Loop from `low` up to and including `high`, both as they are now."""
        upcoming = self.variable(low.low, max(high.high, low.high), lasting=suspends)
        self.set(upcoming, low)
        last = self.hold(high, lasting=suspends)
        more = self.variable(0, 1, lasting=suspends)
        self.set(more, terms.op("le", upcoming.within(low.low, low.high), last))
        with self.loop(suspends=suspends, times=times) as loop:
            self.leave_if(loop, terms.op("not", more))
            number = self.hold(upcoming.within(low.low, high.high), lasting=suspends)
            # Adding `more` rather than 1 cannot overflow at the top of the range.
            self.set(more, terms.op("lt", number, last))
            self.update(upcoming, "add", more)
            yield number, loop

    # Terms

    def expression(self, term: Term, depth: int = 0) -> ir.Expr:
        """Emit whatever statements a term needs, and return the expression that is left."""
        self._work += 1
        self.terms_emitted += 1
        if depth > _DEEPEST_EXPRESSION and term.args:
            return self._stored(self.expression(term))
        match term.op:
            case "const":
                return ir.Const(term.low)
            case "temp":
                return self._temps[term.data]
            case "chosen":
                return ir.Chosen()
            case "select":
                return self._select(term, depth + 1)
            case "guard":
                self.fail_if(term.args[0], lambda: term.data)
                return self.expression(term.args[1], depth)
            case "let":
                value = self._stored(self.expression(term.args[0]))
                with self._naming(term.data, value):
                    return self.expression(term.args[1], depth)
            case "lets":
                for name, part in zip(term.data, term.args, strict=False):
                    self._temps[name] = self._stored(self.expression(part))
                return self.expression(term.args[-1], depth)
            case "fold":
                return self._fold(term)
        args = [self.expression(arg, depth + 1) for arg in term.args]
        match term.op:
            case "slot" if args and isinstance(args[0], ir.Const):
                return ir.Slot(term.data + args[0].value)
            case "slot":
                return ir.Slot(term.data, *args)
            case "lookup":
                return ir.Lookup(self.tables.setdefault(term.data, len(self.tables)), args[0])
            case "checked":
                result = self._new_temp()
                self.emit(ir.Checked(result, term.data[0], args[0], args[1], term.data[1]))
                return result
        return ir.Op(term.op, tuple(args), self.site(term.data) if term.data else ir.NONE)

    def _all(self, *values: Term) -> list[ir.Expr]:
        return [self.expression(value) for value in values]

    def _select(self, term: Term, depth: int) -> ir.Expr:
        condition = self.expression(term.args[0], depth)
        outer, arms, values = self.body, [], []
        for side in term.args[1:]:
            self.body = []
            values.append(self.expression(side, depth))
            arms.append(self.body)
        self.body = outer
        if not any(arms):
            return ir.Select(condition, *values)
        result = self._new_temp()
        then, otherwise = (
            _frozen([*arm, ir.Set(result, value)]) for arm, value in zip(arms, values, strict=True)
        )
        self.emit(ir.If(condition, then, otherwise))
        return result

    def _fold(self, term: Term) -> ir.Expr:
        (element_name, total_name, site), (initial, step, *domain) = term.data, term.args
        total = self.variable(term.low, term.high)
        self.set(total, initial)
        if len(domain) == 1 and domain[0].op == "const":
            elements = bits(domain[0].low)
            if len(elements) * step.size <= _LARGEST_UNROLLED:
                for index in elements:
                    with (
                        self._naming(element_name, ir.Const(index)),
                        self._naming(total_name, self.expression(total)),
                    ):
                        self.set(total, step)
                return self.expression(total)
        # A loop that works out the domain runs once, and must not be charged to every turn.
        domain = [self.hold(part) if part.fallible else part for part in domain]
        work, loops = self._work, self._loops_built
        walk = self.each(domain[0]) if len(domain) == 1 else self.counting(domain[0], domain[1])
        with walk as (element, loop):
            with (
                self._naming(element_name, self.expression(element)),
                self._naming(total_name, self.expression(total)),
            ):
                self.set(total, step)
            # A plain loop over a mask is bounded, so whatever encloses it pays for it.
            if len(domain) > 1 or self._loops_built > loops + 1:
                loop.head.insert(1, ir.Spend(0, self._work - work, site))
                self._work = work
        return self.expression(total)

    @contextmanager
    def _naming(self, name: Temporary, value: ir.Expr) -> Iterator[None]:
        outer = self._temps.get(name, value)
        self._temps[name] = value
        yield
        self._temps[name] = outer

    def _stored(self, value: ir.Expr) -> ir.Expr:
        if isinstance(value, ir.Const | ir.Temp):
            return value
        result = self._new_temp()
        self.emit(ir.Set(result, value))
        return result

    def _new_temp(self) -> ir.Temp:
        self._temp_count += 1
        return ir.Temp(self._temp_count)


def _frozen(body: list[ir.Statement]) -> ir.Block:
    """The statements up to the first that control cannot pass."""
    for index, statement in enumerate(body):
        if not ir.falls_through((statement,)):
            return tuple(body[: index + 1])
    return tuple(body)
