"""Calls a program's machine code, and reads what it leaves."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Final

from attrs import frozen

from trickrules.backends import splitmix
from trickrules.backends.batch import Job
from trickrules.backends.instrument import Bites, Instrumented
from trickrules.backends.native import counting, jit, kernel
from trickrules.backends.words import Packed, limbs_of
from trickrules.errors import RuleFailure

_FUEL: Final = 1 << 27
"""For one call: some milliseconds."""

_NUMBER: Final = ctypes.c_int64
_POINTER: Final = ctypes.c_void_p
_PLAY: Final = ctypes.CFUNCTYPE(_NUMBER, *[_POINTER] * 5)
# Counting is over too soon to be worth giving up the GIL.
_COUNT: Final = ctypes.PYFUNCTYPE(_NUMBER, _POINTER, _NUMBER, _NUMBER, _NUMBER, _POINTER)


@frozen
class _Table:
    """A `Batch` as the kernel's rows."""

    backend: "NativeBackend"
    words: Packed
    count: int
    slots: int
    bites: Mapping[int, Bites]

    @property
    def decisions(self) -> Sequence[int]:
        return self.column(self.slots)

    def column(self, slot: int) -> Sequence[int]:
        return self.words.read(slot, self.count * (self.slots + 1), self.slots + 1)

    def counts(self, slot: int) -> Mapping[int, int]:
        if not 0 <= slot <= self.slots:
            raise IndexError(f"there is no slot {slot}")
        limbs, bits = self.words.limbs, self.count.bit_length() + 1
        scratch = Packed.zeros(3 << bits, 1)
        first, stride = self.words.address + slot * limbs * 8, (self.slots + 1) * limbs
        found = self.backend.count(first, stride, self.count, bits, scratch.address)
        counts = scratch.read(1 << bits, (1 << bits) + found)
        return dict(zip(scratch.read(0, found), counts, strict=True))

    def lengths(self) -> Mapping[int, int]:
        return self.counts(self.slots)

    def positions(self) -> list[list[int]]:
        starts = range(0, self.count * (self.slots + 1), self.slots + 1)
        return [list(self.words.read(start, start + self.slots)) for start in starts]


class NativeBackend:
    """With `portable`, the code uses nothing that is special to this processor."""

    def __init__(
        self,
        instrumented: Instrumented,
        *,
        portable: bool = False,
        optimize: bool = True,
        fuel: int = _FUEL,
    ) -> None:
        self._instrumented, self._fuel = instrumented, fuel
        self._limbs = limbs_of(instrumented.program)
        target = jit.Target() if portable else jit.host()
        write = partial(kernel.write, instrumented, has_pdep=target.has_pdep)
        self._library, self._temps = jit.game_library(write, target, optimize=optimize)
        self._play = _PLAY(self._library.address(kernel.NAME))
        self.count: Callable[..., int] = _COUNT(self._library.address(counting.NAME))

    def play(self, job: Job) -> _Table:
        instrumented, limbs = self._instrumented, self._limbs
        own, count = instrumented.own, len(job.indexes)
        origin = job.key + job.indexes.start * splitmix.GAMMA & splitmix.MASK
        call = kernel.Call(origin, count, job.max_decisions, job.position is None)
        start = Packed.of(job.position, limbs) if job.position else Packed.zeros(own, limbs)
        rows = Packed.zeros(count * (own + 1), limbs)
        shared = Packed.of(instrumented.shared(one_round=job.one_round), limbs)
        temps = Packed.zeros(self._temps, limbs)
        addresses = start.address, rows.address, shared.address, temps.address
        result = kernel.PAUSED
        while result == kernel.PAUSED:
            job.poll()
            call.fuel = self._fuel
            result = self._play(ctypes.addressof(call), *addresses)
        if result != kernel.FINISHED:
            raise RuleFailure(instrumented.program.sites[result].diagnostic())
        counters = shared.read(0, instrumented.program.size - own)
        return _Table(self, rows, count, own, instrumented.bites(counters))
