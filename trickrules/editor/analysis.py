"""Compiles a file that is being written, in as many setups as it takes to reach all of its text."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property

from attrs import evolve, field, frozen

from trickrules.compiler.examples import options_of
from trickrules.compiler.model import Model
from trickrules.compiler.pipeline import Compiled, all_errors, compile_game, variant_setups, within
from trickrules.diagnostics import Diagnostic
from trickrules.errors import OptionError, RulesetError
from trickrules.ir.pack import Pack
from trickrules.rules.in_effect import switch, variant_key
from trickrules.rules.sources import Sources, from_text, is_part
from trickrules.syntax import nodes, parse, parse_tolerantly
from trickrules.syntax.source import Source, Span


@frozen(eq=False)
class Run:
    """What one setup gave. The model holds what was understood, even if there were errors."""

    options: Mapping[str, object]
    model: Model
    compiled: Compiled | None = None
    errors: tuple[Diagnostic, ...] = ()


@frozen(slots=False)
class Analysis:
    """All is worked out when it is first asked for, so that errors need not wait for the rest."""

    own: Sources
    """The file, and those that it names."""
    game: Sources
    """The same, or for a part, a game that uses it if there is one."""
    unloadable: tuple[Diagnostic, ...] = ()
    """Why the files that it names could not be had. `own` is then the file alone."""
    _variants: dict[int, Run] = field(factory=dict, init=False, eq=False)

    @property
    def source(self) -> Source:
        return self.own.files[0]

    @property
    def files(self) -> list[Source]:
        return [*(deck for _, deck in self.game.decks), *self.game.in_order]

    @cached_property
    def unreadable(self) -> tuple[Diagnostic, ...]:
        """The errors that leave some text out. Whatever the compiler adds may be due to them."""
        found = (error for file in self.game.in_order for error in parse_tolerantly(file)[1])
        return (*found, *self.unloadable)

    @property
    def is_playable(self) -> bool:
        """Whether the compiler's errors count: a part needs the game that it is written for."""
        return not self.unreadable and not is_part(parse(self.game.files[0]))

    @cached_property
    def plain(self) -> Run:
        """With the default options, and without the examples."""
        return self._run({})

    @cached_property
    def errors(self) -> tuple[Diagnostic, ...]:
        """Those that `load` gives."""
        own = self.plain.errors
        return tuple(all_errors(self.game, own)) if self.is_playable else own

    def variants(self) -> Iterator[Run]:
        """With each variant switched. A caller may stop between two, and later go on from there."""
        for index, options in enumerate(variant_setups(self.game)):
            if index not in self._variants:
                self._variants[index] = self._run(options)
            yield self._variants[index]

    @cached_property
    def models(self) -> list[Model]:
        """The plain game's comes first."""
        found = [self.plain.model, *(run.model for run in self.variants())]
        items = parse(self.game.files[0]).items
        if examples := [item for item in items if isinstance(item, nodes.Example)]:
            found.append(_learn(self.game, {}, examples, Model()))
        if self.game != self.own or self.plain.model.pack is None:
            hosted = _hosted(self.own)
            found += (_learn(hosted, each, [], Model()) for each in ({}, *variant_setups(hosted)))
        return found

    @property
    def pack(self) -> Pack | None:
        return self.plain.model.pack

    def alone(self, offset: int) -> tuple[Span, list[Diagnostic]] | None:
        """The example or variant at a place, with its errors. `errors` is slower to reach them."""
        item, examples, options = self._setup_at(offset)
        if not self.is_playable or not isinstance(item, nodes.Example | nodes.Variant):
            return None
        try:
            compile_game(self.game, options_of(examples[0]) if examples else options, examples)
        except OptionError:
            return None
        except RulesetError as error:
            is_own = all(within(found, item) for found in error.diagnostics)
            return (item.span, list(error.diagnostics)) if is_own else None
        return item.span, []

    def ask(self, span: Span) -> Model | None:
        """A model with the names that can stand in a place, if any setup compiles that place."""
        for sources, options, examples in self._reaching(span):
            model = _learn(sources, options, examples, Model(asked=span))
            if model.fitting is not None:
                return model
        return None

    def _reaching(
        self, span: Span
    ) -> Iterator[tuple[Sources, Mapping[str, object], list[nodes.Example]]]:
        _, examples, options = self._setup_at(span.start)
        if examples:
            yield self.game, options_of(examples[0]), examples
        yield self.game, options, examples
        yield _hosted(self.own), options, examples
        # A variant that is on by default may have replaced the text.
        yield from ((self.game, each, examples) for each in variant_setups(self.game))

    def _setup_at(
        self, offset: int
    ) -> tuple[nodes.Node | None, list[nodes.Example], Mapping[str, object]]:
        """The item at a place, and the examples and the variant's options that it needs."""
        item = next((i for i in parse(self.source).items if holds(i.span, offset)), None)
        examples = [item] if isinstance(item, nodes.Example) else []
        return item, examples, switch(variant_key(item)) if isinstance(item, nodes.Variant) else {}

    def _run(self, options: Mapping[str, object]) -> Run:
        model = Model()
        try:
            return Run(options, model, compile_game(self.game, options, model=model))
        except RulesetError as error:
            return Run(options, model, errors=error.diagnostics)
        except OptionError:
            # Nobody can choose these options together.
            return Run(options, model)


def holds(span: Span, offset: int) -> bool:
    """Whether a cursor is in a span, or at either end."""
    return span.start <= offset <= span.end


def _learn(
    sources: Sources, options: Mapping[str, object], examples: list[nodes.Example], model: Model
) -> Model:
    with suppress(OptionError, RulesetError):
        compile_game(sources, options, examples, model)
    return model


def _hosted(own: Sources) -> Sources:
    """A file on top of a bare game, so that one with no deck or table still gets compiled."""
    host = _bare_game()
    parts = tuple(evolve(part, after=part.after + 1) for part in own.parts)
    return Sources((*own.files, *host.files), (*own.decks, *host.decks), parts)


@cache
def _bare_game() -> Sources:
    return from_text("game Bare\nplayers 4\ndeck french\n")
