"""`let`, `=`, `+=`, `-=` and `|=`."""

from collections.abc import Iterable

from attrs import evolve

from trickrules import _limits
from trickrules.compiler.context import Context
from trickrules.compiler.declarations import check_unordered, storable
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.storage import Cell
from trickrules.compiler.expressions import choices, number_sets, operators
from trickrules.compiler.expressions.conversions import convert, definite
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.values import Local, Read, Scope, Value
from trickrules.ir import EventKind, types
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


def kept(
    compiler: Evaluator,
    name: nodes.Name,
    node: nodes.Expression,
    scope: Scope,
    *,
    lasting: bool,
    changes: bool = False,
) -> Local:
    """A value kept under a name. It is `lasting` if a decision can come before its last use."""
    ctx, out = compiler.ctx, compiler.ctx.builder
    began = ctx.secrecy.time
    with ctx.reading() as reads:
        value = evolve(compiler.value(node, scope), place=None, whole_piles=None)
    if changes and value.kind is Kind.NONE:
        message = f"`{name.text}` changes later, so its first value must show its type"
        hint = f"declare it under `round:`, as in `var {name.text}: player`"
        value = ctx.error(node.span, "wrong-type", message, hint)
    elif value.numbers and (changes or not number_sets.is_fixed(value.numbers)):
        hint = "use a `define`, or keep the two ends of the range"
        value = ctx.error(node.span, "wrong-type", "`let` cannot keep this set of numbers", hint)

    local = Local(value, reads, name=name)
    if value.numbers and not value.numbers.listed:
        low = out.hold(value.numbers.low, lasting=lasting)
        high = out.hold(value.numbers.high, lasting=lasting)
        local.value = evolve(value, numbers=evolve(value.numbers, low=low, high=high))
    elif changes and not value.unknown:
        bounds = ctx.store.bounds(value.type, name.span, value.optional)
        ordered = value.type == types.PLAYERS
        start = out.variable(0, ctx.seats.count - 1, lasting=lasting) if ordered else None
        stored = out.variable(*bounds, lasting=lasting)
        symbols = choices.family(ctx, value.symbols) or frozenset(ctx.store.symbols)
        local.value = evolve(value, term=stored, start=start, any_copy=False, symbols=symbols)
        local.changeable, local.time = name.span, began
        _store(ctx, local, value, node.span)
    else:
        start = value.start and out.hold(value.start, lasting=lasting)
        local.value = evolve(value, term=out.hold(value.term, lasting=lasting), start=start)
    return local


def assign(compiler: Evaluator, node: nodes.Assign, scope: Scope, control: Iterable[Read]) -> None:
    """`control` is what decided that this statement runs."""
    ctx, target_node = compiler.ctx, node.target
    with ctx.reading() as own:
        target = compiler.value(target_node, scope)
    with ctx.reading() as reads:
        value = compiler.value(node.value, scope)
    local = scope.local(target_node.text) if isinstance(target_node, nodes.Name) else None
    place = target.place if target.place and _can_be_set(ctx, target.place.field) else None
    if not (local and local.changeable) and place is None:
        if not target.unknown:
            _refuse(ctx, target_node, target, local)
        return
    if node.operator != "=":
        symbol = "|" if node.operator == "+=" and target.type.is_set else node.operator[0]
        value = operators.binary(ctx, symbol, (target, target_node.span), (value, node.value.span))
    if place and place.field.role in ("fact", "pot"):
        _give(ctx, place, compiler.required(value, types.INT, node.value.span), node.value.span)
    elif place:
        check_unordered(ctx, node.value, value)
        # The variable's own secret is the last that was read; any other picks its owner.
        chosen_by = own[:-1] if place.field.seen_by != "all" else own
        _set(ctx, place, value, node.value.span, telling=not [*control, *chosen_by])
    elif local:
        local.secrets += [*reads, *control]
        _store(ctx, local, value, node.value.span)


def _can_be_set(ctx: Context, field: Field) -> bool:
    if field.role == "fact":
        return ctx.now.moment == "check" and field.name in ("tricks", "chips")
    return field.role == "variable" or (field.role == "pot" and ctx.now.moment == "check")


def _give(ctx: Context, place: Cell, value: Value, span: Span) -> None:
    """Set a built-in or a pot for an example, within the bounds that the game's code relies on."""
    stored, out = ctx.store.at(place), ctx.builder
    number, most = out.hold(value.term), _limits.CARDS
    if place.field.name == "tricks":
        message = f"a player's `tricks` must be in 0..{most}"
        site = ctx.fail.at(span, "bad-example", message, "give a number that play could reach")
        number = terms.in_range(number, most + 1, site)
    elif place.field.role == "pot":
        site = ctx.fail.at(span, "bad-example", "a pot cannot hold less than 0", "give 0 or more")
        out.fail_if(terms.op("lt", number, terms.ZERO), site)
    out.set(stored, number)


def _store(ctx: Context, local: Local, value: Value, span: Span) -> None:
    held, out = local.value, ctx.builder
    value = convert(ctx, value, held.type, span)
    if held.kind is Kind.SYMBOL and local.name:
        value = choices.among(ctx, value, held.symbols, local.name.text, span)
    if value.optional and not held.optional:
        value = definite(ctx, value, span)
    if held.type == types.INT and local.changeable:
        ctx.store.note_assignment(local.changeable, value.term)
    start = held.start and out.hold(ctx.store.order_start(value.start))
    out.set(held.term, value.term)
    if held.start and start:
        out.set(held.start, start)


def _set(ctx: Context, place: Cell, value: Value, span: Span, *, telling: bool) -> None:
    out, field = ctx.builder, place.field
    place = Cell(field, out.hold(place.index))
    stored = ctx.store.at(place)
    out.set(stored, storable(ctx, field, value, span))
    # That a hidden variable was set at all would give away whatever hidden thing decided it.
    if field.seen_by == "all" or telling:
        if field.type == types.CARD:
            stored = ctx.store.first_copy(stored)
        elif field.type == types.CARDS:
            stored = ctx.store.canonical(stored, span)
        audience = None if field.seen_by == "all" else ctx.store.audience(place)
        out.event(EventKind.VARIABLE_SET, place.slot, stored, audience=audience)


def _refuse(ctx: Context, node: nodes.Expression, target: Value, local: Local | None) -> None:
    text, field = node.span.excerpt, target.place and target.place.field
    if field and (field.role == "pot" or field is ctx.store.built_in["chips"]):
        message = "chips change hands only through `pay` and `split`, so that none are lost"
        hint = "write `pay N from PAYER to PAYEE`"
        ctx.error(node.span, "chips-need-pay", message, hint)
        return
    if field and field.role == "pile":
        hint = "cards change piles with `move CARDS to PILE` and `deal`"
    elif local:
        hint = "copy it with `let` first"
    elif isinstance(node, nodes.Name) and node.text == "dealer":
        hint = "choose the dealer with `next dealer:` under `match:`"
    else:
        hint = "only a `var` or a `let` can be given a new value"
    ctx.error(node.span, "read-only", f"`{text}` cannot be changed", hint)
