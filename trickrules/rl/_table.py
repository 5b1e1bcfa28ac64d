"""One match with the deals of `game.start`, whose observations are read from its slots."""

from collections import defaultdict, deque
from collections.abc import Mapping
from functools import cached_property, lru_cache
from operator import index
from typing import Any, Final, TypeAlias

from attrs import evolve

from trickrules import ir
from trickrules.backends.python.runner import Code, Slots
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.legality import Route
from trickrules.engine.runtime import Match, Runtime
from trickrules.engine.state import State, at
from trickrules.errors import IllegalMove
from trickrules.rl._episodes import check_has_moves, move_of
from trickrules.rl._looking import Look, Seen, looker
from trickrules.rl._observation import Encoder
from trickrules.rl._observer import KEPT_GAMES, observer_of
from trickrules.rl._watched import Watched

NO_MATCH: Final = "the environment has no match yet: call reset() first"

_Routes: TypeAlias = defaultdict[int, dict[int, Route]]
"""A short cut for the moves made so far, by decision and id."""


@lru_cache(maxsize=KEPT_GAMES)
def _compiled(runtime: Runtime, watched: Watched) -> tuple[Code, _Routes]:
    # With its first size, the program keeps its events where a `State` looks for them.
    program = evolve(watched.program, size=runtime.program.size)
    return runtime.recording(program), defaultdict(dict)


class Table:
    """It runs the `Watched` program with its events, so a `State` costs only a slice."""

    def __init__(self, game: Game) -> None:
        check_has_moves(game)
        self.game, self.encoder = game, Encoder(game)
        self._runtime, self._watched = internals.runtime(game), observer_of(game).watched
        self._code, self._routes = _compiled(self._runtime, self._watched)
        self._match: Match | None = None
        self._known: tuple[Slots, State] | None = None
        self.slots: Slots = []
        """The position, which is empty before the first match. Replace it, but never change it."""

    @property
    def state(self) -> State:
        if self._known is None or self._known[0] is not self.slots:
            self._known = self.slots, self.state_at(self.slots)
        return self._known[1]

    def state_at(self, slots: Slots) -> State:
        if self._match is None:
            raise RuntimeError(NO_MATCH)
        return at(self._match, slots[: self._watched.first])

    def start(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """The options of a `reset` are those of `game.start`. A wrapper may add its own."""
        get = (options or {}).get
        given = internals.checked_start(self.game, get("dealer"), get("values"))
        self._begin(internals.new_match(self.game, seed, get("deals"), given))

    def after(self, action: Any, agent: str) -> Slots:
        """The position after an agent's action, which is an id or a `Move`."""
        slots, match = self.slots.copy(), self._match
        try:
            slot, bit, function, element = self._routes[slots[ir.POINT]][index(action)]
        except (KeyError, TypeError):
            slot = bit = 0
        if not slots[slot] & bit:
            return self.after_move(move_of(self.game, action, agent))
        function = function(slots, match, element)
        while function:
            function = function(slots, match, 0)
        return slots

    def after_random(self, fraction: float) -> Slots:
        """The position after the legal move that lies so far along the list."""
        assert self._match is not None
        # Listing moves does not mind the added slots, so they are not cut off.
        moves = at(self._match, self.slots).moves
        return self.after(moves[int(fraction * len(moves))].id, "a random player")

    def after_move(self, move: Move | str) -> Slots:
        """The same for all that `State.apply` takes, such as a whole choice of cards."""
        notation, slots = self._runtime.notation, self.slots.copy()
        own = notation.move(move)
        if own is None and not self.state.why_not(move):
            for each in notation.several(move):
                self._make(slots, each)
        elif own is None or not self._make(slots, own):
            refusal = self.state.why_not(move)
            assert refusal is not None
            raise IllegalMove(refusal)
        return slots

    @cached_property
    def look(self) -> Look:
        """A seat's observation and its mask. Seats asked together still act in turn here."""
        look = looker(self.game)
        if not any(point.waiting for point in self._runtime.program.points.values()):
            return look

        def look_with_care(slots: Slots, seat: int) -> Seen:
            seen = look(slots, seat)
            if seat != slots[ir.TURN] and seat in (state := self.state_at(slots)).turns:
                # Its own offers are not in the slots.
                seen["observation"] = self.encoder.encode(state.view(seat))
            return seen

        return look_with_care

    def _begin(self, match: Match) -> None:
        program = self._watched.program
        added = [0] * (program.size - self._watched.first)
        slots = self._runtime.before_the_start(match.given) + added
        self._code.run(program.start, slots, match)
        self._match, self.slots = match, slots

    def _make(self, slots: Slots, move: Move) -> bool:
        """Make a move in place if it is legal, and note the way there."""
        for offered, offer, element in self._runtime.legality.offered(slots):
            if offered is move:
                if isinstance(offer.base, ir.Const) and move.id is not None:
                    function, bit = (
                        self._code.functions[offer.block],
                        1 << element - offer.base.value,
                    )
                    self._routes[slots[ir.POINT]][move.id] = offer.slot, bit, function, element
                self._code.run(offer.block, slots, self._match, element)
                return True
        return False

    def __copy__(self) -> "Table":
        """A position never changes, so copies share it. Each has its own buffers to `look` with."""
        twin = object.__new__(Table)
        vars(twin).update({name: own for name, own in vars(self).items() if name != "look"})
        return twin

    def __deepcopy__(self, memo: object) -> "Table":
        return self.__copy__()

    def __getstate__(self) -> tuple[Game, State | None]:
        return self.game, self.state if self.slots else None

    def __setstate__(self, saved: tuple[Game, State | None]) -> None:
        game, state = saved
        Table.__init__(self, game)
        if state is not None:
            self.resume(state)

    def resume(self, state: State) -> None:
        """Play a state's match again, since a state lacks what a seat remembers."""
        self._begin(internals.match(state))
        # Answers that are not yet told are listed by seat, and one seat may give two.
        left: defaultdict[int, deque[Move]] = defaultdict(deque)
        for seat, move in state.history:
            left[seat].append(move)
        while own := left[self.slots[ir.TURN]]:
            self.slots = self.after_move(own.popleft())
