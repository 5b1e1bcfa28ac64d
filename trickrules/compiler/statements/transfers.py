"""The statements that move cards and chips. Only these do, so neither is ever lost or made."""

from collections.abc import Callable

from trickrules.compiler.emit.storage import Cell
from trickrules.compiler.emit.terms import ONE, ZERO, Term, const, op, same
from trickrules.compiler.expressions import operators
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.statements import access
from trickrules.compiler.values import Scope, Value
from trickrules.ir import EventKind, types
from trickrules.ir.types import Kind
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


class Transfers:
    def __init__(self, compiler: Expressions) -> None:
        self._compiler = compiler
        self._ctx = compiler.ctx
        self._out = compiler.ctx.builder

    def deal(self, node: nodes.Deal, scope: Scope) -> None:
        ctx, out = self._ctx, self._out
        count = self._amount(node.count, scope, "deal")
        target = self._compiler.value(node.target, scope)
        sources = [self._pile(self._compiler.value(s, scope), s.span) for s in node.sources]
        sources = sources or [Cell(ctx.store.built_in["stock"])]
        out.shuffle(len(ctx.pack.cards))
        if target.kind in (Kind.PLAYER, Kind.TEAM):
            players = self._compiler.required(target, types.PLAYERS, node.target.span)
            hands = ctx.store.built_in["hand"]
            self.in_turn(players, lambda p: self._draw(count, sources, Cell(hands, p), node.span))
        else:
            self._draw(count, sources, self._pile(target, node.target.span), node.span)

    def _draw(self, count: Term, sources: list[Cell], target: Cell, span: Span) -> None:
        ctx, out = self._ctx, self._out
        left = out.variable(0, max(count.high, 0))
        out.set(left, count)
        message = "there are not enough cards left to deal"
        hint = "deal fewer, or name more piles after `from`"
        for source in sources:
            pile = ctx.store.at(source)
            if source is sources[-1]:
                short = op("lt", op("count", pile), left)
                out.fail_if(short, ctx.fail.at(span, "out-of-cards", message, hint))
                taken = left
            else:
                taken = out.hold(op("min", op("count", pile), left))
                out.update(left, "sub", taken)

            def draw(source: Cell = source, taken: Term = taken) -> None:
                cards = out.draw(ctx.store.at(source), taken, target.slot)
                self._shift(EventKind.DEALT, cards, source.slot, target, span)

            out.branch(taken, draw)

    def move(self, node: nodes.MoveCards, scope: Scope) -> Cell:
        cards = self._cards(node.cards, scope)
        target = self._pile(self._compiler.value(node.target, scope), node.target.span)

        def shift(source: Term, part: Term) -> None:
            self._out.branch(
                op("ne", source, target.slot),
                lambda: self._shift(EventKind.CARDS_MOVED, part, source, target, node.span),
            )

        self._pile_by_pile(cards, shift)
        return target

    def show(self, node: nodes.Show, scope: Scope) -> None:
        def show(pile: Term, part: Term) -> None:
            self._out.event(EventKind.SHOWN, pile, self._ctx.store.canonical(part, node.span))

        self._pile_by_pile(self._cards(node.cards, scope), show)

    def _cards(self, node: nodes.Expression, scope: Scope) -> Value:
        value = self._compiler.value(node, scope)
        return self._compiler.required(value, types.CARDS, node.span)

    def _pile_by_pile(self, cards: Value, action: Callable[[Term, Term], None]) -> None:
        """Act on each pile's share of some cards, given the pile's slot and that share."""
        ctx, out = self._ctx, self._out
        left = out.variable(0, ctx.pack.everything)
        out.set(left, cards.term)
        if cards.place and cards.place.field.role == "pile":
            slot = out.hold(cards.place.slot)
            out.branch(left, lambda: action(slot, left))
            return
        slot = out.variable(ctx.store.piles.start, ctx.store.piles.stop - 1)
        out.set(slot, const(ctx.store.piles.start))
        # Every card is in some pile, so the search ends before the piles do.
        with out.loop(times=min(len(ctx.store.piles), 8)) as loop:
            out.leave_if(loop, op("not", left))
            part = out.hold(op("and", ctx.store.pile_at(slot), left))
            out.update(left, "xor", part)
            out.branch(part, lambda: action(slot, part))
            out.update(slot, "add", ONE)

    def _shift(self, kind: EventKind, cards: Term, source: Term, target: Cell, span: Span) -> None:
        ctx, out = self._ctx, self._out
        out.update(ctx.store.pile_at(source), "xor", cards)
        out.update(ctx.store.at(target), "or", cards)
        seen_by = op("or", ctx.store.audience_of_pile_at(source), ctx.store.audience(target))
        shown = ctx.store.canonical(cards, span)
        out.event(kind, source, target.slot, op("count", cards), shown, audience=seen_by)

    def _pile(self, value: Value, span: Span) -> Cell:
        ctx, place, text = self._ctx, value.place, span.excerpt
        if place and place.field is ctx.store.built_in["trick"]:
            message = "only `play tricks` moves cards through `trick`"
            ctx.error(span, "not-a-pile", message, "declare a `pile` of your own")
        elif place and place.field.role == "pile":
            return Cell(place.field, self._out.hold(place.index))
        elif not value.unknown:
            hint = "name a pile such as `stock`, `p.hand` or one declared with `pile`"
            if value.type == types.PLAYER:
                hint = f"write `{text}.hand`"
            elif value.type == types.CARDS:
                hint = f"this is only a set of cards; {hint}"
            ctx.error(span, "not-a-pile", f"`{text}` is not a pile", hint)
        return Cell(ctx.store.built_in["stock"])

    def pay(self, node: nodes.Pay, scope: Scope) -> None:
        self._need_betting(node.span)
        compiler, chips = self._compiler, self._ctx.store.built_in["chips"]
        amount = self._amount(node.amount, scope, "pay")
        payer, payee = compiler.value(node.payer, scope), compiler.value(node.payee, scope)
        target = _pot(payee)
        if target is None and payee.type == types.PLAYERS:
            message = "`pay` goes to one player or one pot"
            hint = "loop with `for`, or share a pot with `split`"
            payee = self._ctx.error(node.payee.span, "wrong-type", message, hint)
        if target is None:
            seat = compiler.required(payee, types.PLAYER, node.payee.span).term
            target = Cell(chips, self._out.hold(seat))
        if pot := _pot(payer):
            self._cover(pot, amount, node.span)
            self._pay(amount, pot, target, node.span)
        else:
            payers = compiler.required(payer, types.PLAYERS, node.payer.span)
            self.in_turn(payers, lambda p: self._pay(amount, Cell(chips, p), target, node.span))

    def split(self, node: nodes.Split, scope: Scope) -> None:
        self._need_betting(node.span)
        ctx, out, compiler = self._ctx, self._out, self._compiler
        amount = self._amount(node.amount, scope, "split")
        source = compiler.value(node.pot, scope)
        among = compiler.required(compiler.value(node.among, scope), types.PLAYERS, node.among.span)
        pot = _pot(source)
        if pot is None:
            if not source.unknown:
                hint = "name a pot that is declared under `betting:`"
                ctx.error(
                    node.pot.span, "wrong-type", f"`{node.pot.span.excerpt}` is not a pot", hint
                )
            return
        self._cover(pot, amount, node.span)
        share = out.hold(op("div", amount, op("max", op("count", among.term), ONE)))
        chips = ctx.store.built_in["chips"]
        self.in_turn(among, lambda p: self._pay(share, pot, Cell(chips, p), node.span))

    def _pay(self, amount: Term, source: Cell, target: Cell, span: Span) -> None:
        ctx, out = self._ctx, self._out

        def pay() -> None:
            for place, name in ((source, "sub"), (target, "add")):
                held = ctx.store.at(place)
                out.set(held, operators.arithmetic(ctx, name, held, amount, span))
            out.event(EventKind.PAID, source.slot, target.slot, amount)

        out.branch(amount, pay)

    def _cover(self, pot: Cell, amount: Term, span: Span) -> None:
        name = pot.field.name
        message, hint = f"`{name}` does not hold that much", f"take at most `min(..., {name})`"
        site = self._ctx.fail.at(span, "overdrawn-pot", message, hint)
        self._out.fail_if(op("lt", self._ctx.store.at(pot), amount), site)

    def _need_betting(self, span: Span) -> None:
        rules = self._ctx.rules
        if not rules.has_betting and not rules.lost:
            hint = "add a `betting:` section with `chips: 100`"
            self._ctx.error(span, "missing-section", "this game has no chips", hint)

    def _amount(self, node: nodes.Expression, scope: Scope, verb: str) -> Term:
        amount = self._out.hold(self._compiler.term(node, scope, types.INT))
        message, hint = f"cannot {verb} a negative amount", "test it with `if` first"
        if verb == "pay":
            hint += ", and pay the other way round when it is below 0"
        site = self._ctx.fail.at(node.span, "negative-amount", message, hint)
        self._out.fail_if(op("lt", amount, ZERO), site)
        return amount.within(0, amount.high)

    def eliminate(self, node: nodes.Eliminate, scope: Scope) -> None:
        ctx, compiler = self._ctx, self._compiler
        named = compiler.required(
            compiler.value(node.players, scope), types.PLAYERS, node.players.span
        )

        ctx.store.eliminates_some |= not same(named.term, ctx.store.players)
        self.put_out(named, node.span)

    def put_out(self, named: Value, span: Span) -> None:
        ctx, out = self._ctx, self._out

        def eliminate(seat: Term) -> None:
            out.update(ctx.store.fact("players"), "xor", op("bit", seat))
            out.event(EventKind.ELIMINATED, seat)
            access.give_back(ctx, seat, span)

        still_in = op("and", named.term, ctx.store.players)
        self.in_turn(Value(types.PLAYERS, still_in, start=named.start), eliminate)

    def in_turn(self, players: Value, action: Callable[[Term], None]) -> None:
        ctx, out = self._ctx, self._out
        if players.term.op == "bit":
            action(out.hold(players.term.args[0]))
            return
        start = out.hold(ctx.store.order_start(players.start))
        with out.each(players.term, lambda rest: ctx.seats.first_from(rest, start)) as (seat, _):
            action(seat)


def _pot(value: Value) -> Cell | None:
    return value.place if value.place and value.place.field.role == "pot" else None
