"""A position as HTML, for notebooks.

Styles are inline, since notebooks strip style sheets, and every piece of text passes `_text`.
"""

from collections.abc import Iterable
from html import escape
from typing import Final

from trickrules.diagnostics import printable
from trickrules.engine.cards import Card, Hidden
from trickrules.engine.position import Position
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.present import phrases, story
from trickrules.present.cast import Cast
from trickrules.present.phrases import Colour, Part, Phrase, Suit
from trickrules.present.scene import Row, Scene, scene
from trickrules.present.spelling import Spelling

_INKS: Final[dict[Colour, str]] = {
    "gold": "#946200",
    "red": "#c8102e",
    "blue": "#14368f",
    "green": "#14692e",
    "orange": "#c24e00",
    "purple": "#7a2fb3",
}
_FELT: Final = (
    "display:inline-block;max-width:100%;box-sizing:border-box;overflow-x:auto;padding:12px 16px;"
    "border-radius:12px;background:#17563a;color:#fff;font:14px/1.7 system-ui,sans-serif"
)
_CELL: Final = "padding:2px 12px 2px 0;border:0;background:#17563a;color:#fff;font-size:14px"
_CARD: Final = (
    "display:inline-block;margin:1px;padding:0 4px;border-radius:4px;background:#fff;"
    "font-weight:600;line-height:20px;white-space:nowrap"
)
_BACK: Final = (
    "display:inline-block;width:7px;height:18px;margin:1px 0;border:1px solid #fff;"
    "border-radius:3px;background:#8f2433;vertical-align:middle"
)
_QUIET: Final = "color:#bfe3cf"
_MOST_MOVES: Final = 24
_STORY_LINES: Final = 4


def html(position: Position) -> str:
    """The table as far as a position knows it: a state shows every hand, a view only its own."""
    return _Page(Cast(position.game), position).html()


def _text(text: str) -> str:
    return escape(printable(text))


def _tag(name: str, content: str, style: str = "", title: str = "") -> str:
    attributes = (f' {key}="{_text(v)}"' for key, v in (("style", style), ("title", title)) if v)
    return f"<{name}{''.join(attributes)}>{content}</{name}>"


class _Page:
    def __init__(self, cast: Cast, position: Position) -> None:
        self._cast, self._position = cast, position
        self._colours = phrases.colours(cast.game)

    def html(self) -> str:
        position = self._position
        now = scene(self._cast, position)
        facts = (f"{_tag('span', _text(name), _QUIET)} {self._phrase(v)}" for name, v in now.facts)
        told = story.tell_round(self._cast, position)[-_STORY_LINES:]
        parts = [
            _tag("div", f"{_tag('b', _text(now.title))} {_tag('span', self._eyes(), _QUIET)}"),
            self._seats(now),
            _tag("div", " &emsp;".join(facts)),
            self._moves(),
            _tag(
                "div",
                "<br>".join(self._phrase(line.phrase) for line in told),
                f"margin-top:6px;{_QUIET}",
            ),
        ]
        # The classes keep MathJax from reading a ruleset's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{_FELT}">{"".join(parts)}</div>'

    def _eyes(self) -> str:
        if not isinstance(self._position, View):
            return "with every card face up"
        seat = self._position.seat
        return f"as {'a spectator' if seat is None else f'seat {seat}'} sees it"

    def _seats(self, now: Scene) -> str:
        heads = ("", "Hand", "Last trick" if now.trick_is_over else "Trick", *now.columns, "")
        rows = [self._cells("th", map(_text, heads), f"{_QUIET};font-weight:normal")]
        rows += (self._row(row) for row in now.rows)
        return _tag(
            "table", "".join(rows), "margin:4px 0;border-collapse:collapse;table-layout:auto"
        )

    def _row(self, row: Row) -> str:
        name = _text(row.name).replace(" ", "&nbsp;")
        played = "".join(map(self._card, row.played)) + "&nbsp;◂" * row.wins if row.played else ""
        cells = (
            _tag("b", f"{name}&nbsp;▸", title="to act") if row.to_act else name,
            _tag(
                "span",
                "".join(map(self._card, row.hand)),
                title=phrases.counted(len(row.hand), "card"),
            ),
            played,
            *map(_text, row.numbers),
            self._phrase(phrases.joined(row.notes, ", ")),
        )
        return self._cells("td", cells, _QUIET if row.is_out else "")

    def _cells(self, tag: str, cells: Iterable[str], style: str) -> str:
        return _tag(
            "tr", "".join(_tag(tag, cell, f"{_CELL};text-align:left;{style}") for cell in cells)
        )

    def _moves(self) -> str:
        position = self._position
        if not (isinstance(position, State | View) and position.moves and position.decision):
            return ""
        moves, decision = position.moves, position.decision
        asked: Phrase = (decision.prompt,)
        if decision.picked:
            asked += (" (so far: ", *phrases.cards(decision.picked), ")")
        listed = phrases.joined(map(Spelling(self._cast).phrase, moves[:_MOST_MOVES]), ", ")
        more = f" and {len(moves) - _MOST_MOVES} more" if len(moves) > _MOST_MOVES else ""
        offered = f"{_tag('span', 'Moves', _QUIET)} {self._phrase(listed)}{more}"
        return _tag("div", self._phrase(asked)) + _tag("div", offered)

    def _phrase(self, phrase: Phrase) -> str:
        return "".join(map(self._part, phrase))

    def _part(self, part: Part) -> str:
        if isinstance(part, Suit):
            return _tag("span", _text(part.name), self._ink(part.name))
        return self._card(part) if isinstance(part, Card) else _text(str(part))

    def _card(self, card: Card | Hidden) -> str:
        if isinstance(card, Hidden):
            return _tag("span", "", _BACK)
        return _tag("span", _text(phrases.face(card)), self._ink(card.suit), card.name)

    def _ink(self, suit: str | None) -> str:
        return f"{_CARD};color:{_INKS[self._colours[suit]]}"
