"""Which slots make a position what it is.

The compiler leaves loop variables and old offers lying in their slots. Those that no code will read
again must not keep equal positions apart. Sets of slots are bit masks here.
"""

from collections.abc import Iterable

from trickrules import ir
from trickrules.backends.instrument import ROUND_OVER
from trickrules.ir.pack import bits
from trickrules.ir.program import Program, reachable


def kept_slots(program: Program) -> dict[int, list[int]]:
    """For each value of slot `POINT`, the other slots that matter there.

    At a decision and at the end, that is all that has a name, the moves on offer, and whatever
    the rules may still read. Between rounds nobody is looking, so only the last of these counts.
    """
    flow = _Flow(program)
    masks = {key: flow.at_decision(key) for key in program.points}
    masks[ir.NONE] = flow.named
    number = program.built_in["round_number"].slot
    masks[ROUND_OVER] = flow.live.get(program.between_rounds, 0) | 1 << number
    return {key: bits(mask & ~(1 << ir.POINT)) for key, mask in masks.items()}


class _Flow:
    """The usual backward analysis, repeated until nothing changes."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._runs = {field.slot: program.width(field) for field in program.fields}
        self._reads: dict[int, int] = {}
        self.named = _mask((ir.TURN, program.retired))
        for first, count in self._runs.items():
            self.named |= _mask(range(first, first + count))
        for invariant in program.invariants:
            self.named |= self._before(program.blocks[invariant.block], 0, 0)
        self.live = dict.fromkeys(reachable(program.blocks, program.points, program.start), 0)
        """The slots that may be read before they are set, from the start of each block."""
        before = None
        while before != self.live:
            before = dict(self.live)
            for key in reversed(before):
                self.live[key] = self._before(program.blocks[key], 0, 0)

    def at_decision(self, key: int) -> int:
        live = self.named | 1 << self._program.mover
        for offer in self._program.points[key].offers:
            live |= self.live.get(offer.block, 0) | self._read(offer.base)
            live |= _mask(range(offer.slot, offer.slot + offer.lanes))
        return live

    def _before(self, block: ir.Block, live: int, after_loop: int) -> int:
        for statement in reversed(block):
            match statement:
                case ir.Event() | ir.Dropped() | ir.Visit():
                    pass
                case ir.Set(ir.Slot(index, None), value):
                    live = live & ~(1 << index) | self._read(value)
                case ir.If(condition, then, otherwise):
                    arms = (self._before(arm, live, after_loop) for arm in (then, otherwise))
                    live = next(arms) | next(arms) | self._read(condition)
                case ir.Loop(body):
                    # One pass is enough: what a second turn reads unset, the first may too.
                    live = self._before(body, 0, live)
                case ir.Break():
                    live = after_loop
                case ir.Goto(target):
                    live = self.live[target]
                case ir.Ask(point):
                    live = self.at_decision(point)
                case ir.Stop():
                    live = self.named
                case ir.Fail():
                    live = 0
                case _:
                    live |= self._read(statement)
        return live

    def _read(self, node: object) -> int:
        # By identity, since hashing a node would walk it.
        if id(node) not in self._reads:
            slots = (each for slot in ir.slots_read(node) for each in self._reach(slot))
            self._reads[id(node)] = _mask(slots)
        return self._reads[id(node)]

    def _reach(self, slot: ir.Slot) -> range:
        """The slots that one with an offset can be."""
        if slot.offset is None:
            return range(slot.index, slot.index + 1)
        if not slot.index:
            # Any pile. It can also be a lane of a wide offer, which its block has just cleared.
            return self._program.piles
        return range(slot.index, slot.index + self._runs.get(slot.index, self._program.seat_count))


def _mask(slots: Iterable[int]) -> int:
    return sum(1 << slot for slot in set(slots))
