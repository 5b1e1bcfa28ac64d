"""One observation at a time, from a position that the Python engine holds as a list."""

from collections.abc import Callable
from functools import partial
from struct import Struct
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from trickrules import ir
from trickrules.backends.python.runner import Slots
from trickrules.backends.routines import Bytes, Ints, Moves, Singles, Words, clear, copy, flat, ints
from trickrules.backends.words import Packed
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.rl._observer import Observer, observer_of, workshop_of

Seen: TypeAlias = dict[str, NDArray[Any]]
"""A new `observation` and `action_mask`."""
Look: TypeAlias = Callable[[Slots, int], Seen]


@frozen(eq=False)
class _Desk:
    """Fixed buffers, since finding an array's address costs more than copying the array."""

    observer: Observer
    moves: Moves
    row: Words
    seat: Ints
    vector: Singles
    mask: Bytes
    scratch: Ints

    def write(self) -> None:
        self.observer.write(self.row, self.seat[0], self.vector, 0, self.scratch)
        clear(self.mask, 0, len(self.mask))
        if self.row[ir.TURN] == self.seat[0]:
            self.moves.mark(self.row, self.mask, 0)


def looker(game: Game) -> Look:
    observer, workshop, runtime = observer_of(game), workshop_of(game), internals.runtime(game)
    row, watcher = workshop.words([0] * observer.watched.program.size), ints(1)
    vector, mask = np.zeros(observer.size, np.float32), np.zeros(len(game.all_moves), np.int8)
    # Listing moves runs none of the game's code, so that need not be compiled to machine code.
    moves, buffers = runtime.moves("python"), (flat(vector, "f"), flat(mask, "B"))
    write = workshop.bind(_Desk(observer, moves, row, watcher, *buffers, observer.scratch()).write)
    load = _loader(row, range(runtime.program.size, observer.watched.first))

    def look(slots: Slots, seat: int) -> Seen:
        load(*slots)
        watcher[0] = seat
        write()
        return {"observation": vector.copy(), "action_mask": mask.copy()}

    return look


def _loader(row: Words, extras: range) -> Callable[..., None]:
    """What copies a position's slots into a row. Its `extras` are not numbers, and are not read."""
    if not isinstance(row, Packed):
        return lambda *slots: copy(row, 0, slots, 0, len(slots))
    data, limbs = row.data, row.limbs
    if limbs == 1:
        # `n` is a word wherever llvmlite runs, and is packed sooner than `q`. `?` takes any object,
        # and seven bytes of padding make it up to a word.
        form = Struct(f"{extras.start}n{'?7x' * len(extras)}{len(row) - extras.stop}n")
        return partial(form.pack_into, data, 0)

    def load(*slots: Any) -> None:
        numbers = [*slots[: extras.start], *[0] * len(extras), *slots[extras.stop :]]
        data[:] = Packed.of(numbers, limbs).data

    return load
