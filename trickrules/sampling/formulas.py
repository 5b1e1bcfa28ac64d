"""Numbers that remember how they were worked out from secret moves.

The compiled rules run on them as on any `int`. Afterwards a result can be worked out again for
other secrets, at a tiny fraction of the cost of a rehearsal. A secret is known by the index of its
move's event. An operation that is not followed here gives a plain `int`, which only loses a clue.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, Final

from trickrules import _limits
from trickrules.ir.program import Program

_LARGEST: Final = 200
"""Operations in one formula. A longer one is dropped, so that working it out stays cheap."""


def _divide(number: int, divisor: int) -> int:
    # Other secrets can make a divisor zero. Any result will do: a rehearsal checks it.
    return number // (divisor or 1)


def _remainder(number: int, divisor: int) -> int:
    return number % (divisor or 1)


def _arithmetic(function: Callable[[int, int], int]) -> tuple[Any, Any]:
    """An operator's method, and its reflected one."""
    return (lambda a, b: _apply(function, a, b)), (lambda a, b: _apply(function, b, a))


def _comparison(function: Callable[[int, int], bool]) -> Any:
    def compare(formula: Formula, other: object) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        result = _apply(function, formula, other)
        is_overflow_check = int(other) in (_limits.INT_MIN, _limits.INT_MAX)
        if isinstance(result, Formula) and not is_overflow_check:
            formula.on_test(result)
        return int(result) != 0

    return compare


class Formula(int):
    function: Callable[..., int] | None
    """`None` for a secret itself."""
    operands: tuple[int, ...]
    secrets: frozenset[int]
    size: int
    on_test: Callable[[Formula], None]
    """Is told of each comparison, since the rules may branch on it."""

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __floordiv__, __rfloordiv__ = _arithmetic(_divide)
    __mod__, __rmod__ = _arithmetic(_remainder)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __hash__ = int.__hash__

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pos__(self) -> Formula:
        return self


def secret(event: int, element: int, on_test: Callable[[Formula], None]) -> Formula:
    formula = Formula(element)
    formula.function, formula.operands, formula.size = None, (), 1
    formula.secrets, formula.on_test = frozenset([event]), on_test
    return formula


def results(
    number: int, fixed: Mapping[int, int], varied: Mapping[int, Sequence[int]]
) -> Iterable[int]:
    """A number for each row of the `varied` secrets; without end if it reads none of them."""
    if not isinstance(number, Formula):
        return repeat(number)
    if number.function is None:
        (event,) = number.secrets
        return varied[event] if event in varied else repeat(fixed[event])
    return map(number.function, *[results(each, fixed, varied) for each in number.operands])


def names(program: Program) -> dict[str, object]:
    """What compiled code must find under some of its global names to keep formulas whole."""
    return {
        "min": lambda *operands: _apply(min, *operands),
        "max": lambda *operands: _apply(max, *operands),
        "packed": lambda chain: chain,
        "packed_asides": lambda asides: asides,
        "packed_secrets": lambda secrets: secrets,
        "shortened": lambda *record: record,
        **{f"table_{index}": _Table(table) for index, table in enumerate(program.tables)},
    }


class _Table:
    def __init__(self, entries: tuple[int, ...]) -> None:
        self._entries = entries

    def __getitem__(self, index: int) -> int:
        return _apply(self._entry, index) if isinstance(index, Formula) else self._entries[index]

    def _entry(self, index: int) -> int:
        return self._entries[index % len(self._entries)]


def _apply(function: Callable[..., int], *operands: int) -> int:
    value = function(*map(int, operands))
    parts = [operand for operand in operands if isinstance(operand, Formula)]
    size = 1 + sum([part.size for part in parts])
    if not parts or size > _LARGEST:
        return value
    formula = Formula(value)
    formula.function, formula.operands, formula.size = function, operands, size
    formula.secrets, formula.on_test = parts[0].secrets | parts[-1].secrets, parts[0].on_test
    return formula
