"""The players of a search. Their habits lead where uniform random play almost never goes."""

from collections.abc import Sequence
from copy import copy
from random import Random

from attrs import frozen

from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.explore.traces import Chooser


def first_move(state: State) -> Move:
    return state.moves[0]


def at_random(random: Random) -> Chooser:
    return lambda state: random.choice(state.moves)


class Habits:
    """A game's verbs and the order of its moves, from which a `Table` draws its habits."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.verbs = list(dict.fromkeys(move.verb for move in game.all_moves))
        rank = dict(zip(game.deck, internals.program(game).pack.rank_of, strict=True))
        self.round_slot = internals.program(game).built_in["round_number"].slot
        self.heights = [
            rank[move.args[0]] if internals.verb(game, move).takes_cards else index
            for index, move in enumerate(game.all_moves)
        ]
        """How high each move is: by rank for a card, and otherwise in the game's own order."""


@frozen
class _Habit:
    """How much a seat likes a verb, and where in the range of its arguments it aims."""

    weight: float
    aim: float | None
    """From 0 for the lowest to 1 for the highest. `None` is anywhere."""


class Table:
    """A chooser whose seats have habits: always high or low, always joining, never passing."""

    def __init__(self, habits: Habits, random: Random) -> None:
        self._known, self._random = habits, random
        self._change_rate = random.choice((0.0, 0.3, 1.0))
        self._round = 1
        self._draw_habits()

    def unanimous(self) -> "Table":
        """A table at which everyone prefers the same verbs, as when all pass or all join."""
        random = self._random
        habits = {
            verb: _Habit(1e9 ** random.random(), random.choice((None, None, None, 0, 1)))
            for verb in self._known.verbs
        }
        return copy(self).settle([habits] * len(self._seats), 0.0)

    def settle(self, seats: list[dict[str, _Habit]], random_rate: float) -> "Table":
        """Keep these habits for the rest of the match."""
        self._seats: list[dict[str, _Habit]] = seats
        self._random_rate, self._change_rate = random_rate, 0.0
        return self

    def _draw_habits(self) -> None:
        random, common = self._random, self._new_habits()
        alike = random.choice((0.0, 0.7, 1.0))
        seats = range(self._known.game.seat_count)
        self._seats = [common if random.random() < alike else self._new_habits() for _ in seats]
        self._random_rate = random.choice((0.0, 0.03, 0.15, 1.0))

    def _new_habits(self) -> dict[str, _Habit]:
        pick = self._random.choice
        return {
            verb: _Habit(pick((0.03, 1, 1, 30)), pick((None, None, 0, 0, 1, 1, 0.2, 0.5)))
            for verb in self._known.verbs
        }

    def __call__(self, state: State) -> Move:
        moves: Sequence[Move] = state.moves
        if len(moves) == 1:
            return moves[0]
        random = self._random
        if (number := internals.slots(state)[self._known.round_slot]) != self._round:
            self._round = number
            if random.random() < self._change_rate:
                self._draw_habits()
        if random.random() < self._random_rate:
            return random.choice(moves)
        habits, verb = self._seats[state.turn or 0], moves[0].verb
        if verb != moves[-1].verb:
            verbs = list(dict.fromkeys(move.verb for move in moves))
            (verb,) = random.choices(verbs, [habits[each].weight for each in verbs])
            moves = [move for move in moves if move.verb == verb]
        if (aim := habits[verb].aim) is None:
            return random.choice(moves)
        heights = self._known.heights
        return sorted(moves, key=lambda move: heights[move.id or 0])[round(aim * (len(moves) - 1))]
