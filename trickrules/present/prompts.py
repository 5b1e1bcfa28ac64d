"""The words for what a player is asked, and for why a move is refused."""

from collections.abc import Sequence
from typing import Any, Final

from trickrules import ir
from trickrules._saying import Saying, saying_of
from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Move
from trickrules.engine.decisions import Decision
from trickrules.errors import Refusal
from trickrules.ir.types import Kind
from trickrules.present import phrases
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, Word, joined, opened
from trickrules.syntax.blanks import BLANK

_MOST_NAMED: Final = 3
_MORE: Final[Phrase] = ("…",)
_ONE_CARD: Final = (ir.TRICK_VERB, "", False, (1, 1))
"""The offer of a plain turn in a trick, as `_doing` takes it."""


def prompt(cast: Cast, decision: Decision) -> Phrase:
    saying, seats = saying_of(decision), [decision.seat]
    if saying is None:
        return (decision.prompt,)
    if saying.form == "text":
        return _written(cast, saying)
    if saying.form == "offers":
        return opened(_offers(cast, saying.values, may_wait=decision.optional))
    if saying.form == "to-move":
        said = cast.do(seats, "{player} is to move", "you are to move")
    else:
        said = cast.do(seats, "{player} is to play", "you are to play")
    if decision.acting_for is not None:
        said = cast.language.say(
            "{deed} for {owner}", deed=said, owner=cast.seat(decision.acting_for)
        )
    return opened(said)


def refusal(cast: Cast, refused: Refusal) -> Phrase:
    saying, words = saying_of(refused), cast.language
    match saying:
        case None:
            return (refused.message,)
        case Saying("text"):
            return _written(cast, saying)
        case Saying("game-over"):
            return opened(words.say("the match is over"))
        case Saying("not-your-turn", (seat,)):
            return opened(cast.do([seat], "it is {player}'s turn", "it is your turn"))
        case Saying("not-in-hand", (text,)):
            card = internals.runtime(cast.game).notation.card(text)
            return opened(
                words.say("you do not hold {card}", card=cast.cards([card]) if card else text)
            )
    wanted, legal = saying.values
    if saying.form == "not-offered":
        fault = words.say("“{move}” is not on offer now", move=opened(_offered(cast, wanted)))
    elif saying.form == "half-a-move":
        fault = words.say("“{text}” is only the start of a move", text=wanted)
    else:
        fault = words.say("“{text}” is not a move in this game", text=wanted)
    return words.say("{fault}. Your choices: {moves}", fault=fault, moves=_choices(cast, legal))


def _offers(cast: Cast, offers: Sequence[Any], *, may_wait: bool) -> Phrase:
    """The prompt of a decision whose ruleset gives it none."""
    words = cast.language
    if list(offers) == [_ONE_CARD]:
        # Translators: The commonest prompt, so an order rather than a move's name.
        return words.say("play a card")
    said = [_doing(cast, *offer) for offer in offers if not (may_wait and offer[0] == ir.WAIT_VERB)]
    if not may_wait:
        return words.listed([said[0], *map(_inside, said[1:])], "or")
    if not said:
        return words.say("for now you can only wait")
    moves = words.listed([*map(_inside, said), (cast.verb(ir.WAIT_VERB),)], "or")
    return words.say("before play goes on, you may {moves}", moves=moves)


def _choices(cast: Cast, legal: Sequence[str | None]) -> Phrase:
    """The legal moves, with `None` for those left out. In a long list, a card is any card."""
    is_long = len(legal) > _MOST_NAMED
    said = [_inside(_offered(cast, text, any_card=is_long)) if text else _MORE for text in legal]
    if _MORE in said and said[-3] == said[-1]:
        said.remove(_MORE)
    said = list(dict.fromkeys(said))
    return joined(said, ", ") if _MORE in said else cast.language.listed(said, "or")


def _offered(cast: Cast, text: str, *, any_card: bool = False) -> Phrase:
    move = internals.runtime(cast.game).notation.move(text)
    if move and any_card and internals.verb(cast.game, move).takes_cards:
        move = Move(move.verb, (HIDDEN,))
    return cast.offered(move) if move else (text,)


def _inside(phrase: Phrase) -> Phrase:
    """A move's words in the middle of a sentence."""
    first, *rest = phrase
    if isinstance(first, Word) and first.kind == "name":
        first = phrases.inside(first)
    return (first, *rest)


def _doing(
    cast: Cast, verb: str, label: str, is_done: bool, counts: tuple[int, int] | None
) -> Phrase:
    words = cast.language
    if is_done and not label:
        return words.say("say that you are done")
    # A label of several words says what to do with the cards, and how many.
    if counts is None or " " in label:
        return (cast.verb(verb, label),)
    least, most = counts
    count = cast.counted(most)
    if least != most:
        count = words.plural(
            most, "{least} to {count} card", "{least} to {count} cards", least=least
        )
    return cast.with_arguments(verb, label or phrases.label(verb), [count])


def _written(cast: Cast, saying: Saying) -> Phrase:
    """A text of the ruleset's. Its first number chooses among a translation's plural forms."""
    values = [(Kind(kind), value) for kind, value in saying.values]
    count = next((v for kind, v in values if kind is Kind.INT and v is not None), None)
    text = cast.language.find(None, saying.text, count) or saying.text
    names = (name.strip() for name in BLANK.findall(saying.text))
    blanks = {name: _value(cast, *value) for name, value in zip(names, values, strict=False)}
    said = cast.language.fill(text, blanks)
    return opened(said) if text.startswith("{") else said


def _value(cast: Cast, kind: Kind, value: Any) -> Phrase:
    """The author wrote the verbs and articles round a blank, so it never gives "you" or "the"."""
    if value is None or value == ():
        return cast.shown(value)
    if isinstance(value, tuple):
        return cast.language.listed(_value(cast, kind, each) for each in value)
    match kind:
        case Kind.PLAYER:
            return (cast.named(value),)
        case Kind.TEAM:
            return (cast.partners([cast.named(seat) for seat in cast.game.teams[value]], value),)
        case Kind.CARD:
            return (cast.bare_card(cast.game.card(value)),)
        case Kind.UNKNOWN:
            return (value,)
    return cast.value(kind, value)
