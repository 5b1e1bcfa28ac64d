"""What every part of the compiler is handed: the rules, and the parts that it works with."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, TypeAlias

from attrs import Factory, define

from trickrules import ir
from trickrules.compiler.emit.builder import Builder
from trickrules.compiler.emit.failures import Failures
from trickrules.compiler.emit.seats import Seats
from trickrules.compiler.emit.storage import Bounds, Store
from trickrules.compiler.emit.terms import Term
from trickrules.compiler.model import Model, Role, Symbol
from trickrules.compiler.secrecy import Secrecy
from trickrules.compiler.values import UNKNOWN, Read, Value
from trickrules.ir.pack import Pack
from trickrules.ir.types import Kind
from trickrules.rules.in_effect import Rules
from trickrules.rules.report import ErrorLog
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

Moment: TypeAlias = Literal["load", "before", "lead", "follow", "ranking", "any", "check"]
"""When an expression is worked out, which decides what it may read. `before` is before the
round's first trick, and `check` is in an invariant or an example."""


@define
class Progress:
    """How far into a match the code that is being compiled runs."""

    moment: Moment = "load"
    step: str | None = None
    """The running step, or empty between steps. A trick has none: any step may be playing it."""
    picked: Term | None = None
    """In the rules for a choice of several cards, those picked so far."""
    in_trick_block: bool = False
    in_display: bool = False
    has_winners: bool = False
    local_lines: dict[str, int] = Factory(dict)
    """Where each `let` and `for` name was last given, for when it is used out of reach."""


class Context:
    def __init__(
        self,
        rules: Rules,
        pack: Pack,
        team_count: int,
        report: ErrorLog,
        model: Model | None,
        assumed: Mapping[Span, Bounds] | None = None,
    ) -> None:
        self.rules, self.pack, self.report, self.model = rules, pack, report, model
        self.absent_cards: dict[str, bool] = {}
        """Cards that `without` removed, and whether other options would keep them."""
        self.seats = Seats(rules.seat_count, team_count)
        self.builder = Builder(ir.OFFER + 1, lambda: self.now.step)
        self.fail = Failures(self.builder)
        self.store = Store(self.builder, pack, self.seats, assumed or {})
        self.secrecy = Secrecy(self.store, self.builder.changes, report)
        self.now = Progress()

    def note_name(
        self,
        node: nodes.Name,
        role: Role,
        declared: nodes.Name | None = None,
        owner: Kind | None = None,
    ) -> None:
        """Note what a name stands for."""
        if self.model:
            symbol = Symbol(role, node.text, declared.span if declared else None, owner)
            self.model.note_name(node.span, symbol)

    def note_listed(self, node: nodes.Name, role: Role) -> None:
        """Note what a name stands for, where it is not read as a value."""
        if self.model:
            self.model.listed[node.span] = Symbol(role, node.text)

    def error(self, span: Span, code: str, message: str, hint: str) -> Value:
        self.report.error(span, code, message, hint)
        return UNKNOWN

    @contextmanager
    def reading(self, moment: Moment | None = None) -> Iterator[list[Read]]:
        """Collect the secrets that are read inside, apart from whatever was being read before."""
        outer = self.secrecy.reads, self.now.moment
        self.secrecy.reads, self.now.moment = [], moment or self.now.moment
        yield self.secrecy.reads
        self.secrecy.reads, self.now.moment = outer
