"""Who is spoken of and who is spoken to, in what language, with no game at hand."""

from collections.abc import Iterable, Sequence
from typing import Any

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.events import Place, VariableSet
from trickrules.present import phrases
from trickrules.present.phrases import Phrase, Word, joined, label
from trickrules.present.translation.language import ENGLISH, YOU_ALL, Filling, Language


class Voice:
    """The seat `you` is spoken to rather than of. `Cast` adds what a game knows."""

    def __init__(
        self, names: Sequence[str] | None, you: int | None = None, language: Language = ENGLISH
    ) -> None:
        self.names, self.you, self.language = names, you, language
        self._numbered: dict[int, Word] = {}

    def word(self, phrase: Phrase, kind: phrases.WordKind, value: int | str) -> Word:
        first = phrase[0]
        return Word(
            kind, value, phrases.text(phrase), isinstance(first, Word) and first.is_verbatim
        )

    def named(self, seat: int) -> Word:
        """A seat by its name, even if it is the one spoken to."""
        if self.names:
            return Word("seat", seat, self.names[seat], is_verbatim=True)
        if seat not in self._numbered:
            said = self.language.say("seat {number}", number=seat)
            self._numbered[seat] = self.word(said, "seat", seat)
        return self._numbered[seat]

    def seat(self, seat: int) -> Word:
        if seat == self.you:
            return self.word(self.language.say("you"), "seat", seat)
        return self.named(seat)

    def name(self, seat: int) -> str:
        return self.seat(seat).text

    def listed(self, seats: Iterable[int]) -> Phrase:
        return self.language.listed((self.seat(seat),) for seat in seats)

    def team(self, team: int) -> Word:
        return self.word(self.language.say("team {number}", number=team), "team", team)

    def is_everyone(self, seats: Sequence[int]) -> bool:
        return False

    def do(
        self,
        seats: Sequence[int],
        one: str,
        you: str,
        several: str = "",
        everyone: str = "",
        /,
        **blanks: Filling,
    ) -> Phrase:
        """The sentence whose verb agrees with some seats, who are its `player` or `players`."""
        if len(seats) == 1:
            text = you if seats[0] == self.you else one
            return self.language.say(text, player=self.seat(seats[0]), **blanks)
        text = everyone if everyone and self.is_everyone(seats) else several
        blanks["players"] = self.listed(sorted(seats, key=lambda seat: seat != self.you))
        if self.you in seats and (found := self.language.find(YOU_ALL, text)):
            return self.language.fill(found, blanks)
        return self.language.say(text, **blanks)

    def owner(self, place: Place) -> Word | None:
        if place.seat is not None:
            return self.seat(place.seat)
        return None if place.team is None else self.team(place.team)

    def called(self, name: str) -> Word:
        """A variable, pile, pot or display, as a heading has it."""
        return Word("name", name, label(name))

    def place(self, place: Place) -> Phrase:
        """A pile or a pot in a sentence. A player's chips are the player."""
        if place.name == "chips" and place.seat is not None:
            return (self.seat(place.seat),)
        return self.owned(place, self.called(place.name))

    def owned(self, place: Place, name: Word) -> Phrase:
        say, owner = self.language.say, self.owner(place)
        if owner is None:
            # Translators: A pile or pot that its game has not translated, of unknown gender.
            return say("the {name}", name=name)
        if self.is_yours(place):
            return say("your {name}", name=name)
        return say("{owner}'s {name}", owner=owner, name=name)

    def is_yours(self, place: Place) -> bool:
        return place.seat is not None and place.seat == self.you

    def counted(self, count: int) -> Phrase:
        if not count:
            return self.language.say("no cards")
        if count == 1:
            return self.language.say("a card")
        return self.language.plural(count, "{count} card", "{count} cards")

    def cards(self, some: Sequence[Card | Hidden]) -> Phrase:
        """The cards, or how many there are if any is hidden."""
        return self.counted(len(some)) if HIDDEN in some or not some else self.in_short(some)

    def in_short(self, some: Sequence[Card | Hidden]) -> Phrase:
        return phrases.cards(some)

    def held(self, some: Sequence[Card | Hidden]) -> Phrase:
        """Cards whose order means nothing."""
        return self.cards(some)

    def shown(self, value: Any) -> Phrase:
        """A value whose kind is not known."""
        say = self.language.say
        if value is None or value == ():
            return say("none")
        if isinstance(value, bool):
            return say("yes") if value else say("no")
        if isinstance(value, int):
            return (self.language.number(value),)
        if isinstance(value, str):
            return (Word("name", value, label(value)),)
        if not isinstance(value, tuple):
            return (value if isinstance(value, Card) else str(value),)
        if isinstance(value[0], Card | Hidden):
            return self.cards(value)
        return joined(map(self.shown, value), ", ")

    def new_value(self, event: VariableSet) -> Phrase:
        is_seat = internals.holds_a_seat(event) and event.value is not None
        return (self.seat(event.value),) if is_seat else self.shown(event.value)

    def is_a_play(self, move: Move) -> bool:
        """Whether a move puts cards on the table. With no game, only its verb can say."""
        return move.verb == ir.TRICK_VERB and bool(move.args)

    def told(self, move: Move, step: str | None = None, *, of_cards: bool = False) -> Phrase:
        """A move that was made, as it stands after its player's name."""
        verb = Word("name", move.verb, label(move.verb))
        if of_cards:
            return (verb, " ", *self.cards(move.args))
        if HIDDEN in move.args:
            return self.language.say("{move} in secret", move=verb)
        return joined([(verb,), *map(self.shown, move.args)], " ")

    def reason(self, step: str | None) -> Phrase:
        """What the ruleset calls a step in which chips were paid, if it says."""
        return ()
