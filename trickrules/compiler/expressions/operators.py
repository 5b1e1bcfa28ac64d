"""Arithmetic, set algebra and comparisons, with their type rules."""

from trickrules import ir
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import ZERO, Term, bind, both, op
from trickrules.compiler.expressions import choices, number_sets
from trickrules.compiler.expressions.conversions import (
    common_type,
    convert,
    definite,
    face,
    placeholder,
)
from trickrules.compiler.values import UNKNOWN, Value
from trickrules.diagnostics import Hint, Mend
from trickrules.ir import types
from trickrules.ir.types import Kind
from trickrules.syntax.source import Span

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "//": "div", "%": "mod"}
_SET_ALGEBRA = {"|": "or", "&": "and", "-": "without"}

Operand = tuple[Value, Span]


def binary(ctx: Context, symbol: str, left: Operand, right: Operand) -> Value:
    a, b = left[0], right[0]
    if a.unknown or b.unknown:
        return UNKNOWN
    span = left[1].through(right[1])
    if symbol in "|&" or (symbol == "-" and a.type.is_set):
        return _set_algebra(ctx, symbol, left, right, span)
    if symbol == "+" and a.type.is_set and a.kind is b.kind:
        return ctx.error(span, "wrong-type", "`+` adds numbers, not sets", "join sets with `|`")
    if a.type == types.PLAYER and symbol in "+-":
        hint = "write `next(p)` or `next(p, 2)` to go round the table"
        return ctx.error(span, "wrong-type", "a player is not a number", hint)
    x, y = (definite(ctx, convert(ctx, v, types.INT, s), s).term for v, s in (left, right))
    return Value(types.INT, arithmetic(ctx, _ARITHMETIC[symbol], x, y, span))


def arithmetic(ctx: Context, name: str, left: Term, right: Term, span: Span) -> Term:
    if name in ("div", "mod") and right.low <= 0 <= right.high:
        site = ctx.fail.at(span, "division-by-zero", "division by zero", "test for zero first")

        def nonzero(divisor: Term) -> Term:
            usable = terms.ONE if divisor.low == divisor.high else divisor
            usable = usable.within(1, usable.high) if usable.low == 0 else usable
            return terms.guard(op("eq", divisor, ZERO), site, usable)

        right = bind(right, nonzero)
    return terms.arithmetic(name, left, right, ctx.fail.overflow(span))


def _set_algebra(ctx: Context, symbol: str, left: Operand, right: Operand, span: Span) -> Value:
    wanted = common_type([left[0], right[0]]).set
    if wanted.kind is Kind.BOOL:
        word, gap = "or" if symbol == "|" else "and", span.source.text[left[1].end : right[1].start]
        at = left[1].end + gap.find(symbol)
        # Inside brackets, a comment can stand between the two, with signs of its own.
        mends = [Mend(word, (at, at + 1))] * (gap.strip() == symbol)
        habit = Hint(f"write `{word}` for `{symbol}`", *mends)
        return ctx.error(span, "python-habit", f"`{symbol}` joins sets, not conditions", habit)
    if wanted.kind is Kind.INT:
        hint = "filter a range instead, as in `1..9 as n where n != 5`"
        return ctx.error(span, "wrong-type", f"`{symbol}` does not work on numbers", hint)
    a, b = (convert(ctx, value, wanted, where) for value, where in (left, right))
    piles = None
    if symbol == "|" and a.whole_piles is not None and b.whole_piles is not None:
        piles = a.whole_piles + b.whole_piles
    term = op(_SET_ALGEBRA[symbol], a.term, b.term)
    start = a.start or (None if symbol == "-" else b.start)
    # `hand & QS` has only the copies that are held.
    every_copy = {"|": a.every_copy or b.every_copy, "&": False, "-": a.every_copy}[symbol]
    symbols = a.symbols | b.symbols
    return Value(
        wanted, term, start=start, symbols=symbols, every_copy=every_copy, whole_piles=piles
    )


def compare(ctx: Context, symbol: str, left: Operand, right: Operand) -> Term:
    if left[0].unknown or right[0].unknown:
        return placeholder(ctx, types.BOOL).term
    if Kind.SYMBOL in (left[0].kind, right[0].kind) and symbol in ("==", "!=", "in", "not in"):
        left, right = ((choices.comparable(ctx, value), span) for value, span in (left, right))
    if symbol in ("==", "!="):
        result = _equal(ctx, left, right)
    elif symbol in ("in", "not in"):
        result = _member(ctx, left, right)
    else:
        result = _ordered(ctx, symbol, left, right)
    if result is None:
        return placeholder(ctx, types.BOOL).term
    return op("not", result) if symbol in ("!=", "not in") else result


def _equal(ctx: Context, left: Operand, right: Operand) -> Term | None:
    a, b = left[0], right[0]
    for one, other in ((a, b), (b, a)):
        if one.type == types.RANK and other.type == types.INT and other.term.constant is None:
            return op("eq", face(ctx, one.term), other.term)
        if _is_absent_card(one) and other.type == types.CARD:
            return ZERO
        if (
            one.type == types.NOTHING
            and other.type in (types.INT, types.BOOL)
            and not other.optional
        ):
            return ZERO
    if a.type.is_set != b.type.is_set or not _alike(ctx, a, b):
        return _unlike(ctx, left, right)
    wanted = common_type([a, b])
    if wanted == types.NUMBERS:
        return _unlike(ctx, left, right)
    x, y = (convert(ctx, value, wanted, span).term for value, span in (left, right))
    if wanted == types.CARD:
        x, y = ctx.store.first_copy(x), ctx.store.first_copy(y)
    elif wanted == types.CARDS:
        x, y = ctx.store.canonical(x, left[1]), ctx.store.canonical(y, right[1])
    return op("eq", x, y)


def _is_absent_card(value: Value) -> bool:
    return value.type == types.CARD and value.term.constant == ir.NONE


def _member(ctx: Context, left: Operand, right: Operand) -> Term | None:
    item, members = left[0], right[0]
    if item.type == types.PLAYER and members.kind is Kind.TEAM:
        members = convert(ctx, members, types.PLAYERS, right[1])
    if not members.type.is_set and members.kind is item.kind and item.kind is not Kind.INT:
        members = convert(ctx, members, members.type.set, right[1])
    if item.type.is_set or not members.type.is_set or not _alike(ctx, item, members):
        return _unlike(ctx, left, right, membership=True)
    kind = common_type([item, members]).kind
    if kind is Kind.NONE or members.kind is Kind.NONE or item.kind is Kind.NONE:
        return ZERO
    if kind is Kind.INT and members.numbers:
        return number_sets.contains(members.numbers, item.term)
    mask = convert(ctx, members, types.Type(kind, is_set=True), right[1]).term
    index = convert(ctx, item, types.Type(kind), left[1]).term
    if kind is Kind.CARD and ctx.pack.has_copies:
        return terms.nonzero(op("and", mask, terms.lookup(ctx.pack.copies, index, none=0)))
    if index.high < 0:
        return ZERO
    if index.low >= 0:
        return op("has", mask, index)
    return bind(index, lambda i: both(op("le", ZERO, i), op("has", mask, i.within(0, i.high))))


def _ordered(ctx: Context, symbol: str, left: Operand, right: Operand) -> Term | None:
    a, b = left[0], right[0]
    span = left[1].through(right[1])
    if {a.type, b.type} == {types.RANK, types.INT}:
        message = "a rank cannot be above or below a number, since a 3 may outrank a 7"
        hint = "list the ranks, as in `rank in 2..6`, or give them numbers with a table"
        ctx.error(span, "rank-and-number", message, hint)
        return None
    is_ranked = not (a.type.is_set or b.type.is_set) and choices.are_ordered(ctx, a, b)
    if is_ranked or {a.kind, b.kind} == {Kind.SUIT, Kind.SYMBOL}:
        a, b = (choices.from_suit(ctx, value, where) or value for value, where in (left, right))
    if a.type != b.type:
        return _unlike(ctx, left, right)
    if a.type.is_set and a.kind is not Kind.INT and "=" in symbol:
        inner, outer = (a, b) if symbol == "<=" else (b, a)
        return op("not", op("without", inner.term, outer.term))
    if a.type == types.SYMBOL and not is_ranked:
        message = f"`{symbol}` works only on the members of one `choice`"
        ctx.error(span, "unlike-comparison", message, choices.HOW_TO_ORDER)
        return None
    if a.type not in (types.INT, types.RANK, types.SYMBOL):
        hint = (
            "compare their `.rank`, or use `beats`" if a.type == types.CARD else "use `==` or `!=`"
        )
        ctx.error(span, "unlike-comparison", f"`{symbol}` does not work on {a.type}", hint)
        return None
    x, y = definite(ctx, a, left[1]).term, definite(ctx, b, right[1]).term
    name = "le" if "=" in symbol else "lt"
    return op(name, x, y) if "<" in symbol else op(name, y, x)


def _alike(ctx: Context, a: Value, b: Value) -> bool:
    kinds = {a.kind, b.kind}
    if kinds == {Kind.SYMBOL}:
        # Two members of one choice meet when one of them is the argument of a `define`.
        return bool(a.symbols & b.symbols) or choices.are_ordered(ctx, a, b)
    if kinds == {Kind.CARD, Kind.RANK}:
        card = a if a.kind is Kind.CARD else b
        index = None if card.type.is_set else card.term.constant
        return index is not None and index != ir.NONE and ctx.pack.suit_of[index] == ir.NONE
    return len(kinds - {Kind.NONE}) <= 1 or kinds == {Kind.RANK, Kind.INT}


def _unlike(ctx: Context, left: Operand, right: Operand, membership: bool = False) -> Term | None:
    (a, a_span), (b, b_span) = left, right
    kinds = {a.kind, b.kind}
    hint = "both sides must be the same kind of thing"
    if types.INT in (a.type, b.type) and (a.type.is_set or b.type.is_set) and not membership:
        hint = "write `count(...)` for the size of a set"
    elif kinds in ({Kind.CARD, Kind.SUIT}, {Kind.CARD, Kind.RANK}, {Kind.CARD, Kind.INT}):
        card, span = left if a.kind is Kind.CARD else right
        part = "suit" if Kind.SUIT in kinds else "rank"
        hint = f"write `{span.excerpt}.{part}`"
        if card.type.is_set:
            hint = f"write `any({span.excerpt} where {part} == ...)`"
    elif kinds == {Kind.PLAYER, Kind.INT} and not (a.type.is_set or b.type.is_set):
        hint = "write `seat(n)` for the player in seat n"
    elif kinds == {Kind.SYMBOL} and not a.symbols & b.symbols:
        hint = f"one is among {', '.join(sorted(a.symbols))}, and the other never is"
    elif membership and a.type.is_set:
        hint = "write `a <= b` to ask whether all of one set are in another"
    elif a.type.is_set != b.type.is_set and not membership:
        hint = (
            "write `not any(...)` for an empty set"
            if Kind.NONE in kinds
            else "write `in`, or `{...}`"
        )
    message = f"this compares {a.type} with {b.type}"
    if membership:
        message = f"this looks for {a.type} in {b.type}"
    ctx.error(a_span.through(b_span), "unlike-comparison", message, hint)
    return None
