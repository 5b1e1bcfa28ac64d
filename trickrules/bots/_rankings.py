"""How the cards rank at a moment of play, or would if some suit or contract were chosen."""

from typing import Final, Self

from attrs import evolve, frozen

from trickrules import ir
from trickrules.backends.routines import (
    Dice,
    Ints,
    Machine,
    Word,
    Words,
    bit,
    copy,
    ints,
    low,
)
from trickrules.ir.program import Program, reachable

_KEPT: Final = 32
"""How many rankings are kept at once: a power of two."""


def probing(program: Program) -> Program:
    """Just the blocks that work out the ranking. They read no secret."""
    start = max(program.blocks) + 1
    return evolve(program, start=start, points={}, blocks={**program.blocks, start: (ir.Stop(),)})


def probes(program: Program) -> list[int]:
    strength = () if program.strength_probe is None else (program.strength_probe,)
    return [*program.trump_probes, *strength]


def slots_read(program: Program) -> list[int]:
    """The slots on which the ranking depends."""
    runs = [range(f.slot, f.slot + program.width(f)) for f in program.fields]
    found: set[int] = set()
    for block in reachable(program.blocks, program.points, *probes(program)):
        for slot in ir.slots_read(program.blocks[block]):
            whole = [run for run in runs if slot.offset is not None and slot.index in run]
            found.update(whole[0] if whole else (slot.index,))
    return sorted(found - {ir.RESULT})


@frozen(eq=False)
class Rankings:
    """The rankings met lately. `find` gives the place of one, which holds until the next `find`.

    A card's *group* is the trumps, or else the plain cards of its suit. `group`, `above` and
    `below` are by that place plus a card, and `trumps` and `high` by the place alone.
    """

    machine: Machine
    cards: int
    everything: Word
    tiers: Ints
    strength_probe: int
    reads: Ints
    rank: Ints
    suit: Words
    trumps: Words
    high: Words
    """The top two cards of each group."""
    group: Words
    above: Words
    below: Words
    _is_kept: Ints
    _values: Words
    _tier: Ints
    _strength: Ints
    _row: Words
    _dice: Dice

    @classmethod
    def of(cls, machine: Machine, reads: Ints, suit: Words) -> Self:
        """`machine` runs `probing(program)`, and `suit` has the cards that rank with each card."""
        program, shop = machine.program, machine.workshop
        cards = len(program.pack.cards)
        return cls(
            machine,
            cards,
            program.pack.everything,
            ints(program.trump_probes),
            ir.NONE if program.strength_probe is None else program.strength_probe,
            reads,
            ints(program.pack.rank_of),
            suit,
            trumps=shop.zeros(_KEPT * cards),
            high=shop.zeros(_KEPT * cards),
            group=shop.zeros(_KEPT * cards),
            above=shop.zeros(_KEPT * cards),
            below=shop.zeros(_KEPT * cards),
            is_kept=ints(_KEPT),
            values=shop.zeros(_KEPT * len(reads)),
            tier=ints(cards),
            strength=ints(cards),
            row=machine.row(),
            dice=Dice(),
        )

    def find(self, row: Words, slot: int, value: int) -> int:
        """The ranking of a row, supposing that a slot held a value. Slot -1 supposes nothing."""
        count, entry = len(self.reads), 0
        for index in range(count):
            held: Word = value if self.reads[index] == slot else row[self.reads[index]]
            entry = entry * 7 + int(held & 255) & _KEPT - 1
        is_kept = self._is_kept[entry]
        for index in range(count):
            held = value if self.reads[index] == slot else row[self.reads[index]]
            if self._values[entry * count + index] != held:
                self._values[entry * count + index] = held
                is_kept = 0
        if not is_kept:
            self._is_kept[entry] = 1
            copy(self._row, 0, row, 0, self.machine.size)
            if slot >= 0:
                self._row[slot] = value
            self._arrange(entry * self.cards, self._probe())
        return entry * self.cards

    def _probe(self) -> Word:
        """Fill in each card's tier and strength, and give the trumps.

        A ranking need not make sense before the first trick, so a probe may fail.
        """
        row, machine = self._row, self.machine
        for card in range(self.cards):
            self._tier[card], self._strength[card] = 0, self.rank[card]
            row[ir.RESULT] = card
            if (
                self.strength_probe >= 0
                and machine.run(row, self.strength_probe, 0, self._dice) < 0
            ):
                self._strength[card] = int(row[ir.RESULT])
        trumps: Word = 0
        for tier in range(len(self.tiers)):
            if machine.run(row, self.tiers[tier], 0, self._dice) < 0:
                members = row[ir.RESULT] & self.everything & ~trumps
                trumps |= members
                while members:
                    self._tier[low(members)] = len(self.tiers) - tier
                    members &= members - 1
        return trumps

    def _arrange(self, place: int, trumps: Word) -> None:
        self.trumps[place], self.high[place] = trumps, 0
        for card in range(self.cards):
            rest = trumps if trumps >> card & 1 else self.suit[card] & ~trumps
            self.group[place + card] = rest
            above: Word = 0
            below: Word = 0
            while rest:
                other = low(rest)
                rest &= rest - 1
                if self._beats(other, card):
                    above |= bit(other)
                elif self._beats(card, other):
                    below |= bit(other)
            self.above[place + card], self.below[place + card] = above, below
            if above.bit_count() < 2:
                self.high[place] |= bit(card)

    def _beats(self, one: int, other: int) -> bool:
        if self._tier[one] != self._tier[other]:
            return self._tier[one] > self._tier[other]
        return self._strength[one] > self._strength[other]
