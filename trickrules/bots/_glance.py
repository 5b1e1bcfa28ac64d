"""What the seat to move takes in at a glance, as small numbers.

A policy reads only what that seat may see: the public slots, its own, and a hand that is open or
that it plays for. Whatever may be secret, it reads through this.
"""

from math import sqrt
from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import Word, Words, bit, low
from trickrules.bots._layout import (
    CARD,
    NAMES,
    NUMBER,
    SEAT,
    SEATS,
    SUIT,
    TEAM,
    Layout,
)
from trickrules.bots._rankings import Rankings
from trickrules.ir import types

_EXACT: Final = 14
"""Numbers up to this are told apart, as counts of tricks must be."""

TRICK: Final = 16
"""What a sure trick adds to a hand's `strength`."""


def clamp(value: int, least: int, most: int) -> int:
    """From 0, for `least` or less."""
    return min(max(value, least), most) - least


def size_class(value: int) -> int:
    """Below 64. Each class above the exact ones is a quarter wider than the last."""
    if value < 0:
        return 0 if value == types.NO_NUMBER else 1
    found, bound = _EXACT + 2, _EXACT
    while value > bound and found < 63:
        found, bound = found + 1, bound + bound // 4
    return min(value + 2, found)


@frozen(eq=False)
class Glance:
    """The seat is the mover, whose cards the seat that decides may be playing."""

    game: Layout
    rankings: Rankings
    forgets: bool
    """Whether it loses track of the cards of earlier tricks, as a beginner does."""

    def hand(self, row: Words, seat: int) -> Word:
        """Less any cards picked so far."""
        game = self.game
        return row[game.hand + seat] & ~(row[game.picked + seat] if game.picked >= 0 else 0)

    def unseen(self, row: Words, seat: int) -> Word:
        """The cards that an opponent may yet play."""
        game = self.game
        gone = row[game.hand + seat] | row[game.trick]
        if not self.forgets:
            gone |= row[game.played_cards]
        for index in range(len(game.open_piles)):
            gone |= row[game.open_piles[index]]
        for index in range(len(game.own_piles)):
            gone |= row[game.own_piles[index] + seat]
        if game.opened >= 0 or game.agent >= 0:
            for other in range(game.seats):
                is_open = game.opened >= 0 and row[game.opened] >> other & 1 != 0
                if (is_open or other == row[ir.TURN]) and self.relation(seat, other) == 2:
                    gone |= row[game.hand + other]
        return game.everything & ~gone

    def relation(self, seat: int, other: int) -> int:
        """0 for nobody, 1 for the seat itself, 2 for a partner and 3 for an opponent."""
        if other < 0 or other == seat:
            return int(other == seat)
        return 2 if self.game.team[seat] == self.game.team[other] else 3

    def winner(self, row: Words) -> int:
        game = self.game
        return ir.NONE if game.ranks_in_secret or not row[game.trick] else int(row[game.winner])

    def best(self, row: Words) -> int:
        """The card to beat: the one led, if it is not known which is winning."""
        game = self.game
        if not row[game.trick]:
            return ir.NONE
        return int(row[game.led] if self.winner(row) < 0 else row[game.best])

    def waiting(self, row: Words, seat: int) -> int:
        """The other seats that have yet to play to the trick."""
        return int(row[self.game.to_play] & ~bit(seat))

    def points(self, cards: Word) -> int:
        total, cards = 0, cards & self.game.scoring_cards
        while cards:
            total += self.game.points[low(cards)]
            cards &= cards - 1
        return total

    # Variables

    def sees(self, variable: int, seat: int, owner: int) -> bool:
        """Whether the seat sees the variable that another seat, or its team, has."""
        return bool(self.game.is_public[variable]) or (
            self.game.width[variable] > 1
            and self._index(variable, seat) == self._index(variable, owner)
        )

    def value(self, row: Words, variable: int, seat: int, owner: int) -> Word:
        """0 if there is no such owner, or if the seat does not see it."""
        if owner < 0 or not self.sees(variable, seat, owner):
            return 0
        return row[self.game.slot[variable] + self._index(variable, owner)]

    def code(self, row: Words, variable: int, seat: int, owner: int) -> int:
        """What an owner's variable means to the seat, below 64."""
        game, holds = self.game, self.game.holds[variable]
        if owner < 0 or not self.sees(variable, seat, owner):
            return 63
        held = self.value(row, variable, seat, owner)
        if holds == SEATS:
            return int(held >> seat & 1) + 2 * min(held.bit_count(), 3)
        if holds >= NAMES:
            return min(held.bit_count(), 2)
        value = int(held)
        if holds == NUMBER:
            return size_class(value)
        if value < 0:
            return 0
        if holds == SEAT:
            return self.relation(seat, value)
        if holds == TEAM:
            return 1 + (value == game.team[seat])
        if holds == CARD:
            return 1 + (row[game.hand + seat] & game.copies[value] != 0)
        return 1 if holds == SUIT else value + 1 & 63

    def role(self, row: Words, seat: int) -> int:
        """How the seat stands to the first two seats that the round names, such as a declarer."""
        game, found = self.game, 1
        for variable in range(len(game.slot)):
            if game.holds[variable] == SEAT and game.width[variable] == 1 and found < 16:
                found = 4 * found + self.code(row, variable, seat, seat)
        return found

    def allies(self, row: Words, seat: int) -> int:
        """Its team, or without a partner, all but the first seat that the round names."""
        game = self.game
        for variable in range(len(game.slot) if game.partner[seat] < 0 else 0):
            if game.holds[variable] == SEAT and game.width[variable] == 1:
                if self.code(row, variable, seat, seat) != 3:
                    break
                return ~(1 << int(self.value(row, variable, seat, seat)))
        return game.side[seat]

    def need(self, row: Words, variable: int, seat: int, owner: int) -> int:
        """How many more tricks an owner needs, if the variable is a bid or a target."""
        target = int(self.value(row, variable, seat, owner))
        return min(max(target, 0), 99) - int(row[self.game.tricks + owner])

    def is_zero(self, row: Words, variable: int, seat: int, owner: int) -> bool:
        """Whether the seat sees that an owner's number is 0, as a bid of nil is."""
        return self.sees(variable, seat, owner) and self.value(row, variable, seat, owner) == 0

    def _index(self, variable: int, owner: int) -> int:
        width = self.game.width[variable]
        return 0 if width == 1 else owner if width == self.game.seats else self.game.team[owner]

    # A hand's worth, under the ranking at a place

    def strength(self, place: int, hand: Word, unseen: Word) -> int:
        """A rough count of its tricks, in parts of `TRICK`."""
        rankings, total, rest = self.rankings, 0, hand
        trumps = rankings.trumps[place]
        while rest:
            card = low(rest)
            rest &= rest - 1
            above = (rankings.above[place + card] & unseen).bit_count()
            if trumps >> card & 1:
                total += max(TRICK - 3 * above, 6)
            elif above < (rankings.group[place + card] & hand).bit_count() + 1:
                total += 14 >> min(above, 4)
        return total + 6 * max((hand & trumps).bit_count() - 3, 0)

    def honours(self, place: int, hand: Word) -> int:
        """Four points for the top card of a group, three for the next, and so on."""
        total = 0
        while hand:
            total += max(4 - self.rankings.above[place + low(hand)].bit_count(), 0)
            hand &= hand - 1
        return total

    def edge(self, place: int, honours: int, size: int) -> float:
        """Roughly by how many standard deviations a hand's honours are above the mean."""
        share = 5 * self.rankings.high[place].bit_count() * size / self.rankings.cards
        return (honours - share) / sqrt(size + 1.0)

    def danger(self, place: int, hand: Word, unseen: Word) -> int:
        """How hard it would find it to lose every trick: its high cards without low ones under."""
        total, rest = 0, hand
        while rest:
            below = self.rankings.below[place + low(rest)]
            rest &= rest - 1
            total += max((below & unseen).bit_count() - 2 * (below & hand).bit_count(), 0)
        return total
