"""Chooses the cards of a hunt, in a way that `game.start(seed, deals)` can repeat.

`deals` can fix a card only the first time that a round draws it. So those draws are free to steer,
and a card that is drawn again comes in the order that the seed gives it in a real match.

Two games get the same cards: whichever draws first for a pile chooses, and the other is owed them.
Cards are numbered as in the leading game.
"""

from typing import Final

from attrs import frozen

from trickrules.backends.routines import Bytes, Dice, Ints, Word, Words, apart, bit, clear, low
from trickrules.explore.guided.corpus import DEALER, END, FIRST, Corpus

ORDERS: Final = 4_093
"""How many shuffles are remembered."""
KEY_PART: Final = 1 << 20
"""A shuffle's key has its seed, its round and its place in the round as digits in this base."""

# A card on the tape is the complement of these fields.
CARD_MASK: Final = 0xFF
FIXED: Final = 0x100
PILE_SHIFT: Final = 9
PILE_MASK: Final = 0xFFFF
ROUND_SHIFT: Final = 25

# What `Dealer.cards` holds.
TAKEN: Final = 0
"""By either game, in this round."""
DEALT: Final = 1
"""By the leading game."""
_WISHED: Final = 2
CARDS: Final = 3

# What `Dealer.state` holds.
SEED: Final = 0
MISSING: Final = 1
"""The key of a shuffle that Python must work out, or 0."""
_TRUSTS_SEED: Final = 2
"""Whether to stop steering once a round draws from cards that it has drawn before."""
_UNSTEERED: Final = 3
STATE: Final = 4

_PATTERNS: Final = 8
_NOBODY: Final = -1


@frozen(eq=False)
class Dealer:
    corpus: Corpus
    seats: int
    teams: int
    copies: Words
    """By card."""
    by_rank: Words
    by_suit: Words
    targets: Ints
    """For each of the leading game's piles, a number that both games share: a hand's seat."""
    sizes: Ints
    """By target, as are the next two: the most cards that it has drawn in a round."""
    drawn: Ints
    wishes: Words
    owed: Words
    """By twice a target, and one more for the second game."""
    owner: Ints
    """By card, as are the next two: the target that wishes for it."""
    when: Ints
    """A target draws the card with the least first."""
    alias: Ints
    """The card that has taken its place."""
    order_keys: Ints
    orders: Bytes
    cards: Words
    state: Ints

    def begin(self, seed: int, dice: Dice) -> None:
        """Start a round in which nobody wishes for anything."""
        clear(self.cards, 0, len(self.cards))
        clear(self.owed, 0, len(self.owed))
        clear(self.wishes, 0, len(self.wishes))
        clear(self.drawn, 0, len(self.drawn))
        clear(self.state, 0, STATE)
        self.state[SEED], self.state[_TRUSTS_SEED] = seed, dice.below(2)
        for card in range(len(self.owner)):
            self.owner[card], self.alias[card] = _NOBODY, card

    # Wishes

    def repeat(self, node: int, dealer: int) -> None:
        """Wish for a node's cards, with the hands turned to lie the same way to the dealer."""
        corpus = self.corpus
        turn, first = dealer - corpus.get(node, DEALER), corpus.get(node, FIRST)
        for at in range(first, corpus.get(node, END)):
            entry = ~corpus.tape[at]
            if entry >= 0 and entry & FIXED:
                target = self.targets[entry >> PILE_SHIFT & PILE_MASK]
                turned = (target + turn) % self.seats if target < self.seats else target
                self._wish(entry & CARD_MASK, turned, at - first)

    def swap(self, dice: Dice) -> None:
        """Let two cards change places."""
        one, other = dice.below(len(self.owner)), dice.below(len(self.owner))
        ours, theirs, when = self.owner[one], self.owner[other], self.when[one]
        self._wish(one, theirs, self.when[other])
        self._wish(other, ours, when)
        self.alias[one], self.alias[other] = self.alias[other], self.alias[one]

    @apart
    def invent(self, favourite: int, dice: Dice) -> None:
        """Wish for hands that chance seldom deals. A `favourite` seat, if any, has first pick."""
        count, pattern = len(self.sizes), dice.below(_PATTERNS)
        if pattern == _PATTERNS - 1:
            self._alike(dice)
            return
        target = favourite if favourite >= 0 else dice.below(count)
        is_for_a_side = self.teams < self.seats and dice.below(2) == 0
        for _ in range(count if dice.below(4) == 0 else 1 + dice.below(2) + is_for_a_side):
            room = self.sizes[target] - self.wishes[target].bit_count()
            if room > 0:
                wanted = room if dice.below(2) else 1 + dice.below(room)
                self._hand(target, wanted, pattern, dice)
            if is_for_a_side and target < self.seats:
                target = (target + self.teams) % self.seats
            else:
                target = (target + 1 + dice.below(2)) % count
            if dice.below(3) == 0:
                pattern = dice.below(_PATTERNS - 1)

    def _hand(self, target: int, count: int, pattern: int, dice: Dice) -> None:
        ranks, suit = len(self.by_rank), self.by_suit[dice.below(len(self.by_suit))]
        start = dice.below(ranks)
        if pattern < 2:  # A long suit, or a void.
            self._some(target, count, suit if pattern else ~suit, dice)
            return
        for step in range(ranks):
            if pattern == 2:  # The top cards.
                cards = self.by_rank[ranks - 1 - step]
            elif pattern == 3:  # The bottom cards.
                cards = self.by_rank[step]
            elif pattern == 4:  # The top of a suit.
                cards = self.by_rank[ranks - 1 - step] & suit
            elif pattern == 5:  # A run in a suit.
                cards = self.by_rank[(start + step) % ranks] & suit
            else:  # All of a rank.
                cards = self.by_rank[(start + step) % ranks]
            count -= self._some(target, count, cards, dice)

    def _alike(self, dice: Dice) -> None:
        """Everyone gets much the same ranks, which is what makes ties."""
        ranks, seat = len(self.by_rank), dice.below(self.seats)
        rank = ranks - 1 if dice.below(2) else dice.below(ranks)
        for _ in range(self.seats * (1 + dice.below(max(self.sizes[seat], 1)))):
            if self._some(seat, 1, self.by_rank[rank], dice):
                seat = (seat + 1) % self.seats
            else:
                rank = (rank - 1) % ranks

    @apart
    def _some(self, target: int, most: int, among: Word, dice: Dice) -> int:
        free = among & ~self.cards[_WISHED] & bit(len(self.owner)) - 1
        count = min(most, free.bit_count())
        cards: Word = dice.pick(free, count) if count > 0 else 0
        while cards:
            self._wish(low(cards), target, dice.below(64))
            cards &= cards - 1
        return count

    def _wish(self, card: int, target: int, when: int) -> None:
        if self.owner[card] != _NOBODY:
            self.wishes[self.owner[card]] &= ~bit(card)
            self.cards[_WISHED] &= ~bit(card)
        self.owner[card], self.when[card] = target, when
        if target != _NOBODY:
            self.wishes[target] |= bit(card)
            self.cards[_WISHED] |= bit(card)

    # Draws

    def draw(
        self, side: int, target: int, source: Word, count: int, shuffle: int, dice: Dice
    ) -> Word:
        """`shuffle` is the key of the running `deal`, but for the seed. `side` 0 is the leader."""
        cards: Word = 0
        owed = rest = self.owed[2 * target + side]
        while rest and count > 0:
            card, free = rest & -rest, self.copies[low(rest)] & source & ~cards
            if free:
                cards |= card if free & card else free & -free
                owed, count = owed ^ card, count - 1
            rest ^= card
        # What it is owed and cannot have, it draws like a game that follows in Python.
        short = min(count, owed.bit_count())
        for _ in range(short):
            owed &= owed - 1
        self.owed[2 * target + side], count = owed, count - short
        if source & self.cards[DEALT] and self.state[_TRUSTS_SEED] and side == 0:
            self.state[_UNSTEERED] = 1
        new: Word = 0
        if not self.state[_UNSTEERED]:
            new = self._steered(target, source & ~cards & ~self.cards[TAKEN], count, dice)
        new |= self._by_seed(source & ~cards & ~new, count - new.bit_count(), shuffle)
        self.owed[2 * target + 1 - side] |= new
        cards |= new
        cards |= self._by_seed(source & ~cards, short, shuffle)
        self.cards[TAKEN] |= cards
        return cards

    def record(self, cards: Word, pile: int, number: int) -> None:
        """Put a draw of the leading game on the tape."""
        target = self.targets[pile]
        self.drawn[target] += cards.bit_count()
        self.sizes[target] = max(self.sizes[target], self.drawn[target])
        fresh: Word = 0 if self.state[_UNSTEERED] else ~self.cards[DEALT]
        self.cards[DEALT] |= cards
        while cards:
            entry = low(cards) | pile << PILE_SHIFT | number << ROUND_SHIFT
            self.corpus.write(~(entry | FIXED if cards & -cards & fresh else entry))
            cards &= cards - 1

    def _steered(self, target: int, source: Word, count: int, dice: Dice) -> Word:
        if source.bit_count() <= count:
            return source
        cards = source & self.wishes[target]
        while cards.bit_count() > count:
            cards &= ~bit(self._last(cards))
        others = source & ~self.cards[_WISHED]
        if others.bit_count() < count - cards.bit_count():
            cards |= others
            others = source & ~cards
        count -= cards.bit_count()
        return cards | dice.pick(others, count) if count > 0 else cards

    def _last(self, cards: Word) -> int:
        last = low(cards)
        while cards:
            if self.when[low(cards)] > self.when[last]:
                last = low(cards)
            cards &= cards - 1
        return last

    def _by_seed(self, source: Word, count: int, shuffle: int) -> Word:
        cards: Word = 0
        if count <= 0:
            return cards
        if source.bit_count() <= count:
            return source
        key = self.state[SEED] * KEY_PART * KEY_PART + shuffle
        if self.order_keys[key % ORDERS] != key:
            self.state[MISSING] = key
            return cards
        first = key % ORDERS * len(self.owner)
        for at in range(first, first + len(self.owner)):
            if cards.bit_count() < count:
                cards |= source & bit(self.orders[at])
        return cards
