"""The tests that the pytest plugin makes of a ruleset."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import pytest

from trickrules.diagnostics import Diagnostic, printable
from trickrules.engine import internals
from trickrules.engine.game import Game, load
from trickrules.errors import RulesetError
from trickrules.explore import examples
from trickrules.explore.guided.campaign import Budget
from trickrules.rules.sources import is_part
from trickrules.syntax import decode, nodes, parse
from trickrules.testing import _check
from trickrules.testing._check import CheckFailed, Failure


class RulesetFile(pytest.File):
    """One test for each example and invariant, and one for the laws. They share their work."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            if self._is_a_part():
                return
            game = self._game
        except RulesetError as error:
            # As a test and not a collection error, so that the project's other tests still run.
            failures = [Failure("loading", found) for found in error.diagnostics]
            yield self._item("loading", error.diagnostics[0].line, lambda: failures)
            return
        own = examples.examples_of(internals.sources(game))
        names = _selectable([f"example {example.title.text}" for example in own])
        for example, name in zip(own, names, strict=True):
            yield self._item(name, example.span.line, partial(self._example, example))
        for name, line in self._invariants.items():
            yield self._item(name, line, partial(self._invariant, name))
        yield self._item("laws", internals.rules(game).header.span.line, self._laws)

    def _item(self, name: str, line: int, run: Callable[[], list[Failure]]) -> pytest.Item:
        return RulesetItem.from_parent(self, name=printable(name), line=line, run=run)

    def _is_a_part(self) -> bool:
        """A part or a deck is tested through the games that use it."""
        try:
            ruleset = parse(decode(self.path.read_bytes(), str(self.path)))
        except OSError:
            return False
        return is_part(ruleset)

    @cached_property
    def _game(self) -> Game:
        return load(self.path)

    @cached_property
    def _invariants(self) -> dict[str, int]:
        """The line of each invariant, those of variants too. An inherited one gets the header's."""
        rules, own = internals.rules(self._game), internals.sources(self._game).files[0]
        found = nodes.walk(*rules.invariants, *rules.variants.values())
        lines = {}
        for node in found:
            if isinstance(node, nodes.Invariant):
                span = node.span if node.span.source == own else rules.header.span
                lines[f"invariant {node.name.text}"] = span.line
        return lines

    @cached_property
    def _results(self) -> dict[int, Diagnostic | None]:
        return {
            each.span.start: found
            for each, found in examples.run_examples(internals.sources(self._game))
        }

    @cached_property
    def _search(self) -> _check.Search:
        option = self.config.getoption
        budget = Budget(max(option("trickrules_effort") or _check.EFFORT.moves, 1))
        return _check.search(self._game, {}, option("trickrules_seed"), budget)

    def _example(self, example: nodes.Example) -> list[Failure]:
        found = self._results[example.span.start]
        return [Failure(f"example {example.title.text}", found)] if found else []

    def _invariant(self, name: str) -> list[Failure]:
        return [failure for key, failure in self._search.failures.items() if key == name]

    def _laws(self) -> list[Failure]:
        return [f for name, f in self._search.failures.items() if name not in self._invariants]


class RulesetItem(pytest.Item):
    def __init__(self, *, line: int, run: Callable[[], list[Failure]], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._line, self._run = line, run

    def runtest(self) -> None:
        if failures := self._run():
            raise CheckFailed(tuple(failures))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(error := excinfo.value, CheckFailed):
            return super().repr_failure(excinfo, style)
        first = error.failures[0]
        # Editors and CI annotators look for `file:line:`, as pytest's own failures end with.
        place = printable(
            f"{first.diagnostic.file}:{first.diagnostic.line}: {first.diagnostic.code}"
        )
        again = f" Repeat it with --trickrules-seed={first.seed}." if first.example else ""
        return f"{error}{again}\n\n{place}"

    def reportinfo(self) -> tuple[Path, int, str]:
        # Under -v, pytest prints each dot as `::` if the node id ends in this heading.
        heading = f"{printable(self.path.name)}: {self.name}" if "." in self.name else self.name
        return self.path, self._line - 1, heading


def _selectable(titles: Sequence[str]) -> list[str]:
    """A different name for each, which pytest reads back whole from a command line."""
    seen: Counter[str] = Counter()
    wanted = []
    for title in titles:
        seen[title] += 1
        wanted.append(printable(title) + f" ({seen[title]})" * (seen[title] > 1))
    # A name that must change takes none that another example has a right to.
    reserved, names = set(wanted), dict[str, None]()
    for name in wanted:
        # pytest splits at every `::` before the first bracket.
        head, bracket, tail = name.partition("[")
        whole = re.sub(":(?=:)", ": ", head) + bracket + tail
        choices = chain([whole], (f"{whole} ({number})" for number in count(2)))
        free = (c for c in choices if c not in names and (c == name or c not in reserved))
        names[next(free)] = None
    return list(names)
