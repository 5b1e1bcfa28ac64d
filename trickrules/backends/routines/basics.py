"""The types and the primitive operations of routines, as Python runs them."""

from array import array
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Final, Literal, Protocol, TypeAlias, TypeVar

from attrs import frozen

from trickrules.backends import splitmix
from trickrules.backends.words import Packed, signed
from trickrules.ir.pack import bits

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

APART: Final[set[Callable[..., Any]]] = set()


class _Array(Protocol[_T]):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> _T: ...

    def __setitem__(self, index: int, value: _T, /) -> None: ...


Word: TypeAlias = Annotated[int, "word"]

# Each mark but the last is the format of the array's `memoryview`.
Ints: TypeAlias = Annotated[_Array[int], "q"]
Floats: TypeAlias = Annotated[_Array[float], "d"]
Singles: TypeAlias = Annotated[_Array[float], "f"]
Bytes: TypeAlias = Annotated[_Array[int], "B"]
Words: TypeAlias = Annotated[_Array[int], "words"]


class _Rows(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Words: ...


Rows: TypeAlias = Annotated[_Rows, "rows"]


def ints(values: int | Iterable[int]) -> Any:
    """New `Ints`, as a `memoryview`: these values, or so many zeros."""
    return memoryview(array("q", (0,)) * values if isinstance(values, int) else array("q", values))


def floats(values: int | Iterable[float]) -> Any:
    """New `Floats`, as a `memoryview`: these values, or so many zeros."""
    return memoryview(array("d", (0,)) * values if isinstance(values, int) else array("d", values))


def flat(buffer: Any, format: Literal["q", "d", "f", "B"]) -> Any:
    """A contiguous buffer of any shape, such as NumPy's, as an array in the same memory."""
    return memoryview(buffer).cast("B").cast(format)


def apart(routine: _F) -> _F:
    """Marks a large routine, to be compiled once and lightly, and not again into each caller."""
    APART.add(routine)
    return routine


def bit(index: int) -> Word:
    return 1 << index


def low(mask: Word) -> int:
    """The index of the lowest bit, or -1 if there is none."""
    return (mask & -mask).bit_length() - 1


def nth(mask: Word, index: int) -> int:
    """The index of one of a mask's bits, counted from the lowest. It must have that many."""
    return splitmix.nth_bit(mask, index).bit_length() - 1


def mix(value: int) -> int:
    """A hash of 64 bits."""
    return signed(splitmix.mix(value & splitmix.MASK))


def copy(target: Any, at: int, source: Any, start: int, count: int) -> None:
    """Copy elements between two arrays of one type."""
    if isinstance(target, Packed):
        target.part(at, at + count).data[:] = source.part(start, start + count).data
    else:
        target[at : at + count] = source[start : start + count]


def clear(target: Any, start: int, count: int) -> None:
    """Set some elements of an array to zero."""
    if isinstance(target, list):
        target[start : start + count] = [0] * count
    else:
        end = start + count
        part = target.part(start, end).data if isinstance(target, Packed) else target[start:end]
        part.cast("B")[:] = bytes(part.nbytes)


def unpack(target: Singles, at: int, source: Ints, count: int) -> None:
    """Write the source's first `count` bits, 64 to an element from the lowest, as 0.0 and 1.0."""
    clear(target, at, count)
    for first in range(0, count, 64):
        for index in bits(source[first // 64] & (1 << min(count - first, 64)) - 1):
            target[at + first + index] = 1.0


class Dice(splitmix.Generator):
    """The playouts' generator, with its state where machine code can reach it."""

    __slots__ = ("cell",)

    def __init__(self, state: int = 0) -> None:
        self.cell = memoryview(array("Q", (state & splitmix.MASK,)))

    @property
    def state(self) -> int:
        return self.cell[0]

    @state.setter
    def state(self, value: int) -> None:
        self.cell[0] = value

    def start(self, key: int, index: int) -> None:
        """Begin the stream of playout `index`. A key is `signed(splitmix.key(seed))`."""
        self.state = splitmix.start(key, index)

    def save(self) -> int:
        return signed(self.state)

    def load(self, state: int) -> None:
        self.state = state & splitmix.MASK

    def below(self, size: int) -> int:
        return self.next() * size >> 64

    def fraction(self) -> float:
        """From 0 up to, but not including, 1."""
        return (self.next() >> 11) / 2**53

    def pick(self, mask: Word, count: int) -> Word:
        """So many of a mask's bits, as a deal draws them. It must have enough."""
        return self.draw(None, None, mask, count, 0)


@frozen(eq=False)
class Runner:
    """A game's code, which machine code finds at `address`."""

    address: int
    _run: Callable[[Words, int, int, Dice], int]

    def run(self, row: Words, block: int, chosen: int, dice: Dice) -> int:
        """Go on to the next decision or stop. The result is -1, or the site of a failure."""
        return self._run(row, block, chosen, dice)
