"""Calls a compiled routine from Python. Its arguments are laid out like a record's fields."""

import ctypes
import struct
import threading
import weakref
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType, MethodType
from typing import Any, Final

from trickrules.backends.native import jit, shapes
from trickrules.backends.native.shapes import DICE, ELEMENTS, FLOAT, INT, NONE, ROWS, WORD, Shape
from trickrules.backends.native.translation import Module
from trickrules.backends.routines.basics import APART
from trickrules.backends.words import Packed, PackedRows, address_of

_ENTRY: Final = "enter"
_RESULTS: Final = {INT: ctypes.c_int64, FLOAT: ctypes.c_double, NONE: None}

_routines: Final[dict[tuple[FunctionType, type | None, int], "_Routine"]] = {}
_records: Final[dict[int, weakref.WeakKeyDictionary[object, "array[int]"]]] = defaultdict(
    weakref.WeakKeyDictionary
)
"""By the number of limbs."""
_compiling: Final = threading.Lock()


def bind(routine: Any, limbs: int) -> Callable[..., Any]:
    is_method = isinstance(routine, MethodType)
    key = (routine.__func__, type(routine.__self__), limbs) if is_method else (routine, None, limbs)
    with _compiling:
        compiled = _compiled(*key)
    return compiled.of(routine.__self__) if is_method else compiled


def prepare(method: Any, record: type, limbs: int) -> None:
    with _compiling:
        _compiled(method, record, limbs)


def _compiled(function: FunctionType, record: type | None, limbs: int) -> "_Routine":
    if (function, record, limbs) not in _routines:
        _routines[function, record, limbs] = _Routine(function, record, limbs)
    return _routines[function, record, limbs]


def address(record: Any, limbs: int) -> int:
    """Where machine code finds a record, for as long as that lives."""
    cells = _records[limbs].get(record)
    if cells is None:
        kind: type = type(record)
        fields = shapes.layout(kind, limbs)
        values = ((shape, getattr(record, name)) for name, (shape, _) in fields.items())
        cells = _records[limbs].setdefault(record, _cells(values, limbs))
    return cells.buffer_info()[0]


class _Routine:
    def __init__(self, function: FunctionType, record: type | None, limbs: int) -> None:
        target = jit.host()
        module = Module(
            limbs, lambda own, of: _compiled(own, of, limbs).address, has_pdep=target.has_pdep
        )
        name, parameters, result = module.routine(function, record)
        if result not in _RESULTS:
            raise TypeError(f"{function.__qualname__} must return an int, a float or nothing")
        out, do = module.writer()
        out.enter("entry")
        arguments, cell = [], 0
        for shape in parameters.values():
            arguments.append((do.kind(shape), do.cell("%cells", shape, cell).value))
            cell += shape.cells(limbs)
        out.end(f"ret {do.kind(result)} {out.invoke(do.kind(result), f'@{name}', *arguments)}")
        source = module.text(out.function(_ENTRY, "ptr %cells", do.kind(result)))
        # On a large routine, the second level takes twice as long and gains nothing.
        is_apart = function in APART
        self._library = jit.Library(source, target, optimize=True, level=1 if is_apart else 2)
        self.address = self._library.address(name) if is_apart else 0
        prototype = ctypes.CFUNCTYPE(_RESULTS[result], ctypes.c_void_p)
        self._enter = prototype(self._library.address(_ENTRY))
        self._shapes, self._limbs = tuple(parameters.values()), limbs

    def of(self, record: object) -> Callable[..., Any]:
        """As a method. If it takes nothing else, its cells are made once, which is far quicker."""
        if self._shapes[1:]:
            return partial(self, record)
        cells = _cells([(self._shapes[0], record)], self._limbs)
        call = partial(self._enter, cells.buffer_info()[0])
        vars(call)["kept alive"] = self, record, cells
        return call

    def __call__(self, *arguments: Any) -> Any:
        cells = _cells(zip(self._shapes, arguments, strict=True), self._limbs)
        return self._enter(cells.buffer_info()[0])


def _cells(values: Iterable[tuple[Shape, Any]], limbs: int) -> "array[int]":
    """Machine code trusts these, so each value is checked against its type."""
    cells = array("q")
    for shape, value in values:
        if shape == INT:
            cells.append(value)
        elif shape == FLOAT:
            cells.frombytes(struct.pack("d", value))
        elif shape == WORD:
            cells.extend(Packed.of([value], limbs).data)
        elif shape == DICE:
            cells.append(address_of(value.cell))
        elif shape.record is type(value):
            cells.append(address(value, limbs))
        elif shape == ROWS and isinstance(value, PackedRows) and value.words.limbs == limbs:
            cells.extend((value.words.address, len(value), value.width * bool(len(value))))
        elif shape.name in ELEMENTS and _is_array(value, shape, limbs):
            cells.extend((address_of(getattr(value, "data", value)), len(value)))
        else:
            wanted = shape.record.__name__ if shape.record else shape.name
            raise TypeError(f"a routine needs {wanted} here, not {value!r}")
    return cells


def _is_array(value: object, shape: Shape, limbs: int) -> bool:
    if isinstance(value, memoryview):
        return (value.format, value.ndim) == (shape.name, 1)
    return shape == shapes.WORDS and isinstance(value, Packed) and value.limbs == limbs
