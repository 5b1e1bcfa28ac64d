"""Where one type stands for another, and what is said when it cannot."""

from attrs import evolve

from trickrules import ir
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import ZERO, Term, bind, const, op, select
from trickrules.compiler.expressions import choices, number_sets
from trickrules.compiler.values import Value
from trickrules.diagnostics import Hint, Mend
from trickrules.ir import types
from trickrules.ir.types import Kind, Type
from trickrules.rules.report import suggest
from trickrules.syntax.source import Span

NO_FACE = types.NO_NUMBER + 1
"""What a rank that is not a number gives when it meets one, so that it equals none."""


def convert(ctx: Context, value: Value, wanted: Type, span: Span) -> Value:
    """The value as the wanted type. `none` stays possible: see `definite`."""
    if value.type == wanted:
        return value
    if not value.unknown and wanted.kind is not Kind.UNKNOWN:
        converted = _converted(ctx, value, wanted, span)
        if converted is not None:
            return converted
        message = f"expected {wanted} here, but `{span.excerpt}` is {value.type}"
        ctx.error(span, "wrong-type", message, _hint(value, wanted, span))
    return placeholder(ctx, wanted)


def placeholder(ctx: Context, type: Type) -> Value:
    """Some value of a type, to go on with after an error."""
    if type == types.NUMBERS:
        return Value(type, ZERO, numbers=number_sets.between(ZERO, ZERO))
    return Value(type, terms.slot(ir.RESULT, *ctx.store.bounds(type)))


def _converted(ctx: Context, value: Value, wanted: Type, span: Span) -> Value | None:
    if value.type == types.NOTHING:
        if wanted.is_set:
            return None
        none = types.NO_NUMBER if wanted == types.INT else ir.NONE
        return Value(wanted, const(none), optional=wanted in (types.INT, types.BOOL))
    if wanted == types.NUMBERS or wanted.kind is Kind.BOOL:
        return None
    if value.type == types.NOTHING.set:
        return Value(wanted, ZERO) if wanted.is_set else None
    if wanted.kind is Kind.SYMBOL and value.kind is Kind.SUIT:
        member = choices.from_suit(ctx, value, span)
        if member is None or member.type == wanted:
            return member
        return _converted(ctx, member, wanted, span)
    if wanted == types.RANK:
        return _as_rank(ctx, value, span)
    if wanted == types.RANK.set and value.numbers:
        return _as_ranks(ctx, value, span)
    if wanted == types.PLAYERS and value.kind is Kind.TEAM:
        teams = convert(ctx, value, types.TEAM.set, span)
        return Value(wanted, ctx.seats.players_of(teams.term))
    if wanted.is_set and not value.type.is_set:
        element = (
            value if value.kind is wanted.kind else _converted(ctx, value, wanted.element, span)
        )
        if element:
            term = _singleton(ctx, element)
            return Value(wanted, term, symbols=element.symbols, every_copy=element.any_copy)
    return None


def _singleton(ctx: Context, value: Value) -> Term:
    if value.any_copy:
        return terms.lookup(ctx.pack.copies, value.term, 0)
    if value.term.low >= 0:
        return op("bit", value.term)
    return terms.lookup(
        [1 << index for index in range(ctx.store.universe(value.kind))], value.term, 0
    )


def _as_rank(ctx: Context, value: Value, span: Span) -> Value | None:
    number, pack = value.term.constant, ctx.pack
    if number is None:
        return None
    if value.type == types.CARD and number != ir.NONE and pack.suit_of[number] == ir.NONE:
        return Value(types.RANK, const(pack.rank_of[number]))
    if value.type != types.INT:
        return None
    faces = [rank.face for rank in pack.ranks]
    if number in faces:
        return Value(types.RANK, const(faces.index(number)))
    hint = suggest("", (rank.name for rank in reversed(pack.ranks)), "ranks")
    ctx.error(span, "unknown-rank", f"this deck has no rank {number}", hint)
    return placeholder(ctx, types.RANK)


def _as_ranks(ctx: Context, value: Value, span: Span) -> Value:
    numbers = value.numbers
    assert numbers is not None
    for item in numbers.listed:
        _as_rank(ctx, Value(types.INT, item), span)
    masks = (
        select(number_sets.contains(numbers, const(rank.face)), const(1 << index), ZERO)
        for index, rank in enumerate(ctx.pack.ranks)
        if rank.face is not None
    )
    return Value(types.RANK.set, terms.joined("or", masks))


def face(ctx: Context, rank: Term) -> Term:
    faces = [NO_FACE if each.face is None else each.face for each in ctx.pack.ranks]
    return terms.lookup(faces, rank, none=NO_FACE)


def definite(ctx: Context, value: Value, span: Span) -> Value:
    """The value, which makes the ruleset fail if it is `none`. A `none` condition is false."""
    if value.type == types.BOOL:
        return Value(types.BOOL, op("eq", value.term, terms.ONE)) if value.optional else value
    if value.type.is_set or value.unknown:
        return value
    if value.type == types.INT and not value.optional:
        return value
    if value.type != types.INT and value.term.low >= 0:
        return value

    def checked(term: Term) -> Term:
        if value.type == types.INT:
            return terms.guard(op("eq", term, const(types.NO_NUMBER)), ctx.fail.is_none(span), term)
        usable = term.within(0, term.high) if term.high >= 0 else ZERO
        return terms.guard(op("lt", term, ZERO), ctx.fail.is_none(span), usable)

    return evolve(value, term=bind(value.term, checked), optional=False, place=None)


def common_type(values: list[Value]) -> Type:
    """The type that all of the values should convert to, if they go together at all."""
    kinds: list[Kind] = [value.kind for value in values if value.kind is not Kind.NONE]
    kinds.append(Kind.NONE)
    kind = next((kind for kind in (Kind.UNKNOWN, Kind.RANK) if kind in kinds), kinds[0])
    if kind is Kind.SUIT and Kind.SYMBOL in kinds:
        kind = Kind.SYMBOL
    return Type(kind, kind is not Kind.UNKNOWN and any(value.type.is_set for value in values))


def _hint(value: Value, wanted: Type, span: Span) -> str:
    text = span.excerpt

    def call(function: str, purpose: str) -> Hint:
        return Hint(f"write `{function}({text})` {purpose}", Mend(f"{function}({span.text})"))

    if wanted == types.BOOL:
        if value.type.is_set:
            return call("any", "to ask whether it has anything in it")
        if value.kind in (Kind.CARD, Kind.SUIT, Kind.RANK) and value.term.op == "const":
            return f"compare it with something, as in `{value.kind.value} == {text}`"
        if value.type == types.INT and text.isdigit():
            return f"compare it with something, as in `rank == {text}` or `tricks == {text}`"
        other = 0 if value.type == types.INT else "none"
        return f"compare it with something, as in `{text} != {other}`"
    if wanted == types.INT and value.type.is_set:
        return call("count", "for how many there are")
    if wanted == types.INT and value.kind in (Kind.CARD, Kind.RANK):
        return "give cards numbers with a table under `deck:`, such as `points = {A: 11, K: 4}`"
    if wanted == types.INT and text in ("true", "false"):
        return "write 1 for `true` and 0 for `false`"
    if wanted == types.INT and value.type == types.BOOL:
        return f"write `1 if {text} else 0`"
    if wanted.kind is Kind.PLAYER and value.type == types.INT:
        return call("seat", "for the player in that seat")
    if value.type == wanted.set:
        return f"take one with `the({text})` or `first({text})`, or loop with `for`"
    if value.type == types.CARD and wanted.kind in (Kind.SUIT, Kind.RANK):
        return f"write `{text}.{wanted.kind.value}`"
    if value.type == types.SYMBOL and wanted.kind is Kind.SUIT:
        return f"write `{text}.suit`, or keep it in a `var NAME in CHOICE`"
    if value.type == types.NOTHING and wanted.is_set:
        return "write `{}` for an empty set"
    if wanted == types.CARDS and value.kind in (Kind.SUIT, Kind.RANK):
        return f"write `deck where {value.kind.value} {'in' if value.type.is_set else '=='} {text}`"
    return f"put {wanted} here"
