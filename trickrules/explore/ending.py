"""The law that a match can end.

Players who always pass, or always overbid, can keep many a sound game going for ever. So a match
counts as stuck only if none of many ways of playing brings it to an end.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Final

from trickrules import ir
from trickrules.diagnostics import Diagnostic
from trickrules.engine import internals
from trickrules.engine.state import State
from trickrules.errors import RuleFailure
from trickrules.explore.guided.arena import Arena, Scope
from trickrules.explore.guided.campaign import Budget, Campaign
from trickrules.explore.habits import Habits, Table, at_random, first_move
from trickrules.explore.traces import Chooser, Fault, Trace, record, round_of

_RANDOM_MOVES: Final = 100_000
_FIRST_MOVES: Final = 20_000
"""As far as `skip until` goes, so that `skip until over` fails wherever this law does."""
_TABLES: Final = 20
_QUICK: Final = 4
_TABLE_MOVES: Final = 3_000
_GUIDED_MOVES: Final = 1_000_000
_PATIENCE: Final = 20_000


def finish(habits: Habits, trace: Trace, *, quickly: bool = False) -> State | None:
    """An end of the match, if some way of playing finds one. It may raise `RuleFailure`."""
    tries = islice(_tries(habits, trace), _QUICK if quickly else None)
    return next((last for last in tries if last.over), None)


def _tries(habits: Habits, trace: Trace) -> Iterator[State]:
    """Where each way of playing gets to, the cheap ones first."""
    random, state = Random(0), trace.states[-1]
    yield _play(state, at_random(random), _TABLE_MOVES)
    yield from (_play(state, Table(habits, random), _TABLE_MOVES) for _ in range(_TABLES))
    # Where careless play loses points, only play that tries to win reaches the target.
    arena, scope = Arena.for_an_end(habits.game), Scope(_GUIDED_MOVES, trace, _PATIENCE)
    if found := Campaign(0, Budget(_GUIDED_MOVES)).first([arena], scope):
        yield found.trace.states[-1]
    yield _play(state, first_move, _FIRST_MOVES)
    yield _play(state, at_random(random), _RANDOM_MOVES)


def _play(state: State, choose: Chooser, limit: int) -> State:
    for _ in range(limit):
        if state.over:
            break
        state = state.apply(choose(state))
    return state


def endless(habits: Habits, trace: Trace) -> Diagnostic | None:
    """The line to blame, if no way of playing ends the match. It may raise `RuleFailure`."""
    if finish(habits, trace):
        return None
    state = trace.states[-1]
    tried = f"not in {_RANDOM_MOVES:,} random moves, nor in any other way of playing that was tried"
    if round_of(later := next(_tries(habits, trace))) == round_of(state):
        program = internals.program(state)
        span = program.sites[program.points[internals.slots(later)[ir.POINT]].site].span
        hint = f"{tried}; make sure that the loop around this can end"
    else:
        rules = internals.rules(habits.game)
        span = (rules.expression("match", "until") or rules.header).span
        hint = f"{tried}; make sure that this comes to hold: `>=` is safer than `==`"
    return span.diagnostic("endless-match", "the match does not end", hint)


def stuck(habits: Habits, trace: Trace) -> tuple[Trace, Fault] | None:
    """A short match that is `endless`, if this one is."""

    def is_stuck(match: Trace, *, quickly: bool = False) -> bool:
        try:
            return finish(habits, match, quickly=quickly) is None
        except RuleFailure:
            return False

    def first_stuck(match: Trace) -> int:
        places = range(len(match.states))
        return bisect_left(places, True, key=lambda at: is_stuck(match.cut(at), quickly=True))

    try:
        found = endless(habits, trace)
    except RuleFailure:
        return None
    if found is None:
        return None
    # First legal moves make the shortest example, so see if they get stuck as well.
    plain = record(trace.game, 0, (), first_move, len(trace.moves))
    for each in (trace,) if plain.crash else (plain, trace):
        at = first_stuck(each)
        if at < len(each.states) and is_stuck(each.cut(at)):
            trace = each.cut(at)
            break
    return trace, Fault(len(trace.moves), "ending", found.message, ("skip until over",), found)
