"""Runs a program as generated Python, and says what that code expects of its caller."""

import itertools
import linecache
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, Protocol, TypeAlias

from trickrules import _limits
from trickrules.backends import journal
from trickrules.backends.python.source import Extras, Writer
from trickrules.errors import RuleFailure
from trickrules.ir.program import Program

Slots: TypeAlias = list[Any]
"""A position's slots, followed by those of `Extras`."""

Function: TypeAlias = Callable[[Slots, Any, int], Any]
"""Runs a block on some slots, given a `Host` and the chosen element. It returns `None` at a
decision or a stop, or else the function to call next."""

BITS: Final = tuple(1 << index for index in range(_limits.CARDS))
"""Looking a bit up is quicker than making it."""

_serials: Final = itertools.count(1)


class Observer(Protocol):
    def dropped(self, site: int, slot: int, mask: int) -> None: ...

    def visit(self, site: int) -> None: ...


class Host(Protocol):
    """Where the cards come from. Code built to `observe` also needs an `observer` attribute."""

    def shuffle(self, slots: Slots) -> Any:
        """Begin a `deal` statement. The result comes back as `order` in each of its draws."""

    def draw(self, slots: Slots, order: Any, source: int, count: int, pile: int) -> int: ...


class Code:
    """The functions for some entry blocks: by default, the start and every move.

    `names` stand in for the helpers and tables that the code calls on. Code that is to `record`
    needs `as_seen` among them, which gives the last two arguments of `journal.with_result`.
    """

    def __init__(
        self,
        program: Program,
        entries: Iterable[int] | None = None,
        *,
        record: bool = False,
        observe: bool = False,
        names: Mapping[str, object] | None = None,
    ) -> None:
        if entries is None:
            offers = (offer for point in program.points.values() for offer in point.offers)
            entries = (program.start, *(offer.block for offer in offers))
        wanted = list(entries)
        sources = Writer(program, record=record, observe=observe).functions(wanted)
        self.source = "".join(sources.values())
        # Equal games have the same source, and each must keep its own entry in `linecache`.
        name = f"<trickrules {next(_serials)}>"
        namespace: dict[str, Any] = {
            "__builtins__": {"min": min, "max": max},
            "fail": lambda site: RuleFailure(program.sites[site].diagnostic()),
            "bits": BITS,
            "confide": journal.confide,
            "with_result": journal.with_result,
            "packed": journal.packed,
            "packed_secrets": journal.packed_secrets,
            "put_aside": journal.put_aside,
            "packed_asides": journal.packed_asides,
            "shortened": journal.shortened,
            **{f"table_{index}": table for index, table in enumerate(program.tables)},
            **(names or {}),
        }
        # One function at a time, because compiling takes far more memory than its result.
        line = 1
        for function, text in sources.items():
            exec(compile(text, name, "exec"), namespace)
            made = namespace[function]
            made.__code__ = made.__code__.replace(co_firstlineno=line)
            line += text.count("\n")
        linecache.cache[name] = (len(self.source), None, self.source.splitlines(True), name)
        weakref.finalize(self, linecache.cache.pop, name, None)
        self.functions: dict[int, Function] = {key: namespace[f"block_{key}"] for key in wanted}

    def run(self, block: int, slots: Slots, host: object, chosen: int = 0) -> None:
        """Run from a block to the next decision or stop, changing the slots."""
        function = self.functions[block](slots, host, chosen)
        while function:
            function = function(slots, host, 0)


def blank(program: Program) -> Slots:
    """The slots with which a match starts."""
    extras = Extras.after(program.size)
    slots: Slots = [0] * extras.end
    slots[extras.events] = slots[extras.host] = None
    slots[extras.secrets] = journal.no_secrets(program.seat_count)
    slots[extras.asides] = (None,) * program.seat_count
    return slots
