"""A match as versioned JSON, and back.

A save holds the ruleset's text and what happened, never the slots: those are the compiler's own
business, and may change from one release to the next.
"""

import hashlib
import json
from typing import Any, Final

from trickrules import _limits, ir
from trickrules.engine import dealing, game, state
from trickrules.engine.history import read_history, read_retirements
from trickrules.engine.notation import Notation
from trickrules.engine.runtime import ScriptMismatch
from trickrules.engine.state import State
from trickrules.errors import RestoreError, TrickrulesError
from trickrules.ir import types
from trickrules.syntax import parse

FORMAT: Final = "trickrules-save"
_VERSION: Final = 3
_GAME_1: Final = {
    "files": [{"name": str, "text": str}],
    "decks": {str: str},
    "players": int,
    "options": {str: int},
}
_GAME_2: Final = {
    **_GAME_1,
    "options": {str: int | str},
    "parts": [{"name": str, "text": str, "after": int}],
}
_SHAPE: Final = {
    "seed": str,
    "deals": [{str: str}],
    "dealt": [str],
    "moves": [str],
}
_OPTIONAL: Final = {
    "answers": [{"seat": int, "move": str}],
    "start": {"dealer": int | None, "values": dict},
    "retired": [{"seat": int, "after": int}],
}


def save(position: State) -> str:
    notation, entries = position._runtime.notation, position._entries()
    data = position.game._to_data()
    moves, answers = read_history(notation, entries, position._asides())
    if not answers or not position._runtime.program.points[position._slots[ir.POINT]].waiting:
        moves, answers = moves + answers, []
    retired, given = read_retirements(notation, entries, position._asides()), position._match.given
    has_patch = not all(parse(file).header for file in position.game._sources.files)
    # The oldest version that can hold the match, so that the most releases can open it.
    version = 1 if _fits(data, _GAME_1) and not answers else 2
    version = 3 if retired or given or has_patch else version
    content = {
        "format": FORMAT,
        "version": version,
        "game": data if version == 1 else {"parts": [], **data},
        # As text, because JavaScript would round a number this large.
        "seed": hex(position.seed),
        "deals": [
            {str(target): " ".join(str(notation.cards[c]) for c in cards) for target, cards in deal}
            for deal in position._match.fixed
        ],
        "dealt": [
            " ".join(map(str, notation.value(types.CARDS, entry[-1])))
            for entry in entries
            if entry[0] == ir.EventKind.DEALT
        ],
        "moves": [str(move) for _, move in moves],
    }
    if answers:
        content["answers"] = [{"seat": seat, "move": str(move)} for seat, move in answers]
    if given:
        content["start"] = dealing.given_as_data(notation, given)
    if retired:
        content["retired"] = [{"seat": seat, "after": after} for after, seat in retired]
    return json.dumps({**content, "checksum": _checksum(content)})


def restore(text: str | bytes) -> State:
    """The state that `State.save` wrote, in this release or any earlier one.

    Raises `RestoreError` if the save is damaged or comes from a newer release.

    >>> import trickrules
    >>> state = trickrules.load("julepe").start().apply("join")
    >>> trickrules.restore(state.save()) == state
    True
    """
    content = _content(text)
    try:
        saved = game.from_data(content["game"])
        start = content.get("start", {"dealer": None, "values": {}})
        given = dealing.give(saved._runtime.notation, **start, in_part=True)
        match = saved._match(int(content["seed"], 16), content["deals"], given)
        retired = [(each["after"], each["seat"]) for each in content.get("retired", ())]
        draws = [_mask(match.runtime.notation, cards) for cards in content["dealt"]]
        answers = [(answer["seat"], answer["move"]) for answer in content.get("answers", ())]
        return state.replay(match, draws, content["moves"], answers, retired)
    except ScriptMismatch:
        raise RestoreError("the save is damaged: its cards do not fit its ruleset") from None
    except (TrickrulesError, ValueError, TypeError) as error:
        raise RestoreError(f"the save is damaged: {error}") from error


def _content(text: str | bytes) -> dict[str, Any]:
    if not isinstance(text, str | bytes):
        raise TypeError(f"a save is text, not {type(text).__name__}")
    try:
        content = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise RestoreError(
            f"the save is damaged, or is not a save: it is not JSON ({error})"
        ) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise RestoreError("this is not a trickrules save")
    version = content.get("version")
    if type(version) is not int or version < 1:
        raise RestoreError("the save is damaged: it has no version")
    if version > _VERSION:
        raise RestoreError(
            f"the save has format version {version}, from a newer trickrules; "
            f"this one reads up to version {_VERSION}, so upgrade to open it"
        )
    shapes: dict[str, Any] = {"game": _GAME_1 if version == 1 else _GAME_2, **_SHAPE}
    shapes |= {name: shape for name, shape in _OPTIONAL.items() if name in content}
    for name, shape in shapes.items():
        if not _fits(content.get(name), shape):
            raise RestoreError(f"the save is damaged: `{name}` is missing or malformed")
    files, parts = content["game"]["files"], content["game"].get("parts", [])
    if not 1 <= len(files) <= _limits.EXTENDS + 1:
        raise RestoreError("the save is damaged: it has no ruleset, or too many")
    if len(parts) > _limits.PARTS or any(not 0 <= part["after"] < len(files) for part in parts):
        raise RestoreError("the save is damaged: it has too many parts, or one that no file uses")
    known = {name: content[name] for name in ("format", "version", *shapes)}
    if content.get("checksum") != _checksum(known):
        raise RestoreError("the save is damaged: it does not match its checksum")
    return content


def _fits(value: object, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if not isinstance(shape, dict):
        return isinstance(value, shape)
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(_fits(item, shape[str]) for item in value.values())
    return value.keys() == shape.keys() and all(_fits(value[key], shape[key]) for key in shape)


def _checksum(content: dict[str, Any]) -> str:
    """It catches accidents, not forgers, and does not mind how the JSON is laid out."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _mask(notation: Notation, cards: str) -> int:
    ((_, indexes),) = dealing.fix(notation, [{0: cards}])[0]
    return sum(1 << index for index in indexes)
