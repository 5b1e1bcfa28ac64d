"""What a search chooses between: single moves, or whole runs of them, such as an exchange."""

from collections.abc import Iterator, Sequence
from math import log
from typing import Final, NamedTuple, TypeAlias

from trickrules import ir
from trickrules.backends.routines import Dice, Words, copy
from trickrules.bots._chooser import Chooser
from trickrules.ir.program import Program

_LONGEST: Final = 16
_LEAST_CHANCE: Final = 1e-60


class Plan(NamedTuple):
    ids: tuple[int, ...]
    firsts: frozenset[int]
    """Every move that begins a way to the same position, as cards may be picked in any order."""
    chance: float
    """That the policy gets there."""

    @property
    def liking(self) -> float:
        return log(max(self.chance, _LEAST_CHANCE))


_Shoot: TypeAlias = tuple[Plan, Words, int]
"""A plan, the row before its last move, and that move's choice there."""


def chances(chooser: Chooser, row: Words) -> dict[int, float]:
    """The policy's chance of each legal move, by its id."""
    return {id: chance for id, _, chance in _weighed(chooser, row)}


def _weighed(chooser: Chooser, row: Words) -> list[tuple[int, int, float]]:
    """Each legal move's id, choice and chance."""
    moves, choices, own = chooser.game.moves, chooser.features.choices, chooser.chances
    count = moves.machine.workshop.bind(chooser.weigh)(row)
    return [(moves.id(row, choices[move]), choices[move], own[move]) for move in range(count)]


def plans(chooser: Chooser, program: Program, world: Words, width: int) -> list[Plan]:
    """The `width` runs that the policy likes best, and a plan for each move that begins none.

    The likeliest comes first. Where a plan ends, or cannot go on in some world, the policy takes
    over. So a run ends once the seat has seen a new card, since the rest should depend on that.
    """
    singles = [
        (Plan((id,), frozenset((id,)), chance), world, choice)
        for id, choice, chance in _weighed(chooser, world)
    ]
    point = program.points[world[ir.POINT]]
    found: list[Plan] = []
    if width > 1 and any(o.several or o.kind is ir.MoveKind.CARD for o in point.offers):
        found = sorted(_runs(chooser, program, world, singles, width), key=_unlikely)[:width]
    begun = {first for plan in found for first in plan.firsts}
    found += [plan for plan, _, _ in singles if plan.ids[0] not in begun]
    return sorted(found, key=_unlikely)


def _unlikely(plan: Plan) -> float:
    return -plan.chance


def _runs(
    chooser: Chooser, program: Program, world: Words, growing: list[_Shoot], width: int
) -> Iterator[Plan]:
    """A beam search, in which ways to the same position are merged."""
    moves, dice = chooser.game.moves, Dice()
    start = moves.machine.position(world)
    for length in range(1, _LONGEST + 1):
        reached: dict[object, tuple[Plan, bool, Words]] = {}
        for plan, before, choice in sorted(growing, key=lambda each: -each[0].chance)[: 3 * width]:
            row = moves.machine.row()
            copy(row, 0, before, 0, program.size)
            row[program.size] = 1
            dice.load(0)
            if moves.make(row, choice, dice) >= 0:
                continue
            after = moves.machine.position(row)
            # After a deal, or once it is another's turn, two plans may be alike by mere chance.
            goes_on = not dice.save() and _goes_on(program, start, after) and length < _LONGEST
            key = tuple(after) if not dice.save() else frozenset(plan.ids)
            if key in reached:
                first = reached[key][0]
                plan = Plan(first.ids, first.firsts | plan.firsts, first.chance + plan.chance)
            reached[key] = plan, goes_on, row
        growing = []
        for plan, goes_on, row in sorted(reached.values(), key=lambda each: -each[0].chance)[
            :width
        ]:
            if not goes_on:
                yield plan
                continue
            for id, choice, chance in _weighed(chooser, row):
                growing.append(
                    (Plan((*plan.ids, id), plan.firsts, plan.chance * chance), row, choice)
                )


def _goes_on(program: Program, start: Sequence[int], after: Sequence[int]) -> bool:
    """Whether the seat is still at the same decision, with no card that it did not have."""
    hand = program.built_in["hand"].slot + start[program.mover]
    is_same = all(start[slot] == after[slot] for slot in (ir.POINT, ir.TURN, program.mover))
    return is_same and not after[hand] & ~start[hand]
