"""The rounds that a hunt keeps, and which of them to work on next.

A *node* is one round: its parent, its cards and moves, and the position after it. So the way from
the root to any node is a real match. A *feature* is something that a round can do: one bucket of a
*group*, such as "the two sides of this comparison came within 3". Each has a node that did it.
"""

from collections.abc import Sequence
from typing import Final, Self

from attrs import frozen

from trickrules.backends.routines import Dice, Ints, Rows, Workshop, apart, ints
from trickrules.explore.guided.marks import LEVEL

ROOT: Final = 0
GROUP: Final = 64
"""Features in a group."""
_CLOSEST: Final = GROUP - 1
"""The last is no bucket: it has the round that came closest of all."""

LONGEST_ROUND: Final = 1_000
"""In moves. A round that goes on for longer is given up."""
_ROUND_ROOM: Final = 4 * LONGEST_ROUND
_TAPE_A_NODE: Final = 128

# A node's fields.
PARENT: Final = 0
FIRST: Final = 1
END: Final = 2
"""Its cards and moves are on the tape from `FIRST` up to here."""
LENGTH: Final = 3
"""The moves and rounds of the match so far."""
GOES_ON: Final = 4
STYLE: Final = 5
SEED: Final = 6
DEALER: Final = 7
_FIELDS: Final = 8

# What `Corpus.counts` holds.
_NODES: Final = 0
_KEPT: Final = 1
_TAPE: Final = 2
_FOUND: Final = 3
_PURSUED: Final = 4
_STREAK: Final = 5
ADVANCES: Final = 6
"""How often a round has come closer to a boundary than any before."""

_STREAK_PICKS: Final = 64


@frozen(eq=False)
class Corpus:
    nodes: Ints
    positions: Rows
    tape: Ints
    """A move is twice its id, and one more if there was a choice. A card is below zero."""
    hits: Ints
    """By feature, as are the next two."""
    picks: Ints
    node_of: Ints
    found: Ints
    """The features that have a node."""
    aims: Ints
    """Groups in which to work toward `LEVEL`. One that is listed more often gets more work."""
    tries: Ints
    """By group."""
    counts: Ints

    @classmethod
    def of(cls, shop: Workshop, size: int, width: int, groups: int, aims: Sequence[int]) -> Self:
        features = (ints(groups * GROUP) for _ in range(4))
        tape = ints(size * _TAPE_A_NODE + 2 * _ROUND_ROOM)
        positions, counts = shop.rows(size, [0] * width), ints((1, 1, 0, 0, 0, 0, 0))
        hits, picks, node_of, found = features
        nodes, tries = ints(size * _FIELDS), ints(groups)
        return cls(nodes, positions, tape, hits, picks, node_of, found, ints(aims), tries, counts)

    def get(self, node: int, field: int) -> int:
        return self.nodes[node * _FIELDS + field]

    def put(self, node: int, field: int, value: int) -> None:
        self.nodes[node * _FIELDS + field] = value

    def has_room(self) -> bool:
        is_free = self.counts[_NODES] < len(self.positions)
        return is_free and self.counts[_TAPE] + _ROUND_ROOM < len(self.tape)

    def forget(self) -> None:
        """Drop the rounds since the last one that did something new."""
        self.counts[_NODES] = self.counts[_KEPT]
        self.counts[_TAPE] = self.get(self.counts[_KEPT] - 1, END)

    def open(self, parent: int) -> int:
        """A node for the round that is about to be played."""
        node = self.counts[_NODES]
        self.counts[_NODES] += 1
        self.put(node, PARENT, parent)
        self.put(node, FIRST, self.counts[_TAPE])
        return node

    def write(self, entry: int) -> None:
        if self.counts[_TAPE] < len(self.tape):
            self.tape[self.counts[_TAPE]] = entry
            self.counts[_TAPE] += 1

    def close(self, node: int) -> None:
        self.put(node, END, self.counts[_TAPE])

    def note(self, feature: int, node: int) -> None:
        """Keep a round that is the first to do something, or does it much sooner in the match.

        Now and then a later one takes over, since the first may be a dead end.
        """
        hits = self.hits[feature] + 1
        self.hits[feature] = hits
        is_due = hits & hits - 1 == 0 and hits & 0x1111_1111_1111 != 0
        if is_due or 3 * self.get(node, LENGTH) < 2 * self.get(self.node_of[feature], LENGTH):
            self.keep(feature, node)

    def keep(self, feature: int, node: int) -> None:
        if self.node_of[feature] == ROOT:
            self.found[self.counts[_FOUND]] = feature
            self.counts[_FOUND] += 1
        self.node_of[feature] = node
        self.counts[_KEPT] = node + 1

    def pursue(self, group: int, node: int) -> None:
        """Keep a round that came closer than any before, and work on it for a while."""
        feature = group * GROUP + _CLOSEST
        self.keep(feature, node)
        self.counts[_PURSUED], self.counts[_STREAK] = feature, _STREAK_PICKS
        self.counts[ADVANCES] += 1

    @apart
    def pick(self, dice: Dice) -> int:
        """A node that did something rare, or came close to a boundary."""
        if self.counts[_FOUND] == 0:
            return ROOT
        if self.counts[_STREAK] and dice.below(2):
            self.counts[_STREAK] -= 1
            return self.node_of[self.counts[_PURSUED]]
        feature = self._close(dice) if len(self.aims) and dice.below(2) else self._rare(dice)
        self.picks[feature] += 1
        return self.node_of[feature]

    def _rare(self, dice: Dice) -> int:
        best = self.found[dice.below(self.counts[_FOUND])]
        for _ in range(dice.below(8)):
            other = self.found[dice.below(self.counts[_FOUND])]
            if self.hits[other] + self.picks[other] < self.hits[best] + self.picks[best]:
                best = other
        return best

    def _close(self, dice: Dice) -> int:
        group = self.aims[dice.below(len(self.aims))]
        other = self.aims[dice.below(len(self.aims))]
        if self._worn(other) < self._worn(group):
            group = other
        self.tries[group] += 1
        if self.node_of[group * GROUP + _CLOSEST] != ROOT and dice.below(4) == 0:
            return group * GROUP + _CLOSEST
        # The very closest may be too close for any round's score to fit the gap.
        passes = dice.below(1 + dice.below(12)) if dice.below(2) else 0
        step, best = 2 * dice.below(2) - 1, -1
        for distance in range(2 * LEVEL + 1):
            bucket = LEVEL + step * ((distance + 1) // 2) * (1 if distance % 2 else -1)
            if self.node_of[group * GROUP + bucket] != ROOT:
                best = group * GROUP + bucket
                if passes == 0:
                    break
                passes -= 1
        return best if best >= 0 else self._rare(dice)

    def _worn(self, group: int) -> int:
        return 8 * self.hits[group * GROUP + LEVEL] + self.tries[group]
