"""Checks that a ruleset is a game: it compiles and plays, whatever the table and the variants."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from random import Random
from threading import Thread
from time import monotonic
from typing import Final

from attrs import Factory, define, evolve, frozen

from trickrules._waiting import finishes
from trickrules.authoring import lints
from trickrules.authoring.unused import unused_names
from trickrules.compiler.pipeline import compile_game, compile_whole
from trickrules.diagnostics import Diagnostic
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.errors import OptionError, RuleFailure, RulesetError
from trickrules.explore import ending, examples, laws
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign, Effort
from trickrules.explore.habits import Habits, Table, at_random
from trickrules.explore.setups import Options, Plan
from trickrules.explore.steering import LONGEST
from trickrules.explore.traces import Trace, record
from trickrules.explore.watching import OutOfTime, Watch
from trickrules.ir.program import Site
from trickrules.rules.in_effect import variant_key
from trickrules.rules.sources import Sources
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

SECONDS: Final = 60
_GRACE: Final = 1
_TICK: Final = 0.1
_SETUPS_SHARE: Final = 0.9
"""Of a progress bar. The rest is for the guided searches."""
_BRIEF: Final = 300
"""The moves of a match that are made by habit. A brief match stops there."""
_MATCHES: Final = 5
"""The fewest matches of a setup. More are played until they have made `_MOVES`."""
_MOVES: Final = 600
_PLAIN_SHARES: Final = 4
"""How many times that much the caller's own options get, over all their table sizes."""
_START: Final = 5
"""The moves that starting a match counts as, so that a game with no decisions stops too."""
_IDLE_SETUPS: Final = 3
_IDLE_EFFORT: Final = Effort(fast=200_000, slow=15_000)
"""A rule that has refused nothing gets a guided search in each of `_IDLE_SETUPS`."""
EFFORT: Final = Effort(fast=500_000, slow=10_000)
"""For the guided search of the caller's own options."""
_MOVES_SHOWN: Final = 4


@frozen
class Finding:
    """A diagnostic, and what shows it. Without `options`, the text alone does."""

    diagnostic: Diagnostic
    options: Options | None = None
    seed: int | None = None
    note: str = ""


@define
class Result:
    findings: list[Finding] = Factory(list)
    setups: int = 0
    matches: int = 0
    examples: int = 0
    moves: int = 0
    complete: bool = True

    def count(self, severity: str) -> int:
        return sum(found.diagnostic.severity == severity for found in self.findings)


def validate(
    files: Sources,
    given: Options,
    *,
    seed: int | None = None,
    seconds: float = SECONDS,
    effort: int = 0,
    workers: int = 1,
    progress: Callable[[float], None] | None = None,
) -> Result:
    """Everything wrong with a ruleset that can be found in the time.

    Once every setup has been played, a guided search of `effort` moves follows. With a `seed`, play
    just that match with just the given options. Raises `OptionError` if they do not suit the game.
    `progress` is told now and then about what share of the work is done.
    """
    run, done = _Run(files, given, seconds, Budget(effort, workers=workers)), Future[None]()

    def work() -> None:
        try:
            run.run(seed)
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    # The work watches the clock itself, but cannot in the middle of compiling or of an invariant.
    # In a thread of its own, it can be left behind even then.
    Thread(target=work, daemon=True).start()
    end = monotonic() + seconds + _GRACE
    while (left := end - monotonic()) > 0 and not finishes(done, min(left, _TICK)):
        if progress:
            progress(run.share())
    if done.done():
        with suppress(OutOfTime):
            done.result()
    return run.result()


@define
class _Left:
    """What is yet to do. It is kept up as the work goes on, since time can run out at any point."""

    options: int = 1
    examples: int = 0
    matches: int = 0
    searches: int = 0
    rules: int = 0


@define
class _Setup:
    """One setup, compiled so that its play can be watched."""

    options: Options
    habits: Habits
    watch: Watch
    if_visited: dict[int, Diagnostic]
    """The warnings that apply only if play reaches their site."""
    end_sought: bool = False
    """The search for an end is long, so only the first unfinished match gets one."""


class _Run:
    def __init__(self, files: Sources, given: Options, seconds: float, guided: Budget) -> None:
        self._guided = guided
        self._files, self._given, self._seconds = files, given, seconds
        self._deadline = monotonic() + seconds
        self._found: dict[tuple[object, ...], Finding] = {}
        self._totals = Result()
        self._seeds = count()
        self._rule_setups: dict[Span, tuple[Site, list[Options]]] = {}
        self._narrowing: set[Span] = set()
        self._explored: set[str] = set()
        self._endless: set[nodes.Expression | None] = set()
        self._left = _Left()
        self._planned: int | None = None

    def run(self, seed: int | None) -> None:
        try:
            rules = compile_whole(self._files, self._given).rules
        except RulesetError as error:
            for diagnostic in error.diagnostics:
                self._note(Finding(diagnostic))
            self._left.options = 0
            return
        if seed is not None:
            if built := self._build(self._given):
                self._play(built, seed, whole=True)
            self._left.options = 0
            return
        plan = Plan(self._files, rules, self._given)
        self._planned = self._left.options = len(plan)
        for diagnostic in unused_names(self._files):
            self._note(Finding(diagnostic))
        self._run_examples()
        for index, setups in enumerate(plan):
            shares = 1 if index else -(-_PLAIN_SHARES // len(setups))
            for options in setups:
                whole = int(plan.must_end(options)) if index else shares * _MATCHES
                self._try(options, shares, whole)
            self._left.options -= 1
        self._search(rules.seat_count)
        self._find_idle_rules()

    def share(self) -> float:
        tried = 1 - self._left.options / self._planned if self._planned else 0
        time = 1 - (self._deadline - monotonic()) / self._seconds
        return min(max(_SETUPS_SHARE * tried, time), 1)

    def result(self) -> Result:
        findings = list(self._found.values())
        findings.sort(key=lambda f: (f.diagnostic.file, f.diagnostic.line, f.diagnostic.column))
        gaps = list(self._gaps())
        if gaps:
            ruleset = parse(self._files.files[0])
            message = f"in {self._seconds:g} s there was no time to {', or to '.join(gaps)}"
            hint = "allow more with `--seconds`, or narrow the check with `--players` and `--set`"
            span = (ruleset.header or ruleset).span
            findings.append(Finding(span.diagnostic("not-checked", message, hint, "warning")))
        return evolve(self._totals, findings=findings, complete=not gaps)

    def _gaps(self) -> Iterator[str]:
        if left := self._left.options:
            planned = self._planned
            yield f"try {left:,} of {planned:,} sets of options" if planned else "play the game"
        if left := self._left.examples:
            yield f"run {left:,} of the examples"
        if left := self._left.matches:
            yield f"finish {left:,} of the matches"
        if self._left.searches:
            yield "finish the guided search"
        if left := self._left.rules:
            yield f"see whether {left:,} of the rules ever refuse a move"

    def _note(self, finding: Finding) -> None:
        """Keep the first sight of each fault, which has the plainest options."""
        found = finding.diagnostic
        # One line can clash with several variants, and each clash has its own cure.
        detail = found.message if found.code == "patch-conflict" else found.severity
        self._found.setdefault((found.file, found.line, found.column, found.code, detail), finding)

    def _allow(self, share: float) -> float:
        """The deadline for a share of the whole time, so that one slow part starves no other."""
        if monotonic() > self._deadline:
            raise OutOfTime
        return min(monotonic() + self._seconds * share, self._deadline)

    def _run_examples(self) -> None:
        own = examples.examples_of(self._files)
        self._left.examples = len(own)
        deadline, watches = self._allow(1 / 3), []

        def build(files: Sources, options: Options, group: Sequence[nodes.Example]) -> Game:
            watches.append(watch := Watch(files, options, group))
            watch.deadline = deadline
            watch.check_time()
            self._lint(watch, {})
            return watch.game

        with suppress(OutOfTime):
            for _, trouble in examples.run_examples(self._files, own, build):
                self._left.examples -= 1
                self._totals.examples += 1
                if trouble:
                    self._note(Finding(trouble))
        for watch in watches:
            self._note_narrowing(watch)

    def _build(self, setup: Options) -> _Setup | None:
        if monotonic() > self._deadline:
            raise OutOfTime
        try:
            watch = Watch(self._files, setup)
        except OptionError:
            # A variant rules out this table or this value, so nobody can choose them together.
            return None
        except RulesetError as error:
            for diagnostic in error.diagnostics:
                self._note(Finding(diagnostic, setup, note=self._way_out(diagnostic, setup)))
            return None
        self._lint(watch, setup)
        if_visited = {
            index: warning
            for index, site in enumerate(watch.sites)
            if site.kind == "skipped"
            for warning in lints.skipped_player(site, internals.rules(watch.game), watch.model)
        }
        return _Setup(setup, Habits(watch.game), watch, if_visited)

    def _lint(self, watch: Watch, setup: Options) -> None:
        game, model = watch.game, watch.model
        for warning in lints.lint(internals.rules(game), internals.program(game).pack, model):
            self._note(Finding(warning, setup if setup.keys() - {"players"} else None))

    def _way_out(self, clash: Diagnostic, setup: Options) -> str:
        """Advice to drop an inherited variant, if that is what the ruleset clashes with."""
        own = {
            variant_key(i)
            for i in parse(self._files.files[0]).items
            if isinstance(i, nodes.Variant)
        }
        keys = (f"{n}={value}" if isinstance(value, str) else n for n, value in setup.items())
        blamed = [key for key in keys if f"the variant `{key}`" in clash.message]
        inherited = [name for name in blamed if name not in own]
        return f"or do without it: add `drop variant {inherited[0]}`" if inherited else ""

    def _try(self, options: Options, shares: int, whole: int) -> None:
        """Play a setup's matches, the first `whole` of them to the end."""
        if (setup := self._build(options)) is None:
            return
        self._totals.setups += 1
        played = made = 0
        while played < shares * _MATCHES or made < shares * _MOVES:
            made += self._play(setup, next(self._seeds), whole=played < whole)
            played += 1
        # A rule has a site for each place that runs it, as in `lead, follow:` or a procedure.
        for span, site in {s.span: s for s in setup.watch.sites if s.kind == "rule"}.items():
            if span.source == self._files.files[0]:
                self._rule_setups.setdefault(span, (site, []))[1].append(options)

    def _play(self, setup: _Setup, seed: int, *, whole: bool) -> int:
        """Play and judge the match that a seed fixes, and give its cost in moves."""
        watch = setup.watch
        until = internals.rules(watch.game).expression("match", "until")
        whole = whole and until not in self._endless
        watch.deadline = self._allow(1 / 4 if self._planned else 1)
        try:
            trace = _match(setup.habits, seed, LONGEST if whole else _BRIEF)
            trouble, note = _trouble(trace, watch)
            if whole and not (trouble or trace.states[-1].over or setup.end_sought):
                setup.end_sought, watch.deadline = True, self._allow(1 / 2 if self._planned else 1)
                trouble, note = _trouble_ending(setup.habits, trace)
        except OutOfTime:
            self._left.matches += 1
            return _START
        self._totals.matches += 1
        self._totals.moves += len(trace.moves)
        self._note_narrowing(watch)
        for site in watch.counts.keys() & setup.if_visited.keys():
            self._note(Finding(setup.if_visited[site], setup.options, seed))
        watch.counts.clear()
        if trouble:
            self._note(Finding(trouble, setup.options, seed, note))
            if trouble.code == "endless-match":
                self._endless.add(until)
        return _START + len(trace.moves)

    def _note_narrowing(self, watch: Watch) -> None:
        reached = (watch.sites[site] for site in watch.counts)
        self._narrowing.update(site.span for site in reached if site.kind == "rule")

    def _find_idle_rules(self) -> None:
        """Only a whole and faultless check can say that a rule never matters."""
        so_far = self.result()
        if self._given or so_far.count("error") or not so_far.complete:
            return
        if any(found.diagnostic.code == "no-tricks" for found in so_far.findings):
            return
        self._left.rules = len(self._rule_setups)
        for span, (site, setups) in self._rule_setups.items():
            for setup in _spread(setups):
                self._play_on(span, setup)
            if span not in self._narrowing:
                message = f"`{site.name}` never refused a move, in any match or example"
                hint = "check its condition; if the case is just rare, show it in an `example`"
                self._note(Finding(span.diagnostic("idle-rule", message, hint, "warning")))
            self._left.rules -= 1

    def _play_on(self, span: Span, setup: Options) -> None:
        key = repr(setup)
        if span not in self._narrowing and key not in self._explored:
            self._explored.add(key)
            self._guide(setup, _IDLE_EFFORT.moves)

    def _search(self, seats: int) -> None:
        if self._guided.moves and not self.result().count("error"):
            setup = {"players": seats, **self._given}
            self._left.searches = 1
            self._guide(setup, self._guided.moves)
            self._left.searches = 0

    def _guide(self, setup: Options, moves: float) -> None:
        """Search one setup, which has loaded before, for faults and for rules that refuse."""
        game = Game(self._files, compile_game(self._files, setup))
        seconds = self._allow(1) - monotonic()
        campaign = Campaign(0, evolve(self._guided, moves=moves, seconds=seconds))
        if found := campaign.first([Arena.for_faults(game)]):
            assert found.fault.diagnostic
            note = f"{_moment(found.trace)}; `trickrules test` writes the match as an example"
            self._note(Finding(found.fault.diagnostic, setup, None, note))
        self._totals.moves += campaign.looked.moves
        reach = campaign.looked.reach
        self._narrowing.update(span for span in self._rule_setups if reach.has("rule", span))
        if monotonic() > self._deadline:
            raise OutOfTime


def _match(habits: Habits, seed: int, limit: int) -> Trace:
    """Play by habit and then at random, since players who always pass may never end a match."""
    random, made = Random(seed), count()
    table, by_chance = Table(habits, random), at_random(random)
    # A setup gets few matches, so the kinds of player take turns and none is left to luck.
    by_habit = (by_chance, table.unanimous(), table, table.unanimous(), table)[seed % _MATCHES]

    def choose(state: State) -> Move:
        return by_habit(state) if next(made) < _BRIEF else by_chance(state)

    return record(habits.game, seed, (), choose, limit)


def _trouble(trace: Trace, watch: Watch) -> tuple[Diagnostic | None, str]:
    """The first broken invariant or failed rule, and when it came."""
    first = laws.no_failure(trace)
    for judge in laws.invariants(trace.game).values():
        watch.check_time()
        if (fault := judge(trace)) and (first is None or fault.at < first.at):
            first = fault
    if first:
        return first.diagnostic, _moment(trace.cut(first.at))
    if trace.crash:
        raise trace.crash
    return None, ""


def _trouble_ending(habits: Habits, trace: Trace) -> tuple[Diagnostic | None, str]:
    try:
        found = ending.endless(habits, trace)
    except RuleFailure as failure:
        return failure.diagnostic, f"after more than {len(trace.moves):,} moves"
    # Far from its default, a number can make a sound match very long.
    rules = internals.rules(trace.game)
    usual = all(
        isinstance(value, bool | str) or value == rules.options[name].default
        for name, value in rules.values.items()
    )
    return evolve(found, severity="warning") if found and not usual else found, ""


def _moment(trace: Trace) -> str:
    if not trace.moves:
        return "before the first move"
    latest = list(zip(trace.states, trace.moves, strict=False))[-_MOVES_SHOWN:]
    moves = ", ".join(f"{state.turn}: {move}" for state, move in latest)
    return f"after these moves, the last of them in round {latest[-1][0].round}: {moves}"


def _spread(setups: list[Options]) -> list[Options]:
    """A few of the setups, from the first to the last."""
    last = len(setups) - 1
    places = {last * step // (_IDLE_SETUPS - 1) for step in range(_IDLE_SETUPS)}
    return [setups[place] for place in sorted(places)]
