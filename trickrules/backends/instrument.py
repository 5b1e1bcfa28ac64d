"""Rewrites a program for playouts, once for both back ends, so that the two cannot drift.

Notes for observers go, and new *shared* slots follow the position's own: a switch that stops play
between rounds, and counters for the rules. All playouts of a batch use the same shared slots.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from attrs import evolve, frozen

from trickrules import ir
from trickrules.ir.program import Program, reachable

ROUND_OVER: Final = -2
"""What slot `POINT` holds after a playout that stopped between two rounds."""

_ZERO: Final = ir.Const(0)
_ONE: Final = ir.Const(1)


class Bites(NamedTuple):
    """At how many decisions a rule was checked, and at how many it took a move away."""

    checked: int
    bit: int


@frozen
class Instrumented:
    program: Program
    """Its `size` includes the shared slots."""
    own: int
    """How many slots are the position's own. The first shared slot is the switch."""
    counters: tuple[tuple[int, int, int], ...]
    """A rule's site, then two slots for its `Bites`. A site may be listed more than once."""

    def shared(self, *, one_round: bool) -> list[int]:
        """The shared slots as a batch begins."""
        return [int(one_round)] + [0] * (self.program.size - self.own - 1)

    def bites(self, shared: Sequence[int]) -> Mapping[int, Bites]:
        """What the shared slots say of each rule, by its site."""
        found: dict[int, Bites] = {}
        for site, checked, bit in self.counters:
            old = found.get(site, Bites(0, 0))
            found[site] = Bites(
                old.checked + shared[checked - self.own], old.bit + shared[bit - self.own]
            )
        return found


def instrument(program: Program) -> Instrumented:
    rewriter = _Rewriter(program.size + 1)
    live = reachable(program.blocks, program.points, program.start)
    points = {key: point for key, point in program.points.items() if key in live}
    blocks = {key: tuple(rewriter.block(program.blocks[key])) for key in live}
    rewritten = stoppable(evolve(program, blocks=blocks, points=points))
    return Instrumented(
        evolve(rewritten, size=rewriter.size), program.size, tuple(rewriter.counters)
    )


def stoppable(program: Program) -> Program:
    """The program with one more slot: while that is not zero, play stops between rounds."""
    blocks = dict(program.blocks)
    if program.between_rounds in blocks:
        stop = (ir.Set(ir.Slot(ir.POINT), ir.Const(ROUND_OVER)), ir.Stop())
        switch = ir.If(ir.Slot(program.size), stop, ())
        blocks[program.between_rounds] = (switch, *blocks[program.between_rounds])
    return evolve(program, size=program.size + 1, blocks=blocks)


class _Rewriter:
    def __init__(self, size: int) -> None:
        self.size = size
        self.counters: list[tuple[int, int, int]] = []

    def block(
        self, block: ir.Block, flags: Mapping[int, ir.Slot] | None = None
    ) -> Iterator[ir.Statement]:
        """Within a loop, a rule that drops a move only raises its flag."""
        checked = 0
        for statement in block:
            match statement:
                case ir.Event() | ir.Visit():
                    pass
                case ir.Dropped(site, _, mask) if flags is not None:
                    flag = flags[site]
                    yield ir.Set(flag, ir.Op("or", (flag, ir.Op("ne", (mask, _ZERO)))))
                case ir.Dropped(site, _, mask):
                    # Rules that follow one another are checked equally often.
                    if not checked:
                        checked = self._slot()
                        yield _add(checked, _ONE)
                    yield self._count(site, checked, ir.Op("ne", (mask, _ZERO)))
                case ir.If(condition, then, otherwise):
                    arms = tuple(self.block(then, flags)), tuple(self.block(otherwise, flags))
                    if any(arms):
                        checked = 0
                        yield ir.If(condition, *arms)
                case ir.Loop(body) if flags is not None:
                    yield ir.Loop(tuple(self.block(body, flags)))
                case ir.Loop(body):
                    yield from self._loop(body)
                case _:
                    yield statement

    def _loop(self, body: ir.Block) -> Iterator[ir.Statement]:
        """A wide offer checks its rules number by number, which is still one decision."""
        sites = dict.fromkeys(s.site for s in ir.statements(body) if isinstance(s, ir.Dropped))
        flags = {site: ir.Slot(self._slot()) for site in sites}
        yield from (ir.Set(flag, _ZERO) for flag in flags.values())
        yield ir.Loop(tuple(self.block(body, flags)))
        for site, flag in flags.items():
            checked = self._slot()
            yield _add(checked, _ONE)
            yield self._count(site, checked, flag)

    def _count(self, site: int, checked: int, bites: ir.Expr) -> ir.Set:
        bit = self._slot()
        self.counters.append((site, checked, bit))
        return _add(bit, bites)

    def _slot(self) -> int:
        self.size += 1
        return self.size - 1


def _add(slot: int, amount: ir.Expr) -> ir.Set:
    return ir.Set(ir.Slot(slot), ir.Op("add", (ir.Slot(slot), amount)))
