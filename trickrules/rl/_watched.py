"""A program rewritten so that every part of an observation can be read from its slots.

The new slots hold what each seat remembers, the facts of the pending decision, and who sees the
values whose audience changes in play. A `Source` says which slot gives a row of the observation.
"""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from trickrules import ir
from trickrules.backends.python.source import Extras
from trickrules.engine.notation import Notation
from trickrules.ir import EventKind
from trickrules.ir.program import Field, reachable
from trickrules.ir.types import NO_NUMBER
from trickrules.ir.writing import Additions, Term, op, put, select, slot, union
from trickrules.rl._layout import Layout, Part
from trickrules.rl._remembering import Remembering

_ACCESS = (EventKind.ROUND_STARTED, EventKind.OPENED, EventKind.ACTING)
"""The events that follow any change in who sees a hand."""


class Source(NamedTuple):
    slot: int
    is_set: bool = False
    is_optional: bool = False
    audience: int = 0
    """The slot of the set of seats that see it, or 0 if this observer always does."""
    first: int = 0
    """The element that a set's lowest bit stands for."""


class Watched:
    """The new slots follow the Python engine's own, so that a `State` is a slice of a position."""

    def __init__(self, notation: Notation, layout: Layout) -> None:
        self._original = original = notation.program
        self.first = Extras.after(original.size).end
        self._new = new = Additions(original, self.first)
        self._memory = Remembering(notation, layout.columns["move"], new)
        self._facts: dict[str, int] = {}
        """The slots that are worked out afresh at each decision."""
        self._shown = {part.name for part in layout.parts}
        self._lent = {
            part.field.name: (part.field, new.slots(part.rows))
            for part in layout.parts
            if part.field and part.field.seen_by == "owner" and part.name.endswith(".seen")
        }
        """Each field that others than its owner may come to see, and its audiences' slots."""
        for name, _ in self._decision(None):
            self._facts[name] = new.slots(1)
        live = reachable(original.blocks, original.points, original.start)
        blocks = {key: tuple(self._block(original.blocks[key])) for key in live}
        points = {key: point for key, point in original.points.items() if key in blocks}
        self.program = evolve(
            original, size=new.size, blocks=blocks, points=points, tables=tuple(new.tables)
        )

    def sources(self, part: Part, row: int, observer: int) -> list[Source]:
        """Where one row is read from. The observer's own number is in no slot."""
        memory, facts = self._memory, self._facts
        if part.field:
            return self._field(part, part.field, row, observer)
        seat = (observer + row) % self._original.seat_count
        match part.name:
            case "view.seat":
                return []
            case "view.turn":
                return [Source(ir.TURN)]
            case "view.turns" | "view.acting_for":
                return [Source(facts[part.name], is_set=part.name == "view.turns")]
            case "view.picked":
                return [Source(facts[part.name], is_set=True, audience=facts["decider"])]
            case "view.least" | "view.most":
                own = Source(facts[part.name], is_optional=True, audience=facts["decider"])
                told = own._replace(slot=facts[f"{part.name} told"], audience=facts["others"])
                return [own, told]
            case "round.moves":
                lanes = range(memory.lanes)
                slots = (memory.moves.at(observer, seat * len(lanes) + n).index for n in lanes)
                return [Source(s, is_set=True, first=n * ir.LANE) for n, s in enumerate(slots)]
        run = {
            "round.played": memory.played,
            "round.off_suit": memory.off_suit,
            "round.held": memory.seen,
            "round.buried": memory.buried,
            "round.named": memory.named,
        }[part.name]
        return [Source(run.at(observer, 0 if run is memory.buried else seat).index, is_set=True)]

    def _field(self, part: Part, field: Field, row: int, observer: int) -> list[Source]:
        program = self._original
        index = (observer + row) % program.width(field)
        source = Source(field.slot + index, field.type.is_set, field.optional)
        if program.ranks_in_secret and field in map(program.built_in.get, ("best", "winner")):
            return [source._replace(audience=self._facts["no trick"])]
        if part.kind == "size" or program.audience(field, index) >> observer & 1:
            return [source]
        if field.name in self._lent:
            return [source._replace(audience=self._lent[field.name][1] + index)]
        return []

    def _block(self, block: ir.Block) -> Iterator[ir.Statement]:
        for statement in block:
            match statement:
                case ir.Event():
                    yield statement
                    yield from self._memory.after(statement)
                    yield from self._audiences() if statement.kind in _ACCESS else ()
                case ir.Ask() | ir.Stop():
                    asks = isinstance(statement, ir.Ask)
                    point = self._original.points[statement.point] if asks else None  # type: ignore[union-attr]
                    yield from (put(slot(self._facts[k]), v) for k, v in self._decision(point))
                    yield statement
                case ir.If(condition, then, otherwise):
                    yield ir.If(condition, tuple(self._block(then)), tuple(self._block(otherwise)))
                case ir.Loop(body):
                    yield ir.Loop(tuple(self._block(body)))
                case _:
                    yield statement

    def _audiences(self) -> Iterator[ir.Statement]:
        """As `Redaction` has them."""
        program = self._original
        opened, seats = program.built_in.get("opened"), range(program.seat_count)
        for field, first in self._lent.values():
            for index in range(program.width(field)):
                owners = [seat for seat in seats if program.audience(field, index) >> seat & 1]
                seen_by = union([program.audience(field, index), *map(self._decider, owners)])
                if opened and field is program.built_in["hand"]:
                    is_open = op("has", slot(opened.slot), index)
                    seen_by = select(is_open, (1 << len(seats)) - 1, seen_by)
                yield put(slot(first + index), seen_by)

    def _decider(self, mover: int) -> ir.Expr:
        """Whoever decides for a seat, as a set."""
        agents = self._original.built_in.get("agent")
        agent = slot(agents.slot + mover) if agents else ir.NONE
        return op("bit", select(op("eq", agent, ir.NONE), mover, agent))

    def _decision(self, point: ir.Point | None) -> Iterator[tuple[str, Term]]:
        """What `Questions` would say of a decision, or of a match that is over."""
        program, turn = self._original, slot(ir.TURN)
        mover, everyone = slot(program.mover), (1 << program.seat_count) - 1
        decider = op("bit", turn) if point else 0
        if program.ranks_in_secret:
            yield "no trick", select(slot(program.built_in["trick"].slot), 0, everyone)
        if "view.turns" in self._shown:
            turns = decider
            if point and point.waiting:
                waiting, seats = slot(point.waiting), range(program.seat_count)
                turns = union(select(op("has", waiting, s), self._decider(s), 0) for s in seats)
            yield "view.turns", turns
        if "view.acting_for" in self._shown:
            yield "view.acting_for", select(op("eq", mover, turn) if point else 1, ir.NONE, mover)
        if program.picking:
            offers = [offer for offer in point.offers if offer.several] if point else []
            first = offers[0].several if offers else None
            yield "decider", decider
            yield "others", op("xor", everyone, decider)
            yield "view.picked", slot(program.picking.cards, mover) if offers else 0
            for name in ("least", "most"):
                is_told = first and first.is_public
                yield f"view.{name} told", slot(getattr(first, name)) if is_told else NO_NUMBER
                yield f"view.{name}", self._own_count(offers, name) if offers else NO_NUMBER

    def _own_count(self, offers: list[ir.Offer], name: str) -> ir.Expr:
        """`least` or `most` of the choice that is begun, or else of the first that can be."""
        assert self._original.picking is not None
        begun = slot(self._original.picking.offer, slot(self._original.mover))
        count: ir.Expr = slot(getattr(offers[0].several, name))
        for is_begun in (False, True) if offers[1:] else ():
            for offer in reversed(offers):
                test = op("eq", begun, offer.slot) if is_begun else slot(offer.slot)
                count = select(test, slot(getattr(offer.several, name)), count)
        return count
