"""The games on offer. A host's own file is read afresh each time, so an edit shows at once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import texts

import trickrules

MENU = ("name", "title", "description", "seat_count", "seat_counts", "options")


def sources(files: Iterable[Path]) -> dict[str, str | Path]:
    """What to load for each game's id, with the host's own first."""
    own: dict[str, str | Path] = {path.stem: path for path in files}
    return own | {name: name for name in trickrules.catalog() if name not in own}


def entry(id: str, source: str | Path, language: str) -> dict[str, Any]:
    """Enough to set up a table, or else the file's mistakes, which leave the others on offer."""
    try:
        game = described(trickrules.load(source), language)
    except trickrules.TrickrulesError as error:
        game = dict(zip(MENU, (id, id, "", 0, [], []), strict=True))
        return {"id": id, **game, "error": str(error)}
    return {"id": id} | {key: game[key] for key in MENU}


def described(game: trickrules.Game, language: str) -> dict[str, Any]:
    """The game as JSON, with a title, a description and labels for its options in a language."""
    words, data = texts.narrator(language, game), game.to_dict()
    for option in data["options"]:
        name = option["name"]
        option["label"] = words.describe(name) or words.say(game.option_info[name])
        option["choice_labels"] = [words.value(name, each) for each in option["choices"]]
    return data | {"title": words.title, "description": words.description}
