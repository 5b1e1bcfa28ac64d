"""Makes a faulty match short and plain.

A move means nothing apart from the cards and moves before it, so a general shrinker stalls here.
This one knows that a round can be lifted out whole, if the later deals turn with the dealer.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Final

from attrs import evolve, frozen

from trickrules.engine.cards import Move
from trickrules.engine.state import State
from trickrules.explore.steering import Steering
from trickrules.explore.traces import Deal, Fault, Judge, Trace, calls, record, round_of

EFFORT: Final = 60_000
"""Moves replayed to shrink one case. A count, not a time, so that a seed repeats the result."""
_SETUP: Final = 40


@frozen
class _Round:
    deal: Deal
    dealer: int | None
    moves: tuple[Move | None, ...]
    """`None`, like a move that is no longer legal, stands for the first legal move."""


def shrink(
    steering: Steering | None, trace: Trace, fault: Fault, judge: Judge, effort: int = EFFORT
) -> tuple[Trace, Fault]:
    """The simplest match found in which the judge still finds fault.

    With a `steering`, new matches are tried as well as changes to this one.
    """
    shrinker = _Shrinker(trace, fault, judge)
    stages: list[tuple[Callable[[], None], float]] = [
        (shrinker.drop_rounds, 0.15),
        *([(lambda: shrinker.look_for_shorter(steering), 0.3)] if steering else []),
        (shrinker.drop_rounds, 0.1),
        (shrinker.drop_moves, 0.1),
        (shrinker.plain_moves, 0.25),
        (shrinker.plain_deals, 0.1),
    ]
    for stage, share in stages:
        shrinker.effort = max(shrinker.effort, 0) + int(effort * share)
        stage()
    return shrinker.best, shrinker.fault


class _Shrinker:
    def __init__(self, trace: Trace, fault: Fault, judge: Judge) -> None:
        self.best, self.fault, self._judge = trace.cut(fault.at), fault, judge
        self.effort = 0

    def drop_rounds(self) -> None:
        while any(map(self._attempt, self._without_rounds())):
            pass

    def _without_rounds(self) -> Iterator[list[_Round]]:
        rounds, seats = _rounds(self.best.pinned()), self.best.game.seat_count
        last = max((index for index, each in enumerate(rounds) if each.moves), default=0)
        for size in range(last, 0, -1):
            for start in range(last - size + 1):
                old, new = rounds[start + size].dealer, rounds[start].dealer
                for turn in dict.fromkeys(((new or 0) - (old or 0), 0)):
                    if self.effort <= 0:
                        return
                    later = [_turned(each, turn, seats) for each in rounds[start + size :]]
                    yield rounds[:start] + later

    def look_for_shorter(self, steering: Steering) -> None:
        random = Random(self.best.seed)
        while self.effort > 0 and self.best.moves:
            spent = steering.spent
            trace = steering.trace(random, len(self.best.moves) - 1)
            self.effort -= steering.spent - spent - len(trace.moves)
            self._consider(trace)

    def drop_moves(self) -> None:
        """Leave out what a player chose to do, such as one discard of several."""
        for size in (2, 1):
            index = len(self.best.moves)
            while (index := min(index, len(self.best.moves)) - 1) >= 0 and self.effort > 0:
                if calls(self.best.game, [self.best.moves[index]]):
                    self._attempt(_edited(self.best, range(index, index + size), drop=True))

    def plain_moves(self) -> None:
        """Make first legal moves wherever they will do: an example skips those in one line."""
        size = len(self.best.moves)
        while size and self.effort > 0:
            for start in range(0, len(self.best.moves), size):
                chosen = _chosen(self.best)
                if any(chosen[start : start + size]):
                    self._attempt(_edited(self.best, range(start, start + size), drop=False))
            size = (size + 1) // 2 if size > 1 else 0

    def plain_deals(self) -> None:
        self._attempt([evolve(each, deal=()) for each in _rounds(self.best)])
        for index in range(len(self.best.fixed)):
            rounds = _rounds(self.best)
            if index < len(rounds) and rounds[index].deal:
                rounds[index] = evolve(rounds[index], deal=())
                self._attempt(rounds)
        if not self._attempt(_rounds(self.best), seed=0):
            self._attempt(_rounds(self.best.pinned()), seed=0)

    def _attempt(self, rounds: Sequence[_Round], seed: int | None = None) -> bool:
        if self.effort <= 0:
            return False
        scripts = {number: iter(each.moves) for number, each in enumerate(rounds, 1)}

        def choose(state: State) -> Move:
            wanted, legal = next(scripts.get(round_of(state), iter(())), None), state.moves
            return next((move for move in legal if move is wanted), legal[0])

        best, fixed = self.best, tuple(each.deal for each in rounds)
        seed = best.seed if seed is None else seed
        return self._consider(record(best.game, seed, fixed, choose, len(best.moves)))

    def _consider(self, trace: Trace) -> bool:
        self.effort -= len(trace.moves) + _SETUP
        fault = self._judge(trace)
        if fault is None or _cost(trace.cut(fault.at)) >= _cost(self.best):
            return False
        self.best, self.fault = trace.cut(fault.at), fault
        return True


def _cost(trace: Trace) -> tuple[int, ...]:
    fixed = sum(len(cards) for deal in trace.fixed for _, cards in deal)
    return len(trace.moves), sum(_chosen(trace)), fixed, trace.seed


def _chosen(trace: Trace) -> list[bool]:
    """Which moves are not the first legal one."""
    pairs = zip(trace.states, trace.moves, strict=False)
    return [move is not state.moves[0] for state, move in pairs]


def _rounds(trace: Trace) -> list[_Round]:
    return _edited(trace, range(0), drop=False)


def _edited(trace: Trace, places: range, *, drop: bool) -> list[_Round]:
    """A match round by round, with the moves at some places dropped or made plain."""
    moves: dict[int, list[Move | None]] = {}
    dealers: dict[int, int] = {}
    for index, state in enumerate(trace.states):
        if (number := round_of(state)) not in moves:
            moves[number], dealers[number] = [], state.dealer
        if index < len(trace.moves) and not (drop and index in places):
            plain = index in places or trace.moves[index] is state.moves[0]
            moves[number].append(None if plain else trace.moves[index])
    deals = dict(enumerate(trace.fixed, 1))
    return [
        _Round(deals.get(number, ()), dealers.get(number), tuple(moves.get(number, ())))
        for number in range(1, max((*moves, *deals), default=0) + 1)
    ]


def _turned(played: _Round, turn: int, seats: int) -> _Round:
    deal = tuple(
        ((target + turn) % seats if isinstance(target, int) else target, cards)
        for target, cards in played.deal
    )
    return evolve(played, deal=deal)
