"""What each name and attribute means, and what to say when it means nothing."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Final

from trickrules import ir
from trickrules.compiler.built_ins import ATTRIBUTES, BUILT_INS, NAMES, BuiltIn
from trickrules.compiler.emit import terms
from trickrules.compiler.emit.storage import Cell
from trickrules.compiler.emit.terms import Term, bind, const, lookup, op
from trickrules.compiler.expressions import choices, functions
from trickrules.compiler.expressions.cards import looks_like_a_card, unknown_card
from trickrules.compiler.expressions.conversions import definite
from trickrules.compiler.expressions.evaluator import Evaluator
from trickrules.compiler.expressions.ranking import Ranking
from trickrules.compiler.expressions.tables import Tables
from trickrules.compiler.model import Role
from trickrules.compiler.values import UNKNOWN, LateSecrets, Scope, Value
from trickrules.diagnostics import did_you_mean, write
from trickrules.ir import types
from trickrules.ir.program import Field
from trickrules.ir.types import Kind
from trickrules.rules.in_effect import Declaration
from trickrules.rules.report import suggest
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_ROLES: Final[Mapping[type, Role]] = {
    nodes.Variable: "variable",
    nodes.Pile: "pile",
    nodes.Pot: "pot",
    nodes.Define: "define",
    nodes.Display: "define",
    nodes.Procedure: "define",
    nodes.Table: "table",
    nodes.Choice: "choice",
}
_PYTHON_HABITS: Final = {"True": "true", "False": "false", "None": "none", "null": "none"}


class Names:
    def __init__(self, compiler: Evaluator, tables: Tables, ranking: Ranking) -> None:
        self._compiler, self._tables, self._ranking = compiler, tables, ranking
        self._ctx = compiler.ctx

    def find(self, node: nodes.Name, scope: Scope) -> Value:
        name, ctx = node.text, self._ctx
        for frame in scope.frames():
            if local := frame.names.get(name):
                ctx.note_name(node, "local", local.name)
                late = local.changeable and [LateSecrets(local, node.span)]
                ctx.secrecy.read_again([*late] if late else local.secrets, node.span)
                return local.value
            if frame.element and self._is_in_frame(name, frame):
                return self._of_element(frame.element, node)
        if found := self._declared(node):
            self._note_declared(node)
        elif found := self._of_the_deck(node):
            ctx.note_name(node, "deck")
        elif found := self._built_in(node):
            ctx.note_name(node, "built-in")
        elif subject := self._last_resort(name, scope):
            return self._of_element(subject, node)
        elif any(frame.element and frame.element.unknown for frame in scope.frames()):
            return UNKNOWN
        return found or self._unknown(node, scope)

    def _of_element(self, element: Value, node: nodes.Name) -> Value:
        if node.text != element.kind.value:
            return self._attribute(element, node, node.span)
        self._ctx.note_name(node, "element")
        return element

    def _last_resort(self, name: str, scope: Scope) -> Value | None:
        """The element or mover that has a name which released rulesets may use for other things."""
        for frame in scope.frames():
            subject = frame.element or frame.mover
            if subject and (
                self._has_attribute(subject.kind, name) or (frame.mover and name == "player")
            ):
                return subject
        return None

    def _note_declared(self, node: nodes.Name, owner: Kind | None = None) -> None:
        ctx, name = self._ctx, node.text
        rules = ctx.rules
        if declaration := rules.declarations.get(name):
            ctx.note_name(node, _ROLES[type(declaration)], declaration.name, owner)
        elif option := rules.option_nodes.get(name) or rules.variants.get(name):
            ctx.note_name(node, "option", option.name)
        elif name in ctx.store.symbols:
            ctx.note_name(node, "symbol")

    def hides_another(self, name: str, scope: Scope) -> bool:
        """Whether a name is an element's, and would mean something else further out."""
        meanings = [
            name not in frame.names
            for frame in scope.frames()
            if name in frame.names or (frame.element and self._is_in_frame(name, frame))
        ]
        return len(meanings) > 1 and meanings[0]

    def attribute(self, subject: Value, node: nodes.Attribute) -> Value:
        name, ctx = node.name.text, self._ctx
        if subject.unknown or name in ctx.rules.lost:
            return UNKNOWN
        if self._is_suit_of_member(subject, name):
            return self._attribute(subject, node.name, node.span)
        if self._has_attribute(subject.kind, name) and not subject.type.is_set:
            if subject.kind is not Kind.SYMBOL or ctx.now.moment != "ranking":
                subject = definite(ctx, subject, node.subject.span)
            return self._attribute(subject, node.name, node.span)
        own = list(self._attributes(subject.kind))
        text, owner = node.subject.span.excerpt, self._owner(name)
        if name in own and not self._is_number(subject.kind, name):
            hint = f"pick one with `the({text}).{name}`, or loop with `for`"
        elif name in own:
            hint = f"pick one with `the({text})`, loop with `for`, or write `sum({text} by {name})`"
        elif owner and not did_you_mean(name, own):
            hint = f"`{name}` belongs to a {owner.value}"
        elif subject.type.is_set:
            hint = "a set has no attributes; try `count(...)`, `any(...)` or `where`"
        else:
            hint = suggest(name, own, f"attributes of {subject.type}")
        message = f"`{text}` is {subject.type}, which has no `{name}`"
        return ctx.error(node.name.span, "unknown-attribute", message, hint)

    def candidates(self, node: nodes.Name | nodes.Attribute, scope: Scope) -> Iterator[str]:
        """Every word that might mean something in a node's place, the nearest first."""
        if isinstance(node, nodes.Name):
            yield from self._visible(scope)
            yield "player"
        yield from self._ctx.rules.declarations
        yield from (known.name for known in BUILT_INS if known.owners)

    # Attributes

    def _is_in_frame(self, name: str, frame: Scope) -> bool:
        assert frame.element is not None
        kind = frame.element.kind
        if name == kind.value:
            return kind in (Kind.CARD, Kind.PLAYER, Kind.TEAM, Kind.SUIT, Kind.RANK)
        if name in ATTRIBUTES[kind] and (self._is_declared(name) or ATTRIBUTES[kind][name].is_new):
            return self._is_own_attribute(kind, name)
        if self._is_suit_of_member(frame.element, name):
            return not self._is_declared(name)
        return self._has_attribute(kind, name)

    def _is_suit_of_member(self, subject: Value, name: str) -> bool:
        if name != "suit" or subject.type.is_set or self._is_own_attribute(subject.kind, name):
            return False
        return choices.have_suits(self._ctx, subject)

    def _has_attribute(self, kind: Kind, name: str) -> bool:
        return name in ATTRIBUTES[kind] or self._is_own_attribute(kind, name)

    def _is_declared(self, name: str) -> bool:
        ctx = self._ctx
        return (
            name in ctx.rules.declarations or name in ctx.rules.values or name in ctx.store.symbols
        )

    def _is_own_attribute(self, kind: Kind, name: str) -> bool:
        match self._ctx.rules.declarations.get(name):
            case nodes.Table() as table:
                return kind in self._tables.readers(table)
            case (
                nodes.Variable(per=nodes.Name(text=per))
                | nodes.Pile(per=nodes.Name(text=per))
                | nodes.Display(per=nodes.Name(text=per))
            ):
                return kind is Kind.PLAYER or (kind is Kind.TEAM and per == "team")
        return False

    def _is_number(self, kind: Kind, name: str) -> bool:
        if not self._is_own_attribute(kind, name):
            return ATTRIBUTES[kind][name].type == types.INT
        if isinstance(self._ctx.rules.declarations[name], nodes.Table):
            return True
        field = self._ctx.store.declared.get(name)
        return field is not None and field.type == types.INT

    def _attributes(self, kind: Kind) -> Iterator[str]:
        yield from ATTRIBUTES[kind]
        yield from (n for n in self._ctx.rules.declarations if self._is_own_attribute(kind, n))

    def _owner(self, name: str) -> Kind | None:
        kinds = (Kind.CARD, Kind.PLAYER, Kind.TEAM, Kind.SYMBOL)
        return next((kind for kind in kinds if self._has_attribute(kind, name)), None)

    def _attribute(self, subject: Value, node: nodes.Name, span: Span) -> Value:
        ctx, kind, index, name = self._ctx, subject.kind, subject.term, node.text
        if self._is_own_attribute(kind, name):
            self._note_declared(node, kind)
            declaration = ctx.rules.declarations[name]
            if isinstance(declaration, nodes.Table):
                if declaration.choice:
                    return self._tables.of_member(declaration, subject, span)
                column = self._tables.column(declaration, kind, span)
                return Value(types.INT, lookup(column, index))
            if isinstance(declaration, nodes.Display):
                if kind is Kind.PLAYER and declaration.per and declaration.per.text == "team":
                    subject = Value(types.TEAM, ctx.seats.team_of(index))
                return self._compiler.expand(declaration, (), span, subject)
            field = self._field(name, span)
            if field and field.per == "team" and kind is Kind.PLAYER:
                index = ctx.seats.team_of(index)
            return ctx.secrecy.read(Cell(field, index), span) if field else UNKNOWN
        ctx.note_name(node, "built-in", owner=kind)
        if self._is_suit_of_member(subject, name):
            return choices.suit_of(ctx, subject)
        if not self._is_available(ATTRIBUTES[kind][name], span):
            return UNKNOWN
        match kind, name:
            case Kind.CARD, "suit":
                return Value(types.SUIT, lookup(ctx.pack.suit_of, index))
            case Kind.CARD, "rank":
                return Value(types.RANK, lookup(ctx.pack.rank_of, index))
            case Kind.CARD, "power":
                return Value(types.INT, self._ranking.read_power(index, span))
            case Kind.PLAYER, "laid" if name not in ctx.store.built_in:
                singles = [1 << card for card in range(len(ctx.pack.cards))]
                return Value(types.CARDS, lookup(singles, ctx.store.fact("played", index), none=0))
            case Kind.PLAYER, "agent" if name not in ctx.store.built_in:
                return Value(types.PLAYER, terms.NONE)
            case Kind.CARD, _:
                return Value(types.BOOL, self._ranking.holds(name, index, span))
            case Kind.PLAYER, "team":
                return Value(types.TEAM, ctx.seats.team_of(index))
            case Kind.PLAYER, "partner":
                return Value(types.PLAYER, ctx.seats.partner_of(index))
            case Kind.TEAM, "players":
                members = ctx.seats.players_of(op("bit", index))
                return Value(types.PLAYERS, op("and", members, ctx.store.players))
            case Kind.TEAM, _:
                return Value(
                    ctx.store.built_in[name].type, bind(index, lambda t: self._pooled(name, t))
                )
        return ctx.secrecy.read(Cell(ctx.store.built_in[name], index), span)

    def _pooled(self, name: str, team: Term) -> Term:
        """A team's `tricks` or `won`: those of its members together."""
        ctx = self._ctx
        seats = (op("add", team, const(offset)) for offset in ctx.seats.members(0))
        return terms.joined(
            "or" if name == "won" else "add", (ctx.store.fact(name, s) for s in seats)
        )

    # Globals

    def _declared(self, node: nodes.Name) -> Value | None:
        name, ctx = node.text, self._ctx
        match ctx.rules.declarations.get(name):
            case nodes.Display(per=nodes.Name()):
                return None
            case nodes.Define(parameters=()) as define:
                return self._compiler.expand(define, (), node.span)
            case nodes.Procedure() as procedure:
                return functions.misused(self._compiler, procedure, node.span)
            case nodes.Define() as define:
                message = f"`{name}` needs its arguments"
                hint = f"write `{functions.usage(define)}`"
                return ctx.error(node.span, "bad-call", message, hint)
            case nodes.Choice():
                return choices.whole(ctx, name)
            case nodes.Variable(per=None) | nodes.Pile(per=None) | nodes.Pot():
                field = self._field(name, node.span)
                return ctx.secrecy.read(Cell(field), node.span) if field else UNKNOWN
        if name in ctx.rules.values:
            value = ctx.rules.values[name]
            if isinstance(value, str):
                listed = frozenset(ctx.rules.options[name].choices)
                if value not in ctx.store.symbols:
                    return UNKNOWN
                return Value(types.SYMBOL, const(ctx.store.symbols.index(value)), symbols=listed)
            return Value(types.BOOL if isinstance(value, bool) else types.INT, const(value))
        # A member that is named after a suit is that suit until it meets a symbol.
        if name in ctx.store.symbols and all(name != suit.name for suit in ctx.pack.suits):
            return Value(
                types.SYMBOL, const(ctx.store.symbols.index(name)), symbols=frozenset({name})
            )
        return UNKNOWN if name in ctx.rules.lost else None

    def _field(self, name: str, span: Span) -> Field | None:
        ctx = self._ctx
        if ctx.now.moment == "load":
            message = f"`{name}` changes in play, but this must be known when the game is loaded"
            ctx.error(span, "not-constant", message, "use only numbers, options and `seat_count`")
        elif name in ctx.store.declared:
            return ctx.store.declared[name]
        elif name not in ctx.rules.lost:
            hint = "the match's variables start first, then the round's, each in the order written"
            ctx.error(span, "used-too-early", f"`{name}` has no value yet", hint)
        return None

    def _of_the_deck(self, node: nodes.Name) -> Value | None:
        name, ctx, pack = node.text, self._ctx, self._ctx.pack
        if name in pack.by_text:
            return Value(types.CARD, const(pack.by_text[name]), any_copy=True)
        suits, ranks = [suit.name for suit in pack.suits], [rank.name for rank in pack.ranks]
        for type, names in ((types.SUIT, suits), (types.RANK, ranks)):
            if name in names:
                return Value(type, const(names.index(name)))
        if ctx.absent_cards.get(name):
            return Value(types.CARD, terms.NONE)
        return unknown_card(ctx, node) if name in ctx.absent_cards else None

    def _built_in(self, node: nodes.Name) -> Value | None:
        name, ctx = node.text, self._ctx
        known = NAMES.get(name)
        if known is None or not self._exists(known):
            return None
        if not self._is_available(known, node.span):
            return UNKNOWN
        match name:
            case "seat_count":
                return Value(types.INT, const(ctx.seats.count))
            case "teams" | "deck" | "suits":
                return Value(known.type, const((1 << ctx.store.universe(known.type.kind)) - 1))
            case "ranks":
                return Value(known.type, const(sum(1 << rank for rank in set(ctx.pack.rank_of))))
            case "players":
                return Value(types.PLAYERS, ctx.store.players)
            case "picked":
                return Value(types.CARDS, ctx.now.picked or terms.ZERO)
            case "played_cards":
                return Value(types.CARDS, op("or", ctx.store.fact(name), ctx.store.fact("trick")))
            case "turn" | "over":
                turn = terms.slot(ir.TURN, ir.NONE, ctx.seats.count - 1)
                over = Value(types.BOOL, op("eq", turn, terms.NONE))
                return over if name == "over" else Value(types.PLAYER, turn)
        value = ctx.secrecy.read(Cell(ctx.store.built_in[name]), node.span)
        if self._ranking.is_settled(name):
            return Value(value.type, value.term.within(0, value.term.high))
        return value

    def _exists(self, known: BuiltIn) -> bool:
        if known.storage:
            return known.name in self._ctx.store.built_in
        if known.needs == "pick":
            return self._ctx.now.picked is not None or self._ctx.now.moment in ("lead", "follow")
        return known.needs != "check" or self._ctx.now.moment == "check"

    def _is_available(self, known: BuiltIn, span: Span) -> bool:
        """Whether what a built-in tells of is there yet."""
        ctx, name, code = self._ctx, known.name, "no-trick-yet"
        if known.needs == "winners" and not ctx.now.has_winners:
            code = "used-too-early"
            message = "`winners` are the match's, and are not known until it is over"
            hint = "read it in a step of `match:`; the winner of a trick is `winner`"
        elif ctx.now.moment in ("load", "before") and known.needs in ("trick", "lead", "ranking"):
            message = f"`{name}` tells of a trick, and there is no trick yet"
            hint = "read it in a `follow:` rule, in the block of `play tricks`, or after that"
        elif ctx.now.moment == "lead" and known.needs in ("lead", "ranking"):
            message = f"`{name}` has no meaning before a card is led"
            hint = "move this rule to `follow:`, or keep what you need in a `var`"
        elif ctx.now.moment == "ranking" and known.needs == "ranking":
            code, hint = "cycle", "use `led`, `trick` or a `var`"
            message = f"the ranking decides `{name}`, so it cannot depend on it"
        else:
            return True
        ctx.error(ctx.secrecy.use_site or span, code, message, hint)
        return False

    # Mistakes

    def _unknown(self, node: nodes.Name, scope: Scope) -> Value:
        name, ctx = node.text, self._ctx
        if name in _PYTHON_HABITS:
            message = f"`{name}` is not a word of this language"
            return ctx.error(node.span, "python-habit", message, write(_PYTHON_HABITS[name]))
        if owner := self._owner(name):
            return self._ownerless(node, owner)
        if name in functions.FUNCTIONS:
            hint = f"write `{functions.FUNCTIONS[name].written}`"
            return ctx.error(node.span, "bad-call", f"`{name}` is a function", hint)
        if looks_like_a_card(name):
            return unknown_card(ctx, node)
        hint = (
            self._declared_elsewhere(name)
            or did_you_mean(name, self._visible(scope))
            or "declare it with `var`, `let`, `define` or `option`"
        )
        return ctx.error(node.span, "unknown-name", f"there is no `{name}` here", hint)

    def _ownerless(self, node: nodes.Name, owner: Kind) -> Value:
        name, thing = node.text, owner.value
        if self._ctx.secrecy.use_site:
            letter = thing[0]
            hint = (
                f"give this `define` a parameter, as in `({letter})`, and write `{letter}.{name}`"
            )
        elif owner is Kind.CARD:
            hint = f"say which, as in `best.{name}`, or read it after `where` or `by` on some cards"
        elif owner is Kind.SYMBOL:
            hint = f"say which member of the choice, as in `contract.{name}`"
        elif self._ctx.now.in_display:
            hint = f"add `per {thing}` after the display's name, or say whose: `dealer.{name}`"
        elif owner is Kind.PLAYER:
            hint = f"say whose, as in `p.{name}` inside `for p in players:`"
        else:
            hint = f"say whose, as in `dealer.team.{name}`"
        own = "their own" if owner is Kind.PLAYER else "its own"
        message = f"each {thing} has {own} `{name}`, and no {thing} is meant here"
        return self._ctx.error(node.span, "no-owner", message, hint)

    def _declared_elsewhere(self, name: str) -> str | None:
        if name in ("card", "player") and self._ctx.now.in_trick_block:
            return "this block runs after each trick; read `winner`, `best` or `p.played`"
        if name in ("card", "player"):
            return f"`{name}` is known inside a rule, and after `where` or `by` on a set of {name}s"
        if line := self._ctx.now.local_lines.get(name):
            return f"the `{name}` of line {line} lasts only to the end of its block"
        variant = self._variants_by_declaration.get(name)
        return variant and f"only the variant `{variant}` declares it"

    @cached_property
    def _variants_by_declaration(self) -> dict[str, str]:
        return {
            node.name.text: name
            for name, variant in self._ctx.rules.variants.items()
            for node in nodes.walk(variant)
            if isinstance(node, Declaration)
        }

    def _visible(self, scope: Scope) -> Iterator[str]:
        ctx = self._ctx
        for frame in scope.frames():
            yield from frame.names
            if frame.element:
                yield frame.element.kind.value
                yield from self._attributes(frame.element.kind)
        yield from (*ctx.rules.declarations, *ctx.rules.values, *ctx.store.symbols)
        yield from (name for name, known in NAMES.items() if self._exists(known))
        yield from (*ctx.store.built_in, "true", "false", "none", *ctx.pack.by_text)
        yield from (suit.name for suit in ctx.pack.suits)
        yield from (rank.name for rank in ctx.pack.ranks)
