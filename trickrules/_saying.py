"""What a prompt or a refusal was made from, kept so that it can be said in other words."""

from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from attrs import asdict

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


class Said:
    """The base of a record that has a saying. That is no field, so `asdict` and `==` never see it.

    `evolve` drops it, as it should: the new record may have other words.
    """

    __slots__ = ("_saying",)

    def __getstate__(self) -> dict[str, Any]:
        state, saying = asdict(self, recurse=False), saying_of(self)  # type: ignore[arg-type]
        return state if saying is None else state | {"_saying": tuple(saying)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, Saying(*value) if name == "_saying" else value)


_S = TypeVar("_S", bound=Said)


def with_saying(said: _S, saying: Saying) -> _S:
    """Give a record that was just made its saying."""
    object.__setattr__(said, "_saying", saying)
    return said


def saying_of(said: Said) -> Saying | None:
    """What a prompt or a message was made from, unless a program made it by hand."""
    return getattr(said, "_saying", None)


def tupled(data: Any) -> Any:
    """JSON's lists as the tuples that they were."""
    return tuple(map(tupled, data)) if isinstance(data, list) else data
