"""The ways to ask for an expression: as a value, a condition, a constant or a set."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from trickrules import _limits
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import Term
from trickrules.compiler.expressions import operators
from trickrules.compiler.expressions.conversions import convert, definite
from trickrules.compiler.expressions.selection import Selection
from trickrules.compiler.model import Meaning, Model
from trickrules.compiler.values import UNKNOWN, Local, Scope, Value
from trickrules.ir import types
from trickrules.ir.types import Kind, Type
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


class Evaluator(ABC):
    """Names, functions, tables and the ranking hold expressions, and compile them through this."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.expanded: set[str] = set()
        """The `define`s that have been used."""
        self._open_defines: list[str] = []
        self._depth = 0
        self._expansion = 0

    def value(self, node: nodes.Expression, scope: Scope) -> Value:
        self._depth += 1
        self._expansion += bool(self._open_defines)
        if self._depth > _limits.EXPANSION_DEPTH or self._expansion > _limits.EXPANSION:
            self._too_large(node.span)
        errors = self.ctx.report.count
        model = self.ctx.model
        value = self._explained(node, scope, model) if model else self._value(node, scope)
        # Arithmetic on the wrong thing gives a number, which may be wrong for its place in turn.
        if value.type == types.INT and self.ctx.report.count > errors:
            value = UNKNOWN
        if value.term.size > 4 * _limits.EXPANSION:
            self._too_large(node.span)
        self._depth -= 1
        return value

    def _explained(self, node: nodes.Expression, scope: Scope, model: Model) -> Value:
        is_asked = model.fitting is None and node.span == model.asked
        if is_asked and isinstance(node, nodes.Name | nodes.Attribute):
            self._try_names(node, scope, model)
        with model.collecting() as reads:
            value = self._value(node, scope)
        constant = None if value.numbers or value.unknown else value.term.constant
        every_copy = self.ctx.pack.has_copies and (value.any_copy or value.every_copy)
        model.note_meaning(node.span, Meaning(value.type, constant, frozenset(reads), every_copy))
        return value

    @abstractmethod
    def _value(self, node: nodes.Expression, scope: Scope) -> Value: ...

    @abstractmethod
    def _try_names(
        self, node: nodes.Name | nodes.Attribute, scope: Scope, model: Model
    ) -> None: ...

    def typed(self, node: nodes.Expression, scope: Scope, wanted: Type) -> Value:
        return convert(self.ctx, self.value(node, scope), wanted, node.span)

    def term(self, node: nodes.Expression, scope: Scope, wanted: Type) -> Term:
        """A value of the wanted type that is not `none`."""
        return self.required(self.value(node, scope), wanted, node.span).term

    def required(self, value: Value, wanted: Type, span: Span) -> Value:
        if value.kind is wanted.kind:
            value = definite(self.ctx, value, span)
        elif value.type == types.NOTHING:
            message = f"expected {wanted} here, but this is `none`"
            value = self.ctx.error(span, "wrong-type", message, f"put {wanted} here")
        return definite(self.ctx, convert(self.ctx, value, wanted, span), span)

    def condition(self, node: nodes.Expression, scope: Scope) -> Term:
        return self.term(node, scope, types.BOOL)

    def card_condition(self, node: nodes.Expression, card: Term) -> Term:
        """A condition on a card. A card, suit or rank, or a set of them, says what it must be."""
        ctx, subject = self.ctx, Value(types.CARD, card)
        value = self.value(node, Scope().about(subject))
        parts = {Kind.SUIT: ctx.pack.suit_of, Kind.RANK: ctx.pack.rank_of}
        if value.kind not in (Kind.CARD, *parts) or card.data in value.term.free:
            return self.required(value, types.BOOL, node.span).term
        if value.kind in parts:
            subject = Value(value.type.element, terms.lookup(parts[value.kind], card))
        return operators.compare(ctx, "in", (subject, node.span), (value, node.span))

    def constant(self, node: nodes.Expression, scope: Scope, what: str) -> int | None:
        """A number that is known at load time, or `None` after an error."""
        errors = self.ctx.report.count
        with self.ctx.reading("load"):
            term = self.term(node, scope, types.INT)
        if self.ctx.report.count > errors:
            return None
        if term.constant is None:
            self.not_constant(node.span, term, what)
        return term.constant

    def not_constant(self, span: Span, term: Term, what: str) -> None:
        if term.reads_state:
            message = f"{what} must be known when the game is loaded"
            hint = "use only numbers, options and `seat_count` here"
        else:
            message = f"{what} cannot be worked out"
            hint = "look for a zero divisor or a huge number"
        self.ctx.error(span, "not-constant", message, hint)

    def selection(
        self, node: nodes.Expression, scope: Scope, alias: nodes.Name | None
    ) -> Selection:
        """A set, ready to have something said about each of its elements."""
        value = self.value(node, scope)
        if value.kind in (Kind.CARD, Kind.PLAYER):
            value = convert(self.ctx, value, value.type.set, node.span)
        elif not value.unknown and not value.type.is_set:
            message = f"expected a set here, but `{node.span.excerpt}` is {value.type}"
            hint = "write a set such as `players`, `p.hand`, `{A, K}` or `1..5`"
            value = self.ctx.error(node.span, "wrong-type", message, hint)
        return Selection(self.ctx, value, scope, alias, node.span)

    def expand(
        self,
        define: nodes.Define,
        arguments: Sequence[Value],
        span: Span,
        owner: Value | None = None,
    ) -> Value:
        """Write out a `define`, which sees the globals and its parameters, or a display's owner."""
        name = define.name.text
        if name in self._open_defines:
            message = f"`{name}` is defined in terms of itself"
            return self.ctx.error(span, "cycle", message, "a `define` cannot recurse; use a loop")
        self.expanded.add(name)
        parts = [(terms.stand_in(value.term), value.term) for value in arguments]
        names = {
            parameter.text: Local(evolve(value, term=part[0], whole_piles=None), name=parameter)
            for parameter, value, part in zip(define.parameters, arguments, parts, strict=True)
        }
        scope = Scope(names=names)
        if owner:
            parts.append((terms.stand_in(owner.term), owner.term))
            scope = scope.about(Value(owner.type, parts[-1][0]))
        with self.expanding(name, span):
            value = self.value(define.value, scope)
        if any(stand_in is not term for stand_in, term in parts):
            return _closed(value, parts)
        movable = value.place and value.place.field.role in ("pile", "pot")
        return value if movable else evolve(value, place=None)

    @contextmanager
    def expanding(self, name: str, span: Span) -> Iterator[None]:
        outer = self.ctx.secrecy.use_site
        self.ctx.secrecy.use_site = outer or span
        self._open_defines.append(name)
        yield
        self._open_defines.pop()
        self.ctx.secrecy.use_site = outer

    def _too_large(self, span: Span) -> None:
        message = "this grows too large once every `define` in it is written out"
        hint = "keep a part that is used often in a `let` or a `var`"
        self.ctx.report.fatal(self.ctx.secrecy.use_site or span, "limit", message, hint)


def _closed(value: Value, parts: list[tuple[Term, Term]]) -> Value:
    """A `define`'s value, with each of its terms given the arguments that it needs."""

    def close(term: Term) -> Term:
        return terms.let_all(parts, term)

    place, numbers = value.place, value.numbers
    movable = place and place.field.role in ("pile", "pot")
    return evolve(
        value,
        term=close(value.term),
        start=value.start and close(value.start),
        place=evolve(place, index=close(place.index)) if place and movable else None,
        numbers=numbers
        and evolve(
            numbers,
            low=close(numbers.low),
            high=close(numbers.high),
            condition=close(numbers.condition),
            listed=tuple(map(close, numbers.listed)),
        ),
    )
