"""A bot for any ruleset: it tries each move in worlds that fit its view."""

import secrets
from math import inf
from operator import index
from random import Random
from time import perf_counter
from typing import ClassVar, Final, Literal, Self

from trickrules.backends.playouts import best_engine
from trickrules.bots import _policy
from trickrules.bots._policy import Policy
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.view import View
from trickrules.errors import SampleError

_DEFAULT_ROLLOUTS: Final = {"native": 1000, "python": 100}
_LEVELS: Final = {"easy": (30, 0.5), "normal": (250, 1.0), "hard": (2000, 3.0)}
"""Rollouts, and a ceiling in seconds for slow rulesets and slow machines."""


class SearchBot:
    """Plays any ruleset from its `View` alone, for its team.

    For each decision it samples worlds that fit the view, tries the moves in them, and plays on by
    its `policy`. `rollouts` is the total for one decision, though every move gets at least one.
    `seconds` limits the time instead, or as well; with neither, it makes 1,000 rollouts, or 100
    if the `fast` extra is not installed. The first decision in a game also does what `prepare`
    does, outside that budget.

    With a `seed` and no `seconds`, the same view always gets the same answer, on either `engine`.
    `"auto"` is `"native"` if the `fast` extra is installed, and `"python"` if not.

    >>> import trickrules
    >>> game = trickrules.load("cucumber", players=2)
    >>> view = game.start(deals=[{0: "AS 2C 2D 2H 2S 3C 3D"}]).view(0)
    >>> SearchBot(seed=1, rollouts=200).choose(view) in view.moves
    True
    """

    LEVELS: ClassVar = tuple(_LEVELS)
    """The names that `level` takes."""

    # For a bot that was pickled without them.
    _policy: Policy | None = None
    _is_beginner = False

    def __init__(
        self,
        seed: int | None = None,
        rollouts: int | None = None,
        *,
        seconds: float | None = None,
        engine: Literal["auto", "python", "native"] = "auto",
        policy: Policy | None = None,
    ) -> None:
        if rollouts is not None and index(rollouts) < 1:
            raise ValueError(f"rollouts must be at least 1, not {rollouts}")
        if seconds is not None and not 0 < seconds < inf:
            raise ValueError(f"seconds must be a finite number above 0, not {seconds}")
        if not isinstance(policy, Policy | None):
            kind = type(policy).__name__
            raise TypeError(f"policy must be a Policy, as from `Policy.restore`, not {kind}")
        _policy.engine_for(engine)
        if rollouts is None and seconds is None:
            rollouts = _DEFAULT_ROLLOUTS[best_engine()]
        self._seed = secrets.randbits(128) if seed is None else index(seed)
        self._rollouts, self._seconds, self._engine = rollouts, seconds, engine
        self._policy = policy

    @classmethod
    def level(
        cls,
        name: str,
        seed: int | None = None,
        *,
        policy: Policy | None = None,
        timed: bool | None = None,
    ) -> Self:
        """The terminal's `"easy"`, `"normal"` or `"hard"` opponent.

        The easy one does not look ahead or count cards. The others have a ceiling on their time
        if `timed`, which by default is when there is no `seed`.

        >>> SearchBot.level("hard", seed=1)
        <SearchBot rollouts=2000>
        """
        if name not in _LEVELS:
            raise ValueError(f"there is no level {name!r}; choose from {', '.join(_LEVELS)}")
        rollouts, seconds = _LEVELS[name]
        is_timed = seed is None if timed is None else timed
        bot = cls(seed, rollouts, seconds=seconds if is_timed else None, policy=policy)
        bot._is_beginner = name == "easy"
        return bot

    def reseed(self, seed: int) -> None:
        """Go on as if made with this seed. `simulate` calls it before each match."""
        self._seed = index(seed)

    def prepare(self, game: Game) -> Policy:
        """Do now the learning and compiling that the first `choose` would do.

        It gives the policy that the bot plays by. Bots that were given none share one, which is
        learnt once in a process. Raises `PolicyError` if the bot's is for another game.

        >>> import trickrules
        >>> SearchBot().prepare(trickrules.load("cucumber", players=2))
        <Policy for Cucumber>
        """
        if not isinstance(game, Game):
            raise TypeError(f"a bot prepares for a Game, not {type(game).__name__}")
        # Importing trickrules should not pay for what only a search needs.
        from trickrules.bots import _race

        policy = self._policy or _policy.default(game)
        _race.searcher(game, policy, _policy.engine_for(self._engine))
        return policy

    def choose(self, view: View) -> Move:
        """The move with the best estimate; a forced move at once.

        If it finds no world that fits the view within its budget, it picks a legal move at random.
        Raises `ValueError` if the seat is not to act.
        """
        moves = _moves(view)
        if self._policy:
            _policy.learnt(self._policy, view.game)
        if len(moves) == 1:
            return moves[0]
        try:
            found = self._search(view, on_impulse=self._is_beginner)
        except SampleError:
            found = {}
        return max(found, key=found.__getitem__) if found else self._random(view).choice(moves)

    def estimates(self, view: View) -> dict[Move, float]:
        """A value from 0 to 1 for each of `view.moves`, in that order. Higher is better.

        It is roughly the team's chance to win the match if everyone then plays by the policy.
        If `seconds` run out before a world is found, every move gets 1 ÷ the number of teams.
        Raises `SampleError` as `view.sample` does.

        >>> import trickrules
        >>> view = trickrules.load("julepe").start(seed=7).view(0)
        >>> list(SearchBot(seed=1, rollouts=100).estimates(view))
        [<Move join>, <Move pass>]
        """
        moves = _moves(view)
        found = self._search(view)
        return {move: found.get(move, 0.0 if found else 1 / len(view.game.teams)) for move in moves}

    def _search(self, view: View, *, on_impulse: bool = False) -> dict[Move, float]:
        from trickrules.bots import _race

        policy = self._policy or _policy.default(view.game)
        searcher = _race.searcher(view.game, policy, _policy.engine_for(self._engine))
        race = _race.Race(searcher, view, self._random(view), self._seconds, perf_counter)
        return race.impulse() if on_impulse else race.run(self._rollouts)

    def _random(self, view: View) -> Random:
        return Random(b"%x %d" % (self._seed, view.event_count))

    def __repr__(self) -> str:
        if self._is_beginner:
            return "<SearchBot easy>"
        budget = {"rollouts": self._rollouts, "seconds": self._seconds}
        return f"<SearchBot {', '.join(f'{k}={v}' for k, v in budget.items() if v is not None)}>"


def _moves(view: View) -> tuple[Move, ...]:
    if not isinstance(view, View):
        raise TypeError(f"a bot takes a View, from `state.view(seat)`, not {type(view).__name__}")
    if not view.moves:
        raise ValueError("this view has no moves: it is not its seat's turn")
    return view.moves
