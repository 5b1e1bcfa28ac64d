"""What a real match is dealt from: its seed, and any cards and first values that were given."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import shake_256
from struct import Struct
from typing import Any, Final, TypeAlias

from trickrules.backends.python.runner import BITS, Slots
from trickrules.backends.python.source import Extras
from trickrules.diagnostics import printable
from trickrules.engine.cards import HIDDEN, Card
from trickrules.engine.notation import Notation, plain
from trickrules.errors import OptionError
from trickrules.ir.pack import bits
from trickrules.ir.program import Field
from trickrules.rules.report import suggest

Deals: TypeAlias = Sequence[Mapping[Any, str | Iterable[Card | str]]]
"""For each round, the cards to deal first to a seat (by number) or to a pile (by name)."""

Fixed: TypeAlias = tuple[tuple[tuple[int | str, tuple[int, ...]], ...], ...]
"""`Deals` once checked, with each card as one particular copy."""

Given: TypeAlias = tuple[tuple[int, int], ...]
"""The first dealer and first values once checked, as slots and their numbers in order."""

_FORMAT: Final = b"trickrules deal 1"
"""Part of every digest. The same seed must give the same cards in every release."""


class Deck:
    """A `Host` for one game. It keeps `(round, deals so far, cards drawn)` in the host's slot."""

    def __init__(self, notation: Notation) -> None:
        program = notation.program
        self._program = program
        self._bits = BITS[: len(program.pack.cards)]
        self._keys = Struct(f">{len(self._bits)}Q")
        self._round = program.built_in["round_number"].slot
        self._progress = Extras.after(program.size).host
        self._places = notation.places

    def shuffle(self, slots: Slots, seed: int) -> list[int]:
        """The cards' bits in the order of their keys, which one digest gives for each `deal`."""
        number, progress = slots[self._round], slots[self._progress]
        _, turn, drawn = progress if progress and progress[0] == number else (number, 0, 0)
        slots[self._progress] = (number, turn + 1, drawn)
        return self.order(seed, number, turn)

    def shuffles(self, slots: Slots) -> int:
        """How many `deal` statements have begun in the present round."""
        progress = slots[self._progress]
        return progress[1] if progress and progress[0] == slots[self._round] else 0

    def order(self, seed: int, number: int, turn: int) -> list[int]:
        """What `shuffle` gives in a round, after `turn` earlier deals in it."""
        digest = shake_256(b"%s %x %d %d" % (_FORMAT, seed, number, turn)).digest(self._keys.size)
        # `sorted` asks for the keys in order, so each card gets the next one.
        return sorted(self._bits, key=partial(next, iter(self._keys.unpack(digest))))

    def preferred(self, slots: Slots, order: list[int], fixed: Fixed, pile: int) -> list[int]:
        """An order with the pile's own fixed cards first, and everyone else's last."""
        number, _, drawn = slots[self._progress]
        if number > len(fixed):
            return order
        field, index = self._places[pile]
        own, reserved = [], 0
        for target, cards in fixed[number - 1]:
            waiting = [BITS[card] for card in cards if not drawn >> card & 1]
            reserved |= sum(waiting)
            if target == (index if field is self._program.built_in["hand"] else field.name):
                own = waiting
        rest = sorted((bit for bit in order if bit not in own), key=lambda bit: bit & reserved != 0)
        return own + rest

    def note_drawn(self, slots: Slots, cards: int) -> None:
        number, turn, drawn = slots[self._progress]
        slots[self._progress] = (number, turn, drawn | cards)


def take(order: list[int], source: int, count: int) -> int:
    """The first cards of an order that are in the source. They may go to the order's end."""
    front = order[:count]
    cards = sum(front)
    if cards & source == cards:
        order[:count] = ()
        order += front
        return cards
    cards = 0
    for bit in order:
        if bit & source:
            cards |= bit
            count -= 1
            if not count:
                break
    return cards


def take_alike(copies: Sequence[int], source: int, wanted: int) -> int | None:
    """Cards of the source that equal the wanted ones, if it has them."""
    cards = 0
    for card in bits(wanted):
        free = copies[card] & source & ~cards
        if not free:
            return None
        cards |= free & -free
    return cards


def fix(notation: Notation, deals: Deals) -> Fixed:
    if isinstance(deals, str | bytes | Mapping) or not isinstance(deals, Iterable):
        raise TypeError('`deals` is a list with one mapping a round, such as [{0: "AS KH"}]')
    return tuple(_fix_round(notation, deal) for deal in deals)


def _fix_round(
    notation: Notation, deal: Mapping[Any, Any]
) -> tuple[tuple[int | str, tuple[int, ...]], ...]:
    if not isinstance(deal, Mapping):
        raise TypeError(f"each round of `deals` is a mapping, not {type(deal).__name__}")
    if any(isinstance(key, int) and key.bit_length() > 64 for key in deal):
        raise OptionError("cannot deal to a seat with a number that large")
    fixed: dict[int | str, list[int]] = {}
    taken = 0
    # Sorted, because the order of a mapping must not decide who gets which copy of a card.
    for key, cards in sorted(deal.items(), key=lambda item: str(item[0])):
        own = fixed.setdefault(_target(notation, key), [])
        for text in cards.replace(",", " ").split() if isinstance(cards, str) else map(str, cards):
            card = notation.card(text)
            if card is None:
                raise OptionError(f"there is no card `{printable(text[:40])}` in this game's deck")
            free = notation.program.pack.copies[notation.card_indexes[card]] & ~taken
            if not free:
                raise OptionError(
                    f"{card} is listed more often in one round than the deck holds it"
                )
            taken |= free & -free
            own.append(bits(free)[0])
    return tuple((target, tuple(cards)) for target, cards in fixed.items())


def _target(notation: Notation, key: object) -> int | str:
    program = notation.program
    seats = range(program.seat_count)
    piles = [f.name for f in program.fields if f.role == "pile" and f.name not in ("hand", "trick")]
    # JSON turns a seat's number into text.
    if str(key) in map(str, seats):
        return int(str(key))
    if isinstance(key, str) and key in piles:
        return key
    name = printable(str(key)[:40])
    raise OptionError(
        f"cannot deal to `{name}`: the seats are 0..{seats[-1]}; {suggest(name, piles, 'piles')}"
    )


def give(notation: Notation, dealer: object, values: object, *, in_part: bool = False) -> Given:
    """With `in_part`, a value may be hidden, as in a sample, and is then left to the ruleset."""
    program = notation.program
    if not isinstance(values, Mapping):
        raise TypeError('`values` is a mapping from names, such as {"chips": (900, 1200, 50)}')
    fields = {f.name: f for f in program.fields if f.slot in program.givable}
    given: dict[int, int] = {}
    deals = program.built_in["dealer"]
    if dealer is not None:
        if (seat := notation.number(deals, _unboxed(dealer))) is None:
            last = program.seat_count - 1
            raise OptionError(f"the dealer is a seat in 0..{last}, not {_shown(dealer)}")
        given[deals.slot] = seat
    fields = {name: field for name, field in fields.items() if field is not deals}
    for name, value in values.items():
        if name not in fields:
            hint = suggest(str(name)[:40], fields, "chips, pots and lasting variables")
            raise OptionError(
                printable(f"`{str(name)[:40]}` cannot be given a first value: {hint}")
            )
        for slot, own in _by_slot(notation, fields[name], _unboxed(value)):
            if in_part and own == str(HIDDEN):
                continue
            number = _checked(notation, fields[name], slot, own)
            if given.setdefault(slot, number) != number:
                raise OptionError(f"`{name}` is per team, so partners must have the same value")
    return tuple(sorted(given.items()))


def given_as_data(notation: Notation, given: Given) -> dict[str, Any]:
    """The `dealer` and `values` that `give` takes, as plain JSON."""
    program, numbers = notation.program, dict(given)
    dealer, values = numbers.pop(program.built_in["dealer"].slot, None), {}
    for field in dict.fromkeys(notation.places[slot][0] for slot in numbers):
        slots = range(field.slot, field.slot + program.width(field))
        own = [notation.value(field.type, numbers.get(s), optional=field.optional) for s in slots]
        values[field.name] = plain(own[0] if field.per == "game" else tuple(own))
    return {"dealer": dealer, "values": values}


def _unboxed(value: Any, depth: int = 2) -> object:
    """A NumPy array or scalar in Python's own types. A value is at most a tuple of sets."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if depth and isinstance(value, tuple | list):
        return tuple([_unboxed(item, depth - 1) for item in value])
    return value


def _by_slot(notation: Notation, field: Field, value: Any) -> Iterator[tuple[int, object]]:
    program, width = notation.program, notation.program.width(field)
    if field.per == "game":
        value = [value]
    elif not isinstance(value, tuple | list | range) or len(value) not in (
        width,
        program.seat_count,
    ):
        raise OptionError(
            f"`{field.name}` takes a tuple of {width} values, one for each {field.per}, "
            f"not {_shown(value)}"
        )
    return ((field.slot + index % width, own) for index, own in enumerate(value))


def _checked(notation: Notation, field: Field, slot: int, value: object) -> int:
    number, room = notation.number(field, value), notation.program.givable[slot]
    if number is None:
        wanted = f"one of {', '.join(sorted(field.symbols))}" if field.symbols else field.type
        raise OptionError(f"`{field.name}` holds {wanted}, not {_shown(value)}")
    if not room.low <= number <= room.high:
        limit = f"below {room.low}" if number < room.low else f"above {room.high}"
        raise OptionError(f"`{field.name}` cannot be {limit} in this game")
    return number


def _shown(value: object) -> str:
    try:
        return printable(reprlib.repr(value))
    except ValueError:
        return "a number that large"
