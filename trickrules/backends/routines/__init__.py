"""Loops that are written once, in plain Python, and run either as they are or as machine code.

A *routine* is a function or a method in a small, typed part of Python. A `Workshop` gives it the
memory and the games to work on, and `bind` makes it callable on the workshop's engine. The two
engines give the same results, and machine code releases the GIL.

>>> import trickrules
>>> from trickrules.engine import internals
>>> def length(moves: Moves, row: Words, dice: Dice) -> int:
...     moves.machine.begin(row, dice)
...     made = 0
...     while row[0] >= 0:  # slot `ir.POINT`
...         moves.make(row, moves.random(row, dice), dice)
...         made += 1
...     return made
>>> moves = internals.runtime(trickrules.load("briscola", players=2)).moves("python")
>>> moves.machine.workshop.bind(length)(moves, moves.machine.row(), Dice(1))
40

A routine may use:

- **Numbers.** `int` and `bool` are 64 bits and wrap round, where Python's grow, so pass a hash
  through `signed`. `float` is a double. A `Word` is as wide as the game's sets of cards. An `int`
  turns into a `Word` or a `float` by itself, and only `int()` turns one back. A variable has the
  type of its annotation or of its first value. `1 << n` is an `int`, and `bit(n)` a `Word`.
- **Arrays**: `Ints`, `Floats`, `Singles`, `Bytes`, `Words`, and `Rows` of words, with `len` and an
  index from 0. Machine code clamps an index that is out of range, where Python raises.
- **Records**: `@frozen(eq=False)` classes with fields of these types, and their methods and
  properties. Fields of other types are for Python alone. What changes lives in arrays.
- **Statements**: assignment, `if`, `while`, `for` over a `range` whose step is a constant, `break`,
  `continue` and `return`.
- **Calls** with plain positional arguments: other routines, `min`, `max`, `abs`, `bit_count`,
  `exp`, `log`, `log1p` and `sqrt` from `math`, and all that `basics` defines.
- **Global constants** that are numbers, such as `ir.POINT`.

Anything else is a `TypeError` when the routine is compiled, which happens once in a process and
not for each game. A large one should be marked `@apart`.
Ctrl-C waits for a routine to return, so give a long one a budget.
"""

from trickrules.backends.routines.basics import (
    Bytes,
    Dice,
    Floats,
    Ints,
    Rows,
    Singles,
    Word,
    Words,
    apart,
    bit,
    clear,
    copy,
    flat,
    floats,
    ints,
    low,
    mix,
    nth,
    unpack,
)
from trickrules.backends.routines.machine import Machine, Workshop
from trickrules.backends.routines.moves import Moves
from trickrules.backends.words import signed

__all__ = [
    "Bytes",
    "Dice",
    "Floats",
    "Ints",
    "Machine",
    "Moves",
    "Rows",
    "Singles",
    "Word",
    "Words",
    "Workshop",
    "apart",
    "bit",
    "clear",
    "copy",
    "flat",
    "floats",
    "ints",
    "low",
    "mix",
    "nth",
    "signed",
    "unpack",
]
