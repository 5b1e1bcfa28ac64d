"""Lowers the statements of a step: control flow here, the rest by delegation."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import assert_never

from trickrules import _limits, ir
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.builder import OpenLoop
from trickrules.compiler.emit.terms import ONE, ZERO, Term, const, op
from trickrules.compiler.expressions import number_sets
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.statements import access, assignments
from trickrules.compiler.statements.asking import Asking
from trickrules.compiler.statements.decisions import Decisions
from trickrules.compiler.statements.outline import Outline
from trickrules.compiler.statements.procedures import Procedures
from trickrules.compiler.statements.transfers import Transfers
from trickrules.compiler.statements.tricks import Caller, Tricks
from trickrules.compiler.values import (
    UNKNOWN,
    LateSecrets,
    Local,
    Mover,
    Read,
    Scope,
    Value,
    bundled,
    revealed,
)
from trickrules.ir import types
from trickrules.ir.program import Site
from trickrules.syntax import nodes

_NESTED_ARMS = 3


class Statements:
    def __init__(self, compiler: Expressions, outline: Outline) -> None:
        self._compiler, self._outline = compiler, outline
        self._ctx = compiler.ctx
        self._out = compiler.ctx.builder
        self.transfers = Transfers(compiler)
        self.decisions = Decisions(compiler, outline, self.block)
        self._asking = Asking(compiler, self.decisions, outline)
        self.tricks = Tricks(compiler, self.decisions, self.block)
        self.procedures = Procedures(compiler, outline, self._apart)
        self._in_trick = False
        self.end_of_round: int | None = None
        """The block that `end round` goes to, while the round's steps are being lowered."""
        self._loops: list[OpenLoop] = []
        self._control: list[Read] = []
        self._exits: list[Local] = []
        """For each open loop, what decides whether it is left with `break`."""

    def block(self, body: nodes.Block, outer: Scope) -> None:
        scope, ctx = Scope(outer), self._ctx
        for statement in body:
            self._out.emit(ir.Visit(self._out.site(Site("statement", statement.span))))
            with ctx.reading() as _:
                self._statement(statement, scope, body)
            if self._outline.plays((statement,)):
                ctx.now.moment = "any"
            if self._out.terms_emitted > _limits.TERMS:
                message = "the game grows too large to compile"
                ctx.report.fatal(
                    statement.span, "limit", message, "use loops and `let` to repeat less"
                )

    def _statement(self, node: nodes.Statement, scope: Scope, body: nodes.Block) -> None:
        compiler, ctx, out, outline = self._compiler, self._ctx, self._out, self._outline
        if isinstance(node, nodes.Let | nodes.For):
            ctx.now.local_lines[node.name.text] = node.span.line
        match node:
            case nodes.Let():
                changes = node.name.text in outline.assigned(body)
                lasting = outline.suspends(body)
                scope.names[node.name.text] = assignments.kept(
                    compiler, node.name, node.value, scope, changes=changes, lasting=lasting
                )
            case nodes.Assign():
                assignments.assign(compiler, node, scope, self._control)
            case nodes.If():
                self._if(node.arms, node.otherwise, scope)
            case nodes.For():
                self._for(node, scope)
            case nodes.While():
                self._while(node, scope)
            case nodes.Repeat():
                count = compiler.term(node.count, scope, types.INT)
                with out.counting(ONE, count, suspends=outline.suspends(node.body)) as (_, loop):
                    self._turn(node, loop, scope)
            case nodes.Break() if self._loops:
                self._exits[-1].secrets += self._control
                if self._loops[-1].exit is not None:
                    ctx.secrecy.all_will_see(self._control, "how long the players are asked")
                out.leave(self._loops[-1])
            case nodes.Break():
                hint = "`break` leaves `for`, `while`, `repeat`, `ask ... until` or `play tricks`"
                ctx.error(node.span, "misplaced", "there is no loop to leave here", hint)
            case nodes.EndRound() if self.end_of_round is not None:
                ctx.secrecy.all_will_see(self._control, "whether the round ends")
                out.goto(self.end_of_round)
            case nodes.EndRound():
                hint = "use it in a step of `round:`"
                ctx.error(node.span, "misplaced", "the round has already ended here", hint)
            case nodes.Deal():
                self.transfers.deal(node, scope)
            case nodes.MoveCards():
                if self.transfers.move(node, scope).field.seen_by == "all":
                    _make_public(node.cards, scope)
            case nodes.Show():
                self.transfers.show(node, scope)
                _make_public(node.cards, scope)
            case nodes.Pay():
                self.transfers.pay(node, scope)
            case nodes.Split():
                self.transfers.split(node, scope)
            case nodes.Eliminate():
                self.transfers.eliminate(node, scope)
                ctx.secrecy.all_will_see([*self._control, *ctx.secrecy.reads], "who is put out")
            case nodes.Ask():
                self._ask(node, scope)
            case nodes.Open():
                access.open_hand(compiler, node, scope)
                ctx.secrecy.all_will_see([*self._control, *ctx.secrecy.reads], "which hand is open")
            case nodes.ActFor():
                access.act_for(compiler, node, scope)
                ctx.secrecy.all_will_see([*self._control, *ctx.secrecy.reads], "who is asked")
            case nodes.Do():
                self.procedures.do(node, scope)
            case nodes.Play() if self._in_trick:
                hint = "leave this trick with `break`, and play on after `play tricks`"
                ctx.error(node.span, "misplaced", "a trick cannot be played inside a trick", hint)
            case nodes.Play():
                self._play(node, scope)
            case nodes.Pass():
                pass
            case _:
                assert_never(node)

    def _apart(self, body: nodes.Block, scope: Scope) -> None:
        """A block whose `break` cannot reach the loops around it."""
        outer, self._loops = self._loops, []
        self.block(body, scope)
        self._loops = outer

    # Branches and loops

    def _if(self, arms: Sequence[nodes.Arm], otherwise: nodes.Block, scope: Scope) -> None:
        out = self._out
        if len(arms) > _NESTED_ARMS:
            self._long_if(arms, otherwise, scope)
        elif arms:
            out.branch(
                self._compiler.condition(arms[0].condition, scope),
                lambda: self._body(arms[0].body, scope),
                lambda: self._if(arms[1:], otherwise, scope),
            )
        else:
            self._body(otherwise, scope)

    def _long_if(self, arms: Sequence[nodes.Arm], otherwise: nodes.Block, scope: Scope) -> None:
        """Many arms stand side by side, with a flag, rather than ever deeper."""
        out = self._out
        lasting = any(self._outline.suspends(arm.body) for arm in arms)
        pending = out.variable(0, 1, lasting=lasting)
        out.set(pending, ONE)
        for arm in arms:

            def take(body: nodes.Block = arm.body) -> None:
                out.set(pending, ZERO)
                self._body(body, scope)

            out.branch(terms.both(pending, self._compiler.condition(arm.condition, scope)), take)
        out.branch(pending, lambda: self._body(otherwise, scope))

    def _body(self, body: nodes.Block, scope: Scope) -> None:
        """A block that runs or not according to what its statement has read."""
        outer = self._control
        self._control = [*outer, *bundled(self._ctx.secrecy.reads)]
        self.block(body, scope)
        self._control = outer

    def _for(self, node: nodes.For, scope: Scope) -> None:
        ctx, out = self._ctx, self._out
        source = self._compiler.selection(node.source, scope, None).source
        suspends, numbers = self._outline.suspends(node.body), source.numbers
        if numbers and not number_sets.is_fixed(numbers):
            message = "`for` cannot walk numbers that are picked by something that changes"
            ctx.error(node.source.span, "wrong-type", message, "walk a range, with an `if` inside")
        if numbers:
            walk = out.counting(numbers.low, numbers.high, suspends=suspends)
        elif source.type == types.PLAYERS:
            start = out.hold(ctx.store.order_start(source.start), lasting=suspends)

            def pick(rest: Term) -> Term:
                return ctx.seats.first_from(rest, start)

            walk = out.each(source.term, pick, suspends=suspends, counted=True)
        else:
            walk = out.each(source.term, suspends=suspends, counted=True)
        with walk as (element, loop):
            value = Value(source.type.element, element, symbols=source.symbols)
            wanted = terms.let(numbers.element, element, numbers.condition) if numbers else ONE
            inner = scope.naming(node.name, value, ctx.secrecy.reads)
            # How often a loop over whole piles turns is public, as their sizes are.
            sizes = [read for read in ctx.secrecy.reads if read in (source.whole_piles or ())]
            ctx.secrecy.reads[:] = [
                read for read in ctx.secrecy.reads if read not in sizes
            ] + revealed(sizes)
            self._turn(node, loop, inner, wanted)

    def _while(self, node: nodes.While, scope: Scope) -> None:
        out = self._out
        if self._outline.plays(node.body):
            self._ctx.now.moment = "any"
        with out.loop(suspends=self._outline.suspends(node.body)) as loop:
            with out.spending(self._ctx.fail.endless(node.span)(), turns=0):
                out.leave_if(loop, op("not", self._compiler.condition(node.condition, scope)))
            self._turn(node, loop, scope)

    def _turn(
        self,
        node: nodes.For | nodes.While | nodes.Repeat,
        loop: OpenLoop,
        scope: Scope,
        wanted: Term = ONE,
    ) -> None:
        """One turn of a loop, which counts toward the limit."""
        if self._outline.plays(node.body):
            self._ctx.now.moment = "any"
        with self._inside(loop), self._out.spending(self._ctx.fail.endless(node.span)()):
            # Decisions show everyone how long a loop runs. Without them, its end may be secret.
            leaves = any(self._outline.has(node.body, way) for way in (nodes.Break, nodes.EndRound))
            if leaves and not self._outline.suspends(node.body):
                self._ctx.secrecy.reads.append(LateSecrets(self._exits[-1], node.span))
            self._out.branch(wanted, lambda: self._body(node.body, scope))

    @contextmanager
    def _inside(self, loop: OpenLoop) -> Iterator[None]:
        self._loops.append(loop)
        self._exits.append(Local(UNKNOWN))
        with self._out.changes.loop():
            yield
        self._exits.pop()
        self._loops.pop()

    # Decisions

    def _ask(self, node: nodes.Ask, scope: Scope) -> None:
        ctx, out, asking = self._ctx, self._out, self._asking
        asked = asking.asked(node, scope)
        mover = None if asked.unknown else Mover(asked.term, ctx.secrecy.time)
        ctx.secrecy.all_will_see([*self._control, *ctx.secrecy.reads], "who is asked")
        if node.together:
            asking.together(node, scope, asked)
        elif node.until is None:
            after = out.block()
            asking.one(node, scope, out.hold(asked.term), mover, after, after)
            out.enter(after)
        else:
            seat = out.hold(asked.term, lasting=True)
            with out.loop(suspends=True) as loop, self._inside(loop):
                assert loop.exit is not None
                again = out.block()
                asking.one(node, scope, seat, mover, again, loop.exit)
                out.enter(again)

    def trick(self) -> None:
        """Emit the routine of a trick, whose blocks can leave the `play` statement or the round."""
        ends = {caller.end_of_round for caller in self.tricks.callers}
        self.end_of_round = None if None in ends else next(iter(ends), self.tricks.left)
        self._ctx.now.step, self._in_trick = None, True
        with self._inside(OpenLoop(self.tricks.left, [])):
            self.tricks.build()
        self.end_of_round, self._in_trick = None, False

    def _play(self, node: nodes.Play, scope: Scope) -> None:
        ctx, out, compiler = self._ctx, self._out, self._compiler
        players = Value(types.PLAYERS, const(ctx.seats.everyone))
        if node.among:
            players = compiler.required(
                compiler.value(node.among, scope), types.PLAYERS, node.among.span
            )
        among = out.hold(players.term, lasting=True)
        leader = compiler.term(node.leader, scope, types.PLAYER) if node.leader else None
        ctx.secrecy.all_will_see([*self._control, *ctx.secrecy.reads], "who plays to the trick")
        out.branch(
            among, lambda: out.set(ctx.store.mover, leader or ctx.store.order_start(players.start))
        )
        ctx.now.moment = "any"
        with out.loop(suspends=True) as loop, self._inside(loop):
            able = out.hold(self.tricks.able(among))
            out.leave_if(loop, op("not", able))
            if ctx.model:
                skipped = Site("skipped", node.span)
                missing = op("xor", op("and", among, ctx.store.players), able)
                out.branch(missing, lambda: out.emit(ir.Visit(out.site(skipped))))
            assert loop.exit is not None
            step = ctx.now.step or ""
            self.tricks.play(
                able, Caller(node.span, step, out.block(), loop.exit, self.end_of_round)
            )
            outer, ctx.now.in_trick_block = ctx.now.in_trick_block, True
            self.block(node.body, scope)
            ctx.now.in_trick_block = outer
            if node.once:
                out.leave(loop)
            winner = ctx.store.fact("winner")
            if "unclaimed" in ctx.store.built_in:
                winner = terms.select(op("lt", winner, ZERO), ctx.store.fact("leader"), winner)
            out.set(ctx.store.mover, winner)


def _make_public(cards: nodes.Expression, scope: Scope) -> None:
    """Once everyone has seen a card that has a name, the name is no secret."""
    local = scope.local(cards.text) if isinstance(cards, nodes.Name) else None
    if isinstance(cards, nodes.Name) and local and not local.changeable:
        scope.names[cards.text] = Local(local.value, name=local.name)
