"""What the table says when it is asked: how to play, the rules, and a hint."""

import io
from collections.abc import Mapping, Sequence
from typing import Final

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from trickrules.cli._table.ink import Ink
from trickrules.engine import internals
from trickrules.engine.cards import Move
from trickrules.engine.game import Game
from trickrules.present import phrases
from trickrules.present.cast import Cast

_COMMANDS: Final = {
    "a move": "in full (`play QS`, `bid 3`), or just its card, number or suit",
    "a mark": "the number in brackets; there are none while a move takes a number",
    "several": "discards and picks can share a line: `2 4 5`",
    "in short": "the first letters of each argument will do: `1h`, `3nt`",
    "Enter": "make your only move, wait when asked out of turn, or end your picks",
    "hint": "what a bot would do with what you can see",
    "undo": "take back your last move or pick",
    "rules": "the rules of this game",
    "log": "the story of this round and the last",
    "table": "draw the table again",
    "save [FILE]": "save the match, to resume or replay it",
    "quit": "leave; if the game has a move of a command's name, type `/quit`",
}
_MOST_HINTS: Final = 3


def listing(ink: Ink, entries: Mapping[str, str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", overflow="fold")
    grid.add_column(overflow="fold")
    for name, text in entries.items():
        grid.add_row(ink.words(name), ink.words(text))
    return grid


def commands(ink: Ink) -> list[RenderableType]:
    key = f"A * marks a trump, and {ink.glyph('◂', '<')} the card that is winning the trick."
    return [listing(ink, _COMMANDS), ink.words(key)]


def title(ink: Ink, game: Game) -> Text:
    return Text.assemble(
        ink.words(phrases.title(game.name), "bold"),
        ink.words(f": {game.description}" if game.description else ""),
    )


def opening(ink: Ink, cast: Cast, levels: Sequence[str]) -> list[RenderableType]:
    game, you = cast.game, cast.you
    others = [seat for seat in range(game.seat_count) if seat != you]
    if len(set(levels)) > 1:
        who = ", ".join(
            f"{cast.name(s)} ({level})" for s, level in zip(others, levels, strict=True)
        )
    else:
        who = f"{phrases.text(cast.listed(others))} ({levels[0]})" if levels else "none"
    lines = [f"Bots: {who}."]
    if len(game.teams) < game.seat_count:
        teams = (cast.team(team).text for team in range(len(game.teams)))
        lines.append(f"Teams: {' against '.join(teams)}.")
    if you is not None:
        lines.append(f"You are in seat {you}. At any prompt, type `rules` or `help`.")
    return [title(ink, game), *map(ink.words, lines)]


def rules(ink: Ink, game: Game, width: int) -> list[RenderableType]:
    """The rule sheet that `trickrules show` prints, for the table's own options."""
    from trickrules.present.rulebook.rendering import print_document
    from trickrules.present.rulebook.rulebook import rulebook

    sheet = io.StringIO()
    document = rulebook(internals.sources(game), {"players": game.seat_count, **game.options})
    print_document(document, Console(file=sheet, width=width, color_system=None))
    lines = sheet.getvalue().rstrip("\n").split("\n")
    return [ink.words(line, "" if line.startswith(" ") else "bold") for line in lines]


def hint(ink: Ink, cast: Cast, estimates: Mapping[Move, float]) -> list[RenderableType]:
    ranked = sorted(estimates, key=estimates.__getitem__, reverse=True)[:_MOST_HINTS]
    chances = phrases.joined(
        ((*cast.move(move), f" ({estimates[move] * 100:.0f})") for move in ranked), ", "
    )
    return [
        ink.phrase(("Hint: ", *cast.move(ranked[0]), "."), "bold"),
        ink.phrase(("The bot's ratings, out of 100: ", *chances, ".")),
    ]
