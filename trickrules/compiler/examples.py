"""Checks a ruleset's examples, and compiles what they expect into probes."""

from collections import Counter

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


def options_of(example: nodes.Example) -> dict[str, OptionValue]:
    return {w.name.text: nodes.literal(w.value) for w in example.lines if isinstance(w, nodes.With)}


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
    for line in example.lines:
        match line:
            case nodes.Expect() | nodes.Skip():
                probes[line.span] = probe(compiler, line.condition)
            case nodes.Given():
                probes[line.span] = out.block()
                out.enter(probes[line.span])
                assignments.assign(compiler, line.assignment, Scope(), ())
                out.emit(ir.Stop())
            case nodes.Cards():
                _check_cards(compiler, line, dealt)
            case nodes.Act() | nodes.Moves():
                _check_seat(ctx, line.seat)
        if isinstance(line, nodes.Act) and line.rule:
            _check_rule(ctx, line.rule)
    return probes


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
