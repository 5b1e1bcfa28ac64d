"""Changes a ruleset in small ways, to see which changes its examples and invariants notice."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from typing import Final

from attrs import evolve, frozen

from trickrules.compiler.examples import options_of
from trickrules.compiler.pipeline import compile_game
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.errors import OptionError, RulesetError
from trickrules.explore import examples, setups
from trickrules.explore.guided.arena import Arena
from trickrules.explore.guided.campaign import Budget, Campaign, Effort
from trickrules.explore.setups import Options, Ruleset
from trickrules.rules.in_effect import is_on, switch
from trickrules.rules.sources import Sources
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Source
from trickrules.testing import _check, _diff, _mutations
from trickrules.testing._diff import Difference
from trickrules.testing._differences import is_same_code
from trickrules.testing._mutations import Edit

_PLAY_EFFORT: Final = Effort(fast=60_000, slow=6_000)
_DIFF_EFFORT: Final = Effort(fast=300_000, slow=30_000)
_LAWS_EFFORT: Final = 3_000
_SHRINK_EFFORT: Final = 20_000
_LIKELIEST: Final = 3


@frozen
class Mutant:
    """The ruleset with one small change, from `before` to `after`, that begins on `line`."""

    line: int
    before: str
    after: str
    caught_by: str | None
    """`example TITLE`, `invariant NAME`, `no-failure` if it fails in play, or else `None`."""
    difference: Difference | None = None
    """For a survivor, how it plays otherwise, if that was found. Its `example` catches it."""


@frozen
class Mutation:
    """What `mutate` found. A change that does not load is no mutant, and counts as `unloadable`.

    >>> import trickrules
    >>> from trickrules.testing import mutate
    >>> text = 'game G extends agram\\nplayers 2\\nreplace step deal: deal 2 to players'
    >>> found = mutate(trickrules.loads(text))
    >>> found.survivors[-1].after
    'replace step deal: deal 3 to players'
    """

    mutants: tuple[Mutant, ...]
    unloadable: int

    @property
    def survivors(self) -> tuple[Mutant, ...]:
        """The mutants that nothing notices, even those that seem to play just the same."""
        return tuple(mutant for mutant in self.mutants if mutant.caught_by is None)

    @property
    def percent(self) -> float:
        """The share of mutants that are caught; 100 if there are none."""
        count = len(self.mutants)
        return 100 * (count - len(self.survivors)) / count if count else 100.0


def mutate(
    game: Ruleset,
    /,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    lines: Container[int] | None = None,
    explain: bool = True,
) -> Mutation:
    """Try each small change to a ruleset's own text against its examples and invariants.

    `progress` is told how many changes have been tried, and how many there are. With `lines`, only
    changes that begin on them are tried. Without `explain`, no survivor's `difference` is looked
    for, which is much quicker. Raises `CheckFailed` if the ruleset fails as it stands, since every
    change would then seem caught.

    >>> import trickrules
    >>> from trickrules.testing import mutate
    >>> text = '''game G extends agram
    ... players 2
    ... replace step deal: deal 2 to players
    ... example "Two cards each": expect count(dealer.hand) == 2'''
    >>> mutate(trickrules.loads(text)).percent
    100.0
    """
    loaded = setups.as_game(game)
    search = _check.search(loaded, {}, seed, Budget(_PLAY_EFFORT.moves), _LAWS_EFFORT)
    if failures := (*_check.failed_examples(loaded), *search.failures.values()):
        raise _check.CheckFailed(failures)
    return mutate_sound(loaded, seed, progress, lines, explain=explain)


def mutate_sound(
    game: Game,
    seed: int,
    progress: Callable[[int, int], None] | None,
    lines: Container[int] | None = None,
    *,
    explain: bool = True,
    workers: int = 1,
) -> Mutation:
    trial, own = _Trial(game, seed, workers, explain=explain), internals.sources(game).files[0]
    edits = _mutations.edits(parse(own))
    if lines is not None:
        edits = [edit for edit in edits if trial.described(edit).line in lines]
    results = []
    for done, edit in enumerate(edits, 1):
        results.append(trial.run(edit))
        if progress:
            progress(done, len(edits))
    return Mutation(tuple(filter(None, results)), results.count(None))


class _Trial:
    def __init__(self, game: Game, seed: int, workers: int, *, explain: bool) -> None:
        self._workers = workers
        self._game, self._seed, self._explain = game, seed, explain
        self._own, *self._parents = internals.sources(game).files
        self._examples = examples.examples_of(internals.sources(game))
        self._groups = examples.by_options(self._examples)
        self._originals: dict[str, Game | None] = {}

    def run(self, edit: Edit) -> Mutant | None:
        files, base = self._changed(edit), switch(edit.variant) if edit.variant else {}
        mutant = self.described(edit)
        # Compiling is most of the cost, so a mutant that an example has played is known to load.
        caught, has_loaded = self._by_example(files, edit)
        if not has_loaded and not _loads(files, base):
            return None
        if caught:
            return evolve(mutant, caught_by=caught)
        pairs = [pair for pair in self._pairs(files, base) if not is_same_code(*pair)]
        if (caught := self._in_play(pairs)) or not self._explain or not pairs:
            return evolve(mutant, caught_by=caught)
        names = ("the ruleset", "the mutant")
        budget = Budget(_DIFF_EFFORT.moves, workers=self._workers)
        found = _diff.compare(pairs, self._seed, budget, names=names, shrink_effort=_SHRINK_EFFORT)
        return evolve(mutant, difference=found.difference)

    def _changed(self, edit: Edit) -> Sources:
        """The changed files. The examples are left out, as they have been parsed already."""
        blanks = [
            (each.span.start, each.span.end, "\n" * each.span.text.count("\n"))
            for each in self._examples
        ]
        text = self._own.text
        for start, end, new in sorted([*blanks, (edit.start, edit.end, edit.text)], reverse=True):
            text = text[:start] + new + text[end:]
        return evolve(
            internals.sources(self._game), files=(Source(self._own.name, text), *self._parents)
        )

    def described(self, edit: Edit) -> Mutant:
        text = self._own.text
        head = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
        tail = text[edit.end :].partition("\n")[0]
        before, after = (
            " ".join((head + middle + tail).split())
            for middle in (text[edit.start : edit.end], edit.text)
        )
        return Mutant(text.count("\n", 0, edit.start) + 1, before, after, None)

    def _by_example(self, files: Sources, edit: Edit) -> tuple[str | None, bool]:
        """The example that fails, and whether the mutant was seen to load."""

        def is_off(group: list[nodes.Example]) -> bool:
            original = self._original(options_of(group[0]))
            return bool(edit.variant and original and not is_on(edit.variant, original.options))

        groups = [group for group in self._groups if not is_off(group)]
        # Examples cost more to compile than the game, so the likeliest few are tried alone first.
        first = groups[0] if groups and len(groups[0]) > 2 * _LIKELIEST else []
        batches = [first[:_LIKELIEST], first[_LIKELIEST:], *groups[1:]] if first else groups
        for batch in batches:
            try:
                game = examples.game_for(files, options_of(batch[0]), batch)
            except (RulesetError, OptionError):
                return f"example {batch[0].title.text}", False
            for example in batch:
                if examples.run_example(game, example):
                    self._promote(example)
                    return f"example {example.title.text}", True
        return None, bool(batches)

    def _promote(self, example: nodes.Example) -> None:
        """Neighbouring changes tend to fall to the same example, so it goes first."""
        for group in self._groups:
            group.sort(key=lambda each: each is not example)
        self._groups.sort(key=lambda group: group[0] is not example)

    def _original(self, options: Options) -> Game | None:
        key = repr(sorted(options.items()))
        if key not in self._originals:
            self._originals[key] = setups.variation(self._game, options)
        return self._originals[key]

    def _pairs(self, files: Sources, base: Options) -> Iterator[tuple[Game, Game]]:
        """The ruleset beside the mutant, at each table size and with each variant."""
        for options in setups.Plan.of(self._original({}) or self._game, base).singles():
            with suppress(RulesetError, OptionError):
                if original := self._original(options):
                    yield original, Game(files, compile_game(files, options))

    def _in_play(self, pairs: list[tuple[Game, Game]]) -> str | None:
        campaign = Campaign(self._seed, Budget(_PLAY_EFFORT.moves, workers=self._workers))
        found = campaign.first(Arena.for_faults(mutant) for _, mutant in pairs)
        return found.name if found else None


def _loads(files: Sources, options: Options) -> bool:
    try:
        compile_game(files, options)
    except (RulesetError, OptionError):
        return False
    return True
