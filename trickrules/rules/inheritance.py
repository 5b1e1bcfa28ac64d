"""Lets a parent grow without breaking the rulesets that already extend it."""

import tomllib
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import chain

from attrs import evolve

from trickrules._resources import RULESETS
from trickrules.rules import nested
from trickrules.rules.in_effect import Rules
from trickrules.rules.sources import Sources, bundled_name
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

_SCORE = "match", "score"
_DROPPED = "variant", "display"


@lru_cache(maxsize=32)
def trees(sources: Sources) -> tuple[nodes.Ruleset, ...]:
    """The files in order, in which a display or an added name gives way to a later file's own."""
    files = [parse(source) for source in sources.in_order]
    for at, source in enumerate(sources.in_order[1:], 1):
        contested = _apt_to_give_way(files[:at])
        for name, kind in _claims(parse(source)):
            if name in contested:
                files[:at] = _making_way(files[:at], name, kind)
    return tuple(files)


def _apt_to_give_way(files: list[nodes.Ruleset]) -> set[str]:
    shown = (i.name.text for file in files for i in _items(file) if isinstance(i, nodes.Display))
    return {*shown, *chain(*_added_names().values())}


def _making_way(files: list[nodes.Ruleset], name: str, kind: type) -> list[nodes.Ruleset]:
    if kind is not nodes.Display:
        files = [_without_display(file, name) for file in files]
    for at, file in enumerate(files):
        game = bundled_name(file.span.source)
        # A procedure is as new as the names are, so its author means to replace the parent's.
        if game and name in _added_names().get(game, ()) and kind is not nodes.Procedure:
            return files[:at] + [_renamed(each, name, f"{name}_of_{game}") for each in files[at:]]
    return files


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
    def change(node: nodes.Node) -> nodes.Node:
        return evolve(node, text=new) if isinstance(node, nodes.Name) and node.text == old else node

    return nested.rewritten(file, change, expressions=True)


@cache
def _added_names() -> dict[str, list[str]]:
    return tomllib.loads((RULESETS / "added_names.toml").read_text(encoding="utf-8"))


def trimmings(sources: Sources, rules: Rules) -> list[Span]:
    """What the bundled parents have that play does not need, and that a child may have spoilt.

    These are displays and procedures that nothing uses, `score:`, and prompts that hold values.
    """
    parents = {source for source in sources.files[1:] if bundled_name(source)}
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
