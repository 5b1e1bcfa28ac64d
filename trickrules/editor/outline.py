"""A file's sections, declarations, steps, rules, moves and examples, as a tree."""

from collections.abc import Iterator

from attrs import frozen

from trickrules.editor.documents import Document, Range
from trickrules.rules import nested
from trickrules.rules.in_effect import Declaration, variant_key
from trickrules.syntax import nodes, parse


@frozen
class Heading:
    name: str
    kind: str
    """The name of its node in lower case, such as `step` or `variable`."""
    detail: str
    range: Range
    name_range: Range
    children: tuple["Heading", ...]


def outline(document: Document) -> list[Heading]:
    return list(_inside(parse(document.source), document))


def _inside(parent: nodes.Node, document: Document) -> Iterator[Heading]:
    for node in nodes.children(parent):
        if isinstance(node, nodes.Expression):
            continue
        children = tuple(_inside(node, document))
        if (named := _named(node)) is None:
            yield from children
            continue
        name, text = named
        words = (getattr(node, part, None) for part in ("message", "description", "label"))
        detail = next((each.text for each in words if each), "")
        whole = document.between(node.span.start, node.span.start + len(node.span.text.rstrip()))
        kind = type(node).__name__.lower()
        yield Heading(text, kind, detail, whole, document.range(name.span), children)


def _named(node: nodes.Node) -> tuple[nodes.Node, str] | None:
    match node:
        case nodes.Section():
            return node.kind, ", ".join(kind.text for kind in (node.kind, node.also) if kind)
        case nodes.Variant():
            return node.name, variant_key(node)
        case nodes.Example():
            return node.title, node.title.text.strip() or "example"
        case nodes.Step() | nodes.Rule() | nodes.Require() | nodes.May() | nodes.Invariant():
            return nested.name_of(node), nested.name_of(node).text
    if isinstance(node, Declaration | nodes.Header | nodes.Option | nodes.Setting | nodes.Words):
        return node.name, node.name.text
    return None
