"""The `ranking:` section as masks of cards: which are trumps, which follow, and which beat."""

from collections.abc import Callable
from functools import cached_property

from attrs import frozen

from trickrules import ir
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.masks import Elements
from trickrules.compiler.emit.terms import ONE, ZERO, Term, bind, const, lookup, op, select
from trickrules.compiler.expressions.conversions import definite
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.expressions.power import power
from trickrules.compiler.values import Read, Scope, Value, secrets_in
from trickrules.ir import types
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_MOST_TIERS = 16
_CHANGING_IN_A_TRICK = ("trick", "played", "previous", "hand", "laid")


@frozen
class _Part:
    term: Term
    reads: list[Read]
    among: Callable[[Term], Term] | None = None
    """For a mask of cards: its share of some cards, worked out for those alone."""


class Ranking:
    def __init__(self, compiler: Evaluator) -> None:
        self._compiler = compiler
        self._ctx = compiler.ctx
        self._everything = const(self._ctx.pack.everything)
        self._in_trumps = False

    def holds(self, attribute: str, card: Term, span: Span) -> Term:
        """Whether `is_trump`, `follows` or `beats` holds for a card now."""
        ctx = self._ctx
        if self._in_trumps:
            message = "`trumps:` decides `is_trump`, so it cannot depend on it"
            return ctx.error(span, "cycle", message, "name the suit or the cards").term
        parts = self._parts if attribute == "beats" else self._tiers
        ctx.secrecy.read_again([read for part in parts for read in part.reads], span)
        if attribute == "is_trump":
            return op("has", self._trumps, card)
        led = ctx.store.fact("led")
        if self.is_settled("led"):
            led = led.within(0, led.high)
        led = definite(ctx, Value(types.CARD, led), span).term
        if attribute == "follows":
            return op("has", self._follows(led), card)
        best = ctx.store.fact("best")
        if self.is_settled("best"):
            beats = op("has", self.beating(led, best.within(0, best.high)), card)
        else:
            beats = op("has", bind(led, lambda first: self.beating(first, best)), card)
        if not self._reads_the_trick:
            return beats
        would = bind(led, lambda first: bind(card, lambda last: self._would_take(first, last)))
        return (
            would if ctx.now.moment == "follow" else select(ctx.store.fact("trick"), would, beats)
        )

    def _would_take(self, led: Term, card: Term) -> Term:
        """Whether a card would take the trick, judged afresh by the ranking that it would bring."""
        ctx, seats = self._ctx, self._ctx.seats
        place, leading = terms.temp(0, seats.count - 1), terms.temp(ir.NONE, led.high)

        def takes(challenger: Term, holder: Term) -> Term:
            beating = self.beating(led, holder, op("bit", challenger))
            return op("has", terms.with_slots(beating, lambda s: self._after(card, s)), challenger)

        def challenge(played: Term) -> Term:
            real = played.within(0, played.high)
            return select(terms.both(op("le", ZERO, played), takes(real, leading)), played, leading)

        leader = ctx.store.fact("leader").within(0, seats.count - 1)
        seat = op("mod", op("add", leader, place), const(seats.count))
        step = bind(ctx.store.fact("played", seat), challenge)
        site = ctx.fail.endless(ctx.rules.header.span)()
        best = terms.fold((const(seats.everyone),), place, leading, terms.NONE, step, site)
        return bind(best, lambda holder: takes(card, holder))

    def _after(self, card: Term, slot: Term) -> Term:
        """What a slot would hold once the player in turn has played a card."""
        ctx, field = self._ctx, self._changing.get(slot.data)
        if field is None:
            return slot
        seat = op("add", const(slot.data - field.slot), slot.args[0] if slot.args else ZERO)
        own = op("eq", seat, ctx.store.mover)
        match field.name:
            case "trick":
                return op("or", slot, op("bit", card))
            case "played":
                return select(own, card, slot)
            case "laid":
                return select(own, op("bit", card), slot)
            case "hand":
                return select(own, op("without", slot, op("bit", card)), slot)
        return card

    @property
    def reads(self) -> list[Read]:
        """The secrets that decide who is winning a trick."""
        return [read for part in self._parts for read in part.reads]

    def public_tiers(self) -> list[Term]:
        """The cards of each tier of trumps, unless they depend on something hidden."""
        secret = any(True for part in self._tiers for _ in secrets_in(part.reads))
        return [] if secret else [part.term for part in self._tiers]

    def public_strength(self, card: Term) -> Term | None:
        """A card's `strength:`, if the ruleset gives one that depends on nothing hidden."""
        if self._ctx.rules.expression("ranking", "strength") is None:
            return None
        secret = any(True for _ in secrets_in(self._strength.reads))
        return None if secret else self._strength_of.at(self._strength.term, card)

    def is_settled(self, fact: str) -> bool:
        """Whether a fact about the trick cannot be `none` at this moment."""
        if self._ctx.now.moment != "follow":
            return False
        may_be_void = self._ctx.rules.expression("ranking", "cancelled") is not None
        return fact in ("led", "previous") or (fact in ("best", "winner") and not may_be_void)

    def beating(self, led: Term, best: Term, among: Term | None = None) -> Term:
        """The cards that would take the trick from `best`, which is `none` if no card can win.

        With `among`, the mask is right only for those cards, which spares a loop over the deck.
        """
        among = among or self._everything
        if best.low < 0:
            follows = self._everything if self.ignores_suits else self._follows(led)
            able = op("or", self._trumps, follows)
            beats = self._beating(best.within(0, best.high), among)
            over = select(op("lt", best, ZERO), able, beats)
        else:
            over = self._beating(best, among)
        cancelled = self._cancelled
        over = op("without", over, self.yielding)
        return op("without", over, cancelled.among(among) if cancelled.among else cancelled.term)

    def read_power(self, card: Term, span: Span) -> Term:
        """`power`, as an expression reads it."""
        ctx = self._ctx
        if ctx.now.moment == "ranking":
            message = "the ranking decides `power`, so it cannot depend on it"
            return ctx.error(span, "cycle", message, "use `rank`, or a table").term
        parts = (*self._tiers, self._strength)
        ctx.secrecy.read_again([read for part in parts for read in part.reads], span)
        return self.power(card)

    def power(self, card: Term) -> Term:
        each, place = self._power
        return each.at(place, card)

    @cached_property
    def _power(self) -> tuple[Elements, Term]:
        """It is a large term, so it is built once, however often it is read."""
        each, tiers = self._cards(), [tier.term for tier in self._tiers]
        return each, power(self._ctx, each.term, tiers, self._strength_of, self._strength.term)

    @cached_property
    def free(self) -> _Part:
        """The cards that a follower may always play."""
        own, yields = self._any_of("free"), self._yields
        return _Part(op("or", own.term, yields.term), own.reads + yields.reads)

    @property
    def yielding(self) -> Term:
        return self._yields.term

    @cached_property
    def _yields(self) -> _Part:
        return self._any_of("yields")

    def _any_of(self, setting: str) -> _Part:
        parts = list(map(self._cards_where, self._ctx.rules.expressions("ranking", setting)))
        reads = [read for part in parts for read in part.reads]
        return _Part(terms.joined("or", (part.term for part in parts)), reads)

    @property
    def can_change(self) -> bool:
        return any(part.term.reads_state for part in self._parts)

    @cached_property
    def is_stable(self) -> bool:
        """Whether a later card leaves the order among the earlier ones as it was."""
        is_plain = self._cancelled.term.constant == self.yielding.constant == 0
        return is_plain and not self._reads_the_trick

    @cached_property
    def _reads_the_trick(self) -> bool:
        return any(terms.slots_in(part.term) & self._changing.keys() for part in self._parts)

    @cached_property
    def _changing(self) -> dict[int, Field]:
        """The slots that playing a card changes."""
        fields = (
            self._ctx.store.built_in[name]
            for name in _CHANGING_IN_A_TRICK
            if name in self._ctx.store.built_in
        )
        return {f.slot + index: f for f in fields for index in range(self._ctx.store.width(f.per))}

    @property
    def _parts(self) -> list[_Part]:
        return [*self._tiers, self._strength, self._ties, self._cancelled, self._yields]

    def _follows(self, led: Term) -> Term:
        if self.ignores_suits and not self._tiers:
            return self._everything
        each = self._cards()
        plain = op("without", self._same_suit(each.term), self._trumps)
        return each.at(select(op("has", self._trumps, each.term), self._trumps, plain), led)

    def _beating(self, best: Term, among: Term) -> Term:
        each = self._cards()
        card = each.term
        stronger = self._stronger(card, among)
        over = terms.stand_in(stronger)
        parts = [(over, stronger)]
        above, outcomes = ZERO, []
        for part in self._tiers:
            members = op("without", part.term, above)
            tier = terms.stand_in(members)
            parts.append((tier, members))
            outcomes.append((op("has", tier, card), op("or", above, op("and", tier, over))))
            above = op("or", above, tier)
        result = op("or", above, op("and", self._same_suit(card), over))
        for in_tier, outcome in reversed(outcomes):
            result = select(in_tier, outcome, result)
        return each.at(terms.let_all(parts, result), best)

    def _stronger(self, card: Term, among: Term) -> Term:
        """The cards that outrank one of their own suit or tier."""
        strength, each = self._strength.term, self._strength_of
        own = each.at(strength, card)

        def over(name: str) -> Term:
            column = each.column(strength)
            if column is None:
                return bind(own, lambda mark: each.keep(among, op(name, mark, strength)))
            compare, pack = ir.OPERATORS[name], self._ctx.pack
            masks = {
                mark: pack.mask(lambda other, mark=mark: compare(mark, column[other]))  # type: ignore[misc]
                for mark in set(column)
            }
            return lookup([masks[mark] for mark in column], card)

        return select(self._ties.term, over("le"), over("lt"))

    def _same_suit(self, card: Term) -> Term:
        if self.ignores_suits:
            return self._everything
        suit_of = self._ctx.pack.suit_of
        masks = {
            suit: sum(1 << c for c, s in enumerate(suit_of) if s == suit) for suit in set(suit_of)
        }
        return lookup([masks[suit] for suit in suit_of], card)

    @cached_property
    def _trumps(self) -> Term:
        return terms.joined("or", (tier.term for tier in self._tiers))

    @cached_property
    def _tiers(self) -> list[_Part]:
        conditions = self._ctx.rules.expressions("ranking", "trumps")
        if len(conditions) > _MOST_TIERS:
            message = f"`trumps:` can have at most {_MOST_TIERS} tiers"
            self._ctx.error(conditions[_MOST_TIERS].span, "limit", message, "use `strength:`")
        self._in_trumps = True
        tiers = [self._cards_where(condition) for condition in conditions[:_MOST_TIERS]]
        self._in_trumps = False
        return tiers

    @cached_property
    def _cancelled(self) -> _Part:
        condition = self._ctx.rules.expression("ranking", "cancelled")
        return self._cards_where(condition) if condition else _Part(ZERO, [])

    @cached_property
    def _strength_of(self) -> Elements:
        return self._cards()

    @cached_property
    def _strength(self) -> _Part:
        ctx, card = self._ctx, self._strength_of.term
        node = ctx.rules.expression("ranking", "strength")
        if node is None:
            return _Part(lookup(ctx.pack.rank_of, card), [])
        with ctx.reading("ranking") as reads:
            scope = Scope().about(Value(types.CARD, card))
            return _Part(self._compiler.term(node, scope, types.INT), reads)

    @cached_property
    def _ties(self) -> _Part:
        """Whether the last of equal cards wins."""
        ctx = self._ctx
        node = ctx.rules.expression("ranking", "ties")
        if node is None:
            return _Part(ZERO, [])
        with ctx.reading("ranking") as reads:
            return _Part(self._tie(node), reads)

    def _tie(self, node: nodes.Expression) -> Term:
        match node:
            case nodes.Name(text="first" | "last"):
                self._ctx.note_listed(node, "word")
                return ONE if node.text == "last" else ZERO
            case nodes.Conditional():
                test = self._compiler.condition(node.condition, Scope())
                return select(test, self._tie(node.then), self._tie(node.otherwise))
        hint = "write `first`, `last`, or `first if CONDITION else last`"
        return self._ctx.error(
            node.span, "bad-setting", "this does not say who wins a tie", hint
        ).term

    @cached_property
    def ignores_suits(self) -> bool:
        setting = self._ctx.rules.words("ranking", "suits")
        if setting and [word.name.text for word in setting.words] != ["ignored"]:
            message = "`suits:` in `ranking:` can only be `ignored`"
            hint = "list the suits under `deck:`; rank them with `trumps:` or `strength:`"
            self._ctx.error(setting.span, "bad-setting", message, hint)
        return setting is not None

    def _cards_where(self, condition: nodes.Expression) -> _Part:
        each = self._cards()
        with self._ctx.reading("ranking") as reads:
            test = self._compiler.card_condition(condition, each.term)
        return _Part(each.keep(self._everything, test), reads, lambda cards: each.keep(cards, test))

    def _cards(self) -> Elements:
        return self._ctx.store.elements(Kind.CARD, self._ctx.rules.header.span)
