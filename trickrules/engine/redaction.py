"""Copies out of a position exactly what one seat may see."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from trickrules import ir
from trickrules.backends.journal import Entry
from trickrules.backends.python.runner import Slots
from trickrules.engine.dealing import Given
from trickrules.ir import types
from trickrules.ir.program import Program


def slots_at_round_end(entry: Entry) -> Slots:
    """The slots that the end of a round recorded, as far as the entry's reader saw them."""
    _, *public, own = entry
    slots: Slots = [None] * (ir.OFFER + 1) + public
    for at in range(0, len(own or ()), 2):
        slots[own[at]] = own[at + 1]
    return slots


class Redaction:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._opened, self._agents = map(program.built_in.get, ("opened", "agent"))
        places = [(f, index) for f in program.fields for index in range(program.width(f))]
        self._size = max(field.slot + index for field, index in places) + 1
        self._seen: list[list[int]] = []
        self._unseen: list[list[int]] = []
        self._unseen_piles: list[list[int]] = []
        for viewer in range(program.seat_count + 1):
            seen = {f.slot + i for f, i in places if program.audience(f, i) >> viewer & 1}
            seen |= {ir.TURN, program.retired}
            self._seen.append(sorted(seen))
            unseen = set(range(self._size)) - seen
            self._unseen.append(sorted(unseen.difference(program.piles)))
            self._unseen_piles.append(sorted(unseen.intersection(program.piles)))
        self._own = [sorted(set(seen) - set(self._seen[-1])) for seen in self._seen[:-1]]
        self._secrets = [f.slot + i for f, i in places if f.slot + i in self._unseen[-1]]
        if program.ranks_in_secret:
            self._secrets += [program.built_in[name].slot for name in ("best", "winner")]
        self._piles_unseen = itemgetter(*self._unseen_piles[-1])
        # Past the slots, `at_round_end` puts `None` for a hidden value and `~0` for an empty pile.
        stand_ins = dict.fromkeys(self._unseen[-1], -2) | dict.fromkeys(self._unseen_piles[-1], -1)
        self._public = itemgetter(*(stand_ins.get(s, s) for s in range(ir.OFFER + 1, self._size)))
        self._cards = [field.slot + index for field, index in places if field.type == types.CARD]
        self._card_sets = [
            field.slot + index for field, index in places if field.type == types.CARDS
        ]

    def visible(self, slots: Slots, seat: int | None) -> list[int | None]:
        """The slots with `None` for anything hidden, but `~size` for a hidden pile."""
        if self._program.pack.has_copies:
            slots = self._without_copy_numbers(slots)
        return self._visible(slots, seat)

    def given(self, given: Given, seat: int | None) -> Given:
        """The first values that a seat saw."""
        seen = self._seen[-1 if seat is None else seat]
        return tuple([(slot, value) for slot, value in given if slot in seen])

    def at_round_end(self, slots: Slots) -> tuple[Sequence[int | None], list[list[int]]]:
        """What everyone sees, and what else each seat and the host do, for the journal."""
        if self._program.pack.has_copies:
            slots = self._without_copy_numbers(slots)
        if not (self._secrets or any(self._piles_unseen(slots))):
            return self._public([*slots, None, ~0]), []
        public = self._visible(slots, None)
        # An empty pile hides nothing, and at the end of a round most are empty.
        hidden = [slot for slot in self._unseen_piles[-1] if public[slot] < -1]
        hidden += [slot for slot in self._secrets if public[slot] is None]
        known: list[list[int]] = []
        if hidden:
            sights = self._own
            if self._agents:
                sights = [[*own, *self._lent(slots, seat)] for seat, own in enumerate(sights)]
            for sight in (*sights, hidden):
                known.append([])
                for slot in sight:
                    if slot in hidden:
                        known[-1] += slot, slots[slot]
        return public[ir.OFFER + 1 :], known

    def _visible(self, slots: Slots, seat: int | None) -> Slots:
        viewer = -1 if seat is None else seat
        visible = slots[: self._size]
        for slot in self._unseen[viewer]:
            visible[slot] = None
        for slot in self._unseen_piles[viewer]:
            visible[slot] = ~slots[slot].bit_count()
        if self._opened or self._agents:
            for slot in self._lent(slots, seat):
                visible[slot] = slots[slot]
        built_in = self._program.built_in
        if self._program.ranks_in_secret and slots[built_in["trick"].slot]:
            visible[built_in["best"].slot] = visible[built_in["winner"].slot] = None
        return visible

    def _lent(self, slots: Slots, seat: int | None) -> Iterator[int]:
        """The slots that a seat sees for this round alone: open hands, and those it acts for."""
        hands = self._program.built_in["hand"].slot
        for other in range(self._program.seat_count):
            if self._opened and slots[self._opened.slot] >> other & 1:
                yield hands + other
            if self._agents and slots[self._agents.slot + other] == seat:
                yield from self._seen[other]

    def _without_copy_numbers(self, slots: Slots) -> Slots:
        pack, built_in = self._program.pack, self._program.built_in
        slots = slots.copy()
        slots[built_in["played_cards"].slot] |= slots[built_in["trick"].slot]
        for slot in self._cards:
            slots[slot] = ir.NONE if slots[slot] == ir.NONE else pack.first_copy[slots[slot]]
        for slot in self._card_sets:
            slots[slot] = pack.canonical(slots[slot])
        return slots
