"""The routines of a search: they try plans in a world, and play on by the policy."""

from typing import Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import Dice, Floats, Ints, Words, apart, copy
from trickrules.bots._chooser import Chooser
from trickrules.bots._learning import LONGEST_ROUND
from trickrules.bots._value import Judge


@frozen(eq=False)
class Tally:
    """The plans of one search. Plan `n` is the moves `ids[starts[n] : starts[n + 1]]`."""

    ids: Ints
    starts: Ints
    still_in: Ints
    worths: Floats
    """By plan, in the latest world."""


@frozen(eq=False)
class Trials:
    """Each thread needs its own."""

    chooser: Chooser
    judge: Judge
    horizon: int
    switch: int
    """The slot after a position's own, which stops play between rounds."""
    _row: Words
    _dice: Dice
    _deals: Dice

    @classmethod
    def of(cls, chooser: Chooser, judge: Judge, horizon: int) -> Self:
        machine = chooser.game.moves.machine
        return cls(chooser, judge, horizon, machine.size - 1, machine.row(), Dice(), Dice())

    @apart
    def run(self, world: Words, plans: Tally, first: int, last: int, count: int, key: int) -> None:
        """Set the `worths` of some of the plans that are still in, from so many rollouts each.

        All meet the same random numbers. A line on which the ruleset fails is worth nothing.
        """
        row, moves, seat = self._row, self.chooser.game.moves, int(world[ir.TURN])
        for place in range(first, last):
            plan, total = plans.still_in[place], 0.0
            for rollout in range(count):
                copy(row, 0, world, 0, self.switch)
                row[self.switch] = self.horizon == 0
                self._dice.start(key, 2 * rollout)
                self._deals.start(key, 2 * rollout + 1)
                is_sound = True
                for step in range(plans.starts[plan], plans.starts[plan + 1]):
                    choice = moves.find(row, plans.ids[step])
                    if not is_sound or choice < 0 or row[ir.TURN] != seat:
                        break
                    is_sound = moves.make(row, choice, self._deals) < 0
                most = self.horizon or LONGEST_ROUND
                if is_sound and self.chooser.play_on(row, most, self._dice, self._deals):
                    total += self.judge.worth(row, self.chooser.game.team[seat])
            plans.worths[plan] = total / count
