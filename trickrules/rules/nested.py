"""Finds and replaces what lies inside an item, such as the `may` lines of a step."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from attrs import evolve, fields

from trickrules.syntax import nodes

Nested: TypeAlias = nodes.May | nodes.Require | nodes.Rule
_Holder = TypeVar("_Holder", bound=nodes.Node)


def name_of(item: Nested | nodes.Step | nodes.Procedure | nodes.Invariant) -> nodes.Name:
    return item.verb if isinstance(item, nodes.May) else item.name


def names(holder: nodes.Node, kind: type[Nested]) -> list[str]:
    inside = nodes.walk(*nodes.children(holder))
    return [name_of(node).text for node in inside if isinstance(node, kind)]


def replaced(holder: _Holder, kind: type[Nested], name: str, new: Nested | None) -> _Holder:
    """The holder with every such line of that name replaced, or dropped if `new` is `None`."""

    def change(node: nodes.Node) -> nodes.Node | None:
        return new if isinstance(node, kind) and name_of(node).text == name else node

    return rewritten(holder, change)


def rewritten(
    holder: _Holder, change: Callable[[nodes.Node], nodes.Node | None], *, expressions: bool = False
) -> _Holder:
    """The holder with each node inside it changed, or dropped where `change` gives `None`."""

    def rewrite(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(item for item in map(rewrite, value) if item is not None)
        if not isinstance(value, nodes.Node):
            return value
        if value is not holder and (changed := change(value)) is not value:
            return changed
        if isinstance(value, nodes.Expression) and not expressions:
            return value
        parts = {part.name: rewrite(getattr(value, part.name)) for part in fields(type(value))}
        return evolve(value, **parts)

    result: _Holder = rewrite(holder)
    return result
