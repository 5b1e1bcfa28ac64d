"""Uniform random playouts in bulk, with the same results on either engine.

`playouts(program, engine)` compiles once and is then cached. Its `run` makes many playouts:

>>> import trickrules
>>> from trickrules.backends.playouts import playouts
>>> game = trickrules.load("hearts", no_passing=True)
>>> program = game._runtime.program
>>> position = game.start(seed=1)._slots[: program.size]
>>> batch = playouts(program, "python").run(3, seed=7, position=position, until="round")
>>> list(batch.decisions)
[52, 52, 52]
>>> tricks = program.built_in["tricks"].slot
>>> [sum(slots[tricks : tricks + 4]) for slots in batch.positions()]
[13, 13, 13]

`batch.column(slot)` gives one slot of every playout, and is much quicker than `positions()`.
Slot `ir.POINT` says how each ended:

- `ir.NONE`: the match is over, and `winners` is set.
- `ROUND_OVER`: the round has been scored and the match would go on. Nothing has been reset, and
  the deal has not passed. Such a position cannot be played on.
- A decision's key: `max_decisions` cut it off there. It can be played on.

Playout `i` takes all its cards and moves from SplitMix64 started at `(seed, i)`, so it does not
depend on the engine or on how a range of indexes is cut into calls. Any number of threads may call
`run` at once, and native code does not hold the GIL.
"""

import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Final, Literal

from trickrules import _extras, _limits, ir
from trickrules.backends import splitmix
from trickrules.backends.batch import Backend, Batch, Engine, Job
from trickrules.backends.instrument import ROUND_OVER, instrument
from trickrules.backends.python.backend import PythonBackend
from trickrules.ir.program import Program

__all__ = ["ROUND_OVER", "Batch", "Engine", "Playouts", "best_engine", "faster_engine", "playouts"]

# The price of going native, in decisions that Python makes in the same time.
_TO_START_LLVM: Final = 15_000
_TO_COMPILE_A_STATEMENT: Final = 130


class Playouts:
    """One program's playouts on one engine."""

    def __init__(self, program: Program, engine: Engine, backend: Backend) -> None:
        self.engine, self._backend = engine, backend
        self._size, self._points = program.size, {ir.NONE, *program.points}

    def run(
        self,
        count: int,
        *,
        seed: int,
        first: int = 0,
        position: Sequence[int] | None = None,
        until: Literal["match", "round"] = "match",
        max_decisions: int = _limits.DECISIONS,
        poll: Callable[[], object] = tuple,
    ) -> Batch:
        """Make the playouts with indexes from `first`, each from `position` or from the start.

        Raises the `RuleFailure` of the first playout in which the ruleset goes wrong.
        Ctrl-C reaches only the main thread, so others can pass a `poll` that raises to stop them.
        """
        if min(count, first, max_decisions) < 0:
            raise ValueError("count, first and max_decisions cannot be negative")
        if until not in ("match", "round"):
            raise ValueError(f"until is 'match' or 'round', not {until!r}")
        if position is not None and (
            len(position) != self._size or position[ir.POINT] not in self._points
        ):
            raise ValueError("this is not a position from which the program can go on")
        indexes, most = range(first, first + count), min(max_decisions, _limits.INT_MAX)
        job = Job(splitmix.key(seed), indexes, position, until == "round", most, poll)
        return self._backend.play(job)


_compiled: Final[weakref.WeakKeyDictionary[Program, dict[Engine, Playouts]]] = (
    weakref.WeakKeyDictionary()
)
_compiling: Final = threading.Lock()


def playouts(program: Program, engine: Engine) -> Playouts:
    """Raises `MissingExtra` if the engine is native and llvmlite is not installed."""
    with _compiling:
        engines = _compiled.setdefault(program, {})
        if engine not in engines:
            engines[engine] = Playouts(program, engine, _backend(program, engine))
        return engines[engine]


def best_engine() -> Engine:
    return "native" if _extras.installed("llvmlite") else "python"


def faster_engine(program: Program, decisions: int) -> Engine:
    """The engine that would be first to finish about so many decisions, compiling included."""
    if "native" in _compiled.get(program, ()):
        return "native"
    size = sum(1 for block in program.blocks.values() for _ in ir.statements(block))
    pays = decisions > _TO_START_LLVM + _TO_COMPILE_A_STATEMENT * size
    return best_engine() if pays else "python"


def _backend(program: Program, engine: Engine) -> Backend:
    if engine == "python":
        return PythonBackend(instrument(program))
    _extras.require("fast", "llvmlite")
    from trickrules.backends.native.backend import NativeBackend

    return NativeBackend(instrument(program))
