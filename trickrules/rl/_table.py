"""One match with the deals of `game.start`, whose observations are read from its slots."""

from collections.abc import Callable
from functools import lru_cache
from struct import Struct
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from trickrules import ir
from trickrules.backends.python.runner import Code, Function, Slots
from trickrules.backends.routines import Singles, Words, copy, flat
from trickrules.backends.words import Packed
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.runtime import Match, Runtime
from trickrules.engine.state import State, at
from trickrules.errors import IllegalMove
from trickrules.rl._episodes import share
from trickrules.rl._observation import Encoder
from trickrules.rl._observer import KEPT_GAMES, Observer, observer_of, workshop_of
from trickrules.rl._watched import Watched


@lru_cache(maxsize=KEPT_GAMES)
def _code_of(runtime: Runtime, watched: Watched) -> Code:
    # With its first size, the program keeps its events where a `State` looks for them.
    return runtime.recording(evolve(watched.program, size=runtime.program.size))


class Table:
    """It runs the `Watched` program with its events, so a `State` costs only a slice."""

    def __init__(self, game: Game) -> None:
        self.game, self.encoder = game, Encoder(game)
        self._runtime, self._watched = internals.runtime(game), observer_of(game).watched
        self._code = _code_of(self._runtime, self._watched)
        self._routes: dict[tuple[int, int | None], tuple[int, int, Function, int]] = {}
        self._look: Callable[[Slots, int], NDArray[np.float32]] | None = None
        self._state: State | None = None
        self._slots: Slots = []

    @property
    def state(self) -> State:
        if self._state is None:
            raise RuntimeError("the environment has no match yet: call reset() first")
        return self._state

    def begun(self, match: Match) -> tuple[State, Slots]:
        """The start of a match, for `enter`."""
        program = self._watched.program
        added = [0] * (program.size - self._watched.first)
        slots = self._runtime.before_the_start(match.given) + added
        self._code.run(program.start, slots, match)
        return at(match, slots[: self._watched.first]), slots

    def after(self, move: Move | str) -> tuple[State, Slots]:
        """The position after a move, for `enter`. Raises `IllegalMove`."""
        slots, match = self._slots.copy(), internals.match(self.state)
        own = self.game.all_moves
        if (
            not isinstance(move, Move)
            or move.id is None
            or move.id >= len(own)
            or own[move.id] is not move
        ):
            return self._after_any(move)
        slot, bit, function, element = self._routes.get((slots[ir.POINT], move.id), _NO_ROUTE)
        if not slots[slot] & bit:
            function, element = self._route(move)
        function = function(slots, match, element)
        while function:
            function = function(slots, match, 0)
        return at(match, slots[: self._watched.first]), slots

    def enter(self, position: tuple[State, Slots]) -> None:
        self._state, self._slots = position

    def observation(self, seat: int) -> NDArray[np.float32]:
        state, slots = self.state, self._slots
        if seat != slots[ir.TURN] and seat in state.turns:
            # Its own offers in `ask ... together` are not in the slots.
            return self.encoder.encode(state.view(seat))
        self._look = self._look or _looker(self.game)
        return self._look(slots, seat)

    def mask(self, seat: int) -> NDArray[np.int8]:
        """Seats that are asked together still act one after another here."""
        state, flags = self.state, bytearray(len(self.game.all_moves))
        if seat == self._slots[ir.TURN]:
            for move in state.moves:
                flags[move.id] = 1  # type: ignore[index]
        return np.frombuffer(flags, np.int8)

    def _after_any(self, move: Move | str) -> tuple[State, Slots]:
        """For text, or a move that is not the game's own. Either may be a whole choice of cards."""
        if refusal := self.state.why_not(move):
            raise IllegalMove(refusal)
        notation, before = self._runtime.notation, (self.state, self._slots)
        own = notation.move(move)
        try:
            for each in [own] if own else notation.several(move):
                self.enter(self.after(self.game.all_moves[each.id or 0]))
            return self.state, self._slots
        finally:
            self.enter(before)

    def _route(self, move: Move) -> tuple[Function, int]:
        for offered, offer, element in self._runtime.legality.offered(self._slots):
            if offered.id == move.id:
                function = self._code.functions[offer.block]
                if isinstance(offer.base, ir.Const):
                    route = offer.slot, 1 << element - offer.base.value, function, element
                    self._routes[self._slots[ir.POINT], move.id] = route
                return function, element
        refusal = self.state.why_not(move)
        assert refusal is not None
        raise IllegalMove(refusal)

    def __reduce__(self) -> tuple[Any, ...]:
        return _resumed, (self.game, self._state)


_NO_ROUTE: Any = 0, 0, None, 0


def shares(state: State) -> list[float]:
    """The winners share +1, and the others share -1."""
    seats, winners = state.game.seat_count, sum(1 << seat for seat in state.winners)
    return [share(winners, seat, seats) for seat in range(seats)]


def _resumed(game: Game, state: State | None) -> Table:
    table = Table(game)
    if state is not None:
        table.enter(table.begun(internals.match(state)))
        for _, move in state.history:
            table.enter(table.after(move))
    return table


@frozen(eq=False)
class _Desk:
    """Fixed buffers, since finding an array's address costs more than copying the array."""

    observer: Observer
    row: Words
    out: Singles

    def write(self, seat: int) -> None:
        self.observer.write(self.row, seat, self.out, 0)


def _looker(game: Game) -> Callable[[Slots, int], NDArray[np.float32]]:
    observer, workshop = observer_of(game), workshop_of(game)
    size, first = internals.program(game).size, observer.watched.first
    row = workshop.words([0] * observer.watched.program.size)
    vector, gap = np.zeros(observer.size, np.float32), [0] * (first - size)
    write = workshop.bind(_Desk(observer, row, flat(vector, "f")).write)
    pack = Struct(f"{len(row)}q").pack_into

    def look(slots: Slots, seat: int) -> NDArray[np.float32]:
        numbers = slots.copy()
        numbers[size:first] = gap
        if not isinstance(row, Packed):
            copy(row, 0, numbers, 0, len(numbers))
        elif row.limbs == 1:
            pack(row.data, 0, *numbers)
        else:
            row.data[:] = Packed.of(numbers, row.limbs).data
        write(seat)
        return vector.copy()

    return look
