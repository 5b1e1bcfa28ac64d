"""Why a request changes nothing, in the language of whoever made it."""

from typing import Any

from speech import Speech

from trickrules import Narrator, Refusal


class Refused(Exception):
    """`rule` is for programs. `text` is for people: a text of the catalog, with its `values`."""

    def __init__(self, rule: str, text: str, **values: str | int) -> None:
        super().__init__(text)
        self.rule, self.text, self.values = rule, text, values

    def to_dict(self, words: Narrator) -> dict[str, Any]:
        message = words.text(self.text, **self.values)
        return {"type": "refused", "rule": self.rule, "message": message}


def by_the_rules(refusal: Refusal, say: Speech | None) -> dict[str, Any]:
    """The game's own refusal. A client with no felt gets the engine's words."""
    reply = {"type": "refused", "rule": refusal.rule, "message": refusal.message}
    if say is None:
        return reply
    parts = say.phrase(refusal)
    return reply | {"message": "".join(part["text"] for part in parts), "parts": parts}
