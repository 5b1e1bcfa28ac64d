"""A narrator's words, with what a page needs to draw the cards and suits among them."""

from typing import Any

from trickrules import Card, Decision, Game, Move, Narrator, Refusal, View
from trickrules.events import Event, Moved

Json = dict[str, Any]


class Speech:
    def __init__(self, game: Game, narrator: Narrator) -> None:
        self.narrator, self._game = narrator, game
        self._symbols = {card.suit: card.symbol for card in game.deck if card.suit}

    def face(self, card: Card) -> Json:
        name = self.narrator.say(card)
        return {
            "id": str(card),
            "rank": card.rank,
            "suit": card.suit,
            "symbol": card.symbol,
            "name": name,
        }

    def phrase(self, thing: Event | Refusal | Decision) -> list[Json]:
        return self.drawn(self.narrator.parts(thing))

    def value(self, name: str, value: Any) -> list[Json]:
        return self.drawn(self.narrator.value_parts(name, value))

    def verb(self, verb: str, view: View) -> str:
        return self.narrator.verb(verb, step=view.decision.step if view.decision else None)

    def move(self, move: Move, view: View) -> list[Json]:
        step = view.decision.step if view.decision else None
        return self.drawn(self.narrator.parts(move, step=step))

    def aloud(self, event: Moved) -> list[Json]:
        return self.drawn(self.narrator.parts(event.move, step=event.step, aloud=True))

    def arguments(self, move: Move, view: View) -> list[Json]:
        """The part of a move's words that stands for each of its arguments."""
        parts = {str(part["value"]): part for part in self.move(move, view) if "value" in part}
        return [parts.get(text, {"type": "text", "text": text}) for text in map(str, move.args)]

    def drawn(self, parts: list[Json]) -> list[Json]:
        return [part | self._picture(part) for part in parts]

    def _picture(self, part: Json) -> Json:
        if part["type"] == "card":
            return {"face": self.face(self._game.card(part["value"]))}
        if part["type"] == "name" and part["value"] in self._symbols:
            return {"suit": part["value"], "symbol": self._symbols[part["value"]]}
        return {}
