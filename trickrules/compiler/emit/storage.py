"""A game's slots: what each holds, within which bounds, and who sees it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

from attrs import frozen

from trickrules import ir
from trickrules._limits import INT_MAX, INT_MIN
from trickrules.compiler.built_ins import STORED
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.builder import Builder
from trickrules.compiler.emit.failures import Failures
from trickrules.compiler.emit.masks import Elements
from trickrules.compiler.emit.seats import Seats
from trickrules.compiler.emit.terms import Term, op
from trickrules.ir import types
from trickrules.ir.pack import Pack
from trickrules.ir.program import Field, Givable, Per, audience
from trickrules.ir.types import Kind, Type
from trickrules.syntax.source import Span

Bounds: TypeAlias = tuple[int, int]

_LONGEST = 2**48
"""More rounds or tricks than any match can reach."""


@frozen
class Cell:
    """One slot of a field."""

    field: Field
    index: Term = terms.ZERO

    @property
    def slot(self) -> Term:
        """The slot's number."""
        return op("add", terms.const(self.field.slot), self.index)


class Store:
    def __init__(
        self, builder: Builder, pack: Pack, seats: Seats, assumed: Mapping[Span, Bounds]
    ) -> None:
        self._builder, self._fail, self.pack, self.seats = builder, Failures(builder), pack, seats
        self.built_in: dict[str, Field] = {}
        self.declared: dict[str, Field] = {}
        self.symbols: list[str] = []
        self.choices: dict[str, tuple[str, ...]] = {}
        """The members of each choice, from low to high, which is also their order in `symbols`."""
        self.piles = range(0)
        self.eliminates_some = False
        self.anyone_leaves = True
        self.retired = builder.variable(0, seats.everyone, lasting=True)
        self.givable: dict[int, Givable] = {}
        self._flags = 0
        self.assumed = assumed
        """The bounds that each integer variable is taken to keep."""
        self.assigned: dict[Span, Bounds] = {}
        """The bounds of what was really assigned to it."""
        self.has_open_offer = False
        """Whether tighter bounds could shorten the list of all moves."""

    def add_field(self, into: dict[str, Field], name: str, **details: Any) -> Field:
        field = Field(name=name, slot=self._builder.size, **details)
        self._builder.slots(self.width(field.per))
        into[name] = field
        return field

    @property
    def fields(self) -> tuple[Field, ...]:
        return (*self.built_in.values(), *self.declared.values())

    def width(self, per: Per) -> int:
        return {"game": 1, "player": self.seats.count, "team": self.seats.team_count}[per]

    def universe(self, kind: Kind) -> int:
        """How many values of a kind there are."""
        return {
            Kind.CARD: len(self.pack.cards),
            Kind.SUIT: len(self.pack.suits),
            Kind.RANK: len(self.pack.ranks),
            Kind.PLAYER: self.seats.count,
            Kind.TEAM: self.seats.team_count,
            Kind.SYMBOL: len(self.symbols),
        }.get(kind, 1)

    def elements(self, kind: Kind, span: Span) -> Elements:
        return Elements(self.universe(kind), self._fail.endless(span))

    def bounds(self, type: Type, declared_at: Span | None = None, optional: bool = False) -> Bounds:
        """What a variable of this type can hold."""
        if type.is_set:
            return 0, (1 << self.universe(type.kind)) - 1
        if type == types.INT:
            known = self.assumed.get(declared_at) if declared_at and not optional else None
            return known or (INT_MIN, INT_MAX)
        if type == types.BOOL:
            return (ir.NONE if optional else 0), 1
        return ir.NONE, self.universe(type.kind) - 1

    def note_assignment(self, declared_at: Span, value: Term) -> None:
        low, high = self.assigned.get(declared_at, (value.low, value.high))
        self.assigned[declared_at] = min(low, value.low), max(high, value.high)

    def at(self, place: Cell) -> Term:
        field = place.field
        low, high = self.bounds(field.type, field.span, field.optional)
        if field.role == "pot":
            low = 0
        elif field.role == "fact":
            kept = STORED[field.name]
            low, high = low if kept.least is None else kept.least, _LONGEST if kept.counts else high
        return terms.slot(field.slot, low, high, place.index)

    def start(self, field: Field, index: int, value: Term) -> None:
        """Set a slot to its first value in a match, unless the host has given it one."""
        out, place = self._builder, self.at(Cell(field, terms.const(index)))
        bit = len(self.givable) % ir.LANE
        self._flags = self._flags if bit else out.slots()
        self.givable[field.slot + index] = Givable(self._flags, 1 << bit, place.low, place.high)
        is_given = op("has", terms.slot(self._flags, 0, 2**ir.LANE - 1), terms.const(bit))
        out.branch(op("not", is_given), lambda: out.set(place, value))

    def fact(self, name: str, index: Term = terms.ZERO) -> Term:
        """The storage of a built-in."""
        return self.at(Cell(self.built_in[name], index))

    @property
    def mover(self) -> Term:
        """Whose move it is, and so whose hand. Who decides it is settled only as they are asked."""
        return terms.slot(ir.TURN, 0, self.seats.count - 1)

    @cached_property
    def mover_slot(self) -> int:
        """Where the mover is kept while a decision waits, and `TURN` holds who decides."""
        return self._builder.slots() if "agent" in self.built_in else ir.TURN

    @property
    def decider(self) -> Term:
        if "agent" not in self.built_in:
            return self.mover
        agent = self.fact("agent", self.mover)
        return terms.select(op("lt", agent, terms.ZERO), self.mover, agent.within(0, agent.high))

    def keep_mover(self) -> None:
        if self.mover_slot != ir.TURN:
            self._builder.set(terms.slot(self.mover_slot, 0, self.mover.high), self.mover)

    def hand_over(self) -> None:
        if self.mover_slot != ir.TURN:
            self._builder.set(self.mover, self.decider)

    def recall_mover(self) -> None:
        if self.mover_slot != ir.TURN:
            self._builder.set(self.mover, terms.slot(self.mover_slot, 0, self.mover.high))

    def hand(self, seat: Term) -> Cell:
        return Cell(self.built_in["hand"], seat)

    @property
    def players(self) -> Term:
        return self.fact("players") if self.anyone_leaves else terms.const(self.seats.everyone)

    def order_start(self, start: Term | None) -> Term:
        """The seat that a set of players runs from, given its `starting with` if it has one."""
        return start or self.seats.following(self.fact("dealer"))

    def pile_at(self, slot: Term) -> Term:
        return terms.slot(0, 0, self.pack.everything, slot)

    def audience(self, place: Cell) -> Term:
        """Who sees a slot now."""
        if place.field.role == "pile" and "opened" in self.built_in:
            return self.audience_of_pile_at(place.slot)
        field, seats = place.field, self.seats
        each = range(self.width(field.per))
        declared = [audience(field, index, seats.count, seats.team_count) for index in each]
        return self.with_agents(terms.lookup(declared, place.index))

    def audience_of_pile_at(self, slot: Term) -> Term:
        seen_by = self.with_agents(terms.lookup(self._pile_audiences, slot))
        if "opened" not in self.built_in:
            return seen_by
        first = self.built_in["hand"].slot
        owners = [(1 << n >> first) & self.seats.everyone for n in range(self.piles.stop)]
        is_open = op("and", self.fact("opened"), terms.lookup(owners, slot))
        return terms.select(is_open, terms.const((2 << self.seats.count) - 1), seen_by)

    def with_agents(self, seats: Term) -> Term:
        """Some seats, and whoever acts for any of them."""
        if "agent" not in self.built_in:
            return seats
        bit_of = [1 << seat for seat in range(self.seats.count)]

        def agent_of(mask: Term, seat: Term) -> Term:
            agent = terms.lookup(bit_of, self.fact("agent", seat), none=0)
            return terms.select(op("has", mask, seat), agent, terms.ZERO)

        each = list(map(terms.const, range(self.seats.count)))
        return terms.bind(seats, lambda m: terms.joined("or", [m, *(agent_of(m, s) for s in each)]))

    @cached_property
    def _pile_audiences(self) -> list[int]:
        table, seats = [0] * self.piles.stop, self.seats
        for field in self.fields:
            for index in range(self.width(field.per)) if field.role == "pile" else ():
                table[field.slot + index] = audience(field, index, seats.count, seats.team_count)
        return table

    # Cards that come in copies

    def first_copy(self, card: Term) -> Term:
        return terms.lookup(self.pack.first_copy, card) if self.pack.has_copies else card

    def canonical(self, cards: Term, span: Span) -> Term:
        """As `Pack.canonical`."""
        if not self.pack.has_copies:
            return cards
        each = self.elements(Kind.CARD, span)
        copies = terms.lookup(self.pack.copies, each.term)

        def add(total: Term) -> Term:
            free = op("low", op("without", copies, total)).within(0, each.size)
            return op("or", total, op("bit", free))

        return each.fold(cards, terms.ZERO, (0, self.pack.everything), add)
