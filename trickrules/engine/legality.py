"""Which moves are legal, and why the others are not. Both come from the same compiled narrowing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from trickrules import ir
from trickrules._saying import Form, Saying, tupled, with_saying
from trickrules.backends.python.runner import Code, Function, Slots
from trickrules.diagnostics import printable
from trickrules.engine.cards import Card, Move, cards_of
from trickrules.engine.move_list import VerbMoves
from trickrules.engine.notation import Notation, plain, words
from trickrules.errors import Refusal, RuleFailure
from trickrules.ir.pack import bits
from trickrules.ir.program import Blank
from trickrules.ir.types import Kind
from trickrules.syntax import blanks

Menu: TypeAlias = tuple[list[Any], ...]
"""Four tables of the moves for 13 bits of a mask, with `None` for a pattern not yet seen."""
Route: TypeAlias = tuple[int, int, Function, int]
"""How to make a move: a slot and a bit that say if it is legal, a function and its element."""

_CHUNK = 13
"""`State.moves` has this number, and the masks made from it, written out for speed."""
_MOST_LISTED = 8


class Reason(NamedTuple):
    """The site of the rule that refuses a move, and its text as it reads now."""

    site: int
    message: str
    values: tuple[tuple[str, Any], ...] = ()
    """The kind and the value of each blank in the text."""


class _Eight(dict[int, tuple[Move, ...]]):
    """The moves of eight elements in a row, by a byte that says which are offered."""

    def __init__(self, moves: VerbMoves, first: int) -> None:
        super().__init__({0: ()})
        self._moves, self._first = moves, first

    def __missing__(self, byte: int) -> tuple[Move, ...]:
        last = byte.bit_length() - 1
        found = self[byte] = (*self[byte ^ 1 << last], self._moves[self._first + last])
        return found


class Legality:
    """Slot `POINT` indexes `routes` and `menus`, so their last entry is for a finished match."""

    def __init__(self, notation: Notation, code: Code) -> None:
        self._notation, self._program = notation, notation.program
        size = max(self._program.points, default=0) + 2
        self._code = code
        self.routes: list[dict[str, Route]] = [{} for _ in range(size)]
        """A short cut for the moves made so far, by their text."""
        self.menus: list[Menu | None] = [None] * size
        """A short cut for playing to a trick, which is nearly every decision."""
        if len(self._program.pack.cards) <= 4 * _CHUNK:
            menu = tuple([None] * (1 << _CHUNK) for _ in range(4))
            for key, point in self._program.points.items():
                is_plain = point.kind != "ask" and not (point.offers[1:] or point.offers[0].several)
                self.menus[key] = menu if is_plain else None
        self._lanes: dict[int, list[tuple[int, list[_Eight]]] | None] = {ir.NONE: []}
        self._eights: dict[tuple[int, int], _Eight] = {}

    def moves(self, slots: Slots) -> tuple[Move, ...]:
        """The legal moves. This also fills in the decision's menu, if it has one."""
        key = slots[ir.POINT]
        if menu := self.menus[key]:
            return self._through_menu(menu, slots)
        if key not in self._lanes:
            self._lanes[key] = self._lanes_at(self._program.points[key])
        lanes = self._lanes[key]
        if lanes is None:
            return tuple([move for move, _, _ in self.offered(slots)])
        found: tuple[Move, ...] = ()
        for slot, eights in lanes:
            mask = slots[slot]
            for eight in eights:
                if not mask:
                    break
                found += eight[mask & 255]
                mask >>= 8
        return found

    def _through_menu(self, menu: Menu, slots: Slots) -> tuple[Move, ...]:
        moves = self._notation.by_verb[self._program.points[slots[ir.POINT]].offers[0].verb]
        found: tuple[Move, ...] = ()
        for index, table in enumerate(menu):
            chunk = slots[ir.OFFER] >> index * _CHUNK & len(table) - 1
            if table[chunk] is None:
                table[chunk] = tuple([moves[index * _CHUNK + bit] for bit in bits(chunk)])
            found += table[chunk]
        return found

    def _lanes_at(self, point: ir.Point) -> list[tuple[int, list[_Eight]]] | None:
        """Each slot of a decision's offers with its moves, unless they vary or are too many."""
        lanes, width = [], max(ir.LANE, len(self._program.pack.cards))
        for offer in point.offers:
            if not isinstance(offer.base, ir.Const) or offer.lanes > 1:
                return None
            firsts = range(offer.base.value, offer.base.value + width, 8)
            lanes.append((offer.slot, [self._eight(offer.verb, first) for first in firsts]))
        return lanes

    def _eight(self, verb: int, first: int) -> _Eight:
        return self._eights.setdefault((verb, first), _Eight(self._notation.by_verb[verb], first))

    def offered(self, slots: Slots) -> Iterator[tuple[Move, ir.Offer, int]]:
        """Each legal move, with its offer and its element."""
        if slots[ir.POINT] == ir.NONE:
            return
        for offer in self._program.points[slots[ir.POINT]].offers:
            moves = self._notation.by_verb[offer.verb]
            for slot in range(offer.slot, offer.slot + offer.lanes):
                first = _first_element(offer, slot, slots)
                for bit in bits(slots[slot]):
                    yield moves[first + bit], offer, first + bit

    def route(self, slots: Slots, move: Move) -> tuple[Function, int] | None:
        """The function and the element that make one of the game's moves, if it is legal."""
        for found, offer, element in self.offered(slots):
            if found is move:
                function = self._code.functions[offer.block]
                if isinstance(offer.base, ir.Const):
                    bit = 1 << element - offer.base.value
                    self.routes[slots[ir.POINT]][str(move)] = (offer.slot, bit, function, element)
                return function, element
        return None

    def refused(self, slots: Slots) -> dict[Move, Reason]:
        """The moves that a rule took away, each with the first rule that did."""
        notes = _Notes()
        self._explaining.run(slots[ir.POINT], slots.copy(), notes)
        if not notes.drops:
            return {}
        offers = self._program.points[slots[ir.POINT]].offers
        owners = {o.slot + lane: o for o in offers for lane in range(o.lanes)}
        refused: dict[Move, Reason] = {}
        for site, slot, mask in notes.drops:
            offer = owners[slot]
            first = _first_element(offer, slot, slots)
            moves, reason = self._notation.by_verb[offer.verb], self._fixed_reasons[site]
            for bit in bits(mask):
                if reason is None or site in self._by_element:
                    reason = self.reason(site, slots, first + bit)
                refused.setdefault(moves[first + bit], reason)
        # A rule may have dropped one copy of a card and kept another.
        for move in self.moves(slots) if self._program.pack.has_copies else ():
            refused.pop(move, None)
        return refused

    @cached_property
    def _explaining(self) -> Code:
        return Code(self._program, self._program.points, observe=True)

    def reason(self, site: int, slots: Slots, element: int = 0) -> Reason:
        """A rule's or a prompt's text, with its values."""
        text = self._program.sites[site]
        if not text.blanks:
            return Reason(site, text.message)
        values = tuple(self._value(blank, slots.copy(), element) for blank in text.blanks)
        return Reason(site, blanks.filled(text.message, lambda at: _shown(*values[at])), values)

    def _value(self, blank: Blank, scratch: Slots, element: int) -> tuple[str, Any]:
        """A blank's kind and value. One that cannot be worked out is `?`."""
        try:
            self._filling.run(blank.block, scratch, None, element)
        except RuleFailure:
            return Kind.UNKNOWN.value, "?"
        found = self._notation.value(blank.type, scratch[ir.RESULT], optional=blank.optional)
        return blank.type.kind.value, tupled(plain(found))

    @cached_property
    def _fixed_reasons(self) -> dict[int, Reason | None]:
        rules = ((i, site) for i, site in enumerate(self._program.sites) if site.kind == "rule")
        return {i: None if site.blanks else Reason(i, site.message) for i, site in rules}

    @cached_property
    def _filling(self) -> Code:
        sites = self._program.sites
        return Code(self._program, [blank.block for site in sites for blank in site.blanks])

    @cached_property
    def _by_element(self) -> set[int]:
        """The sites whose text speaks of the move that is refused."""
        sites = enumerate(self._program.sites)
        return {index for index, site in sites if any(blank.reads_move for blank in site.blanks)}

    def by_rule(self, reason: Reason) -> Refusal:
        rule = self._program.sites[reason.site]
        where = rule.span.source.name, rule.span.line
        return with_saying(Refusal(rule.name, reason.message, *where), self.saying(reason))

    def saying(self, reason: Reason) -> Saying:
        return Saying("text", reason.values, self._program.sites[reason.site].message)

    def why_not(
        self,
        wanted: Move | str,
        legal: Sequence[Move],
        refused: Mapping[Move, Reason],
        hand: Sequence[Card],
    ) -> Refusal | None:
        """Judge a move from what the mover knows, so that a view answers just as the state does."""
        move = self._notation.move(wanted)
        if move is None:
            text = printable(" ".join(str(wanted)[:200].split())[:40])
            is_verb = any(verb.name == text.lower() for verb in self._program.verbs)
            fault = "is only the start of a move" if is_verb else "is not a move in this game"
            form: Form = "half-a-move" if is_verb else "unknown-move"
            return _with_choices("unknown-move", f"`{text}` {fault}", form, text, legal)
        if move in legal:
            return None
        if move in refused:
            return self.by_rule(refused[move])
        offered = {c for m in (*legal, *refused) if m.verb == move.verb for c in cards_of(m)}
        missing = [argument for argument in cards_of(move) or move.args if argument not in hand]
        if missing and offered and offered.issubset(hand):
            saying = Saying("not-in-hand", (str(missing[0]),))
            return with_saying(Refusal("not-in-hand", f"You do not hold {missing[0]}"), saying)
        fault = f"`{move}` is not on offer now"
        return _with_choices("not-offered", fault, "not-offered", str(move), legal)


def out_of_turn(turns: Sequence[int], seat: int | None) -> Refusal | None:
    """Why a seat cannot move at all. `None` stands for whichever seat is to act."""
    if seat is not None and (isinstance(seat, bool) or not hasattr(seat, "__index__")):
        raise TypeError(f"a seat is a number, not {type(seat).__name__}")
    if not turns:
        return with_saying(Refusal("game-over", "The match is over"), Saying("game-over"))
    if seat is not None and seat not in turns:
        saying = Saying("not-your-turn", (turns[0],))
        return with_saying(Refusal("not-your-turn", f"It is seat {turns[0]}'s turn"), saying)
    return None


def _first_element(offer: ir.Offer, slot: int, slots: Slots) -> int:
    base: int = offer.base.value if isinstance(offer.base, ir.Const) else slots[offer.base.index]
    return base + (slot - offer.slot) * ir.LANE


def _shown(kind: str, value: Any) -> str:
    noun = {Kind.PLAYER: "seat", Kind.TEAM: "team"}.get(Kind(kind))
    if noun and value not in (None, ()):
        each = value if isinstance(value, tuple) else (value,)
        return ", ".join(f"{noun} {number}" for number in each)
    return words(value).replace("_", " ")


def _with_choices(rule: str, fault: str, form: Form, wanted: str, legal: Sequence[Move]) -> Refusal:
    listed: list[str | None] = [str(move) for move in legal[:_MOST_LISTED]]
    if len(legal) > _MOST_LISTED:
        listed[-2:] = [None, str(legal[-1])]
    message = f"{fault}. You may: {', '.join(move or '...' for move in listed)}"
    return with_saying(Refusal(rule, message), Saying(form, (wanted, tuple(listed))))


class _Notes:
    def __init__(self) -> None:
        self.observer = self
        self.drops: list[tuple[int, int, int]] = []

    def dropped(self, site: int, slot: int, mask: int) -> None:
        if mask:
            self.drops.append((site, slot, mask))
