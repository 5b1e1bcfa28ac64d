"""Deals one game the cards that another was dealt.

A seed alone will not do: it gives other hands once a ruleset deals in more steps, or orders its
ranks otherwise, though neither need change the game.
"""

from functools import reduce

from trickrules.backends.python.runner import Slots
from trickrules.engine import dealing, internals
from trickrules.engine import state as states
from trickrules.engine.game import Game
from trickrules.engine.runtime import Match
from trickrules.engine.state import State
from trickrules.explore.traces import Target, Trace, target_of


class Following(Match):
    """A match in which each pile draws, if it can, what the same pile drew in a trace.

    It serves for one line of play, since it counts the cards off as they are drawn.
    """

    __slots__ = ("_leader", "_round", "_waiting")

    def __init__(self, game: Game, trace: Trace) -> None:
        super().__init__(game, internals.runtime(game), trace.seed, ())
        self._leader = trace.game
        program = internals.program(game)
        self._round = program.built_in["round_number"].slot
        self._waiting: dict[tuple[int, Target], list[int]] = {}
        own, pack = program.pack.by_text, internals.program(trace.game).pack
        masks = [program.pack.copies[own[pack.text(card)]] for card in range(len(pack.cards))]
        for number, slot, cards in trace.draws():
            key = number, shared_target(target_of(trace.game, slot), game)
            self._waiting.setdefault(key, []).extend(masks[card] for card in cards)

    def draw(self, slots: Slots, order: list[int], source: int, count: int, pile: int) -> int:
        assert isinstance(self.game, Game)
        key = slots[self._round], shared_target(target_of(self.game, pile), self._leader)
        waiting, cards = self._waiting.get(key, []), 0
        for copies in waiting[:count]:
            free = copies & source & ~cards
            cards |= free & -free
        del waiting[:count]
        missing = count - cards.bit_count()
        return cards | dealing.take(order, source & ~cards, missing) if missing else cards


def followed(game: Game, trace: Trace) -> State:
    """Where a game stands after the cards and moves of another's trace, which it must allow."""
    return reduce(State.apply, trace.moves, states.begin(Following(game, trace)))


def shared_target(target: Target, other: Game) -> Target:
    """Piles that only one of the games has stand in for each other, as after a renaming."""
    program = internals.program(other)
    known = isinstance(target, int) or target in program.declared or target in program.built_in
    return target if known else ""
