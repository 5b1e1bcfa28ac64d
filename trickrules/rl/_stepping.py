"""The loop behind a `Batch`, as a routine."""

from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import Bytes, Dice, Ints, Moves, Rows, Singles, Words, clear
from trickrules.rl._episodes import TRIES, share
from trickrules.rl._observer import Observer

# The places in `Matches.notes`.
STEPS: Final = 0
FAILED_ROW: Final = 1
FAILED_SITE: Final = 2
"""`NONE` if the row failed because none of its matches came to a decision."""
HALF_DONE: Final = 3
"""Only Python can be stopped in the middle of a step."""
NOTES: Final = 4


@frozen(eq=False)
class Matches:
    """Every array but the last two has an entry, or a run of entries, for each row."""

    moves: Moves
    observer: Observer
    key: int
    longest: int
    seats: int
    move_count: int
    winners_slot: int
    dice: Dice
    rows: Rows
    generators: Ints
    numbers: Ints
    """Row `i` plays matches `i`, `i + size` and so on, dealt as playouts of those indexes."""
    made: Ints
    actions: Ints
    choices: Ints
    observation: Singles
    mask: Bytes
    turn: Ints
    reward: Singles
    done: Bytes
    scratch: Ints
    notes: Ints

    def begin(self) -> None:
        self.notes[FAILED_ROW] = ir.NONE
        for index in range(len(self.rows)):
            self.numbers[index] = index - len(self.rows)
            self._restart(index)
            self._show(index)

    def step(self) -> int:
        """Make every action. If one is illegal, make none and give its row; else give `NONE`."""
        for index in range(len(self.rows)):
            self.choices[index] = self.moves.find(self.rows[index], self.actions[index])
            if self.choices[index] < 0:
                return index
        self.notes[HALF_DONE] = True
        self.notes[STEPS] += 1
        self.notes[FAILED_ROW] = ir.NONE
        clear(self.reward, 0, len(self.reward))
        clear(self.mask, 0, len(self.mask))
        for index in range(len(self.rows)):
            self._move(index, self.rows[index])
            self._show(index)
        self.notes[HALF_DONE] = False
        return ir.NONE

    def _move(self, index: int, row: Words) -> None:
        self.dice.load(self.generators[index])
        site = self.moves.make(row, self.choices[index], self.dice)
        self.generators[index] = self.dice.save()
        self.made[index] += 1
        if site >= 0:
            self._fail(index, site)
        elif row[ir.POINT] < 0:
            winners = int(row[self.winners_slot])
            for seat in range(self.seats):
                self.reward[index * self.seats + seat] = share(winners, seat, self.seats)
        self.done[index] = site >= 0 or row[ir.POINT] < 0 or self.made[index] >= self.longest
        if self.done[index]:
            self._restart(index)

    def _restart(self, index: int) -> None:
        row = self.rows[index]
        self.made[index] = 0
        for _ in range(TRIES):
            self.numbers[index] += len(self.rows)
            self.dice.start(self.key, self.numbers[index])
            site = self.moves.machine.begin(row, self.dice)
            self.generators[index] = self.dice.save()
            if site >= 0:
                self._fail(index, site)
            elif row[ir.POINT] >= 0:
                return
        self._fail(index, ir.NONE)
        row[ir.POINT] = row[ir.TURN] = ir.NONE

    def _fail(self, index: int, site: int) -> None:
        if self.notes[FAILED_ROW] < 0:
            self.notes[FAILED_ROW], self.notes[FAILED_SITE] = index, site

    def _show(self, index: int) -> None:
        row, observer = self.rows[index], self.observer
        seat = self.turn[index] = int(row[ir.TURN])
        if seat < 0:
            clear(self.observation, index * observer.size, observer.size)
            return
        observer.write(row, seat, self.observation, index * observer.size, self.scratch)
        self.moves.mark(row, self.mask, index * self.move_count)
