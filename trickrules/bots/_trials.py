"""The routines of a search: they weigh worlds, and try plans in them."""

from itertools import accumulate
from math import exp, log
from typing import Final, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import Dice, Floats, Ints, Words, apart, copy, floats, ints
from trickrules.bots._chooser import Chooser
from trickrules.bots._learning import LONGEST_ROUND
from trickrules.bots._reflex import LUCK, Reflex
from trickrules.bots._value import Judge
from trickrules.sampling import Worlds

_WHIM: Final = 0.1
"""The chance that another player makes any move at all, whatever the policy would do."""
_LOOSE: Final = 0.3
_FREAK: Final = 0.01
"""A call on a whim is mostly the policy's at this sharpness, so a wild bid still shows strength."""
_SECRET_SHARE: Final = 0.5
"""How much a secret move counts. It is a blind guess, so it fits badly even in a good world."""
_EFFECTIVE: Final = 0.2
"""The weights are softened until they are worth at least this share of as many equal worlds."""


def _share(made: int, choices: Ints, odds: Floats, count: int) -> float:
    own = total = 0.0
    for move in range(count):
        total += odds[move]
        own += odds[move] * (choices[move] == made)
    return own / total


@frozen(eq=False)
class Pool:
    """Some worlds, and the order in which to meet them."""

    worlds: Worlds
    fits: Floats
    """By world: the log of the chance that the policy makes the others' moves."""
    order: Ints
    key: int


@frozen(eq=False)
class Tally:
    """The plans of one search. Plan `n` is the moves `ids[starts[n] : starts[n + 1]]`."""

    ids: Ints
    starts: Ints
    still_in: Ints
    first: Floats
    """What plan 0 was worth in the latest world, and in all."""
    counts: Ints
    """By plan: how many worlds it has met."""
    leads: Floats
    """By plan: its leads over plan 0 in those worlds, added up."""
    squares: Floats

    @classmethod
    def of(cls, plans: list[tuple[int, ...]]) -> Self:
        count = len(plans)
        return cls(
            ints(id for plan in plans for id in plan),
            ints(accumulate(map(len, plans), initial=0)),
            ints(range(count)),
            floats(2),
            ints(count),
            floats(count),
            floats(count),
        )


@frozen(eq=False)
class Listener:
    """Weighs worlds by how well the others' moves suit the cards that they hold there."""

    chooser: Chooser
    reflex: Reflex
    _dice: Dice

    @apart
    def hear(self, pool: Pool, start: int, stop: int, seat: int) -> None:
        """Fill in some more of `fits`, and then draw `order` from all the worlds so far."""
        for world in range(start, stop):
            pool.fits[world] = self._fit(pool.worlds, world, seat)
        top = pool.fits[0]
        for world in range(stop):
            top = max(top, pool.fits[world])
        power, total = 1.0, 0.0
        while True:
            total = squares = 0.0
            for world in range(stop):
                weight = exp(power * (pool.fits[world] - top))
                total, squares = total + weight, squares + weight * weight
            if total * total / squares >= min(stop / 2, 4 + _EFFECTIVE * stop):
                break
            power *= 0.8
        # Draws at even steps through the weights, shuffled so that any few are a fair sample.
        order, dice = pool.order, self._dice
        dice.load(pool.key)
        world, left = -1, dice.fraction() * total / len(order)
        for place in range(len(order)):
            while left >= 0 and world < stop - 1:
                world += 1
                left -= exp(power * (pool.fits[world] - top))
            left += total / len(order)
            other = dice.below(place + 1)
            order[place] = order[other]
            order[other] = world

    def _fit(self, worlds: Worlds, world: int, seat: int) -> float:
        row, game, total = worlds.row, self.chooser.game, 0.0
        step = worlds.first(world)
        while step >= 0:
            if row[ir.TURN] != seat and game.moves.count(row) > 1:
                made = game.moves.find(row, worlds.move(step))
                share = _SECRET_SHARE if game.is_secret[game.moves.offer(made)] else 1.0
                total += share * log(self._chance(row, made))
            step = worlds.after(step)
        return total

    def _chance(self, row: Words, made: int) -> float:
        reflex, chooser = self.reflex, self.chooser
        count = reflex.weigh(row)
        if count:
            return (1 - _WHIM) * _share(made, reflex.choices, reflex.odds, count) + _WHIM / count
        count = chooser.weigh(row)
        usual = _share(made, chooser.features.choices, chooser.chances, count)
        chooser.soften(count, _LOOSE, 0.0)
        loose = _share(made, chooser.features.choices, chooser.chances, count)
        return (1 - _WHIM) * usual + _WHIM * (loose + _FREAK / count)


@frozen(eq=False)
class Trials:
    """Tries plans in worlds, and plays on by the policy."""

    chooser: Chooser
    reflex: Reflex
    judge: Judge
    horizon: int
    _row: Words
    _dice: Dice
    _deals: Dice

    @apart
    def run(self, pool: Pool, start: int, stop: int, tally: Tally, first: int, last: int) -> None:
        """Try part of `tally.still_in` in part of `pool.order`. All meet the same dice."""
        for turn in range(start, stop):
            for place in range(first, last):
                plan = tally.still_in[place]
                self._dice.start(pool.key, 2 * turn)
                self._deals.start(pool.key, 2 * turn + 1)
                worth = self._worth(pool.worlds.rows[pool.order[turn]], tally, plan)
                if plan == 0:
                    tally.first[0] = worth
                    tally.first[1] += worth
                lead = worth - tally.first[0]
                tally.counts[plan] += 1
                tally.leads[plan] += lead
                tally.squares[plan] += lead * lead

    def _worth(self, world: Words, tally: Tally, plan: int) -> float:
        """A line on which the ruleset fails is worth nothing."""
        row, game, seat = self._row, self.chooser.game, int(world[ir.TURN])
        copy(row, 0, world, 0, game.switch)
        row[game.switch] = self.horizon == 0
        for step in range(tally.starts[plan], tally.starts[plan + 1]):
            choice = game.moves.find(row, tally.ids[step])
            if choice < 0 or row[ir.TURN] != seat:
                break
            if game.moves.make(row, choice, self._deals) >= 0:
                return 0.0
        return self.judge.worth(row, game.team[seat]) if self._play_on(row) else 0.0

    def _play_on(self, row: Words) -> bool:
        """Until the row stops, or for as long as a rollout may. False if the ruleset fails."""
        game, luck = self.chooser.game, self._dice.below(LUCK)
        self.reflex.forget()
        for _ in range(self.horizon or LONGEST_ROUND):
            if row[ir.POINT] < 0:
                break
            choice = self.reflex.react(row, luck)
            if choice < 0:
                choice = self.chooser.choose(row, self._dice)
            elif not game.is_trick[game.moves.offer(choice)]:
                # A pick may be taken back, and with the same luck that would never end.
                luck = self._dice.below(LUCK)
            if game.moves.make(row, choice, self._deals) >= 0:
                return False
        return True
