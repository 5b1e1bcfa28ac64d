"""Lowers a whole game: the match around its rounds, and the checks beside it."""

from collections.abc import Mapping, Sequence
from itertools import chain

from trickrules import ir
from trickrules._limits import INT_MAX, INT_MIN
from trickrules.compiler import deck, declarations, displays, examples, symbols
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.storage import Bounds, Cell
from trickrules.compiler.emit.terms import NONE, ONE, ZERO, const, op, select
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.model import Model
from trickrules.compiler.secrecy import keeps_a_secret
from trickrules.compiler.statements.control import Statements
from trickrules.compiler.statements.outline import Outline
from trickrules.compiler.values import UNKNOWN, Scope, Value
from trickrules.ir import types
from trickrules.ir.program import Invariant, Program, reachable
from trickrules.ir.types import Kind
from trickrules.rules.in_effect import Rules
from trickrules.rules.report import ErrorLog
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_MOST_PASSES = 6
_LARGEST_TO_REPEAT = 20_000


def lower(
    rules: Rules, report: ErrorLog, checked: Sequence[nodes.Example], model: Model | None
) -> Program:
    """Check the rules and compile them, with probes for some of their examples."""
    equipment = deck.prepare(rules, report, model)
    if model:
        model.pack = equipment.pack

    def attempt(assumed: Mapping[Span, Bounds]) -> tuple[Context, Program]:
        ctx = Context(rules, equipment.pack, equipment.team_count, report, model, assumed)
        ctx.absent_cards = equipment.absent_cards
        return ctx, _Match(ctx).lower(checked)

    ctx, program = attempt({})
    report.raise_errors()
    if not ctx.store.has_open_offer or ctx.builder.terms_emitted > _LARGEST_TO_REPEAT:
        return program
    # To list the numbers that moves can take, find bounds that the variables provably keep:
    # guess, compile, and widen the guess until everything assigned lies within it.
    assumed = dict.fromkeys(ctx.store.assigned, (0, 0))
    for number in range(_MOST_PASSES):
        ctx, tighter = attempt(assumed)
        wider = {key: _widened(assumed[key], ctx.store.assigned[key], number) for key in assumed}
        if wider == assumed:
            return tighter
        assumed = wider
    return program


def _widened(old: Bounds, new: Bounds, attempts: int) -> Bounds:
    if attempts < 2:
        return min(old[0], new[0]), max(old[1], new[1])
    return INT_MIN if new[0] < old[0] else old[0], INT_MAX if new[1] > old[1] else old[1]


class _Match:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._out, self._rules = ctx, ctx.builder, ctx.rules
        outline = Outline(ctx.rules.declarations)

        def uses(statement: type) -> bool:
            return any(outline.has(item.body, statement) for item in ctx.rules.blocks())

        ctx.store.anyone_leaves = uses(nodes.Eliminate)
        declarations.add_built_ins(ctx, uses)
        declarations.add_piles_and_pots(ctx)
        symbols.add_symbols(ctx)
        self._compiler = Expressions(ctx)
        self._statements = Statements(self._compiler, outline)

    def lower(self, checked: Sequence[nodes.Example]) -> Program:
        ctx, out, compiler = self._ctx, self._out, self._compiler
        tables = {
            table.name.text: compiler.tables.column(table, Kind.CARD, table.name.span)
            for table in declarations.declared(ctx, nodes.Table)
            if not table.choice
        }
        for table in declarations.declared(ctx, nodes.Table):
            if table.choice:
                compiler.tables.column(table, Kind.SYMBOL, table.name.span)
        mover = ctx.store.mover_slot
        start = out.block()
        out.enter(start)
        ctx.now.moment, ctx.now.step = "before", ""
        examples.begin(ctx, checked, self._begin_match)
        between_rounds = out.block()
        self._rounds(between_rounds)
        self._end_match()
        ctx.now.moment = "any"
        self._statements.trick()
        self._statements.end_of_round = between_rounds
        self._check_unused_procedures()

        ctx.now.moment = "check"
        invariants = tuple(
            Invariant(i.name.text, i.message.text, i.span, examples.probe(compiler, i.condition))
            for i in self._rules.invariants
        )
        probes = {s: b for example in checked for s, b in examples.lower(compiler, example).items()}
        trump_probes = tuple(map(self._probe, compiler.ranking.public_tiers()))
        card = terms.slot(ir.RESULT, 0, len(ctx.pack.cards) - 1)
        strength = compiler.ranking.public_strength(card)
        strength_probe = None if strength is None else self._probe(strength)
        shown = displays.lower(compiler)
        score = displays.score(ctx, shown)
        self._check_unused_defines()
        ctx.secrecy.check_moves()
        if ctx.model:
            for span, disclosure in ctx.secrecy.disclosures():
                ctx.model.disclosures.setdefault(span, disclosure)

        blocks = out.blocks()
        entries = (start, *(invariant.block for invariant in invariants), *probes.values())
        entries += tuple(display.block for display in shown.values())
        entries += tuple(blank.block for site in out.sites for blank in site.blanks)
        entries += () if strength_probe is None else (strength_probe,)
        blocks = {
            key: blocks[key] for key in reachable(blocks, out.points, *entries, *trump_probes)
        }
        points = {key: point for key, point in out.points.items() if key in blocks}
        tricks = self._statements.tricks
        steps = chain(*self._rules.steps.values(), *self._rules.card_steps.values())
        return Program(
            seat_count=ctx.seats.count,
            team_count=ctx.seats.team_count,
            pack=ctx.pack,
            symbols=tuple(ctx.store.symbols),
            card_tables=tables,
            size=out.size,
            built_in=ctx.store.built_in,
            declared=ctx.store.declared,
            piles=ctx.store.piles,
            has_betting=self._rules.has_betting,
            eliminates_some=ctx.store.eliminates_some,
            retired=ctx.store.retired.data,
            givable=ctx.store.givable,
            start=start,
            between_rounds=between_rounds,
            blocks=blocks,
            points=points,
            tables=tuple(out.tables),
            sites=tuple(out.sites),
            verbs=self._statements.decisions.offers.verbs(points),
            mover=mover,
            picking=self._statements.decisions.picks.slots,
            plays=tuple(caller.step for caller in tricks.callers),
            play=tricks.caller.data,
            to_play=tricks.waiting.data,
            steps=("", *(step.name.text for step in steps)),
            displays=shown,
            score=score,
            invariants=invariants,
            probes=probes,
            trump_probes=trump_probes,
            strength_probe=strength_probe,
            ranks_in_secret=keeps_a_secret(compiler.ranking.reads),
            ignores_suits=compiler.ranking.ignores_suits,
        )

    def _probe(self, value: terms.Term) -> int:
        out = self._out
        block = out.block()
        out.enter(block)
        out.set(terms.slot(ir.RESULT, value.low, value.high), value)
        out.emit(ir.Stop())
        return block

    def _begin_match(self) -> None:
        ctx, out = self._ctx, self._out
        for name in ("players", "finalists"):
            out.set(ctx.store.fact(name), const(ctx.seats.everyone))
        ctx.store.start(ctx.store.built_in["dealer"], 0, const(ctx.seats.count - 1))
        out.set(ctx.store.fact("round_number"), ONE)
        out.set(ctx.store.fact("stock"), const(ctx.pack.everything))
        chips = self._rules.expression("betting", "chips")
        bankroll = (self._compiler.constant(chips, Scope(), "`chips:`") if chips else 0) or 0
        for seat in range(ctx.seats.count) if self._rules.has_betting else ():
            ctx.store.start(ctx.store.built_in["chips"], seat, const(bankroll))
        for field in ctx.store.declared.values():
            if field.role == "pot":
                ctx.store.start(field, 0, ZERO)
        self._start_variables(lasting=True)

    def _rounds(self, between: int) -> None:
        ctx, out, rules = self._ctx, self._out, self._rules
        if not rules.steps["round"] and not ctx.report.count:
            hint = "add `round:` with steps such as `step deal: deal 5 to players`"
            ctx.error(rules.header.span, "missing-section", "a round has no steps", hint)
        until = rules.expression("match", "until")
        span = (until or rules.header).span
        with out.loop(suspends=True) as loop:
            with out.spending(ctx.fail.endless(span)(), turns=0):
                self._begin_round()
                scoring = self._statements.end_of_round = out.block()
                self._steps("round")
                self._statements.end_of_round = None
                out.proceed(scoring)
                self._steps("scoring")
                out.branch(ctx.store.retired, lambda: self._let_go(span))
                out.event(ir.EventKind.ROUND_ENDED)
                out.leave_if(loop, self._cannot_go_on())
                with ctx.reading() as reads:
                    out.leave_if(loop, self._compiler.condition(until, Scope()) if until else ONE)
                ctx.secrecy.all_will_see(reads, "whether the match goes on")
                out.proceed(between)
                self._pass_the_deal(span)
            out.emit(ir.Spend(1, 0, ctx.fail.endless(span)()))

    def _begin_round(self) -> None:
        ctx, out = self._ctx, self._out
        out.set(ctx.store.fact("finalists"), ctx.store.players)
        kept = []
        for field in ctx.store.fields:
            for index in range(ctx.store.width(field.per)):
                place = ctx.store.at(Cell(field, const(index)))
                if field.lasts and field.role == "pile":
                    kept.append(place)
                elif not field.lasts:
                    out.set(place, NONE if field.type in (types.CARD, types.PLAYER) else ZERO)
        stock = op("without", const(ctx.pack.everything), terms.joined("or", kept))
        out.set(ctx.store.fact("stock"), stock)
        out.event(
            ir.EventKind.ROUND_STARTED, ctx.store.fact("round_number"), ctx.store.fact("dealer")
        )
        self._start_variables(lasting=False)

    def _let_go(self, span: Span) -> None:
        """Those who have retired leave. They are no finalists, since they cannot win."""
        store = self._ctx.store
        self._statements.transfers.put_out(Value(types.PLAYERS, store.retired), span)
        self._out.update(store.fact("finalists"), "without", store.retired)

    def _cannot_go_on(self) -> terms.Term:
        """Whether a retirement ends the match, whatever `until:` says."""
        store = self._ctx.store
        too_few = op("le", op("count", store.players), ONE) if store.anyone_leaves else ONE
        return terms.both(op("ne", store.retired, ZERO), too_few)

    def _pass_the_deal(self, span: Span) -> None:
        ctx, out = self._ctx, self._out
        message = "everyone is out, but the match goes on"
        hint = "add `count(players) <= 1` to `until:`"
        out.fail_if(op("not", ctx.store.players), ctx.fail.at(span, "nobody-left", message, hint))
        chosen = self._rules.expression("match", "next dealer")
        if chosen:
            with ctx.reading() as reads:
                dealer = self._compiler.term(chosen, Scope(), types.PLAYER)
            ctx.secrecy.all_will_see(reads, "who deals")
        else:
            dealer = ctx.seats.first_from(ctx.store.players, ctx.store.fact("dealer"), skip=1)
        out.set(ctx.store.fact("dealer"), dealer)
        out.update(ctx.store.fact("round_number"), "add", ONE)

    def _end_match(self) -> None:
        ctx, out = self._ctx, self._out
        self._name_the_winners()
        ctx.now.has_winners = True
        self._steps("match")
        out.event(ir.EventKind.MATCH_OVER, ctx.store.fact("winners"))
        for slot in (ir.POINT, ir.TURN):
            out.set(terms.slot(slot, ir.NONE, ir.NONE), NONE)
        out.emit(ir.Stop())

    def _name_the_winners(self) -> None:
        """By `winners:`, which is asked about those who stayed, and cannot name one who left."""
        store, seats, out = self._ctx.store, self._ctx.seats, self._out
        node, winners = self._rules.expression("match", "winners"), store.fact("winners")
        sides = [
            const(sum(1 << seat for seat in seats.members(t))) for t in range(seats.team_count)
        ]
        gone = store.retired
        if not store.anyone_leaves:
            gone = terms.joined("or", (select(op("and", s, store.retired), s, ZERO) for s in sides))
        rest = out.hold(op("without", store.fact("players"), gone))

        def by_the_rules() -> None:
            usual, store.anyone_leaves = store.anyone_leaves, True
            named = (
                self._compiler.typed(node, Scope(), types.PLAYERS).term if node else store.players
            )
            store.anyone_leaves = usual
            out.set(winners, named)
            others = select(winners, op("either", op("without", winners, gone), rest), ZERO)
            out.set(winners, select(store.retired, others, winners))

        # A side that is left alone wins unasked: `winners:` may make no sense this early.
        sides_left = terms.joined("add", (op("ne", op("and", s, rest), ZERO) for s in sides))
        is_alone = terms.both(op("ne", store.retired, ZERO), op("le", sides_left, ONE))
        if store.anyone_leaves:
            is_alone = terms.both(is_alone, op("ne", rest, ZERO))
        out.branch(
            is_alone, lambda: out.set(winners, select(store.retired, rest, ZERO)), by_the_rules
        )

    def _start_variables(self, *, lasting: bool) -> None:
        variables = declarations.declared(self._ctx, nodes.Variable)
        own = (each for each in variables if (each.name.text in self._rules.lasting) == lasting)
        for variable in declarations.in_starting_order(own):
            declarations.start_variable(self._compiler, variable)

    def _steps(self, section: str) -> None:
        for step in self._rules.steps[section]:
            self._ctx.now.step = step.name.text
            self._statements.block(step.body, Scope())
        self._ctx.now.step = ""

    def _check_unused_procedures(self) -> None:
        """Their code never runs, so it gives its slots back: every move copies them all."""
        picks, size = self._statements.decisions.picks, self._out.size
        picking = picks.slots
        self._statements.procedures.check_unused()
        # The program names the slots for picks, and the engine reads them.
        if picks.slots == picking:
            self._out.size = size

    def _check_unused_defines(self) -> None:
        for define in declarations.declared(self._ctx, nodes.Define):
            is_shared = define.span.source in self._rules.parts
            if define.name.text not in self._compiler.expanded and not is_shared:
                self._compiler.expand(define, [UNKNOWN] * len(define.parameters), define.span)
