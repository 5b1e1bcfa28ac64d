"""Checks a ruleset's examples, and compiles what they expect into probes."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from itertools import takewhile
from typing import Final

from trickrules import ir
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.expressions.cards import unknown_card
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.statements import assignments
from trickrules.compiler.values import Scope
from trickrules.rules.in_effect import OptionValue
from trickrules.rules.report import suggest
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

BUILT_IN_REFUSALS = ("game-over", "not-your-turn", "unknown-move", "not-in-hand", "not-offered")
LAST_ROUND: Final = 20_000
"""The latest round that an example can begin in, or fix the cards of."""
BEFORE_THE_DEAL: Final = ("round_number", "players", "dealer")
"""The built-ins that a round is dealt by, so that they can be given only before it."""
PAUSE: Final = 1
RESUME: Final = 2
"""In `RESULT`, these make `Program.start` stop before the first round, or go on from there.

Only a program that was compiled with an example that has a `scene` heeds them.
"""


def options_of(example: nodes.Example) -> dict[str, OptionValue]:
    return {w.name.text: nodes.literal(w.value) for w in example.lines if isinstance(w, nodes.With)}


def scene(example: nodes.Example, declared: Container[str]) -> list[nodes.Given]:
    """The `given` lines that come before the deal: all up to the last that has to."""
    lines = [line for line in example.lines if isinstance(line, nodes.Given)]
    while lines and not _built_in_given(lines[-1], declared):
        lines.pop()
    return lines


def _built_in_given(line: nodes.Given, declared: Container[str]) -> str:
    """Which of `BEFORE_THE_DEAL` a line sets, if any. A ruleset may have its own of that name."""
    target = line.assignment.target
    name = target.text if isinstance(target, nodes.Name) else ""
    return name if name in BEFORE_THE_DEAL and name not in declared else ""


def begin(ctx: Context, checked: Iterable[nodes.Example], first_values: Callable[[], None]) -> None:
    """Emit the start of a match, with room for a `scene` if an example has one."""
    out, stage = ctx.builder, terms.slot(ir.RESULT, 0, RESUME)
    if any(scene(example, ()) for example in checked):
        out.branch(terms.op("ne", stage, terms.const(RESUME)), first_values)
        out.branch(terms.op("eq", stage, terms.const(PAUSE)), lambda: out.emit(ir.Stop()))
    else:
        first_values()


def probe(compiler: Expressions, condition: nodes.Expression) -> int:
    """A block that leaves a condition's value in `RESULT`."""
    out = compiler.ctx.builder
    block = out.block()
    out.enter(block)
    out.set(terms.slot(ir.RESULT, 0, 1), compiler.condition(condition, Scope()))
    out.emit(ir.Stop())
    return block


def lower(compiler: Expressions, example: nodes.Example) -> dict[Span, int]:
    ctx, out = compiler.ctx, compiler.ctx.builder
    probes = {}
    dealt: Counter[tuple[int, str]] = Counter()
    _check_scene(compiler, example)
    for line in example.lines:
        match line:
            case nodes.Expect() | nodes.Skip():
                probes[line.span] = probe(compiler, line.condition)
            case nodes.Given():
                probes[line.span] = out.block()
                out.enter(probes[line.span])
                if name := _built_in_given(line, ctx.store.declared):
                    _give_built_in(compiler, name, line.assignment)
                else:
                    assignments.assign(compiler, line.assignment, Scope(), ())
                out.emit(ir.Stop())
            case nodes.Cards():
                _check_cards(compiler, line, dealt)
            case nodes.Act() | nodes.Moves():
                _check_seat(ctx, line.seat)
        if isinstance(line, nodes.Act) and line.rule:
            _check_rule(ctx, line.rule)
    return probes


def _give_built_in(compiler: Expressions, name: str, node: nodes.Assign) -> None:
    """Set it within the bounds that the game's code relies on."""
    ctx, out, span = compiler.ctx, compiler.ctx.builder, node.value.span
    value = out.hold(compiler.term(node.value, Scope(), ctx.store.built_in[name].type))
    if node.operator != "=":
        message = f"`{name}` cannot be given with `{node.operator}`"
        ctx.error(node.span, "bad-example", message, f"write `given {name} = ...`")
    elif name == "round_number":
        message = f"`round_number` must be in 1..{LAST_ROUND}"
        site = ctx.fail.at(span, "bad-example", message, "give a number that play could reach")
        out.fail_if(terms.op("lt", value, terms.ONE), site)
        value = terms.in_range(value, LAST_ROUND + 1, site)
    elif name == "players" and not ctx.store.anyone_leaves:
        message = "this game has no `eliminate`, so everyone is always in"
        ctx.error(node.span, "bad-example", message, "leave this line out")
    elif name == "players":
        site = ctx.fail.at(span, "bad-example", "a round needs a player", "name those still in")
        out.fail_if(terms.op("not", value), site)
    out.set(ctx.store.fact(name), value)


def _check_scene(compiler: Expressions, example: nodes.Example) -> None:
    ctx, early = compiler.ctx, scene(example, compiler.ctx.store.declared)
    if not early:
        return
    name = _built_in_given(early[-1], ctx.store.declared)
    message = f"`{name}` is given before the deal, but this line needs a round under way"
    for line in takewhile(lambda line: line is not early[-1], example.lines):
        if isinstance(line, nodes.Given):
            target = line.assignment.target
            own = target.name if isinstance(target, nodes.Attribute) else target
            fields = {**ctx.store.built_in, **ctx.store.declared}
            field = fields.get(own.text) if isinstance(own, nodes.Name) else None
            is_too_soon = field is not None and not field.lasts
        else:
            is_too_soon = not isinstance(line, nodes.With | nodes.Seed | nodes.Cards)
        if is_too_soon:
            ctx.error(line.span, "bad-example", message, f"put it below `given {name}`")
            return


def _check_cards(compiler: Expressions, line: nodes.Cards, dealt: Counter[tuple[int, str]]) -> None:
    ctx, target = compiler.ctx, line.target
    if line.round < 1:
        ctx.error(line.span, "bad-example", "there is no round 0", "rounds count from 1")
    if isinstance(target, nodes.Number):
        _check_seat(ctx, target)
    else:
        fields = {**ctx.store.built_in, **ctx.store.declared}
        piles = [name for name, field in fields.items() if field.role == "pile"]
        if target.text in piles:
            ctx.note_listed(target, "pile" if target.text in ctx.store.declared else "built-in")
        elif target.text not in ctx.rules.lost:
            hint = suggest(target.text, piles, "piles")
            ctx.error(target.span, "unknown-name", f"there is no pile `{target.text}`", hint)
    for card in line.cards:
        index = ctx.pack.by_text.get(card.text)
        dealt[line.round, card.text] += 1
        if index is not None:
            ctx.note_listed(card, "deck")
        if index is None:
            unknown_card(ctx, card)
        elif dealt[line.round, card.text] > ctx.pack.copies[index].bit_count():
            message = f"`{card.text}` is dealt more often than the deck holds it"
            ctx.error(card.span, "bad-example", message, "give this place another card")


def _check_seat(ctx: Context, seat: nodes.Number) -> None:
    count = ctx.seats.count
    if not 0 <= seat.value < count:
        hint = f"the seats are 0..{count - 1}; choose a table with `with players = N`"
        ctx.error(seat.span, "bad-example", f"there is no seat {seat.value}", hint)


def _check_rule(ctx: Context, name: nodes.Name) -> None:
    known = [site.name for site in ctx.builder.sites if site.kind == "rule"]
    if name.text not in (*known, *BUILT_IN_REFUSALS):
        message = f"there is no rule or require `{name.text}`"
        ctx.error(name.span, "unknown-name", message, suggest(name.text, known, "rules"))
