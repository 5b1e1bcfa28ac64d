"""Many matches that move together, as NumPy arrays."""

import secrets
import threading
from functools import lru_cache
from operator import index
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trickrules import _limits
from trickrules.backends import splitmix
from trickrules.backends.python.runner import Slots
from trickrules.backends.routines import Dice, Moves, Workshop, flat, ints, signed
from trickrules.engine import internals
from trickrules.engine.cursor import why_not_id
from trickrules.engine.game import Game
from trickrules.engine.runtime import Match, Runtime
from trickrules.engine.state import State, begin, replay
from trickrules.errors import IllegalMove
from trickrules.ir.program import Program
from trickrules.rl import _stepping
from trickrules.rl._episodes import GameOrName, check_has_moves, checked_length, loaded, never_asked
from trickrules.rl._observer import KEPT_GAMES, observer_of, workshop_of
from trickrules.rl._stepping import Matches

_FIRST_LOG: Final = 256
"""How many steps the log holds until a match lasts longer."""


class Batch:
    """`size` matches of one game, each seen by the seat that is to move in it.

    `game` is a `Game`, or whatever `load` takes.
    The arrays are ready at once, and `step` rewrites them in place, so copy any that you keep.
    A match that ends, or reaches `max_decisions` moves, makes way for a new one in the same step.

    >>> batch = Batch("cucumber", 100, seed=1)
    >>> batch.observation.shape, batch.mask.shape, batch.reward.shape
    ((100, 1163), (100, 52), (100, 4))
    >>> batch.step(batch.mask.argmax(axis=1))
    >>> len(batch.state(0).history), int(batch.turn[0])
    (1, 1)
    """

    def __init__(
        self,
        game: GameOrName,
        size: int,
        *,
        seed: int | None = None,
        max_decisions: int = _limits.DECISIONS,
    ) -> None:
        size, longest = index(size), min(checked_length(max_decisions), _limits.INT_MAX)
        if size < 1:
            raise ValueError(f"a batch needs at least 1 match, not {size}")
        game = loaded(game)
        check_has_moves(game)
        self._game, self._lock = game, threading.Lock()
        self._key = splitmix.key(secrets.randbits(256) if seed is None else index(seed))
        observer, workshop = observer_of(game), workshop_of(game)
        moves = _moves_of(internals.runtime(game), observer.watched.program, workshop)
        move_count = len(game.all_moves)
        self._observation = np.zeros((size, observer.size), np.float32)
        self._mask = np.zeros((size, move_count), np.bool_)
        self._reward = np.zeros((size, game.seat_count), np.float32)
        self._done = np.zeros(size, np.bool_)
        self._turn, self._actions, self._made = (np.zeros(size, np.int64) for _ in range(3))
        self._log = np.zeros((_FIRST_LOG, size), np.min_scalar_type(move_count))
        """The latest steps' actions, in a ring that is longer than any match in progress."""
        self._matches = Matches(
            moves=moves,
            observer=observer,
            key=signed(self._key),
            longest=longest,
            seats=game.seat_count,
            move_count=move_count,
            winners_slot=moves.machine.program.built_in["winners"].slot,
            dice=Dice(),
            rows=moves.machine.rows(size),
            generators=ints(size),
            numbers=ints(size),
            made=flat(self._made, "q"),
            actions=flat(self._actions, "q"),
            choices=ints(size),
            observation=flat(self._observation, "f"),
            mask=flat(self._mask, "B"),
            turn=flat(self._turn, "q"),
            reward=flat(self._reward, "f"),
            done=flat(self._done, "B"),
            scratch=observer.scratch(),
            notes=ints(_stepping.NOTES),
        )
        self._step = workshop.bind(self._matches.step)
        workshop.bind(self._matches.begin)()
        if failure := self._failure():
            raise failure

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._game

    @property
    def observation(self) -> NDArray[np.float32]:
        """A row for each match: what an `Encoder` makes of the view of the seat to move."""
        return self._observation

    @property
    def mask(self) -> NDArray[np.bool_]:
        """A row for each match, which is true at the `id` of each legal move."""
        return self._mask

    @property
    def turn(self) -> NDArray[np.int64]:
        """The seat to move in each match."""
        return self._turn

    @property
    def reward(self) -> NDArray[np.float32]:
        """By match and seat. Where the last step ended a match, its winners share +1 and the
        others share -1. All else is 0."""
        return self._reward

    @property
    def done(self) -> NDArray[np.bool_]:
        """Where the last step ended a match. The other arrays but `reward` show its successor."""
        return self._done

    def step(self, actions: ArrayLike) -> None:
        """Make one move in each match, given their ids.

        Raises `IllegalMove`, and changes nothing, if any is not legal. If the ruleset goes wrong
        in a match, that match is `done` with no reward, the others move as usual, and then its
        `RuleFailure` is raised.
        """
        ids = np.asarray(actions)
        if ids.dtype.kind not in "iu":
            raise TypeError(f"actions are the ids of moves, which are integers, not {ids.dtype}")
        if ids.shape != self._actions.shape:
            wanted = f"one id for each match, in the shape {self._actions.shape}"
            raise ValueError(f"actions must have {wanted}, not {ids.shape}")
        with self._lock:
            self._check_is_whole()
            self._actions[:] = ids
            self._record()
            if (row := self._step()) >= 0:
                refused = IllegalMove(why_not_id(self._state(row), int(ids[row])))
                refused.add_note(f"This is action {ids[row]} in match {row}. No match has moved.")
                raise refused
            if failure := self._failure():
                raise failure

    def state(self, i: int) -> State:
        """Match `i` as it stands, with every secret in it. This plays the match again in Python.

        Deals that are still to come differ from those that the batch will make.
        """
        if not -len(self) <= index(i) < len(self):
            raise IndexError(f"there is no match {i}: the matches are 0..{len(self) - 1}")
        with self._lock:
            self._check_is_whole()
            return self._state(index(i) % len(self))

    def __len__(self) -> int:
        return len(self._done)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} matches of {self._game.name}>"

    def __reduce__(self) -> Any:
        raise TypeError("a Batch cannot be pickled or copied: make one in each process")

    def _check_is_whole(self) -> None:
        if self._matches.notes[_stepping.HALF_DONE]:
            raise RuntimeError("a step of this batch was interrupted half way: make a new Batch")

    def _record(self) -> None:
        """Log the actions before they are made, so that Ctrl-C cannot come between the two."""
        steps, log = self._matches.notes[_stepping.STEPS], self._log
        if self._made.max() >= len(log):
            # Twice the ring holds each step at both of the places where it may now belong.
            log = self._log = np.concatenate((log, log))
        log[steps % len(log)] = self._actions

    def _state(self, row: int) -> State:
        steps, every = self._matches.notes[_stepping.STEPS], self._game.all_moves
        ids = self._log[:, row].take(np.arange(steps - self._made[row], steps), mode="wrap")
        moves = [every[id] for id in ids]
        seed = splitmix.start(self._key, self._matches.numbers[row])
        match = internals.new_match(self._game, seed)
        dealer = _Dealer(match, splitmix.Generator(seed))
        state = begin(dealer)
        for move in moves:
            state = state.apply(move)
        # Again from the draws, so that it holds the same copies of a card as its own save would.
        return replay(match, dealer.draws, moves)

    def _failure(self) -> Exception | None:
        notes = self._matches.notes
        row, site = notes[_stepping.FAILED_ROW], notes[_stepping.FAILED_SITE]
        if row < 0:
            return None
        if site < 0:
            return never_asked(self._game, "anyone")
        failure = self._matches.moves.machine.failure(site)
        failure.add_note(f"This happened in match {row} of the batch.")
        return failure


@lru_cache(maxsize=KEPT_GAMES)
def _moves_of(runtime: Runtime, program: Program, workshop: Workshop) -> Moves:
    return runtime.moves_on(workshop.machine(program))


class _Dealer(Match):
    """Deals as a batch does, and notes each draw."""

    __slots__ = ("_generator", "draws")

    def __init__(self, match: Match, generator: splitmix.Generator) -> None:
        super().__init__(match.game, match.runtime, match.seed, match.fixed)
        self._generator = generator
        self.draws: list[int] = []

    def shuffle(self, slots: Slots) -> list[int]:
        return []

    def draw(self, slots: Slots, order: list[int], source: int, count: int, pile: int) -> int:
        self.draws.append(self._generator.draw(slots, None, source, count, pile))
        return self.draws[-1]
