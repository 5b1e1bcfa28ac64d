"""A uniform choice among a decision's moves, written into the code of the game itself.

The kernel provides the labels `ended` and `pause`, and `%made`, which counts the playout's
decisions up to `%most`.
"""

from functools import partial, reduce

from trickrules import ir
from trickrules.backends.native.assembly import Assembly, Value
from trickrules.backends.native.chance import Chance
from trickrules.backends.native.expressions import Expressions


class RandomPlay:
    def __init__(self, out: Assembly, expressions: Expressions, chance: Chance) -> None:
        self._out, self._expressions, self._chance = out, expressions, chance
        self._word = expressions.word

    def decide(self, point: ir.Point, fuel: int) -> None:
        """Pick one of the legal moves, and go to its block."""
        out = self._out
        out.jump_if(out.compare("eq", out.load("%made"), "%most"), "ended", rarely=True)
        out.jump_if(out.compare("slt", out.load("%fuel"), 0), "pause", rarely=True)
        out.add_to("%fuel", -fuel)
        out.add_to("%made", 1)
        out.store("%turns", 0)
        out.store("%work", 0)
        sizes = [self._moves_in(offer) for offer in point.offers]
        pick = self._chance.below(reduce(partial(out.op, "add"), sizes))
        for offer, size in zip(point.offers[:-1], sizes, strict=False):
            later = out.label()
            out.jump_if(out.compare("uge", pick, size), later)
            self._choose(offer, pick)
            out.enter(later)
            pick = out.op("sub", pick, size)
        self._choose(point.offers[-1], pick)

    def _moves_in(self, offer: ir.Offer) -> Value:
        out = self._out
        if offer.lanes == 1:
            return self._chance.count(self._lane(offer, 0))
        top, total, next_lane = out.label(), out.variable("moves"), out.variable("lane")
        out.store(total, 0)
        out.store(next_lane, 0)
        out.enter(top)
        out.add_to(total, self._chance.count(self._lane(offer, out.load(next_lane))))
        out.jump_if(out.compare("ult", out.add_to(next_lane, 1), offer.lanes), top)
        return out.load(total)

    def _choose(self, offer: ir.Offer, pick: Value) -> None:
        out, expressions = self._out, self._expressions
        lane, pick = self._find_lane(offer, pick) if offer.lanes > 1 else (0, pick)
        bit = out.trailing_zeros(self._chance.nth_bit(self._lane(offer, lane), pick), self._word)
        first = out.op("add", expressions.number(offer.base), out.op("mul", lane, ir.LANE))
        out.store("%chosen", out.op("add", first, expressions.narrow(bit)))
        out.jump(f"block{offer.block}")

    def _find_lane(self, offer: ir.Offer, pick: Value) -> tuple[Value, Value]:
        """The lane that holds one of an offer's moves, and the move's place within it."""
        out = self._out
        top, moves_left, last_lane = out.label(), out.variable("moves"), out.variable("lane")
        out.store(moves_left, pick)
        out.store(last_lane, -1)
        out.enter(top)
        lane, place = out.add_to(last_lane, 1), out.load(moves_left)
        size = self._chance.count(self._lane(offer, lane))
        out.store(moves_left, out.op("sub", place, size))
        has_more = out.compare("ult", lane, offer.lanes - 1)
        out.jump_if(out.op("and", has_more, out.compare("uge", place, size), "i1"), top)
        return lane, place

    def _lane(self, offer: ir.Offer, lane: Value) -> Value:
        first = self._expressions.address(ir.Slot(offer.slot))
        return self._out.load(self._out.element(first, lane, self._expressions.cell), self._word)
