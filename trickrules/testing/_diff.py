"""Answers "what does my change really do?" by playing two games on the same deals."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, starmap
from typing import Final

from attrs import Factory, frozen

from trickrules.diagnostics import printable
from trickrules.engine import internals
from trickrules.engine.game import Game, load
from trickrules.engine.notation import words
from trickrules.errors import OptionError
from trickrules.explore import setups, shrinking, writing
from trickrules.explore.guided import cases
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign, Effort, Looked
from trickrules.explore.setups import Options, Ruleset
from trickrules.explore.traces import Fault, Trace, replay, round_of
from trickrules.testing._differences import Comparison, is_same_code

EFFORT: Final = Effort(fast=3_000_000, slow=200_000)


@frozen
class Difference:
    """Where two games first part. `str()` gives it in words, with an example.

    To reach the place, call `start(seed=seed, deals=deals)` on either game and apply `moves`.

    >>> import trickrules
    >>> from trickrules.testing import diff
    >>> a, b = trickrules.load("cucumber"), trickrules.load("cucumber", flexible=True)
    >>> found = diff(a, b)
    >>> found.kind, len(found.moves)
    ('moves', 1)
    """

    kind: str
    """`turn`, `moves`, `variable`, `chips`, `players`, `winners`, `failure`, `deck` or `table`."""
    message: str
    players: int = 0
    seed: int = 0
    deals: Sequence[Mapping[int | str, str]] = ()
    moves: tuple[str, ...] = ()
    example: str = ""
    """An `example` block that says what the first game does. A `deck` or `table` has none."""

    def __str__(self) -> str:
        text = f"{self.message}\n\n{self.example}".rstrip()
        return "\n".join(map(printable, text.split("\n")))


@frozen
class DiffSearch:
    """A difference if one was found, and how hard it was looked for."""

    difference: Difference | None
    looked: Looked = Factory(Looked)
    alike: int = 0
    """How many more setups needed no search, since both games compile to the same code."""


def diff(
    a: Ruleset,
    b: Ruleset,
    /,
    *,
    seed: int = 0,
    effort: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
) -> Difference | None:
    """The first difference in turn, legal moves, shared variables, chips or winners, shrunk.

    `None` means that none was found in about `effort` moves, or in `seconds`. With neither, it
    makes 3,000,000 moves with the `fast` extra and 200,000 without. `workers` threads share them.
    Two `Game`s are played just as they were loaded. Two names or paths are played at every table
    size and with every variant that both have.

    >>> import trickrules
    >>> from trickrules.testing import diff
    >>> same = trickrules.loads('game Same extends cucumber "Nothing changes"')
    >>> diff(trickrules.load("cucumber"), same, effort=2_000) is None
    True
    """
    budget = Budget.of(EFFORT, effort, seconds, workers)
    if isinstance(a, Game) or isinstance(b, Game):
        return compare([(beside(a, b), beside(b, a))], seed, budget).difference
    return compare(Pairs(load(a), {}, load(b), {}), seed, budget).difference


def beside(ruleset: Ruleset, other: Ruleset) -> Game:
    if isinstance(ruleset, Game):
        return ruleset
    assert isinstance(other, Game)
    return load(ruleset, players=other.seat_count)


class Pairs(Iterator[tuple[Game, Game]]):
    """The games at each table size and with each switch that both have and neither was given.

    Each pair is compiled only when its turn comes.
    """

    def __init__(self, a: Game, given_a: Options, b: Game, given_b: Options) -> None:
        sizes = [n for n in a.seat_counts if n in b.seat_counts]
        if a.seat_count != b.seat_count and sizes:
            size = next(n for n in (a.seat_count, b.seat_count, *sizes) if n in sizes)
            a, b = (_resized(a, given_a, size), _resized(b, given_b, size))

        def is_shared(name: str, value: object) -> bool:
            if name in given_a or name in given_b:
                return False
            return value in sizes if name == "players" else a.options[name] == b.options.get(name)

        changes = islice(setups.Plan.of(a, {}).singles(), 1, None)
        shared = (each for each in changes if all(starmap(is_shared, each.items())))
        self._a, self._b, self._given = a, b, (given_a, given_b)
        self.waiting: deque[Options] = deque([{}, *shared])
        """The changes that make the pairs still to come."""

    def __next__(self) -> tuple[Game, Game]:
        while self.waiting:
            if not (change := self.waiting.popleft()):
                return self._a, self._b
            ours, theirs = (
                setups.variation(game, {"players": game.seat_count, **given, **change})
                for game, given in zip((self._a, self._b), self._given, strict=True)
            )
            if ours and theirs:
                return ours, theirs
        raise StopIteration


def _resized(game: Game, given: Options, size: int) -> Game:
    if resized := setups.variation(game, {**given, "players": size}):
        return resized
    raise OptionError(f"{game.name} cannot be played by {size} with these options")


def names_of(a: Game, b: Game) -> tuple[str, str]:
    """The shortest names that tell two games apart."""

    def with_options(game: Game, other: Game) -> str:
        own = [s for s in writing.settings(game) if s not in writing.settings(other)]
        return f"{game.name} with {', '.join(own)}" if own else game.name

    choices = [
        (a.name, b.name),
        (internals.sources(a).files[0].name, internals.sources(b).files[0].name),
        (with_options(a, b), with_options(b, a)),
        ("the first game", "the second game"),
    ]
    return next(names for names in choices if names[0] != names[1])


def compare(
    pairs: Iterable[tuple[Game, Game]],
    seed: int,
    budget: Budget,
    *,
    names: tuple[str, str] | None = None,
    shrink_effort: int = shrinking.EFFORT,
) -> DiffSearch:
    """Look for a difference in each pair. The first is the one that most people play."""
    first, campaign = next(pairs := iter(pairs)), Campaign(seed, budget)
    names = names or names_of(*first)
    plain: list[Difference] = []
    alike: list[Game] = []

    def arenas() -> Iterator[Arena]:
        for index, (a, b) in enumerate(chain([first], pairs)):
            if found := before_play(a, b, names):
                plain.append(found)
            elif index and is_same_code(a, b):
                alike.append(a)
            else:
                judge = Comparison(a, b, names)
                yield Arena.for_a_difference(a, b, judge.fields, judge)
            if plain:
                return

    find = campaign.first(arenas())
    campaign.looked.setups = len(campaign.tried)
    if find is None:
        return DiffSearch(next(iter(plain), None), campaign.looked, len(alike))
    case = cases.shrunk(campaign.shortened(find), seed, budget, shrink_effort)
    a, b = find.arena.games
    return DiffSearch(difference_of(a, b, *case), campaign.looked)


def before_play(a: Game, b: Game, names: tuple[str, str]) -> Difference | None:
    if a.seat_count != b.seat_count:
        message = f"There are {a.seat_count} seats in {names[0]}, but {b.seat_count} in {names[1]}."
        return Difference("table", message, a.seat_count)
    ours, theirs = Counter(map(str, a.deck)), Counter(map(str, b.deck))
    extras = [
        f"only {name} has {words(tuple(extra.elements()))}"
        for name, extra in zip(names, (ours - theirs, theirs - ours), strict=True)
        if extra
    ]
    message = f"With {a.seat_count} players the decks differ: {'; '.join(extras)}."
    return Difference("deck", message, a.seat_count) if extras else None


def difference_of(a: Game, b: Game, trace: Trace, fault: Fault) -> Difference:
    def tells_apart(example: str) -> bool:
        # With other options, the `with` line would turn the second game into the first.
        second = example.replace(_with_line(a), _with_line(b), 1)
        ours = writing.passes(a, example)
        is_telling = ours or (ours is False and fault.kind == "failure")
        return is_telling and writing.passes(b, second) == (not ours)

    case = _as_played_by(a, b, trace, fault)
    example = writing.write(
        case, f"{a.name} plays it this way", fault.lines, tells_apart, may_jump=True
    )
    message = f"{moment(trace)}, {fault.message}."
    moves = tuple(map(str, trace.moves))
    return Difference(fault.kind, message, a.seat_count, case.seed, case.deals(), moves, example)


def _with_line(game: Game) -> str:
    return f"with {', '.join(writing.settings(game))}"


def _as_played_by(a: Game, b: Game, trace: Trace, fault: Fault) -> Trace:
    """A match of `a` whose seed and fixed cards give both games the cards of the trace."""
    replays = _replayed(a, trace), _replayed(b, trace)
    # Who is still in changes the next deal, so that deal need not agree.
    length = len(trace.moves) - (fault.kind == "players" and bool(trace.moves))
    ours, theirs, wanted = (_cards_dealt(each.cut(length)) for each in (*replays, trace))
    return replays[0] if ours == theirs == wanted else _replayed(a, trace.pinned())


def _replayed(game: Game, trace: Trace) -> Trace:
    piles = {field.name for field in internals.program(game).fields if field.role == "pile"}
    deals = [
        {
            target: cards
            for target, cards in deal.items()
            if isinstance(target, int) or target in piles
        }
        for deal in trace.deals()
    ]
    return replay(game, trace.seed, internals.new_match(game, trace.seed, deals).fixed, trace.moves)


def _cards_dealt(trace: Trace) -> list[list[str]]:
    return [sorted(str(trace.game.deck[c]) for c in cards) for *_, cards in trace.draws()]


def moment(trace: Trace) -> str:
    """When a match stops, as the start of a sentence."""
    if not trace.moves:
        return "At the start"
    before = trace.states[len(trace.moves) - 1]
    count = f"move {len(trace.moves)}, in round {round_of(before)}"
    return f"After seat {before.turn}'s `{trace.moves[-1]}` ({count})"
