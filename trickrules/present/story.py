"""Which events a player would tell, and which together: a trick as one, and no book-keeping."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from attrs import evolve

from trickrules.engine import events, internals
from trickrules.engine.cards import HIDDEN, Move
from trickrules.engine.events import Event, Moved, Place, TrickWon, VariableSet
from trickrules.engine.game import Game
from trickrules.engine.position import Position
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.present import wording
from trickrules.present.cast import Cast
from trickrules.present.phrases import mover
from trickrules.present.wording import Change, Drew, Line, Trick
from trickrules.syntax import nodes


def on_show(game: Game) -> dict[str, Field]:
    """A ruleset's own fields, but for the variables that it keeps off the table."""
    fields = internals.program(game).declared.items()
    return {name: f for name, f in fields if f.role != "variable" or not name.startswith("_")}


def ends_a_trick(before: Position, after: Position) -> bool:
    return any(isinstance(event, TrickWon) for event in after.events_since(before.event_count))


def is_news(before: Position, after: Position) -> bool:
    """Whether a move showed the table anything, which a pick or a `wait` does not."""
    happened = after.events_since(before.event_count)
    return not all(isinstance(e, Moved) and after.game.kind_of(e.move) == "wait" for e in happened)


def tell(cast: Cast, position: Position, since: Position | None = None) -> list[Line]:
    """What has happened since an earlier position, or else since the start of the match.

    A trick is told when it ends; until then it lies on the table. If anything else happens
    meanwhile, the cards so far are told before it.
    """
    teller = _Teller(cast.game, since)
    if since is None:
        teller.begin_match(position)
    return _lines(cast, teller, position.events_since(since.event_count if since else 0))


def tell_round(cast: Cast, position: Position) -> list[Line]:
    """The present round alone, in which a score's first change has no gain."""
    return _lines(cast, _Teller(cast.game, None), internals.round_so_far(position))


def _lines(cast: Cast, teller: "_Teller", happened: Sequence[Event]) -> list[Line]:
    told = teller.worth_telling(_with_cards_seen(cast.game, happened))
    return [line for _, run in groupby(told, _topic) for line in wording.lines(cast, list(run))]


def _topic(event: Event) -> object:
    """Neighbouring events with one topic share a line."""
    match event:
        case Moved() | Drew():
            return Moved
        case Change() | events.Eliminated():
            return type(event)
        case events.Paid(source=Place(seat=None), target=Place(seat=int())):
            return "from", event.source, event.amount, event.step
        case events.Paid(source=Place(seat=int())):
            return "to", event.target, event.amount, event.step
        case events.Dealt(target=Place(name="hand")):
            return "deal", event.source, len(event.cards)
    return object()


def _with_cards_seen(game: Game, happened: Sequence[Event]) -> list[Event]:
    """The same events, with a move's secret card filled in where it is then laid face up."""
    told, secret = list(happened), None
    for index, event in enumerate(happened):
        if isinstance(event, Moved):
            secret = (index, event) if HIDDEN in event.move.args else None
        elif secret and isinstance(event, events.CardsMoved):
            (at, moved), secret = secret, None
            is_all = len(event.cards) == len(moved.move.args)
            is_own = is_all and event.source == Place("hand", mover(moved))
            offers = internals.verb(game, moved.move).offers
            if is_own and HIDDEN not in event.cards and all(offer.pile for offer in offers):
                told[at] = evolve(moved, move=Move(moved.move.verb, event.cards))
    return told


class _Plays:
    """The moves that have put cards in the trick."""

    def __init__(self) -> None:
        self.laid: list[Moved] = []

    def add(self, play: Moved) -> None:
        # Nobody plays twice to a trick, so a seat's earlier card was in one that was broken off.
        seats = [mover(each) for each in self.laid]
        first = seats.index(mover(play)) + 1 if mover(play) in seats else 0
        self.laid = [*self.laid[first:], play]

    def end(self, event: TrickWon) -> tuple[Moved, ...]:
        """The latest plays that account for a trick's cards. Any before them were in no trick."""
        laid, self.laid, left = self.laid, [], Counter(event.cards)
        first = len(laid)
        while first and left:
            first -= 1
            left -= Counter(laid[first].move.args)
        return tuple(laid[first:])


class _Teller:
    def __init__(self, game: Game, since: Position | None) -> None:
        self._game, self._since = game, since
        self._fields = on_show(game)
        self._face_down = {
            Place(field.name)
            for field in internals.program(game).fields
            if field.seen_by == "nobody"
        }
        self._totals: dict[Place, Any] = {}

    def worth_telling(self, happened: Sequence[Event]) -> Iterator[Event]:
        trick, untold = _Plays(), list[Moved]()
        if self._since:
            # Going over the unfinished trick again finds which of its cards are still to be told.
            earlier = _since_the_last_trick(self._since)
            deque(_Teller(self._game, None).in_tricks(earlier, trick, untold), maxlen=0)
        return self.in_tricks(happened, trick, untold)

    def in_tricks(
        self, happened: Sequence[Event], trick: _Plays, untold: list[Moved]
    ) -> Iterator[Event]:
        for event in self._without_book_keeping(happened):
            if isinstance(event, Moved) and internals.card_played(self._game, event.move):
                trick.add(event)
                untold.append(event)
                continue
            if isinstance(event, TrickWon):
                plays = trick.end(event)
                yield from untold[: max(len(untold) - len(plays), 0)]
                yield Trick(event, plays)
            else:
                yield from untold
                if isinstance(event, events.RoundStarted):
                    trick.laid.clear()
                # A trick's cards move with no such event, so an `ask` borrowed the verb.
                if isinstance(event, events.CardsMoved) and untold and _repeats(event, untold[-1]):
                    trick.laid.pop()
                else:
                    yield event
            untold.clear()

    def _without_book_keeping(self, happened: Sequence[Event]) -> Iterator[Event]:
        cause: Moved | None = None
        discarded: int | None = None
        for event in happened:
            if isinstance(event, events.RoundStarted):
                self._begin(lasting=False)
            if isinstance(event, Moved):
                if self._game.kind_of(event.move) == "wait":
                    continue
                if event.move.args:
                    takes_cards = internals.verb(self._game, event.move).takes_cards
                    discarded = mover(event) if takes_cards else None
                cause = None if internals.card_played(self._game, event.move) else event
                yield event
            elif isinstance(event, VariableSet):
                yield from self._change(event, cause)
            elif isinstance(event, events.Dealt) and cause and _refills(event, cause, discarded):
                yield Drew(mover(cause), event.cards)
            elif not _is_book_keeping(event, cause, self._face_down):
                cause = None
                yield event

    def begin_match(self, position: Position) -> None:
        """Lasting variables start at the values that the host gave, or else the ruleset's."""
        self._begin(lasting=True)
        assert isinstance(position, State | View)
        notation = internals.runtime(position).notation
        given = dict(
            internals.given(position)
            if isinstance(position, View)
            else internals.match(position).given
        )
        for field in self._fields.values():
            for slot, place in enumerate(_places(self._game, field), field.slot):
                if slot in given:
                    first = notation.value(field.type, given[slot], optional=field.optional)
                    self._totals[place] = first

    def _begin(self, *, lasting: bool) -> None:
        """The match's or the round's variables start afresh, at values that no event tells."""
        for name, node in internals.rules(self._game).declarations.items():
            field = self._fields.get(name)
            if isinstance(node, nodes.Variable) and field and field.lasts == lasting:
                first = _first_value(field, node.value)
                self._totals.update(dict.fromkeys(_places(self._game, field), first))

    def _change(self, event: VariableSet, cause: Moved | None) -> Iterator[Change]:
        place, value = event.variable, event.value
        field = self._fields.get(place.name)
        if field is None:
            return
        earlier, self._totals[place] = self._known(place), value
        if value is HIDDEN or value == earlier:
            return
        is_mark = field.type.kind is Kind.BOOL
        is_seat = internals.holds_a_seat(event)
        values = value if isinstance(value, tuple) else (value,)
        said = cause and any(v in cause.move.args for v in values)
        said = said or (cause and is_seat and value == mover(cause))
        if (said or is_mark) and not field.lasts:
            return
        if is_mark and not value and earlier is not True:
            return
        counts = field.type.kind is Kind.INT and type(earlier) is int and type(value) is int
        gain = value - earlier if counts and field.lasts and field.per != "game" else None
        yield Change(field, place, value, gain)

    def _known(self, place: Place) -> Any:
        """A variable's value before the event at hand, or `HIDDEN` if it is not known."""
        if place in self._totals:
            return self._totals[place]
        if self._since is None:
            return HIDDEN
        seat = place.seat if place.team is None else self._game.teams[place.team][0]
        return self._since[place.name] if seat is None else self._since[place.name][seat]


def _places(game: Game, field: Field) -> list[Place]:
    """A variable's places, in the order of its slots."""
    if field.per == "player":
        return [Place(field.name, seat) for seat in range(game.seat_count)]
    if field.per == "team":
        return [Place(field.name, None, team) for team in range(len(game.teams))]
    return [Place(field.name)]


def _first_value(field: Field, node: nodes.Expression | None) -> Any:
    match node:
        case None | nodes.Nothing():
            return () if field.type.is_set else None
        case nodes.Number() if field.type.kind is Kind.INT:
            return node.value
        case nodes.Name() if field.type.kind is Kind.SYMBOL:
            return node.text
    return HIDDEN


def _since_the_last_trick(position: Position) -> Sequence[Event]:
    happened = internals.round_so_far(position)
    ends = (at + 1 for at, event in enumerate(happened) if isinstance(event, TrickWon))
    return happened[max(ends, default=0) :]


def _repeats(event: events.CardsMoved, cause: Moved) -> bool:
    """Whether some cards only went where a move sent them."""
    return event.source == Place("hand", mover(cause)) and event.cards == cause.move.args


def _refills(event: events.Dealt, cause: Moved, discarded: int | None) -> bool:
    return mover(cause) == discarded and event.target == Place("hand", discarded)


def _is_book_keeping(event: Event, cause: Moved | None, face_down: set[Place]) -> bool:
    match event:
        case events.CardsMoved() if cause and _repeats(event, cause):
            return event.target.seat in (None, mover(cause))
        case events.CardsMoved() if {event.source, event.target} <= face_down:
            return True
        case events.Opened():
            return False
        case events.CardsMoved() | events.Dealt() | events.Shown():
            return not event.cards
        case events.Paid():
            return not event.amount
    return isinstance(event, events.RoundEnded)
