"""Proofs for games that are small enough to walk whole, and refusals for those that are not."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from math import inf, log10
from operator import itemgetter
from typing import Final, TypeAlias

from attrs import evolve, frozen

from trickrules.backends.batch import Engine
from trickrules.backends.playouts import best_engine
from trickrules.backends.routines import Workshop
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.dealing import Fixed
from trickrules.engine.game import Game, load
from trickrules.errors import IllegalMove, TrickrulesError
from trickrules.explore import laws, setups, shrinking
from trickrules.explore.exhaustive import walk as walks
from trickrules.explore.exhaustive.estimate import Size, estimate, sample_size
from trickrules.explore.exhaustive.steps import Steps
from trickrules.explore.exhaustive.walk import Line, Walk
from trickrules.explore.guided.arena import Shared
from trickrules.explore.guided.marks import MOST_DRAWS
from trickrules.explore.setups import Ruleset
from trickrules.explore.steering import Steering
from trickrules.explore.traces import Draw, Fault, Judge, Trace, fixed_from, replay
from trickrules.present.rulebook import english
from trickrules.testing import _check, _diff
from trickrules.testing._check import CheckFailed
from trickrules.testing._diff import Difference
from trickrules.testing._differences import Comparison, shared_fields

Progress: TypeAlias = Callable[[float], None] | None
"""Told now and then about what share of a walk is done."""

LIMITS: Final[Mapping[Engine, int]] = {"native": 10_000_000, "python": 100_000}
"""Positions."""
_STEPS_EACH: Final = 20
_BYTES_EACH: Final = 100
"""What a walk may spend for each position of its limit, or of `_SMALL` if that is more."""
_SMALL: Final = 10_000
_SEEDS: Final = 10_000
_SHRINKING: Final = 5_000
"""Moves. A case that a walk finds is as short as can be, and needs only to be made plain."""
_HINT: Final = (
    "To shrink a game, `extends` it in a patch with a shorter deck, such as "
    "`without: rank < Q` under `deck:`, and smaller hands. Fewer players and fewer bids help too."
)


@frozen
class Proof:
    """What a whole walk has shown. `str()` says it in words.

    >>> import trickrules
    >>> from trickrules.testing import prove
    >>> text = '''game Tiny extends cucumber
    ... deck:
    ...     without: rank < A
    ... round:
    ...     define hand_size = 1
    ... match:
    ...     until: true'''
    >>> print(prove(trickrules.loads(text, players=2)))  # 12 deals, with 0, 1 or 2 cards played
    holds in all 36 positions
    """

    positions: int

    def __str__(self) -> str:
        return f"holds in all {self.positions:,} position{'s' * (self.positions != 1)}"


class NotProved(TrickrulesError):
    """A walk was refused or given up, as when the game is too large. It shows nothing either way.

    >>> from trickrules.testing import NotProved, prove
    >>> try:
    ...     prove("hearts", max_positions=1_000)
    ... except NotProved as error:
    ...     print(str(error).partition(" and")[0])
    Hearts is too large to walk: a round has about 5e28 deals
    """


class GamesDiffer(AssertionError):
    """What `prove_same` raises. `difference` is as `diff` would give it."""

    def __init__(self, difference: Difference) -> None:
        super().__init__(difference)
        self.difference = difference


def prove(
    game: Ruleset, /, *, max_positions: int | None = None, **options: int | bool | str
) -> Proof:
    """Show that the invariants hold and no rule fails, in every deal and line of the first round.

    Only one setup is walked: a `Game` as it was loaded, or a name or path with the `options`.
    Raises `CheckFailed` with a shortest counterexample, or `NotProved` if the game has more than
    `max_positions`. See `Proof` for an example.
    """
    __tracebackhide__ = True
    return proof_of(setups.resolve(game, options)[0], max_positions)


def proof_of(loaded: Game, limit: int | None, progress: Progress = None) -> Proof:
    __tracebackhide__ = True
    walk = _walked([loaded], (), limit, progress)
    if isinstance(walk, Proof):
        return walk
    judges = laws.invariants(loaded) | {"no-failure": laws.no_failure}
    for trace in _replays([loaded], walk):
        for name, judge in judges.items():
            if fault := judge(trace):
                raise CheckFailed((_check.failure_of(name, *_shrunk(trace, fault, judge), None),))
    raise NotProved(
        f"{loaded.name} breaks an invariant or fails in a line of {len(walk.moves)} moves, but no "
        "seed was found that deals its cards, since some are dealt twice or are copies."
    )


def prove_same(a: Ruleset, b: Ruleset, /, *, max_positions: int | None = None) -> Proof:
    """Show that `diff` can find nothing, in any deal or line of the first round of one setup.

    Raises `GamesDiffer`, an `AssertionError`, with a shortest difference, or `NotProved`.

    >>> import trickrules
    >>> from trickrules.testing import prove_same
    >>> text = '''game Tiny extends cucumber
    ... deck:
    ...     without: rank < A
    ... round:
    ...     define hand_size = 1'''
    >>> plain = trickrules.loads(text, players=2)
    >>> flexible = trickrules.loads(text, players=2, flexible=True)
    >>> prove_same(plain, flexible).positions  # With one card, there is nothing to choose.
    36
    """
    __tracebackhide__ = True
    if isinstance(a, Game) or isinstance(b, Game):
        one, other = _diff.beside(a, b), _diff.beside(b, a)
    else:
        one, other = next(_diff.Pairs(load(a), {}, load(b), {}))
    return proof_of_same(one, other, max_positions)


def proof_of_same(one: Game, other: Game, limit: int | None, progress: Progress = None) -> Proof:
    __tracebackhide__ = True
    names = _diff.names_of(one, other)
    if plain := _diff.before_play(one, other, names):
        raise GamesDiffer(plain)
    shared = list(shared_fields(one, other))
    walk = _walked([one, other], shared, limit, progress)
    if isinstance(walk, Proof):
        # The walk compares numbers, and the same number can stand for a seat or for a suit.
        for ours, theirs in shared:
            if ours.type != theirs.type:
                raise NotProved(
                    f"`{ours.name}` cannot be compared: it is {ours.type} in {names[0]}, "
                    f"but {theirs.type} in {names[1]}. Give one of them another name."
                )
        return walk
    judge = Comparison(one, other, names)
    for trace in _replays([one, other], walk):
        if fault := judge(trace):
            raise GamesDiffer(_diff.difference_of(one, other, *_shrunk(trace, fault, judge)))
    raise NotProved(
        f"{names[0]} and {names[1]} cannot be walked side by side: they seem to deal to a pile at "
        "different decisions. `diff` can still search them."
    )


def _walked(
    games: Sequence[Game], shared: Shared, limit: int | None, progress: Progress
) -> Proof | Line:
    game, engine = games[0], best_engine()
    limit = LIMITS[engine] if limit is None else _checked(limit)
    most_steps, most_bytes = (max(limit, _SMALL) * each for each in (_STEPS_EACH, _BYTES_EACH))
    steps = Steps.of(games, shared, Workshop.of(engine, *map(internals.program, games)))
    # A short try costs no more than the estimate, and is the end of it for the smallest games.
    walk = Walk(steps)
    standing = walk.go_on(sample_size(limit), limit, most_bytes)
    if standing == walks.UNFINISHED:
        size = estimate(steps, limit)
        # The deals are a lower bound on the steps but for chance, which the factor allows for.
        if size.fewest > limit or size.deals > 4 * most_steps:
            reason = f"the limit is {limit:,} position{'s' * (limit > 1)}"
            raise _too_large(game, size, reason, engine)
        if size.fewest * size.bytes_each > most_bytes:
            reason = f"its positions would fill more than the limit of {most_bytes / 1e6:,.0f} MB"
            raise _too_large(game, size, reason, engine)
        walk = Walk(steps)
        standing = walk.go_on(most_steps, limit, most_bytes, _by_share(progress, size, limit))
        if standing == walks.UNFINISHED:
            reason = f"the walk was given up after {min(walk.positions, limit):,} positions"
            if walk.positions <= limit:
                reason += f", {walk.steps:,} moves and deals, and {walk.table.size / 1e6:,.0f} MB"
            size = evolve(size, positions=max(size.positions, walk.positions))
            raise _too_large(game, size, reason, engine)
    if standing == walks.DEALS_FOR_EVER:
        raise NotProved(
            f"{game.name} cannot be walked: it can deal more than {MOST_DRAWS} times with no "
            "decision between, as in a loop that deals again. Leave that loop out with a patch."
        )
    if standing == walks.HOLDS and not walk.positions:
        raise NotProved(f"{game.name} has nothing to walk: its first two rounds have no decision.")
    return Proof(walk.positions) if standing == walks.HOLDS else walk.line()


def _by_share(progress: Progress, size: Size, limit: int) -> Callable[[int], None] | None:
    # An estimate is seldom under half of the true size.
    expected = max(min(2 * size.positions, limit), 1)
    return (lambda positions: progress(min(positions / expected, 1))) if progress else None


def _checked(limit: int) -> int:
    if isinstance(limit, bool) or not isinstance(limit, int):
        raise TypeError(f"`max_positions` is a number of positions, not {limit!r}")
    if not 1 <= limit <= walks.MOST_POSITIONS:
        raise ValueError(f"`max_positions` must be from 1 to {walks.MOST_POSITIONS:,}")
    return limit


def _too_large(game: Game, size: Size, reason: str, engine: Engine) -> NotProved:
    fast = f"\nWith the `fast` extra, the default limit is {LIMITS['native']:,} positions."
    sizes = [_about(size.deals, "deal"), f"{_about(size.lines, 'line')} of play"]
    # A sample of a game that is far too large shows only that.
    if size.positions > size.deals:
        sizes.append(f"{_about(size.positions, 'position')} or more")
    return NotProved(
        f"{game.name} is too large to walk: a round has {english.listed(sizes)}, and {reason}.\n"
        f"{_HINT}{fast * (engine == 'python')}"
    )


def _about(number: float, thing: str) -> str:
    if number == inf:
        return f"more than 1e300 {thing}s"
    if number >= 10**9:
        return f"about {number:.0e} {thing}s".replace("e+0", "e").replace("e+", "e")
    return f"about {round(number, 1 - int(log10(number))):,.0f} {thing}{'s' * (number >= 1.5)}"


def _shrunk(trace: Trace, fault: Fault, judge: Judge) -> tuple[Trace, Fault]:
    return shrinking.shrink(Steering(trace.game), trace, fault, judge, _SHRINKING)


def _replays(games: Sequence[Game], line: Line) -> Iterator[Trace]:
    """Real matches that may be the line. The first is, unless a card is a copy or is dealt twice.

    Fixed cards cannot say which copy goes where, nor where a card goes next. A seed may do both.
    """
    texts = [str(games[0].all_moves[id]) for id in line.moves]
    plans: list[tuple[Game, Fixed, list[Move]]] = [
        (game, fixed, [game.move(text) for text in texts])
        for game, draws in zip(games, line.draws, strict=False)
        for fixed in dict.fromkeys((fixed_from(game, _fixable(draws)), ()))
    ]
    needs_luck = internals.program(games[0]).pack.has_copies or any(
        len(draws) > len(list(_fixable(draws))) for draws in line.draws
    )
    for seed in range(_SEEDS if needs_luck else 1):
        for game, fixed, moves in plans:
            trace = replay(game, seed, fixed, moves)
            is_astray = isinstance(trace.crash, IllegalMove)
            yield trace.cut(len(trace.states) - 1) if is_astray else trace


def _fixable(draws: Sequence[Draw]) -> Iterator[Draw]:
    """In each round, the draws before the first that has a card for the second time."""
    for _, of_a_round in groupby(draws, key=itemgetter(0)):
        taken: set[int] = set()
        for number, slot, cards in of_a_round:
            if taken.intersection(cards):
                break
            taken.update(cards)
            yield number, slot, cards
