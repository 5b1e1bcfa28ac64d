"""Matches in which one learnt policy plays every seat, with the records of random playouts."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from attrs import frozen

from trickrules import _limits, ir
from trickrules.backends import splitmix
from trickrules.backends.batch import Engine, Rows
from trickrules.backends.instrument import Instrumented, instrument
from trickrules.backends.routines import Dice, Words, Workshop, clear, signed
from trickrules.bots import Policy
from trickrules.bots._chooser import Chooser
from trickrules.bots._layout import Layout
from trickrules.bots._policy import learnt
from trickrules.engine import internals
from trickrules.engine.game import Game

_SHARPNESS: Final = 2.0
"""Closer to its best moves than in learning, but with enough chance left to end a standoff."""


@frozen(eq=False)
class _Table:
    chooser: Chooser
    row: Words
    own: int
    """The slots after these count the rules, over all the matches."""
    key: int
    most: int
    dice: Dice
    deals: Dice

    def play(self, index: int) -> int:
        """How many moves the match took, or else `~site` for a failure."""
        moves, row, made = self.chooser.game.moves, self.row, 0
        self.deals.start(self.key, index)
        self.dice.start(~self.key, index)
        clear(row, 0, self.own)
        site = moves.machine.run(row, moves.machine.start, 0, self.deals)
        while site < 0 and row[ir.POINT] >= 0 and made < self.most:
            site = moves.make(row, self.chooser.choose(row, self.dice), self.deals)
            made += 1
        return made if site < 0 else ~site


class SelfPlay:
    """Making one compiles all that it needs. Each thread needs its own."""

    def __init__(self, game: Game, policy: Policy, engine: Engine, seed: int, most: int) -> None:
        self._counting, layout = _compiled(game, engine)
        self._machine = machine = layout.moves.machine
        chooser = Chooser.of(layout, learnt(policy, game).weights, _SHARPNESS)
        self._row, key = machine.row(), signed(splitmix.key(seed))
        table = _Table(
            chooser, self._row, self._counting.own, key, min(most, _limits.INT_MAX), Dice(), Dice()
        )
        self._play = machine.workshop.bind(table.play)

    def run(self, indexes: range, poll: Callable[[], object]) -> Rows:
        """Raises the `RuleFailure` of the first match in which the ruleset goes wrong."""
        machine, own = self._machine, self._counting.own
        clear(self._row, own, machine.size - own)
        endings, lengths = [], []
        for index in indexes:
            poll()
            if (made := self._play(index)) < 0:
                raise machine.failure(~made)
            endings.append(machine.position(self._row)[:own])
            lengths.append(made)
        return Rows(endings, lengths, self._counting.bites(machine.position(self._row)[own:]))


@lru_cache(maxsize=4)
def _compiled(game: Game, engine: Engine) -> tuple[Instrumented, Layout]:
    program = internals.program(game)
    counting = instrument(program)
    machine = Workshop.of(engine, program).machine(counting.program)
    return counting, Layout.of(program, internals.runtime(game).moves_on(machine))
