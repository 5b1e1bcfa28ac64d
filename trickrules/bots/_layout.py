"""Where a game keeps what a policy reads, and what its moves mean, as tables for routines.

Variables and verbs are known to a policy by hashes of their names, and never by their slots, so a
saved policy outlasts a change to the compiler.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple, Self
from zlib import crc32

from attrs import frozen

from trickrules import ir
from trickrules.backends.batch import Engine
from trickrules.backends.instrument import stoppable
from trickrules.backends.routines import Ints, Machine, Moves, Word, Words, Workshop, ints
from trickrules.bots import _rankings
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.engine.runtime import Runtime
from trickrules.ir import types
from trickrules.ir.program import Field, Program, Verb
from trickrules.ir.types import Kind

MOST_VARIABLES: Final = 16
NO_NUMBER: Final = -(2**20)
"""For a move without one. Other numbers are clamped to less than this size."""

# What a variable or an argument holds. The sets come last.
NUMBER: Final = 0
NAME: Final = 1
SUIT: Final = 2
SEAT: Final = 3
TEAM: Final = 4
CARD: Final = 5
SEATS: Final = 6
NAMES: Final = 7
OTHER_SET: Final = 8

_SINGLE: Final = {
    Kind.INT: NUMBER,
    Kind.SUIT: SUIT,
    Kind.PLAYER: SEAT,
    Kind.TEAM: TEAM,
    Kind.CARD: CARD,
}
_SETS: Final = {Kind.SYMBOL: NAMES, Kind.SUIT: NAMES, Kind.PLAYER: SEATS}
_KINDS: Final = list(Kind)
SEAT_KIND: Final = _KINDS.index(Kind.PLAYER)
SUIT_KIND: Final = _KINDS.index(Kind.SUIT)


class _Meaning(NamedTuple):
    number: int
    name: int
    name_kind: int
    rest: int
    supposition: int


@frozen(eq=False)
class Layout:
    moves: Moves
    probes: Machine
    reads: Ints
    """The slots that the ranking reads."""
    seats: int
    everything: Word
    ranks_in_secret: bool

    # Slots, or -1 for one that the game lacks.
    switch: int
    """The first after the position's own."""
    mover: int
    to_play: int
    hand: int
    tricks: int
    won: int
    trick: int
    led: int
    best: int
    winner: int
    dealer: int
    played_cards: int
    opened: int
    agent: int
    picked: int
    open_piles: Ints
    """Those that everyone sees, less the trick and the cards won."""
    own_piles: Ints
    """Seat 0's slot of each pile that its owner alone sees, less the hand."""

    # By seat.
    team: Ints
    side: Ints
    """The seats of its team, as a set."""
    partner: Ints
    """The next of them, or -1."""

    # By card.
    copies: Words
    suit: Words
    printed_suit: Ints
    first_copy: Ints
    points: Ints
    """From the ruleset's first table, on a scale of 0 to 12."""
    scoring_cards: Word
    big_cards: Word
    """Those with the most points."""

    # By variable of the round.
    slot: Ints
    holds: Ints
    kind: Ints
    width: Ints
    """1 for the game, or how many teams or seats have one each."""
    is_public: Ints
    salt: Ints

    # By supposition: a value for a variable on which the ranking depends, such as the trump suit.
    supposed_slot: Ints
    supposed_value: Ints
    supposition_of_suit: Ints
    """By suit."""

    # By offer.
    is_trick: Ints
    is_secret: Ints
    takes_cards: Ints
    offer_salt: Ints

    # By the id of a move that takes no card.
    number: Ints
    name: Ints
    """Its first argument that is not a number, or -1."""
    name_kind: Ints
    rest: Ints
    supposition: Ints

    @classmethod
    def of(cls, program: Program, moves: Moves) -> Self:
        """`moves` may be those of a rewrite of the program."""
        shop, pack, built_in = moves.machine.workshop, program.pack, program.built_in
        reads = _rankings.slots_read(program)
        supposed = list(_suppositions(program, reads))
        variables = [
            field
            for field in program.declared.values()
            if field.role == "variable" and not field.lasts and field.seen_by != "nobody"
        ][:MOST_VARIABLES]
        piles = [field for field in program.declared.values() if field.role == "pile"]
        table = next(iter(program.card_tables.values()), (0,) * len(pack.cards))
        top = max(map(abs, table)) or 1
        points = [-(-12 * abs(value) // top) for value in table]
        suits = {
            s: sum(1 << c for c, own in enumerate(pack.suit_of) if own == s) for s in pack.suit_of
        }
        sides = [program.teams[program.team_of(seat)] for seat in range(program.seat_count)]
        meanings = _meanings(program, moves, supposed)
        steps = {o.block: p.step or "" for p in program.points.values() for o in p.offers}
        open_piles = [f for f in piles if f.seen_by == "all"]

        def slot(name: str) -> int:
            return built_in[name].slot if name in built_in else ir.NONE

        return cls(
            moves=moves,
            probes=shop.machine(_rankings.probing(program), _rankings.probes(program)),
            reads=ints(reads),
            seats=program.seat_count,
            everything=pack.everything,
            ranks_in_secret=program.ranks_in_secret,
            switch=program.size,
            mover=program.mover,
            to_play=program.to_play,
            hand=slot("hand"),
            tricks=slot("tricks"),
            won=slot("won"),
            trick=slot("trick"),
            led=slot("led"),
            best=slot("best"),
            winner=slot("winner"),
            dealer=slot("dealer"),
            played_cards=slot("played_cards"),
            opened=slot("opened"),
            agent=slot("agent"),
            picked=program.picking.cards if program.picking else ir.NONE,
            open_piles=ints(f.slot + i for f in open_piles for i in range(program.width(f))),
            own_piles=ints(f.slot for f in piles if (f.seen_by, f.per) == ("owner", "player")),
            team=ints(map(program.team_of, range(program.seat_count))),
            side=ints(sum(1 << each for each in side) for side in sides),
            partner=ints(_partner(seat, side) for seat, side in enumerate(sides)),
            copies=shop.words(pack.copies),
            suit=shop.words(
                [pack.everything if program.ignores_suits else suits[s] for s in pack.suit_of]
            ),
            printed_suit=ints(pack.suit_of),
            first_copy=ints(pack.first_copy),
            points=ints(points),
            scoring_cards=pack.mask(points.__getitem__),
            big_cards=pack.mask(lambda card: points[card] == 12),
            slot=ints(field.slot for field in variables),
            holds=ints(map(_holds, variables)),
            kind=ints(_KINDS.index(field.type.kind) for field in variables),
            width=ints(map(program.width, variables)),
            is_public=ints(field.seen_by == "all" for field in variables),
            salt=ints(_salt(field.name) for field in variables),
            supposed_slot=ints(field.slot for field, _, _ in supposed),
            supposed_value=ints(value for _, value, _ in supposed),
            supposition_of_suit=ints(_supposition(supposed, suit.name) for suit in pack.suits),
            is_trick=ints(offer.kind is ir.MoveKind.TRICK for offer in moves.offers),
            is_secret=ints(offer.secret for offer in moves.offers),
            takes_cards=ints(program.verbs[offer.verb].takes_cards for offer in moves.offers),
            offer_salt=ints(
                _salt(f"{steps[o.block]} {program.verbs[o.verb].name}") for o in moves.offers
            ),
            number=ints(each.number for each in meanings),
            name=ints(each.name for each in meanings),
            name_kind=ints(each.name_kind for each in meanings),
            rest=ints(each.rest for each in meanings),
            supposition=ints(each.supposition for each in meanings),
        )


def layout(game: Game, engine: Engine) -> Layout:
    """Its rows have a slot after the position's own. While that is 1, play stops between rounds."""
    return _layout(internals.runtime(game), engine)


@lru_cache(maxsize=16)
def _layout(runtime: Runtime, engine: Engine) -> Layout:
    """Equal games need not have the same slots, since one may have its examples compiled in."""
    program = runtime.program
    resumes = {program.between_rounds} & program.blocks.keys()
    machine = Workshop.of(engine, program).machine(stoppable(program), resumes)
    return Layout.of(program, runtime.moves_on(machine))


def _partner(seat: int, side: tuple[int, ...]) -> int:
    return side[(side.index(seat) + 1) % len(side)] if side[1:] else ir.NONE


def _salt(name: str) -> int:
    return crc32(name.encode()) >> 4


def _holds(field: Field) -> int:
    if field.type.is_set:
        return _SETS.get(field.type.kind, OTHER_SET)
    return _SINGLE.get(field.type.kind, NAME)


def _words(program: Program, kind: Kind) -> list[str]:
    suits = [suit.name for suit in program.pack.suits]
    return {Kind.SUIT: suits, Kind.SYMBOL: list(program.symbols)}.get(kind, [])


def _suppositions(program: Program, reads: list[int]) -> Iterator[tuple[Field, int, str]]:
    for field in program.declared.values():
        if field.slot in reads and field.per == "game" and not field.type.is_set:
            for value, word in enumerate(_words(program, field.type.kind)):
                if field.type == types.SUIT or word in field.symbols:
                    yield field, value, word


def _supposition(supposed: list[tuple[Field, int, str]], word: str) -> int:
    return next((index for index, (_, _, own) in enumerate(supposed) if own == word), ir.NONE)


def _meanings(
    program: Program, moves: Moves, supposed: list[tuple[Field, int, str]]
) -> list[_Meaning]:
    runs = range(len(moves.run_id))
    size = max((moves.run_id[run] + moves.run_length[run] for run in runs), default=1)
    found = [_Meaning(NO_NUMBER, ir.NONE, ir.NONE, 0, ir.NONE)] * size
    for index, verb in enumerate(program.verbs):
        if verb.argument is None or verb.takes_cards:
            continue
        for run in runs[moves.first_run[index] : moves.first_run[index + 1]]:
            for step in range(moves.run_length[run]):
                arguments = list(_arguments(verb, moves.run_element[run] + step))
                found[moves.run_id[run] + step] = _meaning(program, arguments, supposed)
    return found


def _arguments(verb: Verb, element: int) -> Iterator[tuple[Kind, int]]:
    """From the last."""
    if verb.argument and not verb.parts:
        yield verb.argument, element
    for part in reversed(verb.parts):
        element, place = divmod(element, len(part.elements))
        yield part.kind, part.elements[place]


def _meaning(
    program: Program, arguments: list[tuple[Kind, int]], supposed: list[tuple[Field, int, str]]
) -> _Meaning:
    numbers = [value for kind, value in arguments if kind is Kind.INT]
    names = [(kind, value) for kind, value in arguments if kind is not Kind.INT]
    number = max(min(numbers.pop(), -NO_NUMBER - 1), NO_NUMBER + 1) if numbers else NO_NUMBER
    kind, name = names.pop() if names else (Kind.NONE, ir.NONE)
    rest = _salt(str([*numbers, *(value for _, value in names)])) & 1023
    words = _words(program, kind)
    supposition = _supposition(supposed, words[name]) if words and name >= 0 else ir.NONE
    return _Meaning(number, name, _KINDS.index(kind), rest, supposition)
