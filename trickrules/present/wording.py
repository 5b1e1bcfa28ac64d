"""The words for events: each alone, as `str(event)` gives it, and in runs, as a table tells them.

Every sentence is a `Phrase`, in which seats, cards and numbers stay apart from the text.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, Final, Literal, TypeAlias

from attrs import evolve, frozen

from trickrules import ir
from trickrules.engine import events, internals
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.events import Event, Moved, Place
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.present import deeds, phrases
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, joined, mover, opened
from trickrules.present.voice import Voice

Tone: TypeAlias = Literal["heading", "plain", "news"]

_TURNS_A_LINE: Final = 5


class _Log(Voice):
    """The voice of `str(event)`. Programs have read its sentences since the first release."""

    def counted(self, count: int) -> Phrase:
        return (phrases.number(1), " card") if count == 1 else super().counted(count)


_NAMELESS: Final = _Log(None)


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


# One event


def place(place: Place) -> str:
    return phrases.text(_NAMELESS.place(place))


def sentence(event: Event, names: Sequence[str] | None) -> str:
    return phrases.text(alone(_Log(names) if names else _NAMELESS, event))


def parts(event: Event, names: Sequence[str] | None) -> list[dict[str, Any]]:
    return phrases.as_data(alone(_Log(names) if names else _NAMELESS, event))


def alone(voice: Voice, event: Event) -> Phrase:
    return _ended(voice, _clause(voice, event))


def _clause(voice: Voice, event: Event) -> Phrase:
    words, place = voice.language, voice.place
    is_log = isinstance(voice, _Log)
    match event:
        case Moved(who, move) if voice.is_a_play(move) and HIDDEN not in move.args:
            cards = voice.cards(move.args)
            said = voice.do([who], "{player} plays {cards}", "you play {cards}", cards=cards)
            return _for(voice, said, event.acting_for)
        case Moved(who, move):
            if isinstance(voice, Cast) and (deed := deeds.of_move(voice, move, event.step, who)):
                return _done_by(voice, who, mover(event), deed)
            told = voice.told(move, event.step, of_cards=internals.is_a_choice(event))
            return _turn_of(voice, who, mover(event), told)
        case events.Acting(who, owner) if who == owner:
            return words.say("nobody plays for {owner} any more", owner=voice.seat(owner))
        case events.Acting(who, owner):
            whose = voice.seat(owner)
            return voice.do(
                [who], "{player} plays for {owner}", "you play for {owner}", owner=whose
            )
        case events.Opened(pile, cards):
            return words.say("{place} is open: {cards}", place=place(pile), cards=voice.held(cards))
        case events.TrickWon(count, int(who), Card() as card):
            return voice.do(
                [who],
                "{player} wins trick {number} with {card}",
                "you win trick {number} with {card}",
                number=count,
                card=voice.cards([card]),
            )
        case events.TrickWon(count):
            return words.say("nobody wins trick {number}", number=count)
        case events.Dealt(source, Place("hand", int(who)), cards) if not is_log:
            return _gets(voice, [who], voice.held(cards), source)
        case events.Dealt(Place("stock"), Place(shared, None, None), (Card() as card,)) if (
            isinstance(voice, Cast) and voice.field(shared)
        ):
            # A card that is turned up is its pile, rather than being dealt to it.
            return words.say(
                "{name}: {value}", name=voice.called(shared), value=voice.cards([card])
            )
        case events.Dealt(source, target, cards):
            to = {"cards": voice.cards(cards), "source": place(source), "target": place(target)}
            if source.name == "stock":
                return words.plural(
                    len(cards),
                    "{cards} is dealt to {target}",
                    "{cards} are dealt to {target}",
                    **to,
                )
            return words.plural(
                len(cards),
                "{cards} is dealt from {source} to {target}",
                "{cards} are dealt from {source} to {target}",
                **to,
            )
        case events.CardsMoved(Place(seat=int(giver)), Place("hand", int(who)), cards) if (
            giver != who and not is_log
        ):
            return _gets(voice, [who], _from(voice, voice.held(cards), (voice.seat(giver),)))
        case events.CardsMoved(source, target, cards):
            return words.plural(
                len(cards),
                "{cards} goes from {source} to {target}",
                "{cards} go from {source} to {target}",
                cards=voice.cards(cards),
                source=place(source),
                target=place(target),
            )
        case events.Shown(pile, cards):
            seen = voice.cards(cards)
            return words.say("everyone sees {cards} in {place}", cards=seen, place=place(pile))
        case events.Paid(source, target, amount) if is_log:
            return (*place(source), " pays ", words.number(amount), " to ", *place(target))
        case events.Paid():
            return _payments(voice, [event])
        case events.VariableSet(variable, value):
            name, holder = voice.called(variable.name), voice.owner(variable)
            said = words.say("secret") if value is HIDDEN else voice.new_value(event)
            if holder is None:
                return words.say("{name}: {value}", name=name, value=said)
            return words.say("{name} ({owner}): {value}", name=name, owner=holder, value=said)
        case events.RoundStarted(count, dealer):
            return voice.do(
                [dealer],
                "round {number} begins, and {player} deals",
                "round {number} begins, and you deal",
                number=count,
            )
        case events.RoundEnded(count):
            return words.say("round {number} ends", number=count)
        case events.Retired(who):
            return voice.do([who], "{player} leaves after this round", "you leave after this round")
        case events.Eliminated(who):
            return _out(voice, [who])
        case events.MatchOver(()):
            return words.say("nobody wins the match")
        case events.MatchOver(winners) if is_log and winners[1:]:
            return (*voice.listed(winners), " win")
        case events.MatchOver(winners) if _is_a_tie(voice, winners):
            return words.say("the match ends in a tie")
        case events.MatchOver(winners):
            return voice.do(
                winners,
                "{player} wins the match",
                "you win the match",
                "{players} win the match",
                "everyone wins the match",
            )
    raise NotImplementedError(f"there are no words for {type(event).__name__}")


def _is_a_tie(voice: Voice, winners: Sequence[int]) -> bool:
    """Players who all win with no score to compare have won together."""
    is_contest = isinstance(voice, Cast) and voice.game.score and len(voice.game.teams) > 1
    return bool(is_contest) and voice.is_everyone(winners)


def _for(voice: Voice, said: Phrase, owner: int | None) -> Phrase:
    if owner is None:
        return said
    # Translators: After a player's name, or after what they do, when the move is another's.
    return voice.language.say("{deed} for {owner}", deed=said, owner=voice.seat(owner))


def _done_by(voice: Voice, seat: int, owner: int, deed: Phrase) -> Phrase:
    # Translators: The deed is a move's `does` or `you do` text, such as "bids 3" or "bid 3".
    said = voice.do([seat], "{player} {deed}", "you {deed}", deed=deed)
    return _for(voice, said, None if seat == owner else owner)


def _turn_of(voice: Voice, seat: int, owner: int, moves: Phrase) -> Phrase:
    """Moves that cannot be conjugated are quoted."""
    player = _for(voice, (voice.seat(seat),), None if seat == owner else owner)
    return voice.language.say("{player}: {moves}", player=player, moves=moves)


def _out(voice: Voice, seats: Sequence[int]) -> Phrase:
    return voice.do(seats, "{player} is out", "you are out", "{players} are out", "everyone is out")


def _from(voice: Voice, cards: Phrase, source: Phrase) -> Phrase:
    return voice.language.say("{cards} from {source}", cards=cards, source=source)


def _gets(voice: Voice, seats: Sequence[int], cards: Phrase, source: Place | None = None) -> Phrase:
    if source and source.name != "stock":
        cards = _from(voice, cards, voice.place(source))
    return _in_turn(
        voice,
        seats,
        lambda some: voice.do(
            some,
            "{player} gets {cards}",
            "you get {cards}",
            "{players} each get {cards}",
            "everyone gets {cards}",
            cards=cards,
        ),
    )


def _payments(voice: Voice, run: list[events.Paid]) -> Phrase:
    first, words = run[0], voice.language
    payers = [event.source.seat for event in run if event.source.seat is not None]
    takers = [event.target.seat for event in run if event.target.seat is not None]
    source, target, amount = voice.place(first.source), voice.place(first.target), first.amount

    def pay(seats: Sequence[int]) -> Phrase:
        if voice.is_yours(first.target) and voice.you not in seats:
            return voice.do(
                seats,
                "{player} pays you {amount}",
                "",
                "{players} each pay you {amount}",
                amount=amount,
            )
        return voice.do(
            seats,
            "{player} pays {amount} to {target}",
            "you pay {amount} to {target}",
            "{players} each pay {amount} to {target}",
            "everyone pays {amount} to {target}",
            amount=amount,
            target=target,
        )

    def take(seats: Sequence[int]) -> Phrase:
        return voice.do(
            seats,
            "{player} takes {amount} from {source}",
            "you take {amount} from {source}",
            "{players} each take {amount} from {source}",
            "everyone takes {amount} from {source}",
            amount=amount,
            source=source,
        )

    if payers or takers:
        said = _in_turn(voice, payers or takers, pay if payers else take)
    else:
        said = words.plural(
            amount,
            "{count} chip goes from {source} to {target}",
            "{count} chips go from {source} to {target}",
            source=source,
            target=target,
        )
    reason = voice.reason(first.step)
    return words.say("{payment} ({step})", payment=said, step=reason) if reason else said


def _in_turn(voice: Voice, seats: Sequence[int], do: Callable[[Sequence[int]], Phrase]) -> Phrase:
    """What some seats each do, with a new clause whenever a seat comes round again."""
    runs: list[list[int]] = []
    for seat in seats:
        if not runs or seat in runs[-1]:
            runs.append([])
        runs[-1].append(seat)
    said = do(runs[0])
    for run in runs[1:]:
        said = _then(voice, said, do(run))
    return said


def _then(voice: Voice, first: Phrase, second: Phrase) -> Phrase:
    return voice.language.say("{first}, then {second}", first=first, second=second)


def _ended(voice: Voice, clause: Phrase) -> Phrase:
    return voice.language.say("{sentence}.", sentence=opened(clause))


def _sentence(voice: Voice, clause: Phrase, tone: Tone = "plain") -> Line:
    return Line(_ended(voice, clause), tone)


# A run of events on one topic, at a table


def lines(cast: Cast, run: list[Any]) -> list[Line]:
    match first := run[0]:
        case events.RoundStarted(count, dealer):
            said = cast.do(
                [dealer], "round {number}: {player} deals", "round {number}: you deal", number=count
            )
            return [Line(opened(said), "heading")]
        case Moved():
            return _turns(cast, run)
        case Change():
            return list(_changes(cast, run))
        case events.Eliminated():
            return [_sentence(cast, _out(cast, [event.seat for event in run]), "news")]
        case events.MatchOver():
            return [_sentence(cast, _clause(cast, first), "news")]
        case Trick():
            return [_sentence(cast, _trick(cast, first))]
        case events.Paid():
            return [_sentence(cast, _payments(cast, run))]
        case events.Dealt(target=Place(name="hand")):
            return [_sentence(cast, said) for said in _deals(cast, run)]
    return [_sentence(cast, _clause(cast, first))]


def _trick(cast: Cast, trick: Trick) -> Phrase:
    end, words = trick.end, cast.language
    laid = joined(
        ((cast.seat(mover(p)), " ", *cast.in_short(p.move.args)) for p in trick.plays), ", "
    )
    if end.seat is None:
        taken = words.say("nobody takes it")
    else:
        # Translators: "It" is a trick.
        taken = cast.do([end.seat], "{player} takes it", "you take it")
    return words.say(
        "trick {number}: {plays}. {result}", number=end.number, plays=laid, result=opened(taken)
    )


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
    seat, owner, acts = turn[0].seat, _whose(turn[0]), list(_acts(cast, turn))
    done = [deed for act in acts if (deed := _deed(cast, act, seat))]
    if len(done) < len(acts):
        quoted = joined((_quoted(cast, act) for act in acts), ", ")
        return _ended(cast, _turn_of(cast, seat, owner, quoted))
    *first, last = done
    said = _then(cast, joined(first, ", "), last) if first else last
    return _ended(cast, _done_by(cast, seat, owner, said))


def _acts(cast: Cast, turn: list[Moved | Drew]) -> Iterator[Moved | Drew]:
    """Cards that are given up one by one are one act, and the `done` after them is none."""
    follows_cards = False
    for verb, group in groupby(turn, lambda e: e.move.verb if isinstance(e, Moved) else None):
        alike = list(group)
        made = [event for event in alike if isinstance(event, Moved)]
        takes_cards = all(internals.verb(cast.game, event.move).takes_cards for event in made)
        if verb is None:
            drawn = (card for event in alike if isinstance(event, Drew) for card in event.cards)
            yield Drew(alike[0].seat, tuple(drawn))
        elif takes_cards:
            cards = [card for event in made for card in event.move.args]
            yield evolve(made[0], move=Move(verb, cards))
        elif not (verb == ir.DONE_VERB and follows_cards):
            yield from made
        follows_cards = takes_cards


def _deed(cast: Cast, act: Moved | Drew, seat: int) -> Phrase | None:
    if isinstance(act, Drew):
        return deeds.of_drawing(cast, cast.held(act.cards), seat)
    return deeds.of_move(cast, act.move, act.step, seat)


def _quoted(cast: Cast, act: Moved | Drew) -> Phrase:
    if isinstance(act, Drew):
        # Translators: Among a player's moves, so in the same form as a move's name.
        return cast.language.say("draw {cards}", cards=cast.held(act.cards))
    return cast.told(act.move, act.step)


def _changes(cast: Cast, run: list[Change]) -> Iterator[Line]:
    latest: dict[Field, dict[Place, Change]] = {}
    for change in run:
        of_field = latest.setdefault(change.field, {})
        before = of_field.get(change.variable)
        if before and before.gain is not None and change.gain is not None:
            change = evolve(change, gain=before.gain + change.gain)
        of_field[change.variable] = change
    words = cast.language
    for field, changes in latest.items():
        name = cast.called(field.name)
        if field.type.kind is Kind.BOOL and field.per != "game":
            name = phrases.inside(name)
            for is_on in (True, False):
                places = (place for place, c in changes.items() if bool(c.value) is is_on)
                if owners := joined(((cast.owner(place) or "",) for place in places), ", "):
                    said = (
                        words.say("now {name}: {owners}", name=name, owners=owners)
                        if is_on
                        else words.say("no longer {name}: {owners}", name=name, owners=owners)
                    )
                    yield _sentence(cast, said, "news")
        elif values := _new_values(cast, list(changes.values())):
            said = words.say("{name}: {value}", name=name, value=values)
            yield _sentence(cast, said, "news" if field.lasts and field.per != "game" else "plain")


def _new_values(cast: Cast, changes: list[Change]) -> Phrase:
    """One variable's, with yours first. Scores that all start again from 0 have lost nothing."""
    changes = [change for change in changes if change.gain != 0]
    if changes[1:] and all(change.value == 0 for change in changes):
        changes = [evolve(change, gain=None) for change in changes]
    changes.sort(key=lambda change: not _is_ours(cast, change.variable))
    return joined((_new_value(cast, change) for change in changes), ", ")


def _is_ours(cast: Cast, place: Place) -> bool:
    return cast.is_yours(place) if place.team is None else cast.you in cast.game.teams[place.team]


def _new_value(cast: Cast, change: Change) -> Phrase:
    words, place = cast.language, change.variable
    owner, value = cast.owner(place), cast.value(change.field.type.kind, change.value)
    if change.gain:
        value = (*value, f" ({'+' * (change.gain > 0)}{words.number(change.gain)})")
    if change.field.type.kind is not Kind.INT or not _is_ours(cast, place):
        return (owner, " ", *value) if owner else value
    if place.team is None:
        # Translators: After a score's name, as in "Points: you have 12 (+2), Ana 7 (+1)".
        return words.say("you have {number}", number=value)
    return words.say("your side has {number}", number=value)


def _deals(cast: Cast, run: list[events.Dealt]) -> Iterator[Phrase]:
    source = run[0].source
    seats = [event.target.seat for event in run if event.target.seat is not None]
    if len(run) > 1 and any(HIDDEN in event.cards for event in run):
        yield _gets(cast, seats, cast.counted(len(run[0].cards)), source)
    for seat, event in zip(seats, run, strict=True):
        if len(run) == 1 or HIDDEN not in event.cards:
            yield _gets(cast, [seat], cast.held(event.cards), source)
