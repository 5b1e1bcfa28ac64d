"""From a game's files and options to its program, with every error that they hold."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from attrs import frozen

from trickrules import _limits
from trickrules.compiler.examples import options_of
from trickrules.compiler.lowering import lower
from trickrules.compiler.model import Model
from trickrules.diagnostics import Diagnostic, Hint, Mend, closest
from trickrules.errors import OptionError, RulesetError
from trickrules.ir.program import Program
from trickrules.rules import inheritance, options, patches
from trickrules.rules.in_effect import OptionValue, Rules, is_on, switch, variant_key
from trickrules.rules.report import ErrorLog, in_order
from trickrules.rules.sources import Sources, is_bundled
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

_MOST_RECHECKS = 24


@frozen(eq=False)
class Compiled:
    rules: Rules
    program: Program


def compile_game(
    sources: Sources,
    given: Mapping[str, object],
    examples: Sequence[nodes.Example] = (),
    model: Model | None = None,
) -> Compiled:
    """Compile the rules in effect for some options, with probes for some examples.

    What is learnt about the text goes into the `model`, if there is one.
    """
    return _compile(sources, given, examples, mix_freely=False, model=model)


def compile_whole(
    sources: Sources, given: Mapping[str, object], model: Model | None = None
) -> Compiled:
    """As `compile_game`, but mistakes in examples and in variants that are off count too."""
    try:
        compiled = compile_game(sources, given, model=model)
    except RulesetError as error:
        raise RulesetError(all_errors(sources, error.diagnostics)) from None
    if errors := all_errors(sources, ()):
        raise RulesetError(errors)
    return compiled


def all_errors(sources: Sources, own: Sequence[Diagnostic]) -> list[Diagnostic]:
    """The errors of `compile_whole`, from those of `compile_game`."""
    further = () if any(found.code == "limit" for found in own) else _dormant_errors(sources)
    places = {_place(found) for found in own}
    return in_order([*own, *(found for found in further if _place(found) not in places)])


def variant_setups(sources: Sources) -> list[dict[str, OptionValue]]:
    """For each variant, the options that switch it the other way from the plain game."""
    try:
        plain = patches.resolve(sources, {}, ErrorLog())
    except RulesetError:
        return []
    options.choose(plain, {})
    return [
        switch(key) if variant.value else {key: not plain.values.get(key)}
        for key, variant in plain.variants.items()
    ]


def _compile(
    sources: Sources,
    given: Mapping[str, object],
    examples: Sequence[nodes.Example],
    *,
    mix_freely: bool,
    model: Model | None = None,
) -> Compiled:
    def attempt(left_out: Collection[Span], model: Model | None = None) -> Compiled:
        report = ErrorLog()
        rules = patches.resolve(sources, given, report, mix_freely=mix_freely)
        if left_out:
            inheritance.trim(rules, left_out)
        return _lowered(rules, given, report, examples, model)

    def compiles(left_out: Collection[Span]) -> bool:
        try:
            attempt(left_out)
        except RulesetError:
            return False
        return True

    try:
        return attempt((), model)
    except RulesetError as error:
        if len(sources.files) == 1 or any(found.code == "limit" for found in error.diagnostics):
            raise
        report = ErrorLog()
        rules = patches.resolve(sources, given, report, mix_freely=mix_freely)
        trimmings = [] if report.count else inheritance.trimmings(sources, rules)
        if not trimmings or not compiles(trimmings):
            raise
    # Only a parent's trimmings are at fault. Put back each one that can stay.
    spoilt = set(trimmings)
    for span in trimmings:
        if compiles(spoilt - {span}):
            spoilt.remove(span)
    return attempt(spoilt, model)


def _lowered(
    rules: Rules,
    given: Mapping[str, object],
    report: ErrorLog,
    examples: Sequence[nodes.Example],
    model: Model | None,
) -> Compiled:
    try:
        options.choose(rules, given)
    except OptionError:
        report.raise_errors()
        raise
    try:
        return Compiled(rules, lower(rules, report, examples, model))
    except RecursionError:
        hint = "keep some of its parts in a `let` or a `var`"
        report.fatal(rules.header.span, "limit", "an expression is nested too deeply", hint)


@lru_cache(maxsize=32)
def _dormant_errors(sources: Sources) -> tuple[Diagnostic, ...]:
    """The mistakes in a file's own variants and examples.

    One pass with every variant on finds the suspects. Since that mix may be one that nobody would
    play, each suspect is then compiled as it is meant to be, and only what fails again counts.
    """
    source = sources.files[0]
    if is_bundled(source):
        return ()
    items = parse(source).items
    variants = [item for item in items if isinstance(item, nodes.Variant)]
    examples = [item for item in items if isinstance(item, nodes.Example)]
    if not variants and not examples:
        return ()
    errors = _wrong_options(sources, examples)
    suspects = [
        found
        for everything in _all_on(variants)
        for found in _errors(sources, everything, examples, mix_freely=True)
    ]
    trials: dict[tuple[tuple[str, object], ...], list[nodes.Example]] = {}
    for item in items:
        if any(within(found, item) for found in suspects):
            if isinstance(item, nodes.Variant):
                trials.setdefault(tuple(switch(variant_key(item)).items()), [])
            elif isinstance(item, nodes.Example):
                trials.setdefault(tuple(sorted(options_of(item).items())), []).append(item)
    places = {_place(found) for found in suspects}
    for given, checked in list(trials.items())[:_MOST_RECHECKS]:
        owners = [
            *checked,
            *(variant for variant in variants if is_on(variant_key(variant), dict(given))),
        ]
        errors += [
            found
            for found in _errors(sources, dict(given), checked, mix_freely=False)
            if _place(found) in places and any(within(found, owner) for owner in owners)
        ]
    return tuple(in_order(errors))


def _all_on(variants: list[nodes.Variant]) -> Iterator[dict[str, OptionValue]]:
    """As few sets of options as have each variant on in one. An option has one value at a time."""
    values: dict[str, list[OptionValue]] = {}
    for variant in variants:
        for name, value in switch(variant_key(variant)).items():
            if value not in values.setdefault(name, []):
                values[name].append(value)
    for index in range(min(max(map(len, values.values()), default=1), _limits.SYMBOLS)):
        yield {name: own[index % len(own)] for name, own in values.items()}


def _wrong_options(sources: Sources, examples: list[nodes.Example]) -> list[Diagnostic]:
    errors = []
    try:
        rules = patches.resolve(sources, {}, ErrorLog())
    except RulesetError:
        return []
    for example in examples:
        try:
            options.choose(rules, options_of(example))
        except OptionError as error:
            given = [line for line in example.lines if isinstance(line, nodes.With)]
            known = ["players", *rules.options]
            mends = (
                Mend(word, (name.span.start, name.span.end))
                for name in (line.name for line in given)
                if name.text not in known and (word := closest(name.text, known))
            )
            hint = Hint("change this `with` line", *mends)
            errors.append(given[0].span.diagnostic("bad-example", str(error), hint))
    return errors


def _errors(
    sources: Sources,
    given: Mapping[str, object],
    examples: Sequence[nodes.Example],
    *,
    mix_freely: bool,
) -> tuple[Diagnostic, ...]:
    try:
        _compile(sources, given, examples, mix_freely=mix_freely)
    except RulesetError as error:
        return error.diagnostics
    except OptionError:
        pass
    return ()


def within(found: Diagnostic, item: nodes.Node) -> bool:
    span = item.span
    last_line = span.line + span.text.rstrip().count("\n")
    return found.file == span.source.name and span.line <= found.line <= last_line


def _place(found: Diagnostic) -> tuple[str, int, int]:
    return found.file, found.line, found.column
