"""A policy at work: it weighs the moves of a row, and chooses one."""

from math import exp
from typing import Self

from attrs import frozen

from trickrules.backends.routines import Dice, Floats, Singles, Words, apart, floats
from trickrules.bots._features import Features
from trickrules.bots._layout import Layout


@frozen(eq=False)
class Chooser:
    """It has memory to work in, so each thread needs its own. They may share the rest."""

    game: Layout
    features: Features
    weights: Singles
    sharpness: float
    """1 plays as in learning, and more keeps closer to the moves that score best."""
    chances: Floats
    """By legal move, as in `features.choices`."""

    @classmethod
    def of(
        cls, game: Layout, weights: Singles, sharpness: float = 1.0, *, forgets: bool = False
    ) -> Self:
        features = Features.of(game, forgets=forgets)
        return cls(game, features, weights, sharpness, floats(game.moves.most))

    def choose(self, row: Words, dice: Dice) -> int:
        """A legal move, as a choice for `Moves.make`."""
        return self.features.choices[self.draw(self.weigh(row), dice)]

    @apart
    def weigh(self, row: Words) -> int:
        """Fill in `chances`, and say how many moves there are."""
        count = self.features.look(row, self.weights)
        if count == 1:
            self.chances[0] = 1.0
        else:
            self.soften(count, self.sharpness, 0.0)
        return count

    def soften(self, count: int, sharpness: float, least: float) -> None:
        """Work `chances` out from the scores.

        The first move of each verb gets at least some share of the best move's chance.
        """
        scores, chances, choices = self.features.scores, self.chances, self.features.choices
        moves, top, total = self.game.moves, scores[0], 0.0
        for move in range(1, count):
            top = max(top, scores[move])
        for move in range(count):
            chances[move] = exp(sharpness * (scores[move] - top))
            if least and (
                move == 0 or moves.offer(choices[move]) != moves.offer(choices[move - 1])
            ):
                chances[move] = max(chances[move], least)
            total += chances[move]
        for move in range(count):
            chances[move] /= total

    def draw(self, count: int, dice: Dice) -> int:
        """The index of a move. Even a forced one uses the dice, so paired rollouts keep in step."""
        left = dice.fraction()
        for move in range(count - 1):
            left -= self.chances[move]
            if left < 0:
                return move
        return count - 1
