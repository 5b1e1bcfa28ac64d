"""A quick form of the policy for playing and picking cards, which a search does by the thousand.

It learns to imitate the full policy. The situation selects five runs of a table, and a card's score
is the sum of one byte from each. With Gumbel noise added, the highest score is a draw from their
softmax, so one pass over the cards is enough.

These are the features `reflexes` of `_learnt.FEATURES`, which says how they may change.
"""

from functools import cache
from math import exp, log, sqrt
from typing import Any, Final, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import (
    Bytes,
    Dice,
    Floats,
    Ints,
    Singles,
    Word,
    Words,
    apart,
    flat,
    floats,
    ints,
    low,
)
from trickrules.bots._features import hashed
from trickrules.bots._glance import Glance, clamp
from trickrules.bots._layout import NAME, NUMBER, SEAT, Layout
from trickrules.bots._learnt import REFLEXES, WEIGHTS, in_use
from trickrules.bots._rankings import Rankings

LUCK: Final = 4096
"""How many kinds of luck `react` tells apart."""

_NOTING: Final = -1
"""In the place of luck, to list the moves and not to choose one."""
_STEPS: Final = 16
_ZERO: Final = 128
"""A byte of the table is a weight in such parts of one, plus this."""
_SIZE: Final = WEIGHTS - REFLEXES
_LONGEST_RUN: Final = 1024
_RUNS: Final = 5
_OTHER: Final = 255
"""In the place of a card, for the one move beside a pick, such as `done`."""
_MOST_TARGETS: Final = 2
_RATE: Final = 0.4
_DAMPING: Final = 0.1
_FAINT: Final = 0.01
"""A move whose chance is this close to the policy's is not worth a step."""

# The steps for `_grade`: bit `n` tells `n` cards from one more.
_BY_HIGHER: Final = 0b1011
_BY_LOWER: Final = 0b10010111
_BY_LENGTH: Final = 0b11111

# What `Reflex._state` holds.
_DUE: Final = 0
_IS_KNOWN: Final = 1
_PLACE: Final = 2
_COUNT: Final = 3

# What `Reflex._seats` holds for each seat.
_ROLE: Final = 0
_CONTEXT: Final = 1
_ALLIES: Final = 2
_TARGET: Final = 3
_A_SEAT: Final = _TARGET + _MOST_TARGETS


def table_of(weights: Any) -> Any:
    """The reflexes among a policy's weights, as the `Bytes` that `Reflex` reads."""
    table = bytearray([_ZERO]) * _SIZE
    for index in in_use(weights[REFLEXES:]):
        table[index] = _byte(weights[REFLEXES + index])
    return flat(table, "B")


def _byte(weight: float) -> int:
    return int(min(max(weight * _STEPS + _ZERO + 0.5, 0.0), 255.0))


def _run(salt: int, code: int) -> int:
    return hashed(salt, code) & _SIZE - _LONGEST_RUN - 1


def _grade(cards: Word, steps: int) -> int:
    """How many of the steps lie beyond the number of cards.

    In a loop LLVM makes a branch of `min`, and the processor cannot predict it.
    """
    return (steps >> cards.bit_count()).bit_count()


@cache
def _noise(sharpness: float) -> Any:
    """Even quantiles of the Gumbel distribution, shuffled, and shifted to leave room for a card."""
    count, dice = LUCK + _OTHER, Dice()
    values = [-log(-log((index + 0.5) / count)) * _STEPS / sharpness for index in range(count)]
    return ints(round(value) << 8 for value in sorted(values, key=lambda _: dice.next()))


@frozen(eq=False)
class Reflex:
    """It has memory to work in, so each thread needs its own."""

    game: Layout
    glance: Glance
    rankings: Rankings
    table: Bytes
    _noise: Ints
    _by_score: Floats
    """The odds of a move."""
    _is_plain: Ints
    """By offer: whether it is just one move."""
    _names: Ints
    _targets: Ints
    """The variables that it heeds: those that hold a name, and a number for each seat or team."""
    _watched: Ints
    """The slots on which `_seats` and the ranking depend. The ranking's come first."""
    _kept: Words
    _state: Ints
    _seats: Ints
    choices: Ints
    """By move, after `weigh`. So are the next two."""
    odds: Floats
    _entries: Ints

    @classmethod
    def of(cls, game: Layout, table: Bytes, sharpness: float) -> Self:
        rankings = Rankings.of(game.probes, game.reads, game.suit)
        shop, most = game.moves.machine.workshop, game.moves.most

        def holding(kind: int, *, is_single: bool) -> list[int]:
            own = (each for each in range(len(game.slot)) if game.holds[each] == kind)
            return [each for each in own if (game.width[each] == 1) == is_single]

        names = holding(NAME, is_single=True)[:1] + holding(NAME, is_single=False)[:1]
        targets = holding(NUMBER, is_single=False)[:_MOST_TARGETS]
        watched = [game.reads[index] for index in range(len(game.reads))]
        for variable in (*holding(SEAT, is_single=True)[:2], *names, *targets):
            watched += range(game.slot[variable], game.slot[variable] + game.width[variable])
        watched = list(dict.fromkeys(watched))
        scores = range(-_RUNS * _ZERO, _RUNS * _ZERO)
        verbs = game.moves.machine.program.verbs
        return cls(
            game,
            Glance(game, rankings, False),
            rankings,
            table,
            _noise(sharpness),
            floats(exp(sharpness * score / _STEPS) for score in scores),
            ints(verbs[offer.verb].argument is None for offer in game.moves.offers),
            ints(names),
            ints(targets),
            ints(watched),
            shop.zeros(len(watched)),
            ints(_COUNT + 1),
            ints(game.seats * _A_SEAT),
            ints(most),
            floats(most),
            ints(most * _RUNS),
        )

    def forget(self) -> None:
        """Say that the next row need not follow from the last."""
        self._state[_DUE] = len(self._watched)

    def weigh(self, row: Words) -> int:
        """Fill in `choices` and their `odds`, and say how many there are, or 0 as for `react`."""
        self.forget()
        self._state[_COUNT] = 0
        self.react(row, _NOTING)
        return self._state[_COUNT]

    def imitate(self, row: Words, chances: Floats, weights: Singles, squares: Floats) -> None:
        """Take a step like Adagrad's towards the chances that a policy gives a row's moves."""
        count, total = self.weigh(row), 0.0
        for move in range(count):
            total += self.odds[move]
        for move in range(count):
            slope = chances[move] - self.odds[move] / total
            for run in range(_RUNS if abs(slope) > _FAINT else 0):
                entry = self._entries[move * _RUNS + run]
                index = REFLEXES + entry
                squares[index] += slope * slope
                weights[index] += _RATE * slope / sqrt(squares[index] + _DAMPING)
                self.table[entry] = _byte(weights[index])

    def settle(self, weights: Singles) -> None:
        """Round the weights to what the table holds, which makes a saved policy much shorter."""
        for entry in range(_SIZE):
            if weights[REFLEXES + entry] != 0:
                weights[REFLEXES + entry] = (self.table[entry] - _ZERO) / _STEPS

    @apart
    def react(self, row: Words, luck: int) -> int:
        """A choice for `Moves.make`, or -1 at a decision that needs the full policy.

        With one `luck`, a card always gets the same noise. So plans that are tried in one world go
        on as alike as they can.
        """
        game, moves, glance, state = self.game, self.game.moves, self.glance, self._state
        point, other = int(row[ir.POINT]), ir.NONE
        offer = moves.first_offer[point]
        legal, is_trick = row[moves.slot[offer]], game.is_trick[offer]
        if not is_trick:
            self.forget()
            if not game.takes_cards[offer]:
                return ir.NONE
        for each in range(offer + 1, moves.first_offer[point + 1]):
            if row[moves.slot[each]] or moves.lanes[each] > 1:
                if is_trick or other >= 0 or not self._is_plain[each]:
                    self.forget()
                    return ir.NONE
                other = each
        if not legal & legal - 1 and other < 0 and luck != _NOTING:
            return moves.at(offer, low(legal))
        self._notice(row, state[_DUE] if row[game.trick] else len(self._watched))
        if is_trick:
            state[_DUE] = len(game.reads)

        seat, place, rankings = int(row[game.mover]), state[_PLACE], self.rankings
        hand, unseen = glance.hand(row, seat), glance.unseen(row, seat)
        trumps, size = rankings.trumps[place], hand.bit_count()
        role, context = self._seats[seat * _A_SEAT + _ROLE], self._seats[seat * _A_SEAT + _CONTEXT]
        held, high = (hand & trumps).bit_count(), (hand & rankings.high[place]).bit_count()
        beating: Word = 0
        if is_trick:
            best, winner, mode, threats = glance.best(row), glance.winner(row), 0, 0
            allies, waiting = self._seats[seat * _A_SEAT + _ALLIES], glance.waiting(row, seat)
            if best >= 0:
                over = rankings.above[place + best]
                beating = over | trumps & (trumps >> best & 1) - 1
                mode = 1 + (legal & rankings.group[place + best] == 0)
                mode += 2 * (winner >= 0 and allies >> winner & 1)
                threats = min((over & unseen).bit_count(), 2)
            rivals = (waiting & ~allies).bit_count()
            brief = mode * 2 + (rivals > 0)
            stake = min((row[game.trick] & game.scoring_cards).bit_count(), 2)
            stake += 2 * (row[game.trick] & game.big_cards != 0)
            turn = ((mode * 4 + min(rivals, 3)) * 2 + (waiting & allies != 0)) * 3 + threats
            out = (unseen & trumps).bit_count()
            control = min(held, 3) * 4 + (out > 0) + (out > held)
            stage = min(size, 3) + (size > 4) + (size > 7)
            aims, wanted = brief, 0
            power = held + high + (hand & trumps & rankings.high[place]).bit_count() // 2
            for target in range(len(self._targets)):
                need = self._need(row, target, seat)
                aim = clamp(need, -1, 2) + 4 * self._is_nil(target, seat)
                wanted = wanted * 6 + aim
                aims = (aims * 6 + aim) * 5 + clamp(power - 2 * max(need, 0), -2, 2)
                if game.is_public[self._targets[target]]:
                    aims = aims * 9 + self._others_aims(row, target, seat, winner, need)
            if not len(self._targets):
                aims = (aims * 48 + self._spoils(row, seat, winner)) * 4 + min(high, 3)
            context = context * 36 + wanted
            first = _run(1, (context * 128 + turn) * 5 + stake)
            second = _run(2, (((role * 16 + control) * 6 + stage) * 10 + brief) * 36 + wanted)
            third = _run(3, aims)
            at_large = unseen & game.big_cards != 0
            by_card = _run(4, (context * 10 + brief) * 2 + at_large)
            by_shape = _run(5, context * 10 + brief)
        else:
            salt = game.offer_salt[offer]
            first = _run(salt, context * 128 + size)
            second = _run(salt + 1, (role * 8 + min(held, 7)) * 128 + size)
            third = _run(salt + 2, role * 8 + min(high, 7))
            by_card, by_shape = _run(salt + 3, role), _run(salt + 4, context)

        table, top, rest = self.table, -1 << 62, legal
        while rest:
            card = low(rest)
            rest &= rest - 1
            over, under = rankings.above[place + card], rankings.below[place + card]
            wins = beating >> card & 1
            alike, kind = legal & (beating ^ wins - 1), 2 * int(trumps >> card & 1) + int(wins)
            height = kind * 4 + _grade(over & unseen, _BY_HIGHER)
            choice = height * 4 + (not alike & under) + 2 * (not alike & over)
            shape = (height * 6 + _grade(under & unseen, _BY_LOWER)) * 6
            shape += by_shape + _grade(hand & (over | under), _BY_LENGTH)
            which = by_card + game.first_copy[card] * 4 + kind
            score = table[first + choice] + table[second + choice] + table[third + choice]
            score += table[which] + table[shape]
            if luck == _NOTING:
                at = self._note(moves.at(offer, card), score)
                self._enter(at, first + choice, second + choice, third + choice, which, shape)
            else:
                top = max(top, (score << 8) + self._noise[luck + card] + card)
        if other >= 0:
            last = _LONGEST_RUN - 1
            first, second, third = first + last, second + last, third + last
            which, shape = by_card + last, by_shape + last
            score = table[first] + table[second] + table[third] + table[which] + table[shape]
            if luck == _NOTING:
                at = self._note(moves.at(other, 0), score)
                self._enter(at, first, second, third, which, shape)
            elif (score << 8) + self._noise[luck + _OTHER] > top:
                return moves.at(other, 0)
        return moves.at(offer, top & 255)

    def _note(self, choice: int, score: int) -> int:
        move = self._state[_COUNT]
        self._state[_COUNT] = move + 1
        self.choices[move], self.odds[move] = choice, self._by_score[score]
        return move * _RUNS

    def _enter(self, at: int, first: int, second: int, third: int, which: int, shape: int) -> None:
        entries = self._entries
        entries[at], entries[at + 1], entries[at + 2] = first, second, third
        entries[at + 3], entries[at + 4] = which, shape

    def _spoils(self, row: Words, seat: int, winner: int) -> int:
        """Below 48: how many cards with points have been won, and who has won them all."""
        game = self.game
        taken = row[game.played_cards] & game.scoring_cards & ~row[game.trick]
        own, theirs = row[game.won + seat] & taken, row[game.won + max(winner, 0)] & taken
        share = (own != 0) + (own == taken)
        found = share * 2 + ((winner >= 0) & (theirs == taken))
        return (found * 2 + (taken & game.big_cards != 0)) * 4 + min(taken.bit_count() + 3 >> 2, 3)

    def _need(self, row: Words, target: int, owner: int) -> int:
        wanted = self._seats[owner * _A_SEAT + _TARGET + target]
        return max(wanted, 0) - int(row[self.game.tricks + owner])

    def _is_nil(self, target: int, owner: int) -> bool:
        return self._seats[owner * _A_SEAT + _TARGET + target] == 0

    def _others_aims(self, row: Words, target: int, seat: int, winner: int, need: int) -> int:
        """Below 9: whether the trick's winner so far, and the seat's side, want tricks."""
        theirs = ours = 0
        if winner >= 0:
            theirs = 2 * self._is_nil(target, winner) + (self._need(row, target, winner) > 0)
        partner = self.game.partner[seat]
        if partner >= 0:
            lack = self._need(row, target, partner)
            ours = max(2 * (self._is_nil(target, partner) & (lack == 0)), int(need + lack > 0))
        return theirs * 3 + ours

    def _notice(self, row: Words, count: int) -> None:
        """Work out again what seldom changes, if one of the first watched slots has."""
        is_known = self._state[_IS_KNOWN]
        for index in range(count):
            is_known &= row[self._watched[index]] == self._kept[index]
        if not is_known:
            self._take_in(row)

    @apart
    def _take_in(self, row: Words) -> None:
        game, glance, rankings = self.game, self.glance, self.rankings
        for index in range(len(self._watched)):
            self._kept[index] = row[self._watched[index]]
        place = rankings.find(row, -1, 0)
        self._state[_IS_KNOWN], self._state[_PLACE] = 1, place
        for seat in range(game.seats):
            at, role = seat * _A_SEAT, glance.role(row, seat)
            context = role * 2 + (rankings.trumps[place] != 0)
            for index in range(len(self._names)):
                context = context * 64 + glance.code(row, self._names[index], seat, seat)
            self._seats[at + _ROLE], self._seats[at + _CONTEXT] = role, context
            self._seats[at + _ALLIES] = glance.allies(row, seat)
            for target in range(len(self._targets)):
                wanted = int(glance.value(row, self._targets[target], seat, seat))
                self._seats[at + _TARGET + target] = min(max(wanted, -1), 99)
