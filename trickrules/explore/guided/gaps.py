"""What play never reached, in the words of the ruleset."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Final

from attrs import Factory, define, frozen

from trickrules.backends.routines import Ints
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.corpus import GROUP
from trickrules.explore.guided.marks import LEVEL, PASSED_BY, RAN
from trickrules.ir.program import Site
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Source, Span

_EQUAL: Final = 1 << LEVEL
_LESS: Final = _EQUAL - 1
_HOLDS: Final = {
    # The compiler turns `a > b` into `b < a`.
    **dict.fromkeys(("<", ">"), _LESS),
    **dict.fromkeys(("<=", ">="), _LESS | _EQUAL),
    "==": _EQUAL,
    "!=": ~_EQUAL,
}


@frozen
class Gap:
    span: Span
    what: str


@define
class Reach:
    """The marks of each site that was compiled, over any number of setups."""

    marks: dict[tuple[str, Span], int] = Factory(dict)
    comparisons: dict[Site, None] = Factory(dict)

    def note(self, arena: Arena, leader: int, hits: Ints) -> None:
        group = 0
        for index in [leader, 1 - leader][: len(arena.games)]:
            for number, site in arena.watched(index):
                bits = sum(1 << bucket for bucket in range(GROUP) if hits[group * GROUP + bucket])
                group += 1
                if site.kind in ("comparison", "boundary"):
                    self.comparisons[site] = None
                elif site.kind == "statement" and number not in arena.marked[index].branches:
                    # An option has settled this branch, so no match could pass it by.
                    self.marks["settled", site.span] = 1
                self.marks[site.kind, site.span] = self.of(site.kind, site.span) | bits

    def add(self, other: "Reach") -> None:
        self.comparisons |= other.comparisons
        for key, bits in other.marks.items():
            self.marks[key] = self.marks.get(key, 0) | bits

    def of(self, kind: str, span: Span) -> int:
        return self.marks.get((kind, span), 0)

    def has(self, kind: str, span: Span) -> bool:
        """Whether a statement ran, a move was chosen or a rule refused one."""
        return bool(self.of(kind, span) >> RAN & 1)

    def has_passed(self, node: nodes.If) -> bool:
        """Whether none of the conditions held, at some time."""
        last = node.arms[-1].body[0].span
        is_left_out = ("statement", last) not in self.marks and self.has("statement", node.span)
        return is_left_out or bool(self.of("statement", last) >> PASSED_BY & 1)

    def gaps(self) -> list[Gap]:
        """What lies inside a branch that was never taken is not listed again."""
        sources = dict.fromkeys(span.source for _, span in self.marks)
        found = {gap.span: gap for source in sources for gap in self._branches(source)}
        for gap in self._boundaries():
            found.setdefault(gap.span, gap)
        order = {source: index for index, source in enumerate(sources)}
        return sorted(found.values(), key=lambda gap: (order[gap.span.source], gap.span.start))

    def _is_missed(self, kind: str, span: Span) -> bool:
        return (kind, span) in self.marks and not self.has(kind, span)

    def _branches(self, source: Source) -> Iterator[Gap]:
        dead: list[Span] = []
        for node in nodes.walk(
            *(i for i in parse(source).items if not isinstance(i, nodes.Example))
        ):
            if any(span.start <= node.span.start < span.end for span in dead):
                continue
            if self._is_missed("statement", node.span):
                dead.append(node.span)
            elif isinstance(node, nodes.Rule | nodes.Require) and self._is_missed(
                "rule", node.span
            ):
                yield Gap(node.span, f"`{node.name.text}` never refused a move")
            elif isinstance(node, nodes.May) and self._is_missed("offer", node.span):
                dead.append(node.span)
                yield Gap(node.span, f"nobody ever chose `{node.verb.text}`")
            elif isinstance(node, nodes.If) and self.has("statement", node.span):
                yield from self._arms(node)
            elif isinstance(node, nodes.For | nodes.While | nodes.Repeat) and (
                self._is_missed("statement", node.body[0].span)
            ):
                yield Gap(node.span, "the body of this loop never ran")

    def _arms(self, node: nodes.If) -> Iterator[Gap]:
        for arm in node.arms:
            condition, first = arm.condition.span, arm.body[0].span
            if self._is_missed("statement", first) and self.of("statement", first):
                yield Gap(condition, f"{_quoted(condition)} never held")
            elif self.of("statement", first) == 1 << RAN and not self.of("settled", first):
                yield Gap(condition, f"{_quoted(condition)} always held")

    def _boundaries(self) -> Iterator[Gap]:
        """An invariant is meant to hold always, so its comparisons are no gaps."""
        invariants = [
            node.span
            for source in {site.span.source for site in self.comparisons}
            for node in nodes.walk(*parse(source).items)
            if isinstance(node, nodes.Invariant)
        ]
        for site in self.comparisons:
            span, bits = site.span, self.of(site.kind, site.span)
            inside = (i.source == span.source and i.start <= span.start < i.end for i in invariants)
            if not bits or any(inside):
                continue
            if not bits & _HOLDS[site.name]:
                yield Gap(span, f"{_quoted(span)} never held")
            elif not bits & ~_HOLDS[site.name]:
                yield Gap(span, f"{_quoted(span)} always held")
            elif site.kind == "boundary" and not bits & _EQUAL:
                yield Gap(span, f"the two sides of {_quoted(span)} were never equal")


def _quoted(span: Span) -> str:
    """Longer than an excerpt, which would often lose the operator."""
    return f"`{shorten(span.text, 80, placeholder=' ...')}`"
