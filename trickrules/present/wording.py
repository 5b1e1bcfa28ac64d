"""The words for events: each alone, as `str(event)` gives it, and in runs, as a table tells them.

Every sentence is a `Phrase`, in which seats, cards and numbers stay apart from the text.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Final, Literal, TypeAlias

from attrs import evolve, frozen

from trickrules import ir
from trickrules.engine import events, internals, notation
from trickrules.engine.cards import HIDDEN, Card, Hidden, cards_of
from trickrules.engine.events import Event, Moved, Place
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.present import phrases, trumps
from trickrules.present.phrases import (
    Cast,
    Part,
    Phrase,
    Word,
    called,
    capitalised,
    joined,
    mover,
    number,
)

Tone: TypeAlias = Literal["heading", "plain", "news"]

_TURNS_A_LINE: Final = 5


@frozen
class Line:
    phrase: Phrase
    tone: Tone = "plain"


@frozen
class Trick(Event):
    """A finished trick, with the moves that made it."""

    end: events.TrickWon
    plays: tuple[Moved, ...]


@frozen
class Drew(Event):
    """Cards that a seat was dealt for its own move."""

    seat: int
    cards: tuple[Card | Hidden, ...]


@frozen
class Change(Event):
    """A variable's new value, and for a score, how far it moved."""

    field: Field
    variable: Place
    value: Any
    gain: int | None


# One event, with no game at hand


@frozen
class _Record:
    """Speaks as `Cast` does, but of every seat alike and with the ruleset's names as written."""

    names: Sequence[str] | None = None

    def seat(self, seat: int) -> Word:
        return Word("seat", seat, self.names[seat] if self.names else f"seat {seat}")

    def place(self, place: Place) -> Phrase:
        if place.seat is not None:
            owner = self.seat(place.seat)
            return (owner,) if place.name == "chips" else (owner, "'s ", _name(place.name))
        if place.team is not None:
            return (Word("team", place.team, f"team {place.team}"), "'s ", _name(place.name))
        return ("the ", _name(place.name))


def place(place: Place) -> str:
    return phrases.text(_Record().place(place))


def sentence(event: Event, names: Sequence[str] | None) -> str:
    return phrases.text(_alone(event, names))


def parts(event: Event, names: Sequence[str] | None) -> list[dict[str, Any]]:
    return [_as_data(part) for part in _alone(event, names)]


def _alone(event: Event, names: Sequence[str] | None) -> Phrase:
    """A player's name is left as they wrote it, even at the start."""
    clause = _clause(_Record(names), event)
    is_name = names and isinstance(clause[0], Word) and clause[0].kind == "seat"
    return (*(clause if is_name else _opened(clause)), ".")


def _as_data(part: Part) -> dict[str, Any]:
    if isinstance(part, Word):
        return {"type": part.kind, "text": part.text, "value": part.value}
    if isinstance(part, Card):
        return {"type": "card", "text": str(part), "value": str(part)}
    return {"type": "text", "text": part}


def _clause(voice: _Record | Cast, event: Event) -> Phrase:
    seat, place = voice.seat, voice.place
    match event:
        case Moved(who, move, int(owner)):
            return (*_clause(voice, evolve(event, acting_for=None)), " for ", seat(owner))
        case events.Acting(who, owner) if who == owner:
            return ("nobody acts for ", seat(owner), " any more")
        case events.Acting(who, owner):
            return (seat(who), " acts for ", seat(owner))
        case events.Opened(pile, cards):
            return (*place(pile), " is open: ", *(_value(cards) if cards else ("no cards",)))
        case Moved(who, move) if internals.is_a_choice(event) and not cards_of(move):
            count = phrases.cards(move.args) or ("no cards",)
            secretly = (" in secret",) * bool(move.args)
            return (seat(who), " chooses to ", _name(move.verb), " ", *count, *secretly)
        case Moved(who, move) if HIDDEN in move.args:
            return (seat(who), " chooses to ", _name(move.verb), " in secret")
        case Moved(who, move) if move.verb == ir.TRICK_VERB and move.args:
            return (seat(who), " plays ", *_value(move.args))
        case Moved(who, move):
            return (seat(who), " chooses ", *_value((move.verb, *move.args)))
        case events.TrickWon(count, int(who), card):
            return (seat(who), " wins trick ", number(count), " with ", *_value(card))
        case events.TrickWon(count):
            return ("nobody wins trick ", number(count))
        case events.Dealt(source, target, cards):
            dealt = " is dealt" if len(cards) == 1 else " are dealt"
            return (*_value(cards), dealt, *_origin(voice, source), " to ", *place(target))
        case events.CardsMoved(source, target, cards):
            go = " goes from " if len(cards) == 1 else " go from "
            return (*_value(cards), go, *place(source), " to ", *place(target))
        case events.Shown(pile, cards):
            return ("everyone sees ", *_value(cards), " in ", *place(pile))
        case events.Paid(source, target, amount):
            return (*place(source), " pays ", number(amount), " to ", *place(target))
        case events.VariableSet(variable, value) if value is HIDDEN:
            return (*place(variable), " is set in secret")
        case events.VariableSet(variable, value):
            is_seat = internals.holds_a_seat(event) and value is not None
            return (*place(variable), " is now ", *((seat(value),) if is_seat else _value(value)))
        case events.RoundStarted(count, dealer):
            return ("round ", number(count), " begins, and ", seat(dealer), " deals")
        case events.RoundEnded(count):
            return ("round ", number(count), " ends")
        case events.Retired(who):
            return (seat(who), " leaves after this round")
        case events.Eliminated(who):
            return (seat(who), " is out")
        case events.MatchOver(winners):
            named = joined(((seat(who),) for who in winners), ", ", " and ") or ("nobody",)
            return (*named, " win" if len(winners) > 1 else " wins the match")
    raise NotImplementedError(f"there are no words for {type(event).__name__}")


def _name(name: str) -> Word:
    return Word("name", name, name)


def _value(value: Any) -> Phrase:
    if isinstance(value, Card):
        return (value,)
    if isinstance(value, str):
        return (_name(value),)
    if isinstance(value, tuple) and value:
        return phrases.cards(value) if HIDDEN in value else joined(map(_value, value), " ")
    return (number(value) if type(value) is int else notation.words(value),)


def _origin(voice: _Record | Cast, source: Place) -> Phrase:
    return () if source.name == "stock" else (" from ", *voice.place(source))


# A run of events on one topic, at a table


def lines(cast: Cast, run: list[Any]) -> list[Line]:
    match first := run[0]:
        case events.RoundStarted(count, dealer):
            return [Line(("Round ", number(count), ": ", *cast.do([dealer], "deal")), "heading")]
        case Moved():
            return _turns(cast, run)
        case Change():
            return list(_changes(cast, run))
        case events.Eliminated():
            return [_sentence(*cast.do([event.seat for event in run], "are"), " out", tone="news")]
        case events.MatchOver(winners):
            win = cast.do(winners, "win") if winners else ("nobody wins",)
            return [_sentence(*win, " the match", tone="news")]
        case Trick(end, plays):
            laid = joined(((cast.seat(mover(p)), " ", *_value(p.move.args)) for p in plays), ", ")
            taker = ("nobody takes",) if end.seat is None else cast.do([end.seat], "take")
            head = ("Trick ", number(end.number), ": ")
            return [_sentence(*head, *laid, ". ", *_opened(taker), " it")]
        case events.Acting(who, owner) if who != owner:
            return [_sentence(*cast.do([who], "play"), " for ", cast.seat(owner))]
        case events.Opened(pile, cards) if cards:
            return [_sentence(*cast.place(pile), " is open: ", *_held(cast, cards))]
        case events.Paid():
            return [_payments(cast, run)]
        case events.Dealt(target=Place(name="hand")):
            return list(_deals(cast, run))
    return [_sentence(*_clause(cast, first))]


def _turns(cast: Cast, run: list[Moved | Drew]) -> list[Line]:
    """Short turns share a line, as in a round of bids. A longer one has its own."""
    turns = [list(turn) for _, turn in groupby(run, _whose)]
    found = []
    for is_short, alike in groupby(turns, lambda turn: len(turn) == 1):
        said = [_turn(cast, turn) for turn in alike]
        each = _TURNS_A_LINE if is_short else 1
        found += [Line(joined(said[i : i + each], "  ")) for i in range(0, len(said), each)]
    return found


def _whose(event: Moved | Drew) -> int:
    return mover(event) if isinstance(event, Moved) else event.seat


def _turn(cast: Cast, turn: list[Moved | Drew]) -> Phrase:
    said: list[Phrase] = []
    for verb, group in groupby(turn, lambda e: e.move.verb if isinstance(e, Moved) else None):
        alike = list(group)
        moves = [event.move for event in alike if isinstance(event, Moved)]
        drawn = [card for event in alike if isinstance(event, Drew) for card in event.cards]
        if verb is None:
            said.append(("draw ", *_held(cast, drawn)))
        elif all(internals.verb(cast.game, move).takes_cards for move in moves):
            said.append((f"{verb} ", *_held(cast, [card for move in moves for card in move.args])))
        else:
            said += map(cast.told, moves)
    seat, owner = turn[0].seat, _whose(turn[0])
    acting = () if seat == owner else (" for ", cast.seat(owner))
    return _sentence(cast.seat(seat), *acting, ": ", *joined(said, ", ")).phrase


def _held(cast: Cast, cards: Sequence[Card | Hidden]) -> Phrase:
    """Cards in the order of a hand."""
    if list(cards) == [HIDDEN]:
        return ("a card",)
    if not cards:
        return ("no cards",)
    seen = [card for card in cards if isinstance(card, Card)]
    return phrases.cards(cards if HIDDEN in cards else trumps.in_order(cast.game, seen, ()))


def _changes(cast: Cast, run: list[Change]) -> Iterator[Line]:
    latest: dict[Field, dict[Place, Change]] = {}
    for change in run:
        of_field = latest.setdefault(change.field, {})
        before = of_field.get(change.variable)
        if before and before.gain is not None and change.gain is not None:
            change = evolve(change, gain=before.gain + change.gain)
        of_field[change.variable] = change
    for field, changes in latest.items():
        name = Word("name", field.name, called(field))
        if field.type.kind is Kind.BOOL and field.per != "game":
            if name.text[1:].islower():
                name = evolve(name, text=name.text.lower())
            for is_on, words in ((True, "now "), (False, "no longer ")):
                places = (place for place, c in changes.items() if bool(c.value) is is_on)
                if owners := joined(((cast.owner(place) or "",) for place in places), ", "):
                    yield _sentence(words, name, ": ", *owners, tone="news")
        else:
            values = joined((_new_value(cast, change) for change in changes.values()), ", ")
            is_score = field.lasts and field.per != "game"
            yield _sentence(name, ": ", *values, tone="news" if is_score else "plain")


def _new_value(cast: Cast, change: Change) -> Phrase:
    owner, value = cast.owner(change.variable), cast.value(change.field.type.kind, change.value)
    return (*((owner, " ") if owner else ()), *value, f" ({change.gain:+})" if change.gain else "")


def _payments(cast: Cast, run: list[events.Paid]) -> Line:
    payers = [event.source.seat for event in run if event.source.seat is not None]
    takers = [event.target.seat for event in run if event.target.seat is not None]
    source, amount = cast.place(run[0].source), number(run[0].amount)
    target = (cast.seat(takers[0]),) if takers else cast.place(run[0].target)
    if payers:
        return _sentence(*_each(cast, payers, "pay", amount, " to ", *target))
    if takers:
        return _sentence(*_each(cast, takers, "take", amount, " from ", *source))
    return _sentence(amount, " goes from ", *source, " to ", *target)


def _deals(cast: Cast, run: list[events.Dealt]) -> Iterator[Line]:
    source = _origin(cast, run[0].source)
    seats = [event.target.seat for event in run if event.target.seat is not None]
    if len(run) > 1 and any(HIDDEN in event.cards for event in run):
        count = phrases.cards([HIDDEN] * len(run[0].cards))
        yield _sentence(*_each(cast, seats, "get", *count), *source)
    for seat, event in zip(seats, run, strict=True):
        if len(run) == 1 or HIDDEN not in event.cards:
            yield _sentence(*cast.do([seat], "get"), " ", *_held(cast, event.cards), *source)


def _each(cast: Cast, seats: Sequence[int], verb: str, *rest: Part) -> Phrase:
    """What some seats each do, with a new clause whenever a seat comes round again."""
    runs: list[list[int]] = []
    for seat in seats:
        if not runs or seat in runs[-1]:
            runs.append([])
        runs[-1].append(seat)
    return joined(((*cast.do(run, verb, each=True), " ", *rest) for run in runs), ", then ")


def _opened(phrase: Phrase) -> Phrase:
    first, *rest = phrase
    if isinstance(first, Word):
        first = Word(first.kind, first.value, capitalised(first.text))
    return (capitalised(first) if isinstance(first, str) else first, *rest)


def _sentence(*parts: Part, tone: Tone = "plain") -> Line:
    return Line((*_opened(parts), "."), tone)
