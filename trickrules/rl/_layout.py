"""Where each thing goes in the observation, worked out from the ruleset's declarations alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from attrs import evolve, frozen

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.cards import cards_of
from trickrules.engine.game import Game
from trickrules.ir.program import Field, Program
from trickrules.ir.types import Kind

# Listed, not discovered, so that a new built-in name does not shift a trained model's inputs.
_BUILT_IN: Final = (
    *("hand", "trick", "won", "stock", "unclaimed", "played", "led", "best", "leader", "winner"),
    *("dealer", "players", "tricks", "trick_number", "final_trick", "round_number", "chips"),
)


@frozen
class Part:
    """`rows` rows of `width` numbers: one for each owner, from the observer on."""

    name: str
    kind: str
    """A `Kind` in lower case, `size` for the size of a pile, or `seat` for a seat's own number."""
    rows: int = 1
    field: Field | None = None
    """What it shows, unless that is the decision or the observer's memory."""
    start: int = 0
    width: int = 0

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.rows * self.width)


class Layout:
    def __init__(self, game: Game) -> None:
        self._program = program = internals.program(game)
        listed: dict[str, Sequence[Any]] = {
            "card": list(dict.fromkeys(game.deck)),
            "suit": [suit.name for suit in program.pack.suits],
            "rank": [rank.name for rank in reversed(program.pack.ranks)],
            "symbol": program.symbols,
            "move": [move for move in game.all_moves if not cards_of(move)],
        }
        self.columns: Mapping[str, Mapping[Any, int]] = {
            kind: {one: column for column, one in enumerate(all)} for kind, all in listed.items()
        }
        self.parts: list[Part] = []
        self.size = 0
        for part in _parts(program, has_chips=game.has_chips):
            self.parts.append(evolve(part, start=self.size, width=self._width(part.kind)))
            self.size = self.parts[-1].span.stop

    def column(self, part: Part, element: Any, observer: int) -> int:
        """Where in its row a card, suit, rank, symbol, move, player or team is counted."""
        if part.kind in self.columns:
            return self.columns[part.kind][element]
        return int(element if part.kind == "seat" else element - observer) % part.width

    def _width(self, kind: str) -> int:
        if kind in self.columns:
            return len(self.columns[kind])
        widths = {"int": 2, "size": 1, "bool": 1, "team": self._program.team_count}
        return widths.get(kind, self._program.seat_count)


def _parts(program: Program, *, has_chips: bool) -> Iterator[Part]:
    seats = program.seat_count
    present = program.built_in.keys() - program.declared.keys()
    if not has_chips:
        present.discard("chips")
    fields = [program.built_in[name] for name in _BUILT_IN if name in present]
    fields += program.declared.values()
    yield Part("view.seat", "seat")
    yield Part("view.turn", "player")
    for field in fields:
        whole = _whole(program, field.name, field)
        if field.seen_by != "nobody":
            yield evolve(whole, rows=1) if field.seen_by == "owner" else whole
        if field.role == "pile":
            yield evolve(whole, name=f"{field.name}.size", kind="size")
    yield Part("round.played", "card", seats)
    yield Part("round.off_suit", "suit", seats)
    yield Part("round.moves", "move", seats)
    yield Part("round.held", "card", seats)
    yield Part("round.buried", "card")
    yield from _extras(program, fields)


def _extras(program: Program, fields: Sequence[Field]) -> Iterator[Part]:
    """These come last, and only with the construct that needs them, so they shift no input."""
    built_in = program.built_in
    if any(point.waiting for point in program.points.values()):
        yield Part("view.turns", "player")
    if "agent" in built_in:
        yield Part("view.acting_for", "player")
    if program.picking:
        yield from (
            Part("view.picked", "card"),
            Part("view.least", "int"),
            Part("view.most", "int"),
        )
    for name in ("laid", "opened", "agent"):
        if name in built_in:
            yield _whole(program, f"round.{name}", built_in[name])
    for field in fields:
        can_open = field is built_in["hand"] and "opened" in built_in
        if can_open or (field.seen_by == "owner" and "agent" in built_in):
            yield _whole(program, f"{field.name}.seen", field)
    if any(
        not offer.secret and offer.kind is not ir.MoveKind.TRICK
        for verb in program.verbs
        if Kind.CARD in (verb.argument, *(part.kind for part in verb.parts))
        for offer in verb.offers
    ):
        yield Part("round.named", "card", program.seat_count)


def _whole(program: Program, name: str, field: Field) -> Part:
    return Part(name, field.type.kind.name.lower(), program.width(field), field)
