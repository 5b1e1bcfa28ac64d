"""A game's own things in words: its cards, values, places and moves."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.events import Place, VariableSet
from trickrules.engine.game import Game
from trickrules.ir.program import Field, Verb
from trickrules.ir.types import Kind
from trickrules.present import phrases, trumps
from trickrules.present.phrases import Phrase, Suit, Word, face, joined, label
from trickrules.present.translation import texts
from trickrules.present.translation.language import ENGLISH, Language
from trickrules.present.voice import Voice

_MOST_SPELT: Final = 3


class Cast(Voice):
    """Who sits at a game's table. With `spells`, a sentence names a card or a few in full."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str] | None = None,
        you: int | None = None,
        language: Language = ENGLISH,
        *,
        spells: bool = False,
    ) -> None:
        super().__init__(names, you, language)
        self.game, self._program, self._spells = game, internals.program(game), spells

    def own(self, context: str | None, text: str) -> str:
        return self.language.own(context, text)

    def title(self) -> str:
        return self.own("game", phrases.title(self.game.name))

    # Players

    def is_everyone(self, seats: Sequence[int]) -> bool:
        return len(seats) == self.game.seat_count

    def team(self, team: int) -> Word:
        return self.partners([self.seat(seat) for seat in self.game.teams[team]], team)

    def partners(self, seats: Sequence[Word], team: int) -> Word:
        said: Phrase = (seats[0],)
        for seat in seats[1:]:
            said = self.language.say("{player} & {partner}", player=said, partner=seat)
        return self.word(said, "team", team)

    # Cards

    def suit(self, name: str) -> Suit:
        return Suit(name, self.own("suit", name))

    def rank(self, name: str) -> Word:
        return Word("name", name, self.own("rank", self._rank_labels[name]))

    @cached_property
    def _rank_labels(self) -> dict[str, str]:
        return {rank.name: rank.label for rank in self._program.pack.ranks}

    def card_name(self, card: Card) -> Word:
        """As in "queen of spades"."""
        said: Phrase = (self.rank(card.rank),)
        if card.suit is not None:
            suit, joiner = self.suit(card.suit), self._program.pack.joiner
            if joiner == "of" or self.language.find("rank", self._rank_labels[card.rank]):
                said = self.language.say("{rank} of {suit}", rank=said, suit=suit)
            else:
                said = (*said, f" {joiner} ", suit)
        return self.word(said, "card", str(card))

    def bare_card(self, card: Card) -> Word | Card:
        return self.card_name(card) if self._spells else card

    def _the_card(self, card: Card) -> Word:
        suited = f" {self._program.pack.joiner} {{suit}}" * (card.suit is not None)
        if found := self.language.find("card", f"the {self._rank_labels[card.rank]}{suited}"):
            said = self.language.fill(found, {"suit": self.suit(card.suit or "")})
        else:
            # Translators: A card that its game has not translated, of unknown gender.
            said = self.language.say("the {card}", card=self.card_name(card))
        return self.word(said, "card", str(card))

    def cards(self, some: Sequence[Card | Hidden]) -> Phrase:
        seen = [card for card in some if isinstance(card, Card)]
        if self._spells and 0 < len(seen) == len(some) <= _MOST_SPELT:
            return self.language.listed((self._the_card(card),) for card in seen)
        return super().cards(some)

    def in_short(self, some: Sequence[Card | Hidden]) -> Phrase:
        said = super().in_short(some)
        if self.language.is_english or not self._spells:
            return said
        # The S of `2S` means spades only to those who speak English.
        return tuple(Word("card", str(p), face(p)) if isinstance(p, Card) else p for p in said)

    def held(self, some: Sequence[Card | Hidden]) -> Phrase:
        seen = [card for card in some if isinstance(card, Card)]
        return self.cards(some if HIDDEN in some else trumps.in_order(self.game, seen, ()))

    # Names, places and values

    def field(self, name: str) -> Field | None:
        """One of the ruleset's own variables, piles, pots and displays."""
        display = self._program.displays.get(name)
        return display.field if display else self._program.declared.get(name)

    def called(self, name: str) -> Word:
        if field := self.field(name):
            return Word("name", name, self.own("name", phrases.called(field)))
        return self.built_in(name)

    def built_in(self, name: str) -> Word:
        return self.word(self.built_in_names.get(name, (label(name),)), "name", name)

    @cached_property
    def built_in_names(self) -> dict[str, Phrase]:
        """Those that a table shows."""
        words = self.language
        return {
            "hand": words.say("hand"),
            "stock": words.say("stock"),
            "trick": words.say("trick"),
            "tricks": words.say("tricks"),
            "won": words.say("cards won"),
            "unclaimed": words.say("unclaimed cards"),
            "chips": words.say("chips"),
            "dealer": words.say("dealer"),
            "leader": words.say("leader"),
            "winner": words.say("winner"),
            "players": words.say("players"),
            "team": words.say("team"),
            "partner": words.say("partner"),
            "trumps": words.say("trumps"),
            "round_number": words.say("round"),
        }

    def step(self, name: str) -> Word:
        return Word("name", name, self.own("step", self._step_labels.get(name) or label(name)))

    @cached_property
    def _step_labels(self) -> dict[str, str | None]:
        rules = internals.rules(self.game)
        sections = (*rules.steps.values(), *rules.card_steps.values())
        steps = (step for section in sections for step in section)
        return {step.name.text: step.label.text if step.label else None for step in steps}

    def reason(self, step: str | None) -> Phrase:
        return (phrases.inside(self.step(step)),) if step and self._step_labels.get(step) else ()

    def place(self, place: Place) -> Phrase:
        field, owner = self._program.declared.get(place.name), self.owner(place)
        if field is None:
            return self._built_in_place(place) or super().place(place)
        words = texts.place_words(place.name, field.label, is_pile=field.role == "pile")
        whose = "the" if owner is None else "your" if self.is_yours(place) else "{owner}'s"
        if found := self.language.find("place", f"{whose} {words}"):
            said = self.language.fill(found, {"owner": owner or ""})
            return said if owner else (self.word(said, "name", place.name),)
        translated = self.language.find("name", phrases.called(field))
        return self.owned(place, Word("name", place.name, translated or words))

    def _built_in_place(self, place: Place) -> Phrase:
        words, owner, is_yours = self.language, self.owner(place) or "", self.is_yours(place)
        match place.name:
            case "hand":
                return (
                    words.say("your hand") if is_yours else words.say("{owner}'s hand", owner=owner)
                )
            case "won" if is_yours:
                return words.say("your won pile")
            case "won":
                return words.say("{owner}'s won pile", owner=owner)
            case "stock":
                said = words.say("the stock")
            case "trick":
                said = words.say("the trick")
            case "unclaimed":
                said = words.say("the unclaimed pile")
            case _:
                return ()
        return (self.word(said, "name", place.name),)

    def value(self, kind: Kind, value: Any) -> Phrase:
        """What a variable, a pile or an argument holds."""
        if value is None or value == () or value is HIDDEN:
            return self.shown(value)
        if kind is Kind.CARD:
            return self.cards(value if isinstance(value, tuple) else (value,))
        if isinstance(value, tuple):
            return joined((self.value(kind, item) for item in value), ", ")
        match kind:
            case Kind.SUIT:
                return (self.suit(value),)
            case Kind.RANK if self._spells:
                return (self.rank(value),)
            case Kind.SYMBOL:
                return (self.symbol(value),)
            case Kind.PLAYER:
                return (self.seat(value),)
            case Kind.TEAM:
                return (self.team(value),)
        return self.shown(value)

    def symbol(self, name: str) -> Word:
        """A named value, which may be a suit too, as among the strains of Bridge."""
        find = self.language.find
        return Word("name", name, find("value", label(name)) or find("suit", name) or label(name))

    def new_value(self, event: VariableSet) -> Phrase:
        field = self.field(event.variable.name)
        return self.value(field.type.kind, event.value) if field else super().new_value(event)

    # Moves

    def is_a_play(self, move: Move) -> bool:
        return bool(move.args) and internals.verb(self.game, move).kind is ir.MoveKind.TRICK

    def offered(self, move: Move, step: str | None = None) -> Phrase:
        """A move as its button has it."""
        verb = internals.verb(self.game, move)
        return self._worded(move, self.label_of(verb, step) or label(verb.name))

    def told(self, move: Move, step: str | None = None, *, of_cards: bool = False) -> Phrase:
        verb = internals.verb(self.game, move)
        words = self.label_of(verb, step)
        # A label such as "throw in your cards" is said to the player, and not of them.
        if re.search(r"(?i)\byou", self.own("move", words)):
            words = ""
        return self._worded(move, words or label(verb.name))

    def verb(self, verb: str, words: str = "") -> Word:
        """A verb alone, or one of its labels."""
        found = self.language.find("move", words or label(verb))
        if found is None and words in ("", verb):
            found = phrases.text(self._built_in_verbs.get(verb, ()))
        return Word("name", verb, found or words or label(verb))

    @cached_property
    def _built_in_verbs(self) -> dict[str, Phrase]:
        words = self.language
        # Translators: The moves that any game may have, as on a button.
        said = words.say("play"), words.say("done"), words.say("wait")
        return dict(zip(texts.BUILT_IN_VERBS, said, strict=True))

    def translated_move(self, context: str, words: str, said: Sequence[Phrase]) -> Phrase | None:
        """A catalog's words for a move with these arguments, whose first number is its count."""
        found = self.language.find(context, texts.move_text(words, len(said)), _count(said))
        blanks = {str(number): each for number, each in enumerate(said, 1)}
        return self.language.fill(found, blanks) if found else None

    def with_arguments(self, verb: str, words: str, said: Sequence[Phrase]) -> Phrase:
        if found := self.translated_move("move", words, said):
            return found
        name, chosen = self.verb(verb, words), joined(said, " ")
        if " " in words:
            return self.language.say("{label} ({chosen})", label=name, chosen=chosen)
        # Two names in a row, as in "announce re win", would be read as one.
        if len(said) > 1 and _count(said) is None:
            chosen = self.language.say(
                "{label} ({chosen})", label=said[0], chosen=joined(said[1:], ", ")
            )
        return self.language.say("{verb} {chosen}", verb=name, chosen=chosen)

    def _worded(self, move: Move, words: str) -> Phrase:
        verb = move.verb
        if HIDDEN in move.args and not internals.verb(self.game, move).takes_cards:
            return self.language.say("{move} in secret", move=self.verb(verb, words))
        said = self.arguments(move)
        return self.with_arguments(verb, words, said) if said else (self.verb(verb, words),)

    def arguments(self, move: Move) -> list[Phrase]:
        """What a move chose. Any number of cards are one argument."""
        if internals.verb(self.game, move).takes_cards:
            return [self.held(move.args)]
        said = list(map(self.value, self.kinds(move), move.args))
        # A level and a suit are written "1 ♣", since no name of a suit goes with every number.
        if len(said) == 2 and type(move.args[0]) is int and move.args[1] in self._suit_signs:
            said[1] = (Word("name", move.args[1], self._suit_signs[move.args[1]]),)
        return said

    @cached_property
    def _suit_signs(self) -> dict[str, str]:
        return {s.name: s.symbol for s in self._program.pack.suits if not s.symbol.isalnum()}

    def kinds(self, move: Move) -> list[Kind]:
        """The kind of each of a move's arguments."""
        verb = internals.verb(self.game, move)
        return [part.kind for part in verb.parts] or [verb.argument or Kind.NONE] * len(move.args)

    def label_of(self, verb: Verb, step: str | None) -> str:
        """The label that all of a verb's offers share, or else all of those in one step."""
        labels = {offer.label for offer in verb.offers}
        if step is not None and len(labels) > 1:
            points = (p for p in self._program.points.values() if p.step in (step, None))
            offers = (offer for point in points for offer in point.offers)
            labels = {offer.label for offer in offers if offer in verb.offers}
        return labels.pop() if len(labels) == 1 else ""


def _count(arguments: Sequence[Phrase]) -> int | None:
    alone = (each[0] for each in arguments if len(each) == 1 and isinstance(each[0], Word))
    return next((int(word.value) for word in alone if word.kind == "number"), None)
