"""One trick, from the lead to its winner. Every `play` statement shares this routine."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from attrs import evolve, frozen

from trickrules import ir
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import NONE, ONE, ZERO, Term, const, op, select
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.statements.card_rules import obeying
from trickrules.compiler.statements.decisions import Decisions, Question
from trickrules.compiler.statements.offers import Offered, Proposal
from trickrules.compiler.statements.picks import Count
from trickrules.compiler.statements.winning import Winning
from trickrules.compiler.values import Mover, Scope, Value
from trickrules.ir import types
from trickrules.ir.program import Site
from trickrules.ir.types import Kind
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

Section: TypeAlias = Literal["lead", "follow"]


@frozen
class Caller:
    """A `play` statement, and the blocks that its tricks lead to."""

    span: Span
    step: str
    awarded: int
    left: int
    end_of_round: int | None


class Tricks:
    def __init__(
        self,
        compiler: Expressions,
        decisions: Decisions,
        block: Callable[[nodes.Block, Scope], None],
    ) -> None:
        self._compiler, self._decisions, self._block = compiler, decisions, block
        self._ctx, self._out = compiler.ctx, compiler.ctx.builder
        self._winning, rules = Winning(compiler), compiler.ctx.rules
        self._count = rules.expression("lead", "cards")
        self._is_open = any(rules.mays.values()) or any(rules.card_steps.values())
        """Whether anything can happen between two cards."""
        self.caller = self._out.variable(0, 2**32, lasting=True)
        """An index in `callers`."""
        self.callers: list[Caller] = []
        self._entry, self._onward, self.left = (self._out.block() for _ in range(3))
        self._starts = {"lead": self._out.block(), "follow": self._out.block()}

    @cached_property
    def waiting(self) -> Term:
        """Who has yet to play to this trick."""
        return self._out.variable(0, self._ctx.seats.everyone, lasting=True)

    @cached_property
    def _to_play(self) -> Term:
        """In an open trick, whose card is next, however many others are asked meanwhile."""
        return self._out.variable(0, self._ctx.seats.count - 1, lasting=True)

    def able(self, among: Term) -> Term:
        """Those of some players who are still in and hold a card."""
        store = self._ctx.store
        holders = (
            select(store.fact("hand", const(seat)), const(1 << seat), ZERO)
            for seat in range(store.seats.count)
        )
        return op("and", op("and", among, store.players), terms.joined("or", holders))

    def play(self, players: Term, caller: Caller) -> None:
        """Play a trick among some `able` players, led from the mover's seat."""
        store, out = self._ctx.store, self._out
        out.set(self.waiting, players)
        out.set(self.caller, const(len(self.callers)))
        # The routine is emitted last, but this is where it changes the facts and the hands.
        for field in store.fields:
            if self._is_open or (field.span is None and not field.lasts):
                out.changes.note(field.slot)
        out.goto(self._entry)
        self.callers.append(caller)
        out.enter(caller.awarded)

    def build(self) -> None:
        """Emit the routine. With no `play` statement it is never reached, but is still checked."""
        ctx, out = self._ctx, self._out
        if self.callers:
            ctx.secrecy.all_will_see(self._compiler.ranking.reads, "who is winning the trick")
        out.enter(self._entry)
        self._begin()
        self._turn("lead")
        self._turn("follow")
        out.enter(self._onward)
        self._pass_on()
        self._winning.award()
        self._return([caller.awarded for caller in self.callers])
        out.enter(self.left)
        self._return([caller.left for caller in self.callers])

    def _return(self, blocks: Sequence[int]) -> None:
        for index, block in enumerate(blocks[:-1]):
            self._out.goto_if(op("eq", self.caller, const(index)), block)
        self._out.goto(blocks[-1] if blocks else self._entry)

    def _begin(self) -> None:
        store, out = self._ctx.store, self._out
        for seat in map(const, range(store.seats.count)):
            out.set(store.fact("played", seat), NONE)
            if self._count:
                out.set(store.fact("laid", seat), ZERO)
        for name in ("led", "previous", "best", "winner"):
            out.set(store.fact(name), NONE)
        out.update(store.fact("trick_number"), "add", ONE)
        self._give_the_lead()

    def _give_the_lead(self) -> None:
        store, out = self._ctx.store, self._out
        out.set(store.mover, store.seats.first_from(self.waiting, store.mover))
        out.set(store.fact("leader"), store.mover)
        held = op("count", store.fact("hand", store.mover))
        out.set(store.fact("final_trick"), op("eq", held, ONE))
        self._decisions.go(self._starts["lead"])

    def _pass_on(self) -> None:
        """The mover has played or is skipped. Falls through if nobody is left to play."""
        store, out = self._ctx.store, self._out
        waiting = out.hold(op("xor", self.waiting, op("bit", store.mover)))

        def next_leader() -> None:
            out.goto_if(op("not", waiting), self.left)
            out.set(self.waiting, waiting)
            self._give_the_lead()

        def next_follower() -> None:
            out.set(self.waiting, waiting)
            out.set(store.mover, store.seats.first_from(waiting, store.mover))
            self._decisions.go(self._starts["follow"])

        if self._is_open:
            out.branch(op("lt", store.fact("previous"), ZERO), next_leader)
        out.branch(waiting, next_follower)

    # One player's turn

    def _turn(self, section: Section) -> None:
        ctx, store, out = self._ctx, self._ctx.store, self._out
        key, mays = self._starts[section], ctx.rules.mays[section]
        if self._is_open:
            out.enter(key)
            out.goto_if(op("not", self.able(op("bit", store.mover))), self._onward)
            out.set(self._to_play, store.mover)
            if speaking := [may for may in mays if may.by]:
                self._let_others_speak(section, speaking)
            key = out.block()
            self._decisions.go(key)

        def then(may: nodes.May | None, offered: Offered, element: Term) -> None:
            if may:
                self._speak(section, may, offered, element)
            else:
                self._lay(section, offered, element)

        question = self._question(section, mays, lambda proposal: self._cards(section, proposal))
        self._decisions.put(key, evolve(question, first_is_several=bool(self._count)), then)

    def _question(
        self,
        kind: Section | Literal["ask"],
        mays: Sequence[nodes.May],
        first: Callable[[Proposal], Offered],
    ) -> Question:
        ctx, store = self._ctx, self._ctx.store
        span = self.callers[0].span if self.callers else ctx.rules.header.span
        point = ir.Point(kind, (), self._out.site(Site("statement", span)), optional=kind == "ask")
        mover = Mover(store.mover, ctx.secrecy.time)

        def allowed(may: nodes.May) -> Term:
            return op("has", self._speakers(may), store.mover) if may.by else ONE

        return Question(point, span, mays, Scope(), mover, first, allowed=allowed)

    def _speakers(self, may: nodes.May) -> Term:
        assert may.by is not None
        with self._ctx.reading() as reads:
            value = self._compiler.value(may.by, Scope().about(Value(types.PLAYER, self._to_play)))
        self._ctx.secrecy.all_must_see(reads, f"who may `{may.verb.text}`")
        return self._compiler.required(value, types.PLAYERS, may.by.span).term

    def _let_others_speak(self, section: Section, mays: Sequence[nodes.May]) -> None:
        store, out, decisions = self._ctx.store, self._out, self._decisions
        unasked = out.variable(0, store.seats.everyone, lasting=True)
        speakers = op("and", terms.joined("or", map(self._speakers, mays)), store.players)
        out.set(unasked, op("without", speakers, op("bit", store.mover)))
        key, onward, all_waited = out.block(), out.block(), out.block()
        out.proceed(onward)
        out.goto_if(op("not", unasked), all_waited)
        out.set(store.mover, store.seats.first_from(unasked, self._to_play))
        out.update(unasked, "xor", op("bit", store.mover))
        decisions.go(key)

        def wait(proposal: Proposal) -> Offered:
            return decisions.offers.bare(ir.WAIT_VERB, proposal.allowed, proposal.position)

        def then(may: nodes.May | None, offered: Offered, element: Term) -> None:
            if may:
                self._speak(section, may, offered, element)
            else:
                decisions.record(offered, element)
                out.goto(onward)

        decisions.put(key, self._question("ask", mays, wait), then)
        out.enter(all_waited)
        out.set(store.mover, self._to_play)

    def _speak(self, section: Section, may: nodes.May, offered: Offered, element: Term) -> None:
        """After a move that is not a card, the same player's turn begins afresh."""
        self._decisions.record(offered, element)
        self._decisions.run(may, offered, element, Scope(), None)
        self._resume()
        self._decisions.go(self._starts[section])

    def _resume(self) -> None:
        self._out.set(self._ctx.store.mover, self._to_play)
        self._winning.after_a_change()

    def _cards(self, section: Section, proposal: Proposal) -> Offered:
        store, offers, picks = self._ctx.store, self._decisions.offers, self._decisions.picks
        hand = store.fact("hand", store.mover)
        with self._ctx.reading(section):
            if self._count is None:
                slot = offers.slot(0)
                held = self._out.hold(select(proposal.allowed, hand, ZERO))
                legal = self._legal(section, held, slot, proposal, ZERO)
                offered = offers.cards(ir.TRICK_VERB, legal, slot)
            else:

                def narrowed(cards: Term, slot: int, _: Term, strict: Term) -> Term:
                    return self._legal(section, cards, slot, proposal, strict)

                count = self._how_many(section, proposal)
                offered = picks.offer(ir.TRICK_VERB, proposal, hand, count, narrowed)
        return evolve(offered, offer=evolve(offered.offer, kind=ir.MoveKind.TRICK, pile="trick"))

    def _how_many(self, section: Section, proposal: Proposal) -> Count:
        """At least one card, and never more than the player holds."""
        store, size = self._ctx.store, len(self._ctx.pack.cards)
        assert self._count is not None
        if section == "lead":
            count = self._decisions.picks.count(self._count, proposal.scope, proposal)
        else:
            led = op("count", store.fact("laid", store.fact("leader").within(0, store.seats.count)))
            count = Count(led, led, is_public=True)
        held = op("count", store.fact("hand", store.mover))
        least = op("max", op("min", count.least, held), ONE).within(1, size)
        most = op("max", count.most, least) if count.least is not count.most else least
        return evolve(count, least=least, most=most)

    def _legal(
        self, section: Section, cards: Term, slot: int, proposal: Proposal, strict: Term
    ) -> Term:
        """A free card stands outside the rules for a follower, and lifts them all if it is led."""
        ctx, out, free = self._ctx, self._out, self._compiler.ranking.free
        rules, scope, mover = ctx.rules.rules[section], proposal.scope, proposal.mover
        if section == "lead" or free.term.constant == 0:
            return obeying(self._compiler, rules, cards, slot, scope, mover, strict)
        ctx.secrecy.mover_must_see(free.reads, mover, "which cards are free")
        legal, led = out.variable(0, ctx.pack.everything), ctx.store.fact("led")
        out.set(legal, cards)

        def narrow() -> None:
            bound = out.hold(op("without", cards, free.term))
            kept = obeying(self._compiler, rules, bound, slot, scope, mover, strict)
            out.set(legal, op("or", kept, op("xor", cards, bound)))

        is_plain = op("not", op("has", free.term, led.within(0, led.high)))
        out.branch(terms.both(op("le", ZERO, led), is_plain), narrow)
        return legal

    def _lay(self, section: Section, offered: Offered, element: Term) -> None:
        """Put the mover's card or cards in the trick, and run the steps that follow."""
        ctx, store, out = self._ctx, self._ctx.store, self._out
        card, cards = element, out.hold(element if self._count else op("bit", element))
        if self._count:
            card = out.hold(self._highest(cards))
            out.set(store.fact("laid", store.mover), cards)
        out.update(store.fact("hand", store.mover), "xor", cards)
        out.update(store.fact("trick"), "or", cards)
        if self._is_open:
            # A block may move the cards away before the trick ends.
            out.update(store.fact("played_cards"), "or", cards)
        out.set(store.fact("played", store.mover), card)
        out.set(store.fact("previous"), card)
        self._decisions.record(offered, element)
        self._winning.after(card, is_lead=section == "lead")
        for step in ctx.rules.card_steps[section]:
            ctx.now.step = step.name.text
            self._block(step.body, Scope(mover=Value(types.PLAYER, self._to_play)))
            ctx.now.step = None
            self._resume()
        out.goto(self._onward)

    def _highest(self, cards: Term) -> Term:
        each = self._ctx.store.elements(Kind.CARD, self._ctx.rules.header.span)
        top = op("low", each.extremes("max", cards, self._compiler.ranking.power(each.term)))
        return top.within(0, each.size - 1)
