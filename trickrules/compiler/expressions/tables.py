"""A ruleset's tables, which give each card, or each member of a choice, a number."""

from trickrules import ir
from trickrules.compiler.emit.terms import const, lookup
from trickrules.compiler.expressions import choices
from trickrules.compiler.expressions.cards import looks_like_a_card, unknown_card
from trickrules.compiler.expressions.conversions import convert
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.values import Local, Scope, Value
from trickrules.diagnostics import did_you_mean
from trickrules.ir import types
from trickrules.ir.types import Kind
from trickrules.rules.report import suggest
from trickrules.syntax import nodes
from trickrules.syntax.source import Span


class Tables:
    def __init__(self, compiler: Evaluator) -> None:
        self._compiler = compiler
        self._ctx = compiler.ctx
        self._columns: dict[str, tuple[int, ...] | None] = {}
        self._suits = {suit.name for suit in self._ctx.pack.suits}
        self._ranks = {rank.name for rank in self._ctx.pack.ranks}

    def readers(self, table: nodes.Table) -> set[Kind]:
        """The kinds of thing that a table can be read on."""
        if table.choice:
            named = self._suits.intersection(self._ctx.store.choices[table.choice])
            return {Kind.SYMBOL, Kind.SUIT} if named else {Kind.SYMBOL}
        keys = {entry.key.text for entry in table.entries} - {"else"}
        plain = not any(_face_in(entry.value) for entry in table.entries)
        kinds = {Kind.CARD}
        if keys <= self._suits and plain:
            kinds.add(Kind.SUIT)
        if keys <= self._ranks:
            kinds.add(Kind.RANK)
        return kinds

    def column(self, table: nodes.Table, kind: Kind, span: Span) -> tuple[int, ...]:
        """The table's number for each card, suit or rank; or for each symbol, and then `else`."""
        pack, name = self._ctx.pack, table.name.text
        if name not in self._columns:
            self._columns[name] = None
            self._check_keys(table)
            with self._compiler.expanding(f"table {name}", span):
                work_out = self._of_members if table.choice else self._of_cards
                self._columns[name] = work_out(table)
        of_cards = self._columns[name]
        if of_cards is None:
            message = f"the table `{name}` is defined in terms of itself"
            self._ctx.error(span, "cycle", message, "give its entries as numbers")
            of_cards = (0,) * (
                len(self._ctx.store.symbols) + 1 if table.choice else len(pack.cards)
            )
        if kind in (Kind.CARD, Kind.SYMBOL):
            return of_cards
        found = dict(
            zip(pack.suit_of if kind is Kind.SUIT else pack.rank_of, of_cards, strict=True)
        )
        return tuple(found.get(index, 0) for index in range(self._ctx.store.universe(kind)))

    def of_member(self, table: nodes.Table, subject: Value, span: Span) -> Value:
        """Read a choice's table. Before a member is chosen, the ranking reads its `else`."""
        ctx = self._ctx
        members = frozenset(ctx.store.choices[table.choice or ""])
        if not choices.named_by(ctx, subject) & members:
            message = f"`{table.name.text}` is a table of `{table.choice}`, and this is no member"
            return ctx.error(span, "wrong-type", message, suggest("", sorted(members), "members"))
        member = convert(ctx, subject, types.SYMBOL, span)
        member = choices.among(ctx, member, members, table.name.text, span)
        *column, rest = self.column(table, Kind.SYMBOL, span)
        return Value(types.INT, lookup(column, member.term, none=rest))

    def _of_members(self, table: nodes.Table) -> tuple[int, ...]:
        numbers = {
            entry.key.text: self._compiler.constant(entry.value, Scope(), "a table's entry") or 0
            for entry in table.entries
        }
        rest = numbers.get("else", 0)
        return (*(numbers.get(name, rest) for name in self._ctx.store.symbols), rest)

    def _of_cards(self, table: nodes.Table) -> tuple[int, ...]:
        pack = self._ctx.pack
        entries = {entry.key.text: entry.value for entry in table.entries}
        known: dict[tuple[str, int], int] = {}
        numbers = []
        for card, (suit, rank) in enumerate(pack.cards):
            suit_name = pack.suits[suit].name if suit != ir.NONE else ""
            keys = (pack.text(card), pack.ranks[rank].name, suit_name, "else")
            key = next((key for key in keys if key in entries), None)
            if key is not None and (key, rank) not in known:
                known[key, rank] = self._entry(entries[key], rank)
            numbers.append(0 if key is None else known[key, rank])
        return tuple(numbers)

    def _entry(self, value: nodes.Expression, rank_index: int) -> int:
        if isinstance(value, nodes.Number):
            return value.value
        rank = self._ctx.pack.ranks[rank_index]
        if rank.face is None and (face := _face_in(value)):
            message = f"`face` is a rank's number, and {rank.name} has none"
            hint = f"give it an entry of its own, such as `{rank.name}: 10`"
            self._ctx.error(face.span, "bad-table", message, hint)
        scope = Scope(names={"face": Local(Value(types.INT, const(rank.face or 0)))})
        return self._compiler.constant(value, scope, "a table's entry") or 0

    def _check_keys(self, table: nodes.Table) -> None:
        ctx = self._ctx
        valid = {"else", *self._suits, *self._ranks, *ctx.pack.by_text, *ctx.absent_cards}
        members = ctx.store.choices.get(table.choice or "", ())
        seen: set[str] = set()
        for key in (entry.key for entry in table.entries):
            if key.text != "else" and key.text in (members if table.choice else valid):
                ctx.note_listed(key, "symbol" if table.choice else "deck")
            if key.text in seen:
                ctx.error(key.span, "bad-table", f"`{key.text}` is listed twice", "keep one entry")
            elif table.choice:
                if key.text not in (*members, "else"):
                    message = f"`{key.text}` is not a member of `{table.choice}`"
                    ctx.error(
                        key.span, "unknown-name", message, suggest(key.text, members, "members")
                    )
            elif key.text not in valid and looks_like_a_card(key.text) and not key.text.isdigit():
                unknown_card(ctx, key)
            elif key.text not in valid:
                message = f"`{key.text}` is not a card, rank or suit of this deck"
                ranks = " ".join(rank.name for rank in reversed(ctx.pack.ranks))
                hint = did_you_mean(key.text, valid) or f"the ranks are: {ranks}"
                ctx.error(key.span, "unknown-name", message, hint)
            seen.add(key.text)


def _face_in(value: nodes.Expression) -> nodes.Name | None:
    names = (node for node in nodes.walk(value) if isinstance(node, nodes.Name))
    return next((name for name in names if name.text == "face"), None)
