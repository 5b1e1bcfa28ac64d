"""The built-in functions, and calls of a ruleset's own."""

from collections.abc import Callable
from typing import Final

from attrs import evolve, frozen

from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import NONE, ONE, ZERO, Term, bind, const, op, select
from trickrules.compiler.expressions import choices, operators, runs
from trickrules.compiler.expressions.conversions import convert, definite
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.expressions.selection import Selection
from trickrules.compiler.values import UNKNOWN, Scope, Secret, Value, revealed
from trickrules.diagnostics import Hint, Mend, did_you_mean
from trickrules.ir import types
from trickrules.ir.types import Kind
from trickrules.rules.sources import bundled_name
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_PYTHON_HABITS: Final = {
    "len": Hint("write `count(...)`", Mend("count")),
    "range": "write a range as `1..n`, which includes both ends",
    "sorted": "sets have no order; use `lowest(...)` or `highest(...)`",
    "int": "write `1 if CONDITION else 0`",
}
_NEWER: Final = (
    "revealed",
    "all",
    "runs",
    "natural",
)
"""A released patch may have a `define` of such a name, which its bundled parent does not mean."""


@frozen
class _Call:
    compiler: Evaluator
    node: nodes.Call
    scope: Scope

    @property
    def name(self) -> str:
        return self.node.function.text

    def term(self, index: int, wanted: types.Type) -> Term:
        return self.compiler.term(self.node.arguments[index], self.scope, wanted)

    def set(self) -> Selection:
        return self.compiler.selection(self.node.arguments[0], self.scope, None)

    def source(self, argument: nodes.By) -> Selection:
        inner = argument.source.alias if isinstance(argument.source, nodes.Where) else None
        return self.compiler.selection(argument.source, self.scope, argument.alias or inner)

    def keyed(self) -> tuple[Selection, Value]:
        """The set of `SET by KEY`, and the key. Cards go by rank unless told otherwise."""
        compiler, argument = self.compiler, self.node.arguments[0]
        if isinstance(argument, nodes.By):
            each = self.source(argument)
            key, span = compiler.value(argument.key, each.scope), argument.key.span
            if key.unknown or each.source.unknown:
                return each, UNKNOWN
            if self.name != "sum" and choices.are_ordered(compiler.ctx, key):
                return each, compiler.required(key, types.SYMBOL, span)
            ranked = key.type == types.RANK and self.name != "sum"
            return each, compiler.required(key, types.RANK if ranked else types.INT, span)
        each, ctx = self.set(), compiler.ctx
        kind = each.element.kind
        if kind in (Kind.INT, Kind.UNKNOWN) or (kind is Kind.RANK and self.name != "sum"):
            return each, each.element
        if self.name != "sum" and choices.are_ordered(ctx, each.element):
            return each, compiler.required(each.element, types.SYMBOL, argument.span)
        if kind is Kind.CARD and self.name in ("lowest", "highest"):
            return each, Value(types.RANK, terms.lookup(ctx.pack.rank_of, each.element.term))
        message = f"`{self.name}` needs to know what to measure"
        hint = f"write `{self.name}({argument.span.excerpt} by ...)`"
        return each, ctx.error(self.node.span, "bad-call", message, hint)


def call(compiler: Evaluator, node: nodes.Call, scope: Scope) -> Value:
    ctx, name = compiler.ctx, node.function.text
    own = ctx.rules.declarations.get(name)
    if type(own) is nodes.Define and _hides_built_in(own, node):
        ctx.note_name(node.function, "define", own.name)
        arguments = [compiler.value(argument, scope) for argument in node.arguments]
        if len(arguments) == len(own.parameters):
            return compiler.expand(own, arguments, node.span)
        return wrong_count(compiler, node.function, node, usage(own))
    if isinstance(own, nodes.Procedure):
        return misused(compiler, own, node.span)
    if name not in FUNCTIONS:
        if name in ctx.rules.lost:
            return UNKNOWN
        defines = (n for n, d in ctx.rules.declarations.items() if isinstance(d, nodes.Define))
        hint = _PYTHON_HABITS.get(name) or did_you_mean(name, [*FUNCTIONS, *defines])
        code = "python-habit" if name in _PYTHON_HABITS else "unknown-name"
        fallback = f"the functions are: {', '.join(FUNCTIONS)}"
        return ctx.error(
            node.function.span, code, f"there is no function `{name}`", hint or fallback
        )
    ctx.note_name(node.function, "function")
    function = FUNCTIONS[name]
    if len(node.arguments) not in function.counts:
        return wrong_count(compiler, node.function, node, function.written)
    return function.compile(_Call(compiler, node, scope))


def _hides_built_in(define: nodes.Define, node: nodes.Call) -> bool:
    source = node.span.source
    if define.name.text not in _NEWER or define.span.source == source:
        return True
    return not bundled_name(source)


def misused(compiler: Evaluator, procedure: nodes.Procedure, span: Span) -> Value:
    message = f"`{procedure.name.text}` is a block of statements, and has no value"
    return compiler.ctx.error(span, "bad-call", message, f"run it with `do {usage(procedure)}`")


def usage(define: nodes.Define | nodes.Procedure) -> str:
    parameters = ", ".join(parameter.text for parameter in define.parameters)
    return f"{define.name.text}({parameters})" if parameters else define.name.text


def wrong_count(
    compiler: Evaluator, name: nodes.Name, node: nodes.Call | nodes.Do, written: str
) -> Value:
    count = len(node.arguments)
    message = f"`{name.text}` does not take {count} argument{'s' * (count != 1)}"
    return compiler.ctx.error(node.span, "bad-call", message, f"write `{written}`")


def _size(call: _Call) -> Value:
    each, reads = call.set(), call.compiler.ctx.secrecy.reads
    # The size of a pile is public.
    for secret in each.source.whole_piles or ():
        if secret in reads:
            reads.remove(secret)
    if each.source.unknown:
        return UNKNOWN
    return Value(types.INT, each.count()) if call.name == "count" else Value(types.BOOL, each.any())


def _all(call: _Call) -> Value:
    argument = call.node.arguments[0]
    if not isinstance(argument, nodes.By):
        inner = argument.source if isinstance(argument, nodes.Where) else argument
        message, hint = "`all` needs a condition", f"write `all({inner.span.excerpt} by ...)`"
        return call.compiler.ctx.error(call.node.span, "bad-call", message, hint)
    each = call.source(argument)
    failing = each.keep(op("not", call.compiler.condition(argument.key, each.scope)))
    if failing.unknown:
        return UNKNOWN
    others = Selection(call.compiler.ctx, failing, call.scope, None, argument.span)
    return Value(types.BOOL, op("not", others.any()))


def _the(call: _Call) -> Value:
    message = f"`{call.node.arguments[0].span.excerpt}` does not hold exactly one"
    hint = "use `first(...)` where there may be several or none"
    return call.set().only(call.compiler.ctx.fail.at(call.node.span, "not-one", message, hint))


def _first(call: _Call) -> Value:
    return call.set().first()


def _sum(call: _Call) -> Value:
    each, key = call.keyed()
    return UNKNOWN if key.unknown else Value(types.INT, each.sum(key.term))


def _extreme(call: _Call) -> Value:
    if len(call.node.arguments) == 2:
        return _extreme_of_two(call)
    each, key = call.keyed()
    message = f"`{call.name}` of an empty set"
    site = call.compiler.ctx.fail.at(call.node.span, "empty-set", message, "test with `any` first")
    found = terms.guard(op("not", each.any()), site, each.extreme(call.name, key.term))
    return Value(key.type, found, symbols=key.symbols)


def _extreme_of_two(call: _Call) -> Value:
    compiler, arguments = call.compiler, call.node.arguments
    values = [compiler.value(argument, call.scope) for argument in arguments]
    wanted = types.SYMBOL if choices.are_ordered(compiler.ctx, *values) else types.INT
    a, b = (compiler.required(v, wanted, n.span) for v, n in zip(values, arguments, strict=True))
    return Value(wanted, op(call.name, a.term, b.term), symbols=a.symbols | b.symbols)


def _extremes(call: _Call) -> Value:
    each, key = call.keyed()
    name = "min" if call.name == "lowest" else "max"
    return UNKNOWN if key.unknown else each.extremes(name, key.term)


def _abs(call: _Call) -> Value:
    def size(number: Term) -> Term:
        negated = operators.arithmetic(call.compiler.ctx, "sub", ZERO, number, call.node.span)
        largest = op("max", number, negated)
        return largest.within(0, largest.high)

    return Value(types.INT, bind(call.term(0, types.INT), size))


def _next(call: _Call) -> Value:
    compiler, arguments = call.compiler, call.node.arguments
    ctx, seats = compiler.ctx, compiler.ctx.seats
    subject = compiler.value(arguments[0], call.scope)
    steps = call.term(1, types.INT) if len(arguments) == 2 else ONE
    if subject.type == types.TEAM or not ctx.store.anyone_leaves:
        wanted = types.TEAM if subject.type == types.TEAM else types.PLAYER
        size = const(ctx.store.universe(wanted.kind))
        start = compiler.required(subject, wanted, arguments[0].span).term
        return Value(wanted, op("mod", op("add", start, op("mod", steps, size)), size))
    seat = compiler.required(subject, types.PLAYER, arguments[0].span).term
    if steps.constant == 1:
        return Value(types.PLAYER, seats.first_from(ctx.store.players, seat, skip=1))

    def walk(start: Term, count: Term) -> Term:
        present = op("count", ctx.store.players).within(1, seats.count)
        # Going forward, a player who is out needs a first step just to rejoin the circle.
        rejoins = terms.both(op("lt", ZERO, count), op("not", op("has", ctx.store.players, start)))
        laps = op("mod", op("sub", op("mod", count, present), rejoins), present)
        at = terms.temp(0, seats.count - 1)
        onward = seats.first_from(ctx.store.players, at, skip=1).within(0, seats.count - 1)
        first = seats.first_from(ctx.store.players, start).within(0, seats.count - 1)
        site = ctx.fail.endless(call.node.span)()
        walked = terms.fold((ONE, laps), terms.temp(1, seats.count), at, first, onward, site)
        return select(count, select(ctx.store.players, walked, NONE), start)

    return Value(types.PLAYER, bind(seat, lambda s: bind(steps, lambda n: walk(s, n))))


def _holder(call: _Call) -> Value:
    ctx, span = call.compiler.ctx, call.node.span
    card = call.compiler.typed(call.node.arguments[0], call.scope, types.CARD).term
    ctx.secrecy.reads.append(Secret("who holds a card", ctx.secrecy.use_site or span))
    each = ctx.store.elements(Kind.PLAYER, span)
    holders = bind(
        terms.lookup(ctx.pack.copies, card, none=0),
        lambda copies: terms.joined(
            "or",
            (
                select(
                    op("and", ctx.store.fact("hand", const(seat)), copies), const(1 << seat), ZERO
                )
                for seat in range(each.size)
            ),
        ),
    )
    return Value(types.PLAYER, ctx.seats.first_from(holders, ctx.store.fact("dealer"), skip=1))


def _seat(call: _Call) -> Value:
    ctx = call.compiler.ctx
    hint = f"the seats are 0..{ctx.seats.count - 1}"
    site = ctx.fail.at(call.node.span, "bad-index", "there is no such seat", hint)
    seat = terms.in_range(call.term(0, types.INT), ctx.seats.count, site)
    return definite(ctx, Value(types.PLAYER, seat), call.node.span)


def _revealed(call: _Call) -> Value:
    ctx = call.compiler.ctx
    with ctx.reading() as reads:
        value = call.compiler.value(call.node.arguments[0], call.scope)
    ctx.secrecy.reads += revealed(reads)
    return evolve(value, place=None, whole_piles=None)


def _runs(call: _Call) -> Value:
    cards, least = call.term(0, types.CARDS), call.term(1, types.INT)
    return Value(types.CARDS, runs.in_runs(call.compiler.ctx, cards, least, call.node.span))


def _natural(call: _Call) -> Value:
    ctx, argument = call.compiler.ctx, call.node.arguments[0]
    value = call.compiler.value(argument, call.scope)
    wanted = types.RANK if value.kind in (Kind.RANK, Kind.INT) else types.CARD
    index = convert(ctx, value, wanted, argument.span).term
    return Value(types.INT, terms.lookup(runs.heights(ctx, wanted.kind), index, none=0))


@frozen
class Function:
    compile: Callable[[_Call], Value]
    counts: tuple[int, ...]
    """How many arguments it takes."""
    written: str
    help: str


FUNCTIONS: Final = {
    "count": Function(_size, (1,), "count(SET)", "The size of a set"),
    "any": Function(_size, (1,), "any(SET)", "Whether a set has anything in it"),
    "all": Function(
        _all,
        (1,),
        "all(SET by CONDITION)",
        "Whether every element meets the condition, as is so for an empty set",
    ),
    "the": Function(
        _the,
        (1,),
        "the(SET)",
        "The only element of a set. The ruleset fails unless there is exactly one",
    ),
    "first": Function(_first, (1,), "first(SET)", "The first element of a set, or `none`"),
    "sum": Function(_sum, (1,), "sum(SET by NUMBER)", "A total over a set"),
    "min": Function(_extreme, (1, 2), "min(SET by NUMBER)` or `min(a, b)", "The least value"),
    "max": Function(_extreme, (1, 2), "max(SET by NUMBER)` or `max(a, b)", "The greatest value"),
    "lowest": Function(
        _extremes,
        (1,),
        "lowest(CARDS)` or `lowest(SET by NUMBER)",
        "The set of the lowest elements. Cards go by rank unless told otherwise",
    ),
    "highest": Function(
        _extremes,
        (1,),
        "highest(CARDS)` or `highest(SET by NUMBER)",
        "The set of the highest elements. Cards go by rank unless told otherwise",
    ),
    "abs": Function(_abs, (1,), "abs(NUMBER)", "A number without its sign"),
    "next": Function(
        _next,
        (1, 2),
        "next(PLAYER)` or `next(PLAYER, STEPS)",
        "The player one or more places on, among those still in. It takes a team too",
    ),
    "holder": Function(_holder, (1,), "holder(CARD)", "Who has the card in hand, or `none`"),
    "seat": Function(_seat, (1,), "seat(NUMBER)", "The player in a seat, counted from 0"),
    "runs": Function(
        _runs,
        (2,),
        "runs(CARDS, LEAST)",
        "Those of the cards that lie in an unbroken run of at least that many in one suit",
    ),
    "natural": Function(
        _natural,
        (1,),
        "natural(CARD)",
        "A card's or rank's place in the deck's own order, whatever `order:` says",
    ),
    "revealed": Function(
        _revealed,
        (1,),
        "revealed(VALUE)",
        "The value itself, marked as a secret that play is meant to give away",
    ),
}
