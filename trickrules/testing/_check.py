"""Runs a ruleset's examples, then holds its invariants and the laws against many matches."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import inf
from random import Random
from time import monotonic
from typing import Any, Final

from attrs import Factory, define, evolve, frozen

from trickrules.diagnostics import Diagnostic, printable
from trickrules.engine import internals
from trickrules.engine.game import Game, load
from trickrules.errors import RulesetError
from trickrules.explore import ending, examples, laws, setups, shrinking, writing
from trickrules.explore.guided import cases
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign, Effort, Looked
from trickrules.explore.guided.outing import Find
from trickrules.explore.setups import Options, Ruleset
from trickrules.explore.steering import LONGEST, Steering
from trickrules.explore.traces import Fault, Judge, Trace

EFFORT: Final = Effort(fast=3_000_000, slow=40_000)
_FEWEST_IN_PYTHON: Final = 4_000
_MOST_IN_PYTHON: Final = 20_000
"""Moves for the laws that need real states. Between the two, they get a share of the budget."""
_PYTHON_SHARE: Final = 0.25
_COSTLY: Final = ("legality", "saves", "secrets")


@frozen
class Failure:
    """An example, invariant or law that does not hold. `str()` gives the whole report.

    >>> import trickrules
    >>> from trickrules.testing import CheckFailed, check
    >>> text = 'game G extends cucumber\\ninvariant low "No Ace": not any(trick where rank == A)'
    >>> try:
    ...     check(trickrules.loads(text, players=2), effort=500)
    ... except CheckFailed as error:
    ...     failure = error.failures[0]
    >>> failure.name, failure.diagnostic.line, len(failure.moves)
    ('invariant low', 2, 1)
    """

    name: str
    """`example TITLE`, `invariant NAME`, `loading`, or the name of a law."""
    diagnostic: Diagnostic
    example: str = ""
    """The shrunk case as an `example` block. Empty if an example is itself what failed."""
    moves: tuple[str, ...] = ()
    fails_when_pasted: bool = False
    """False where no line of an example can state the law; the block then leads to the place."""
    seed: int | None = 0
    """The `seed` with which the search finds this again. `prove` needs none."""

    def __str__(self) -> str:
        if not self.example:
            return str(self.diagnostic)
        advice = (
            "Pasted into the ruleset, this example fails:"
            if self.fails_when_pasted
            else "This example leads to the place. It points to a fault in trickrules itself:"
        )
        example = "\n".join(map(printable, self.example.split("\n")))
        found = "" if self.seed is None else f"\n\nFound with seed {self.seed}."
        return f"{self.diagnostic}\n\n{advice}\n\n{example}{found}"


class CheckFailed(AssertionError):
    """What `check` raises. `failures` holds a `Failure` for each thing that does not hold."""

    def __init__(self, failures: tuple[Failure, ...]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.failures))


@define
class Search:
    """How hard the invariants and laws were tried, and which of them failed."""

    looked: Looked = Factory(Looked)
    invariants: set[str] = Factory(set)
    failures: dict[str, Failure] = Factory(dict)


def check(
    game: Ruleset,
    /,
    *,
    seed: int = 0,
    effort: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    **options: int | bool | str,
) -> None:
    """Run a ruleset's examples and invariants, and the laws that hold for any game.

    A `Game` is played just as it was loaded. A bundled name or a path is played at every table
    size and with every variant, but for the `options` given. The search stops after about
    `effort` moves, or after `seconds`. With neither, it makes 3,000,000 moves with the `fast` extra
    and 40,000 without. `workers` threads share it; the default is one. If the ruleset at a name or
    path has an option called `seconds` or `workers`, the argument sets that option instead.
    Raises `CheckFailed`, an `AssertionError`, with each failure shrunk to an example.

    >>> import trickrules
    >>> from trickrules.testing import check
    >>> check(trickrules.load("cucumber", players=3), effort=2_000)
    """
    __tracebackhide__ = True
    asked = {"seconds": seconds, "workers": workers}
    limits: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    if limits and not isinstance(game, Game):
        # An option could have such a name before these arguments existed.
        own = load(game, **options).option_info
        options |= {name: limits.pop(name) for name in asked if name in limits and name in own}
    loaded, given = setups.resolve(game, options)
    found = search(loaded, given, seed, Budget.of(EFFORT, effort, **limits))
    if failures := (*failed_examples(loaded), *found.failures.values()):
        raise CheckFailed(failures)


def failed_examples(game: Game) -> Iterator[Failure]:
    results = sorted(
        examples.run_examples(internals.sources(game)), key=lambda pair: pair[0].span.start
    )
    for example, diagnostic in results:
        if diagnostic:
            message = f'"{example.title.text}": {diagnostic.message}'
            yield Failure(f"example {example.title.text}", evolve(diagnostic, message=message))


def search(
    game: Game, given: Options, seed: int, budget: Budget, in_python: int | None = None
) -> Search:
    """Hold made-up matches of each setup against everything, then guide the rest of the search.

    `in_python` is the most moves that the first part may take. Under a limit in seconds, the
    first setup has both parts before any other is compiled.
    """
    result, began = Search(), monotonic()
    effort = int(
        min(
            budget.moves,
            _FEWEST_IN_PYTHON + budget.moves * _PYTHON_SHARE,
            in_python or _MOST_IN_PYTHON,
        )
    )
    shown = 0.0

    def show(share: float) -> None:
        nonlocal shown
        shown = min(max(shown, share), 1)
        if budget.progress:
            budget.progress(shown)

    def time_spent() -> float:
        spent = (monotonic() - began) / budget.seconds
        show(max(spent, _PYTHON_SHARE * min(result.looked.moves / effort, 1)))
        return spent

    games = _in_python(game, given, seed, budget, effort, time_spent, result)
    first = list(islice(games, 1 if budget.seconds < inf else None))

    def arenas() -> Iterator[Arena]:
        for group in (first, games):
            tried = list(group)
            if left.moves:
                # What has failed is not looked for again.
                yield from [Arena.for_faults(each, known=result.failures) for each in tried]

    left = Budget(
        budget.moves - effort,
        budget.seconds - (monotonic() - began),
        budget.workers,
        lambda share: show(_PYTHON_SHARE + (1 - _PYTHON_SHARE) * share),
    )
    campaign = Campaign(seed, left, result.looked)
    for find in campaign.finds(arena for arena in arenas() if arena.sought):
        if find.name not in result.failures:
            case = cases.shrunk(campaign.shortened(find), seed, budget)
            result.failures[find.name] = failure_of(find.name, *case, seed)
    return result


def _in_python(
    game: Game,
    given: Options,
    seed: int,
    budget: Budget,
    effort: int,
    time_spent: Callable[[], float],
    result: Search,
) -> Iterator[Game]:
    """Try each setup that loads. The first, which most people play, gets a third more."""
    random, plan = Random(seed), setups.Plan.of(game, given)
    planned = plan.sample(random)

    def has_time() -> bool:
        return time_spent() < _PYTHON_SHARE

    for index, options in enumerate(planned):
        if index and time_spent() >= 1:
            return
        result.looked.untried = len(planned) - index - 1
        try:
            variation = setups.variation(game, options)
        except RulesetError as error:
            first = error.diagnostics[0]
            named = ", ".join(f"{name}={value}" for name, value in options.items())
            diagnostic = evolve(first, message=f"with {named}: {first.message}")
            result.failures.setdefault("loading", Failure("loading", diagnostic))
            continue
        if variation:
            share = max(effort * 2 // (3 * len(planned)) + (0 if index else effort // 3), 1)
            must_end = plan.must_end(options)
            _search_setup(variation, random, share, must_end, seed, budget, has_time, result)
            yield variation


def _search_setup(
    game: Game,
    random: Random,
    effort: int,
    must_end: bool,
    seed: int,
    budget: Budget,
    has_time: Callable[[], bool],
    result: Search,
) -> None:
    steering, own = Steering(game), laws.invariants(game)
    judges: dict[str, Judge] = own | laws.laws()
    result.looked.setups += 1
    result.invariants |= own.keys()
    unfinished = None
    for trace in steering.traces(random, effort, min(LONGEST, max(effort, 200))):
        result.looked.count(trace)
        if not trace.crash and not trace.states[-1].over:
            unfinished = trace
        for name, judge in judges.items():
            if name not in result.failures and (fault := judge(trace)):
                if name in own or name == "no-failure":
                    find = Find(name, Arena.for_faults(game), trace, fault, judge)
                    case = cases.shrunk(find, seed, budget, steering=steering)
                else:
                    patience = shrinking.EFFORT // (10 if name in _COSTLY else 1)
                    case = shrinking.shrink(steering, trace, fault, judge, patience)
                result.failures[name] = failure_of(name, *case, seed)
        if not has_time():
            break
    if not must_end or not unfinished or "ending" in result.failures:
        return
    if stuck := ending.stuck(steering.habits, unfinished):
        result.failures["ending"] = failure_of("ending", *stuck, seed)


def failure_of(name: str, trace: Trace, fault: Fault, seed: int | None) -> Failure:
    game = trace.game
    reason = writing.why_it_fails(game, writing.literal(trace, fault.lines))

    def is_faithful(example: str) -> bool:
        if writing.why_it_fails(game, example) != reason:
            return False
        # Values that are given out of step with the rounds could break an invariant by themselves.
        may_be_early = fault.kind == "invariant" and "\n    given " in example
        return not may_be_early or bool(writing.passes(game, example.rpartition("\n")[0]))

    title = f"The {name} holds" if fault.kind == "invariant" else laws.TITLES[name]
    may_jump = fault.kind in ("no-failure", "invariant")
    example = writing.write(trace, title, fault.lines, is_faithful, may_jump=may_jump)
    diagnostic = fault.diagnostic or internals.rules(game).header.name.span.diagnostic(
        "law-broken", fault.message, f"the law `{name}` does not hold"
    )
    return Failure(name, diagnostic, example, tuple(map(str, trace.moves)), bool(reason), seed)
