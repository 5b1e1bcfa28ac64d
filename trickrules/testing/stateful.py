"""A Hypothesis state machine that holds your app or server against a ruleset.

It needs the `testing` extra.
"""

from random import Random
from typing import ClassVar, Final

from trickrules import _extras

# ruff: noqa: E402
_extras.require("testing", "hypothesis")

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from trickrules.engine import internals, saves
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.explore.habits import Table
from trickrules.explore.traces import replay
from trickrules.testing._strategies import LARGEST_SEED, MatchNote, steering_for

__all__ = ["GameMachine"]

_PICKS: Final = st.integers(min_value=0, max_value=10_000)
_SEEDS: Final = st.integers(min_value=0, max_value=LARGEST_SEED)
_WRONGS: Final = ("against a rule", "out of turn", "not offered", "no move")
_NO_MOVES: Final = ("", "?", "shuffle the deck")
_LONGEST_RUN: Final = 400


class GameMachine(RuleBasedStateMachine):
    """Plays a match in your app and in the ruleset, with wrong moves and restarts in between.

    Set `game`, write `start` and `attempt`, and give pytest the subclass's `TestCase`. Add
    `compare`, `reload` and rules of your own as you need them.
    """

    game: ClassVar[Game | st.SearchStrategy[Game]]
    """A game, or a strategy such as `games("hearts")`."""
    state: State
    """The ruleset's own state. It is up to date whenever one of your methods is called."""

    def start(self) -> None:
        """Begin a match in your app: one of `self.state.game`, dealt from `self.state.seed`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `start(self)`")

    def attempt(self, seat: int, move: str) -> bool:
        """Send your app a move, which may be wrong, and say whether it took it."""
        raise NotImplementedError(f"{type(self).__name__} needs `attempt(self, seat, move)`")

    def reload(self) -> None:
        """Have your app store the match, forget it, and load it again."""

    def compare(self) -> None:
        """Assert that your app agrees with `self.state`. It follows each of the other three."""

    @initialize(data=st.data(), seed=_SEEDS)
    def begin(self, data: st.DataObject, seed: int) -> None:
        """The first step."""
        game = getattr(self, "game", None)
        if not isinstance(game, Game | st.SearchStrategy):
            raise TypeError(f'{type(self).__name__} needs `game = trickrules.load("NAME")`')
        self.state = (game if isinstance(game, Game) else data.draw(game)).start(seed=seed)
        self.start()
        self.compare()

    @precondition(lambda self: not self.state.over)
    @rule(turn=_PICKS, pick=_PICKS)
    def move(self, turn: int, pick: int) -> None:
        """A legal move by one of the seats that may move."""
        seat = self.state.turns[turn % len(self.state.turns)]
        moves = self.state.view(seat).moves
        self._make(seat, str(moves[pick % len(moves)]))

    @precondition(lambda self: not self.state.over)
    @rule(count=st.integers(1, _LONGEST_RUN), habits=_SEEDS)
    def play_on(self, count: int, habits: int) -> None:
        """Many moves, since Hypothesis takes too few steps to finish a match one by one."""
        choose = Table(steering_for(self.state.game).habits, Random(habits))
        for _ in range(count):
            if self.state.turn is not None:
                self._make(self.state.turn, str(choose(self.state)))

    @rule(wrong=st.sampled_from(_WRONGS), seat=_PICKS, pick=_PICKS)
    def refused_move(self, wrong: str, seat: int, pick: int) -> None:
        """A move that the ruleset refuses, which your app must refuse too."""
        seat, move = _wrong_move(self.state, wrong, seat, pick)
        refusal = self.state.why_not(move, seat=seat)
        if refusal and self.attempt(seat, move):
            raise AssertionError(
                f"the app took `{move}` from seat {seat}, which the ruleset refuses: {refusal}"
            )
        self.compare()

    @rule()
    def save_and_restore(self) -> None:
        """Both sides go on from what they stored."""
        self.state = saves.restore(self.state.save())
        self.reload()
        self.compare()

    def teardown(self) -> None:
        """Notes the match as an `example` block. If you override it, call it too."""
        if hasattr(self, "state"):
            note(MatchNote(replay(self.state.game, self.state.seed, (), ()), self.state))

    def _make(self, seat: int, move: str) -> None:
        self.state = self.state.apply(move, seat=seat)
        if not self.attempt(seat, move):
            raise AssertionError(f"the app refused `{move}` from seat {seat}, which is legal")
        self.compare()


def _wrong_move(state: State, wrong: str, seat: int, pick: int) -> tuple[int, str]:
    """A seat and a move that is likely to be wrong in the way asked for."""
    game = state.game
    waiting = [other for other in range(game.seat_count) if other not in state.turns]
    seats = waiting if not state.turns or (wrong == "out of turn" and waiting) else state.turns
    seat = seats[seat % len(seats)]
    moves = {
        "against a rule": tuple(internals.refused(state.view(seat))),
        "out of turn": state.moves,
        "no move": _NO_MOVES,
    }.get(wrong)
    if moves:
        return seat, str(moves[pick % len(moves)])
    every = internals.runtime(game).notation.moves
    return seat, str(every.with_id(pick % every.count))
