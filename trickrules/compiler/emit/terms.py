"""Terms: expressions while they are being compiled.

Unlike an `ir.Expr`, a term may bind temporaries, loop and fail. The constructors here fold
constants and keep each term's bounds, which is how most checks and branches disappear.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final

from trickrules import ir
from trickrules._limits import INT_MAX, INT_MIN
from trickrules.ir.program import Site

_NO_TEMPS: Final[frozenset[Temporary]] = frozenset()
_FEW_PARTS: Final = 3
_CHECKED: Final = frozenset({"add", "sub", "mul", "div"})


class Temporary:
    """The identity of a temporary, and the term that it stands for if that is fixed."""

    __slots__ = ("origin",)

    def __init__(self, origin: Term | None) -> None:
        self.origin = origin


class Term:
    """`op` is a name in `ir.OPERATORS` or one of these, shown with its `data` and `args`:

    const (value), temp (Temporary), slot (index; offset if any), chosen, lookup (table; index),
    select (; condition, then, otherwise), checked ((name, site); left, right),
    guard (site; bad, value), let (Temporary; value, body),
    lets (Temporaries; values, body), and
    fold ((element, total, site); initial, step, and a mask or a low and a high).

    A comparison may have a `Site` as its `data`.
    """

    __slots__ = ("args", "data", "fallible", "free", "high", "low", "op", "reads_state", "size")

    def __init__(self, op: str, data: Any, args: tuple[Term, ...], low: int, high: int) -> None:
        self.op, self.data, self.args, self.low, self.high = op, data, args, low, high
        free = _NO_TEMPS
        reads_state = op in ("slot", "chosen")
        fallible = op in ("checked", "guard", "fold")
        size = 1
        for arg in args:
            size += arg.size
            if arg.free:
                free = free | arg.free if free else arg.free
            reads_state |= arg.reads_state
            fallible |= arg.fallible
        if op == "temp":
            free = frozenset((data,))
        elif op == "let":
            free -= {data}
        elif op == "lets":
            free = free.difference(data)
        elif op == "fold":
            free -= {data[0], data[1]}
        self.free: frozenset[Temporary] = free
        self.reads_state: bool = reads_state
        self.fallible: bool = fallible
        self.size: int = size

    @property
    def constant(self) -> int | None:
        return self.low if self.op == "const" else None

    def within(self, low: int, high: int) -> Term:
        """The same term, known to lie within narrower bounds."""
        low, high = max(low, self.low), min(high, self.high)
        return Term(self.op, self.data, self.args, low, high) if low <= high else self


def const(value: int) -> Term:
    return Term("const", None, (), int(value), int(value))


ZERO: Final = const(0)
ONE: Final = const(1)
NONE: Final = const(ir.NONE)


def temp(low: int, high: int, origin: Term | None = None) -> Term:
    return Term("temp", Temporary(origin), (), low, high)


def slot(index: int, low: int, high: int, offset: Term = ZERO) -> Term:
    if offset.constant is not None:
        return Term("slot", index + offset.constant, (), low, high)
    return Term("slot", index, (offset,), low, high)


def chosen(low: int, high: int) -> Term:
    return Term("chosen", None, (), low, high)


def _make(op: str, data: Any, args: tuple[Term, ...], low: int, high: int) -> Term:
    term = Term(op, data, args, low, high)
    return const(low) if low == high and not term.fallible else term


def lookup(table: Sequence[int], index: Term, none: int = ir.NONE) -> Term:
    """`table[index]`, or `none` where the index is `NONE`."""
    if index.op == "const":
        return const(table[index.low] if 0 <= index.low < len(table) else none)
    entries = list(map(int, table))
    live = entries[max(index.low, 0) : index.high + 1]
    if index.low < 0:
        entries.append(none)
        live.append(none)
    elif entries == list(range(len(entries))):
        return index
    if index.op == "lookup":
        # Entries that the inner index never reaches may hold anything.
        entries = [entries[min(max(inner, ir.NONE), len(entries) - 1)] for inner in index.data]
        index = index.args[0]
    return _make("lookup", tuple(entries), (index,), min(live, default=0), max(live, default=0))


def op(name: str, *args: Term) -> Term:
    """An operator of the IR. Arithmetic that could overflow must go through `arithmetic`."""
    if all(arg.op == "const" for arg in args):
        return const(ir.OPERATORS[name](*(arg.low for arg in args)))
    return _simplified(name, args) or _make(name, None, args, *_bounds(name, args))


def _simplified(name: str, args: tuple[Term, ...]) -> Term | None:
    first, last = args[0], args[-1]
    match name, first.constant, last.constant:
        case (("add" | "sub" | "or" | "xor" | "without" | "either" | "shl"), _, 0):
            return first
        case (("add" | "or" | "xor" | "either"), 0, _) | ("mul", 1, _):
            return last
        case (("mul" | "div"), _, 1):
            return first
        case "and", int(mask), _ if _filled(last.high) & ~mask == 0:
            return last
        case "and", _, int(mask) if _filled(first.high) & ~mask == 0:
            return first
        case "without", _, int(mask):
            return op("and", first, const(_filled(first.high) & ~mask))
        case "not", _, _ if first.op in ("eq", "ne"):
            return sited(op("ne" if first.op == "eq" else "eq", *first.args), first.data)
    return None


def sited(term: Term, site: Site | None) -> Term:
    """A comparison that knows its place in the ruleset. Any other term stays as it is."""
    if site is None or term.op not in ("eq", "ne", "lt", "le"):
        return term
    return Term(term.op, site, term.args, term.low, term.high)


def _filled(high: int) -> int:
    return (1 << high.bit_length()) - 1


def _bounds(name: str, args: tuple[Term, ...]) -> tuple[int, int]:
    a, b = args[0], args[-1]
    match name:
        case "add" | "sub" | "mul" | "min" | "max" | "lt" | "le":
            ends = [ir.OPERATORS[name](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        case "div":
            divisors = [y for y in (b.low, -1, 1, b.high) if y and b.low <= y <= b.high] or [1]
            ends = [x // y for x in (a.low, a.high) for y in divisors]
        case "mod":
            ends = [min(b.low + 1, 0), max(b.high - 1, 0)]
        case "eq" | "ne" if a.high < b.low or b.high < a.low:
            ends = [name == "ne"]
        case "not" if a.low > 0:
            ends = [0]
        case "has" if a.high == 0:
            ends = [0]
        case "either":
            ends = [a.low, a.high, b.low, b.high]
        case "and":
            ends = [0, min(a.high, b.high)]
        case "or" | "xor":
            ends = [0, _filled(a.high | b.high)]
        case "without":
            ends = [0, a.high]
        case "shl":
            ends = [0, a.high << b.high]
        case "bit":
            ends = [1, 1 << max(a.high, 0)]
        case "count":
            ends = [a.low > 0, a.high.bit_length()]
        case "low":
            ends = [0 if a.low > 0 else ir.NONE, a.high.bit_length() - 1]
        case _:
            ends = [0, 1]
    return int(min(ends)), int(max(ends))


def arithmetic(name: str, left: Term, right: Term, site: Callable[[], int]) -> Term:
    """`add`, `sub`, `mul`, `div` or `mod`, checked for overflow unless the bounds rule it out."""
    low, high = _bounds(name, (left, right))
    if name not in _CHECKED or (low >= INT_MIN and high <= INT_MAX):
        return op(name, left, right)
    low, high = (min(max(end, INT_MIN), INT_MAX) for end in (low, high))
    return Term("checked", (name, site()), (left, right), low, high)


def select(condition: Term, then: Term, otherwise: Term) -> Term:
    if condition.constant is not None:
        return then if condition.constant else otherwise
    if (then.constant, otherwise.constant) == (1, 0) and (condition.low, condition.high) == (0, 1):
        return condition
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    return _make("select", None, (condition, then, otherwise), low, high)


def both(first: Term, second: Term) -> Term:
    return select(first, second, ZERO)


def either(first: Term, second: Term) -> Term:
    return select(first, ONE, second)


def nonzero(term: Term) -> Term:
    return op("ne", term, ZERO)


def balanced(join: Callable[[Term, Term], Term], items: Iterable[Term], empty: Term) -> Term:
    """Join terms with an associative operator into a shallow tree, keeping their order."""
    level = list(items) or [empty]
    while len(level) > 1:
        pairs = [join(a, b) for a, b in zip(level[::2], level[1::2], strict=False)]
        level = pairs + level[len(pairs) * 2 :]
    return level[0]


def joined(name: str, items: Iterable[Term]) -> Term:
    """`items` joined by an operator for which zero changes nothing."""
    return balanced(lambda a, b: op(name, a, b), items, ZERO)


def guard(bad: Term, site: Callable[[], int], value: Term) -> Term:
    """`value`, unless `bad` holds: then the ruleset fails at the site."""
    if bad.constant == 0:
        return value
    return Term("guard", site(), (bad, value), value.low, value.high)


def is_atom(term: Term) -> bool:
    return not term.args


def stand_in(value: Term) -> Term:
    """A term that is cheap to repeat and equals `value` within `let(it, value, ...)`."""
    return value if is_atom(value) else temp(value.low, value.high, value)


def let(name: Term, value: Term, body: Term) -> Term:
    if name is value or (name.data not in body.free and not value.fallible):
        return body
    if body.op == "temp" and body.data is name.data:
        return value
    return Term("let", name.data, (value, body), body.low, body.high)


def let_all(parts: Sequence[tuple[Term, Term]], body: Term) -> Term:
    """`let` for several names, each of which may use those before it."""
    parts = [(name, value) for name, value in parts if name is not value]
    if len(parts) <= _FEW_PARTS:
        for name, value in reversed(parts):
            body = let(name, value, body)
        return body
    names, values = tuple(name.data for name, _ in parts), (value for _, value in parts)
    return Term("lets", names, (*values, body), body.low, body.high)


def in_range(index: Term, size: int, site: Callable[[], int]) -> Term:
    """An index, which makes the ruleset fail unless it is below `size` and not negative."""

    def checked(i: Term) -> Term:
        usable = i.within(0, size - 1) if i.low < size and i.high >= 0 else ZERO
        return guard(either(op("lt", i, ZERO), op("le", const(size), i)), site, usable)

    return bind(index, checked)


def bind(value: Term, body: Callable[[Term], Term]) -> Term:
    """`body(value)`, with the value worked out once however often it is used."""
    name = stand_in(value)
    return let(name, value, body(name))


def fold(
    domain: tuple[Term, ...], element: Term, total: Term, initial: Term, step: Term, site: int
) -> Term:
    """Set `total` to `step` for each `element` of a mask, or of a range given by its two ends."""
    data = (element.data, total.data, site)
    return Term("fold", data, (initial, step, *domain), total.low, total.high)


def same(a: Term, b: Term) -> bool:
    """Whether two terms are surely equal because they are built alike."""
    while a.op == "temp" and a.data.origin:
        a = a.data.origin
    while b.op == "temp" and b.data.origin:
        b = b.data.origin
    if a.op in ("guard", "let"):
        return same(a.args[1], b)
    if b.op in ("guard", "let"):
        return same(a, b.args[1])
    if a.op == "const" or b.op == "const":
        return a.constant == b.constant
    if a.op == b.op == "checked":
        return a.data[0] == b.data[0] and all(map(same, a.args, b.args))
    alike = (a.op, a.data, len(a.args)) == (b.op, b.data, len(b.args))
    return a is b or (alike and all(map(same, a.args, b.args)))


def _state_in(term: Term) -> Iterator[Term]:
    seen, pending = set(), [term]
    while pending:
        term = pending.pop()
        if term.reads_state and id(term) not in seen:
            seen.add(id(term))
            pending += term.args
            yield term


def slots_in(term: Term) -> set[int]:
    """The slots that a term reads; for a run of slots, its first."""
    return {part.data for part in _state_in(term) if part.op == "slot"}


def reads_chosen(term: Term) -> bool:
    return any(part.op == "chosen" for part in _state_in(term))


def with_slots(term: Term, instead: Callable[[Term], Term]) -> Term:
    """A term with something else, within the same bounds, in place of each slot that it reads."""
    done: dict[int, Term] = {}

    def rebuilt(old: Term) -> Term:
        if old.reads_state and id(old) not in done:
            new = Term(old.op, old.data, tuple(map(rebuilt, old.args)), old.low, old.high)
            done[id(old)] = instead(new).within(old.low, old.high) if old.op == "slot" else new
        return done.get(id(old), old)

    return rebuilt(term)
