"""Lets a parent grow without breaking the rulesets that already extend it."""

import tomllib
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise

from attrs import evolve

from trickrules._resources import RULESETS
from trickrules.rules import nested
from trickrules.rules.in_effect import Rules
from trickrules.rules.sources import Sources, bundled_name
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Source, Span

_SCORE = "match", "score"
_DROPPED = "variant", "display"


@lru_cache(maxsize=32)
def trees(sources: Sources) -> tuple[nodes.Ruleset, ...]:
    """The files in order, in which a display or an added name gives way to a later file's own."""
    files: list[nodes.Ruleset] = []
    parents = _bundled_parents(sources)
    added: dict[str, tuple[int, str]] = {}
    """Each added name that nobody has claimed, with its game's place and name."""
    for source in sources.in_order:
        shown = {
            i.name.text for file in files for i in _items(file) if isinstance(i, nodes.Display)
        }
        for name, kind in _claims(parse(source)):
            if name in shown and kind is not nodes.Display:
                files = [_without_display(file, name) for file in files]
            # A procedure is as new as the names are, so its author means to replace the parent's.
            if name in added and kind is not nodes.Procedure:
                at, game = added.pop(name)
                files[at:] = [_renamed(file, name, f"{name}_of_{game}") for file in files[at:]]
        if parent := parents.get(source):
            added |= dict.fromkeys(_added_names().get(parent, ()), (len(files), parent))
        files.append(parse(source))
    return tuple(files)


def _bundled_parents(sources: Sources) -> dict[Source, str]:
    """A parent that is named by its path is the author's own, whatever it is called."""
    found = {}
    for child, parent in pairwise(sources.files):
        header, name = parse(child).header, bundled_name(parent)
        if name and not (header and isinstance(header.parent, nodes.Text)):
            found[parent] = name
    return found


def _claims(file: nodes.Ruleset) -> Iterator[tuple[str, type]]:
    """The names that a file declares, in any variant, each with the kind of its declaration."""
    items = list(_items(file))
    dropped = {i.name.text for i in items if isinstance(i, nodes.Drop) and i.kind in _DROPPED}
    for item in items:
        names: list[nodes.Name] = []
        match item:
            case nodes.Option(description=nodes.Text()):
                names = [item.name, *item.choices]
            case nodes.Variant(value=None):
                names = [item.name]
            case nodes.Choice():
                names = [item.name, *item.members, *(table.name for table in item.tables)]
            case nodes.Variable():
                names = [item.name, *item.symbols]
            case nodes.Pile() | nodes.Pot() | nodes.Define() | nodes.Procedure():
                names = [item.name]
            case nodes.Table(merge=False):
                names = [item.name]
        yield from ((name.text, type(item)) for name in names if name.text not in dropped)


def _items(holder: nodes.Ruleset | nodes.Section | nodes.Variant) -> Iterator[nodes.Item]:
    for item in holder.items:
        yield item
        if isinstance(item, nodes.Section | nodes.Variant):
            yield from _items(item)


def _without_display(file: nodes.Ruleset, name: str) -> nodes.Ruleset:
    def is_about_it(node: nodes.Node) -> bool:
        match node:
            case nodes.Display() | nodes.Drop(kind="display"):
                return node.name.text == name
        return False

    return nested.rewritten(file, lambda node: None if is_about_it(node) else node)


def _renamed(file: nodes.Ruleset, old: str, new: str) -> nodes.Ruleset:
    apart = {name.span for name in map(_name_apart, nodes.walk(file)) if name}

    def change(node: nodes.Node) -> nodes.Node:
        if isinstance(node, nodes.Name) and node.text == old and node.span not in apart:
            return evolve(node, text=new)
        return node

    return nested.rewritten(file, change, expressions=True)


def _name_apart(node: nodes.Node) -> nodes.Name | None:
    """Steps, rules and verbs have names of their own, which no declaration can clash with."""
    match node:
        case nodes.May() | nodes.Step() | nodes.Rule() | nodes.Require() | nodes.Invariant():
            return nested.name_of(node)
        case nodes.Drop() if node.kind not in _DROPPED:
            return node.name
        case nodes.Placement():
            return node.anchor
        case nodes.Ask():
            return node.until
    return None


@cache
def _added_names() -> dict[str, list[str]]:
    return tomllib.loads((RULESETS / "added_names.toml").read_text(encoding="utf-8"))


def trimmings(sources: Sources, rules: Rules) -> list[Span]:
    """What the bundled parents have that play does not need, and that a child may have spoilt.

    These are displays and procedures that nothing uses, `score:`, and prompts that hold values.
    """
    parents = _bundled_parents(sources)
    score = rules.settings.get(_SCORE)
    items = chain(
        rules.declarations.values(),
        (setting for setting in rules.settings.values() if setting is not score),
        *rules.rules.values(),
        rules.blocks(),
        rules.invariants,
        rules.examples,
    )
    inside = list(nodes.walk(*items)) if parents else []
    spare = [item for item in inside if isinstance(item, nodes.Display | nodes.Procedure)]
    declared_at = {item.name.span for item in spare}
    used = {n.text for n in inside if isinstance(n, nodes.Name) and n.span not in declared_at}
    found: list[nodes.Node] = [item for item in spare if item.name.text not in used]
    found += [score] if score else []
    found += [
        ask.prompt
        for ask in inside
        if isinstance(ask, nodes.Ask) and ask.prompt and "{" in ask.prompt.text
    ]
    return list(dict.fromkeys(node.span for node in found if node.span.source in parents))


def trim(rules: Rules, spans: Collection[Span]) -> None:
    """Take some of the `trimmings` out."""

    def change(node: nodes.Node) -> nodes.Node | None:
        return None if isinstance(node, nodes.Text) and node.span in spans else node

    rules.settings = {key: item for key, item in rules.settings.items() if item.span not in spans}
    rules.declarations = {
        n: item for n, item in rules.declarations.items() if item.span not in spans
    }
    for block in list(rules.blocks()):
        rules.swap(block, nested.rewritten(block, change))
