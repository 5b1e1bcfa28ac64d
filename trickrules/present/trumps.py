"""Which cards are trumps now, asked of the compiled ranking itself."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Final, TypeAlias

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.cards import Card
from trickrules.engine.game import Game
from trickrules.engine.runtime import Runtime
from trickrules.engine.view import View
from trickrules.errors import RuleFailure
from trickrules.ir import types
from trickrules.ir.program import reachable
from trickrules.present.translation.language import ENGLISH, Language
from trickrules.rules.in_effect import Rules

Tiers: TypeAlias = Sequence[frozenset[Card]]

_MOST_TRIED: Final = 256


def possible(rules: Rules, runtime: Runtime) -> list[list[int]] | None:
    """Each way in which the tiers can stand, as masks with no card in two.

    They are known only if they depend on no more than variables that hold a suit, a rank or a
    condition.
    """
    program = runtime.program
    blocks = reachable(program.blocks, program.points, *program.trump_probes)
    read = {slot for key in blocks for slot in ir.slots_read(program.blocks[key])}
    sizes = {
        types.SUIT: range(ir.NONE, len(program.pack.suits)),
        types.RANK: range(ir.NONE, len(program.pack.ranks)),
        types.BOOL: range(2),
    }
    named = (field for field in program.fields if field.type in sizes and field.per == "game")
    fields = [field for field in named if ir.Slot(field.slot) in read]
    spans = [sizes[field.type] for field in fields]
    is_secret = len(program.trump_probes) < len(rules.expressions("ranking", "trumps"))
    if is_secret or len(fields) < len(read) or prod(map(len, spans)) > _MOST_TRIED:
        return None
    found = []
    for values in product(*spans):
        slots, masks = runtime.blank.copy(), list[int]()
        for field, value in zip(fields, values, strict=True):
            slots[field.slot] = value
        try:
            for block in program.trump_probes:
                masks.append(runtime.probe(block, slots)[ir.RESULT] & ~sum(masks))
        except RuleFailure:
            # No trick can be played while the ranking fails.
            continue
        found.append(masks)
    return found or None


def order(game: Game, words: Language = ENGLISH) -> str:
    """The ranks from high to low, without claiming to cover trumps that rank apart."""
    pack, rules = internals.program(game).pack, internals.rules(game)
    always = pack.everything
    for masks in possible(rules, internals.runtime(game)) or [[]]:
        always &= sum(masks)
    plain = {pack.ranks[rank].name for c, rank in enumerate(pack.rank_of) if not always >> c & 1}
    ranks = [rank for rank in game.ranks if rank in plain or not plain]
    apart = len(rules.expressions("ranking", "trumps")) > 1 or len(ranks) < len(game.ranks)
    if apart:
        suited = {card.rank for card in game.deck if card.suit}
        ranks = [rank for rank in ranks if rank in suited]
        return words.plain("High to low in plain suits: {ranks}", ranks=" ".join(ranks))
    return words.plain("High to low: {ranks}", ranks=" ".join(ranks))


def held(view: View, cards: Iterable[Card]) -> tuple[Card, ...]:
    """Cards as `sorted_hand` ranks them, but from low to high, with the trumps last."""
    return _by_suit(view.game, reversed(view.in_order(cards)), internals.trump_tiers(view))


def in_order(game: Game, cards: Iterable[Card], trumps: Tiers) -> tuple[Card, ...]:
    """Cards laid out as `held` does, by the deck's own ranks, for when no position is at hand."""
    suits = _suit_places(game)
    ranks = {name: -index for index, name in enumerate(game.ranks)}
    rising = sorted(cards, key=lambda card: (ranks[card.rank], suits[card.suit]))
    return _by_suit(game, rising, trumps)


def _by_suit(game: Game, rising: Iterable[Card], trumps: Tiers) -> tuple[Card, ...]:
    suits = _suit_places(game)
    suits_matter = internals.rules(game).words("ranking", "suits") is None

    def key(card: Card) -> tuple[int, int]:
        tier = next((index for index, tier in enumerate(trumps) if card in tier), len(trumps))
        return -tier, suits[card.suit] * (suits_matter and tier == len(trumps))

    return tuple(sorted(rising, key=key))


def _suit_places(game: Game) -> dict[str | None, int]:
    names = (*(suit.name for suit in internals.program(game).pack.suits), None)
    return {name: index for index, name in enumerate(names)}
