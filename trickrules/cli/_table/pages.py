"""What the table says when it is asked: how to play, the rules, and a hint."""

import io
from collections.abc import Mapping, Sequence
from typing import Final

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from trickrules.cli._table.ink import Ink
from trickrules.engine.cards import Move
from trickrules.present import phrases
from trickrules.present.spelling import Spelling
from trickrules.present.translation.language import Language

_MOST_HINTS: Final = 3


def listing(ink: Ink, entries: Mapping[str, str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", overflow="fold")
    grid.add_column(overflow="fold")
    for name, text in entries.items():
        grid.add_row(ink.words(name), ink.words(text))
    return grid


def command_names(words: Language) -> dict[str, str]:
    """What each command is typed as."""
    return {
        # Translators: This and the next eight are commands to type, each a single word.
        "hint": words.plain("hint"),
        "undo": words.plain("undo"),
        "rules": words.plain("rules"),
        "score": words.plain("score"),
        "log": words.plain("log"),
        "table": words.plain("table"),
        "save": words.plain("save"),
        "quit": words.plain("quit"),
        "help": words.plain("help"),
    }


def shared_help(words: Language) -> dict[str, str]:
    """The commands that `play` and `replay` both have."""
    names = command_names(words)
    return {
        names["rules"]: words.plain("the rules of this game"),
        names["score"]: words.plain("the score sheet, round by round"),
        names["log"]: words.plain("the story of this round and the last"),
    }


def commands(ink: Ink) -> list[RenderableType]:
    words = ink.cast.language
    names = command_names(words)
    entries = {
        words.plain("a move"): words.plain(
            "in full (`play QS`, `bid 3`), or just its card, number or suit"
        ),
        words.plain("a mark"): words.plain(
            "the number in brackets; there are none while a move takes a number"
        ),
        words.plain("several"): words.plain("discards and picks can share a line: `2 4 5`"),
        words.plain("in short"): words.plain(
            "the first letters of each argument will do: `1h`, `3nt`"
        ),
        words.plain("Enter"): words.plain(
            "make your only move, wait when asked out of turn, or end your picks"
        ),
        names["hint"]: words.plain("what a bot would do with what you can see"),
        names["undo"]: words.plain("take back your last move or pick"),
        **shared_help(words),
        names["table"]: words.plain("draw the table again"),
        words.plain("{save} [FILE]", save=names["save"]): words.plain(
            "save the match, to resume or replay it"
        ),
        names["quit"]: words.plain(
            "leave; if the game has a move of a command's name, type `/{quit}`", quit=names["quit"]
        ),
    }
    key = words.plain(
        "A * marks a trump, and {arrow} the card that is winning the trick.",
        arrow=ink.glyph("◂", "<"),
    )
    return [listing(ink, entries), ink.words(key)]


def title(ink: Ink) -> Text:
    cast, about = ink.cast, ink.cast.game.description
    return Text.assemble(
        ink.words(cast.title(), "bold"), ink.words(f": {cast.own(None, about)}" if about else "")
    )


def opening(ink: Ink, levels: Sequence[str]) -> list[RenderableType]:
    cast = ink.cast
    game, you, words = cast.game, cast.you, cast.language
    others = [seat for seat in range(game.seat_count) if seat != you]
    named = {
        # Translators: This and the next three are how well a bot plays.
        "random": words.plain("random"),
        "easy": words.plain("easy"),
        "normal": words.plain("normal"),
        "hard": words.plain("hard"),
    }
    levels = [named.get(level, level) for level in levels]
    if len(set(levels)) > 1:
        who = ", ".join(
            f"{cast.name(s)} ({level})" for s, level in zip(others, levels, strict=True)
        )
    else:
        who = f"{phrases.text(cast.listed(others))} ({levels[0]})" if levels else ""
    lines = [words.plain("Bots: {bots}.", bots=who)] if who else []
    if len(game.teams) < game.seat_count:
        teams, *rivals = (cast.team(team).text for team in range(len(game.teams)))
        for rival in rivals:
            teams = words.plain("{team} against {other}", team=teams, other=rival)
        lines.append(words.plain("Teams: {teams}.", teams=teams))
    if you is not None:
        lines.append(
            words.plain(
                "You are in seat {seat}. At any prompt, type `{rules}` or `{help}`.",
                seat=you,
                **command_names(words),
            )
        )
    return [title(ink), *map(ink.words, lines)]


def rules(ink: Ink, width: int) -> list[RenderableType]:
    """The rule sheet that `trickrules show` prints, for the table's own options."""
    from trickrules.present.rulebook.rendering import print_document
    from trickrules.present.rulebook.rulebook import of_game

    sheet, document = io.StringIO(), of_game(ink.cast.game, ink.cast.language)
    print_document(document, Console(file=sheet, width=width, color_system=None))
    lines = sheet.getvalue().rstrip("\n").split("\n")
    return [ink.words(line, "" if line.startswith(" ") else "bold") for line in lines]


def hint(ink: Ink, estimates: Mapping[Move, float]) -> list[RenderableType]:
    words, typed = ink.cast.language, Spelling(ink.cast).phrase
    ranked = sorted(estimates, key=estimates.__getitem__, reverse=True)[:_MOST_HINTS]
    chances = phrases.joined(
        ((*typed(move), f" ({estimates[move] * 100:.0f})") for move in ranked), ", "
    )
    return [
        ink.phrase(words.say("Hint: {move}.", move=typed(ranked[0])), "bold"),
        ink.phrase(words.say("The bot's ratings, out of 100: {moves}.", moves=chances)),
    ]
