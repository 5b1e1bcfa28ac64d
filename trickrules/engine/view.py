"""A moment of a match as one seat knows it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from operator import index
from typing import TYPE_CHECKING, Any, Final

from attrs import asdict, evolve

from trickrules._saying import Saying, saying_of, tupled, with_saying
from trickrules.backends import journal
from trickrules.engine.cards import HIDDEN, Card, Move
from trickrules.engine.dealing import Given
from trickrules.engine.decisions import Decision
from trickrules.engine.events import RoundEnded
from trickrules.engine.legality import Reason, out_of_turn
from trickrules.engine.notation import plain
from trickrules.engine.position import Position
from trickrules.errors import Refusal, RestoreError

if TYPE_CHECKING:
    from trickrules.engine.game import Game
    from trickrules.engine.state import State

_VERSION: Final = 1
_PICKLE: Final = "view 2"
"""A pickled view holds slots, so change this in any release that may lay them out anew."""


class View(Position):
    """What one seat may know. Whatever it cannot see is `HIDDEN`.

    A view holds no reference to the true state or the seed, so it is safe to pickle for a
    stranger's bot. Get one from `state.view` or `state.spectator_view`.

    >>> import trickrules
    >>> view = trickrules.load("julepe").start(seed=7).view(0)
    >>> len(view.hand), view.moves, view["plato"]
    (5, (<Move join>, <Move pass>), 120)
    """

    __slots__ = (
        *("_game", "_seat", "_turns", "_decision", "_moves", "_refused"),
        *("_public", "_private", "_aside", "_given"),
    )
    _game: Game
    _seat: int | None
    _turns: tuple[int, ...]
    _decision: Decision | None
    _moves: tuple[Move, ...]
    _refused: dict[Move, Reason]
    _public: journal.Chain
    _private: journal.Chain
    _aside: journal.Chain
    _given: Given

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._game

    @property
    def seat(self) -> int | None:
        """Whose view this is; `None` for a spectator."""
        return self._seat

    @property
    def hand(self) -> tuple[Card, ...]:
        """The seat's own cards; empty for a spectator."""
        if self._seat is None:
            return ()
        field = self._runtime.program.built_in["hand"]
        return tuple(self._runtime.notation.value(field.type, self._slots[field.slot + self._seat]))

    @property
    def sorted_hand(self) -> tuple[Card, ...]:
        """The hand by suit as the ranking now has them, trumps first, each from high to low.

        Whatever of the ranking depends on a secret is left out.

        >>> import trickrules
        >>> deal = {0: "AS 9H JD KD JS", "turnup": "10H"}
        >>> state = trickrules.load("euchre").start(deals=[deal]).apply("order")
        >>> " ".join(map(str, state.view(0).sorted_hand))
        'JD 9H KD AS JS'
        """
        return self.in_order(self.hand)

    def in_order(self, cards: Iterable[Card | str]) -> tuple[Card, ...]:
        """Any cards, such as an open hand, in the order of `sorted_hand`.

        Raises `ValueError` for a card that is hidden, or is not in the deck.

        >>> import trickrules
        >>> view = trickrules.load("julepe").start(deals=[{"turnup": "7B"}]).view(0)
        >>> " ".join(map(str, view.in_order(["RO", "4B", "3O"])))
        '4B 3O RO'
        """
        runtime, tiers = self._runtime, self._trump_tiers()
        pack, deck = runtime.program.pack, runtime.notation.cards
        held = [self._index_of(card) for card in cards]
        strength = dict(zip(held, runtime.strengths(self._slots, held), strict=True))
        suits_matter = self._game._rules.words("ranking", "suits") is None

        def place(card: int) -> tuple[int, int, int, int]:
            tier = next((at for at, own in enumerate(tiers) if deck[card] in own), len(tiers))
            # A card with no suit has -1, and comes after the suits.
            suit = pack.suit_of[card] % (len(pack.suits) + 1)
            return tier, suit * (suits_matter and tier == len(tiers)), -strength[card], suit

        return tuple([deck[card] for card in sorted(held, key=place)])

    @property
    def moves(self) -> tuple[Move, ...]:
        """The seat's legal moves; empty unless it is to act."""
        return self._moves

    @property
    def turns(self) -> tuple[int, ...]:
        """Every seat that may move now. Only `ask ... together` makes it more than `(turn,)`."""
        return self._turns

    @property
    def decision(self) -> Decision | None:
        """What is being asked of this seat, or else of `turn`; `None` when the match is over."""
        return self._decision

    def why_not(self, move: Move | str, *, seat: int | None = None) -> Refusal | None:
        """`None` if this seat may make the move, or else the reason that it may not."""
        notation, turns, decision = self._runtime.notation, self._turns, self._decision
        moves = [] if notation.move(move) else notation.several(move)
        own = -1 if self._seat is None else self._seat
        if refusal := out_of_turn(turns, seat) or out_of_turn(turns, own):
            return refusal
        if moves:
            # The later moves can only be tried on a whole state, and any that fits will do.
            return self.why_not(moves[0]) or self.sample(0).why_not(move, seat=own)
        assert decision is not None
        hand = self._built_in("hand")[own if decision.acting_for is None else decision.acting_for]
        return self._runtime.legality.why_not(move, self._moves, self._refused, hand)

    def sample(self, seed: int | None = None) -> State:
        """A random full state whose view for this seat equals this one, events and all.

        Its future deals are new. The same view and seed give the same state. Raises `SampleError`
        if none is found within a fixed budget, which never happens with the bundled games.

        >>> import trickrules
        >>> view = trickrules.load("julepe").start(seed=7).view(0)
        >>> view.sample(seed=1).view(0) == view
        True
        """
        from trickrules import sampling

        return sampling.sample(self, seed)

    def to_dict(self, *, since: int = 0) -> dict[str, Any]:
        """Plain, versioned JSON for a client, with the events and rounds from index `since` on."""
        runtime, hand, trick = self._runtime, self.hand, self.last_trick
        happened = self.events_since(since)
        ends_a_round = any(isinstance(event, RoundEnded) for event in happened)
        rounds = self._rounds_since(since) if ends_a_round else ()
        refusals = ((move, runtime.legality.by_rule(why)) for move, why in self._refusals())
        return {
            "format": "trickrules-view",
            "version": _VERSION,
            "game": self._game.name,
            "seat": self._seat,
            "over": self.over,
            "turn": self.turn,
            "turns": list(self.turns),
            "decision": self._plain_decision(),
            "winners": list(self.winners),
            "round": self.round,
            "dealer": self.dealer,
            "players": list(self.players),
            "retiring": list(self.retiring),
            "hand": plain(hand),
            "sorted_hand": plain(self.sorted_hand),
            "trumps_in_hand": [str(card) for card in self.trumps if card in hand],
            **self._plain_values(),
            "last_trick": trick and {"plays": plain(trick.plays), "winner": trick.winner},
            "rounds": [each.to_dict() for each in rounds],
            "moves": plain(self.moves),
            "refused": [
                {"move": str(move), "rule": refusal.rule, "message": refusal.message}
                for move, refusal in refusals
            ],
            "since": index(since),
            "event_count": self.event_count,
            "events": [event.to_dict() for event in happened],
        }

    def _index_of(self, card: object) -> int:
        indexes = self._runtime.notation.card_indexes
        if card is HIDDEN:
            raise ValueError("a hidden card has no place in the order: leave out each `HIDDEN`")
        if isinstance(card, Card) and card in indexes:
            return indexes[card]
        return indexes[self._game.card(str(card))]

    def _plain_decision(self) -> dict[str, Any] | None:
        if self.decision is None:
            return None
        public = asdict(self.decision, recurse=False)
        return {key: plain(value) for key, value in public.items()}

    def _asides(self) -> dict[int, journal.Chain]:
        return {} if self._seat is None else {self._seat: self._aside}

    def _refusals(self) -> list[tuple[Move, Reason]]:
        return sorted(self._refused.items(), key=lambda item: item[0].id or 0)

    def _chains(self) -> tuple[journal.Chain, tuple[journal.Chain, ...]]:
        return self._public, (self._private,)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return (
            (self._seat, self._slots, self._game) == (other._seat, other._slots, other._game)
            and (self._turns, self._decision) == (other._turns, other._decision)
            and (self._moves, self._refused, self._given)
            == (other._moves, other._refused, other._given)
            and journal.entries_of(self._aside) == journal.entries_of(other._aside)
            and self._entries() == other._entries()
        )

    def __hash__(self) -> int:
        return hash((self._seat, *self._slots))

    def __reduce__(self) -> tuple[Any, ...]:
        # As text, so that equal views give equal bytes however their objects happen to be shared.
        refused = [(move.id, *reason) for move, reason in self._refusals()]
        moves, saying = (
            [move.id for move in self.moves],
            self._decision and saying_of(self._decision),
        )
        offered = self.turns, self._plain_decision(), saying, moves, refused
        records = journal.read_with_steps(*self._chains()), journal.entries_of(self._aside)
        data = _PICKLE, self._seat, self._slots, self._given, offered, *records
        return _unpickle, (self._game, json.dumps(data, separators=(",", ":")))

    def __repr__(self) -> str:
        who = "a spectator" if self._seat is None else f"seat {self._seat}"
        hand = f", holding {' '.join(map(str, self.hand))}" if self.hand else ""
        return f"<View for {who} of {self._summary()}{hand}>"


def _unpickle(game: Game, text: str) -> View:
    form, *data = json.loads(text)
    if form != _PICKLE:
        raise RestoreError(
            "this view was pickled by another release of trickrules; "
            "to keep a match from one release to the next, save or pickle its State"
        )
    seat, slots, given, (turns, decision, saying, moves, refused), *records = data
    move = game._runtime.notation.moves.with_id
    view = object.__new__(View)
    view._game, view._seat, view._slots, view._turns = game, seat, slots, tuple(turns)
    picked = tuple(map(game.card, decision["picked"])) if decision else ()
    view._decision = decision and with_saying(
        evolve(Decision(**decision), picked=picked), Saying(*tupled(saying))
    )
    view._moves = tuple(map(move, moves))
    view._refused = {move(id): Reason(*tupled(reason)) for id, *reason in refused}
    view._public, view._aside = (journal.chain_of(list(map(tuple, each))) for each in records)
    view._private, view._given = None, tuple(map(tuple, given))
    return view
