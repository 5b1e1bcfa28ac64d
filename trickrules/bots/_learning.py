"""Learns a policy by self-play, from the rules alone.

Random matches first show what wins. Then one position after another is played out several times by
the policy, for every seat, and the moves of the plays that went better than the rest become more
likely (REINFORCE, with steps like Adagrad's). Comparing plays of one deal takes out much luck.
"""

from math import sqrt
from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.backends import splitmix
from trickrules.backends.routines import (
    Dice,
    Floats,
    Ints,
    Words,
    apart,
    copy,
    flat,
    floats,
    ints,
)
from trickrules.bots._chooser import Chooser
from trickrules.bots._features import MOST_CUES
from trickrules.bots._layout import Layout
from trickrules.bots._learnt import REFLEXES, WEIGHTS, Learnt
from trickrules.bots._reflex import Reflex, table_of
from trickrules.bots._value import Judge, Results
from trickrules.ir.program import Program

LONGEST_ROUND: Final = 2_000
LONGEST_MATCH: Final = 40_000
"""In decisions. Play that goes on longer is judged as it stands."""

_RANDOM_MATCHES: Final = 400
_LEAST_SURVEY: Final = 20_000
_MOST_SURVEY: Final = 400_000
"""In random decisions."""
_FEWEST_MIDWAY: Final = 150
_FEWEST_OF_ITS_OWN: Final = 600
"""How many cases the judge needs from random matches, and then from the policy's."""
_ENOUGH: Final = 0.5
"""The share of the doubt about the winner that a useful judge removes, given a match's end."""

_PLAYS: Final = 5
"""Of each position."""
_UPDATES: Final = 400
_RATE: Final = 0.2
_DAMPING: Final = 4.0
"""Keeps the first few sightings of a feature from moving its weight far."""
_CURIOSITY: Final = 0.02
_ASK_CURIOSITY: Final = 0.03
"""The reward for keeping several moves likely, so that none is given up too early."""
_HONESTY: Final = 0.1
"""In an auction, its place is taken by this reward for keeping to the untaught scores. Otherwise
self-play settles on bidding with anything, which tells a partner nothing."""
_MEMORY: Final = 0.99
"""How much of its past slopes a weight remembers at each update."""
_OWN: Final = 0.3
"""How far a position's rewards are scaled by their own spread, and not by the usual one."""
_FROM_THE_START: Final = 0.35
_FROM_A_CALL: Final = 0.3
"""The shares of positions that begin a round, and that are at a call. The rest are at a card."""
_ATTEMPTS: Final = 3
_RASH: Final = 0.15
"""The share of the calls on the way to a position that are bold."""
_BOLD: Final = 0.3
_LEAST_BOLD: Final = 0.25
"""For `Chooser.soften`. Bold calls keep every verb in practice, however badly it began."""
_FORMED: Final = 0.7
"""After this share of the learning, the policy changes slowly enough for a reflex to imitate."""
_TAPE: Final = 1 << 17
_FAINT: Final = 0.004
"""A move whose chance is this close to what happened teaches too little to be worth the time."""

# What `_Practice.tally` holds.
_WORK: Final = 0
_TAPED: Final = 1
_LENGTH: Final = 2
_LONGEST: Final = 3
_ROUND_LENGTH: Final = 4
_IS_IMITATED: Final = 5

# What `_Practice.do` can do.
_SURVEY: Final = 0
_PRACTISE: Final = 1
_SETTLE: Final = 2
_FIT_ENDS: Final = 3
_FIT_MIDWAY: Final = 4


def learn(program: Program, game: Layout, seed: int, work: int) -> Learnt:
    """The result is the same on either engine. A unit of work is about one move scored."""
    weights, judge = flat(bytearray(4 * WEIGHTS), "f"), Judge.of(program, {})
    machine, results = game.moves.machine, Results.of(judge, 1000)
    practice = _Practice(
        Chooser.of(game, weights),
        Reflex.of(game, table_of(weights), 1.0),
        judge,
        results,
        program.size,
        program.between_rounds if program.between_rounds in program.blocks else ir.NONE,
        row=machine.row(),
        fork=machine.row(),
        trial=machine.row(),
        dice=Dice(splitmix.key(2 * seed)),
        deals=Dice(splitmix.key(2 * seed + 1)),
        other_deals=Dice(),
        tally=ints(6),
        horizon=ints(1),
        spread=floats(2),
        slopes=floats(REFLEXES),
        squares=floats(WEIGHTS),
        rewards=floats(_PLAYS * judge.teams),
        taped_weight=ints(_TAPE),
        taped_reward=ints(_TAPE),
        taped_slope=floats(_TAPE),
    )
    do = machine.workshop.bind(practice.do)
    do(_SURVEY, max(min(work // 8, _MOST_SURVEY), _LEAST_SURVEY), 0.0)
    # If no random match ends, the end of the match is no better a guide.
    if do(_FIT_ENDS, 0, 0.0) < _ENOUGH and results.ends.count[0]:
        practice.horizon[0] = 2 * practice.tally[_LONGEST] + 1
    updates = max(min(_UPDATES, work // 2500), 1)
    for update in range(updates + 1):
        # At the end the leader always wins, so weights from there are too sure of themselves.
        fewest = _FEWEST_OF_ITS_OWN if update else _FEWEST_MIDWAY
        if update in (0, updates // 3, updates) and results.midway.count[0] >= fewest:
            do(_FIT_MIDWAY, 0, 0.0)
            results.midway.count[0], practice.spread[1] = 0, 0.0
        if update < updates:
            practice.tally[_IS_IMITATED] = update >= int(_FORMED * updates)
            do(_PRACTISE, work // updates, update / updates)
    do(_SETTLE, 0, 0.0)
    holdings = {name: judge.weights[index] for index, name in enumerate(judge.names)}
    return Learnt(weights, holdings, practice.horizon[0])


@frozen(eq=False)
class _Practice:
    chooser: Chooser
    reflex: Reflex
    judge: Judge
    results: Results
    switch: int
    """The slot that stops play between rounds."""
    between_rounds: int
    row: Words
    """The match in progress."""
    _fork: Words
    _trial: Words
    _dice: Dice
    _deals: Dice
    _other_deals: Dice
    tally: Ints
    horizon: Ints
    spread: Floats
    """How far apart the plays of a position usually end, and how many positions that is from."""
    _slopes: Floats
    _squares: Floats
    _rewards: Floats
    _taped_weight: Ints
    _taped_reward: Ints
    _taped_slope: Floats

    @apart
    def do(self, task: int, work: int, progress: float) -> float:
        """One way in, so that it is all compiled once."""
        if task >= _FIT_ENDS:
            return (self.results.ends if task == _FIT_ENDS else self.results.midway).fit()
        self.tally[_WORK] = 0
        if task == _SURVEY:
            self._survey(work)
        elif task == _SETTLE:
            self.reflex.settle(self.chooser.weights)
        else:
            while self.tally[_WORK] < work:
                self._study(1 - 0.7 * progress)
            self._update(_RATE * min(1.0, 2.2 - 2 * progress))
        return 0.0

    def _survey(self, work: int) -> None:
        moves, row = self.chooser.game.moves, self.row
        self._begin()
        while self.tally[_WORK] < work and self.results.ends.count[0] < _RANDOM_MATCHES:
            if row[ir.POINT] < 0 or self.tally[_LENGTH] > LONGEST_MATCH:
                self._go_on()
            elif moves.make(row, moves.random(row, self._dice), self._deals) >= 0:
                # A fault on a path that real play may never take is no reason to stop.
                self._begin()
            self.tally[_WORK] += 1
            self.tally[_LENGTH] += 1
        self._begin()

    def _begin(self) -> None:
        self.row[self.switch] = 1
        self.tally[_LENGTH] = 0
        self.results.begin()
        if self.chooser.game.moves.machine.begin(self.row, self._deals) >= 0:
            self.row[ir.POINT], self.row[self.judge.winners] = ir.NONE, 0

    def _go_on(self) -> None:
        """From where play stopped, to the next round or the next match."""
        row = self.row
        self.tally[_WORK] += 1
        if row[ir.POINT] == ir.NONE:
            self.results.after_match(row)
            self.tally[_LONGEST] = max(self.tally[_LONGEST], self.tally[_LENGTH])
        if row[ir.POINT] >= ir.NONE or self.tally[_LENGTH] > LONGEST_MATCH:
            self._begin()
            return
        self.results.after_round(row, self._dice)
        row[self.switch] = 0
        if self.chooser.game.moves.machine.run(row, self.between_rounds, 0, self._deals) >= 0:
            self._begin()
        row[self.switch] = 1

    def _study(self, curiosity: float) -> None:
        """Play the rest of a round several times over, and then go on from the last of them."""
        size, deals, lot = self.switch + 1, self._dice.below(1 << 62), self._dice.fraction()
        self.tally[_WORK] += 1
        if lot > _FROM_THE_START:
            is_call = lot < _FROM_THE_START + _FROM_A_CALL
            copy(self._trial, 0, self.row, 0, size)
            # A policy that cannot yet make a contract soon stops bidding, and would never learn to
            # make one. So if a round is thrown in, it is tried again with every call a rash one.
            for attempt in range(_ATTEMPTS):
                copy(self.row, 0, self._trial, 0, size)
                if self._find_fork(is_call, 1.0 if attempt else _RASH):
                    break
        self.tally[_TAPED] = 0
        for play in range(_PLAYS):
            copy(self._trial, 0, self.row, 0, size)
            self._trial[self.switch] = self.horizon[0] == 0
            self._other_deals.load(deals)
            if not self._play(play, curiosity, lot > _FROM_THE_START):
                self._begin()
                return
        self._credit()
        copy(self.row, 0, self._trial, 0, size)
        self._go_on()

    def _find_fork(self, is_call: bool, rashness: float) -> bool:
        """Move on to a call or a card, taken at random, and say whether play got to a trick."""
        row, game, size = self.row, self.chooser.game, self.switch + 1
        cards = self._dice.below(self.tally[_ROUND_LENGTH] + 1) * self._dice.below(2)
        calls, is_played = 0, False
        copy(self._fork, 0, row, 0, size)
        for _ in range(LONGEST_ROUND):
            if row[ir.POINT] < 0:
                break
            count = self.chooser.weigh(row)
            self.tally[_WORK] += count
            if self._is_card(count):
                cards, is_played = cards - 1, True
                if is_call and calls:
                    break
                if cards < 0:
                    return True
            elif count > 1:
                calls += 1
                if self._dice.below(calls) == 0:
                    copy(self._fork, 0, row, 0, size)
                if self._dice.fraction() < rashness:
                    self.chooser.soften(count, _BOLD, _LEAST_BOLD)
            choice = self.chooser.features.choices[self.chooser.draw(count, self._dice)]
            if game.moves.make(row, choice, self._deals) >= 0:
                break
        copy(row, 0, self._fork, 0, size)
        return is_played

    def _is_card(self, count: int) -> bool:
        """Whether all the moves just weighed are cards for a trick."""
        game = self.chooser.game
        return game.is_trick[game.moves.offer(self.chooser.features.choices[count - 1])] != 0

    def _play(self, play: int, curiosity: float, is_bold: bool) -> bool:
        row, chooser, judge, game = self._trial, self.chooser, self.judge, self.chooser.game
        made = 0
        while row[ir.POINT] >= 0 and made < (self.horizon[0] or LONGEST_ROUND):
            count = chooser.weigh(row)
            if self.tally[_IS_IMITATED] and count > 1:
                self.reflex.imitate(row, chooser.chances, chooser.weights, self._squares)
            if is_bold and not made and count > 1 and not self._is_card(count):
                chooser.soften(count, _BOLD, _LEAST_BOLD)
            move = chooser.draw(count, self._dice)
            if count > 1:
                reward = play * judge.teams + game.team[int(row[ir.TURN])]
                self._tape(count, move, reward, curiosity)
            if game.moves.make(row, chooser.features.choices[move], self._other_deals) >= 0:
                return False
            made += 1
            self.tally[_WORK] += count + 2
        self.tally[_LENGTH] += made * (play == 0)
        self.tally[_ROUND_LENGTH] = max(self.tally[_ROUND_LENGTH] * 7 // 8, made * 3 // 4)
        for team in range(judge.teams):
            worth = judge.worth(row, team)
            self._rewards[play * judge.teams + team] = (
                worth if self.horizon[0] else judge.strengths[team]
            )
        return True

    def _tape(self, count: int, chosen: int, reward: int, curiosity: float) -> None:
        """Note how each weight would make a move likelier, until it is known whether it should."""
        features, chances = self.chooser.features, self.chooser.chances
        curiosity *= _CURIOSITY if self._is_card(count) else _ASK_CURIOSITY
        if features.is_auction:
            curiosity = _HONESTY
        mean, taped = 0.0, self.tally[_TAPED]
        for move in range(count):
            mean += chances[move] * features.drift(move)
        for move in range(count):
            slope = (move == chosen) - chances[move]
            spread = curiosity * chances[move] * (mean - features.drift(move))
            if abs(slope) > _FAINT and taped + MOST_CUES < _TAPE:
                end = features.list_weights(move, self._taped_weight, taped)
                for each in range(taped, end):
                    self._slopes[self._taped_weight[each]] += spread
                    self._taped_reward[each], self._taped_slope[each] = reward, slope
                taped = end
        self.tally[_TAPED] = taped

    def _credit(self) -> None:
        rewards, teams, variance = self._rewards, self.judge.teams, 0.0
        for team in range(teams):
            total = 0.0
            for play in range(_PLAYS):
                total += rewards[play * teams + team]
            for play in range(_PLAYS):
                gain = rewards[play * teams + team] - total / _PLAYS
                rewards[play * teams + team] = gain
                variance += gain * gain / len(rewards)
        if variance < 1e-18:
            return
        self.spread[1] = min(self.spread[1] + 1, 200.0)
        self.spread[0] += (sqrt(variance) - self.spread[0]) / self.spread[1]
        # A position with far more at stake than most counts for more, but cannot swamp the rest.
        scale = 1 / sqrt((1 - _OWN) * self.spread[0] * self.spread[0] + _OWN * variance)
        for each in range(self.tally[_TAPED]):
            gain = scale * rewards[self._taped_reward[each]]
            self._slopes[self._taped_weight[each]] += gain * self._taped_slope[each]

    def _update(self, rate: float) -> None:
        weights, slopes, squares = self.chooser.weights, self._slopes, self._squares
        for index in range(len(slopes)):
            slope = slopes[index]
            if slope != 0:
                squares[index] = _MEMORY * squares[index] + slope * slope
                weights[index] += rate * slope / sqrt(squares[index] + _DAMPING)
                slopes[index] = 0.0
