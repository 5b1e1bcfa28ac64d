"""Gives every built-in, pile, pot and variable its slots, and its first value."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar, cast, get_args

from trickrules.compiler.built_ins import BUILT_INS
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.storage import Cell
from trickrules.compiler.emit.terms import Term
from trickrules.compiler.expressions import choices
from trickrules.compiler.expressions.conversions import convert, definite
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.symbols import listed_by
from trickrules.compiler.values import Scope, Value
from trickrules.diagnostics import Hint, Mend
from trickrules.ir import types
from trickrules.ir.program import Field, Per, SeenBy
from trickrules.ir.types import Kind, Type
from trickrules.rules.in_effect import Declaration
from trickrules.rules.report import suggest
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_D = TypeVar("_D", bound=Declaration)


def add_built_ins(ctx: Context, uses: Callable[[type], bool] = lambda _: False) -> None:
    """`uses` says whether the rules have a kind of statement. Few games need every built-in."""
    needed = {
        "unclaimed": ctx.rules.expression("ranking", "cancelled"),
        "laid": ctx.rules.expression("lead", "cards"),
        "opened": uses(nodes.Open),
        "agent": uses(nodes.ActFor),
    }
    for each in BUILT_INS:
        if (kept := each.storage) and needed.get(each.name, True):
            details = {"role": kept.role, "per": kept.per, "seen_by": kept.seen_by}
            ctx.store.add_field(
                ctx.store.built_in, each.name, type=each.type, lasts=kept.lasts, **details
            )
    first = min(field.slot for field in ctx.store.built_in.values() if field.role == "pile")
    ctx.store.piles = range(first, ctx.builder.size)


def add_piles_and_pots(ctx: Context) -> None:
    """Call this straight after `add_built_ins`, so that all piles lie side by side."""
    for pile in declared(ctx, nodes.Pile):
        if pile.seen_by is None:
            end = pile.span.start + len(pile.span.text.rstrip())
            seers = (who for who in get_args(SeenBy) if pile.per or who != "owner")
            mends = (Mend(f" seen by {who}", (end, end)) for who in seers)
            hint = Hint("add `seen by all`, `seen by owner` or `seen by nobody`", *mends)
            ctx.error(pile.span, "bad-declaration", "a pile must say who sees it", hint)
        _add(ctx, pile, role="pile", type=types.CARDS)
    ctx.store.piles = range(ctx.store.piles.start, ctx.builder.size)
    for pot in declared(ctx, nodes.Pot):
        ctx.store.add_field(
            ctx.store.declared,
            pot.name.text,
            role="pot",
            type=types.INT,
            lasts=True,
            label=label_of(pot),
        )


def declared(ctx: Context, kind: type[_D]) -> Iterator[_D]:
    return (item for item in ctx.rules.declarations.values() if isinstance(item, kind))


def in_starting_order(variables: Iterable[nodes.Variable]) -> Iterator[nodes.Variable]:
    """A variable given again keeps its place, but follows those above it that it reads."""
    waiting = {variable.name.text: variable for variable in variables}

    def needs(variable: nodes.Variable) -> Iterator[nodes.Variable]:
        for node in nodes.walk(variable.value) if variable.value else ():
            other = waiting.get(node.text) if isinstance(node, nodes.Name) else None
            is_above = other and other.span.start < variable.span.start
            if other and is_above and other.span.source == variable.span.source:
                yield waiting.pop(other.name.text)

    for name in list(waiting):
        first = waiting.pop(name, None)
        stack = [(first, needs(first))] if first else []
        while stack:
            if needed := next(stack[-1][1], None):
                stack.append((needed, needs(needed)))
            else:
                yield stack.pop()[0]


def check_unordered(ctx: Context, node: nodes.Expression, value: Value) -> None:
    """A variable holds a bare set, so it would silently lose a `starting with`."""
    if value.start and any(isinstance(part, nodes.Starting) for part in nodes.walk(node)):
        message = "a `var` does not keep the order of `starting with`"
        hint = "use `let` or `define`, or write `starting with` where the variable is read"
        ctx.error(node.span, "wrong-type", message, hint)


def start_variable(compiler: Expressions, node: nodes.Variable) -> None:
    """Declare a variable, whose type may come from its first value, and emit setting it."""
    ctx = compiler.ctx
    per = per_of(ctx, node)
    each = ctx.store.elements(Kind.TEAM if per == "team" else Kind.PLAYER, node.span)
    owner = Value(types.TEAM if per == "team" else types.PLAYER, each.term)
    scope = Scope() if per == "game" else Scope().about(owner)
    value = compiler.value(node.value, scope) if node.value else None
    if node.value and value:
        check_unordered(ctx, node.value, value)
    listed = listed_by(ctx, node)
    type = Type(Kind.SYMBOL, node.is_set) if listed else _type(ctx, node, value)
    if type is None:
        ctx.rules.lost.add(node.name.text)
        return
    value = value or Value(types.NOTHING.set if type.is_set else types.NOTHING, terms.NONE)
    optional = type in (types.INT, types.BOOL) and (value.optional or value.type == types.NOTHING)
    symbols = listed or choices.family(ctx, value.symbols) or value.symbols
    field = _add(ctx, node, role="variable", type=type, optional=optional, symbols=symbols)
    first = storable(ctx, field, value, (node.value or node).span)
    for index in range(ctx.store.width(per)):
        own = first if per == "game" else each.at(first, terms.const(index))
        if field.lasts:
            ctx.store.start(field, index, own)
        else:
            ctx.builder.set(ctx.store.at(Cell(field, terms.const(index))), own)


def storable(ctx: Context, field: Field, value: Value, span: Span) -> Term:
    """A value as it is stored in a variable."""
    if value.type == types.NOTHING and field.type in (types.INT, types.BOOL) and not field.optional:
        written = "int" if field.type == types.INT else "bool"
        hint = f"declare it as `var {field.name}: {written}` so that it can"
        value = ctx.error(span, "wrong-type", f"`{field.name}` cannot be `none`", hint)
    value = convert(ctx, value, field.type, span)
    if field.symbols and (not value.symbols & field.symbols or _lists_its_symbols(ctx, field)):
        value = choices.among(ctx, value, field.symbols, field.name, span)
    if value.optional and not field.optional:
        value = definite(ctx, value, span)
    if field.span and field.type == types.INT:
        ctx.store.note_assignment(field.span, value.term)
    return value.term


def _lists_its_symbols(ctx: Context, field: Field) -> bool:
    node = ctx.rules.declarations[field.name]
    is_listed = isinstance(node, nodes.Variable) and bool(node.symbols or node.type)
    return is_listed or field.symbols <= {m for each in ctx.store.choices.values() for m in each}


def _add(ctx: Context, node: nodes.Variable | nodes.Pile, **details: object) -> Field:
    name, per = node.name.text, per_of(ctx, node)
    seen_by = cast(SeenBy, _one_of(ctx, node.seen_by, get_args(SeenBy), "seen by") or "all")
    if node.seen_by and seen_by == "owner" and per == "game":
        message = f"`{name}` has no owner"
        ctx.error(
            node.seen_by.span, "bad-declaration", message, "add `per player`, or use `nobody`"
        )
    lasts = name in ctx.rules.lasting
    return ctx.store.add_field(
        ctx.store.declared,
        name,
        per=per,
        seen_by=seen_by,
        lasts=lasts,
        span=node.name.span,
        label=label_of(node),
        **details,
    )


def label_of(node: nodes.Variable | nodes.Pile | nodes.Pot | nodes.Display) -> str | None:
    return (node.label.text.strip() or None) if node.label else None


def per_of(ctx: Context, node: nodes.Variable | nodes.Pile | nodes.Display) -> Per:
    if node.per is None:
        return "game"
    return cast(Per, _one_of(ctx, node.per, ("player", "team"), "per") or "player")


def _one_of(
    ctx: Context, word: nodes.Name | None, choices: tuple[str, ...], lead: str
) -> str | None:
    if word is None or word.text in choices:
        return word.text if word else None
    message = f"`{lead} {word.text}` means nothing"
    ctx.error(word.span, "bad-declaration", message, suggest(word.text, choices, "choices"))
    return None


def _type(ctx: Context, node: nodes.Variable, value: Value | None) -> Type | None:
    name = node.name.text
    if node.symbols or (node.type and node.type.text in ctx.rules.lost):
        return None
    if node.type:
        written = node.type.text.removesuffix("s") if node.is_set else node.type.text
        type = types.NAMED.get(written)
        if type is None:
            hint = suggest(written, [*types.NAMED, *ctx.store.choices], "types")
            ctx.error(node.type.span, "unknown-type", f"there is no type `{node.type.text}`", hint)
            return None
        type = type.set if node.is_set else type
    elif value is None or value.kind is Kind.NONE:
        hint = f"write `var {name} = 0`, `var {name}: player` or `var {name}: set of suit`"
        ctx.error(node.name.span, "bad-declaration", f"`{name}` needs a value or a type", hint)
        return None
    else:
        type = value.type
    if type in (types.NUMBERS, types.BOOL.set):
        hint = "use one variable for each, or a `define` for a range"
        ctx.error(node.name.span, "bad-declaration", f"a variable cannot hold {type}", hint)
        return None
    return None if type == types.UNKNOWN else type
