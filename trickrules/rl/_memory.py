"""What a seat remembers of the present round, read from the events in its view.

`_remembering` keeps the same things in a position's slots, and the tests hold the two equal.
"""

from collections.abc import Sequence

from trickrules.engine import events, internals
from trickrules.engine.cards import HIDDEN, Card, Move, cards_of
from trickrules.engine.view import View
from trickrules.ir.program import Field, Program


def unseen_piles(program: Program) -> list[Field]:
    return [field for field in program.fields if field.role == "pile" and field.seen_by == "nobody"]


class Memory:
    """What an attentive player remembers of this round, beyond what lies on the table."""

    def __init__(self, view: View) -> None:
        seats = range(view.game.seat_count)
        self.played: list[list[Card]] = [[] for _ in seats]
        self.off_suit: list[set[str]] = [set() for _ in seats]
        self.moves: list[set[Move]] = [set() for _ in seats]
        self.named: list[list[Card]] = [[] for _ in seats]
        self._view = view
        self._in_trick: set[int] = set()
        self._seen: dict[events.Place, list[Card]] = {}
        self._led: Card | None = None
        for event in internals.round_so_far(view):
            match event:
                case events.Moved():
                    self._moved(event)
                case events.Dealt() | events.CardsMoved():
                    cards = [card for card in event.cards if card is not HIDDEN]
                    self._forget(event.source, cards)
                    self._note(event.target, cards)
                case events.Shown():
                    self._saw(event.pile, event.cards)
                case events.Acting():
                    hand = events.Place("hand", event.acting_for)
                    self._saw(hand, [card for card in event.cards if card is not HIDDEN])
                case events.TrickWon():
                    self._led, self._in_trick = None, set()

    def held(self, seat: int) -> list[Card]:
        """Cards seen to enter a seat's hand, or shown in it, and not seen to leave it."""
        return self._seen.get(events.Place("hand", seat), [])

    def buried(self) -> list[Card]:
        """The same for the piles that nobody sees, such as one's own discards."""
        unseen = {pile.name for pile in unseen_piles(internals.program(self._view))}
        piles = (cards for place, cards in self._seen.items() if place.name in unseen)
        return self._at_most_the_deck([card for cards in piles for card in cards])

    def _moved(self, event: events.Moved) -> None:
        move, cards = event.move, cards_of(event.move)
        seat = event.seat if event.acting_for is None else event.acting_for
        if internals.card_played(self._view, move):
            self._played(seat, cards)
        elif cards:
            self.named[seat] = self._at_most_the_deck([*self.named[seat], *cards])
        # A move with a hidden argument, or a choice of no cards, is none of the game's moves.
        elif move.id is not None:
            self.moves[seat].add(move)

    def _played(self, seat: int, cards: Sequence[Card]) -> None:
        # No event ends a trick that is broken off, but nobody plays twice to one.
        if self._led is None or seat in self._in_trick:
            self._led, self._in_trick = cards[0], set()
        elif self._led.suit is not None and any(card.suit != self._led.suit for card in cards):
            self.off_suit[seat].add(self._led.suit)
        self._in_trick.add(seat)
        self.played[seat] = self._at_most_the_deck([*self.played[seat], *cards])
        self._forget(events.Place("hand", seat), cards)

    def _saw(self, place: events.Place, cards: Sequence[Card]) -> None:
        self._forget(place, cards)
        self._note(place, cards)

    def _note(self, place: events.Place, cards: Sequence[Card]) -> None:
        self._seen[place] = self._at_most_the_deck([*self._seen.get(place, ()), *cards])

    def _forget(self, place: events.Place, cards: Sequence[Card]) -> None:
        known = self._seen.get(place, [])
        for card in cards:
            if card in known:
                known.remove(card)

    def _at_most_the_deck(self, cards: list[Card]) -> list[Card]:
        """A card that leaves unseen and comes back would be counted twice."""
        if len(set(cards)) == len(cards):
            return cards
        deck = self._view.game.deck
        return [c for c in set(cards) for _ in range(min(cards.count(c), deck.count(c)))]
