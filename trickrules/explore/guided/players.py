"""Chooses the moves of a hunt: by a script from an earlier round, or else by habit.

A *style* is one number from which every habit follows, such as a seat that always plays high, or
a table that never passes. Habits lead where uniform random play almost never goes.
"""

from typing import Final

from attrs import frozen

from trickrules.backends.routines import Dice, Ints, mix
from trickrules.explore.guided.corpus import END, FIRST, LONGEST_ROUND, Corpus

STYLES: Final = 1 << 40

# What `Players.state` holds.
_STYLE: Final = 0
_SCRIPTED: Final = 1
"""How many moves the script has."""
_SWERVE: Final = 2
"""The script is departed from at the first choice from this move on."""
_UNTIL: Final = 3
"""And it is dropped at this one."""
STATE: Final = 4

_NEVER: Final = LONGEST_ROUND + 1


@frozen(eq=False)
class Players:
    corpus: Corpus
    seats: int
    teams: int
    verb: Ints
    """By a move's id, as are the next three."""
    height: Ints
    card: Ints
    """Its argument if that is one card, or -1."""
    due: Ints
    """One more than its next place in the script, or 0."""
    with_card: Ints
    """The id of a verb's move with a card, or -1, by `verb * cards + card`."""
    cards: int
    trick_verb: int
    first_cards: bool
    """As in `Scope`."""
    script: Ints
    again: Ints
    """By a place in the script: what `due` becomes once that move is made."""
    state: Ints

    def begin(self, style: int) -> None:
        """Start a round with no script."""
        for at in range(self.state[_SCRIPTED]):
            self.due[self.script[at] >> 1] = 0
        self.state[_STYLE], self.state[_SCRIPTED] = style, 0
        self.state[_SWERVE] = self.state[_UNTIL] = _NEVER

    def favourite(self) -> int:
        """The seat that the deals favour all match long, which drives a score to its limit."""
        habit = mix(self.state[_STYLE] - 1) >> 8
        return -1 if habit % 2 else (habit >> 1) % self.seats

    def repeat(self, node: int, alias: Ints, follows_cards: bool) -> None:
        """Take a node's moves for the script. Each is made when it is the earliest legal one."""
        count, tape = 0, self.corpus.tape
        for at in range(self.corpus.get(node, FIRST), self.corpus.get(node, END)):
            if tape[at] >= 0 and count < len(self.script):
                id = tape[at] >> 1
                if follows_cards and self.card[id] >= 0:
                    other = self.with_card[self.verb[id] * self.cards + alias[self.card[id]]]
                    id = other if other >= 0 else id
                self.script[count] = 2 * id + tape[at] % 2
                count += 1
        for at in range(count - 1, -1, -1):
            self.again[at] = self.due[self.script[at] >> 1]
            self.due[self.script[at] >> 1] = at + 1
        self.state[_SCRIPTED] = count

    def swerve(self, dice: Dice) -> None:
        """Change one move of the script, often a call such as a bid."""
        at, wants_call = 0, dice.below(2)
        for _ in range(16 if self.state[_SCRIPTED] else 0):
            at = dice.below(self.state[_SCRIPTED])
            is_call = self.verb[self.script[at] >> 1] != self.trick_verb
            if self.script[at] % 2 and (is_call or not wants_call):
                break
        self.state[_SWERVE] = at

    def cut(self, dice: Dice) -> None:
        """Keep to the script only up to some move."""
        self.state[_UNTIL] = dice.below(self.state[_SCRIPTED] + 1)

    def choose(self, ids: Ints, count: int, seat: int, point: int, made: int, dice: Dice) -> int:
        """The index of one of the legal moves, after `made` moves of the round."""
        index = self._wanted(ids, count, seat, point, made, dice)
        if self.first_cards and self.card[ids[index]] >= 0:
            while index > 0 and self.verb[ids[index - 1]] == self.verb[ids[index]]:
                index -= 1
        return index

    def _wanted(self, ids: Ints, count: int, seat: int, point: int, made: int, dice: Dice) -> int:
        index = -1
        if self.state[_SCRIPTED] and made < self.state[_UNTIL]:
            index = self._scripted(ids, count)
        if index < 0:
            return 0 if count == 1 else self._by_habit(ids, count, seat, point, dice)
        planned = index
        if made >= self.state[_SWERVE] and count > 1:
            self.state[_SWERVE] = _NEVER
            step = 1 + dice.below(count - 1) if dice.below(2) else 2 * dice.below(2) - 1
            index = (index + step) % count
        # A card that was held back is still to be played, but a call is not for the next seat.
        used = ids[index if self.card[ids[planned]] >= 0 else planned]
        if self.due[used]:
            self.due[used] = self.again[self.due[used] - 1]
        return index

    def _scripted(self, ids: Ints, count: int) -> int:
        best, earliest = -1, _NEVER + 1
        for index in range(count):
            if 0 < self.due[ids[index]] < earliest:
                best, earliest = index, self.due[ids[index]]
        return best

    def _by_habit(self, ids: Ints, count: int, seat: int, point: int, dice: Dice) -> int:
        style = self.state[_STYLE]
        noise, likeness = style & 7, style >> 3 & 3
        if noise > 3 and (noise == 7 or dice.below(32 if noise < 6 else 6) == 0):
            return dice.below(count)
        who = 0 if likeness == 0 else 1 + seat % self.teams if likeness == 1 else 1 + seat
        person, first, end = style + who * STYLES, 0, count
        if self.verb[ids[0]] != self.verb[ids[count - 1]]:
            first = self._liked(ids, count, person, dice)
            end = first + 1
            while end < count and self.verb[ids[end]] == self.verb[ids[first]]:
                end += 1
        # Some lead in one way and follow in another.
        occasion = point if style >> 5 & 1 else 0
        aim = self._habit(person + occasion, self.verb[ids[first]]) >> 3 & 7
        if aim < 2:
            return first + dice.below(end - first)
        if aim < 4:  # Something modest, as most real bids are.
            return first + dice.below((end - first + 1) // 2 if aim == 3 else min(end - first, 4))
        best, top, sign = first, 0, 1 if aim < 6 else -1
        for index in range(first, end):
            # Chance decides among moves of the same height.
            height = 16 * sign * self.height[ids[index]] + dice.below(16)
            if index == first or height > top:
                best, top = index, height
        return best

    def _liked(self, ids: Ints, count: int, person: int, dice: Dice) -> int:
        """The first move of one of the verbs, which are weighted by how much they are liked."""
        chosen, total = 0, 0
        for index in range(count):
            verb = self.verb[ids[index]]
            if index == 0 or verb != self.verb[ids[index - 1]]:
                weight = 1 << 2 * (self._habit(person, verb) & 7)
                total += weight
                if dice.below(total) < weight:
                    chosen = index
        return chosen

    def _habit(self, person: int, verb: int) -> int:
        return mix(person + (verb << 48))
