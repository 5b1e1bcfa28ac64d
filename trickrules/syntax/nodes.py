"""The syntax tree: what a ruleset says, before anything is resolved or checked."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Literal, TypeAlias

from attrs import field, fields, frozen

from trickrules.syntax.source import Span


@frozen
class Brackets:
    """A pair of round brackets about an expression: the text with them, and without."""

    outer: Span
    inner: Span


@frozen
class Node:
    """Nodes compare by what they say, not by where they stand or how they are bracketed."""

    span: Span = field(eq=False, repr=False)
    brackets: tuple[Brackets, ...] = field(default=(), kw_only=True, eq=False, repr=False)
    """The pairs written round an expression, innermost first. Its `span` includes them."""


_COMMON_FIELDS = len(fields(Node))


@cache
def _own_fields(kind: type[Node]) -> tuple[str, ...]:
    return tuple(attribute.name for attribute in fields(kind)[_COMMON_FIELDS:])


def children(node: Node) -> list[Node]:
    """The nodes directly inside a node."""
    found = []
    kind: type = type(node)  # mypy takes `type[Node]` for unhashable.
    for name in _own_fields(kind):
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += [child for child in value if isinstance(child, Node)]
    return found


def walk(*roots: Node) -> Iterator[Node]:
    """The roots and every node inside them, each before its children."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


# Expressions


@frozen
class Name(Node):
    """Any word, including cards such as `10H` and, in word lists, plain numbers."""

    text: str


@frozen
class Text(Node):
    """Words in quotes, without the quotes."""

    text: str


@frozen
class Number(Node):
    value: int


@frozen
class Boolean(Node):
    value: bool


@frozen
class Nothing(Node):
    """`none`"""


@frozen
class Attribute(Node):
    subject: Expression
    name: Name


@frozen
class Call(Node):
    function: Name
    arguments: tuple[Expression, ...]


@frozen
class Unary(Node):
    operator: Literal["-", "not"]
    operand: Expression


@frozen
class Link(Node):
    """An operator and the operand after it. The span covers the operator alone."""

    operator: str
    operand: Expression


@frozen
class Chain(Node):
    """`a + b - c`: operators of one precedence out of `| & + - * // %`, left to right."""

    first: Expression
    links: tuple[Link, ...]


@frozen
class Comparison(Node):
    """`a < b <= c`, with `== != < <= > >= in` and `not in`."""

    first: Expression
    links: tuple[Link, ...]


@frozen
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


@frozen
class Conditional(Node):
    then: Expression
    condition: Expression
    otherwise: Expression


@frozen
class SetLiteral(Node):
    items: tuple[Expression, ...]


@frozen
class Pick(Node):
    """`[a, b, c][index]`"""

    items: tuple[Expression, ...]
    index: Expression


@frozen
class Range(Node):
    low: Expression
    high: Expression


@frozen
class Where(Node):
    """`source [as alias] where condition`"""

    source: Expression
    alias: Name | None
    condition: Expression


@frozen
class By(Node):
    """`source [as alias] by key`, as the argument of a call."""

    source: Expression
    alias: Name | None
    key: Expression


@frozen
class Starting(Node):
    """`source starting with start`"""

    source: Expression
    start: Expression


Expression: TypeAlias = (
    Name
    | Number
    | Boolean
    | Nothing
    | Attribute
    | Call
    | Unary
    | Chain
    | Comparison
    | Logic
    | Conditional
    | SetLiteral
    | Pick
    | Range
    | Where
    | By
    | Starting
)


# Statements


@frozen
class Let(Node):
    name: Name
    value: Expression


@frozen
class Assign(Node):
    target: Expression
    operator: Literal["=", "+=", "-=", "|="]
    value: Expression


@frozen
class Arm(Node):
    """One `if` or `elif`."""

    condition: Expression
    body: Block


@frozen
class If(Node):
    arms: tuple[Arm, ...]
    otherwise: Block


@frozen
class For(Node):
    name: Name
    source: Expression
    body: Block


@frozen
class While(Node):
    condition: Expression
    body: Block


@frozen
class Repeat(Node):
    count: Expression
    body: Block


@frozen
class Break(Node):
    pass


@frozen
class Pass(Node):
    pass


@frozen
class Deal(Node):
    count: Expression
    target: Expression
    sources: tuple[Expression, ...]


@frozen
class MoveCards(Node):
    cards: Expression
    target: Expression


@frozen
class Show(Node):
    cards: Expression


@frozen
class Require(Node):
    name: Name
    message: Text
    condition: Expression


@frozen
class Argument(Node):
    """`name in source`, or `name in count of source` for several cards."""

    name: Name
    count: Expression | None
    source: Expression


@frozen
class May(Node):
    """`may verb [arguments] [secretly | openly] [by players] ["label"] [: conditions, body]`"""

    verb: Name
    arguments: tuple[Argument, ...]
    secretly: bool
    openly: bool
    by: Expression | None
    label: Text | None
    requires: tuple[Require, ...]
    rules: tuple[Rule, ...]
    body: Block


@frozen
class Ask(Node):
    """`ask player [until verb | together] ["prompt"]:`"""

    player: Expression
    until: Name | None
    together: bool
    prompt: Text | None
    choices: tuple[May, ...]


@frozen
class Play(Node):
    """`play tricks`, or `play trick` when `once`."""

    once: bool
    among: Expression | None
    leader: Expression | None
    body: Block


@frozen
class Pay(Node):
    amount: Expression
    payer: Expression
    payee: Expression


@frozen
class Split(Node):
    amount: Expression
    pot: Expression
    among: Expression


@frozen
class Eliminate(Node):
    players: Expression


@frozen
class EndRound(Node):
    pass


@frozen
class Open(Node):
    hand: Expression


@frozen
class ActFor(Node):
    agent: Expression
    owner: Expression


@frozen
class Do(Node):
    name: Name
    arguments: tuple[Expression, ...]


Statement: TypeAlias = (
    Let
    | Assign
    | If
    | For
    | While
    | Repeat
    | Break
    | Pass
    | Deal
    | MoveCards
    | Show
    | Ask
    | Play
    | Pay
    | Split
    | Eliminate
    | EndRound
    | Open
    | ActFor
    | Do
)
Block: TypeAlias = tuple[Statement, ...]


# Examples


@frozen
class With(Node):
    """One `name = value` of an example's `with` line; a bare name is `true`."""

    name: Name
    value: Number | Boolean | Name


@frozen
class Seed(Node):
    """`seed N`"""

    value: int


@frozen
class Cards(Node):
    """`cards 0: AS KH` or `cards turnup in round 2: 9D`"""

    target: Number | Name
    round: int
    cards: tuple[Name, ...]


@frozen
class Act(Node):
    """`seat: move [is refused [by rule]]`"""

    seat: Number
    move: Text
    refused: bool
    rule: Name | None


@frozen
class Moves(Node):
    """`moves seat: play 2C, play 3C`: exactly these are legal."""

    seat: Number
    moves: tuple[Text, ...]


@frozen
class Given(Node):
    """`given seat(0).score = 25` sets a variable on the spot."""

    assignment: Assign


@frozen
class Skip(Node):
    """`skip until condition` makes the first legal move until the condition holds."""

    condition: Expression


@frozen
class Expect(Node):
    condition: Expression


ExampleLine: TypeAlias = With | Seed | Cards | Act | Moves | Given | Skip | Expect


# Declarations


@frozen
class Use(Node):
    """`use melds`, or a path in quotes."""

    part: Name | Text


@frozen
class Players(Node):
    """`players 2..7 default 4` or `players 2, 4`; each size is a number or a range of numbers."""

    sizes: tuple[Number | Range, ...]
    default: Number | None


@frozen
class Teams(Node):
    count: Expression


@frozen
class Option(Node):
    name: Name
    default: Number | Boolean | Name
    low: Number | None
    high: Number | None
    description: Text | None
    choices: tuple[Name, ...] = ()


def literal(node: Number | Boolean | Name) -> int | bool | str:
    """An option's value, as Python gives it."""
    return node.text if isinstance(node, Name) else node.value


@frozen
class Setting(Node):
    """`name: value`, such as `until:`. Several values are split by commas or lines."""

    name: Name
    values: tuple[Expression, ...]


@frozen
class Word(Node):
    """An entry of a word list, with its long name or symbol: `A "ace"`."""

    name: Name
    label: Text | None


@frozen
class Words(Node):
    """The word lists `suits:`, `ranks:`, `order:` and `extra:`, and `of: "de"` as one word."""

    name: Name
    words: tuple[Word, ...]


@frozen
class Entry(Node):
    """`key: value` in a table. The key is a card, rank, suit or member, or `else`."""

    key: Name
    value: Expression


@frozen
class Table(Node):
    """`name = {...}`, or `name |= {...}` when `merge`."""

    name: Name
    merge: bool
    entries: tuple[Entry, ...]
    choice: str | None = None
    """The choice whose members it numbers. Without one, it numbers the cards."""


@frozen
class Choice(Node):
    """`choice name in low, ..., high [: tables]`"""

    name: Name
    members: tuple[Name, ...]
    tables: tuple[Table, ...]


@frozen
class Placement(Node):
    side: Literal["before", "after"]
    anchor: Name


@frozen
class Rule(Node):
    name: Name
    message: Text
    placement: Placement | None
    when: Expression | None
    must: Expression
    otherwise: Expression | None


@frozen
class Step(Node):
    name: Name
    placement: Placement | None
    body: Block
    label: Text | None = None


@frozen
class Variable(Node):
    """`var name [per P] [seen by WHO] [: [set of] TYPE | in SYMBOLS] [= value]`"""

    name: Name
    per: Name | None
    seen_by: Name | None
    type: Name | None
    is_set: bool
    symbols: tuple[Name, ...]
    value: Expression | None
    label: Text | None = None


@frozen
class Pile(Node):
    name: Name
    per: Name | None
    seen_by: Name | None
    label: Text | None = None


@frozen
class Pot(Node):
    name: Name
    label: Text | None = None


@frozen
class Define(Node):
    name: Name
    parameters: tuple[Name, ...]
    value: Expression


@frozen
class Display(Define):
    """`display name [per P] ["label"] = value`: a `define` that tables and programs read too."""

    per: Name | None
    label: Text | None


@frozen
class Procedure(Node):
    """A `define` with a block of statements, which `do` runs."""

    name: Name
    parameters: tuple[Name, ...]
    body: Block


@frozen
class Invariant(Node):
    name: Name
    message: Text
    condition: Expression


@frozen
class Example(Node):
    title: Text
    lines: tuple[ExampleLine, ...]


@frozen
class Replace(Node):
    item: Rule | Step | May | Require | Invariant


@frozen
class Drop(Node):
    kind: Literal["rule", "step", "may", "require", "variant", "invariant", "display"]
    name: Name
    value: Name | None = None
    """As in `Variant`."""


@frozen
class Section(Node):
    """`deck french:`, `round:` and the like. `base` is a stock deck's name."""

    kind: Name
    base: Name | None
    items: tuple[Item, ...]
    also: Name | None = None
    """The second kind of `lead, follow:`."""


@frozen
class Variant(Node):
    name: Name
    description: Text
    items: tuple[Item, ...]
    value: Name | None = None
    """The value of the option `name` that switches it on, if that is not `true`."""


Item: TypeAlias = (
    Use
    | Players
    | Teams
    | Option
    | Setting
    | Words
    | Table
    | Choice
    | Rule
    | Step
    | Variable
    | Pile
    | Pot
    | Define
    | Procedure
    | May
    | Invariant
    | Example
    | Replace
    | Drop
    | Section
    | Variant
)
"""Any item parses in any container. The compiler says where each belongs, in better words."""


@frozen
class Header(Node):
    """`game name [extends parent] ["description"]`; a quoted parent is a path."""

    name: Name
    parent: Name | Text | None
    description: Text | None


@frozen
class Ruleset(Node):
    """A whole file. A stock deck or a part has no header."""

    header: Header | None
    items: tuple[Item, ...]
    comments: tuple[Span, ...] = field(default=(), eq=False, repr=False)
    """Each from its `#` to its last visible character, in the order of the text."""
