"""One setup made ready for hunts: a game, or two to compare."""

from collections.abc import Container, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from threading import Lock
from typing import Final, TypeAlias

from attrs import frozen

from trickrules.backends.batch import Engine
from trickrules.backends.routines import Moves, Workshop
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.explore import laws
from trickrules.explore.guided import hunt, marks
from trickrules.explore.guided.marks import Marked
from trickrules.explore.guided.sides import FAILED
from trickrules.explore.steering import LONGEST
from trickrules.explore.traces import Fault, Judge, Trace
from trickrules.ir.program import Field, Site
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Source, Span

Shared: TypeAlias = Sequence[tuple[Field, Field]]

DIFFERENCE: Final = "difference"
_WATCHED: Final = ("statement", "offer", "rule", "comparison", "boundary", "any")


@frozen
class Scope:
    """Which matches are searched."""

    longest: int = LONGEST
    """Their moves and rounds together, after the `start`."""
    start: Trace | None = None
    """A match to go on with."""
    patience: int = 0
    """If not 0, there is one hunt, which stops after so many moves bring no boundary closer."""
    first_cards: bool = False
    """Whether each move that takes a card takes the first that it may."""


ANYWHERE: Final = Scope()


class Arena:
    """Each thing that is looked for has a name, and a judge that has the last word in Python."""

    def __init__(
        self, games: Sequence[Game], sought: Mapping[int, tuple[str, Judge]], shared: Shared = ()
    ) -> None:
        self.games, self.sought, self.shared = games, sought, shared
        self._compiled: dict[tuple[Engine, bool], list[Moves]] = {}
        self._compiling = Lock()
        self.pace = 0.0
        """The seconds that a move took when Python last hunted here."""

    @classmethod
    def for_faults(cls, game: Game, known: Container[str] = ()) -> "Arena":
        """Looks for a broken invariant or a rule that fails, but for those that are `known`."""
        broken = dict(enumerate(laws.invariants(game).items(), hunt.BROKEN))
        faults = {FAILED: ("no-failure", laws.no_failure), **broken}
        return cls([game], {code: each for code, each in faults.items() if each[0] not in known})

    @classmethod
    def for_a_difference(cls, a: Game, b: Game, shared: Shared, judge: Judge) -> "Arena":
        """Looks for another turn, other moves, or another value in a pair of `shared` fields."""
        return cls([a, b], {hunt.DIFFERS: (DIFFERENCE, judge)}, shared)

    @classmethod
    def for_an_end(cls, game: Game) -> "Arena":
        """Looks for any way to end a match."""
        return cls([game], {hunt.ENDED: ("end", _ended)})

    def for_just(self, name: str) -> "Arena":
        """The same compiled games, to look for one of the things."""
        narrow = copy(self)
        narrow.sought = {code: each for code, each in self.sought.items() if each[0] == name}
        return narrow

    @cached_property
    def marked(self) -> list[Marked]:
        """Of a second game, only the lines that the first lacks are watched."""
        first, *others = map(internals.program, self.games)
        return [
            marks.mark(first, _is_watched),
            *(marks.mark(o, lambda s: _is_watched(s) and self.is_changed(s)) for o in others),
        ]

    def is_changed(self, site: Site) -> bool:
        """Whether a site is on a line that only one of two games has in effect."""
        return _line(site) in self._changed_lines

    @cached_property
    def _changed_lines(self) -> set[str]:
        lines = [set(map(_line, internals.program(game).sites)) for game in self.games]
        return lines[0] ^ lines[-1]

    def watched(self, index: int) -> Iterator[tuple[int, Site]]:
        """The sites of one of the games, in the order of their marks."""
        marked = self.marked[index]
        return ((number, marked.program.sites[number]) for number in marked.slots)

    def moves(self, engine: Engine, *, optimize: bool) -> list[Moves]:
        """Each game as it is compiled for hunts."""
        with self._compiling:
            key = engine, optimize and engine == "native"
            if key not in self._compiled:
                shop = Workshop.of(engine, *map(internals.program, self.games))
                self._compiled[key] = [
                    internals.runtime(game).moves_on(
                        shop.machine(marked.program, marked.probes, optimize=optimize)
                    )
                    for game, marked in zip(self.games, self.marked, strict=True)
                ]
            return self._compiled[key]


def _is_watched(site: Site) -> bool:
    """Not in a filter over a range: every number is tried, at great cost, whatever the play."""
    start = site.span.start
    return site.kind in _WATCHED and not any(
        each.start <= start < each.end for each in _range_filters(site.span.source)
    )


@lru_cache(maxsize=16)
def _range_filters(source: Source) -> list[Span]:
    filters = (node for node in nodes.walk(*parse(source).items) if isinstance(node, nodes.Where))
    return [each.condition.span for each in filters if isinstance(each.source, nodes.Range)]


def _ended(trace: Trace) -> Fault | None:
    is_over = not trace.crash and trace.states[-1].over
    return Fault(len(trace.moves), "end", "the match is over") if is_over else None


def _line(site: Site) -> str:
    text, start = site.span.source.text, site.span.start - site.span.column + 1
    end = text.find("\n", start)
    return " ".join(text[start : end if end >= 0 else len(text)].split())
