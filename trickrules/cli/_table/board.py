"""Draws a scene and a hand in a terminal."""

from collections.abc import Collection, Iterable, Sequence
from typing import Final

from attrs import frozen
from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from trickrules.cli._table.ink import Ink
from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Card
from trickrules.engine.game import Game
from trickrules.present import phrases
from trickrules.present.phrases import capitalised
from trickrules.present.scene import Row, Scene, Tally
from trickrules.present.trumps import order

_GAP: Final = 2
_FRAME: Final = 4
"""The panel's borders and margins."""
_KEPT_FOR_THE_REST: Final = 32
"""Room beside the columns of numbers, for the name, the card played and the notes."""


def table(ink: Ink, scene: Scene, width: int) -> RenderableType:
    facts = (ink.phrase((f"{name}: ", *value)) for name, value in scene.facts)
    inner = width - _FRAME
    return _panel(ink, scene.title, [*_seats(ink, scene, inner), *flowed(facts, inner)], width)


def score_sheet(
    ink: Ink, title: str, tallies: Sequence[Tally], width: int, most: int
) -> RenderableType:
    """The last `most` rounds of the first tally, and under them the latest of each other one."""
    first, *others = tallies
    heading = capitalised(ink.cast.built_in("round_number").text)
    grid = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    for head in (heading, *first.owners):
        grid.add_column(ink.words(head), justify="right", overflow="fold")
    rows = list(first.rounds.items())[-most:]
    for number, values in rows:
        style = "bold" if number == rows[-1][0] else None
        grid.add_row(str(number), *map(ink.words, values), style=style)
    lines: list[RenderableType] = [ink.words(first.name, "bold"), grid]
    for tally in others:
        latest = zip(tally.owners, tally.rounds[rows[-1][0]], strict=True)
        each = (ink.words(f"{owner} {value}") for owner, value in latest)
        lines += flowed([ink.words(f"{tally.name}:", "bold"), *each], width - _FRAME)
    return _panel(ink, title, lines, width)


def _panel(ink: Ink, title: str, lines: Iterable[RenderableType], width: int) -> Panel:
    return Panel(
        Group(*lines),
        box=box.ASCII if ink.ascii_only else box.ROUNDED,
        title=ink.words(title, "bold"),
        title_align="left",
        border_style="green",
        width=width,
    )


def _seats(ink: Ink, scene: Scene, width: int) -> list[RenderableType]:
    """A row for each seat. Notes that would be squeezed into many lines go underneath."""
    kept = _columns_that_fit(scene, width - _KEPT_FOR_THE_REST)
    words = ink.cast.language
    # Translators: Over the cards of the last trick.
    last = words.plain("Last")
    trick = capitalised(ink.cast.built_in("trick").text)
    played = (last if scene.trick_is_over else trick).ljust(max(len(last), len(trick)))
    heads = [f"  {words.plain('Seat')}", played, words.plain("Cards")]
    header = [ink.words(text) for text in (*heads, *(scene.columns[index] for index in kept))]
    cells = [_cells(ink, scene, row, kept) for row in scene.rows]
    notes = [_notes(ink, scene, row, kept) for row in scene.rows]
    columns = zip(header, *cells, strict=True)
    room = max(width - sum(max(cell.cell_len for cell in each) + _GAP for each in columns), 1)
    named = zip(scene.rows, notes, strict=True)
    below = flowed((ink.words(f"{row.name}: ") + note for row, note in named if note), width)
    is_squeezed = sum(max(note.cell_len - 1, 0) // room for note in notes) > len(below)
    grid = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    for index, head in enumerate(header):
        grid.add_column(head, justify="right" if index > 1 else "left", no_wrap=True)
    grid.add_column(overflow="fold")
    for row, own, note in zip(scene.rows, cells, notes, strict=True):
        style = "dim" if row.is_out else "bold" if row.to_act else None
        grid.add_row(*own, "" if is_squeezed else note, style=style)
    return [grid, *below] if is_squeezed else [grid]


def _cells(ink: Ink, scene: Scene, row: Row, kept: Sequence[int]) -> list[Text]:
    marker = ink.glyph("▸", ">") if row.to_act else " "
    name = f"{marker} {row.seat:>{len(str(len(scene.rows) - 1))}} {row.name}"
    numbers = (str(len(row.hand)), *(row.numbers[index] for index in kept))
    return [ink.words(name), _played(ink, row), *map(ink.words, numbers)]


def _notes(ink: Ink, scene: Scene, row: Row, kept: Sequence[int]) -> Text:
    spilt = [
        (f"{name.lower()} {row.numbers[index]}",)
        for index, name in enumerate(scene.columns)
        if index not in kept
    ]
    return ink.phrase(phrases.joined((*row.notes, *spilt), ", "))


def _columns_that_fit(scene: Scene, room: int) -> list[int]:
    """The last columns hold the score, so the first give way, and become notes."""
    kept = []
    for index, name in reversed(list(enumerate(scene.columns))):
        needed = max(Text(name).cell_len, *(len(row.numbers[index]) for row in scene.rows)) + _GAP
        if needed <= room:
            kept.append(index)
            room -= needed
    return kept[::-1]


def _played(ink: Ink, row: Row) -> Text:
    if not row.played:
        return Text()
    return ink.phrase((*phrases.cards(row.played), ink.glyph(" ◂", " <") if row.wins else ""))


def flowed(items: Iterable[Text], width: int, gap: int = 3) -> list[Text]:
    """Items side by side, on as many lines as they need, with none broken that could be whole."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + gap + item.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], " " * gap, item)
        else:
            lines.append(item)
    return lines


def hand(
    ink: Ink,
    cards: Sequence[Card],
    trumps: Collection[Card],
    marks: Sequence[str],
    width: int,
    *,
    compact: bool = False,
) -> list[Text]:
    """Cards side by side, each over its mark. If any has a mark, those with none are dimmed."""
    faces = [ink.phrase((card,)) for card in cards]
    inner = max([3, *(face.cell_len for face in faces)])
    across = max(width // (inner + 2), 1)
    held = [
        _Held(card, card in trumps, mark and f"[{mark}]", is_dim=any(marks) and not mark)
        for card, mark in zip(cards, marks, strict=True)
    ]
    if compact or len(cards) > 2 * across:
        return flowed((_small(ink, each) for each in held), width, gap=2)
    drawn = [_large(ink, each, inner) for each in held]
    return [
        Text.assemble(*line)
        for start in range(0, len(drawn), across)
        for line in zip(*drawn[start : start + across], strict=True)
    ]


@frozen
class _Held:
    card: Card
    is_trump: bool
    mark: str
    is_dim: bool


def _face(ink: Ink, held: _Held) -> Text:
    face = ink.phrase((held.card,))
    if held.is_dim:
        face.stylize("not bold")
    return face


def _small(ink: Ink, held: _Held) -> Text:
    return Text.assemble(held.mark, _face(ink, held), "*" * held.is_trump)


def _large(ink: Ink, held: _Held, inner: int) -> list[Text]:
    style = "dim" if held.is_dim else ink.style(held.card.suit)
    a, b, c, d, flat, side = list(ink.glyph("╭╮╰╯─│", "..''-|"))
    face = _face(ink, held)
    face.align("right", inner)
    return [
        Text(a + ("*" * held.is_trump).center(inner, flat) + b, style),
        Text.assemble((side, style), face, (side, style)),
        Text(c + flat * inner + d, style),
        Text(held.mark.center(inner + 2)),
    ]


def open_hands(ink: Ink, scene: Scene, but: int | None = None) -> list[Text]:
    """Every hand that can be seen, a line each."""
    widest = max(len(row.name) for row in scene.rows)
    return [
        ink.phrase((f"{row.name:>{widest + 2}}: ", *phrases.cards(row.hand)))
        for row in scene.rows
        if row.hand and HIDDEN not in row.hand and row.seat != but
    ]


def key(ink: Ink, game: Game, width: int) -> list[Text]:
    """What a newcomer needs to read the cards: their order, and suits that are only letters."""
    items = []
    if internals.rules(game).expression("ranking", "strength") is None:
        items.append(ink.words(order(game, ink.cast.language), "dim"))
    suits = [suit for suit in internals.program(game).pack.suits if suit.symbol.isalnum()]
    if suits:
        named = ((f"{suit.symbol} ", ink.cast.suit(suit.name)) for suit in suits)
        items.append(ink.phrase(phrases.joined(named, ", ")))
    return flowed(items, width)
