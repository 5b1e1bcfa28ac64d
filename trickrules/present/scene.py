"""What lies on the table, worked out from a ruleset's declarations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, TypeAlias

from attrs import frozen

from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Card, Hidden
from trickrules.engine.events import CardsMoved, Dealt, Moved, Place, Shown, TrickWon
from trickrules.engine.position import Position
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.ir import types
from trickrules.ir.program import Field
from trickrules.present import phrases, story, trumps
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, capitalised, mover

_MOST_NAMED: Final = 8
"""A pile with more cards than this is only counted."""

_FaceUp: TypeAlias = Mapping[Place, Sequence[Card]]


@frozen
class Row:
    """One seat's place."""

    seat: int
    name: str
    to_act: bool
    is_out: bool
    hand: tuple[Card | Hidden, ...]
    played: tuple[Card, ...]
    wins: bool
    """Whether `played` is winning the trick, or won it."""
    numbers: tuple[str, ...]
    """One for each of the scene's `columns`."""
    notes: tuple[Phrase, ...]


@frozen
class Scene:
    title: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    trick_is_over: bool
    """Whether the cards played are those of the last trick, since nobody has led to the next."""
    facts: tuple[tuple[str, Phrase], ...]
    trumps: frozenset[Card]


@frozen
class Tally:
    """One lasting number, as each finished round left it."""

    name: str
    owners: tuple[str, ...]
    rounds: Mapping[int, tuple[str, ...]]
    """By the round's number, a value for each owner."""


def scene(cast: Cast, position: Position) -> Scene:
    tiers = internals.trump_tiers(position)
    view = position.spectator_view() if isinstance(position, State) else position
    assert isinstance(view, View)
    played, winner, is_over = _trick(position)
    columns = list(_columns(cast, position))
    hands, face_up = internals.built_in(position, "hand"), _face_up(position, tiers)
    rows = tuple(
        Row(
            seat=seat,
            name=phrases.text(phrases.opened((cast.seat(seat),))),
            to_act=seat in view.turns,
            is_out=seat not in position.players,
            hand=hand if HIDDEN in hand else trumps.held(view, hand),
            played=played.get(seat, ()),
            wins=seat == winner,
            numbers=tuple(_number(cast, values[seat]) for _, values in columns),
            notes=tuple(_notes(cast, position, seat, face_up)),
        )
        for seat, hand in enumerate(hands)
    )
    return Scene(
        phrases.text(_title(cast, position)),
        tuple(capitalised(name) for name, _ in columns),
        rows,
        is_over,
        tuple(_facts(cast, position, trumps_named(cast, tiers), face_up)),
        frozenset[Card]().union(*tiers),
    )


def score_sheet(cast: Cast, position: Position) -> list[Tally]:
    """Each number that lasts, by round. The one that decides the match comes first."""
    game, rounds = position.game, position.rounds
    fields = [f for f in _declared(position) if _is_column(f) and _is_standing(position, f)]
    kept = {field.name: field.per for field in fields}
    if game.has_chips:
        kept.setdefault("chips", "player")
    found = []
    for name in sorted(kept, key=lambda name: name != game.score):
        if kept[name] == "team":
            owners = {seats[0]: cast.team(team) for team, seats in enumerate(game.teams)}
        else:
            owners = {seat: cast.seat(seat) for seat in range(game.seat_count)}
        found.append(
            Tally(
                capitalised(cast.called(name).text),
                tuple(phrases.text(phrases.opened((owner,))) for owner in owners.values()),
                {r.number: tuple(_number(cast, r[name][seat]) for seat in owners) for r in rounds},
            )
        )
    return found


def trumps_named(cast: Cast, tiers: trumps.Tiers) -> Phrase:
    """Trumps as players name them, from the highest tier down."""
    above: frozenset[Card] = frozenset()
    named = []
    for tier in tiers:
        if tier - above:
            named.append(_tier(cast, tier - above, tier))
        above |= tier
    return phrases.joined(named, " > ")


def _tier(cast: Cast, cards: frozenset[Card], tier: frozenset[Card]) -> Phrase:
    """Some cards of a tier: as its whole suits, its whole ranks, and then singly."""
    named: list[Phrase] = []
    game, left = cast.game, set(cards)
    for suit in (suit.name for suit in internals.program(game).pack.suits):
        members = {card for card in game.deck if card.suit == suit}
        if members <= tier and members & left:
            held = trumps.in_order(game, members, ())
            # A tarot deck's fifth suit has no other name, and "Trumps: trumps" says nothing.
            named.append((held[-1], "…", held[0]) if suit == "trumps" else (cast.suit(suit),))
            left -= members
    for rank in game.ranks:
        members = {card for card in game.deck if card.rank == rank}
        if len(members) > 1 and members <= tier and len(members & left) > 1:
            named.append(cast.language.say("every {rank}", rank=cast.rank(rank)))
            left -= members
    named += [cast.cards([card]) for card in reversed(trumps.in_order(game, left, [tier]))]
    return cast.language.listed(named)


def _title(cast: Cast, position: Position) -> Phrase:
    words = cast.language
    title = words.say("{game}, round {number}", game=cast.title(), number=position.round)
    number = internals.built_in(position, "trick_number")
    if position.over:
        return words.say("{title}, match over", title=title)
    return words.say("{title}, trick {number}", title=title, number=number) if number else title


def _trick(position: Position) -> tuple[dict[int, tuple[Card, ...]], int | None, bool]:
    if not internals.built_in(position, "trick"):
        last = position.last_trick
        if not (last and any(isinstance(e, TrickWon) for e in internals.round_so_far(position))):
            return {}, None, False
        by_seat = {seat: tuple(c for s, c in last.plays if s == seat) for seat, _ in last.plays}
        return by_seat, last.winner, True
    if "laid" in internals.program(position).built_in:
        laid = internals.built_in(position, "laid")
    else:
        laid = [(card,) if card else () for card in internals.built_in(position, "played")]
    return dict(enumerate(laid)), internals.built_in(position, "winner"), False


def _face_up(position: Position, tiers: trumps.Tiers) -> _FaceUp:
    """The cards that were shown, and that must still be where they were."""
    known: defaultdict[Place, Counter[Card | Hidden]] = defaultdict(Counter)
    for event in internals.round_so_far(position):
        match event:
            case Shown():
                known[event.pile] |= Counter(event.cards)
            case Dealt() | CardsMoved() if HIDDEN in event.cards:
                # Any of them may be among those that left.
                known[event.source].clear()
            case Dealt() | CardsMoved():
                known[event.source] -= Counter(event.cards)
            case Moved() if internals.card_played(position, event.move):
                known[Place("hand", mover(event))] -= Counter(event.move.args)
    return {
        place: trumps.in_order(
            position.game, (card for card in cards.elements() if isinstance(card, Card)), tiers
        )
        for place, cards in known.items()
    }


def _declared(position: Position) -> list[Field]:
    displays = internals.program(position).displays.values()
    shown = (each.field for each in displays if not each.field.name.startswith("_"))
    return [*story.on_show(position.game).values(), *shown]


def _is_standing(position: Position, field: Field) -> bool:
    return field.lasts or (field.role == "display" and field.name == position.game.score)


def _is_column(field: Field) -> bool:
    return field.per != "game" and field.type == types.INT


def _columns(cast: Cast, position: Position) -> Iterator[tuple[str, tuple[Any, ...]]]:
    game = position.game
    if len(game.teams) < game.seat_count:
        yield (
            cast.built_in("team").text,
            tuple(map(internals.program(game).team_of, range(game.seat_count))),
        )
    yield cast.built_in("tricks").text, internals.built_in(position, "tricks")
    numbers = filter(_is_column, _declared(position))
    for field in sorted(numbers, key=lambda f: (_is_standing(position, f), f.name == game.score)):
        values = position[field.name]
        if any(value is not None and value is not HIDDEN for value in values):
            yield cast.called(field.name).text, values
    if game.has_chips:
        yield cast.built_in("chips").text, internals.built_in(position, "chips")


def _number(cast: Cast, value: Any) -> str:
    return "-" if value is None else phrases.text(cast.shown(value))


def _notes(cast: Cast, position: Position, seat: int, face_up: _FaceUp) -> Iterator[Phrase]:
    words = cast.language
    if seat in position.winners:
        yield words.say("winner")
    if seat not in position.players:
        yield words.say("out")
        return
    if seat != cast.you and any({seat, cast.you} <= set(team) for team in position.game.teams):
        yield words.say("partner")
    if seat == position.dealer:
        yield words.say("dealer")
    if internals.built_in(position, "trick") and seat == internals.built_in(position, "leader"):
        # Translators: Beside the player who led to the trick.
        yield words.say("led")
    if "agent" in internals.program(position).built_in:
        agent = internals.built_in(position, "agent")[seat]
        if agent is not None:
            yield words.say("played by {player}", player=cast.seat(agent))
    if HIDDEN in internals.built_in(position, "hand")[seat] and (
        held := face_up.get(Place("hand", seat))
    ):
        yield words.say("holds {cards}", cards=phrases.cards(held))
    for field in _declared(position):
        name = phrases.inside(cast.called(field.name))
        if field.per == "game" and field.type.kind is types.Kind.PLAYER:
            value = position[field.name]
            if seat in (value if isinstance(value, tuple) else (value,)):
                yield (name,)
        elif field.per != "game" and not _is_column(field):
            value = position[field.name][seat]
            if value is True:
                yield (name,)
            elif field.role == "pile" and value:
                team = internals.program(position).team_of(seat)
                place = Place(
                    field.name, *((seat, None) if field.per == "player" else (None, team))
                )
                known = face_up.get(place, ())
                is_seen = known or HIDDEN not in value
                said = _pile(cast, value, known) if is_seen else _face_down(cast, len(value))
                yield words.say("{name}: {value}", name=name, value=said)
            elif _is_set(value):
                yield (name, " ", *_shown(cast, field, value))


def _facts(
    cast: Cast, position: Position, trumps_now: Phrase, face_up: _FaceUp
) -> Iterator[tuple[str, Phrase]]:
    if trumps_now:
        yield capitalised(cast.built_in("trumps").text), trumps_now
    built_in = internals.program(position).built_in
    piles = [built_in[name] for name in ("unclaimed", "stock") if name in built_in]
    for field in (*sorted(_declared(position), key=lambda f: f.role != "pot"), *piles):
        if field.per != "game" or field.type.kind is types.Kind.PLAYER:
            continue
        value = position[field.name] if field.role == "display" else internals.read(position, field)
        if not _is_set(value):
            continue
        shown = _shown(cast, field, value, face_up.get(Place(field.name), ()))
        # The variable that names the trump suit would only say the same again.
        if not (field.type == types.SUIT and shown[0] in trumps_now and "trump" in field.name):
            yield capitalised(cast.called(field.name).text), shown


def _is_set(value: Any) -> bool:
    return not (value is None or value is False or value is HIDDEN or value == ())


def _shown(cast: Cast, field: Field, value: Any, face_up: Sequence[Card] = ()) -> Phrase:
    return (
        _pile(cast, value, face_up)
        if field.type == types.CARDS
        else cast.value(field.type.kind, value)
    )


def _pile(cast: Cast, cards: Sequence[Card | Hidden], face_up: Sequence[Card]) -> Phrase:
    if HIDDEN in cards and face_up:
        rest = len(cards) - len(face_up)
        return cast.language.listed(
            [phrases.cards(face_up), *[_face_down(cast, rest)] * bool(rest)]
        )
    if HIDDEN in cards or len(cards) > _MOST_NAMED:
        return cast.language.plural(len(cards), "{count} card", "{count} cards")
    return phrases.cards(cards)


def _face_down(cast: Cast, count: int) -> Phrase:
    return cast.language.plural(count, "{count} face down", "{count} face down")
