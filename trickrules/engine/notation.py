"""Turns a program's numbers into cards, moves and other values, and text back into them."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise, product
from typing import Any, SupportsIndex

from trickrules import ir
from trickrules.engine.cards import HIDDEN, Card, Move, cards_of
from trickrules.engine.move_list import MoveList
from trickrules.ir import types
from trickrules.ir.pack import bits
from trickrules.ir.program import Field, Program
from trickrules.ir.types import Kind, Type

_LONGEST_TEXT = 400
_MOST_SPELLINGS = 64
# Outline suits, and the selectors that make a suit an emoji.
_SAME_SYMBOLS = str.maketrans("♤♡♢♧❤", "♠♥♦♣♥", "\ufe0e\ufe0f\u200b\ufeff")


class Notation:
    def __init__(self, program: Program) -> None:
        self.program = program
        pack = program.pack
        made = {index: _card(program, index) for index in set(pack.first_copy)}
        self.cards = tuple(made[index] for index in pack.first_copy)
        self.has_agents = "agent" in program.built_in
        self.card_indexes = {card: index for index, card in made.items()}
        """Each card's first copy."""
        self.moves = MoveList(program, self.element)
        self.by_verb = self.moves.by_verb
        """For each verb, its move for each element."""
        self._by_text: dict[str, Move] = {}
        """The moves that have been asked for by their exact text."""
        self._spellings: dict[int, tuple[dict[str, int], dict[str, int]]] = {}
        self.places: dict[int, tuple[Field, int]] = {
            field.slot + index: (field, index)
            for field in program.fields
            for index in range(program.width(field))
        }
        """The field that each slot belongs to, and the slot's index in it."""

    @cached_property
    def all_moves(self) -> tuple[Move, ...]:
        return tuple(self.moves)

    @cached_property
    def constants(self) -> dict[str, Any]:
        """The built-in names that no move changes, as `state[name]` gives them."""
        program, seats = self.program, range(self.program.seat_count)
        partners = {a: b for team in program.teams for a, b in pairwise((*team, team[0])) if a != b}
        return {
            "seat_count": program.seat_count,
            "deck": self.cards,
            "suits": tuple(suit.name for suit in program.pack.suits),
            "ranks": tuple(program.pack.ranks[r].name for r in sorted(set(program.pack.rank_of))),
            "teams": tuple(range(program.team_count)),
            "team": tuple(map(program.team_of, seats)),
            "partner": tuple(map(partners.get, seats)),
        }

    def element(self, kind: Kind, number: int) -> Any:
        if kind is Kind.INT:
            return number
        if number == ir.NONE:
            return None
        match kind:
            case Kind.BOOL:
                return bool(number)
            case Kind.CARD:
                return self.cards[number]
            case Kind.SUIT:
                return self.program.pack.suits[number].name
            case Kind.RANK:
                return self.program.pack.ranks[number].name
            case Kind.SYMBOL:
                return self.program.symbols[number]
        return number

    def value(self, type: Type, number: int | None, *, optional: bool = False) -> Any:
        """What a slot holds. In a view, a hidden value is `None` and a hidden pile `~size`."""
        if number is None:
            return HIDDEN
        if not type.is_set:
            none = optional and number == types.NO_NUMBER
            return None if none else self.element(type.kind, number)
        if number < 0:
            return (HIDDEN,) * ~number
        if type.kind is Kind.CARD:
            return tuple([self.cards[index] for index in bits(number)])
        return tuple([self.element(type.kind, index) for index in bits(number)])

    def number(self, field: Field, value: object) -> int | None:
        """What a field's slot holds for a value, or `None` if that is not of the field's type."""
        kind = field.type.kind
        if value is None and not field.type.is_set:
            if kind in (Kind.INT, Kind.BOOL) and not field.optional:
                return None
            return types.NO_NUMBER if kind is Kind.INT else ir.NONE
        if not field.type.is_set:
            return self._element_number(field, value)
        items = value.replace(",", " ").split() if isinstance(value, str) else value
        if not isinstance(items, tuple | list | set | frozenset):
            return None
        mask = 0
        for number in (self._element_number(field, item) for item in items):
            if number is None:
                return None
            alike = self.program.pack.copies[number] if kind is Kind.CARD else 1 << number
            mask |= (free := alike & ~mask) & -free
        return mask

    def _element_number(self, field: Field, value: object) -> int | None:
        program, kind = self.program, field.type.kind
        if kind is Kind.BOOL or isinstance(value, bool):
            return int(value) if kind is Kind.BOOL and isinstance(value, bool) else None
        if kind is Kind.CARD:
            card = self.card(str(value)) if isinstance(value, Card | str) else None
            return self.card_indexes[card] if card else None
        if kind in (Kind.INT, Kind.PLAYER, Kind.TEAM):
            count = program.seat_count if kind is Kind.PLAYER else program.team_count
            number = int(value.__index__()) if isinstance(value, SupportsIndex) else None
            return number if kind is Kind.INT or number in range(count) else None
        names = {
            Kind.SUIT: [suit.name for suit in program.pack.suits],
            Kind.RANK: [rank.name for rank in program.pack.ranks],
        }.get(kind, program.symbols)
        allowed = field.symbols if kind is Kind.SYMBOL and field.symbols else names
        return names.index(value) if isinstance(value, str) and value in allowed else None

    def move(self, move: Move | str) -> Move | None:
        """The game's own move for some text, or for a move that came from elsewhere."""
        if not isinstance(move, Move | str):
            raise TypeError(f"a move is a Move or its text, not {type(move).__name__}")
        text = str(move)
        if known := self._by_text.get(text):
            return known
        if exact := self.moves.with_text(text):
            self._by_text[str(exact)] = exact
        return exact or self._loosely(_squeezed(text))

    def several(self, move: Move | str) -> list[Move]:
        """The single moves in a verb and several cards, such as `give AS KH`; or none."""
        text = str(move)
        words = text.replace(",", " ").split() if len(text) <= _LONGEST_TEXT else []
        verb = "" if not words or self.card(words[0]) else words.pop(0)
        moves = [self.move(f"{verb} {word}") for word in words]
        found = [one for one in moves if one and cards_of(one)]
        return found if len(found) == len(words) > 1 else []

    def card(self, text: str) -> Card | None:
        return self._card_spellings.get(_squeezed(text))

    @cached_property
    def _card_spellings(self) -> dict[str, Card]:
        cards = list(self.card_indexes)
        loose = {_squeezed(text): card for card in cards for text in _ways_to_write(card)}
        return loose | {_squeezed(str(card)): card for card in cards}

    def _loosely(self, text: str) -> Move | None:
        """The first move whose own text squeezes to this, or else the last that may be so spelt."""
        verbs = self._verb_spellings
        splits = [(v, end) for end in range(len(text) + 1) for v in verbs.get(text[:end], ())]
        other_way = None
        for verb, end in sorted(splits):
            moves, rest = self.by_verb[verb], text[end:]
            if moves.verb.argument in (None, Kind.INT) and not moves.verb.parts:
                if (element := moves.find(rest)) is not None:
                    return moves[element]
                continue
            own, others = self._argument_spellings(verb)
            if rest in own and end:
                return moves[own[rest]]
            if rest in others:
                other_way = moves[others[rest]]
        return other_way

    @cached_property
    def _verb_spellings(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, verb in enumerate(self.program.verbs):
            if name := _squeezed(verb.name):
                found.setdefault(name, []).append(index)
            # A card alone is played.
            if verb.kind is ir.MoveKind.TRICK:
                found[""] = [index]
        return found

    def _argument_spellings(self, verb: int) -> tuple[dict[str, int], dict[str, int]]:
        """A verb's elements by their own text, and by the other ways to write them."""
        if verb not in self._spellings:
            moves, suits = self.by_verb[verb], {s.name: s for s in self.program.pack.suits}

            def ways_of(argument: Any) -> list[str]:
                if argument in suits:
                    return [argument, suits[argument].letter, suits[argument].symbol]
                if isinstance(argument, Card):
                    return list(_ways_to_write(argument))
                return [str(argument)] if moves.verb.parts else []

            own: dict[str, int] = {}
            others: dict[str, int] = {}
            for element in moves.elements():
                args = moves[element].args
                own.setdefault(_squeezed(" ".join(map(str, args))), element)
                for ways in islice(product(*map(ways_of, args)), _MOST_SPELLINGS):
                    others[_squeezed(" ".join(ways))] = element
            self._spellings[verb] = own, others
        return self._spellings[verb]


def _card(program: Program, index: int) -> Card:
    pack = program.pack
    suit_index, rank = pack.cards[index]
    suit = pack.suits[suit_index] if suit_index != ir.NONE else None
    return Card(
        pack.ranks[rank].name,
        suit.name if suit else None,
        pack.long_name(index),
        suit.symbol if suit else "",
        pack.text(index),
    )


def _ways_to_write(card: Card) -> Iterator[str]:
    yield card.name
    letter = str(card).removeprefix(card.rank)
    for rank in (card.rank, "T") if card.rank == "10" else (card.rank,):
        yield from (rank + letter, rank + card.symbol)
        if card.symbol != letter:
            yield card.symbol + rank


def _squeezed(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        return ""
    return "".join(unicodedata.normalize("NFKC", text).translate(_SAME_SYMBOLS).casefold().split())


def plain(value: Any) -> Any:
    """A value as JSON holds it: cards and moves as their text, and `HIDDEN` as `"?"`."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value if value is None or isinstance(value, int | str) else str(value)


def words(value: Any) -> str:
    """A value as a message shows it."""
    if isinstance(value, tuple):
        return " ".join(map(words, value)) or "empty"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
