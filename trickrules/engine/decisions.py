"""What is being asked of whom."""

from collections.abc import Sequence
from typing import Final, TypeAlias

from attrs import frozen

from trickrules import ir
from trickrules._saying import Said, Saying, with_saying
from trickrules.backends.python.runner import Code, Slots
from trickrules.engine.cards import Card
from trickrules.engine.legality import Legality
from trickrules.engine.notation import Notation
from trickrules.ir import types

_MOST_KEPT: Final = 4096

_Counts: TypeAlias = tuple[int, int] | None
"""The least and the most cards that an offer takes, if it takes cards."""


@frozen(getstate_setstate=False)
class Decision(Said):
    """The question that a match is waiting on. Get one from a state or from any view.

    >>> import trickrules
    >>> state = trickrules.load("julepe").start()
    >>> state.decision.seat, state.decision.prompt
    (0, 'The plato holds 120. Will you play for it, or pass?')
    >>> state.view(1).decision.prompt
    'Seat 0 is to move'
    """

    seat: int
    """Who decides."""
    acting_for: int | None
    """The seat whose move they make, if it is not their own."""
    step: str
    """The name of the running step."""
    prompt: str
    """A sentence for the player. Others get one that shows nothing hidden."""
    optional: bool = False
    """Whether a table may answer `wait` for a player who has not asked to speak."""
    picked: tuple[Card, ...] = ()
    """In a choice of several cards, those picked so far. Only the player sees them."""
    least: int | None = None
    """How many cards such a choice must have. Others see it unless it depends on a secret."""
    most: int | None = None


class Questions:
    """Reads the pending decision from a position's slots."""

    def __init__(self, notation: Notation, legality: Legality) -> None:
        self._notation, self._legality, self._program = notation, legality, notation.program
        together = [key for key, point in self._program.points.items() if point.waiting]
        self._offering = Code(self._program, together) if together else None
        self._plain = {key: self._offer_slots(point) for key, point in self._program.points.items()}
        self._known: dict[tuple[int | bool, ...], tuple[tuple[int, ...], Decision | None]] = {}

    def _offer_slots(self, point: ir.Point) -> tuple[int, ...] | None:
        """The slots on whose emptiness a decision's words depend; `None` if more decides them."""
        has_blanks = point.prompt is not None and self._program.sites[point.prompt].blanks
        if point.waiting or has_blanks or any(offer.several for offer in point.offers):
            return None
        offers = point.offers if point.offers[1:] else ()
        return tuple(offer.slot + lane for offer in offers for lane in range(offer.lanes))

    def asked(self, slots: Slots, own: Slots | None) -> tuple[tuple[int, ...], Decision | None]:
        """The turns and the decision, given a seat's `facing`. Most recur, and are kept."""
        program, offers = self._program, self._plain.get(slots[ir.POINT])
        if offers is None:
            return self.turns(slots), self.decision(own or slots, is_own=own is not None)
        key = (slots[ir.POINT], slots[ir.TURN], slots[program.mover], slots[program.play], not own)
        whole = (*key, *[not slots[slot] for slot in offers]) if offers else key
        found = self._known.get(whole)
        if found is None:
            if len(self._known) >= _MOST_KEPT:
                self._known.clear()
            found = self._known[whole] = self.turns(slots), self.decision(slots, is_own=bool(own))
        return found

    def turns(self, slots: Slots) -> tuple[int, ...]:
        """Every seat that may move now, from the one in `TURN` on."""
        return tuple(dict.fromkeys(self.deciders(slots)))

    def deciders(self, slots: Slots) -> list[int]:
        """Who gives each answer that is awaited. A seat that acts for another may give two."""
        return [self._decider(slots, mover) for mover in self._movers(slots)]

    def facing(self, slots: Slots, seat: int | None) -> Slots | None:
        """The slots as they stand for a seat that may move now, with its own offers."""
        if seat == slots[ir.TURN]:
            return slots if seat != ir.NONE else None
        if self._offering is None:
            return None
        for mover in self._movers(slots):
            if self._decider(slots, mover) == seat:
                slots = slots.copy()
                slots[self._program.mover] = mover
                self._offering.run(slots[ir.POINT], slots, None)
                return slots
        return None

    def decision(self, slots: Slots, *, is_own: bool) -> Decision | None:
        """The decision as the seat that makes it knows it, or as everyone else does."""
        program, point = self._program, self._program.points.get(slots[ir.POINT])
        if point is None:
            return None
        seat, mover = slots[ir.TURN], slots[program.mover]
        acting_for = None if mover == seat else mover
        step = point.step or program.plays[slots[program.play]]
        if is_own:
            prompt, saying = self._prompt(slots, point)
        else:
            saying = Saying("to-move" if point.kind == "ask" else "to-play")
            prompt = f"Seat {seat} is to {'move' if point.kind == 'ask' else 'play'}"
            prompt += "" if acting_for is None else f" for seat {acting_for}"
        several = self._several(slots, point, is_own) if program.picking else ((), None, None)
        return with_saying(
            Decision(seat, acting_for, step, prompt, point.optional, *several), saying
        )

    def _movers(self, slots: Slots) -> list[int]:
        program, point = self._program, self._program.points.get(slots[ir.POINT])
        if point is None:
            return []
        first, count = slots[program.mover], program.seat_count
        if point.waiting is None:
            return [first]
        seats = ((first + step) % count for step in range(count))
        return [seat for seat in seats if slots[point.waiting] >> seat & 1]

    def _decider(self, slots: Slots, mover: int) -> int:
        agents = self._program.built_in.get("agent")
        agent: int = slots[agents.slot + mover] if agents else ir.NONE
        return mover if agent == ir.NONE else agent

    def _several(
        self, slots: Slots, point: ir.Point, is_own: bool
    ) -> tuple[tuple[Card, ...], int | None, int | None]:
        picking, mover = self._program.picking, slots[self._program.mover]
        assert picking is not None
        offers = [offer for offer in point.offers if offer.several]
        if is_own:
            # The choice that is begun, or else the first that can be.
            offers.sort(key=lambda o: (o.slot != slots[picking.offer + mover], not slots[o.slot]))
        several = offers[0].several if offers else None
        if several is None or not (is_own or several.is_public):
            return (), None, None
        picked = self._notation.value(types.CARDS, slots[picking.cards + mover] if is_own else 0)
        return picked, slots[several.least], slots[several.most]

    def _prompt(self, slots: Slots, point: ir.Point) -> tuple[str, Saying]:
        if point.prompt is not None:
            reason = self._legality.reason(point.prompt, slots)
            return reason.message, self._legality.saying(reason)
        offers = [o for o in point.offers if any(slots[o.slot : o.slot + o.lanes])]
        values = tuple(self._offered(slots, offer) for offer in offers)
        return _any_of([_doing(*each) for each in values]), Saying("offers", values)

    def _offered(self, slots: Slots, offer: ir.Offer) -> tuple[str, str, bool, _Counts]:
        verb, several = self._program.verbs[offer.verb], offer.several
        counts = (slots[several.least], slots[several.most]) if several else (1, 1)
        is_done = offer.kind is ir.MoveKind.DONE
        return verb.name, offer.label, is_done, counts if verb.takes_cards else None


def _doing(verb: str, label: str, is_done: bool, counts: _Counts) -> str:
    words = verb.replace("_", " ")
    if label:
        return label
    if is_done:
        return "say that you are done"
    if counts is None:
        return words
    least, most = counts
    count = str(most) if least == most else f"{least} to {most}"
    return f"{words} {'a card' if count == '1' else f'{count} cards'}"


def _any_of(choices: Sequence[str]) -> str:
    first, *others = choices
    *middle, last = [first[:1].upper() + first[1:], *(c[:1].lower() + c[1:] for c in others)]
    return f"{', '.join(middle)} or {last}" if middle else last
