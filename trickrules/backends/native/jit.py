"""Turns LLVM text into a function in this process. The only module that imports llvmlite."""

import ctypes
import weakref
from functools import cache
from typing import Final, Protocol

import llvmlite.binding as llvm
from attrs import frozen

from trickrules.backends.native.assembly import Source

_LARGEST_OPTIMIZED: Final = 20_000
"""In lines of LLVM. The optimizer takes more than linear time, and cannot be interrupted."""

_SLOW_PDEP: Final = ("bdver4", "znver1", "znver2")
"""These have the instruction, but as microcode that is slower than doing without."""

_CANARY: Final = "@trickrules_canary = external global i8\n@linked = global ptr @trickrules_canary"
"""If one outside name is missing, LLVM links none and says nothing, so this stays null."""


@frozen
class Target:
    """By default, any processor of this machine's architecture."""

    cpu: str = ""
    features: str = ""
    has_pdep: bool = False


@cache
def host() -> Target:
    """This very processor."""
    try:
        features = llvm.get_host_cpu_features()
    except RuntimeError:
        return Target()
    cpu = llvm.get_host_cpu_name()
    is_x86 = llvm.get_process_triple().startswith("x86_64")
    has_pdep = is_x86 and features.get("bmi2", False) and cpu not in _SLOW_PDEP
    return Target(cpu, features.flatten(), has_pdep)


class Library:
    """Machine code, which lives as long as this object."""

    def __init__(self, source: str, target: Target, *, optimize: bool, level: int = 2) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple = llvm.get_process_triple()
        machine = llvm.Target.from_triple(triple).create_target_machine(
            cpu=target.cpu, features=target.features, opt=2 if optimize else 0, jit=True
        )
        # A context of its own lets the constants go when the code does.
        context = llvm.create_context()
        module = llvm.parse_assembly(f"{source}\n{_CANARY}", context)
        module.triple, module.data_layout = triple, str(machine.target_data)
        module.verify()
        if optimize:
            _optimize(module, machine, level)
        llvm.add_symbol("trickrules_canary", 1)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        weakref.finalize(self, _release, self._engine, context).atexit = False
        if not ctypes.c_void_p.from_address(self._engine.get_global_value_address("linked")):
            raise RuntimeError(
                "the machine code calls a function that this process lacks. This is a fault in "
                'trickrules; engine="python" avoids it'
            )

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))


def _release(engine: llvm.ExecutionEngine, context: llvm.ContextRef) -> None:
    """Left in a cycle to the garbage collector, the context may go first, which is a crash."""
    engine.close()
    context.close()


class Writer(Protocol):
    def __call__(self, *, temps_on_heap: bool) -> Source: ...


def game_library(write: Writer, target: Target, *, optimize: bool = True) -> tuple[Library, int]:
    """A game's code, and how many words its caller must provide for temporaries."""
    code = write(temps_on_heap=not optimize)
    if optimize and code.lines > _LARGEST_OPTIMIZED:
        # Unoptimized, the temporaries of so much code could overflow a thread's stack.
        optimize, code = False, write(temps_on_heap=True)
    return Library(code.source, target, optimize=optimize), code.heap_temps


def _optimize(module: llvm.ModuleRef, machine: llvm.TargetMachine, level: int) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager()
    try:
        passes.run(module, builder)
    finally:
        # In llvmlite 0.45 to 0.50 `close` frees nothing: `ModulePassManager` inherits the empty
        # `_dispose` of its first base. Once detached, no other version frees the passes again.
        llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger(passes)
        passes.detach()
