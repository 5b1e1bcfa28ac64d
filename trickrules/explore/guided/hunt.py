"""The loop of the search: pick a round from the corpus, change it or go on from it, and judge."""

from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.backends.instrument import ROUND_OVER
from trickrules.backends.routines import Dice, Ints, apart, bit, clear, copy
from trickrules.explore.guided import corpus as kept
from trickrules.explore.guided.corpus import LONGEST_ROUND, ROOT, Corpus
from trickrules.explore.guided.dealer import DEALT, MISSING, TAKEN, Dealer
from trickrules.explore.guided.features import Features
from trickrules.explore.guided.players import STYLES, Players
from trickrules.explore.guided.sides import FINE, GIVEN_UP, NEW_MATCH, NEXT_ROUND, Referee, Side

# Why `Hunt.run` returns, beside `FINE` and `FAILED`.
NEEDS_SHUFFLE: Final = 3
FULL: Final = 4
STALLED: Final = 5
DIFFERS: Final = 6
ENDED: Final = 7
BROKEN: Final = 8
"""Plus the index of the invariant."""

# What `Hunt.tally` holds.
MOVES: Final = 0
ROUNDS: Final = 1
MATCHES: Final = 2
"""Each is a line of play from some position that was kept."""
LAST: Final = 3
"""The node in which something was found."""
SEED: Final = 4
"""For the matches that begin now."""
SHUFFLES: Final = 5
_ADVANCED: Final = 6
"""How much had been spent when a round last came closer to a boundary."""
TALLY: Final = 7

SEEDS: Final = 10_000
_MOVES_A_SHUFFLE: Final = 1_000
"""A shuffle is Python's work, so new seeds are tried only while they call for few enough."""
_FREE_SHUFFLES: Final = 50
_MOST_ROUNDS: Final = 50
"""That are played on end."""

# How a round is made.
_NEW: Final = 0
_COPIED: Final = 1
_VARIED: Final = 2


@frozen(eq=False)
class Hunt:
    key: int
    lead: Side
    other: Side
    is_paired: bool
    referee: Referee
    corpus: Corpus
    dealer: Dealer
    players: Players
    features: Features
    dealer_slot: int
    invariants: Ints
    """Their blocks."""
    wanted: Ints
    """By what `run` can return: whether to stop for it."""
    under_way: Ints
    """If the root is a position in a round: the cards that it has drawn."""
    starts_afresh: bool
    longest: int
    """As in `Scope`, like the next."""
    patience: int
    tally: Ints

    def spent(self) -> int:
        """In moves. A round counts as one, so that a game with no decisions stops too."""
        return self.tally[MOVES] + self.tally[ROUNDS]

    @apart
    def run(self, until: int, dice: Dice) -> int:
        """Go on until so much is `spent`, something `wanted` is found or Python must help."""
        tally = self.tally
        while self.spent() < until:
            self.corpus.forget()
            if not self.corpus.has_room():
                return FULL
            dice.start(self.key, tally[MATCHES])
            advances = self.corpus.counts[kept.ADVANCES]
            result = self._match(dice)
            if self.corpus.counts[kept.ADVANCES] > advances:
                tally[_ADVANCED] = self.spent()
            if self.dealer.state[MISSING]:
                tally[SHUFFLES] += 1
                return NEEDS_SHUFFLE
            tally[MATCHES] += 1
            is_thrifty = (tally[SHUFFLES] - _FREE_SHUFFLES) * _MOVES_A_SHUFFLE < tally[MOVES]
            if self.starts_afresh and tally[SHUFFLES] and is_thrifty:
                tally[SEED] = (tally[SEED] + 1) % SEEDS
            if self.wanted[result]:
                return result
            if 0 < self.patience < self.spent() - tally[_ADVANCED]:
                return STALLED
        return FINE

    def _match(self, dice: Dice) -> int:
        corpus = self.corpus
        node = corpus.pick(dice) if dice.below(10) else ROOT
        model, how, style = node, _NEW, dice.below(STYLES)
        if node != ROOT and dice.below(2):
            style = corpus.get(node, kept.STYLE)
        if node != ROOT and (dice.below(2) or not corpus.get(node, kept.GOES_ON)):
            node, how = corpus.get(node, kept.PARENT), _VARIED if dice.below(4) else _NEW
            # What went wrong may lie further back, as when the last round cannot close a gap.
            while node != ROOT and dice.below(6) == 0:
                node, how = corpus.get(node, kept.PARENT), dice.below(3)
        elif dice.below(2):
            # Two rare rounds in a row are far rarer than either.
            model, how = corpus.pick(dice) if dice.below(4) else node, _COPIED + dice.below(2)
        rounds = 1 if dice.below(4) else 2 + dice.below(3) if dice.below(8) else _MOST_ROUNDS
        is_patchwork = dice.below(3) == 0
        self._restore(node)
        while True:
            node = self._round(node, model if how != _NEW else ROOT, how, style, dice)
            result, rounds = self.tally[LAST], rounds - 1
            self.tally[LAST] = node
            if result != FINE or not corpus.get(node, kept.GOES_ON) or not corpus.has_room():
                return result
            # Games are compared at decisions, so one more round must show a difference here.
            agree = not self.is_paired or self.referee.values_agree(self.lead.row, self.other.row)
            if agree and rounds <= 0:
                return FINE
            model, how = corpus.pick(dice) if is_patchwork else ROOT, _COPIED

    def _restore(self, node: int) -> None:
        position = self.corpus.positions[node]
        copy(self.lead.row, 0, position, 0, self.lead.own)
        if self.is_paired:
            copy(self.other.row, 0, position, self.lead.own, self.other.own)

    def _round(self, parent: int, model: int, how: int, style: int, dice: Dice) -> int:
        """Play a round after a node, and give its own node. The result is left in `LAST`."""
        corpus, lead, other, tally = self.corpus, self.lead, self.other, self.tally
        seed = tally[SEED] if parent == ROOT else corpus.get(parent, kept.SEED)
        # The next dealer is known only once the round runs, so it is taken to be the next seat.
        dealer = -1 if parent == ROOT else int(lead.row[self.dealer_slot]) + 1
        self.dealer.begin(seed, dice)
        self.players.begin(style)
        self._plan(model, how, dealer, dice)
        clear(lead.row, lead.first_mark, 2 * lead.mark_count)
        clear(other.row, other.first_mark, 2 * other.mark_count)
        node, before = corpus.open(parent), tally[MOVES]
        room = min(self.longest - corpus.get(parent, kept.LENGTH), LONGEST_ROUND)
        result = self._begin(parent, dice)
        result = self._play(room, dice) if result == FINE else result
        tally[ROUNDS] += 1
        length = corpus.get(parent, kept.LENGTH) + tally[MOVES] - before + 1
        goes_on = result == FINE and lead.point == ROUND_OVER and length < self.longest
        corpus.close(node)
        corpus.put(node, kept.LENGTH, length)
        corpus.put(node, kept.GOES_ON, goes_on)
        corpus.put(node, kept.STYLE, style)
        corpus.put(node, kept.SEED, seed)
        corpus.put(node, kept.DEALER, dealer)
        if not self.dealer.state[MISSING]:
            self._note(node)
        tally[LAST] = result
        return node

    def _plan(self, model: int, how: int, seat: int, dice: Dice) -> None:
        dealer, players = self.dealer, self.players
        if model == ROOT:
            if dice.below(4):
                dealer.invent(players.favourite(), dice)
            return
        change = dice.below(8) if how == _VARIED else -1
        if change == 0:  # The same calls with other cards.
            dealer.invent(players.favourite(), dice)
        else:
            dealer.repeat(model, seat)
        if 0 < change < 4:
            for _ in range(1 + dice.below(1 + dice.below(4))):
                dealer.swap(dice)
        players.repeat(model, dealer.alias, dice.below(2) == 0)
        if 3 <= change < 6:
            players.swerve(dice)
        if change >= 6 or change == 0:
            players.cut(dice)

    def _begin(self, parent: int, dice: Dice) -> int:
        lead, other, dealer = self.lead, self.other, self.dealer
        if parent == ROOT and not self.starts_afresh:
            for index in range(len(self.under_way)):
                dealer.cards[DEALT] |= bit(self.under_way[index])
            dealer.cards[TAKEN] = dealer.cards[DEALT]
            return FINE
        begin = NEW_MATCH if parent == ROOT else NEXT_ROUND
        ours = lead.run(begin, dealer, dice)
        if not self.is_paired:
            return ours
        theirs = other.run(begin, dealer, dice)
        return self._together(ours, theirs, dice)

    def _play(self, room: int, dice: Dice) -> int:
        lead, other, dealer = self.lead, self.other, self.dealer
        for made in range(room + 1):
            if lead.point == ROUND_OVER:
                return FINE
            count = lead.list_moves()
            result = self._judge(count, dice)
            if result != FINE or count == 0 or made == room:
                return result
            index = self.players.choose(
                lead.ids, count, int(lead.row[ir.TURN]), lead.point, made, dice
            )
            self.corpus.write(2 * lead.ids[index] + (count > 1))
            self.tally[MOVES] += 1
            result = lead.make(index, dealer, dice)
            if self.is_paired:
                result = self._together(result, other.make(index, dealer, dice), dice)
            if result != FINE:
                return result
        return FINE

    def _together(self, ours: int, theirs: int, dice: Dice) -> int:
        """If just one game has stopped between rounds, it goes on to its next decision."""
        lead, other = self.lead, self.other
        if ours == FINE and lead.point == ROUND_OVER and (theirs or other.point != ROUND_OVER):
            self.dealer.cards[DEALT] = self.dealer.cards[TAKEN] = 0
            ours = lead.run(NEXT_ROUND, self.dealer, dice)
            ours = GIVEN_UP if ours == FINE and lead.point == ROUND_OVER else ours
        elif theirs == FINE and other.point == ROUND_OVER and (ours or lead.point != ROUND_OVER):
            theirs = other.run(NEXT_ROUND, self.dealer, dice)
            theirs = GIVEN_UP if theirs == FINE and other.point == ROUND_OVER else theirs
        if ours == GIVEN_UP or theirs == GIVEN_UP:
            return GIVEN_UP
        return ours if ours == theirs else DIFFERS

    def _judge(self, count: int, dice: Dice) -> int:
        lead = self.lead
        if self.is_paired:
            return FINE if self.referee.agree(lead, self.other, count) else DIFFERS
        for index in range(len(self.invariants)):
            if self.wanted[BROKEN + index] and not lead.holds(self.invariants[index], dice):
                return BROKEN + index
        return ENDED if count == 0 else FINE

    def _note(self, node: int) -> None:
        lead, other, features = self.lead, self.other, self.features
        features.note_marks(lead, 0, node)
        groups = lead.mark_count
        position = self.corpus.positions[node]
        copy(position, 0, lead.row, 0, lead.own)
        if self.is_paired:
            features.note_marks(other, groups, node)
            groups += other.mark_count
            copy(position, lead.own, other.row, 0, other.own)
        features.note_values(lead.row, lead.point == ir.NONE, groups, node)
