"""Words as machine code holds them: signed integers of some 64-bit limbs each."""

import ctypes
import sys
from array import array
from collections.abc import Sequence
from typing import Final, Self

from attrs import frozen

from trickrules.ir.program import Program

LIMB_BITS: Final = 64


def limbs_of(program: Program) -> int:
    """How many limbs a word has. Its top bit is no card's, so a set is never negative."""
    return len(program.pack.cards) // LIMB_BITS + 1


def signed(value: int) -> int:
    """The low 64 bits of a number, as the machine reads them."""
    return (value + 2**63 & 2**64 - 1) - 2**63


@frozen(eq=False)
class Packed:
    """Some words side by side."""

    data: memoryview
    limbs: int

    @classmethod
    def zeros(cls, count: int, limbs: int) -> Self:
        return cls(memoryview(array("q", (0,)) * (count * limbs)), limbs)

    @classmethod
    def of(cls, values: Sequence[int], limbs: int) -> Self:
        if limbs == 1:
            return cls(memoryview(array("q", values)), limbs)
        size = limbs * LIMB_BITS // 8
        parts = (value.to_bytes(size, sys.byteorder, signed=True) for value in values)
        return cls(memoryview(array("q", b"".join(parts))), limbs)

    @property
    def address(self) -> int:
        return address_of(self.data)

    def read(self, start: int, stop: int, step: int = 1) -> list[int]:
        data, limbs = self.data, self.limbs
        if limbs == 1:
            return data[start:stop:step].tolist()
        return [
            int.from_bytes(data[first : first + limbs], sys.byteorder, signed=True)
            for first in range(start * limbs, stop * limbs, step * limbs)
        ]

    def part(self, start: int, stop: int) -> "Packed":
        """Some of the words, in the same memory."""
        if not 0 <= start <= stop <= len(self):
            raise IndexError(f"there are {len(self)} words")
        return Packed(self.data[start * self.limbs : stop * self.limbs], self.limbs)

    def __len__(self) -> int:
        return len(self.data) // self.limbs

    def __getitem__(self, index: int) -> int:
        return self.data[index] if self.limbs == 1 else self.part(index, index + 1).read(0, 1)[0]

    def __setitem__(self, index: int, value: int) -> None:
        self.part(index, index + 1).data[:] = Packed.of([value], self.limbs).data


@frozen(eq=False)
class PackedRows:
    """Rows of words, one after another."""

    words: Packed
    width: int

    def __len__(self) -> int:
        return len(self.words) // self.width

    def __getitem__(self, index: int) -> Packed:
        return self.words.part(index * self.width, (index + 1) * self.width)


_NOTHING: Final = memoryview(bytearray(64))


def address_of(data: memoryview) -> int:
    """Where a writable buffer begins. An empty one gets a place that is safe to touch."""
    return ctypes.addressof(ctypes.c_char.from_buffer(data or _NOTHING))
