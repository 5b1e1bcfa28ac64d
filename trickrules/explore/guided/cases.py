"""Turns a find into a case that is short to write down.

An example skips a run of first legal moves in one line. But where a fault needs an exact score, to
change one card played spoils it, so shrinking leaves the whole round spelt out. The search can do
what shrinking cannot: find other hands, with which first legal cards come to the same score.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Final

from trickrules.explore import shrinking, writing
from trickrules.explore.guided.arena import Scope
from trickrules.explore.guided.campaign import Budget, Campaign
from trickrules.explore.guided.outing import Find
from trickrules.explore.steering import Steering
from trickrules.explore.traces import Fault, Trace, round_of

_FEW_LINES: Final = 12
"""For the moves of the last round. So few are not worth another search."""
_SHARE: Final = 0.25
_MOST_MOVES: Final = 200_000
"""For that search, which also gets no more than a share of what the first one was allowed."""
_SPARE: Final = 4
"""How much longer the new last round may be, as with one more call."""


def shrunk(
    find: Find,
    seed: int,
    budget: Budget,
    effort: int = shrinking.EFFORT,
    steering: Steering | None = None,
) -> tuple[Trace, Fault]:
    """The `effort` and `steering` are for `shrink`. The `budget` is that of the whole search."""
    trace, fault = shrinking.shrink(steering, find.trace, find.fault, find.judge, effort)
    if _lines(trace) <= _FEW_LINES:
        return trace, fault
    moves = min(budget.moves * _SHARE, _MOST_MOVES)
    plain = min(_with_first_cards(find, trace, seed, moves), key=_lines_of, default=None)
    if plain is None or _lines_of(plain) >= _lines(trace):
        return trace, fault
    return shrinking.shrink(None, plain.trace, plain.fault, plain.judge, effort // 4)


def _with_first_cards(find: Find, trace: Trace, seed: int, moves: float) -> Iterator[Find]:
    """The same thing after the trace's earlier rounds, in an ever shorter last one."""
    # A round is dealt by the last move of the one before it, so the search starts before that.
    before = _last_round(trace) - 1
    start, longest = trace.cut(before) if before >= 0 else None, len(trace.moves) + _SPARE
    arena = find.arena.for_just(find.name)
    while moves >= 1:
        campaign = Campaign(seed + longest, Budget(moves))
        plain = campaign.first([arena], Scope(longest - before, start, first_cards=True))
        if plain is None:
            return
        yield plain
        if _lines_of(plain) <= _FEW_LINES:
            return
        moves -= campaign.looked.moves + len(plain.trace.moves)
        longest = min(longest - 1, len(plain.trace.moves))


def _last_round(trace: Trace) -> int:
    """How many moves come before the round of the last one."""
    states = trace.states[: len(trace.moves)]
    return bisect_left(states, round_of(states[-1]), key=round_of) if states else 0


def _lines_of(find: Find) -> int:
    return _lines(find.trace)


def _lines(trace: Trace) -> int:
    return len(writing.moves_from(trace, _last_round(trace)))
