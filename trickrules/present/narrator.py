"""The public face of all the words for players."""

import os
from collections.abc import Sequence
from operator import index
from typing import Any, Literal, TypeAlias

from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Card, Hidden, Move
from trickrules.engine.decisions import Decision
from trickrules.engine.events import Event, Place
from trickrules.engine.game import Declared, Game
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.errors import Refusal
from trickrules.ir.types import Kind
from trickrules.present import deeds, phrases, prompts, scene, story, wording
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, Suit, Word, label, opened
from trickrules.present.translation import finding
from trickrules.present.translation.language import Filling
from trickrules.present.voice import Voice
from trickrules.rules.in_effect import Option

Thing: TypeAlias = (
    Event | Refusal | Decision | Move | Card | Hidden | Place | Declared | Option | str | int
)


class Narrator:
    """Puts a game into words for its players, in their language and with their names.

    `language` is a code such as `"es"`, or the path of a `.po` file. `names` has one name for each
    seat, and the seat `you` is spoken to rather than of. `texts` is a folder with a program's own
    catalogs, such as `es.po`, for `text`. A lobby that has no game yet gives `None` for it.
    Raises `TranslationError` for an unknown language or a damaged catalog.

    >>> import trickrules
    >>> game = trickrules.load("briscola", players=2)
    >>> state = game.start(deals=[{0: "SO"}]).apply("play SO")
    >>> trickrules.Narrator(game, "es", ["Ana", "Bo"]).say(state.events[-1])
    'Ana juega la sota de oros.'
    """

    def __init__(
        self,
        game: Game | None,
        language: str | os.PathLike[str] = "en",
        names: Sequence[str] | None = None,
        *,
        you: int | None = None,
        texts: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(game, Game | None):
            raise TypeError(f"a narrator needs a Game, not {type(game).__name__}")
        if names is not None:
            if isinstance(names, str) or not all(isinstance(name, str) for name in names):
                raise TypeError("names is a list with a string for each seat")
            if game and len(names) != game.seat_count:
                raise ValueError(f"there are {game.seat_count} seats, but {len(names)} names")
            names = tuple(names)
        self._words = finding.language(game, language, texts)
        self._voice = (
            Cast(game, names, you, self._words, spells=True)
            if game
            else Voice(names, you, self._words)
        )
        if game and you is not None:
            self._check_seat(you)

    @staticmethod
    def languages(
        game: Game | None = None, *, texts: str | os.PathLike[str] | None = None
    ) -> tuple[str, ...]:
        """The codes that `language` can be: English, and each for which there is a catalog."""
        return finding.languages(game, texts)

    @property
    def language(self) -> str:
        """The language's code as a page's `lang` wants it, such as `es` or `pt-BR`."""
        return self._words.code.replace("_", "-")

    @property
    def title(self) -> str:
        """The game's name, with its words apart."""
        return self._cast.title()

    @property
    def description(self) -> str:
        """The text on the ruleset's `game` line."""
        return self._cast.own(None, self._cast.game.description)

    def say(self, thing: Thing, *, step: str | None = None, aloud: bool = False) -> str:
        """An event, a refusal, a decision, a move, a card, a place, a number or a name in words.

        A name is that of a variable, pile, pot, display, option, suit or symbol, or of a built-in
        that a table shows. `step`, from `decision.step`, chooses among a move's labels. A move is
        worded for its button, or with `aloud` as its player would say it: "I bid 3".
        """
        return phrases.text(self._phrase(thing, step, aloud=aloud))

    def parts(
        self, thing: Thing, *, step: str | None = None, aloud: bool = False
    ) -> list[dict[str, Any]]:
        """What `say` gives, in the pieces that `Event.parts` describes."""
        return phrases.as_data(self._phrase(thing, step, aloud=aloud))

    def story(
        self, position: State | View, since: State | View | None = None
    ) -> list[dict[str, Any]]:
        """What has happened since an earlier position, as a table would tell it.

        A trick is one line, and book-keeping is left out. Each line has its `text`, its `parts`,
        and a `tone`: `heading`, `news` or `plain`.
        """
        return [
            {
                "tone": each.tone,
                "text": phrases.text(each.phrase),
                "parts": phrases.as_data(each.phrase),
            }
            for each in story.tell(self._cast, position, since)
        ]

    def rules(self) -> list[dict[str, Any]]:
        """The rules in effect as `trickrules show` words them, as JSON.

        Each chapter has a `title` and `blocks`, whose `type` is `paragraph`, `list` (with
        `numbered` and `items`) or `table` (with `header` and `rows`). A paragraph or an item has
        a `lead` to set in bold, its `text`, and the `items` under it. If any of it lacks a
        translation, a first chapter says so.

        >>> import trickrules
        >>> chapter = trickrules.Narrator(trickrules.load("julepe", players=4)).rules()[0]
        >>> chapter["title"], chapter["blocks"][0]["type"]
        ('Players', 'paragraph')
        """
        # Most programs never ask, and the rulebook is slow to import.
        from trickrules.present.rulebook import rendering, rulebook

        return rendering.as_data(rulebook.of_game(self._cast.game, self._words))

    def value(self, name: str, value: Any) -> str:
        """What a variable, pile, pot, display or option holds, for one seat if it is per player."""
        return phrases.text(self._value(name, value))

    def value_parts(self, name: str, value: Any) -> list[dict[str, Any]]:
        """What `value` gives, in pieces."""
        return phrases.as_data(self._value(name, value))

    def describe(self, option: Option | str) -> str:
        """What an option or a variant does."""
        found = self._cast.game.option_info[option] if isinstance(option, str) else option
        return self._cast.own(None, found.description)

    def trumps(self, position: State | View) -> str:
        """The trumps as players name them, from the highest down; empty if there are none."""
        return phrases.text(scene.trumps_named(self._cast, internals.trump_tiers(position)))

    def suit(self, name: str) -> str:
        """A suit's name, given `card.suit`."""
        return self._cast.suit(name).text

    def rank(self, name: str) -> str:
        """A rank's long name, given `card.rank`."""
        return self._cast.rank(name).text

    def verb(self, name: str, *, step: str | None = None) -> str:
        """A verb with no arguments, as over a group of buttons, given `move.verb`."""
        verbs = {verb.name: verb for verb in internals.program(self._cast.game).verbs}
        said = self._cast.verb(name, self._cast.label_of(verbs[name], step))
        return phrases.capitalised(said.text)

    def step(self, name: str) -> str:
        """A step as a heading, given `decision.step` or `event.step`."""
        return phrases.capitalised(self._cast.step(name).text)

    def seat(self, seat: int) -> str:
        """A seat as a heading: its name, or else "You" or "Seat 2"."""
        return phrases.text(opened((self._voice.seat(self._check_seat(seat)),)))

    def team(self, team: int) -> str:
        """A team as a heading, by its players."""
        return phrases.text(opened((self._cast.team(team),)))

    def listed(self, items: Sequence[str], word: Literal["and", "or"] = "and") -> str:
        """Some words as a list: "Ana, Bo and Cy"."""
        said = ((Word("name", item, item, is_verbatim=True),) for item in items)
        return phrases.text(self._words.listed(said, word))

    def text(self, text: str, plural: str | None = None, /, **blanks: Thing) -> str:
        """One of a program's own texts, translated, with its `{blanks}` filled in.

        A string fills a blank as it is, and any other thing as `say` words it. With a `plural`,
        the blank `count` chooses the form.

        >>> import trickrules
        >>> trickrules.Narrator(None).text("{count} seat left", "{count} seats left", count=2)
        '2 seats left'
        """
        count = blanks.get("count")
        count = count if isinstance(count, int) else None
        if plural is not None and count is None:
            raise TypeError("a text with a plural needs a number as `count`")
        found = self._words.find(None, text, count) or (plural if plural and count != 1 else text)
        filling: dict[str, Filling] = {
            name: Word("name", value, value, is_verbatim=True)
            if isinstance(value, str)
            else self._phrase(value, None)
            for name, value in blanks.items()
        }
        return phrases.text(self._words.fill(found, filling))

    def __repr__(self) -> str:
        game = f" of {self._voice.game.name}" if isinstance(self._voice, Cast) else ""
        return f"<Narrator{game} in {self.language}>"

    @property
    def _cast(self) -> Cast:
        if not isinstance(self._voice, Cast):
            raise ValueError("this narrator was given no game")
        return self._voice

    def _check_seat(self, seat: int) -> int:
        count = self._cast.game.seat_count
        if not 0 <= index(seat) < count:
            raise ValueError(f"there is no seat {seat}: the seats are 0..{count - 1}")
        return seat

    def _phrase(self, thing: Thing, step: str | None, *, aloud: bool = False) -> Phrase:
        match thing:
            case Event():
                return wording.alone(self._voice, thing)
            case Refusal():
                return prompts.refusal(self._cast, thing)
            case Decision():
                return prompts.prompt(self._cast, thing)
            case Move():
                if all(v.name != thing.verb for v in internals.program(self._cast.game).verbs):
                    raise ValueError(f"{self._cast.game.name} has no move {str(thing)!r}")
                return opened((deeds.aloud if aloud else Cast.offered)(self._cast, thing, step))
            case Card():
                return (self._cast.card_name(thing),)
            case Hidden():
                return self._words.say("a hidden card")
            case Place():
                return self._voice.place(thing)
            case Option():
                return opened((self._option(thing.name),))
            case Declared():
                return opened((self._cast.called(thing.name),))
            case str():
                return opened((self._name(thing),))
            case int():
                return self._voice.shown(thing)
        raise TypeError(f"a narrator has no words for {type(thing).__name__}")

    def _option(self, name: str) -> Word:
        return Word("name", name, self._cast.own("option", label(name)))

    def _name(self, name: str) -> Word | Suit:
        cast, program = self._cast, internals.program(self._cast.game)
        if not cast.field(name) and name in cast.game.option_info:
            return self._option(name)
        if cast.field(name) or name in cast.built_in_names or name in program.built_in:
            return cast.called(name)
        if any(suit.name == name for suit in program.pack.suits):
            return cast.suit(name)
        if name in program.symbols:
            return cast.symbol(name)
        raise KeyError(f"{cast.game.name} declares no {name!r}")

    def _value(self, name: str, value: Any) -> Phrase:
        cast = self._cast
        field = cast.field(name) or internals.program(cast.game).built_in.get(name)
        if field:
            return cast.value(field.type.kind, self._unplain(field.type.kind, value))
        if name not in cast.game.option_info:
            raise KeyError(
                f"{cast.game.name} has no variable, pile, pot, display or option {name!r}"
            )
        return cast.value(Kind.SYMBOL if isinstance(value, str) else Kind.INT, value)

    def _unplain(self, kind: Kind, value: Any) -> Any:
        """A value as a view has it, though it may come from `to_dict`."""
        if isinstance(value, list | tuple):
            return tuple(self._unplain(kind, each) for each in value)
        if value == str(HIDDEN):
            return HIDDEN
        return (
            self._cast.game.card(value) if kind is Kind.CARD and isinstance(value, str) else value
        )
