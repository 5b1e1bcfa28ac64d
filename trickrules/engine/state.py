"""A moment of a match, with everything in it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import islice
from operator import index
from typing import TYPE_CHECKING, Any, cast

from trickrules import ir
from trickrules.backends import journal
from trickrules.backends.python.runner import Function, Slots
from trickrules.engine.cards import Move
from trickrules.engine.decisions import Decision
from trickrules.engine.history import Retirement
from trickrules.engine.legality import out_of_turn
from trickrules.engine.position import Position
from trickrules.engine.runtime import Match, ScriptedMatch, ScriptMismatch
from trickrules.engine.view import View
from trickrules.errors import IllegalMove, Refusal

if TYPE_CHECKING:
    from trickrules.engine.cursor import Cursor
    from trickrules.engine.game import Game

_new = object.__new__


class State(Position):
    """An immutable moment of a match: keeping one is a copy, and going back to one is undo.

    It holds every secret. Give a player, or a bot, a `view` instead. Get one from `game.start`.

    >>> import trickrules
    >>> state = trickrules.load("cucumber", players=2).start(deals=[{0: "KS", 1: "AH 2C"}])
    >>> state = state.apply("play KS")
    >>> state.turn, state["trick"]
    (1, (<Card KS>,))
    >>> state.why_not("play 2C").rule
    'head'
    """

    __slots__ = ("_match",)
    _match: Match

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return cast("Game", self._match.game)

    @property
    def seed(self) -> int:
        """The seed of the match's deals. It gives away every card."""
        return self._match.seed

    @property
    def turns(self) -> tuple[int, ...]:
        """Every seat that may move now. Only `ask ... together` makes it more than `(turn,)`."""
        return self._runtime.questions.turns(self._slots)

    @property
    def decision(self) -> Decision | None:
        """What is being asked of `turn`, or `None` when the match is over."""
        return self._runtime.questions.asked(self._slots, self._slots)[1]

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves of `turn`, in a stable order; empty when the match is over."""
        # Looking up a named constant costs time here and in `apply`, so numbers stand for them:
        # slot 0 is `ir.POINT`, slot 3 is `ir.OFFER`, and each of a menu's tables covers 13 cards.
        slots = self._slots
        menu = self._match.menus[slots[0]]
        if menu:
            a, b, c, d = menu
            # CPython's arithmetic is fastest below 30 bits, so the mask is taken in halves.
            try:
                if (low := slots[3]) < 2**26:
                    found = a[low & 2**13 - 1] + b[low >> 13]
                else:
                    high = low >> 26
                    found = c[high & 2**13 - 1] + d[high >> 13]
                    if low := low & 2**26 - 1:
                        found = a[low & 2**13 - 1] + b[low >> 13] + found
                return found  # type: ignore[no-any-return]
            except TypeError:
                # A table has `None` for cards that it has not met, and the slow way fills it in.
                pass
        return self._match.runtime.legality.moves(slots)

    def apply(self, move: Move | str, *, seat: int | None = None) -> State:
        """The state after a move, given as a `Move` or as its text.

        A verb and several cards, as in `"give AS KH 2C"`, are that many moves by one seat, all or
        none. Raises `IllegalMove` if the move is not legal, or if `seat` is not one of `turns`.
        """
        match = self._match
        slots = self._slots.copy()
        try:
            slot, bit, function, element = match.routes[slots[0]][move._text]  # type: ignore[union-attr]
        except (KeyError, AttributeError):
            slot = bit = 0
        if not slots[slot] & bit or not (seat is None or (type(seat) is int and seat == slots[1])):
            if moves := self._several(move):
                return self._apply_each(moves, seat)
            slots, function, element = self._route(move, seat)
        function = function(slots, match, element)
        while function:
            function = function(slots, match, 0)
        state = _new(State)
        state._match = match
        state._slots = slots
        return state

    def why_not(self, move: Move | str, *, seat: int | None = None) -> Refusal | None:
        """`None` if `apply` would take the move, or else the reason that it would not."""
        legality = self._runtime.legality
        if moves := self._several(move):
            seat = self.turn if seat is None else seat
            try:
                # The last move is only judged: making it could run into a rule that fails.
                return self._apply_each(moves[:-1], seat).why_not(moves[-1], seat=seat)
            except IllegalMove as error:
                return error.refusal
        if refusal := out_of_turn(self.turns, seat):
            return refusal
        slots = self._facing(seat)
        legal = legality.moves(slots)
        if self._runtime.notation.move(move) in legal:
            return None
        hand = self._built_in("hand")[slots[self._runtime.program.mover]]
        return legality.why_not(move, legal, legality.refused(slots), hand)

    def retire(self, seat: int) -> State:
        """The state in which a seat leaves when this round ends. Until then, make its moves for it.

        It leaves after the scoring, as by `eliminate`, and cannot win. The match ends there if
        fewer than two are left, or if the ruleset eliminates nobody; in that case its partners
        do not win either. Raises `ValueError` if the seat is out or the match is over.

        >>> import trickrules
        >>> state = trickrules.load("julepe", players=3).start().retire(1)
        >>> state.retiring, state.apply("pass").apply("pass").apply("pass").players
        ((1,), (0, 2))
        """
        seat, runtime = self._checked_seat(seat), self._runtime
        if self.over or seat not in self.players:
            why = "the match is over" if self.over else "it is already out"
            raise ValueError(f"seat {seat} cannot retire: {why}")
        if seat in self.retiring:
            return self
        slots, log = self._slots.copy(), runtime.extras.events
        slots[runtime.program.retired] |= 1 << seat
        slots[log] = journal.with_retirement(slots[log], seat)
        return at(self._match, slots)

    def view(self, seat: int) -> View:
        """All that a seat may know, and nothing else."""
        return self._view(self._checked_seat(seat, "; for no seat at all, call spectator_view()"))

    def spectator_view(self) -> View:
        """What everyone may know. Its `seat` is `None`."""
        return self._view(None)

    def cursor(self, seed: int | None = None) -> Cursor:
        """This position as a `Cursor`, for search. Cards yet to be dealt come from `seed`."""
        from trickrules.engine.cursor import cursor

        return cursor(self._match, self._slots[: self._runtime.program.size], seed)

    def save(self) -> str:
        """Versioned JSON for `trickrules.restore`, which needs no other file.

        It reveals every hand and all future deals.
        """
        from trickrules.engine import saves

        return saves.save(self)

    def _checked_seat(self, seat: int, for_none: str = "") -> int:
        if isinstance(seat, bool) or not hasattr(seat, "__index__"):
            raise TypeError(f"a seat is a number, not {seat!r}{for_none * (seat is None)}")
        if not 0 <= seat < self.game.seat_count:
            raise ValueError(
                f"there is no seat {seat}: the seats are 0..{self.game.seat_count - 1}"
            )
        return index(seat)

    def _view(self, seat: int | None) -> View:
        runtime, slots = self._runtime, self._slots
        legality, extras = runtime.legality, runtime.extras
        own = runtime.questions.facing(slots, seat)
        view = _new(View)
        view._game, view._seat = self.game, seat
        view._slots = runtime.redaction.visible(slots, seat)
        view._turns, view._decision = runtime.questions.asked(slots, own)
        view._moves = () if own is None else self.moves if own is slots else legality.moves(own)
        view._refused = {} if own is None else legality.refused(own)
        view._given = self._match.given and runtime.redaction.given(self._match.given, seat)
        view._public = slots[extras.events]
        view._private = None if seat is None else slots[extras.secrets][seat]
        view._aside = None if seat is None else slots[extras.asides][seat]
        return view

    def _several(self, move: Move | str) -> list[Move]:
        notation = self._runtime.notation
        return [] if notation.move(move) else notation.several(move)

    def _apply_each(self, moves: Iterable[Move], seat: int | None) -> State:
        state, seat = self, self.turn if seat is None else seat
        for move in moves:
            state = state.apply(move, seat=seat)
        return state

    def _facing(self, seat: int | None) -> Slots:
        return self._runtime.questions.facing(self._slots, seat) or self._slots

    def _route(self, move: Move | str, seat: int | None) -> tuple[Slots, Function, int]:
        """A copy of the slots, and the function and the element that make a move on them."""
        runtime = self._runtime
        own, slots = runtime.notation.move(move), self._facing(seat)
        route = runtime.legality.route(slots, own) if own else None
        if route and not out_of_turn((slots[ir.TURN],), seat):
            return slots.copy(), *route
        refusal = self.why_not(move, seat=seat)
        assert refusal is not None
        raise IllegalMove(refusal)

    def _chains(self) -> tuple[journal.Chain, tuple[journal.Chain, ...]]:
        extras = self._runtime.extras
        return self._slots[extras.events], self._slots[extras.secrets][:-1]

    def _asides(self) -> dict[int, journal.Chain]:
        # Those asked together answer in turn up to the mover, whose picks are the latest.
        runtime = self._runtime
        asides = list(enumerate(self._slots[runtime.extras.asides]))
        after = self._slots[runtime.program.mover] + 1
        return dict(asides[after:] + asides[:after])

    def _key(self) -> tuple[Any, ...]:
        match = self._match
        return match.seed, match.fixed, match.given, *self._slots[: self._runtime.program.size]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self is other or (
            self.game == other.game
            and self._key() == other._key()
            and self._entries() == other._entries()
            and (not self._runtime.program.has_asides or self.history == other.history)
        )

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        from trickrules.engine import saves

        return saves.restore, (self.save(),)

    def __repr__(self) -> str:
        return f"<State of {self._summary()}>"


def at(match: Match, slots: Slots) -> State:
    state = _new(State)
    state._match, state._slots = match, slots
    return state


def begin(match: Match, before: Slots | None = None) -> State:
    """The first state. `before` stands in for the slots that the match's first values give."""
    runtime = match.runtime
    slots = before.copy() if before else runtime.before_the_start(match.given)
    runtime.code.run(runtime.program.start, slots, match)
    return at(match, slots)


def replay(
    match: Match,
    draws: Iterable[int],
    moves: Iterable[Move | str],
    answers: Iterable[tuple[int, Move | str]] = (),
    retirements: Iterable[Retirement] = (),
) -> State:
    """The state after some moves, with every draw so far given and later ones left to the seed.

    The `answers` come last, and may be out of turn. Raises `ScriptMismatch` or
    `IllegalMove` if the ruleset could not have gone that way.
    """
    script = iter(draws)
    state, left, made = begin(ScriptedMatch(match, script)), iter(moves), 0
    for after, seat in retirements:
        state = reduce(State.apply, islice(left, after - made), state).retire(seat)
        made = after
    state = reduce(State.apply, left, state)
    for seat, move in answers:
        state = state.apply(move, seat=seat)
    if next(script, None) is not None:
        raise ScriptMismatch
    return at(match, state._slots)
