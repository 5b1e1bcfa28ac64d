"""Checks an expression and turns it into a `Value`, in one walk."""

from collections.abc import Sequence

from attrs import evolve

from trickrules.compiler.context import Context
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.terms import ONE, ZERO, Term, const, op, select
from trickrules.compiler.expressions import functions, number_sets, operators
from trickrules.compiler.expressions.conversions import common_type, convert
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.expressions.names import Names
from trickrules.compiler.expressions.ranking import Ranking
from trickrules.compiler.expressions.tables import Tables
from trickrules.compiler.model import Model
from trickrules.compiler.values import UNKNOWN, Scope, Value
from trickrules.ir import types
from trickrules.ir.program import Site
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


class Expressions(Evaluator):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.tables = Tables(self)
        self.ranking = Ranking(self)
        self.names = Names(self, self.tables, self.ranking)

    def _value(self, node: nodes.Expression, scope: Scope) -> Value:
        match node:
            case nodes.Name():
                return self.names.find(node, scope)
            case nodes.Number():
                return Value(types.INT, const(node.value))
            case nodes.Boolean():
                return Value(types.BOOL, const(node.value))
            case nodes.Nothing():
                return Value(types.NOTHING, terms.NONE)
            case nodes.Attribute():
                return self.names.attribute(self.value(node.subject, scope), node)
            case nodes.Call():
                return functions.call(self, node, scope)
            case nodes.Unary(operator="not"):
                return Value(types.BOOL, op("not", self.condition(node.operand, scope)))
            case nodes.Unary():
                number = self.term(node.operand, scope, types.INT)
                return Value(
                    types.INT, operators.arithmetic(self.ctx, "sub", ZERO, number, node.span)
                )
            case nodes.Chain():
                return self._chain(node, scope)
            case nodes.Comparison():
                return self._comparison(node, scope)
            case nodes.Logic():
                join = terms.both if node.operator == "and" else terms.either
                parts = [self.condition(operand, scope) for operand in node.operands]
                return Value(types.BOOL, terms.balanced(join, parts, ZERO))
            case nodes.Conditional():
                test = self.condition(node.condition, scope)
                return self._choice(op("not", test), (node.then, node.otherwise), scope, node.span)
            case nodes.Pick():
                return self._pick(node, scope)
            case nodes.SetLiteral():
                return self._set(node, scope)
            case nodes.Range():
                low, high = (self.term(end, scope, types.INT) for end in (node.low, node.high))
                return Value(types.NUMBERS, ZERO, numbers=number_sets.between(low, high))
            case nodes.Where():
                each = self.selection(node.source, scope, node.alias)
                return each.keep(self.condition(node.condition, each.scope))
            case nodes.Starting():
                players = self.typed(node.source, scope, types.PLAYERS)
                start = self.term(node.start, scope, types.PLAYER)
                return Value(types.PLAYERS, players.term, start=start)
            case nodes.By():
                hint = "filter with `where`; `by` is for `all`, `sum`, `min`, `max` and the like"
                return self.ctx.error(node.key.span, "bad-call", "`by` has no meaning here", hint)

    def _try_names(self, node: nodes.Name | nodes.Attribute, scope: Scope, model: Model) -> None:
        """Compile each known word in a node's place, and note those that draw no error."""
        report, model.fitting = self.ctx.report, {}
        name = node if isinstance(node, nodes.Name) else node.name
        subject = self.value(node.subject, scope) if isinstance(node, nodes.Attribute) else None
        for word in dict.fromkeys(self.names.candidates(node, scope)):
            errors, other = report.count, evolve(name, text=word)
            if subject and isinstance(node, nodes.Attribute):
                value = self.names.attribute(subject, evolve(node, name=other))
            else:
                value = self.names.find(other, scope)
            symbol = model.symbols.pop(name.span, None)
            # A `define` may only lack its arguments.
            if symbol and (report.count == errors or symbol.role == "define"):
                model.fitting[symbol] = value.type

    def _chain(self, node: nodes.Chain, scope: Scope) -> Value:
        """Long chains are cut into named parts, which keeps the term shallow."""
        value, span = self.value(node.first, scope), node.first.span
        parts: list[tuple[Term, Term]] = []
        for index, link in enumerate(node.links, 1):
            right = self.value(link.operand, scope), link.operand.span
            value = operators.binary(self.ctx, link.operator, (value, span), right)
            span = span.through(link.operand.span)
            if index % 4 == 0 and index < len(node.links):
                parts.append((terms.stand_in(value.term), value.term))
                value = evolve(value, term=parts[-1][0])
        return evolve(value, term=terms.let_all(parts, value.term))

    def _comparison(self, node: nodes.Comparison, scope: Scope) -> Value:
        left = self.value(node.first, scope), node.first.span
        results, before = [], node.first
        for link in node.links:
            right = self.value(link.operand, scope), link.operand.span
            if left[0].term.free and right[0].term.free:
                self._check_not_itself(scope, (before, left[0]), (link.operand, right[0]))
            result = operators.compare(self.ctx, link.operator, left, right)
            if link.operator not in ("in", "not in"):
                of_numbers = left[0].type == right[0].type == types.INT
                span = before.span.through(link.operand.span)
                site = Site("boundary" if of_numbers else "comparison", span, link.operator)
                result = terms.sited(result, site)
            results.append(result)
            left, before = right, link.operand
        return Value(types.BOOL, terms.balanced(terms.both, results, ONE))

    def _check_not_itself(self, scope: Scope, *sides: tuple[nodes.Expression, Value]) -> None:
        """In `hand where suit == card.suit`, the element has hidden the `card` that was meant."""
        (a, left), (b, right) = sides
        for bare, other in ((a, b), (b, a)):
            name = other.name if isinstance(other, nodes.Attribute) else other
            if (
                isinstance(bare, nodes.Name)
                and isinstance(name, nodes.Name)
                and bare.text == name.text
                and self.names.hides_another(bare.text, scope)
                and terms.same(left.term, right.term)
            ):
                message = f"both sides are the `{bare.text}` of the same element"
                hint = "name the element, as in `hand as c where c.suit == suit`"
                self.ctx.error(a.span.through(b.span), "self-comparison", message, hint)
                return

    def _pick(self, node: nodes.Pick, scope: Scope) -> Value:
        size = len(node.items)
        message = f"the index is outside 0..{size - 1}"
        site = self.ctx.fail.at(node.index.span, "bad-index", message, "count from 0, or use `%`")
        index = terms.in_range(self.term(node.index, scope, types.INT), size, site)
        return self._choice(index, node.items, scope, node.span)

    def _choice(
        self, index: Term, items: Sequence[nodes.Expression], scope: Scope, span: Span
    ) -> Value:
        """The item at an index. Only that one is worked out."""
        found = [self.value(item, scope) for item in items]
        wanted = common_type(found)
        if wanted == types.UNKNOWN or not found:
            return UNKNOWN
        values = [convert(self.ctx, v, wanted, i.span) for v, i in zip(found, items, strict=True)]
        if index.constant is not None:
            return evolve(values[index.constant], place=None, whole_piles=None)
        if wanted == types.NUMBERS:
            hint = "choose the ends instead, as in `1..(5 if x else 3)`"
            return self.ctx.error(span, "wrong-type", "cannot choose between sets of numbers", hint)
        start = None
        if any(value.start for value in values):
            start = _nth(index, [self.ctx.store.order_start(value.start) for value in values])
        return Value(
            wanted,
            _nth(index, [value.term for value in values]),
            start=start,
            optional=any(value.optional for value in values),
            any_copy=all(value.any_copy for value in values),
            every_copy=any(value.every_copy for value in values),
            symbols=frozenset().union(*(value.symbols for value in values)),
        )

    def _set(self, node: nodes.SetLiteral, scope: Scope) -> Value:
        found = [self.value(item, scope) for item in node.items]
        wanted = common_type(found).element
        if wanted == types.UNKNOWN:
            return UNKNOWN
        if wanted == types.BOOL:
            message, hint = "a set cannot hold conditions", "join them with `and` or `or`"
            return self.ctx.error(node.span, "wrong-type", message, hint)
        spans = [item.span for item in node.items]
        if wanted == types.INT:
            items = [self.required(v, wanted, s).term for v, s in zip(found, spans, strict=True)]
            return Value(types.NUMBERS, ZERO, numbers=number_sets.listing(items))
        if wanted == types.NOTHING:
            return Value(wanted.set, ZERO)
        sets = [
            convert(self.ctx, convert(self.ctx, value, wanted, span), wanted.set, span)
            for value, span in zip(found, spans, strict=True)
        ]
        symbols = frozenset[str]().union(*(value.symbols for value in sets))
        term = terms.joined("or", (value.term for value in sets))
        return Value(wanted.set, term, symbols=symbols, every_copy=any(v.every_copy for v in sets))


def _nth(index: Term, items: list[Term]) -> Term:
    if len(items) == 2:
        test = index.args[0] if index.op == "not" else None
        return select(test, *items) if test else select(index, items[1], items[0])
    if all(item.constant is not None for item in items):
        return terms.lookup([item.low for item in items], index)

    def search(i: Term, low: int, high: int) -> Term:
        middle = (low + high) // 2
        if high - low == 1:
            return items[low]
        return select(op("lt", i, const(middle)), search(i, low, middle), search(i, middle, high))

    return terms.bind(index, lambda i: search(i, 0, len(items)))
