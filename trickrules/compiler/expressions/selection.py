"""A set together with a name for "each of its elements", whether it is a mask or numbers."""

from collections.abc import Callable

from attrs import evolve

from trickrules._limits import INT_MAX, INT_MIN
from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import ONE, ZERO, Term, const, op
from trickrules.compiler.expressions import number_sets
from trickrules.compiler.values import UNKNOWN, Scope, Value
from trickrules.ir import types
from trickrules.ir.program import Site
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


class Selection:
    """Terms compiled in `scope` may speak of `element`, and the methods apply them to the set."""

    def __init__(
        self, ctx: Context, source: Value, outer: Scope, alias: nodes.Name | None, span: Span
    ) -> None:
        self.source = source
        self._ctx, self._span = ctx, span
        self._numbers = source.numbers
        self._each = ctx.store.elements(source.kind, span)
        term = self._numbers.element if self._numbers else self._each.term
        self.element = Value(source.type.element, term, symbols=source.symbols)
        self.scope = outer.naming(alias, self.element) if alias else outer.about(self.element)

    def keep(self, condition: Term) -> Value:
        if self.source.unknown:
            return UNKNOWN
        if self._numbers:
            return evolve(self.source, numbers=number_sets.keep(self._numbers, condition))
        kept = self._each.keep(self.source.term, condition)
        return evolve(self.source, term=kept, place=None, whole_piles=None, every_copy=False)

    def count(self) -> Term:
        numbers = self._numbers
        if numbers is None:
            return op("count", self.source.term)
        if numbers.condition.constant == 1:
            overflow = self._ctx.fail.overflow(self._span)
            gap = terms.arithmetic("sub", numbers.high, numbers.low, overflow)
            return op("max", terms.arithmetic("add", gap, ONE, overflow), ZERO)
        return self.sum(ONE)

    def any(self) -> Term:
        if self._numbers:
            return terms.nonzero(self.count())
        return terms.sited(terms.nonzero(self.source.term), Site("any", self._span))

    def sum(self, key: Term) -> Term:
        overflow = self._ctx.fail.overflow(self._span)
        if self._numbers is None:
            return self._each.sum(self.source.term, key, overflow)
        bounds = (0 if key.low >= 0 else INT_MIN, INT_MAX)
        return self._fold(ZERO, bounds, lambda total: terms.arithmetic("add", total, key, overflow))

    def extreme(self, name: str, key: Term) -> Term:
        """The `min` or `max` of the key. It means nothing for an empty set."""
        if self._numbers is None:
            return self._each.extreme(name, self.source.term, key)
        initial = const(key.high if name == "min" else key.low)
        return self._fold(initial, (key.low, key.high), lambda total: op(name, total, key))

    def extremes(self, name: str, key: Term) -> Value:
        if self._numbers:
            return self.keep(op("eq", key, self.extreme(name, key)))
        kept = self._each.extremes(name, self.source.term, key)
        return evolve(self.source, term=kept, place=None, whole_piles=None, every_copy=False)

    def first(self) -> Value:
        """The first element, or `none`."""
        ctx, source = self._ctx, self.source
        if self._numbers:
            least = self.extreme("min", self.element.term)
            found = terms.select(self.any(), least, const(types.NO_NUMBER))
            return Value(types.INT, found, optional=True)
        if source.type == types.PLAYERS:
            return Value(
                types.PLAYER, ctx.seats.first_from(source.term, ctx.store.order_start(source.start))
            )
        return evolve(self.element, term=op("low", source.term))

    def only(self, site: Callable[[], int]) -> Value:
        """The one element; the ruleset fails at the site unless there is exactly one."""

        def check(count: Term, element: Term) -> Term:
            return terms.guard(op("ne", count, ONE), site, element)

        def of_mask(mask: Term) -> Term:
            index = op("low", mask)
            return check(
                op("count", mask), index.within(0, index.high) if index.high >= 0 else ZERO
            )

        if self._numbers:
            return Value(types.INT, check(self.count(), self.extreme("min", self.element.term)))
        return evolve(self.element, term=terms.bind(self.source.term, of_mask))

    def _fold(self, initial: Term, bounds: tuple[int, int], step: Callable[[Term], Term]) -> Term:
        assert self._numbers is not None
        site = self._ctx.fail.endless(self._span)()
        return number_sets.fold(self._numbers, initial, bounds, step, site)
