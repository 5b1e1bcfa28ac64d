"""A compiled game: its code, and what the numbers in that code stand for."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from attrs import frozen

from trickrules import ir
from trickrules.diagnostics import Diagnostic
from trickrules.ir.pack import Pack
from trickrules.ir.types import Kind, Type
from trickrules.syntax.source import Span

Per: TypeAlias = Literal["game", "player", "team"]
SeenBy: TypeAlias = Literal["all", "owner", "nobody"]


@frozen
class Blank:
    """A value in a text. Its block leaves it in `RESULT`, given the element of a refused move."""

    block: int
    type: Type
    optional: bool
    reads_move: bool


@frozen
class Site:
    """A place in the ruleset that code refers to.

    A `failure` has its error code as `name`. A `rule` is a lead rule, a follow rule or a `require`.
    `skipped` is visited when a trick leaves out a player with no card, if a `Model` was asked for.
    A `comparison` has its operator as `name`, and is a `boundary` if it compares two numbers.
    `any` asks whether a set is empty.
    """

    kind: Literal[
        "failure",
        "rule",
        "statement",
        "offer",
        "prompt",
        "skipped",
        "comparison",
        "boundary",
        "any",
    ]
    span: Span
    name: str = ""
    message: str = ""
    hint: str = ""
    blanks: tuple[Blank, ...] = ()
    """One for each `{value}` in the message."""

    def diagnostic(self) -> Diagnostic:
        return self.span.diagnostic(self.name, self.message, self.hint)


@frozen
class Field:
    """A named run of slots: one for the game, for each player or for each team."""

    name: str
    role: Literal["variable", "pile", "pot", "fact", "display"]
    """A `fact` is built in and kept up by the language, such as `dealer` or `chips`."""
    type: Type
    slot: int
    per: Per = "game"
    seen_by: SeenBy = "all"
    lasts: bool = False
    """Whether it keeps its value from round to round."""
    optional: bool = False
    """Whether it is a number or a condition that can be `none`."""
    symbols: frozenset[str] = frozenset()
    span: Span | None = None
    label: str | None = None
    """What the ruleset says that players call it."""


@frozen
class Display:
    """A value that is not stored. `block` turns its owner's index, in `RESULT`, into the value."""

    field: Field
    block: int


@frozen
class Part:
    """One of several arguments, with all that it can be."""

    kind: Kind
    elements: tuple[int, ...]


@frozen
class Picking:
    """Two runs of slots by mover: the cards picked so far, and the slot of their offer or 0."""

    cards: int
    offer: int


@frozen
class Givable:
    """A slot that the host may fill before block `start`, which then leaves it alone.

    To say that it has, the host sets `bit` in the slot `flags`. The code relies on the bounds.
    """

    flags: int
    bit: int
    low: int
    high: int


@frozen
class Verb:
    """A kind of move: its word, the kind of its argument, and the elements that it can take."""

    name: str
    argument: Kind | None
    runs: tuple[range, ...]
    """The elements in rising order, as ranges that do not touch."""
    kind: ir.MoveKind
    """That of its offers. The verb of tricks is `TRICK` even if an `ask` offers cards with it."""
    offers: tuple[ir.Offer, ...]
    parts: tuple[Part, ...] = ()
    """With several arguments, an element counts through their combinations, the last fastest."""

    @property
    def takes_cards(self) -> bool:
        return self.argument is Kind.CARD and not self.parts


@frozen
class Invariant:
    name: str
    message: str
    span: Span
    block: int


@frozen(eq=False)
class Program:
    seat_count: int
    team_count: int
    pack: Pack
    symbols: tuple[str, ...]
    card_tables: Mapping[str, tuple[int, ...]]
    """The ruleset's own tables, each with a number for every card."""

    size: int
    """How many slots a position has. All are zero when block `start` begins, but see `givable`."""
    built_in: Mapping[str, Field]
    declared: Mapping[str, Field]
    piles: range
    """The slots of all piles, which lie side by side."""
    has_betting: bool
    eliminates_some: bool
    """Whether an `eliminate` may take some players out and leave others in."""

    retired: int
    """The slot of the seats that have retired. Any that are still in leave as the round ends."""
    givable: Mapping[int, Givable]
    """By slot: the dealer, chips, pots and lasting variables."""

    start: int
    between_rounds: int
    """The block, if it is reached, that follows a round's scoring when the match goes on."""
    blocks: Mapping[int, ir.Block]
    points: Mapping[int, ir.Point]
    tables: tuple[tuple[int, ...], ...]
    sites: tuple[Site, ...]
    verbs: tuple[Verb, ...]
    mover: int
    """The slot of the seat whose move it is. It is `TURN` unless one seat can act for another."""
    picking: Picking | None
    plays: tuple[str, ...]
    """The step of each `play` statement. The slot `play` says which is running."""
    play: int
    to_play: int
    """The slot of the seats that have yet to play to the trick, the mover among them."""
    steps: tuple[str, ...]
    """The steps, by the numbers that the record gives them. The first is empty, for no step."""

    displays: Mapping[str, Display]
    score: str | None
    """The variable, display or `chips` that decides the match."""

    invariants: tuple[Invariant, ...]
    probes: Mapping[Span, int]
    """The block for each `expect`, `skip` and `given` line of the examples compiled in."""
    trump_probes: tuple[int, ...] = ()
    """For each tier of trumps, a block that leaves its cards in `RESULT`. None reads a secret."""
    strength_probe: int | None = None
    """A block that turns a card in `RESULT` into its `strength:`, if that is set and public."""
    ranks_in_secret: bool = False
    """Whether the ranking reads a secret, so that views hide who is winning until a trick ends."""
    ignores_suits: bool = False
    """Whether all cards but the trumps rank as one suit."""

    @property
    def fields(self) -> tuple[Field, ...]:
        return (*self.built_in.values(), *self.declared.values())

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each team. Without partnerships, each seat is a team."""
        count = self.team_count
        return tuple(tuple(range(team, self.seat_count, count)) for team in range(count))

    @property
    def has_asides(self) -> bool:
        """Whether any move makes no event when it is made: a pick, or an answer given together."""
        return bool(self.picking) or any(point.waiting for point in self.points.values())

    def team_of(self, seat: int) -> int:
        return seat % self.team_count

    def width(self, field: Field) -> int:
        """How many slots a field has."""
        return {"game": 1, "player": self.seat_count, "team": self.team_count}[field.per]

    def audience(self, field: Field, index: int) -> int:
        """Who sees one of a field's slots, as in `ir.Event`."""
        return audience(field, index, self.seat_count, self.team_count)


def audience(field: Field, index: int, seat_count: int, team_count: int) -> int:
    if field.seen_by == "owner":
        step = team_count if field.per == "team" else seat_count
        return sum(1 << seat for seat in range(index, seat_count, step))
    return (2 << seat_count) - 1 if field.seen_by == "all" else 0


def reachable(
    blocks: Mapping[int, ir.Block], points: Mapping[int, ir.Point], *entries: int
) -> list[int]:
    """The blocks that can run after the entries, in order of their keys."""
    found, pending = set(entries), list(entries)
    while pending:
        for statement in ir.statements(blocks[pending.pop()]):
            if isinstance(statement, ir.Goto):
                targets = {statement.block}
            elif isinstance(statement, ir.Ask):
                targets = {offer.block for offer in points[statement.point].offers}
            else:
                continue
            pending.extend(targets - found)
            found |= targets
    return sorted(found)
