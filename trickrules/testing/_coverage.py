"""Which parts of a ruleset its examples reach."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final, Literal, TypeAlias

from attrs import frozen

from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.errors import RulesetError
from trickrules.explore import examples, setups
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign, Effort
from trickrules.explore.guided.gaps import Reach
from trickrules.explore.setups import Options, Ruleset
from trickrules.explore.watching import Watch
from trickrules.rules.sources import Sources
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

Hits: TypeAlias = Counter[tuple[str, int]]
"""How often each site was reached, by its kind and its offset in the ruleset's own file."""

_PLAY_EFFORT: Final = Effort(fast=300_000, slow=20_000)


@frozen
class Part:
    """Something on one line of a ruleset that an example can bring about."""

    line: int
    kind: Literal["rule", "branch", "move", "statement"]
    goal: str
    """Such as "the rule `head` refuses a card"."""
    in_examples: bool
    in_play: bool
    """Whether an example or the guided search reached it. If neither did, it may be dead."""


@frozen
class Coverage:
    """What `coverage` found. Lines that a ruleset inherits are its parent's to cover.

    >>> import trickrules
    >>> from trickrules.testing import coverage
    >>> found = coverage(trickrules.loads('game G extends agram\\nreplace step play: play trick'))
    >>> found.percent, found.missed[0].line, found.missed[0].in_play
    (0.0, 2, True)
    """

    parts: tuple[Part, ...]

    @property
    def missed(self) -> tuple[Part, ...]:
        """The parts that no example reaches."""
        return tuple(part for part in self.parts if not part.in_examples)

    @property
    def lines(self) -> dict[int, bool]:
        """Each line that has a part, and whether examples reach all of its parts."""
        missed = {part.line for part in self.missed}
        return {part.line: part.line not in missed for part in self.parts}

    @property
    def percent(self) -> float:
        """The share of `lines` that are covered; 100 if there are none."""
        lines = self.lines
        return 100 * sum(lines.values()) / len(lines) if lines else 100.0


def coverage(game: Ruleset, /, *, seed: int = 0) -> Coverage:
    """Which rules narrowed, branches were taken and moves were made in a ruleset's examples.

    >>> from trickrules.testing import coverage
    >>> coverage("agram").parts[0].goal
    '`follow_suit` refuses a card'
    """
    loaded = setups.as_game(game)
    files = internals.sources(loaded)
    in_examples = _Counted(_in_examples(files))
    items = parse(files.files[0]).items
    goals = list(_goals(items, in_examples))
    complete = all(reached for *_, reached in goals)
    in_play = goals if complete else _goals(items, _played(loaded, seed))
    parts = (
        Part(line, kind, goal, reached, reached or played)
        for (line, kind, goal, reached), (*_, played) in zip(goals, in_play, strict=True)
    )
    return Coverage(tuple(sorted(parts, key=lambda part: part.line)))


def _in_examples(files: Sources) -> Hits:
    watches: list[Watch] = []

    def build(files: Sources, options: Options, group: Sequence[nodes.Example]) -> Game:
        watches.append(Watch(files, options, group))
        return watches[-1].game

    list(examples.run_examples(files, build=build))
    return sum(map(_hits, watches), Counter())


def _played(game: Game, seed: int) -> Reach:
    games = []
    for options in setups.Plan.of(game, {}).singles():
        with suppress(RulesetError):
            games.append(setups.variation(game, options))
    campaign = Campaign(seed, Budget(_PLAY_EFFORT.moves))
    return campaign.explore(Arena([each], {}) for each in games if each)


def _hits(watch: Watch) -> Hits:
    hits: Hits = Counter()
    for index, count in watch.counts.items():
        if (site := watch.sites[index]).span.source == internals.sources(watch.game).files[0]:
            hits[site.kind, site.span.start] += count
    return hits


_Goal: TypeAlias = tuple[int, Literal["rule", "branch", "move", "statement"], str, bool]


@frozen
class _Counted:
    """Answers from `Hits` what `Reach` answers for the guided search."""

    hits: Hits

    def has(self, kind: str, span: Span) -> bool:
        return self.hits[kind, span.start] > 0

    def has_passed(self, node: nodes.If) -> bool:
        taken = sum(self.hits["statement", arm.body[0].span.start] for arm in node.arms)
        return self.hits["statement", node.span.start] > taken


def _goals(items: tuple[nodes.Item, ...], play: _Counted | Reach) -> Iterator[_Goal]:
    for node in nodes.walk(*(item for item in items if not isinstance(item, nodes.Example))):
        line = node.span.line
        if isinstance(node, nodes.Rule | nodes.Require):
            what = "a card" if isinstance(node, nodes.Rule) else "a move"
            yield line, "rule", f"`{node.name.text}` refuses {what}", play.has("rule", node.span)
        elif isinstance(node, nodes.May):
            yield line, "move", f"a player chooses `{node.verb.text}`", play.has("offer", node.span)
        elif isinstance(node, nodes.If):
            for arm in node.arms:
                line = arm.condition.span.line
                yield line, "branch", "the condition holds", play.has("statement", arm.body[0].span)
            yield line, "branch", "the condition does not hold", play.has_passed(node)
        elif isinstance(node, nodes.Statement):
            yield line, "statement", "the statement runs", play.has("statement", node.span)
