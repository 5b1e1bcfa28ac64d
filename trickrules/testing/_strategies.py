"""Hypothesis strategies for games, states and matches.

A strategy draws a few numbers that describe a match, not each of its hundreds of moves. At zero
they give a plain deal and the first legal move every time, which is where shrinking leads.
"""

from __future__ import annotations

from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Final

from attrs import frozen

from trickrules import _extras
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.explore import ending, setups, writing
from trickrules.explore.habits import Table, first_move
from trickrules.explore.setups import Ruleset
from trickrules.explore.steering import LONGEST, PATTERNS, Steering
from trickrules.explore.traces import Trace, record, replay

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy

_MIXES: Final = 12
LARGEST_SEED: Final = 2**32 - 1


def games(source: Ruleset, /, **options: int | bool | str) -> SearchStrategy[Game]:
    """A ruleset at each table size, with each variant, and with a dozen mixes of everything.

    Any `options` given stay as they are. It shrinks toward the defaults.

    >>> from hypothesis import find
    >>> from trickrules.testing import games
    >>> find(games("agram"), lambda game: game.seat_count == 2).seat_count
    2
    """
    _extras.require("testing", "hypothesis")
    from hypothesis import strategies

    game = source if isinstance(source, Game) else setups.resolve(source, options)[0]

    # All are compiled before the first draw, since Hypothesis rejects a strategy that draws slowly.
    def pool() -> SearchStrategy[Game]:
        random = Random(0)
        plan = setups.Plan.of(setups.variation(game, options) or game, options)
        mixes = (plan.mix(random) for _ in range(_MIXES))
        found = (setups.variation(game, each) for each in (*plan.singles(), *mixes))
        return strategies.sampled_from(list(dict.fromkeys(filter(None, found))))

    return strategies.deferred(pool)


def states(game: Ruleset | SearchStrategy[Game], /) -> SearchStrategy[State]:
    """States that legal play reaches, from the first to the last, steered toward the rare.

    It takes a `Game`, a strategy for games, or a name or path as `games` does. It shrinks toward
    few moves and plain deals, and a failing test prints the match as an `example` block.

    >>> import trickrules
    >>> from hypothesis import find
    >>> from trickrules.testing import states
    >>> state = find(states(trickrules.load("cucumber")), lambda state: state["trick"])
    >>> len(state.history)
    1
    """
    return _positions(game, whole=False)


def matches(game: Ruleset | SearchStrategy[Game], /) -> SearchStrategy[State]:
    """The last states of whole matches, steered like `states`. Their `history` has every move.

    >>> import trickrules
    >>> from hypothesis import find
    >>> from trickrules.testing import matches
    >>> find(matches(trickrules.load("cucumber", limit=5)), lambda last: True).over
    True
    """
    return _positions(game, whole=True)


def _positions(game: Ruleset | SearchStrategy[Game], *, whole: bool) -> SearchStrategy[State]:
    _extras.require("testing", "hypothesis")
    import hypothesis
    from hypothesis import strategies

    if isinstance(game, Game):
        source = strategies.just(game)
    else:
        source = game if isinstance(game, strategies.SearchStrategy) else games(game)

    def position(draw: DrawFn) -> State:
        drawn = draw(source)
        trace = _trace(draw, drawn, whole)
        if trace.crash:
            hypothesis.note(MatchNote(trace))
            raise trace.crash
        last: State | None = trace.states[-1]
        if whole:
            last = ending.finish(steering_for(drawn).habits, trace)
        if last is None:
            hypothesis.reject()
        hypothesis.note(MatchNote(trace, last))
        return last

    position.__name__ = "matches" if whole else "states"
    return strategies.composite(position)()


def _trace(draw: DrawFn, game: Game, whole: bool) -> Trace:
    from hypothesis.strategies import integers, lists, tuples

    steering, seeds = steering_for(game), integers(0, LARGEST_SEED)
    length = LONGEST if whole else draw(integers(0, 60) | integers(0, steering.usual_length * 2))
    patterns = draw(lists(tuples(integers(0, PATTERNS - 1), seeds), max_size=12))
    fixed = tuple(
        steering.deal(Random(seed), number, pattern)
        for number, (pattern, seed) in enumerate(patterns)
    )
    picks, habits = iter(draw(lists(integers(0, 60), max_size=20))), draw(seeds)
    by_habit = Table(steering.habits, Random(habits)) if habits else first_move

    def choose(state: State) -> Move:
        pick = next(picks, None)
        return by_habit(state) if pick is None else state.moves[pick % len(state.moves)]

    return record(game, draw(seeds), fixed, choose, length)


@lru_cache(maxsize=64)
def steering_for(game: Game) -> Steering:
    return Steering(game)


@frozen(repr=False, slots=False)
class MatchNote:
    """Hypothesis reads a note only for the case that it reports, so the rest cost nothing."""

    trace: Trace
    last: State | None = None

    def __repr__(self) -> str:
        trace = self.trace
        if self.last:
            moves = [move for _, move in self.last.history]
            trace = replay(trace.game, trace.seed, trace.fixed, moves)
        return writing.write(
            trace.cut(len(trace.moves)),
            "The match that was drawn",
            (),
            lambda example: writing.passes(trace.game, example) is (self.last is not None),
        )

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(repr(self))  # type: ignore[attr-defined]
