"""Turns each event into updates of extra slots, which hold what `Memory` reads from a view.

Cards are held as in events: two copies of a card are always its first two.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate

from attrs import frozen

from trickrules import ir
from trickrules.engine.cards import Move, cards_of
from trickrules.engine.notation import Notation
from trickrules.ir import EventKind
from trickrules.ir.writing import (
    Additions,
    Statements,
    Term,
    op,
    put,
    select,
    slot,
    update,
    when,
)
from trickrules.rl._memory import unseen_piles

_MOVES = (EventKind.MOVED, EventKind.ANSWERED, EventKind.PICKED)


@frozen
class Run:
    """Slots that all observers share, or that each has a copy of if a secret can change them."""

    first: int
    observers: int

    def at(self, observer: Term, index: Term = 0) -> ir.Slot:
        if self.observers == 1:
            return slot(self.first, index)
        return slot(self.first, op("add", observer, op("mul", index, self.observers)))


class Remembering:
    def __init__(self, notation: Notation, columns: Mapping[Move, int], new: Additions) -> None:
        self._notation, self._columns, self._new = notation, columns, new
        self._program = program = notation.program
        self._pack, seats = program.pack, program.seat_count
        self._seats, first = seats, new.size

        def run(count: int, *, is_private: bool) -> Run:
            observers = seats if is_private else 1
            return Run(new.slots(count * observers), observers)

        secret = [verb for verb in program.verbs if any(offer.secret for offer in verb.offers)]
        plays_in_secret = any(verb.kind is ir.MoveKind.TRICK for verb in secret)
        self.played = run(seats, is_private=plays_in_secret)
        self.off_suit = run(seats, is_private=plays_in_secret)
        self._led = run(1, is_private=plays_in_secret)
        self._in_trick = run(1, is_private=plays_in_secret)
        self.named = run(seats, is_private=bool(secret))
        self.lanes = -(-len(columns) // ir.LANE)
        """How many slots of `moves` a seat has."""
        self.moves = run(seats * self.lanes, is_private=bool(secret))
        hands = program.built_in["hand"].slot
        unseen = [f.slot + i for f in unseen_piles(program) for i in range(program.width(f))]
        piles = [*range(hands, hands + seats), *unseen]
        self._unseen = range(seats, len(piles))
        self._places = [
            piles.index(s) if s in piles else ir.NONE for s in range(program.piles.stop)
        ]
        self.seen = run(len(piles), is_private=True)
        """The cards known to be in each hand, and then in each pile that nobody sees."""
        self.buried = run(1, is_private=True) if unseen[1:] else Run(self._pile(seats), seats)
        self._slots = range(first, new.size)

    def _pile(self, place: int) -> int:
        return self.seen.at(0, place).index

    def after(self, event: ir.Event) -> Statements:
        audience = event.audience
        match event.kind, event.values:
            case EventKind.ROUND_STARTED, _:
                return self._new.clear(self._slots)
            case kind, (ir.Const(verb), mover, *_, element) if kind in _MOVES:
                return self._moved(verb, mover, element, audience, kind is EventKind.PICKED)
            case ((EventKind.DEALT | EventKind.CARDS_MOVED), (source, target, _, cards)):
                forget = self._in_pile(source, audience, partial(self._remove, cards))
                return (*forget, *self._in_pile(target, audience, partial(self._add, cards)))
            case EventKind.SHOWN, (pile, cards):
                return self._in_pile(pile, audience, lambda known: [update(known, "or", cards)])
            case (EventKind.OPENED, (seat, cards)) | (EventKind.ACTING, (_, seat, _, cards)):
                return self._in_place(seat, audience, lambda known: [update(known, "or", cards)])
            case EventKind.TRICK_WON, _:
                return self._each(self._in_trick, None, lambda o: [put(self._in_trick.at(o), 0)])
        return ()

    def _moved(
        self, verb: int, seat: ir.Expr, element: ir.Expr, audience: ir.Expr | None, is_choice: bool
    ) -> Iterator[ir.Statement]:
        moves = self._notation.by_verb[verb]
        cards, column = (element, ir.Const(ir.NONE)) if is_choice else self._meaning(verb, element)
        if moves.verb.kind is ir.MoveKind.TRICK:
            held = self._new.temp()
            remember = self._each(self.played, audience, partial(self._play, seat, held))
            forget = self._in_place(seat, audience, partial(self._remove, held))
            yield put(held, cards)
            yield from when(held if is_choice else 1, (*remember, *forget))
        elif cards != ir.Const(0):
            yield from self._each(
                self.named, audience, lambda o: self._add(cards, self.named.at(o, seat))
            )
        if column != ir.Const(ir.NONE):
            lane = op("add", op("div", column, ir.LANE), op("mul", seat, self.lanes))
            flag = op("bit", op("mod", column, ir.LANE))
            note = self._each(
                self.moves, audience, lambda o: [update(self.moves.at(o, lane), "or", flag)]
            )
            yield from when(op("le", 0, column), note)

    def _meaning(self, verb: int, element: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
        """The cards that a move names, and its column among the moves that name none."""
        moves = self._notation.by_verb[verb]
        if moves.verb.takes_cards:
            return op("bit", element), ir.Const(ir.NONE)
        every = [moves[each] for each in moves.elements()]
        starts = list(accumulate(map(len, moves.verb.runs), initial=0))
        position = op("add", element, _shift(element, moves.verb.runs, starts))
        cards = [self._mask(move) for move in every] or [0]
        columns = [self._columns.get(move, ir.NONE) for move in every] or [ir.NONE]
        return self._new.lookup(cards, position), self._new.lookup(columns, position)

    def _mask(self, move: Move) -> int:
        mask = 0
        for card in cards_of(move):
            free = self._pack.copies[self._notation.card_indexes[card]] & ~mask
            mask |= free & -free
        return mask

    def _play(self, seat: ir.Expr, cards: ir.Expr, observer: Term) -> Iterator[ir.Statement]:
        pack, lookup = self._pack, self._new.lookup
        led, in_trick = self._led.at(observer), self._in_trick.at(observer)
        off = {s: pack.mask(lambda c, s=s: pack.suit_of[c] != s) for s in set(pack.suit_of)}  # type: ignore[misc]
        is_off = op("and", cards, lookup([off[suit] for suit in pack.suit_of], led))
        suit_led = lookup([0 if suit == ir.NONE else 1 << suit for suit in pack.suit_of], led)
        # No event ends a trick that is broken off, but nobody plays twice to one.
        yield from when(
            op("either", op("not", in_trick), op("has", in_trick, seat)),
            [put(led, op("low", cards)), put(in_trick, op("bit", seat))],
            [
                update(self.off_suit.at(observer, seat), "or", select(is_off, suit_led, 0)),
                update(in_trick, "or", op("bit", seat)),
            ],
        )
        yield from self._add(cards, self.played.at(observer, seat))

    def _in_pile(
        self, pile: ir.Expr, audience: ir.Expr | None, change: Callable[[ir.Slot], Statements]
    ) -> Statements:
        place = self._new.lookup(self._places, pile)
        if place == ir.Const(ir.NONE):
            return ()
        bury = self._each(self.buried, audience, self._bury) if self._unseen[1:] else ()
        known = self._in_place(place, audience, change)
        return when(op("le", 0, place), (*known, *when(op("le", self._seats, place), bury)))

    def _in_place(
        self, place: Term, audience: ir.Expr | None, change: Callable[[ir.Slot], Statements]
    ) -> Statements:
        return self._each(self.seen, audience, lambda o: change(self.seen.at(o, place)))

    def _bury(self, observer: Term) -> Iterator[ir.Statement]:
        first, *others = (self.seen.at(observer, place) for place in self._unseen)
        yield put(self.buried.at(observer), first)
        for cards in others:
            yield from self._add(cards, self.buried.at(observer))

    def _each(
        self, run: Run, audience: ir.Expr | None, change: Callable[[Term], Statements]
    ) -> Statements:
        """Make a change for each observer who has their own copy of a run and sees the event."""
        if run.observers == 1:
            return change(0)
        if audience is None and not self._pack.has_copies:
            return [statement for seat in range(self._seats) for statement in change(seat)]
        everyone = (1 << self._seats) - 1
        return self._new.each(op("and", audience or everyone, everyone), change)

    def _add(self, cards: ir.Expr, known: ir.Slot) -> Statements:
        """No card is counted more often than the deck holds it."""
        if not self._pack.has_copies:
            return [update(known, "or", cards)]

        def add(card: ir.Expr) -> Statements:
            free = op("without", self._new.lookup(self._pack.copies, card), known)
            return when(free, [update(known, "or", op("bit", op("low", free)))])

        return self._new.each(cards, add)

    def _remove(self, cards: ir.Expr, known: ir.Slot) -> Statements:
        if not self._pack.has_copies:
            return [update(known, "without", cards)]

        def remove(card: ir.Expr) -> Statements:
            held = op("and", self._new.lookup(self._pack.copies, card), known)
            last = op("add", op("low", held), op("sub", op("count", held), 1))
            return when(held, [update(known, "xor", op("bit", last))])

        return self._new.each(cards, remove)


def _shift(element: ir.Expr, runs: Sequence[range], starts: Sequence[int]) -> ir.Expr:
    """What to add to an element of some runs to get its position, given where each run starts."""
    if len(runs) <= 1:
        return ir.Const(starts[0] - runs[0].start if runs else 0)
    half = len(runs) // 2
    low, high = _shift(element, runs[:half], starts), _shift(element, runs[half:], starts[half:])
    return select(op("lt", element, runs[half].start), low, high)
