"""Finds the names that a ruleset declares and nothing uses, whichever variants are on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Final

from attrs import fields

from trickrules.compiler.model import Model
from trickrules.compiler.pipeline import compile_game, variant_setups
from trickrules.diagnostics import Diagnostic
from trickrules.errors import OptionError, RulesetError
from trickrules.rules.in_effect import Declaration
from trickrules.rules.sources import Sources
from trickrules.syntax import blanks, nodes, parse
from trickrules.syntax.source import Span

_KINDS: Final[Mapping[type, str]] = {
    nodes.Option: "option",
    nodes.Pile: "pile",
    nodes.Pot: "pot",
    nodes.Define: "define",
    nodes.Procedure: "procedure",
    nodes.Table: "table",
    nodes.Choice: "choice",
    nodes.Variable: "variable",
    nodes.Variant: "variant",
}
_DECLARED: Final = {*_KINDS.values(), "symbol"}


def unused_names(files: Sources, models: Sequence[Model] = ()) -> Iterator[Diagnostic]:
    """Setting a variable counts as using it, since a program may read it from the state.

    Some text is never compiled, such as a step that a child replaces. A word there counts as a use
    of whatever is spelt like it, so that no warning is false. A caller that has compiled the
    ruleset already can pass its `models`.
    """
    trees = [parse(source) for source in files.in_order]
    # A part serves many games, so one game need not use all of it.
    everything = list(nodes.walk(*map(parse, reversed(files.files))))
    symbols = [pair for model in models or _models(files, trees) for pair in model.symbols.items()]
    resolved = {span for span, _ in symbols}

    def unresolved(*roots: nodes.Node) -> set[str]:
        return {word.text for word in _words(*roots) if word.span not in resolved}

    used = unresolved(*trees) | {s.name for _, s in symbols if s.role in _DECLARED}
    used |= {
        node.name.text for node in everything if isinstance(node, nodes.Variant) and node.items
    }
    # A choice also serves by ordering its members and by holding their tables.
    used |= {
        node.name.text
        for node in everything
        if isinstance(node, nodes.Choice)
        and used & {word.text for word in (*node.members, *(t.name for t in node.tables))}
    }
    for kind, name in _declarations(everything):
        if name.text not in used and not name.text.startswith("_"):
            used.add(name.text)  # One warning is enough for a name that a patch declares again.
            hint = "give it a body, or test it in a rule" if kind == "variant" else "remove it"
            yield _warning(f"nothing uses the {kind} `{name.text}`", name.span, hint)
    assigned = {node.target.span for node in everything if isinstance(node, nodes.Assign)}
    read = {symbol.declared_at for span, symbol in symbols if span not in assigned}
    for kind, name, owner in _locals(everything):
        if not (name.span in read or name.text.startswith("_") or name.text in unresolved(owner)):
            yield _warning(f"nothing reads the {kind} `{name.text}`", name.span, "remove it")


def _warning(message: str, span: Span, hint: str) -> Diagnostic:
    return span.diagnostic("unused-name", message, hint, "warning")


def _models(files: Sources, trees: list[nodes.Ruleset]) -> Iterator[Model]:
    """One for the plain game, and one for each variant switched the other way."""
    examples = [item for item in trees[-1].items if isinstance(item, nodes.Example)]
    for setup in ({}, *variant_setups(files)):
        model = Model()
        # Other checks report the errors, and the model keeps what was resolved despite them.
        with suppress(OptionError, RulesetError):
            compile_game(files, setup, examples, model)
        yield model


def _declarations(everything: list[nodes.Node]) -> Iterator[tuple[str, nodes.Name]]:
    for node in everything:
        # A display is there for tables to read.
        if type(node) in _KINDS and isinstance(node, Declaration | nodes.Option | nodes.Variant):
            yield _KINDS[type(node)], node.name
        if isinstance(node, nodes.Variable):
            yield from (("symbol", symbol) for symbol in node.symbols)


def _locals(everything: list[nodes.Node]) -> Iterator[tuple[str, nodes.Name, nodes.Node]]:
    """Each parameter and `let`, with the `define`, step or move of a trick that holds it."""
    in_asks = {
        may.span for node in everything if isinstance(node, nodes.Ask) for may in node.choices
    }
    for node in everything:
        if isinstance(node, nodes.Define | nodes.Procedure):
            yield from (("parameter", name, node) for name in node.parameters)
        if isinstance(node, nodes.Step | nodes.Procedure | nodes.May) and node.span not in in_asks:
            yield from (
                ("value", n.name, node) for n in nodes.walk(node) if isinstance(n, nodes.Let)
            )


def _words(*roots: nodes.Node) -> Iterator[nodes.Name]:
    """The names in expressions, as opposed to those that label a step, a rule or a move."""
    values = list(blanks.inside(*roots))
    yield from (each for each in values if isinstance(each, nodes.Name))
    for node in nodes.walk(*roots, *values):
        if isinstance(node, nodes.Attribute | nodes.Call | nodes.Do):
            yield node.function if isinstance(node, nodes.Call) else node.name
        kind: type = type(node)
        for name in _expression_fields(kind):
            value = getattr(node, name)
            held = value if isinstance(value, tuple) else (value,)
            yield from (each for each in held if isinstance(each, nodes.Name))


@cache
def _expression_fields(kind: type[nodes.Node]) -> tuple[str, ...]:
    return tuple(part.name for part in fields(kind) if "Expression" in str(part.type))
