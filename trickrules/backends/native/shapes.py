"""The types of routines as machine code holds them, and the layout of records."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Final, NamedTuple, get_args, get_origin, get_type_hints

from attrs import has

from trickrules.backends.native.assembly import ARRAY, I64, Value
from trickrules.backends.routines.basics import Dice
from trickrules.backends.words import LIMB_BITS


class Shape(NamedTuple):
    """`name` is a mark from `basics`, or says what else this is."""

    name: str
    record: type | None = None

    def llvm(self, limbs: int) -> str:
        """An array is its address and length, and rows have their width too."""
        if self.name in ELEMENTS:
            return ARRAY
        simple = {"int": I64, "float": "double", "rows": "{ptr, i64, i64}", "none": "void"}
        return f"i{LIMB_BITS * limbs}" if self == WORD else simple.get(self.name, "ptr")

    def cells(self, limbs: int) -> int:
        """How many times 64 bits it takes in a record."""
        return 2 if self.name in ELEMENTS else {"word": limbs, "rows": 3}.get(self.name, 1)


class Typed(NamedTuple):
    shape: Shape
    value: Value


INT: Final = Shape("int")
WORD: Final = Shape("word")
FLOAT: Final = Shape("float")
WORDS: Final = Shape("words")
ROWS: Final = Shape("rows")
DICE: Final = Shape("dice")
NONE: Final = Shape("none")

ELEMENTS: Final = {"q": INT, "B": INT, "d": FLOAT, "f": FLOAT, "words": WORD}
"""What each kind of array gives when it is read."""

_PLAIN: Final = {int: INT, bool: INT, float: FLOAT, type(None): NONE, Dice: DICE}


def shape_of(annotation: Any) -> Shape | None:
    """`None` for a type that only Python can use."""
    if get_origin(annotation) is Annotated:
        return Shape(get_args(annotation)[1])
    if not isinstance(annotation, type):
        return None
    is_record = has(annotation) and annotation.__eq__ is object.__eq__
    return Shape("record", annotation) if is_record else _PLAIN.get(annotation)


@cache
def layout(record: type, limbs: int) -> Mapping[str, tuple[Shape, int]]:
    """The fields that routines can read, each with its first cell."""
    found, cell = {}, 0
    for name, annotation in get_type_hints(record, include_extras=True).items():
        shape = shape_of(annotation)
        if shape and (shape.record is None or layout(shape.record, limbs)):
            found[name], cell = (shape, cell), cell + shape.cells(limbs)
    return found
