"""A cursor's routines as built-in functions of Python, since a ctypes call outlasts a whole move.

The memory is a `bytearray`: the row, the spare row, the dice, and the address of the `Moves`.
"""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final

from trickrules.backends.native import calling, jit
from trickrules.backends.native.assembly import ARRAY, I64, Value
from trickrules.backends.native.translation import Module
from trickrules.backends.routines import single_moves
from trickrules.backends.routines.moves import Moves
from trickrules.backends.words import Packed

_TAIL: Final = struct.Struct("QQ")
_FASTCALL: Final = 0x80
"""`METH_FASTCALL`. Like all that is called here, it is part of Python's stable ABI."""
_PARAMETERS: Final = "ptr %self, ptr %arguments, i64 %count"


class NativeHolder:
    """A `single_moves.Holder`."""

    def __init__(self, moves: Moves) -> None:
        self._moves, self._machine = moves, moves.machine
        self.stride = limbs = moves.machine.workshop.limbs
        self._row_bytes = len(moves.machine.row()) * limbs * 8
        self._address = calling.address(moves, limbs)
        built = _built_ins(limbs)
        self.legal, self.push, self.begin = built.legal, built.push, built.begin

    def new(self, position: Sequence[int], state: int) -> bytearray:
        row = bytearray(Packed.of(position, self.stride).data).ljust(self._row_bytes, b"\0")
        return row * 2 + _TAIL.pack(state, self._address)

    def copy(self, memory: bytearray) -> bytearray:
        return memory.copy()

    def cells(self, memory: bytearray) -> Any:
        return memoryview(memory).cast("q")

    def position(self, memory: bytearray) -> list[int]:
        return Packed(self.cells(memory), self.stride).read(0, self._machine.size)


class _Definition(ctypes.Structure):
    """`PyMethodDef`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


class _BuiltIns:
    """Python does not copy a definition, so this must outlive the functions."""

    def __init__(self, limbs: int) -> None:
        target = jit.host()
        module = Module(limbs, has_pdep=target.has_pdep)
        source = module.text(
            _Wrapper(module, limbs).legal(),
            _Wrapper(module, limbs).with_number(single_moves.push),
            _Wrapper(module, limbs).with_number(single_moves.begin),
        )
        self._library = jit.Library(source, target, optimize=True)
        self._definitions: list[_Definition] = []
        self.legal, self.push, self.begin = map(self._function, ("legal", "push", "begin"))

    def _function(self, name: str) -> Callable[..., Any]:
        self._definitions.append(_Definition(name.encode(), self._library.address(name), _FASTCALL))
        prototype = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)
        make = prototype(("PyCFunction_NewEx", ctypes.pythonapi))
        function: Callable[..., Any] = make(ctypes.addressof(self._definitions[-1]), None, None)
        return function


_kept: Final[list[_BuiltIns]] = []
"""If two threads build at once, the cache keeps only one result."""


@cache
def _built_ins(limbs: int) -> _BuiltIns:
    _kept.append(built := _BuiltIns(limbs))
    return built


class _Wrapper:
    """One function, which begins by finding the parts of its first argument, the memory."""

    def __init__(self, module: Module, limbs: int) -> None:
        self._module = module
        self._out = out = module.writer()[0]
        out.enter("entry")
        memory = ("ptr", out.load("%arguments", "ptr"))
        first = self._python("ptr", "PyByteArray_AsString", memory)
        size = out.op("sub", self._python(I64, "PyByteArray_Size", memory), _TAIL.size)
        width = out.op("udiv", size, 2 * 8 * limbs)
        dice = out.element(first, size, "i8")
        self._dice, self._moves = ("ptr", dice), ("ptr", out.load(out.element(dice, 1), "ptr"))
        second = out.element(first, out.op("lshr", size, 1), "i8")
        self._row, self._spare = ((ARRAY, out.array(each, width)) for each in (first, second))

    def legal(self) -> str:
        out, index = self._out, self._out.variable("index")
        count = self._routine(Moves.count, Moves, self._moves, self._row)
        found = self._python("ptr", "PyTuple_New", (I64, count))
        out.jump_if(out.compare("eq", found, "null", "ptr"), "failed", rarely=True)
        out.store(index, -1)
        out.enter("next")
        at = (I64, out.add_to(index, 1))
        out.jump_if(out.compare("sge", at[1], count), "done")
        number = self._number(
            self._routine(single_moves.legal_id, None, self._moves, self._row, at)
        )
        out.jump_if(out.compare("eq", number, "null", "ptr"), "spoilt", rarely=True)
        self._python("i32", "PyTuple_SetItem", ("ptr", found), at, ("ptr", number))
        out.jump("next")
        out.enter("done")
        out.end(f"ret ptr {found}")
        out.enter("spoilt")
        self._python("void", "Py_DecRef", ("ptr", found))
        out.enter("failed")
        out.end("ret ptr null")
        return out.function("legal", _PARAMETERS, "ptr")

    def with_number(self, routine: Callable[..., int]) -> str:
        """A second argument that is no 64-bit number counts as -1, and so does a `bool`."""
        out = self._out
        given = out.load(out.element("%arguments", 1), "ptr")
        number = self._python(I64, "PyLong_AsLongLong", ("ptr", given))
        out.jump_if(out.compare("ne", number, -1), "read")
        self._python("void", "PyErr_Clear")
        out.enter("read")
        for flag in (False, True):
            is_flag = out.compare("eq", out.cast("ptrtoint", given, "ptr", I64), id(flag))
            number = out.select(is_flag, -1, number)
        arguments = self._moves, self._row, self._spare, self._dice, (I64, number)
        out.end(f"ret ptr {self._number(self._routine(routine, None, *arguments))}")
        return out.function(routine.__name__, _PARAMETERS, "ptr")

    def _routine(self, function: Any, record: type | None, *arguments: tuple[str, Value]) -> Value:
        name = self._module.routine(function, record).name
        return self._out.invoke(I64, f"@{name}", *arguments)

    def _number(self, value: Value) -> Value:
        return self._python("ptr", "PyLong_FromLongLong", (I64, value))

    def _python(self, result: str, name: str, *arguments: tuple[str, Value]) -> Value:
        address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        return self._out.invoke(result, f"inttoptr (i64 {address} to ptr)", *arguments)
