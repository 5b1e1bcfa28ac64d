"""Records that may gain fields, and must still open the pickles of earlier releases."""

from typing import Any

from attrs import fields


class Growing:
    """A field that a pickle lacks gets its default."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        # attrs gives each slotted class its own `__setstate__`, which would hide an inherited one.
        cls.__setstate__ = _set_state  # type: ignore[attr-defined]


def _set_state(record: Any, state: dict[str, Any]) -> None:
    for field in fields(type(record)):
        object.__setattr__(record, field.name, state.get(field.name, field.default))
