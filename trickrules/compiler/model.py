"""What the compiler learns about a ruleset's text, kept for the tools that speak of that text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from attrs import Factory, define, field, frozen

from trickrules.ir import types
from trickrules.ir.pack import Pack
from trickrules.ir.types import Kind, Type
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

Role: TypeAlias = Literal[
    "local",
    "element",
    "variable",
    "pile",
    "pot",
    "define",
    "table",
    "choice",
    "option",
    "symbol",
    "deck",
    "built-in",
    "function",
    "word",
]
"""A `local` is named by `let`, `for`, `may`, `as` or a parameter. An `element` is the `card` or
`player` that a rule or a `where` is about. `deck` is a card, a suit or a rank. A `word` means
something to its setting alone, as `last` does to `ties:`."""


@frozen
class Symbol:
    """What a name stands for."""

    role: Role
    name: str
    declared_at: Span | None = None
    owner: Kind | None = field(default=None, eq=False)
    """For an attribute, the kind of thing that it is read on, whether that is named or not."""


@frozen
class Meaning:
    """What holds for an expression wherever it is compiled: a `define` is compiled at each use."""

    type: Type
    constant: int | None
    """Its value under these options, if it is known at load time. A set's is its mask."""
    reads: frozenset[Symbol]
    """Every name that it is worked out from, through `define`s but not through locals."""
    every_copy: bool
    """Whether it has a written-out card, which as a set stands for all the copies of that card."""

    def merged(self, other: "Meaning") -> "Meaning":
        return Meaning(
            self.type if self.type == other.type else types.UNKNOWN,
            self.constant if self.constant == other.constant else None,
            self.reads | other.reads,
            self.every_copy or other.every_copy,
        )


@frozen
class Disclosure:
    """Something hidden that decides what everyone sees."""

    secret: str
    decides: str


@define
class Model:
    """Tables by span. The compiler fills the one that it is given, even if there are errors."""

    symbols: dict[Span, Symbol] = Factory(dict)
    meanings: dict[Span, Meaning] = Factory(dict)
    disclosures: dict[Span, Disclosure] = Factory(dict)
    """By the place where the secret is read."""
    listed: dict[Span, Symbol] = Factory(dict)
    """Names that are not read as values: a table's keys, `score:`, and what an example deals."""
    pack: Pack | None = None
    """`None` until the deck is known, without which nothing is compiled."""
    asked: Span | None = None
    """A name or attribute to try every known name in place of. The program is then of no use."""
    fitting: dict[Symbol, Type] | None = None
    """Those that can stand where `asked` does, if the compiler came to it."""
    _open: list[set[Symbol]] = field(factory=list, init=False)

    def symbol(self, node: nodes.Node) -> Symbol | None:
        """What a name stands for, or the last name of `a.b` or the function of `f(a)`."""
        match node:
            case nodes.Attribute():
                return self.symbols.get(node.name.span)
            case nodes.Call():
                return self.symbols.get(node.function.span)
        return self.symbols.get(node.span)

    def role(self, node: nodes.Node) -> Role | None:
        symbol = self.symbol(node)
        return symbol.role if symbol else None

    def type(self, expression: nodes.Node) -> Type:
        meaning = self.meanings.get(expression.span)
        return meaning.type if meaning else types.UNKNOWN

    def reads(self, *expressions: nodes.Node) -> frozenset[Symbol]:
        found = (self.meanings.get(node.span) for node in expressions)
        return frozenset[Symbol]().union(*(meaning.reads for meaning in found if meaning))

    def note_name(self, span: Span, symbol: Symbol) -> None:
        self.symbols[span] = symbol
        self.note_reads((symbol,))

    def note_reads(self, symbols: Iterable[Symbol]) -> None:
        if self._open:
            self._open[-1].update(symbols)

    @contextmanager
    def collecting(self) -> Iterator[set[Symbol]]:
        """The names that are read inside. Whatever is being read outside reads them too."""
        self._open.append(set())
        try:
            yield self._open[-1]
        finally:
            self.note_reads(self._open.pop())

    def note_meaning(self, span: Span, meaning: Meaning) -> None:
        self.meanings[span] = self.meanings.get(span, meaning).merged(meaning)
