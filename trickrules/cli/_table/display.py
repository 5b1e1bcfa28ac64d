"""Shows a match from one point of view: as a picture that is redrawn, or as a transcript."""

import sys
from collections.abc import Sequence
from typing import Final

from rich.console import RenderableType
from rich.text import Text

from trickrules.cli._table import board
from trickrules.cli._table.ink import Ink
from trickrules.cli._table.menu import Menu
from trickrules.cli._table.screen import Screen
from trickrules.engine.cards import Card
from trickrules.engine.position import Position
from trickrules.engine.state import State
from trickrules.present import story
from trickrules.present.cast import Cast
from trickrules.present.scene import Scene, scene, score_sheet
from trickrules.present.wording import Line

_LEAST_ROOM: Final = 4
"""The lines that a picture leaves for the story and the prompt, if small cards make it possible."""


class Display:
    """It draws only what `_seen` gives, which is a view unless all hands are open."""

    def __init__(
        self, screen: Screen, cast: Cast, seat: int | None, *, open_hands: bool = False
    ) -> None:
        self.screen, self.cast = screen, cast
        self.ink = Ink(cast, ascii_only=screen.ascii_only)
        self._seat, self._open_hands = seat, open_hands

    @property
    def eyes(self) -> str:
        """Whose view this is."""
        words = self.cast.language
        if self._open_hands:
            return words.plain("All hands open")
        if self._seat is None:
            return words.plain("A spectator's view")
        if self._seat == self.cast.you:
            return words.plain("Your view")
        return words.plain("{player}'s view", player=self.cast.seat(self._seat))

    def told(self, state: State, since: State | None) -> list[Line]:
        return story.tell(self.cast, self._seen(state), since and self._seen(since))

    def whole(self, states: Sequence[State]) -> list[Line]:
        # In two parts, so that the first scores have something to be compared with.
        return self.told(states[0], None) + self.told(states[-1], states[0])

    def lately(self, states: Sequence[State], rounds: int = 2) -> list[Line]:
        """The story of the last few rounds, up to the last of some states."""
        first = states[-1].round - rounds + 1
        since = next((state for state in reversed(states) if state.round < first), None)
        lines = self.told(states[-1], since) if since else self.whole(states)
        return lines[next(i for i, line in enumerate(lines) if line.tone == "heading") :]

    def write(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self.screen.show(*([Text()] if line.tone == "heading" else []), self.ink.line(line))

    def log(self, states: Sequence[State]) -> None:
        self.screen.page(*map(self.ink.line, self.lately(states)))

    def frame(self, lines: Sequence[Line], *below: RenderableType) -> None:
        self.screen.frame([self.ink.line(line) for line in lines[-self.screen.height :]], *below)

    def table(
        self, state: State, menu: Menu | None = None, footer: str = ""
    ) -> list[RenderableType]:
        """The table, the hands that may be seen, and the moves on offer."""
        screen, ink = self.screen, self.ink
        now = scene(self.cast, self._seen(state))
        above = [board.table(ink, now, screen.width)]
        below = menu.lines(ink, screen.width) if menu else []
        if screen.redraws and (footer or not state.over):
            above += board.key(ink, state.game, screen.width)
            below = below or [ink.words(footer, "dim")]
        hands = self._hands(now, menu, compact=False)
        if len(screen.lines(*above, *hands, *below)) + _LEAST_ROOM > screen.height:
            hands = self._hands(now, menu, compact=True)
        return [*above, *hands, *below]

    def score_sheet(self, state: State, most: int = sys.maxsize) -> RenderableType | None:
        """The scores as the last few rounds left them, if there are any."""
        tallies = score_sheet(self.cast, self._seen(state))
        if not (tallies and tallies[0].rounds):
            return None
        title = self.cast.language.plain("After round {number}", number=max(tallies[0].rounds))
        return board.score_sheet(self.ink, title, tallies, self.screen.width, most)

    def scores(self, state: State) -> None:
        if sheet := self.score_sheet(state):
            self.screen.page(sheet)
        else:
            self.screen.tell(self.cast.language.plain("No round has been scored."))

    def _hands(self, now: Scene, menu: Menu | None, *, compact: bool) -> list[Text]:
        if self._seat is None:
            return board.open_hands(self.ink, now)
        # The hand that is being played from is the large one, be it the dummy's.
        seat, ink = menu.mover if menu else self._seat, self.ink
        cards = [card for card in now.rows[seat].hand if isinstance(card, Card)]
        marks = menu.marks(cards, ink.glyph("✓", "x")) if menu else [""] * len(cards)
        held = board.hand(ink, cards, now.trumps, marks, self.screen.width, compact=compact)
        return [*board.open_hands(ink, now, but=seat), *held]

    def _seen(self, state: State) -> Position:
        if self._open_hands:
            return state
        return state.spectator_view() if self._seat is None else state.view(self._seat)
