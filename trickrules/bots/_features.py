"""The features of each legal move, which any game has, and the score that weights give them.

A *cue* describes the decision, such as "last to play, and partner is winning". A *trait* describes
a move, such as "the cheapest trump that wins". Each cue names one kind of trait, and a move's score
is the sum of a weight for each such pair. A pair finds its weight by a hash.

These are the features `cards` and `calls` of `_learnt.FEATURES`, which says how they may change.
"""

from math import log
from typing import Final, Self

from attrs import frozen

from trickrules.backends.routines import (
    Floats,
    Ints,
    Singles,
    Word,
    Words,
    clear,
    copy,
    floats,
    ints,
    low,
)
from trickrules.bots import _layout
from trickrules.bots._glance import TRICK, Glance, clamp, size_class
from trickrules.bots._layout import NAME, NAMES, NO_NUMBER, NUMBER, SEAT, Layout
from trickrules.bots._learnt import CALLS, CARDS, REFLEXES
from trickrules.bots._rankings import Rankings

_CALL_MASK: Final = CARDS - CALLS - 1
_CARD_MASK: Final = REFLEXES - CARDS - 1
_TRAITS: Final = 8
_OF_CARDS: Final = 0
_OF_CALLS: Final = _TRAITS
"""The kinds of trait. Added to a trait, either gives it a number of its own."""
_UNSCORED: Final = -1
_MOST_TRICKS: Final = 20
_ASK_SCALE: Final = 0.6
"""A call has three times the cues of a card, so its score would swing wildly in learning."""
_HIGHEST_MARK: Final = 26
_MARKS: Final = 7
_CLIMB: Final = 0.7
_ZEAL: Final = 1.0
"""Before any learning, a hand with more than its share of honours bids sooner and higher."""
_SHUNNED: Final = -100.0
MOST_CUES: Final = 64 + 12 * _layout.MOST_VARIABLES

# The traits of a card for a trick.
_WINS: Final = 0
_CHOICE: Final = 1
_HEIGHT: Final = 2
_CARD: Final = 3
_LENGTH: Final = 4
_POINTS: Final = 5
_HOLDING: Final = 6
_POWER: Final = 7

# What a card does in the trick.
_LEADS: Final = 0
_DUCKS: Final = 1
_EQUALS: Final = 2
_THROWS: Final = 3
_HEADS: Final = 4
_TRUMPS: Final = 5

# The traits of any other move. For a card that is picked, the last five describe the card.
_VERB: Final = 0
_MOVE: Final = 1
_STEP: Final = 2
_STRETCH: Final = 3
_FIT: Final = 4
_SIZE: Final = 5
_SUPPORT: Final = 6
_WORTH: Final = 7


def hashed(salt: int, code: int) -> int:
    """24 bits, which are the same whether or not the products wrap round at 64 bits."""
    return (salt * 0x2545F4914F6CDD1D + code) * 0x1E3779B97F4A7C15 >> 40 & (1 << 24) - 1


def _weight(kind: int, place: int) -> int:
    return CARDS + (place & _CARD_MASK) if kind == _OF_CARDS else CALLS + (place & _CALL_MASK)


@frozen(eq=False)
class Features:
    """`look` fills the arrays in for one decision, so each thread needs its own."""

    game: Layout
    glance: Glance
    rankings: Rankings
    choices: Ints
    """By legal move, as are the next three."""
    scores: Floats
    _priors: Floats
    """In an auction, the scores before any learning."""
    _traits: Ints
    _cues: Ints
    """Where each one's weights begin, in a list for each trait."""
    _cue_counts: Ints
    _is_auction: Ints
    _strengths: Ints
    """By supposition, and then for the ranking as it is. So are the next two."""
    _dangers: Ints
    _trumps: Ints

    @classmethod
    def of(cls, game: Layout, *, forgets: bool = False) -> Self:
        rankings, most = Rankings.of(game.probes, game.reads, game.suit), game.moves.most
        return cls(
            game,
            Glance(game, rankings, forgets),
            rankings,
            ints(most),
            floats(most),
            floats(most),
            ints(most * _TRAITS),
            ints(2 * _TRAITS * MOST_CUES),
            ints(2 * _TRAITS),
            ints(1),
            *(ints(len(game.supposed_slot) + 1) for _ in range(3)),
        )

    def look(self, row: Words, weights: Singles) -> int:
        """Find the legal moves and say how many they are. If there is a choice, score them."""
        game, moves = self.game, self.game.moves
        count = moves.choices(row, self.choices)
        if count < 2:
            return count
        seat = int(row[game.mover])
        unseen, cards = self.glance.unseen(row, seat), 0
        clear(self._cue_counts, 0, 2 * _TRAITS)
        self._is_auction[0] = 0
        # The cards for a trick are always the first offer.
        while cards < count and game.is_trick[moves.offer(self.choices[cards])]:
            cards += 1
        if cards:
            self._play(row, seat, unseen, cards)
            self._score(weights, _OF_CARDS, 0, cards)
        if cards < count:
            self._ask(row, seat, unseen, cards, count)
            if self.is_auction:
                copy(self._priors, 0, self.scores, 0, count)
            self._score(weights, _OF_CALLS, cards, count)
        return count

    @property
    def is_auction(self) -> bool:
        """Whether the moves just scored are bids of tricks, with another choice such as a pass."""
        return self._is_auction[0] != 0

    def drift(self, move: int) -> float:
        """A score's distance from where learning holds it: the prior in an auction, or else 0."""
        return self.scores[move] - (self._priors[move] if self.is_auction else 0.0)

    def list_weights(self, move: int, found: Ints, end: int) -> int:
        """Add to a list which weights a move has, at most `MOST_CUES`, and give its new end."""
        is_card = self.game.is_trick[self.game.moves.offer(self.choices[move])]
        kind = _OF_CARDS if is_card else _OF_CALLS
        for trait in range(_TRAITS):
            value, first = self._traits[move * _TRAITS + trait], (kind + trait) * MOST_CUES
            for cue in range(first, first + self._cue_counts[kind + trait] * (value != _UNSCORED)):
                found[end] = _weight(kind, self._cues[cue] + value)
                end += 1
        return end

    def _score(self, weights: Singles, kind: int, start: int, stop: int) -> None:
        """Moves that follow each other have most traits in common, and so their sums too."""
        scale = 1.0 if kind == _OF_CARDS else _ASK_SCALE
        for trait in range(_TRAITS):
            first, last, total = (kind + trait) * MOST_CUES, _UNSCORED, 0.0
            end = first + self._cue_counts[kind + trait]
            for move in range(start, stop):
                value = self._traits[move * _TRAITS + trait]
                if value == _UNSCORED:
                    continue
                if value != last:
                    last, total = value, 0.0
                    for cue in range(first, end):
                        total += weights[_weight(kind, self._cues[cue] + value)]
                self.scores[move] += scale * total

    def _cue(self, salt: int, code: int, trait: int) -> None:
        count = self._cue_counts[trait]
        self._cues[trait * MOST_CUES + count] = hashed(salt, code * _TRAITS + trait % _TRAITS)
        self._cue_counts[trait] = count + 1

    # Cards for a trick

    def _play(self, row: Words, seat: int, unseen: Word, count: int) -> None:
        game, rankings, traits = self.game, self.rankings, self._traits
        place, hand = rankings.find(row, -1, 0), self.glance.hand(row, seat)
        trumps, best = rankings.trumps[place], self.glance.best(row)
        legal = row[game.moves.slot[game.moves.offer(self.choices[0])]]
        beating: Word = 0
        if best >= 0:
            beating = rankings.above[place + best] | (0 if trumps >> best & 1 else trumps)
        self._play_cues(row, seat, place, unseen, beating)
        group: Word = 0
        holding = 0
        for move in range(count):
            card = game.moves.element(row, self.choices[move])
            # The cards of a suit mostly come together, and share its holding.
            if group != rankings.group[place + card]:
                group = rankings.group[place + card]
                holding = self._holding(place, hand & group, unseen & group)
            over = rankings.above[place + card]
            under, wins = rankings.below[place + card], beating >> card & 1 != 0
            if best < 0:
                does = _LEADS
            elif not group >> best & 1:
                does = _TRUMPS if wins else _THROWS
            else:
                does = _HEADS if wins else _DUCKS if over >> best & 1 else _EQUALS
            does = 2 * does + int(trumps >> card & 1)
            own, out = hand & group, unseen & group
            alike = legal & group & (beating if wins else ~beating)
            # Cards with no unseen card between them are as good as each other.
            above, below = (over & out).bit_count(), (under & out).bit_count()
            ends = (not alike & under) + 2 * (not alike & over)
            length, left = min(own.bit_count(), 5), out.bit_count()
            at = move * _TRAITS
            traits[at + _WINS] = 2 * does + (above == 0)
            traits[at + _CHOICE] = (2 * does + (above == 0)) * 4 + ends
            traits[at + _HEIGHT] = (does * 6 + min(above, 5)) * 6 + min(below, 5)
            traits[at + _CARD] = game.first_copy[card] * 12 + does
            traits[at + _LENGTH] = ((does * 6 + length) * 5 + min((left + 1) // 2, 4)) * 2 + (
                above < below
            )
            traits[at + _POINTS] = (does * 2 + (above == 0)) * 13 + game.points[card]
            within = holding * 4 + (not own & under) + 2 * (not own & over)
            traits[at + _HOLDING] = (within * 3 + min(length - 1, 4) // 2) * 12 + does
            traits[at + _POWER] = does * 8 + 8 * below // (left + 1)
            self.scores[move] = 0.0

    def _holding(self, place: int, own: Word, out: Word) -> int:
        """Below 9: how many unseen cards beat the best of a suit, and the most points in it."""
        fewest, most = 2, 0
        while own:
            card = low(own)
            own &= own - 1
            fewest = min(fewest, (self.rankings.above[place + card] & out).bit_count())
            most = max(most, self.game.points[card])
        return 3 * fewest + (most > 0) + (most > 6)

    def _play_cues(self, row: Words, seat: int, place: int, unseen: Word, beating: Word) -> None:
        game, glance = self.game, self.glance
        hand, trumps = glance.hand(row, seat), self.rankings.trumps[place]
        winner, waiting, role = (
            glance.winner(row),
            glance.waiting(row, seat),
            glance.role(row, seat),
        )
        friends = game.side[seat] & waiting
        ahead, rivals = glance.relation(seat, winner), (waiting ^ friends).bit_count()
        brief = (ahead * 2 + (rivals > 0)) * 2 + (friends != 0)
        best = glance.best(row)
        threats = 0
        if best >= 0:
            threats = min((self.rankings.above[place + best] & unseen).bit_count(), 2)
        place_in_trick = (brief * 4 + min(rivals, 3)) * 3 + threats
        size = hand.bit_count()
        stage = min(size, 3) + (size > 4) + (size > 7) + (size > 10)
        stake = glance.points(row[game.trick])
        stake = (stake > 0) + (stake > 2) + (stake > 8) + (stake > 16)
        held, out = (hand & trumps).bit_count(), (unseen & trumps).bit_count()
        control = min(held, 4) * 4 + (out > 0) + (out > held) + (out > 2 * held + 1)
        at_large = min(glance.points(unseen & game.big_cards) // 10, 2)

        self._cue(1, 0, _POWER)
        self._cue(2, brief, _CHOICE)
        self._cue(3, place_in_trick * 64 + role, _WINS)
        self._cue(4, rivals > 0, _HEIGHT)
        self._cue(5, at_large * 2 + (rivals > 0), _CARD)
        self._cue(6, role, _LENGTH)
        self._cue(7, role, _HOLDING)
        self._cue(8, stage, _POWER)
        self._cue(9, stage * 2 + (rivals > 0), _CHOICE)
        if trumps:
            self._cue(10, control * 64 + role, _WINS)
        if game.scoring_cards:
            self._cue(11, (brief * 3 + threats) * 64 + role, _POINTS)
            self._cue(12, (brief * 5 + stake) * 64 + role, _CHOICE)
            scorers = 0
            for other in range(game.seats):
                if row[game.won + other] & game.scoring_cards:
                    scorers += 1 if other == seat else 2
            self._cue(13, min(scorers, 4) * 4 + min(int(row[game.tricks + seat]), 3), _WINS)
        spare = -1
        for variable in range(len(game.slot)):
            holds = game.holds[variable]
            if holds == NUMBER and game.width[variable] > 1:
                if spare < 0:
                    spare = glance.strength(place, hand, unseen)
                self._target_cues(row, variable, seat, spare, brief)
            elif holds == NAME or (holds == SEAT and game.width[variable] == 1):
                self._name_cues(row, variable, seat, role, brief)

    def _name_cues(self, row: Words, variable: int, seat: int, role: int, brief: int) -> None:
        """For a variable that holds a name, or one seat for the whole game."""
        game, glance = self.game, self.glance
        salt, winner = game.salt[variable], glance.winner(row)
        own = glance.code(row, variable, seat, seat)
        if game.width[variable] > 1:
            theirs = glance.code(row, variable, seat, winner)
            self._cue(salt, (own * 64 + theirs) * 16 + brief, _CHOICE)
        elif game.holds[variable] == NAME:
            self._cue(salt, own * 64 + role, _POWER)
            self._cue(salt, (own * 64 + role) * 2 + (brief & 2 != 0), _CHOICE)
        elif own:
            # Without teams, this is how defenders know each other.
            named = int(glance.value(row, variable, seat, seat))
            where = (named == winner) * 2 + (glance.waiting(row, seat) >> named & 1)
            code = (own * 4 + where) * 16 + brief
            self._cue(salt, code, _CHOICE)
            self._cue(salt, code, _POINTS)

    def _target_cues(self, row: Words, variable: int, seat: int, spare: int, brief: int) -> None:
        """For a number that each seat or team has, such as a bid. `spare` is a hand's strength."""
        game, glance = self.game, self.glance
        salt, winner = game.salt[variable], glance.winner(row)
        size = glance.hand(row, seat).bit_count()
        need = glance.need(row, variable, seat, seat)
        wanted = clamp(need, -1, 1) * 2 + glance.is_zero(row, variable, seat, seat)
        self._cue(salt, wanted * 16 + brief, _CHOICE)
        surplus = clamp((spare - TRICK * need) // (TRICK // 2), -3, 2)
        self._cue(salt + 1, wanted * 6 + surplus, _CHOICE)
        self._cue(salt + 1, wanted * 6 + surplus, _POWER)
        self._cue(salt + 2, clamp(need, -1, 3) * 4 + clamp(size - need, 0, 3), _WINS)
        if winner >= 0:
            state = clamp(glance.need(row, variable, seat, winner), -1, 1) * 2
            state += glance.is_zero(row, variable, seat, winner)
            self._cue(salt + 3, state * 16 + brief, _CHOICE)
        partner = game.partner[seat]
        if partner >= 0:
            lack = glance.need(row, variable, seat, partner)
            is_nil = lack == 0 and glance.is_zero(row, variable, seat, partner)
            self._cue(salt + 4, (clamp(need + lack, 0, 2) * 2 + is_nil) * 16 + brief, _CHOICE)

    # Bids, picks and all else

    def _ask(self, row: Words, seat: int, unseen: Word, first: int, count: int) -> None:
        game, moves = self.game, self.game.moves
        hand = self.glance.hand(row, seat)
        best = self._weigh_hand(row, hand, unseen, first, count)
        place, start = self.rankings.find(row, -1, 0), first
        honours = self.glance.honours(place, hand)
        self._ask_cues(row, seat, best, honours)
        zeal = _ZEAL * self.glance.edge(place, honours, hand.bit_count())
        while start < count:
            offer, end = moves.offer(self.choices[start]), start
            while end < count and moves.offer(self.choices[end]) == offer:
                end += 1
            step, previous = -1, NO_NUMBER - 1
            is_auction = end - start < count - first and self._counts_tricks(row, start, end)
            self._is_auction[0] |= is_auction
            for move in range(start, end):
                self._traits[move * _TRAITS + _VERB] = hashed(game.offer_salt[offer], _VERB)
                if game.takes_cards[offer]:
                    self._pick(move, moves.element(row, self.choices[move]), place, hand, unseen)
                    self.scores[move] = 0.0
                    continue
                id = moves.id(row, self.choices[move])
                step += game.number[id] != previous
                previous = game.number[id]
                if previous > _MOST_TRICKS and step & step - 1:
                    # Of a long ladder of bids, a few rungs are worth the time.
                    self.scores[move] = _SHUNNED
                    for trait in range(_TRAITS):
                        self._traits[move * _TRAITS + trait] = _UNSCORED
                    continue
                self._call(move, row, seat, id, step, best)
                # Before any learning, each verb is about as likely, and low bids are the likelier.
                odds = (1.0 + step) * (1.0 + step / 8) * min(end - start, 3)
                self.scores[move] = -log(odds)
                if is_auction:
                    self.scores[move] += zeal * (min(previous, 4) + 1) - _CLIMB * (previous - step)
            start = end

    def _counts_tricks(self, row: Words, start: int, end: int) -> bool:
        """Whether some moves of one offer have numbers that could be tricks to take."""
        game, moves = self.game, self.game.moves
        if game.takes_cards[moves.offer(self.choices[start])]:
            return False
        least = game.number[moves.id(row, self.choices[start])]
        return least > 0 and game.number[moves.id(row, self.choices[end - 1])] <= _MOST_TRICKS

    def _trait(self, move: int, trait: int, code: int) -> None:
        at = move * _TRAITS
        self._traits[at + trait] = hashed(self._traits[at + _VERB], code * _TRAITS + trait)

    def _pick(self, move: int, card: int, place: int, hand: Word, unseen: Word) -> None:
        rankings = self.rankings
        group, over = rankings.group[place + card], rankings.above[place + card]
        under, is_trump = rankings.below[place + card], int(rankings.trumps[place] >> card & 1)
        own, above = hand & group, (over & unseen).bit_count()
        length = min(own.bit_count(), 5) * 2 + is_trump
        ends = (not own & under) + 2 * (not own & over)
        self._trait(move, _MOVE, self.game.first_copy[card] * 2 + is_trump)
        self._trait(move, _STEP, (min(above, 2) + (above > 4)) * 2 + is_trump)
        self._trait(move, _STRETCH, min(over.bit_count(), 15) * 2 + is_trump)
        self._trait(move, _FIT, length * 4 + ends)
        self._trait(move, _SIZE, self.game.first_copy[card] * 4 + min((own & under).bit_count(), 3))
        self._trait(move, _SUPPORT, self._holding(place, own, unseen) * 12 + length)
        self._trait(move, _WORTH, (self.game.points[card] * 2 + (above == 0)) * 12 + length)

    def _call(self, move: int, row: Words, seat: int, id: int, step: int, best: int) -> None:
        """A move with a number, a suit or a name, or with nothing."""
        game = self.game
        number, name = game.number[id], game.name[id]
        under = game.supposition[id] if game.supposition[id] >= 0 else best
        strength, trumps = self._strengths[under], min(self._trumps[under], 9)
        if game.name_kind[id] == _layout.SEAT_KIND:
            name = self.glance.relation(seat, name)
        elif game.name_kind[id] == _layout.SUIT_KIND and game.supposition[id] >= 0:
            name = 0
        size = 0 if number == NO_NUMBER else size_class(number)
        named = (name + 1) * 1024 + game.rest[id]
        stretch = strength // (TRICK // 2)
        if number != NO_NUMBER:
            stretch = clamp(stretch - 2 * number, -9, 9)
        self._trait(move, _MOVE, named * 64 + size)
        self._trait(move, _STEP, min(step, 3) * 1024 + game.rest[id])
        self._trait(move, _STRETCH, stretch)
        self._trait(move, _FIT, min((self._strengths[best] - strength + 5) // 6, 6) * 10 + trumps)
        self._trait(move, _SIZE, (strength // 12 * 1024 + game.rest[id]) * 64 + size)
        self._trait(move, _SUPPORT, self._support(row, seat, id) * 10 + trumps)
        danger = size_class(self._dangers[under] // 3) // 2
        self._trait(move, _WORTH, (named * 2 + (number == 0)) * 32 + danger)

    def _support(self, row: Words, seat: int, id: int) -> int:
        """Whether a move's suit or name is the one that stands, or one that the side has named."""
        game, name, found = self.game, self.game.name[id], 0
        for variable in range(len(game.slot)):
            if game.kind[variable] == game.name_kind[id] and name >= 0:
                own = self.glance.value(row, variable, seat, seat)
                if game.holds[variable] == NAMES:
                    partners = self.glance.value(row, variable, seat, game.partner[seat])
                    found |= int(own >> name & 1) * 2 + int(partners >> name & 1) * 4
                else:
                    found |= own == name
        return found

    def _weigh_hand(self, row: Words, hand: Word, unseen: Word, first: int, count: int) -> int:
        """Weigh it under each ranking that is in question, and say which is the one to go by."""
        game, present = self.game, len(self.game.supposed_slot)
        self._weigh(present, self.rankings.find(row, -1, 0), hand, unseen)
        is_open = present > 0 and row[game.supposed_slot[0]] < 0
        is_named = False
        for move in range(first, count):
            if not is_named and not game.takes_cards[game.moves.offer(self.choices[move])]:
                is_named = game.supposition[game.moves.id(row, self.choices[move])] >= 0
        if not is_open and not is_named:
            return present
        best = 0
        for each in range(present):
            place = self.rankings.find(row, game.supposed_slot[each], game.supposed_value[each])
            self._weigh(each, place, hand, unseen)
            if self._strengths[each] > self._strengths[best]:
                best = each
        if not is_named and len(game.open_piles) and row[game.open_piles[0]].bit_count() == 1:
            # A card that lies face up while there are no trumps is taken to propose its suit.
            suit = game.printed_suit[low(row[game.open_piles[0]])]
            if suit >= 0 and game.supposition_of_suit[suit] >= 0:
                return game.supposition_of_suit[suit]
        return best

    def _weigh(self, index: int, place: int, hand: Word, unseen: Word) -> None:
        self._strengths[index] = self.glance.strength(place, hand, unseen)
        self._dangers[index] = self.glance.danger(place, hand, unseen)
        self._trumps[index] = (hand & self.rankings.trumps[place]).bit_count()

    def _ask_cues(self, row: Words, seat: int, best: int, honours: int) -> None:
        game, glance = self.game, self.glance
        hand, role, strength = glance.hand(row, seat), glance.role(row, seat), self._strengths[best]
        size, rough = hand.bit_count(), strength // TRICK
        position = (seat + game.seats - int(row[game.dealer])) % game.seats
        for trait in range(_TRAITS):
            self._ask_cue(20, 0, trait)
        self._ask_cue(21, role, _STRETCH)
        self._ask_cue(21, role, _SIZE)
        self._ask_cue(21, role, _SUPPORT)
        self._ask_cue(22, size, _STRETCH)
        self._ask_cue(22, size, _STEP)
        self._ask_cue(23, position, _STEP)
        self._ask_cue(24, strength // 5, _VERB)
        self._ask_cue(25, rough * 64 + role, _STEP)
        self._ask_cue(26, self._strengths[len(game.supposed_slot)] // 10, _MOVE)
        self._ask_cue(27, glance.points(hand) // 8, _VERB)
        self._ask_cue(28, size * 16 + min(int(row[game.tricks + seat]), 15), _VERB)
        self._ask_cue(29, glance.points(row[game.won + seat]) // 6, _VERB)
        # Which side of each mark a hand lies on, so that a rare one gets what its like have taught.
        for mark in range(1, _MARKS + 1):
            is_over = strength * game.seats * 4 >= (mark + 1) * size * TRICK
            self._ask_cue(31, (role * 8 + mark) * 2 + is_over, _VERB)
            self._ask_cue(32, (role * 8 + mark) * 2 + (5 * honours >= mark * size), _VERB)
        self._ask_cue(33, honours // 4 * 64 + role, _MOVE)
        if row[game.trick]:
            self._ask_cue(30, glance.relation(seat, glance.winner(row)) * 16 + rough, _VERB)
        for variable in range(len(game.slot)):
            salt, own = game.salt[variable] + 8, glance.code(row, variable, seat, seat)
            if game.width[variable] > 1:
                others = 0
                for other in range(game.seats):
                    if other != seat:
                        held = glance.value(row, variable, seat, other)
                        is_number = game.holds[variable] == NUMBER
                        others += min(max(int(held), 0), 999) if is_number else int(held > 0)
                self._ask_cue(salt + 1, size_class(others), _STEP)
                self._ask_cue(salt + 2, size_class(others) * 32 + rough, _VERB)
                if game.partner[seat] >= 0:
                    code = glance.code(row, variable, seat, game.partner[seat])
                    self._ask_cue(salt + 3, code, _STEP)
            elif game.holds[variable] == NUMBER:
                # A high bid is rare, so it must count as at least as high as the lower ones.
                for mark in range(4, min(own, _HIGHEST_MARK) + 1, 2):
                    if mark < 10 or mark > 16:
                        self._ask_cue(salt + 5, mark, _VERB)
            self._ask_cue(salt, own * 64 + role, _STEP)
            self._ask_cue(salt + 4, (own * 64 + role) * 32 + rough, _VERB)

    def _ask_cue(self, salt: int, code: int, trait: int) -> None:
        self._cue(salt, code, _OF_CALLS + trait)
