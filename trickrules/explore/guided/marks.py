"""Rewrites a program so that a hunt can watch it, deal for it and stop it between rounds.

Each watched site gets two slots. In the first, play sets bits: a comparison sets the one for the
*bucket* of the difference between its sides, which is exact near zero and coarse far from it. The
second holds `HUGE` less the smallest such difference, so that it rises as the sides come closer.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from typing import Final

from attrs import evolve, frozen

from trickrules import ir
from trickrules.backends.instrument import ROUND_OVER
from trickrules.ir.program import Program, Site, reachable
from trickrules.ir.writing import op

WANTS_CARDS: Final = -3
"""What slot `POINT` holds when a move has come to a draw that its script does not have."""
MOST_DRAWS: Final = 256
"""In one move."""

# Slots, counted from `Marked.desk`. A move makes its draws from the script, as far as that goes.
DRAWN: Final = 0
SCRIPTED: Final = 1
SOURCE: Final = 2
COUNT: Final = 3
PILE: Final = 4
_GAP: Final = 5
"""The difference that is being marked."""
SCRIPT: Final = 6

LEVEL: Final = 31
"""The bucket of no difference. Those below it are for a left side that is the smaller."""
FAR: Final = 1023
_STEPS: Final = (
    *range(1, 12),
    *(14, 17, 21, 26, 33, 41, 51, 64, 81, 101, 128, 161, 201, 256, 321, 401, 512, 641, 801, FAR),
)
BUCKETS: Final = tuple(
    LEVEL + bisect_right(_STEPS, abs(gap)) * (-1 if gap < 0 else 1) for gap in range(-FAR, FAR + 1)
)
"""By a difference plus `FAR`."""

RAN: Final = LEVEL
"""The bit of a statement that ran, a move that was chosen or a rule that refused one."""
PASSED_BY: Final = LEVEL + 1
"""The bit of a statement that begins a branch which was not taken."""

HUGE: Final = 1 << 60
_ZERO: Final = ir.Const(0)


@frozen(eq=False)
class Marked:
    program: Program
    own: int
    """How many slots make a position. The last of them counts the round's `deal` statements."""
    desk: int
    resume: int
    """The block that starts the next round, after a stop at `ROUND_OVER`."""
    slots: Mapping[int, int]
    """The first slot of each watched site. They lie side by side at the end."""
    branches: frozenset[int]
    """The sites that can be `PASSED_BY`."""

    @property
    def probes(self) -> list[int]:
        return [self.resume, *(invariant.block for invariant in self.program.invariants)]


def mark(program: Program, watches: Callable[[Site], bool]) -> Marked:
    rewriter, resume = _Rewriter(program, watches), max(program.blocks) + 1
    invariants = (invariant.block for invariant in program.invariants)
    live = reachable(program.blocks, program.points, program.start, *invariants)
    blocks = {key: rewriter.block(program.blocks[key]) for key in live}
    next_round = blocks.get(program.between_rounds, (ir.Stop(),))
    blocks[resume] = (ir.Set(rewriter.shuffles, _ZERO), *next_round)
    blocks[program.between_rounds] = _stop(ROUND_OVER)
    points = {key: point for key, point in program.points.items() if _offered(point, blocks)}
    tables = (*program.tables, BUCKETS)
    size = rewriter.first_mark + 2 * len(rewriter.slots)
    rewritten = evolve(program, size=size, blocks=blocks, points=points, tables=tables)
    own = program.size + 1
    return Marked(rewritten, own, own, resume, rewriter.slots, frozenset(rewriter.branches))


def _offered(point: ir.Point, blocks: Mapping[int, ir.Block]) -> bool:
    return all(offer.block in blocks for offer in point.offers)


def _stop(point: int) -> ir.Block:
    return ir.Set(ir.Slot(ir.POINT), ir.Const(point)), ir.Stop()


def _within(value: ir.Expr, most: int) -> ir.Expr:
    return op("max", op("min", value, most), -most)


class _Rewriter:
    def __init__(self, program: Program, watches: Callable[[Site], bool]) -> None:
        self._sites, self._watches = program.sites, watches
        self._buckets = len(program.tables)
        self.shuffles, self._desk = ir.Slot(program.size), program.size + 1
        self.first_mark = self._desk + SCRIPT + MOST_DRAWS
        self.slots: dict[int, int] = {}
        self.branches: set[int] = set()

    def block(self, block: ir.Block) -> ir.Block:
        return tuple(new for statement in block for new in self._statement(statement))

    def _statement(self, statement: ir.Statement) -> Iterator[ir.Statement]:
        match statement:
            case ir.Event():
                pass
            case ir.Visit(site):
                yield from self._mark(site, ir.Const(1 << RAN))
            case ir.Dropped(site, _, mask):
                yield from self._mark(site, ir.Select(mask, ir.Const(1 << RAN), _ZERO))
            case ir.Shuffle():
                yield ir.Set(self.shuffles, op("add", self.shuffles, 1))
            case ir.Draw():
                yield self._draw(statement)
            case ir.Loop(body):
                yield ir.Loop(self.block(body))
            case ir.If(condition, then, otherwise):
                yield from self._comparisons(condition)
                passed = self._passed_by(then)
                yield ir.If(condition, self.block(then), (*passed, *self.block(otherwise)))
            case ir.Set(_, value):
                yield from (*self._comparisons(value), statement)
            case ir.Checked(_, _, left, right):
                yield from (*self._comparisons(left), *self._comparisons(right), statement)
            case _:
                yield statement

    def _mark(self, site: int, bits: ir.Expr) -> ir.Block:
        if not self._watches(self._sites[site]):
            return ()
        slot = ir.Slot(self.slots.setdefault(site, self.first_mark + 2 * len(self.slots)))
        return (ir.Set(slot, op("or", slot, bits)),)

    def _passed_by(self, arm: ir.Block) -> ir.Block:
        site = next((each.site for each in arm if isinstance(each, ir.Visit)), None)
        if site is None:
            return ()
        self.branches.add(site)
        return self._mark(site, ir.Const(1 << PASSED_BY))

    def _draw(self, draw: ir.Draw) -> ir.If:
        drawn, desk = ir.Slot(self._desk + DRAWN), self._desk
        take = (
            ir.Set(draw.target, ir.Slot(desk + SCRIPT, drawn)),
            ir.Set(drawn, op("add", drawn, 1)),
        )
        wanted = ((SOURCE, draw.source), (COUNT, draw.count), (PILE, draw.pile))
        ask = tuple(ir.Set(ir.Slot(desk + place), value) for place, value in wanted)
        is_known = op("lt", drawn, ir.Slot(desk + SCRIPTED))
        return ir.If(is_known, take, (*ask, *_stop(WANTS_CARDS)))

    def _comparisons(self, expression: ir.Expr | None) -> ir.Block:
        """The marks for the comparisons that an expression really comes to make."""
        match expression:
            case ir.Select(condition, then, otherwise):
                return self._unless(condition, then, otherwise)
            case ir.Op("either", (first, second)):
                return self._unless(first, None, second)
            case ir.Op(_, operands):
                inner = (mark for operand in operands for mark in self._comparisons(operand))
                return (*inner, *self._compared(expression))
            case ir.Slot(_, index) | ir.Lookup(_, index):
                return self._comparisons(index)
        return ()

    def _unless(self, test: ir.Expr, then: ir.Expr | None, otherwise: ir.Expr) -> ir.Block:
        arms = self._comparisons(then), self._comparisons(otherwise)
        return (*self._comparisons(test), *([ir.If(test, *arms)] if any(arms) else []))

    def _compared(self, comparison: ir.Op) -> ir.Block:
        if comparison.site == ir.NONE:
            return ()
        (left, right), kind = comparison.operands, self._sites[comparison.site].kind
        if kind == "comparison" and comparison.name in ("eq", "ne"):
            return self._mark(comparison.site, op("bit", op("add", op("ne", left, right), LEVEL)))
        if not self._watches(self._sites[comparison.site]):
            return ()
        # `none` is the least number of all, so a plain difference could overflow.
        sides = _within(left, HUGE // 2), _within(right, HUGE // 2)
        gap = ir.Slot(self._desk + _GAP)
        measure = ir.Set(gap, op("count", left) if kind == "any" else op("sub", *sides))
        bucket = ir.Lookup(self._buckets, op("add", _within(gap, FAR), FAR))
        marks = (measure, *self._mark(comparison.site, op("bit", bucket)))
        if kind != "boundary":
            return marks
        slot = ir.Slot(self.slots[comparison.site] + 1)
        closeness = op("min", op("sub", HUGE, gap), op("add", HUGE, gap))
        return (*marks, ir.Set(slot, op("max", slot, closeness)))
