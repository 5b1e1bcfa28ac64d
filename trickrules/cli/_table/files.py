"""Saved matches on disk. Each is an ordinary save, with a note of who sat where."""

import json
import os
from collections import deque
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.cli import _files
from trickrules.cli._common import WrongCall, reason
from trickrules.cli._table.opponents import Opponents
from trickrules.engine import internals
from trickrules.engine import state as states
from trickrules.engine.runtime import ScriptedMatch
from trickrules.engine.saves import FORMAT, restore
from trickrules.engine.state import State
from trickrules.errors import RestoreError

_LARGEST: Final = 64 * 2**20


class NotSaved(WrongCall):
    def __init__(self, path: Path, why: str | None) -> None:
        self.why = why
        """The system's reason, or `None` if the file is there and is not a save."""
        super().__init__(
            f"cannot save to {path}: {why or 'something that is not a save has that name'}"
        )


@frozen
class Saved:
    states: Sequence[State]
    """Every state of the match, from the first."""
    seat: int | None = None
    bots: str = ""
    is_repeatable: bool = False


def read(path: Path) -> Saved:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except (OSError, ValueError) as error:
        raise WrongCall(f"cannot read {path}: {reason(error)}") from None
    if len(data) > _LARGEST:
        raise RestoreError(f"{path} is larger than {_LARGEST >> 20} MiB, the limit for a save")
    try:
        state = restore(data)
    except RestoreError as error:
        raise RestoreError(f"{path}: {error}") from None
    note = json.loads(data).get("table")
    note = note if isinstance(note, dict) else {}
    seat, bots = note.get("seat"), note.get("bots")
    return Saved(
        timeline(state),
        seat if type(seat) is int and 0 <= seat < state.game.seat_count else None,
        bots if isinstance(bots, str) else "",
        note.get("repeatable") is True,
    )


def timeline(last: State) -> list[State]:
    """The states that led to one, by the cards really dealt: a sample's are not its seed's."""
    draws = (entry[-1] for entry in internals.entries(last) if entry[0] == ir.EventKind.DEALT)
    walked = [states.begin(ScriptedMatch(internals.match(last), draws))]
    left, retired = deque(last.history), internals.retirements(last)
    while True:
        for seat in (seat for after, seat in retired if after == len(walked) - 1):
            walked[-1] = walked[-1].retire(seat)
        if not left:
            break
        # Answers that are still being given together are listed by seat, and not by turn.
        state = walked[-1]
        in_turn = (at for at, (seat, _) in enumerate(left) if seat == state.turn)
        at = next(in_turn, 0)
        seat, move = left[at]
        del left[at]
        walked.append(state.apply(move, seat=None if seat == state.turn else seat))
    return [states.at(internals.match(last), internals.slots(state)) for state in walked]


def write(path: Path, state: State, bots: Opponents) -> None:
    """Save a match. An earlier file stays whole until the new one is, and must be a save."""
    note = {"seat": bots.you, "bots": ",".join(bots.levels), "repeatable": bots.is_repeatable}
    text = json.dumps(json.loads(state.save()) | {"table": note}) + "\n"
    try:
        if path.exists() and not _is_save(path):
            raise NotSaved(path, None)
        _files.replace(path, text.encode())
    except (OSError, ValueError) as error:
        raise NotSaved(path, reason(error)) from None


def _is_save(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        data = file.read(_LARGEST)
    try:
        return not data or json.loads(data)["format"] == FORMAT
    except (ValueError, TypeError, KeyError, RecursionError):
        return False


def unused_name(game_name: str) -> Path:
    stem = game_name.lower()[:40]
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.json") for n in count(1))
    return next(path for path in names if not os.path.lexists(path))


def path_of(text: str) -> Path:
    """A file's name as it is typed or dropped at a prompt, where no shell has seen it."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return Path(os.path.expanduser(text))  # noqa: PTH111 (`Path` raises on an unknown user)
