"""A move as something that a player does: "Ana bids 3", "You pass", "Entras".

A ruleset's verb may be any word of any language, so only a catalog can conjugate it, or in English
the list below. Any other move has no such form, and is quoted: "Ana: pedir 3".
"""

import re
from collections.abc import Sequence
from typing import Final

from attrs import evolve

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.cards import HIDDEN, Move
from trickrules.present import phrases
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase, Word, label
from trickrules.present.translation import texts

_ENGLISH_VERBS: Final = frozenset(
    {
        *("accept", "announce", "ask", "bet", "bid", "bury", "buy", "call", "challenge", "choose"),
        *("claim", "close", "concede", "deal", "declare", "decline", "discard", "double", "draw"),
        *("exchange", "expose", "finish", "fold", "give", "go", "hold", "join", "keep", "knock"),
        *("lay", "lead", "make", "mark", "meld", "name", "order", "pass", "pay", "pick", "play"),
        *("propose", "push", "put", "quit", "raise", "redouble", "refuse", "say", "show"),
        *("signal", "sing", "stand", "start", "stay", "swap", "take", "throw", "wait"),
    }
)
_JOINT: Final = re.compile(r"(?:,|\b(?:and|or|then)\b) (?=(\w+))")


def of_move(cast: Cast, move: Move, step: str | None, seat: int) -> Phrase | None:
    """What follows the player's name, agreeing with them."""
    verb, is_yours = internals.verb(cast.game, move), seat == cast.you
    is_secret = HIDDEN in move.args and not verb.takes_cards
    arguments = [] if is_secret else cast.arguments(move)
    given = cast.label_of(verb, step)
    for words in (given or label(verb.name), label(verb.name)):
        if said := _translated(cast, words, arguments, is_yours):
            return cast.language.say("{move} in secret", move=said) if is_secret else said
    if not cast.language.is_english:
        return None
    if verb.name == ir.DONE_VERB and not given:
        return ("are done" if is_yours else "is done",)
    return _in_english(cast.told(move, step), is_yours)


def aloud(cast: Cast, move: Move, step: str | None) -> Phrase:
    """What a player says as they make a move, or else its name."""
    verb, told = internals.verb(cast.game, move), cast.told(move, step)
    is_secret = HIDDEN in move.args and not verb.takes_cards
    arguments = [] if is_secret else cast.arguments(move)
    for words in (cast.label_of(verb, step) or label(verb.name), label(verb.name)):
        if said := cast.translated_move(texts.SAYS, words, arguments):
            return said
    deed = _in_english(told, is_yours=True) if cast.language.is_english else None
    if deed and str(deed[0]).startswith("say "):
        return (str(deed[0]).removeprefix("say "), *deed[1:])
    return ("I ", *deed) if deed else told


def of_drawing(cast: Cast, cards: Phrase, seat: int) -> Phrase | None:
    """Taking cards in place of one's discards."""
    is_yours = seat == cast.you
    if said := _translated(cast, texts.DRAW, [cards], is_yours):
        return said
    return ("draw " if is_yours else "draws ", *cards) if cast.language.is_english else None


def _translated(
    cast: Cast, words: str, arguments: Sequence[Phrase], is_yours: bool
) -> Phrase | None:
    return cast.translated_move(texts.YOU_DO if is_yours else texts.DOES, words, arguments)


def _in_english(told: Phrase, is_yours: bool) -> Phrase | None:
    first, *rest = told
    if not isinstance(first, Word):
        return None
    verb, space, more = phrases.inside(first).text.partition(" ")
    # A second verb, as in "draw and discard", would have to agree too, and "double nil" is a bid.
    joints = _JOINT.finditer(more)
    has_two_verbs = any(joint.start() == 0 or joint[1] in _ENGLISH_VERBS for joint in joints)
    if verb not in _ENGLISH_VERBS or has_two_verbs or (verb == "double" and more):
        return None
    return (evolve(first, text=(verb if is_yours else _third_person(verb)) + space + more), *rest)


def _third_person(verb: str) -> str:
    if verb.endswith("ry"):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "o")) else "s")
