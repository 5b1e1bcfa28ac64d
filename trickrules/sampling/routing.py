"""Gives every card a path through a flow, at random, so that each node gets cards it allows.

A path is a mask of nodes. Where two paths part and until they meet again, their cards can trade
places without changing the size of any node. Everything here is made of such trades.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Final, TypeAlias

from attrs import frozen

from trickrules.backends.routines import Dice, Ints, Word, Words, Workshop, ints
from trickrules.ir import LANE
from trickrules.ir.pack import bits
from trickrules.sampling import deadline
from trickrules.sampling.flow import Flow

Paths: TypeAlias = list[int]
"""Each card's path."""

_REPAIRS_PER_NODE: Final = 40
FIRST_SWEEPS: Final = 10
_TRADES_A_GUESS: Final = 24
"""At least so many, or a whole sweep, between one guess and the next. That moves most cards."""

# Within a sweep, chance comes from a 32-bit linear congruence: Python runs `Dice` ten times slower.
_FACTOR: Final = 1664525
_STEP: Final = 1013904223
_LUCK: Final = (1 << 32) - 1
_TRADE_CHANCE: Final = _LUCK * 4 // 5
"""Short of certain, so that two cards can trade one stretch of their paths and keep another."""


class Router:
    def __init__(self, flow: Flow, excluded: Mapping[int, int]) -> None:
        self.flow = flow
        self.allowed = flow.narrowed(excluded)
        self._cards = range(flow.sizes[0])
        self._open = _transposed(self.allowed, len(self._cards))
        self._barred = [~nodes for nodes in self._open]

    def contents(self, paths: Paths) -> list[int]:
        """The cards in each node."""
        return _transposed(paths, len(self.allowed))

    def route(self, random: Random) -> Paths | None:
        """Any paths that fit, or `None` if none were found."""
        if self.allowed[0].bit_count() < len(self._cards):
            return None
        flow, allowed = self.flow, self.allowed
        held = [0] * len(allowed)
        held[0] = allowed[0]
        for node, children in enumerate(flow.children):
            if not children:
                continue
            cards, last = held[node], children[-1]
            for child in children[:-1]:
                taken = cards & allowed[child]
                if taken.bit_count() != flow.sizes[child]:
                    wishes = (taken & ~allowed[last], taken, cards & ~allowed[last], cards)
                    taken = _pick(wishes, flow.sizes[child], random)
                held[child] = taken
                cards ^= taken
            held[last] |= cards
        paths = _transposed(held, len(self._cards))
        return paths if self.repair(paths, random) else None

    def repair(self, paths: Paths, random: Random) -> bool:
        """Move misplaced cards, each of which may displace another, until all fit."""
        barred = self._barred
        misplaced = [card for card in self._cards if paths[card] & barred[card]]
        for _ in range(_REPAIRS_PER_NODE * len(self.allowed)):
            if not misplaced:
                return True
            deadline.check()
            card = random.choice(misplaced)
            touched = self._trade_out(paths, card, random) or self._force(paths, card, random)
            suspects = dict.fromkeys((*misplaced, *touched))
            misplaced = [card for card in suspects if paths[card] & barred[card]]
        return False

    def mix(self, paths: Paths, random: Random, sweeps: int) -> None:
        mixer, dice = Mixer(paths, self._barred, *self._trades), Dice(random.getrandbits(64))
        for _ in range(sweeps):
            mixer.sweep(0, 1, dice)

    def mixer(self, paths: Paths, workshop: Workshop) -> "Mixer":
        """For a copy of some paths. The workshop's words need a bit for each node."""
        return Mixer(workshop.words(paths), workshop.words(self._barred), *self._trades)

    def disturb(self, paths: Paths, node: int, random: Random) -> None:
        """Put some other card in a transfer's node. The paths may then need repair."""
        inside = [card for card in self._cards if paths[card] >> node & 1]
        outside = [card for card in bits(self.allowed[node]) if card not in inside]
        movable = [card for card in inside if self._open[card] != paths[card]]
        if movable and outside:
            trade(paths, random.choice(movable), random.choice(outside), node)

    def certain(self, node: int) -> int:
        """The cards that have no way round a node."""
        cards = self.allowed[node]
        for other in self.flow.beside(node):
            cards &= ~self.allowed[other]
        return cards

    @cached_property
    def _choices(self) -> list[int]:
        """For each card, the nodes that it may take but need not."""
        flow, allowed = self.flow, self.allowed
        # Walk back, keeping the cards that have a choice to make at or after each node.
        forks = [0] * len(allowed)
        for node, children in enumerate(flow.children):
            seen = twice = 0
            for child in children:
                twice |= seen & allowed[child]
                seen |= allowed[child]
            forks[node] = twice
        for node, parents in enumerate(flow.parents):
            seen = 0
            for parent in parents:
                forks[node] |= seen & allowed[parent] & allowed[node]
                seen |= allowed[parent]
        return _transposed(forks, len(self._cards))

    @cached_property
    def _trades(self) -> tuple[Ints, Ints, Ints]:
        """As `Mixer` has them. Where a card ends up matters most, so that counts twice."""
        ends = sum([1 << node for node, children in enumerate(self.flow.children) if not children])
        afloat = [card for card in self._cards if (self._open[card] & ends).bit_count() > 1]
        choices, partners, runs = self._choices, afloat.copy(), {}
        free = [card for card in self._cards if choices[card]]
        for nodes in dict.fromkeys([choices[card] for card in free]):
            alike = [card for card in free if choices[card] & nodes]
            runs[nodes] = len(partners), len(alike)
            partners += alike
        pairs = [part for card in free for part in (card, *runs[choices[card]])]
        pairs += [part for card in afloat for part in (card, 0, len(afloat))]
        return ints(pairs), ints(partners), ints(afloat)

    def _trade_out(self, paths: Paths, card: int, random: Random) -> tuple[int, ...]:
        """Trade a card out of its first wrong node, if possible with one that suits it."""
        barred, mine = self._barred, paths[card]
        wrong = mine & barred[card]
        wrong &= -wrong
        start = random.randrange(len(paths))
        harmful = []
        for other in range(start - len(paths), start):
            theirs = paths[other]
            if theirs & wrong:
                continue
            stretch = _stretch(mine, theirs, wrong)
            if not theirs & stretch & barred[card]:
                if not mine & stretch & barred[other]:
                    break
                harmful.append((other, stretch))
        else:
            if not harmful or random.random() < 0.2:
                return ()
            other, stretch = random.choice(harmful)
        paths[card] ^= stretch
        paths[other] ^= stretch
        return (other % len(paths),)

    def _force(self, paths: Paths, card: int, random: Random) -> tuple[int, ...]:
        """Send a card along a random path that suits it, displacing whichever are in its way."""
        flow, node, displaced = self.flow, 0, []
        while children := flow.children[node]:
            ways = [child for child in children if self._open[card] >> child & 1]
            node = (
                random.choices(ways, [flow.sizes[way] for way in ways])[0] if ways[1:] else ways[0]
            )
            if not paths[card] >> node & 1:
                displaced.append(random.choice([c for c in self._cards if paths[c] >> node & 1]))
                trade(paths, card, displaced[-1], node)
        return tuple(displaced)


@frozen(eq=False)
class Mixer:
    """Trades at random. A trade is as likely as its reverse, so no arrangement is favoured."""

    paths: Words
    barred: Words
    pairs: Ints
    """Three numbers for each trade of a sweep: a card, where its partners begin, and how many."""
    partners: Ints
    afloat: Ints
    """The cards that could end up in more than one place."""

    def sweep(self, first: int, stride: int, dice: Dice) -> None:
        """Give every card its turns, or only one turn in so many."""
        paths, barred, pairs, afloat = self.paths, self.barred, self.pairs, self.afloat
        luck, at, count = dice.below(1 << 32), 3 * first, len(afloat)
        while at < len(pairs):
            luck = luck * _FACTOR + _STEP & _LUCK
            card, other = pairs[at], self.partners[pairs[at + 1] + (luck * pairs[at + 2] >> 32)]
            mine, theirs = paths[card], paths[other]
            blocked = theirs & barred[card] | mine & barred[other]
            apart, together = mine ^ theirs, mine & theirs
            while apart:
                later = together & -(apart & -apart)
                stretch = apart & (later & -later) - 1
                apart ^= stretch
                luck = luck * _FACTOR + _STEP & _LUCK
                if not stretch & blocked and luck < _TRADE_CHANCE:
                    paths[card] ^= stretch
                    paths[other] ^= stretch
            at += 3 * stride
        # Some arrangements differ only by three cards that each take the next one's place.
        at = first
        while at < count:
            last = luck * _FACTOR + _STEP & _LUCK
            luck = last * _FACTOR + _STEP & _LUCK
            a, b, c = afloat[at], afloat[last * count >> 32], afloat[luck * count >> 32]
            blocked = paths[b] & barred[a] or paths[c] & barred[b] or paths[a] & barred[c]
            if not blocked and a != b != c != a:
                paths[a], paths[b], paths[c] = paths[b], paths[c], paths[a]
            at += stride

    def guess(
        self, guesses: Ints, done: int, count: int, nodes: Word, lanes: int, dice: Dice
    ) -> None:
        """After `done` arrangements, make some more, and note the cards of some nodes in lanes."""
        for _ in range(0 if done else FIRST_SWEEPS):
            self.sweep(0, 1, dice)
        stride = max(len(self.pairs) // (3 * _TRADES_A_GUESS), 1)
        for each in range(count):
            self.sweep((done + each) % stride, stride, dice)
            first = each * nodes.bit_count()
            for card in range(len(self.paths)):
                left = self.paths[card] & nodes
                while left:
                    place = first + (nodes & (left & -left) - 1).bit_count()
                    guesses[place * lanes + card // LANE] |= 1 << card % LANE
                    left &= left - 1


def trade(paths: Paths, card: int, other: int, node: int) -> None:
    """Exchange two cards around a node that holds just one of them."""
    stretch = _stretch(paths[card], paths[other], 1 << node)
    paths[card] ^= stretch
    paths[other] ^= stretch


def _stretch(first: int, second: int, node_bit: int) -> int:
    """The nodes of two paths from where they last met before a node to where they next meet."""
    together = first & second
    later = together & -node_bit
    return (first ^ second) & (later & -later) - (1 << (together ^ later).bit_length())


def _pick(wishes: Sequence[int], count: int, random: Random) -> int:
    """So many random cards, using up each set before turning to the next."""
    taken = 0
    for cards in wishes:
        cards &= ~taken
        missing = count - taken.bit_count()
        if cards.bit_count() >= missing:
            return taken | sum([1 << card for card in random.sample(bits(cards), missing)])
        taken |= cards
    return taken


def _transposed(rows: Sequence[int], width: int) -> list[int]:
    """A matrix of bits with rows and columns exchanged. Slicing text beats a loop over bits."""
    size = width // 8 + 1
    whole = int.from_bytes(b"".join([row.to_bytes(size) for row in reversed(rows)]))
    step = 8 * size
    text = format(whole, f"0{step * len(rows)}b")
    return [int(text[column::step], 2) for column in range(step - 1, step - 1 - width, -1)]
