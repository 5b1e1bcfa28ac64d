"""What a prompt or a refusal was made from, kept so that it can be said in other words."""

from typing import Any, Literal, NamedTuple, TypeAlias

Form: TypeAlias = Literal[
    "text",  # the ruleset's `text`, with a kind and a value for each of its blanks
    "offers",  # for each offer, its verb, its label, whether it ends a choice, and its counts
    "to-move",
    "to-play",
    "game-over",
    "not-your-turn",  # the seat to act
    "not-in-hand",  # the card
    "not-offered",  # the move, and the legal moves with `None` for those left out
    "unknown-move",  # the text, and the legal moves
    "half-a-move",  # likewise
]


class Saying(NamedTuple):
    """Its `values` are plain JSON, and tell no more than the English sentence does."""

    form: Form
    values: tuple[Any, ...] = ()
    text: str = ""


def tupled(data: Any) -> Any:
    """JSON's lists as the tuples that they were."""
    return tuple(map(tupled, data)) if isinstance(data, list) else data
