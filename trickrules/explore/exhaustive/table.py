"""The positions met so far. Each is kept whole, so no two are ever taken for one by their hash."""

from typing import Final, Self

from attrs import frozen

from trickrules.backends.routines import Bytes, Ints, Word, Workshop, copy, flat, ints, mix

_FIRST_ROOM: Final = 1024
_NUMBER_BITS: Final = 32
_NUMBER: Final = (1 << _NUMBER_BITS) - 1
_TAG: Final = (1 << 31) - 1
_SUM: Final = (1 << 42) - 1
_MORE: Final = 128
"""Marks a byte that is not a word's last."""

_COUNT, _CURSOR, _HASH = range(3)


@frozen(eq=False)
class Table:
    """Numbers keys from 0 in the order in which they come. A key is some words, 7 bits to a byte.

    To look one up, `begin`, `put` each word, and `add`.
    """

    longest: int
    """Bytes in the longest key."""
    text: Bytes
    starts: Ints
    """Where each key begins in `text`, and then where the next will."""
    notes: Ints
    """A number for each key, for the caller's own use."""
    index: Ints
    """Open addressing, at most half full. An entry is a hash above a key's number plus one."""
    cells: Ints

    @classmethod
    def of(cls, words: int, workshop: Workshop) -> Self:
        """An empty one for keys of at most so many words."""
        longest, room = words * 10 * workshop.limbs, _FIRST_ROOM
        text = flat(bytearray(4 * longest), "B")
        return cls(longest, text, ints(room + 1), ints(room), ints(2 * room), ints(3))

    def grown(self, workshop: Workshop) -> "Table":
        """The same keys, with more of whichever room has run out."""
        text, starts, notes, index = self.text, self.starts, self.notes, self.index
        if self.size + self.longest > len(text):
            text = flat(bytearray(len(text) * 3 // 2), "B")
            copy(text, 0, self.text, 0, self.size)
        if self.count == len(notes):
            room = 2 * self.count
            starts, notes, index = ints(room + 1), ints(room), ints(2 * room)
            copy(starts, 0, self.starts, 0, len(self.starts))
            copy(notes, 0, self.notes, 0, len(self.notes))
            workshop.bind(_spread)(self.index, index)
        return Table(self.longest, text, starts, notes, index, self.cells)

    @property
    def count(self) -> int:
        return self.cells[_COUNT]

    @property
    def size(self) -> int:
        """Bytes in all the keys."""
        return self.starts[self.count]

    @property
    def has_room(self) -> bool:
        """For one more key."""
        return self.count < len(self.notes) and self.size + self.longest <= len(self.text)

    def begin(self) -> None:
        self.cells[_CURSOR], self.cells[_HASH] = self.size, 0

    def put(self, word: Word) -> None:
        at, total = self.cells[_CURSOR], self.cells[_HASH]
        while not -64 <= word < 64:
            self.text[at] = _MORE + int(word & 127)
            total = total * 1_000_003 + int(word & 127) & _SUM
            word >>= 7
            at += 1
        self.text[at] = int(word) + 64
        self.cells[_CURSOR], self.cells[_HASH] = at + 1, total * 1_000_003 + int(word) + 64 & _SUM

    def add(self) -> int:
        """The number of the key that was put. If it is new, that is `count` as it was."""
        tag, last = mix(self.cells[_HASH]) & _TAG, len(self.index) - 1
        place = tag & last
        while self.index[place]:
            number = (self.index[place] & _NUMBER) - 1
            if self.index[place] >> _NUMBER_BITS == tag and self._is_same(number):
                return number
            place = place + 1 & last
        number = self.count
        self.index[place] = (tag << _NUMBER_BITS) + number + 1
        self.starts[number + 1], self.cells[_COUNT] = self.cells[_CURSOR], number + 1
        return number

    def open(self, number: int) -> None:
        """Get ready to `take` the words of a key."""
        self.cells[_CURSOR] = self.starts[number]

    def take(self) -> Word:
        at, shift = self.cells[_CURSOR], 0
        word: Word = 0
        part: Word = self.text[at]
        while part >= _MORE:
            word |= part - _MORE << shift
            at, shift = at + 1, shift + 7
            part = self.text[at]
        self.cells[_CURSOR] = at + 1
        return word | part - 64 << shift

    def _is_same(self, number: int) -> bool:
        old, new = self.starts[number], self.size
        if self.starts[number + 1] - old != self.cells[_CURSOR] - new:
            return False
        while new < self.cells[_CURSOR] and self.text[old] == self.text[new]:
            old, new = old + 1, new + 1
        return new == self.cells[_CURSOR]


def _spread(old: Ints, new: Ints) -> None:
    for at in range(len(old)):
        if old[at]:
            place = old[at] >> _NUMBER_BITS & len(new) - 1
            while new[place]:
                place = place + 1 & len(new) - 1
            new[place] = old[at]
