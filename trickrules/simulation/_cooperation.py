"""Whether a game is co-operative: its rules let everyone win, or nobody, and never just some.

A match's result cannot tell, since a draw between all the players has the same winners as a joint
victory. So this works out, from the compiled rules, each value that `winners` could be given.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Final, TypeAlias
from weakref import WeakKeyDictionary

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.ir import types
from trickrules.ir.program import Program

_Variable: TypeAlias = ir.Slot | tuple[int, ir.Temp]
"""A slot, or a temporary with the key of its block."""
_Values: TypeAlias = frozenset[int] | None
"""All that something can be, or `None` for anything."""
_Writes: TypeAlias = dict[_Variable, list[tuple[int, ir.Expr]]]
"""What is assigned to each variable, and in which block."""

_MOST_VALUES: Final = 4
_MOST_COMBINATIONS: Final = 64
_SET_OPERATORS: Final = ("and", "or", "xor", "without", "has")

_known: Final[WeakKeyDictionary[Program, bool]] = WeakKeyDictionary()


def is_cooperative(game: Game) -> bool:
    """Kept for each program, since working it out costs more than a short simulation does."""
    program = internals.program(game)
    if program not in _known:
        _known[program] = _all_or_nobody_wins(program)
    return _known[program]


def _all_or_nobody_wins(program: Program) -> bool:
    if program.seat_count == 1:
        return False
    if program.team_count == 1:
        return True
    winners, players = (ir.Slot(program.built_in[name].slot) for name in ("winners", "players"))
    writes, everyone = _writes(program), (1 << program.seat_count) - 1
    # Only a host retires a player, so no rule does.
    writes[ir.Slot(program.retired)] = []
    if not program.eliminates_some:
        # `eliminate players` takes them out one by one, but no rule runs in between.
        writes[players] = [(program.start, ir.Const(everyone))]
    found = _possible(winners, writes)
    return found is not None and found <= {0, everyone}


def _possible(wanted: _Variable, writes: _Writes) -> _Values:
    """The values that a variable could have if the statements ran in any order."""
    values, pending = dict[_Variable, _Values](), [wanted]
    while pending:
        if (variable := pending.pop()) in writes and variable not in values:
            values[variable] = frozenset({0} if isinstance(variable, ir.Slot) else ())
            pending += (_named(b, read) for b, value in writes[variable] for read in _reads(value))
    before = None
    while values != before:
        before = dict(values)
        for variable, known in reversed(before.items()):
            found = _union(known, *(_written(*write, values) for write in writes[variable]))
            values[variable] = found if len(found or ()) <= _MOST_VALUES else None
    return values.get(wanted)


def _writes(program: Program) -> _Writes:
    """The assignments to temporaries, and to the game's own sets of players and of teams."""
    kinds = (types.PLAYERS, types.TEAM.set)
    slots = {ir.Slot(f.slot) for f in program.fields if f.per == "game" and f.type in kinds}
    writes, opaque = defaultdict(list), set()
    for key, block in program.blocks.items():
        for statement in ir.statements(block):
            match statement:
                case ir.Set(target, value) if isinstance(target, ir.Temp) or target in slots:
                    writes[_named(key, target)].append((key, value))
                case ir.Checked(target=target) | ir.Draw(target=target):
                    opaque.add(_named(key, target))
    return {variable: own for variable, own in writes.items() if variable not in opaque}


def _named(block: int, place: ir.Slot | ir.Temp) -> _Variable:
    return (block, place) if isinstance(place, ir.Temp) else place


def _reads(value: ir.Expr) -> Iterator[ir.Slot | ir.Temp]:
    match value:
        case ir.Slot() | ir.Temp():
            yield value
        case ir.Select(condition, then, otherwise):
            for part in (condition, then, otherwise):
                yield from _reads(part)
        case ir.Op(name, operands) if name in _SET_OPERATORS:
            for part in operands:
                yield from _reads(part)


def _written(block: int, value: ir.Expr, values: Mapping[_Variable, _Values]) -> _Values:
    """A variable that is read twice is the same both times, so each combination is tried alone."""
    choices = {
        read: own for read in _reads(value) if (own := values.get(_named(block, read))) is not None
    }
    if prod(map(len, choices.values())) > _MOST_COMBINATIONS:
        return None
    combinations = (dict(zip(choices, picks, strict=True)) for picks in product(*choices.values()))
    return _union(*(_evaluated(value, known) for known in combinations))


def _evaluated(value: ir.Expr, known: Mapping[ir.Slot | ir.Temp, int]) -> _Values:
    match value:
        case ir.Const(number):
            return frozenset({number})
        case ir.Slot() | ir.Temp() if value in known:
            return frozenset({known[value]})
        case ir.Select(condition, then, otherwise):
            tests = _evaluated(condition, known) or {0, 1}
            sides = {bool(test): then if test else otherwise for test in tests}
            return _union(*(_evaluated(side, known) for side in sides.values()))
        case ir.Op(name, (left, right)) if name in _SET_OPERATORS:
            firsts, seconds = _evaluated(left, known), _evaluated(right, known)
            if firsts and seconds and min(seconds) >= 0:
                found = frozenset(ir.OPERATORS[name](a, b) for a in firsts for b in seconds)
                return found if len(found) <= _MOST_VALUES else None
    return None


def _union(*parts: _Values) -> _Values:
    return None if None in parts else frozenset[int]().union(*filter(None, parts))
