"""Splits a view's record into rounds, so that a finished round is explained only once."""

import hashlib
import marshal
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from trickrules.backends.journal import Entry
from trickrules.engine import internals, state
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.redaction import slots_at_round_end
from trickrules.engine.runtime import Match, ScriptedMatch
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.ir import EventKind
from trickrules.ir.program import Program
from trickrules.ir.types import Kind
from trickrules.sampling.pending import Answers
from trickrules.sampling.puzzle import Puzzle
from trickrules.sampling.record import Scripts, own_choices, own_scripts, round_block
from trickrules.sampling.rehearsal import Opening, present_moment

_T = TypeVar("_T")


class _Recent(Generic[_T]):
    """The last few things worked out. Each depends on its key alone, so a miss only costs time."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._items: OrderedDict[Hashable, _T] = OrderedDict()

    def get(self, key: Hashable) -> _T | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def put(self, key: Hashable, value: _T) -> _T:
        with self._lock:
            self._items[key] = value
            if len(self._items) > self._size:
                self._items.popitem(last=False)
        return value

    def clear(self) -> None:
        with self._lock:
            self._items.clear()


_openings: _Recent[Opening] = _Recent(256)
_puzzles: _Recent[tuple[Opening, Puzzle]] = _Recent(16)


def forget() -> None:
    """Empty the caches. No result changes."""
    _openings.clear()
    _puzzles.clear()


def present(view: View) -> tuple[Opening, Puzzle]:
    """One way to reach the view's round, and the puzzle of what has happened since."""
    game, seat, entries = view.game, view.seat, internals.entries(view)
    starts = [i for i, entry in enumerate(entries) if entry[0] == EventKind.ROUND_STARTED]
    starts = [0] if _has_lasting_secrets(internals.program(game), seat) else [0, *starts[1:]]
    own = own_scripts(internals.program(game), seat, entries, internals.asides(view))
    rounds = [
        (entries[start : end + 1], {i - start: s for i, s in own.items() if start <= i <= end})
        for start, end in zip(starts, [*starts[1:], len(entries)], strict=True)
    ]
    # Each round's key covers everything before it, and the last key covers everything.
    # What is cached holds one runtime's own moves and code, which an equal game does not share.
    given = internals.given(view)
    keys = [(internals.runtime(game), seat, marshal.dumps(given, 2))]
    for each in rounds:
        data = keys[-1][2] + marshal.dumps(each, 2)
        keys.append((internals.runtime(game), seat, hashlib.blake2b(data, digest_size=16).digest()))
    whole = keys.pop(), present_moment(view)
    if found := _puzzles.get(whole):
        return found
    number = len(keys) - 1
    while not (opening := _openings.get(keys[number])) and number:
        number -= 1
    opening = opening or Opening(internals.runtime(game).before_the_start(given))
    for later in range(number + 1, len(keys)):
        opening = _openings.put(keys[later], _next_opening(game, seat, opening, *rounds[later - 1]))
    return _puzzles.put(whole, (opening, Puzzle(game, seat, opening, *rounds[-1], view)))


def latest(view: View) -> tuple[Opening, list[Entry], Scripts]:
    """The view's round with the seat's own moves in it, for a caller with no use for the past.

    It opens with the lasting values that the last round ended with, if the seat saw all of them.
    """
    program, runtime, seat = internals.program(view), internals.runtime(view), view.seat
    lasting = [field for field in program.fields if field.lasts]
    hides_copies = program.pack.has_copies and any(f.type.kind is Kind.CARD for f in lasting)
    if view.round == 1 or hides_copies or _has_lasting_secrets(program, seat):
        entries = internals.entries(view)
        own = own_scripts(program, seat, entries, internals.asides(view))
        return Opening(runtime.before_the_start(internals.given(view))), entries, own
    start = internals.round_start(view)
    end, *entries = internals.entries(view, start - 1)
    ended, slots = slots_at_round_end(end), runtime.blank.copy()
    for field in lasting:
        own_slots = slice(field.slot, field.slot + program.width(field))
        slots[own_slots] = ended[own_slots]
    slots[program.retired] = ended[program.retired]
    for name, value in zip(("round_number", "dealer"), entries[0][1:], strict=True):
        slots[program.built_in[name].slot] = value
    piles = (field for field in lasting if field.role == "pile")
    kept = {f.slot + i: slots[f.slot + i] for f in piles for i in range(program.width(f))}
    opening = Opening(slots, kept=kept, block=round_block(program))
    return opening, entries, _own_since(view, start, entries)


def _own_since(view: View, start: int, entries: Sequence[Entry]) -> Scripts:
    program, asides = internals.program(view), internals.asides(view)
    if asides and (not view.moves or "agent" in program.built_in):
        # A whole answer may be waiting for the others, and only a count from the start tells.
        own = own_scripts(program, view.seat, internals.entries(view), asides)
        return {index - start: script for index, script in own.items() if index >= start}
    firsts = [0, *(index for index, aside in enumerate(asides, 1) if aside[-1])]
    first = firsts[-1 - len(own_choices(program, view.seat, entries))]
    return own_scripts(program, view.seat, entries, asides[first:])


def play_from(
    match: Match,
    opening: Opening,
    draws: Iterable[int],
    moves: Iterable[Move | int],
    answers: Answers,
) -> State:
    """As `state.replay`, but from the start of a round."""
    host = ScriptedMatch(match, iter((*opening.draws, *draws)))
    position = state.at(host, opening.slots)
    position = position.apply(opening.move) if opening.move else state.begin(host, opening.slots)
    for move in moves:
        position = position.retire(move) if isinstance(move, int) else position.apply(move)
    for seat, move in answers:
        position = position.apply(move, seat=seat)
    return state.at(match, internals.slots(position))


def _next_opening(
    game: Game, seat: int | None, opening: Opening, entries: Sequence[Entry], own: Scripts
) -> Opening:
    """Explain a finished round, given its events and the next round's first."""
    puzzle = Puzzle(game, seat, opening, entries, own)
    paths, outcome = puzzle.solve()
    kept = puzzle.kept(paths)
    if not outcome.moves:
        count = opening.event_count + len(entries) - 1
        return Opening(opening.slots, opening.move, (*opening.draws, *outcome.draws), count, kept)
    *moves, last = outcome.moves
    assert isinstance(last, Move)
    start = outcome.last_told
    dealt = sum(entry[0] == EventKind.DEALT for entry in entries[:start])
    slots = internals.slots(
        play_from(internals.new_match(game, 0), opening, outcome.draws[:dealt], moves, [])
    )
    return Opening(slots, last, tuple(outcome.draws[dealt:]), len(entries) - 1 - start, kept)


@lru_cache(maxsize=64)
def _has_lasting_secrets(program: Program, seat: int | None) -> bool:
    """Whether what happened unseen in one round can matter in the next."""
    viewer = program.seat_count if seat is None else seat
    return any(
        not program.audience(field, index) >> viewer & 1
        for field in program.fields
        if field.lasts
        for index in range(program.width(field))
    )
