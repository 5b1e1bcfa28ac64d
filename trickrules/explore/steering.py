"""Made-up matches, with deals and habits that uniform random play almost never has.

They are for judges that need a real `State` at every move, and so cannot run in the guided search.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Final

from trickrules.engine import internals
from trickrules.engine.dealing import Fixed
from trickrules.engine.game import Game
from trickrules.explore.habits import Habits, Table, at_random
from trickrules.explore.traces import Deal, Target, Trace, record, target_of
from trickrules.ir.pack import Pack

LONGEST: Final = 2_000
"""Moves in one steered match. Seats that always pass may never end it."""
_MOST_ROUNDS: Final = 40
_SEEDS: Final = 10_000
_SETUP: Final = 10
"""What it costs to set a match up, in moves."""


class Steering:
    """Makes up matches of one game. It learns the shape of a deal from one random match."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._pack = internals.program(game).pack
        self.habits = Habits(game)
        self.spent = 0
        """The work done so far, in moves."""
        sample = record(game, 0, (), at_random(Random(0)), LONGEST)
        self.usual_length = len(sample.moves)
        self._shapes = _shapes(sample) or [dict.fromkeys(range(game.seat_count), 1)]

    def traces(self, random: Random, effort: int, limit: int = LONGEST) -> Iterator[Trace]:
        """Matches of about `effort` moves in all, and at least one."""
        end = self.spent + effort
        while self.spent < end:
            yield self.trace(random, limit)

    def trace(self, random: Random, limit: int = LONGEST) -> Trace:
        share = min(1.0, limit / max(self.usual_length, 1))
        rounds = min(int(len(self._shapes) * share * 1.5) + 1, _MOST_ROUNDS)
        fixed = self.deals(random, rounds) if random.random() < 0.7 else ()
        seed = random.randrange(_SEEDS)
        trace = record(self.game, seed, fixed, Table(self.habits, random), limit)
        self.spent += len(trace.moves) + _SETUP
        return trace

    def deals(self, random: Random, rounds: int) -> Fixed:
        often = random.choice((0.4, 0.8, 1.0))
        # To favour one seat all match long is what drives a score to its limit.
        seat = random.choice((None, random.randrange(self.game.seat_count)))
        return tuple(
            self.deal(random, number, random.randrange(PATTERNS), seat)
            if random.random() < often
            else ()
            for number in range(rounds)
        )

    def deal(self, random: Random, number: int, pattern: int, seat: int | None = None) -> Deal:
        """Fixed cards for a round, counted from 0, that follow one of the `PATTERNS`."""
        shape = self._shapes[min(number, len(self._shapes) - 1)]
        targets = random.sample(list(shape), len(shape))
        cards = random.sample(range(len(self._pack.rank_of)), len(self._pack.rank_of))
        if pattern >= len(_ORDERS):
            return self._alike(random, cards, targets, shape)
        targets.sort(key=lambda target: target != seat)
        deal = []
        for target in targets[: random.choice((1, 1, 2, len(targets)))]:
            if cards:
                cards.sort(key=_ORDERS[pattern](self._pack, random.choice(cards)))
                count = random.choice((shape[target], random.randint(1, shape[target])))
                deal.append((target, tuple(cards[:count])))
                cards = random.sample(cards[count:], len(cards[count:]))
                pattern = random.choice((pattern, random.randrange(len(_ORDERS))))
        return tuple(deal)

    def _alike(
        self, random: Random, cards: list[int], targets: list[Target], shape: dict[Target, int]
    ) -> Deal:
        """Everyone gets much the same ranks, which is what makes ties."""
        ranks = sorted(set(self._pack.rank_of), reverse=random.random() < 0.7)
        if random.random() < 0.3:
            random.shuffle(ranks)
        cards.sort(key=lambda card: ranks.index(self._pack.rank_of[card]))
        depth = random.randint(1, max(shape.values()))
        hands = [cards[start :: len(targets)] for start in range(len(targets))]
        return tuple(
            (target, tuple(hand[: min(depth, shape[target])]))
            for target, hand in zip(targets, hands, strict=True)
            if hand
        )


# Each takes a card picked at random, and gives the order in which a hand wants its cards.
_ORDERS: Final[Sequence[Callable[[Pack, int], Callable[[int], int]]]] = (
    lambda p, _: lambda card: -p.rank_of[card],  # The top cards.
    lambda p, _: lambda card: p.rank_of[card],  # The bottom cards.
    lambda p, like: lambda card: p.suit_of[card] != p.suit_of[like],  # A long suit.
    lambda p, like: lambda card: p.suit_of[card] == p.suit_of[like],  # A void.
    lambda p, like: lambda card: p.rank_of[card] != p.rank_of[like],  # All of a rank.
    # The top cards of one suit.
    lambda p, like: lambda card: -p.rank_of[card] - 99 * (p.suit_of[card] == p.suit_of[like]),
)
PATTERNS: Final = len(_ORDERS) + 1


def _shapes(trace: Trace) -> list[dict[Target, int]]:
    """How many cards each hand and pile was dealt, round by round."""
    rounds: dict[int, Counter[Target]] = {}
    for number, slot, cards in trace.draws():
        rounds.setdefault(number, Counter())[target_of(trace.game, slot)] += len(cards)
    return [dict(shape) for shape in rounds.values()]
