"""The bots at the table, and their names."""

import hashlib
from typing import Final

from attrs import frozen

from trickrules.bots import RandomBot, SearchBot
from trickrules.cli._common import WrongCall
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.engine.state import State
from trickrules.errors import SampleError
from trickrules.present.cast import Cast
from trickrules.present.translation.language import Language

LEVELS: Final = ("random", *SearchBot.LEVELS)

_NAMES: Final = (
    *("Ana", "Bo", "Cleo", "Dev", "Eli", "Fay"),
    *("Gus", "Hana", "Ivo", "Jo", "Kit", "Lena"),
)


def cast_of(game: Game, you: int | None, language: Language) -> Cast:
    return Cast(game, _NAMES[: game.seat_count], you, language)


def check_seat(game: Game, seat: int) -> int:
    if not 0 <= seat < game.seat_count:
        raise WrongCall(f"there is no seat {seat}: the seats are 0..{game.seat_count - 1}")
    return seat


def levels_of(text: str, game: Game, you: int | None) -> list[str]:
    """A level for each bot, in the order of their seats, from one level or a list of them."""
    levels = [level.strip().lower() for level in text.split(",")]
    count = game.seat_count - (you is not None)
    for level in levels:
        if level not in LEVELS:
            raise WrongCall(f"there is no opponent `{level}`; choose from {', '.join(LEVELS)}")
    if len(levels) not in (1, count):
        raise WrongCall(f"give one level for all {count} bots or one for each, not {len(levels)}")
    return levels * (count // len(levels))


@frozen
class Opponents:
    """A bot for each seat but `you`. Each is given its own view and nothing else."""

    levels: tuple[str, ...]
    you: int | None
    is_repeatable: bool

    def choose(self, state: State, seat: int) -> Move:
        view = state.view(seat)
        level = self.levels[seat - (self.you is not None and self.you < seat)]
        if level == "random":
            return RandomBot(seed=_seed(state)).choose(view)
        return self._searcher(state, level).choose(view)

    def advice(self, state: State, seat: int) -> dict[Move, float]:
        estimates = self._searcher(state, "hard").estimates(state.view(seat))
        if set(estimates.values()) == {1 / len(state.game.teams)}:
            raise SampleError("the search ran out of time before it found a world")
        return estimates

    def _searcher(self, state: State, level: str) -> SearchBot:
        return SearchBot.level(level, _seed(state), timed=not self.is_repeatable)


def _seed(state: State) -> int:
    """A seed for one decision, so that a match goes the same way after an undo or a resume."""
    place = f"bots {state.seed:x} {state.event_count}"
    # Picks, and answers given together, make no event.
    if state.decision and (state.decision.picked or len(state.turns) > 1):
        place += f" {state.turn} {len(state.decision.picked)}"
    digest = hashlib.sha256(place.encode()).digest()
    return int.from_bytes(digest[:8])
