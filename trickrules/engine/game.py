"""A compiled game, and the ways to load one."""

import json
import os
import secrets
from collections.abc import Mapping
from functools import cache, lru_cache
from operator import index
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, Self

from attrs import asdict, frozen

from trickrules import ir
from trickrules._growing import Growing
from trickrules.backends.python.runner import Observer
from trickrules.compiler.pipeline import Compiled, compile_game, compile_whole
from trickrules.engine import dealing, state
from trickrules.engine.cards import Card, Move
from trickrules.engine.cursor import Cursor, cursor
from trickrules.engine.runtime import Match, Runtime
from trickrules.engine.state import State
from trickrules.ir.program import Field
from trickrules.rules import sources
from trickrules.rules.in_effect import Option
from trickrules.rules.patches import still_in_force
from trickrules.rules.sources import Part, Sources
from trickrules.syntax import decode


@frozen
class Declared(Growing):
    """A ruleset's variable, pile, pot or display, described for those who draw a table.

    >>> import trickrules
    >>> turnup = trickrules.load("julepe").declared["turnup"]
    >>> turnup.role, turnup.type, turnup.per, turnup.seen_by, turnup.lasts
    ('pile', 'set of card', 'game', 'all', False)
    """

    name: str
    role: Literal["variable", "pile", "pot", "fact", "display"]
    type: str
    """`int`, `bool`, `card`, `suit`, `rank`, `player`, `team` or `symbol`; or `set of` one."""
    per: Literal["game", "player", "team"]
    seen_by: Literal["all", "owner", "nobody"]
    lasts: bool
    """Whether it keeps its value from round to round."""
    label: str | None = None
    """What players call it, if the ruleset says."""


def _described(field: Field) -> Declared:
    type = "set of " * field.type.is_set + field.type.kind.name.lower()
    return Declared(
        field.name, field.role, type, field.per, field.seen_by, field.lasts, field.label
    )


class Game:
    """A ruleset, compiled for one table size and one set of options. Get one from `load`.

    It is immutable, and one game serves any number of matches and threads.

    >>> import trickrules
    >>> game = trickrules.load("cucumber", players=3, limit=21)
    >>> game.name, game.seat_count, game.options["limit"], len(game.deck)
    ('Cucumber', 3, 21, 52)
    """

    def __init__(
        self, files: Sources, compiled: Compiled, observer: Observer | None = None
    ) -> None:
        self._sources, self._rules = files, compiled.rules
        self._runtime = Runtime(compiled.program, observer)
        texts = tuple(source.text for source in (*files.in_order, *dict(files.decks).values()))
        self._key = (texts, self.seat_count, tuple(self._rules.values.items()))

    @property
    def name(self) -> str:
        """The name on the ruleset's `game` line."""
        return self._rules.header.name.text

    @property
    def description(self) -> str:
        """The text on the ruleset's `game` line."""
        text = self._rules.header.description
        return text.text if text else ""

    @property
    def source(self) -> str:
        """The ruleset's own text, without its parents and parts."""
        return self._sources.files[0].text

    @property
    def seat_count(self) -> int:
        """How many play."""
        return self._rules.seat_count

    @property
    def seat_counts(self) -> tuple[int, ...]:
        """Every table size that the ruleset allows."""
        return self._rules.seat_counts

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each team. Without partnerships, each seat is a team."""
        return self._runtime.program.teams

    @property
    def has_chips(self) -> bool:
        """Whether the ruleset has a `betting:` section."""
        return self._rules.has_betting

    @property
    def deck(self) -> tuple[Card, ...]:
        """Every card, with each of its copies."""
        return self._runtime.notation.cards

    @property
    def ranks(self) -> tuple[str, ...]:
        """The ranks in play, from high to low."""
        pack = self._runtime.program.pack
        return tuple(pack.ranks[rank].name for rank in sorted(set(pack.rank_of), reverse=True))

    @property
    def options(self) -> Mapping[str, int | bool | str]:
        """The value of every option and variant."""
        return dict(self._rules.values)

    @property
    def option_info(self) -> Mapping[str, Option]:
        """The description, default and range of every option and variant."""
        return MappingProxyType(self._rules.options)

    @property
    def declared(self) -> Mapping[str, Declared]:
        """The ruleset's own variables, pots and piles."""
        return {name: _described(field) for name, field in self._runtime.program.declared.items()}

    @property
    def displays(self) -> Mapping[str, Declared]:
        """The values that the ruleset works out for a table to show. Read one as `view[name]`.

        >>> import trickrules
        >>> game = trickrules.loads(
        ...     'game Mine extends hearts\\ndisplay taken per player "Taken" = sum(won by points)'
        ... )
        >>> game.displays["taken"].label, game.start().view(0)["taken"]
        ('Taken', (0, 0, 0, 0))
        """
        displays = self._runtime.program.displays
        return {name: _described(display.field) for name, display in displays.items()}

    @property
    def score(self) -> str | None:
        """The name of the number by seat that decides the match, if any. Read it as `state[name]`.

        >>> import trickrules
        >>> trickrules.load("hearts").score, trickrules.load("julepe").score
        ('score', 'chips')
        """
        return self._runtime.program.score

    @property
    def tables(self) -> Mapping[str, Mapping[Card, int]]:
        """The ruleset's tables, such as card points."""
        columns = self._runtime.program.card_tables.items()
        return {name: dict(zip(self.deck, column, strict=True)) for name, column in columns}

    @property
    def all_moves(self) -> tuple[Move, ...]:
        """Every move that the game can offer, in a stable order; `move.id` is the index."""
        return self._runtime.notation.all_moves

    def card(self, text: str) -> Card:
        """The card written so, such as `"QS"` or `"q♠"`. Raises `ValueError` if there is none."""
        if card := self._runtime.notation.card(text):
            return card
        raise ValueError(f"{self.name} has no card {text!r}")

    def move(self, text: str) -> Move:
        """The move written so, such as `"bid 3"`. Raises `ValueError` if there is none."""
        if move := self._runtime.notation.move(text):
            return move
        raise ValueError(f"{self.name} has no move {text!r}")

    def kind_of(self, move: Move) -> Literal["trick", "card", "value", "bare", "done", "wait"]:
        """What a move is, so that a table need not know how any verb is spelt.

        It plays to the `trick`, chooses a `card` for something else, names a `value` or several,
        is a `bare` verb, says `done`, or passes up a chance to speak with `wait`.

        >>> import trickrules
        >>> game = trickrules.load("julepe")
        >>> [game.kind_of(game.move(text)) for text in ("join", "discard AO", "done", "play AO")]
        ['bare', 'card', 'done', 'trick']
        """
        verb = self._runtime.notation.moves.verb(move)
        if verb.kind is ir.MoveKind.TRICK:
            return "trick"
        if move.args:
            return "card" if verb.takes_cards else "value"
        if move.verb == ir.WAIT_VERB:
            # A ruleset may have a `wait` of its own.
            points = self._runtime.program.points.values()
            idle = {point.offers[0].block for point in points if point.optional}
            return "wait" if all(offer.block in idle for offer in verb.offers) else "bare"
        return "done" if move.verb == ir.DONE_VERB else "bare"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON that tells a client how to set the game up and to draw its views.

        >>> import trickrules
        >>> data = trickrules.load("hearts").to_dict()
        >>> data["cards"]["QS"]["name"], data["seat_counts"], data["score"]
        ('queen of spades', [4], 'score')
        """
        values, face = self.options, ("rank", "suit", "symbol", "name")
        return {
            "name": self.name,
            "description": self.description,
            "source": self.source,
            "seat_count": self.seat_count,
            "seat_counts": list(self.seat_counts),
            "teams": [list(team) for team in self.teams],
            "has_chips": self.has_chips,
            "score": self.score,
            "ranks": list(self.ranks),
            "cards": {str(card): {key: getattr(card, key) for key in face} for card in self.deck},
            "options": [
                asdict(each) | {"choices": [*each.choices], "value": values.get(name, each.default)}
                for name, each in self.option_info.items()
            ],
            "declared": [asdict(each) for each in self.declared.values()],
            "displays": [asdict(each) for each in self.displays.values()],
        }

    def start(
        self,
        *,
        seed: int | None = None,
        deals: dealing.Deals | None = None,
        dealer: int | None = None,
        values: Mapping[str, object] | None = None,
    ) -> State:
        """The first state at which someone must decide.

        A seed gives the same deals on every platform and in every release. Without one, the deals
        cannot be predicted. `deals` fixes cards, with one mapping a round from seats and pile names
        to the cards that they are dealt first: `[{0: "AS KH", "turnup": "9D"}]`.

        `dealer` is the first dealer. `values` has first values for `chips`, pots and variables that
        last the match, each as `state[name]` would give it. A wrong one raises `OptionError`.

        >>> import trickrules
        >>> game = trickrules.load("julepe", players=3)
        >>> state = game.start(dealer=1, values={"chips": (900, 1200, 50)})
        >>> state.turn, state["chips"]
        (2, (880, 1160, 30))
        """
        return state.begin(self._match(seed, deals, self._given(dealer, values)))

    def cursor(self, seed: int | None = None) -> Cursor:
        """A new match as a `Cursor`, for search. Its deals are not those of `start(seed=seed)`."""
        return cursor(self._match(0), None, seed)

    def extend(self, text: str, /, **options: int | bool | str) -> "Game":
        """A new game: this one with a patch, which needs no `game` line and opens no file.

        The table size and the options stay as they are, unless the patch or a keyword sets them,
        or leaves no place for them.

        >>> import trickrules
        >>> trickrules.load("cucumber", players=3).extend("option limit = 10", flexible=True)
        <Game Cucumber, players=3, flexible=True>
        """
        files = sources.patched(self._sources, _checked_text(text))
        kept = {"players": self.seat_count, **self._chosen_options()}
        return build(files, {**still_in_force(files, kept, options), **options})

    def _chosen_options(self) -> dict[str, int | bool | str]:
        info = self._rules.options
        return {name: value for name, value in self.options.items() if value != info[name].default}

    def _given(self, dealer: object, values: object) -> dealing.Given:
        if dealer is None and values is None:
            return ()
        return dealing.give(self._runtime.notation, dealer, {} if values is None else values)

    def _match(
        self, seed: int | None, deals: dealing.Deals | None = None, given: dealing.Given = ()
    ) -> Match:
        seed = secrets.randbits(256) if seed is None else index(seed)
        fixed = () if deals is None else dealing.fix(self._runtime.notation, deals)
        return Match(self, self._runtime, seed, fixed, given)

    def _to_data(self) -> dict[str, Any]:
        files = self._sources
        data = {
            "files": [{"name": source.name, "text": source.text} for source in files.files],
            "decks": {name: source.text for name, source in files.decks},
            "players": self.seat_count,
            "options": self.options,
        }
        if files.parts:
            data["parts"] = [
                {"name": part.source.name, "text": part.source.text, "after": part.after}
                for part in files.parts
            ]
        return data

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a game is immutable, so `{name}` cannot be set")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (json.dumps(self._to_data()),)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        changed = [f"{name}={value}" for name, value in self._chosen_options().items()]
        return f"<Game {', '.join([self.name, f'players={self.seat_count}', *changed])}>"


def load(source: str | os.PathLike[str], /, **options: int | bool | str) -> Game:
    """Compile a ruleset: a `Path` or a string that ends in `.trick`, or else a bundled name.

    The keyword arguments are `players`, the ruleset's options, and its variants as booleans. An
    option with named values takes a string.

    >>> import trickrules
    >>> trickrules.load("julepe", players=4, no_undertrump=True)
    <Game Julepe, players=4, no_undertrump=True>
    """
    if isinstance(source, str) and not options and source in sources.bundled_names():
        return _plain(source)
    return build(find(source), options)


@cache
def _plain(name: str) -> Game:
    """Kept for good: a lobby that lists every bundled game would outrun the cache of `build`."""
    return build(sources.from_name(name), {})


def loads(text: str, /, **options: int | bool | str) -> Game:
    """Compile a ruleset from its text. It opens no file, so it can name only what is bundled.

    >>> import trickrules
    >>> trickrules.loads('game Short extends cucumber "Quick"\\noption limit = 10').options["limit"]
    10
    """
    return build(sources.from_text(_checked_text(text)), options)


def _checked_text(text: str) -> str:
    if not isinstance(text, str | bytes):
        raise TypeError(f"a ruleset's text is a string, not {type(text).__name__}")
    return text


def catalog() -> tuple[str, ...]:
    """The names of the bundled games.

    >>> import trickrules
    >>> "julepe" in trickrules.catalog()
    True
    """
    return sources.bundled_names()


def find(source: str | os.PathLike[str]) -> Sources:
    if isinstance(source, str) and not source.lower().endswith(".trick"):
        return sources.from_name(source)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a ruleset is a name or a path, not {type(source).__name__}")
    return sources.from_path(Path(source))


def build(files: Sources, options: Mapping[str, object], *, whole: bool = True) -> Game:
    """The game for some files. Unless `whole`, a mistake outside the rules in effect is let be."""
    if all(type(value) in (int, bool, str) for value in options.values()):
        # `True == 1`, but only one of them suits any option.
        typed = frozenset((name, type(value), value) for name, value in options.items())
        return _cached(files, typed, whole)
    return Game(files, (compile_whole if whole else compile_game)(files, options))


@lru_cache(maxsize=32)
def _cached(files: Sources, typed: frozenset[tuple[str, type, object]], whole: bool) -> Game:
    options = {name: value for name, _, value in sorted(typed, key=lambda item: item[0])}
    return Game(files, (compile_whole if whole else compile_game)(files, options))


def from_data(data: Mapping[str, Any]) -> Game:
    files = Sources(
        tuple(decode(file["text"], file["name"]) for file in data["files"]),
        tuple((name, decode(text, f"{name}.trick")) for name, text in data["decks"].items()),
        tuple(Part(decode(p["text"], p["name"]), p["after"]) for p in data.get("parts", ())),
    )
    return build(files, {**data["options"], "players": data["players"]}, whole=False)


def _unpickle(text: str) -> Game:
    return from_data(json.loads(text))
