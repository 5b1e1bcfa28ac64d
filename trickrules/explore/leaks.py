"""The law that a view holds nothing but what the declarations let its seat see.

It is checked twice over. Each value and event is held against the declarations. Then two cards
that the seat never saw change places, and the view must not change by a byte, as a dict or
as a pickle.
"""

import pickle
from collections.abc import Iterator
from random import Random
from typing import Any, Final

from trickrules import ir
from trickrules.backends.journal import Entry
from trickrules.engine import events, internals
from trickrules.engine import state as states
from trickrules.engine.cards import HIDDEN, Card, Move
from trickrules.engine.game import Game
from trickrules.engine.redaction import slots_at_round_end
from trickrules.engine.runtime import ScriptMismatch
from trickrules.engine.state import State
from trickrules.errors import IllegalMove, RuleFailure
from trickrules.explore.traces import Fault, Trace, round_of
from trickrules.ir.pack import bits

_EARLY: Final = 150
_MOVES: Final = (ir.EventKind.MOVED, ir.EventKind.PICKED, ir.EventKind.ANSWERED)


def leak(trace: Trace, at: int) -> Fault | None:
    state, random = trace.states[at], Random(trace.seed + at)
    seat = random.randrange(trace.game.seat_count) if state.turn is None else state.turn
    others = [other for other in (*range(trace.game.seat_count), None) if other != seat]
    for viewer in (seat, random.choice(others)):
        if secret := next(_shown_secrets(state, viewer), None):
            who = "a spectator" if viewer is None else f"seat {viewer}"
            return Fault(at, "secrets", f"the view of {who} shows {secret}")
    # A swap replays the match, so keep to its first moves.
    at = at if at <= _EARLY else random.randrange(_EARLY)
    # Half the time it is an onlooker's view, which is the one that could show a pick in progress.
    seat = random.choice((seat, random.randrange(trace.game.seat_count)))
    if swap := _telling_swap(trace.cut(at), seat, random):
        message = f"the view of seat {seat} changes if {swap}, which it never saw, change places"
        return Fault(at, "secrets", message)
    return None


class _Sight:
    """What a viewer may see as a match goes on, by the declarations and by `open` and `act`."""

    def __init__(self, game: Game, viewer: int | None) -> None:
        self._game, self._viewer = game, viewer
        self._program = internals.program(game)
        self._opened: set[int] = set()
        self._agents: dict[int, int] = {}
        self._look()

    def _look(self) -> None:
        teams, hands = self._game.teams, self._program.built_in["hand"].slot
        self._seats = {self._viewer, *(q for q, p in self._agents.items() if p == self._viewer)}
        self.slots = {hands + seat for seat in self._opened} | {
            slot
            for slot, (field, index) in internals.runtime(self._game).notation.places.items()
            if field.seen_by == "all"
            or (
                field.seen_by == "owner"
                and self._seats.intersection(teams[index] if field.per == "team" else [index])
            )
        }

    def witness(self, entry: Entry) -> bool:
        """Take in the next event, and say whether the viewer may know its last value."""
        match entry:
            case ir.EventKind.ROUND_STARTED, *_ if self._opened or self._agents:
                self._opened, self._agents = set(), {}
                self._look()
            case ir.EventKind.ROUND_ENDED, *_:
                return False
            case ir.EventKind.OPENED, seat, _:
                self._opened.add(seat)
                self._look()
            case ir.EventKind.ACTING, agent, owner, *_:
                self._agents[owner] = agent
                self._look()
                return self._program.built_in["hand"].slot + owner in self.slots
            case ((ir.EventKind.DEALT | ir.EventKind.CARDS_MOVED), source, target, *_):
                return source in self.slots or target in self.slots
            case ir.EventKind.VARIABLE_SET, slot, _:
                return slot in self.slots
            case kind, verb, mover, *_ if kind in _MOVES and mover not in self._seats:
                return not all(offer.secret for offer in self._program.verbs[verb].offers)
        return True


def _shown_secrets(state: State, viewer: int | None) -> Iterator[str]:
    view = state.spectator_view() if viewer is None else state.view(viewer)
    sight, notation = _Sight(state.game, viewer), internals.runtime(state).notation
    pairs = zip(internals.entries(state), internals.entries(view), strict=True)
    told = []
    for entry, seen in pairs:
        if entry[0] == ir.EventKind.ROUND_ENDED:
            slots = slots_at_round_end(seen)
            for slot in sorted(notation.places.keys() - sight.slots):
                is_size = slot in notation.program.piles and slots[slot] < 0
                if slots[slot] is not None and not is_size:
                    yield f"`{notation.places[slot][0].name}` at the end of a round"
        elif not sight.witness(entry) and seen[-1] is not None:
            told.append(seen)
    for slot, (field, index) in notation.places.items():
        if slot not in sight.slots:
            value = internals.read(view, field)
            if not _is_hidden(value if field.per == "game" else value[index]):
                yield f"`{field.name}`" + ("" if field.per == "game" else f" of seat {index}")
    yield from (f"the event “{events.decode(notation, seen)}”" for seen in told)
    if viewer not in state.turns and (view.moves or (view.decision and view.decision.picked)):
        yield "another seat's moves or picks"


def _is_hidden(value: Any) -> bool:
    return all(item is HIDDEN for item in value) if isinstance(value, tuple) else value is HIDDEN


def _telling_swap(trace: Trace, seat: int, random: Random) -> str | None:
    state = trace.states[-1]
    program, view = internals.program(state), state.view(seat)
    hidden = (slot for slot in program.piles if internals.slots(view)[slot] < 0)
    piles = [internals.slots(state)[slot] for slot in hidden]
    if len(piles := [pile for pile in piles if pile]) < 2:
        return None
    first, second = (random.choice(bits(pile)) for pile in random.sample(piles, 2))
    twin = _twin(trace, first, second)
    # A ruleset may announce something about hidden cards, such as who holds the lowest. The seat
    # may then tell the two matches apart, and that is no leak.
    if twin is None or _known(twin, seat) != _known(state, seat):
        return None
    other, since = twin.view(seat), max(view.event_count - 10, 0)
    same = other.to_dict(since=since) == view.to_dict(since=since)
    if same and other == view and pickle.dumps(other) == pickle.dumps(view):
        return None
    return f"{trace.game.deck[first]} and {trace.game.deck[second]}"


def _twin(trace: Trace, first: int, second: int) -> State | None:
    """The match as it would be had two cards been dealt to each other's place this round."""
    state, swap = trace.states[-1], {first: second, second: first}
    now, deck, notation = round_of(state), trace.game.deck, internals.runtime(state).notation
    draws = [
        sum(1 << (swap.get(card, card) if number == now else card) for card in cards)
        for number, _, cards in trace.draws()
    ]
    names: dict[object, Card] = {deck[old]: deck[new] for old, new in swap.items()}
    moves = [
        notation.move(Move(move.verb, tuple(names.get(each, each) for each in move.args))) or move
        if names.keys() & move.args and round_of(before) == now
        else move
        for before, move in zip(trace.states, trace.moves, strict=False)
    ]
    try:
        return states.replay(internals.match(state), draws, moves)
    except (ScriptMismatch, IllegalMove, RuleFailure):
        return None


def _known(state: State, seat: int) -> tuple[object, ...]:
    """What the declarations let a seat know, read from the true state and not from its view."""
    runtime, sight, slots = (
        internals.runtime(state),
        _Sight(state.game, seat),
        internals.slots(state),
    )
    record = [entry if sight.witness(entry) else entry[:-1] for entry in internals.entries(state)]
    values = [
        slots[slot] if slot in sight.slots else slots[slot].bit_count()
        for slot in runtime.notation.places
        if slot in runtime.program.piles or slot in sight.slots
    ]
    return state.turns, values, record, [move for who, move in state.history if who == seat]
