"""What a cursor does to its one position, as routines, and how Python holds that position."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, Protocol

from trickrules.backends.routines.basics import Dice, Words, copy
from trickrules.backends.routines.moves import Moves

ILLEGAL: Final = -2


def push(moves: Moves, row: Words, spare: Words, dice: Dice, id: int) -> int:
    """The result is -1, or else `ILLEGAL` or the site of a failure, and nothing has changed."""
    choice = moves.find(row, id)
    if choice < 0:
        return ILLEGAL
    size, state = moves.machine.size, dice.save()
    copy(spare, 0, row, 0, size)
    failure = moves.make(row, choice, dice)
    if failure >= 0:
        copy(row, 0, spare, 0, size)
        dice.load(state)
    return failure


def begin(moves: Moves, row: Words, spare: Words, dice: Dice, key: int) -> int:
    """Start a match with the deals of a key's first playout. A failure changes nothing."""
    size, state = moves.machine.size, dice.save()
    dice.start(key, 0)
    failure = moves.machine.begin(spare, dice)
    if failure >= 0:
        dice.load(state)
    else:
        copy(row, 0, spare, 0, size)
    return failure


def legal_id(moves: Moves, row: Words, index: int) -> int:
    return moves.id(row, moves.choice(row, index))


class Holder(Protocol):
    """Keeps a row and dice in one object, its *memory*."""

    stride: int
    """How many of the `cells` a slot takes. The first holds a number whole."""

    def new(self, position: Sequence[int], state: int) -> Any: ...

    def copy(self, memory: Any) -> Any: ...

    def cells(self, memory: Any) -> Sequence[int]:
        """The row, as it changes."""

    def position(self, memory: Any) -> list[int]: ...

    def legal(self, memory: Any, /) -> tuple[int, ...]: ...

    def push(self, memory: Any, id: object, /) -> int:
        """As the routine. Whatever is not a whole number, `True` too, is `ILLEGAL`."""

    def begin(self, memory: Any, key: int, /) -> int: ...


_Memory = tuple[Any, Dice]


class PythonHolder:
    """`listing` gives a row's legal moves, which the engine does sooner than a routine can."""

    stride = 1

    def __init__(self, moves: Moves, listing: Callable[[Any], Iterable[Any]]) -> None:
        self._moves, self._machine, self._listing = moves, moves.machine, listing

    def new(self, position: Sequence[int], state: int) -> _Memory:
        return self._machine.row(position), Dice(state)

    def copy(self, memory: _Memory) -> _Memory:
        return self.new(memory[0], memory[1].state)

    def cells(self, memory: _Memory) -> Any:
        return memory[0]

    def position(self, memory: _Memory) -> list[int]:
        return self._machine.position(memory[0])

    def legal(self, memory: _Memory, /) -> tuple[int, ...]:
        return tuple([move.id for move in self._listing(memory[0])])

    def push(self, memory: _Memory, id: Any, /) -> int:
        if isinstance(id, bool) or not hasattr(id, "__index__"):
            return ILLEGAL
        return self._at_once(push, memory, id.__index__())

    def begin(self, memory: _Memory, key: int, /) -> int:
        return self._at_once(begin, memory, key)

    def _at_once(self, routine: Callable[..., int], memory: _Memory, number: int) -> int:
        """Ctrl-C or another thread can cut in here, and must not meet half a move."""
        row, dice = memory
        changed = row.copy()
        result = routine(self._moves, changed, row.copy(), dice, number)
        if result == -1:
            row[:] = changed
        return result
