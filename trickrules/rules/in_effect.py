"""The rules in effect, once every patch has been applied."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, Final, TypeAlias

from attrs import Factory, define, frozen

from trickrules._growing import Growing
from trickrules.syntax import nodes
from trickrules.syntax.source import Source

SETTINGS: Final = {
    "deck": ("suits", "ranks", "without", "copies", "extra", "of"),
    "ranking": (
        "order",
        "trumps",
        "suits",
        "ties",
        "strength",
        "cancelled",
        "free",
        "yields",
        "takes",
    ),
    "lead": ("cards",),
    "follow": (),
    "betting": ("chips",),
    "round": (),
    "scoring": (),
    "match": ("until", "next dealer", "winners", "score"),
}
"""Each section, with its settings."""

RULE_SECTIONS: Final = ("lead", "follow")
STEP_SECTIONS: Final = ("round", "scoring", "match")

Declaration: TypeAlias = (
    nodes.Variable
    | nodes.Pile
    | nodes.Pot
    | nodes.Define
    | nodes.Procedure
    | nodes.Table
    | nodes.Choice
)
OptionValue: TypeAlias = int | bool | str


def variant_key(node: nodes.Variant | nodes.Drop) -> str:
    """What a variant is known by: `flexible`, or `style=chicago` for one value of an option."""
    return f"{node.name.text}={node.value.text}" if node.value else node.name.text


def switch(key: str) -> dict[str, OptionValue]:
    """The option that switches a variant on."""
    name, _, value = key.partition("=")
    return {name: value or True}


def is_on(key: str, values: Mapping[str, object]) -> bool:
    """Whether some options switch a variant on."""
    name, _, value = key.partition("=")
    given = values.get(name)
    return isinstance(given, str) and given == value if value else given is True


@frozen
class Option(Growing):
    """An option or variant, as a ruleset declares it.

    >>> import trickrules
    >>> limit = trickrules.load("cucumber").option_info["limit"]
    >>> limit.default, limit.low, limit.high
    (30, 1, 999)
    """

    name: str
    default: int | bool | str
    description: str
    low: int | None = None
    """The least value of an integer option that has a range."""
    high: int | None = None
    is_variant: bool = False
    needs: str | None = None
    """The variant that declares this option, and must be on for it to be set. One that goes with
    a named value is written as `style=chicago`."""
    choices: tuple[str, ...] = ()
    """The values of an option that names them."""


@define
class Rules:
    header: nodes.Header
    parts: frozenset[Source] = frozenset()
    """The files taken in with `use`. A game needs only some of what they define."""
    players: nodes.Players | None = None
    teams: nodes.Teams | None = None
    stock_deck: nodes.Name | None = None
    stock_gaps: nodes.Expression | None = None
    """The stock deck's own `without:`, to which the game's is added."""
    has_betting: bool = False
    settings: dict[tuple[str, str], nodes.Setting | nodes.Words] = Factory(dict)
    """By section and name."""
    declarations: dict[str, Declaration] = Factory(dict)
    lasting: set[str] = Factory(set)
    """The variables and piles that belong to the match rather than the round."""
    lost: set[str] = Factory(set)
    """Names whose declarations were in error. Using one is not a further mistake."""
    rules: dict[str, list[nodes.Rule]] = Factory(lambda: {name: [] for name in RULE_SECTIONS})
    steps: dict[str, list[nodes.Step]] = Factory(lambda: {name: [] for name in STEP_SECTIONS})
    mays: dict[str, list[nodes.May]] = Factory(lambda: {name: [] for name in RULE_SECTIONS})
    """The moves that are offered beside the cards of a trick."""
    card_steps: dict[str, list[nodes.Step]] = Factory(lambda: {name: [] for name in RULE_SECTIONS})
    """The steps that run after each card of a trick."""
    invariants: list[nodes.Invariant] = Factory(list)
    examples: list[nodes.Example] = Factory(list)
    """Only the ruleset's own: a parent's examples describe the parent."""
    variants: dict[str, nodes.Variant] = Factory(dict)
    """All that can be switched on, by `variant_key`."""
    option_nodes: dict[str, nodes.Option] = Factory(dict)
    options: dict[str, Option] = Factory(dict)
    named_values: dict[str, tuple[nodes.Name, ...]] = Factory(dict)
    """For each option that names its values, the words of its latest list."""
    values: dict[str, OptionValue] = Factory(dict)
    seat_counts: tuple[int, ...] = ()
    default_seat_count: int = 0
    seat_count: int = 0

    def blocks(self) -> Iterator[nodes.Step | nodes.May | nodes.Procedure]:
        """Every item that holds statements."""
        yield from chain(*self.steps.values(), *self.card_steps.values(), *self.mays.values())
        yield from (d for d in self.declarations.values() if isinstance(d, nodes.Procedure))

    def swap(self, old: Any, new: Any) -> None:
        """Put a changed copy in the place of one of the `blocks`."""
        if isinstance(new, nodes.Procedure):
            self.declarations[new.name.text] = new
        lists: list[list[Any]] = [*(self.steps | self.card_steps).values(), *self.mays.values()]
        for items in lists:
            items[:] = [new if item is old else item for item in items]

    def words(self, section: str, name: str) -> nodes.Words | None:
        found = self.settings.get((section, name))
        return found if isinstance(found, nodes.Words) else None

    def expressions(self, section: str, name: str) -> tuple[nodes.Expression, ...]:
        found = self.settings.get((section, name))
        return found.values if isinstance(found, nodes.Setting) else ()

    def expression(self, section: str, name: str) -> nodes.Expression | None:
        return next(iter(self.expressions(section, name)), None)
