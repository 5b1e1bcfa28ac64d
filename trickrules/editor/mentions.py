"""Every name in a game's files, with the thing that it names.

The compiler's model says what each name in an expression means. The tree alone shows the rest:
what a line declares, and the steps, rules and verbs, which have no scopes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, Literal, TypeAlias

from attrs import evolve, field, frozen

from trickrules.compiler.built_ins import BUILT_INS
from trickrules.compiler.expressions.functions import FUNCTIONS
from trickrules.compiler.model import Symbol
from trickrules.editor.analysis import Analysis, holds
from trickrules.ir import types
from trickrules.ir.pack import Pack
from trickrules.rules.in_effect import Declaration
from trickrules.syntax import blanks, nodes, parse
from trickrules.syntax.source import Source, Span

Space: TypeAlias = Literal[
    "value", "local", "step", "rule", "may", "invariant", "built-in", "function", "element", "deck"
]
"""Names of different spaces never clash. A `value` is whatever a game declares for all its rules,
and a `require` is a `rule`."""

_Listing: TypeAlias = nodes.Choice | nodes.Option | nodes.Variable
_LABELS: Final[dict[type, Space]] = {
    nodes.Step: "step",
    nodes.Rule: "rule",
    nodes.Require: "rule",
    nodes.Invariant: "invariant",
}
_DROPPED: Final[dict[str, Space]] = {
    "step": "step",
    "rule": "rule",
    "require": "rule",
    "may": "may",
    "invariant": "invariant",
}
_SPACES: Final[dict[str, Space]] = {
    "local": "local",
    "built-in": "built-in",
    "function": "function",
    "element": "element",
    "deck": "deck",
}
_BUILT_IN: Final = frozenset(each.name for each in BUILT_INS)


@frozen
class Key:
    """A thing that has a name. A patch that declares it again speaks of the same thing."""

    space: Space
    name: str
    declared_at: Span | None = None
    """Tells locals of one name apart."""


@frozen
class Mention:
    span: Span
    key: Key
    node: nodes.Node = field(eq=False)
    """What it declares; or else the expression that has its value, if there is one."""
    declares: bool = False
    symbol: Symbol | None = field(default=None, eq=False)
    by_spelling: bool = False
    """Whether no setup compiles it, as in a step that a child replaces or below an error."""

    @property
    def is_member(self) -> bool:
        """Whether it is one of the words that a choice, an option or a variable lists."""
        node = self.node
        return isinstance(node, _Listing) and self.span != node.name.span


def key_of(symbol: Symbol) -> Key:
    space = _SPACES.get(symbol.role, "value")
    return Key(space, symbol.name, symbol.declared_at if space == "local" else None)


def at(analysis: Analysis, offset: int) -> Mention | None:
    """The name under a cursor in the analysed file, or just before it."""
    own = (each for each in mentions(analysis) if each.span.source == analysis.source)
    return next((each for each in own if holds(each.span, offset)), None)


def declarations(analysis: Analysis) -> list[Mention]:
    """In the order in which they are applied. Finding them compiles nothing."""
    return [m for source in analysis.files for m in _written(source)[0] if m.declares]


def deck_words(pack: Pack | None) -> list[str]:
    if pack is None:
        return []
    return [*pack.by_text, *(each.name for each in pack.suits), *(r.name for r in pack.ranks)]


@lru_cache(maxsize=16)
def mentions(analysis: Analysis) -> list[Mention]:
    """File by file, in the order of the text."""
    symbols: dict[Span, Symbol] = {}
    for model in analysis.models:
        for span, symbol in (model.symbols | model.listed).items():
            # A name that only a variant declares may hide a built-in one there.
            if span not in symbols or (symbol.declared_at and not symbols[span].declared_at):
                symbols[span] = symbol
    deck = {word for model in analysis.models for word in deck_words(model.pack)}
    suits = {suit.name for suit in analysis.pack.suits} if analysis.pack else set()
    values = [each for each in declarations(analysis) if each.key.space == "value"]
    members = {each.key.name for each in values if each.is_member}
    parts, files = {part.source for part in analysis.game.parts}, analysis.files
    found: list[Mention] = []
    for index, source in enumerate(files):
        # A parent knows nothing of its children, but a part may read what its game declares.
        known = files if source in parts else files[: index + 1]
        declared = {each.key.name for each in values if each.span.source in known}
        certain, used = _written(source)
        own = list(certain)
        for name, node in used:
            where = name.brackets[0].inner if name.brackets else name.span
            if resolved := symbols.get(name.span):
                if resolved.role != "word":
                    own.append(Mention(where, key_of(resolved), node, symbol=resolved))
            elif isinstance(node, nodes.Text):
                # An argument of an example's move is a card or a symbol, and never a variable.
                if name.text in members or name.text in deck:
                    space: Space = "value" if name.text in members else "deck"
                    own.append(Mention(where, Key(space, name.text), name))
            elif key := _by_spelling(name.text, node, declared, deck):
                own.append(Mention(where, key, node, by_spelling=True))
        found += sorted(own, key=lambda each: each.span.start)
    # A member that is named after a suit is that suit.
    as_suits = {Key("value", name): Key("deck", name) for name in members & suits}
    return [evolve(m, key=as_suits[m.key]) if m.key in as_suits else m for m in found]


def _by_spelling(word: str, node: nodes.Node, declared: set[str], deck: set[str]) -> Key | None:
    if word in declared:
        return Key("value", word)
    if isinstance(node, nodes.Call):
        return Key("function", word) if word in FUNCTIONS else None
    if word in deck:
        return Key("deck", word)
    return Key("built-in", word) if word in _BUILT_IN else None


@lru_cache(maxsize=64)
def _written(source: Source) -> tuple[list[Mention], list[tuple[nodes.Name, nodes.Node]]]:
    """The names that the tree explains, and the others, each with the node that has its value."""
    tree = parse(source)
    everything = list(nodes.walk(*tree.items))
    texts = [text for node in everything if (text := _text_with_blanks(node))]
    everything += nodes.walk(*blanks.inside(*texts))
    choices = {node.name.text for node in everything if isinstance(node, nodes.Choice)}
    certain: list[Mention] = []
    used: list[tuple[nodes.Name, nodes.Node]] = []
    taken: set[Span] = set()
    for node in everything:
        for name, space, declares in _named_by(node, choices):
            taken.add(name.span)
            if space:
                key = Key(space, name.text, name.span if space == "local" else None)
                certain.append(Mention(name.span, key, node, declares))
        match node:
            case nodes.Attribute(name=name) | nodes.Call(function=name):
                taken.add(name.span)
                used.append((name, node))
            case nodes.Name() if node.span not in taken:
                used.append((node, node))
            case nodes.Act() | nodes.Moves():
                for move in (node.move,) if isinstance(node, nodes.Act) else node.moves:
                    verb, *arguments = _words(move)
                    certain.append(Mention(verb.span, Key("may", verb.text), node))
                    used += ((word, move) for word in arguments)
    return certain, used


def _text_with_blanks(node: nodes.Node) -> nodes.Text | None:
    if isinstance(node, nodes.Rule | nodes.Require):
        return node.message
    return node.prompt if isinstance(node, nodes.Ask) else None


def _words(move: nodes.Text) -> Iterator[nodes.Name]:
    span = move.span
    for word in re.finditer(r"\S+", span.text):
        start, end = (span.start + index for index in word.span())
        yield nodes.Name(
            Span(span.source, start, end, span.line, span.column + word.start()), word[0]
        )


def _named_by(
    node: nodes.Node, choices: set[str]
) -> Iterator[tuple[nodes.Name, Space | None, bool]]:
    """A node's own words, each with its space, if it names anything, and whether it is declared."""
    if isinstance(node, Declaration | nodes.Option):
        yield node.name, "value", not (isinstance(node, nodes.Table) and node.merge)
    if isinstance(node, nodes.Define | nodes.Procedure):
        yield from ((name, "local", True) for name in node.parameters)
    if isinstance(node, nodes.Rule | nodes.Step) and node.placement:
        yield node.placement.anchor, _LABELS[type(node)], False
    if isinstance(node, nodes.Option | nodes.Variant | nodes.Drop | nodes.With):
        value = node.default if isinstance(node, nodes.Option) else node.value
        if isinstance(value, nodes.Name):
            yield value, "value", False
    fixed: list[nodes.Node | None] = [getattr(node, part, None) for part in ("per", "seen_by")]
    match node:
        case nodes.Step() | nodes.Rule() | nodes.Require() | nodes.Invariant():
            yield node.name, _LABELS[type(node)], True
        case nodes.May():
            yield node.verb, "may", True
        case nodes.Ask(until=nodes.Name() as verb):
            yield verb, "may", False
        case nodes.Act(rule=nodes.Name() as rule):
            yield rule, "rule", False
        case nodes.Let() | nodes.For() | nodes.Argument():
            yield node.name, "local", True
        case nodes.Where(alias=nodes.Name() as alias) | nodes.By(alias=nodes.Name() as alias):
            yield alias, "local", True
        case nodes.Choice(members=words) | nodes.Option(choices=words):
            yield from ((word, "value", True) for word in words)
        case nodes.Variable():
            yield from ((word, "value", word.text not in choices) for word in node.symbols)
            if node.type and node.type.text.removesuffix("s") in types.NAMED:
                fixed.append(node.type)
        case nodes.Variant():
            yield node.name, "value", node.value is None
        case nodes.Drop():
            yield node.name, _DROPPED.get(node.kind, "value"), False
        case nodes.With(name=nodes.Name(text="players") as name) | nodes.Setting(name=name):
            fixed.append(name)
        case nodes.With():
            yield node.name, "value", False
        case nodes.Words():
            fixed.append(node.name)
        case nodes.Word():
            yield node.name, "deck", True
        case nodes.Section():
            fixed += (node.kind, node.base, node.also)
        case nodes.Use():
            fixed.append(node.part)
    yield from ((word, None, False) for word in fixed if isinstance(word, nodes.Name))
