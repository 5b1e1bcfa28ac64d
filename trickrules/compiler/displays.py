"""What a table shows beyond the stored values: `display`s, and which number is the score."""

from collections.abc import Iterator, Mapping

from trickrules import ir
from trickrules.compiler import declarations
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.values import Scope, Value, secrets_in
from trickrules.ir import types
from trickrules.ir.program import Display, Field
from trickrules.ir.types import Kind
from trickrules.rules.in_effect import Rules
from trickrules.rules.report import suggest
from trickrules.syntax import nodes


def lower(compiler: Expressions) -> dict[str, Display]:
    found = (_lower(compiler, node) for node in declarations.declared(compiler.ctx, nodes.Display))
    return {display.field.name: display for display in found}


def _lower(compiler: Expressions, node: nodes.Display) -> Display:
    ctx, out, name = compiler.ctx, compiler.ctx.builder, node.name.text
    per, block = declarations.per_of(ctx, node), out.block()
    out.enter(block)
    index = terms.slot(ir.RESULT, 0, ctx.store.width(per) - 1)
    scope = Scope() if per == "game" else Scope().about(Value(types.NAMED[per], index))
    compiler.expanded.add(name)
    ctx.now.in_display = True
    with ctx.reading("any") as reads:
        value = compiler.value(node.value, scope)
    ctx.now.in_display = False
    for secret in secrets_in(reads):
        message = f"the display `{name}` depends on {secret.what}, which not everyone sees"
        hint = "a display is shown to all; read a pile's `count`, or something public"
        ctx.error(secret.span, "hidden-information", message, hint)
    if value.type == types.NUMBERS or value.kind is Kind.NONE:
        hint = "give a number, a condition, or cards, suits, ranks, players, teams or symbols"
        ctx.error(node.value.span, "wrong-type", f"a display cannot show {value.type}", hint)
    out.set(terms.slot(ir.RESULT, value.term.low, value.term.high), value.term)
    out.emit(ir.Stop())
    label = declarations.label_of(node)
    field = Field(name, "display", value.type, ir.RESULT, per, optional=value.optional, label=label)
    return Display(field, block)


def score(ctx: Context, displays: Mapping[str, Display]) -> str | None:
    """The name of the number, for each player or team, that decides the match."""
    rules, chips = ctx.rules, ctx.store.built_in["chips"]
    own = {**ctx.store.declared, **{name: each.field for name, each in displays.items()}}
    fields = {"chips": chips, **own} if rules.has_betting else own
    fitting = [name for name, f in fields.items() if f.per != "game" and f.type == types.INT]
    given = rules.expression("match", "score")
    if given is None:
        return next((name for name in _likely_scores(rules) if name in fitting), None)
    name = given.text if isinstance(given, nodes.Name) else given.span.excerpt
    if isinstance(given, nodes.Name) and name in fitting:
        ctx.note_listed(given, "variable" if name in own else "built-in")
        return name
    if name not in rules.lost and not (name in own and own[name].type == types.UNKNOWN):
        message = f"`{name}` is not a number that each player or team has"
        hint = "name a `var` or a `display` that is `per player` or `per team`, or `chips`"
        if name == "chips":
            hint = "add a `betting:` section"
        elif isinstance(given, nodes.Name) and name not in rules.declarations and fitting:
            hint = suggest(name, fitting, "choices")
        ctx.error(given.span, "bad-setting", message, hint)
    return None


def _likely_scores(rules: Rules) -> Iterator[str]:
    """What `winners:` ranks by, what else it reads, `score`, and what `until:` reads."""
    winners = _with_defines(rules, rules.expressions("match", "winners"))
    keys = tuple(node.key for node in winners if isinstance(node, nodes.By))
    yield from _names(_with_defines(rules, keys))
    yield from _names(winners)
    yield "score"
    yield from _names(_with_defines(rules, rules.expressions("match", "until")))


def _with_defines(rules: Rules, roots: tuple[nodes.Expression, ...]) -> list[nodes.Node]:
    """The nodes of some expressions, and then of the `define`s that they use."""
    found, seen = list(nodes.walk(*roots)), set[str]()
    for name in _names(found):
        define = rules.declarations.get(name)
        if isinstance(define, nodes.Define) and name not in seen:
            seen.add(name)
            found += nodes.walk(define.value)
    return found


def _names(found: list[nodes.Node]) -> Iterator[str]:
    return (node.text for node in found if isinstance(node, nodes.Name))
