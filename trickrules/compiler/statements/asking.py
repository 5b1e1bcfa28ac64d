"""`ask`: one player once or until a verb, or several players at once."""

from collections.abc import Callable
from functools import cached_property

from trickrules import ir
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import ONE, ZERO, Term, const, op
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.statements.decisions import Decisions, Question
from trickrules.compiler.statements.offers import Offered
from trickrules.compiler.statements.outline import Outline
from trickrules.compiler.statements.texts import worded
from trickrules.compiler.values import Mover, Scope, Value
from trickrules.diagnostics import did_you_mean
from trickrules.ir import EventKind, types
from trickrules.ir.program import Site
from trickrules.syntax import nodes


class Asking:
    def __init__(self, compiler: Evaluator, decisions: Decisions, outline: Outline) -> None:
        self._compiler, self._decisions, self._outline = compiler, decisions, outline
        self._ctx, self._out = compiler.ctx, compiler.ctx.builder

    def asked(self, node: nodes.Ask, scope: Scope) -> Value:
        """The player, or the players, of an `ask` that is checked for its form."""
        ctx, span = self._ctx, node.player.span
        asked = self._compiler.value(node.player, scope)
        if asked.type == types.PLAYERS and not node.together:
            hint = "write `for p in ...:` with `ask p:` inside it, or `ask ... together:`"
            asked = ctx.error(span, "wrong-type", "`ask` takes one player at a time", hint)
        verbs = [may.verb.text for may in node.choices]
        if not verbs:
            message, hint = "every `may` of this `ask` has been dropped", "replace the step instead"
            ctx.report.fatal(node.span, "empty-block", message, hint)
        if node.until and node.until.text not in verbs:
            word = node.until.text
            hint = did_you_mean(word, verbs) or f"add `may {word}`"
            ctx.error(node.until.span, "unknown-name", f"no `may` here offers `{word}`", hint)
        for may in node.choices:
            if may.by:
                hint = "put this `may` under `lead:` or `follow:`, or `ask` those players"
                ctx.error(may.by.span, "misplaced", "`by` lets others speak in a trick", hint)
            if node.together and self._outline.suspends(may.body):
                message = "the block of an answer given `together` cannot ask or play"
                ctx.error(may.span, "misplaced", message, "keep it in a `var`, and ask afterwards")
        wanted = types.PLAYERS if node.together else types.PLAYER
        return asked if asked.unknown else self._compiler.required(asked, wanted, span)

    def one(
        self, node: nodes.Ask, scope: Scope, seat: Term, mover: Mover | None, again: int, done: int
    ) -> None:
        """Ask once. The `until` verb, or a player who is out, leads to the block `done`."""
        store, out, decisions = self._ctx.store, self._out, self._decisions
        if store.anyone_leaves:
            out.goto_if(op("not", op("has", store.players, seat)), done)
        out.set(store.mover, seat)
        key = out.block()
        decisions.go(key)

        def then(may: nodes.May | None, offered: Offered, element: Term) -> None:
            assert may is not None
            began = self._ctx.secrecy.time
            is_last = node.until and node.until.text == may.verb.text
            decisions.record(offered, element)
            decisions.run(may, offered, element, scope, mover)
            if is_last:
                out.changes.leaves_loop(began)
            out.goto(done if is_last else again)

        decisions.put(key, self._question(node, scope, mover), then)

    def together(self, node: nodes.Ask, scope: Scope, players: Value) -> None:
        """Answers are only stored as they come, so every player's offers stay as they were."""
        ctx, store, out, decisions = self._ctx, self._ctx.store, self._out, self._decisions
        everyone = out.hold(op("and", players.term, store.players), lasting=True)
        start = out.hold(store.order_start(players.start), lasting=True)
        waiting, answer, stored = self._answers
        out.set(waiting, everyone)
        # Answers to an earlier question would tell equal positions apart.
        for seat in range(ctx.seats.count):
            for first in (answer.data, stored):
                out.set(terms.slot(first + seat, 0, 0), ZERO)
        key, onward, answered = out.block(), out.block(), out.block()
        out.goto(onward)
        moves: list[tuple[nodes.May, Offered, Term]] = []

        def then(may: nodes.May | None, offered: Offered, element: Term) -> None:
            assert may is not None
            if offered.offer.several is None:
                verb, shown = const(offered.offer.verb), decisions.shown(offered, element)
                out.event(EventKind.ASIDE, store.decider, verb, shown, ONE)
            place = terms.slot(stored, element.low, element.high, store.mover)
            out.set(place, element)
            out.set(answer, const(len(moves)))
            out.update(waiting, "xor", op("bit", store.mover))
            out.goto(onward)
            moves.append((may, offered, element if element.op == "const" else place))

        def for_each_answer(action: Callable[[nodes.May, Offered, Term], None]) -> None:
            with out.each(everyone, lambda rest: ctx.seats.first_from(rest, start)) as (seat, _):
                out.set(store.mover, seat)
                for index, move in enumerate(moves):
                    out.branch(op("eq", answer, const(index)), lambda move=move: action(*move))  # type: ignore[misc]

        mover = Mover(store.mover, ctx.secrecy.time)
        decisions.put(key, self._question(node, scope, mover, waiting.data), then, onward)
        out.enter(onward)
        # What was last on offer would tell positions apart by the order in which answers came.
        for offer in out.points[key].offers:
            extra = 2 if offer.several else isinstance(offer.base, ir.Slot)
            for slot in range(offer.slot, offer.slot + offer.lanes + extra):
                out.set(terms.slot(slot, 0, 0), ZERO)
        out.goto_if(op("not", waiting), answered)
        out.set(store.mover, ctx.seats.first_from(waiting, start))
        decisions.go(key)
        out.enter(answered)
        for_each_answer(lambda _, offer, value: decisions.record(offer, value, EventKind.ANSWERED))
        for_each_answer(lambda may, offer, value: decisions.run(may, offer, value, scope, None))

    @cached_property
    def _answers(self) -> tuple[Term, Term, int]:
        """Who has yet to answer, which `may` the mover chose, and the first slot for elements."""
        ctx, out = self._ctx, self._out
        waiting = out.variable(0, ctx.seats.everyone, lasting=True)
        answer = terms.slot(out.slots(ctx.seats.count), 0, 2**32, ctx.store.mover)
        return waiting, answer, out.slots(ctx.seats.count)

    def _question(
        self, node: nodes.Ask, scope: Scope, mover: Mover | None, waiting: int | None = None
    ) -> Question:
        ctx, out, prompt = self._ctx, self._out, None
        if node.prompt:
            inner = scope.within(Value(types.PLAYER, ctx.store.mover))
            prompt = out.site(worded(self._compiler, "prompt", node.prompt, inner, mover))
        site = out.site(Site("statement", node.span))
        point = ir.Point("ask", (), site, ctx.now.step, prompt, waiting=waiting)
        return Question(point, node.span, node.choices, scope, mover)
