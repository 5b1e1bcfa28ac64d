"""What the end of a round is worth in the match.

Nothing tells a bot whether `score` is good or bad. So each team gets a strength, a weighted sum of
whatever it carries from round to round, and the weights are those that best predict who went on to
win (a conditional logit). A rollout then need only finish its round.
"""

from collections.abc import Iterator, Mapping
from math import exp, log, sqrt
from typing import Final, NamedTuple, Self

from attrs import frozen

from trickrules import ir
from trickrules.backends.routines import (
    Dice,
    Floats,
    Ints,
    Word,
    Words,
    clear,
    copy,
    floats,
    ints,
    low,
)
from trickrules.ir import types
from trickrules.ir.program import Field, Program

_MARGIN: Final = 0.2
"""How much a wider lead counts beside the chance of winning, so that a decided match is played out
properly."""
_SNAPSHOTS: Final = 3
"""Of each match, besides its end."""
_RIDGE: Final = 1.0
_PASSES: Final = 12

# How a number is read from a slot.
_NUMBER: Final = 0
_HAS: Final = 1
_IS: Final = 2
_COUNT: Final = 3
_POINTS: Final = 4


class _Reading(NamedTuple):
    team: int
    slot: int
    how: int
    argument: int = 0


def _softmax(values: Floats, scale: float, chances: Floats) -> None:
    top, total = values[0], 0.0
    for index in range(len(values)):
        top = max(top, values[index])
    for index in range(len(values)):
        chances[index] = exp(scale * (values[index] - top))
        total += chances[index]
    for index in range(len(values)):
        chances[index] /= total


@frozen(eq=False)
class Judge:
    """A *holding* is one number for each team, such as its score. Each thread needs its own."""

    names: tuple[str, ...]
    weights: Floats
    """By holding, like `names`."""
    teams: int
    team_of: Ints
    winners: int
    tables: Ints
    _holding: Ints
    """By reading, as are the next four."""
    _team: Ints
    _slot: Ints
    _how: Ints
    _argument: Ints
    values: Floats
    """Each holding's numbers, and last each team's share of the win."""
    strengths: Floats
    chances: Floats

    @classmethod
    def of(cls, program: Program, weights: Mapping[str, float]) -> Self:
        holdings = dict(each for field in program.fields for each in _holdings(program, field))
        rows = [(index, each) for index, own in enumerate(holdings.values()) for each in own]
        teams = program.team_count
        return cls(
            tuple(holdings),
            floats(weights.get(name, 0.0) for name in holdings),
            teams,
            ints(map(program.team_of, range(program.seat_count))),
            program.built_in["winners"].slot,
            ints(value for table in program.card_tables.values() for value in table),
            ints(index for index, _ in rows),
            ints(each.team for _, each in rows),
            ints(each.slot for _, each in rows),
            ints(each.how for _, each in rows),
            ints(each.argument for _, each in rows),
            floats((len(holdings) + 1) * teams),
            floats(teams),
            floats(teams),
        )

    def worth(self, row: Words, team: int) -> float:
        """From 0 to 1: mostly a team's chance to win, and a little its lead."""
        self.read(row)
        self.rate(self.values, 0)
        _softmax(self.strengths, 1 / 3, self.chances)
        lead = self.chances[team]
        _softmax(self.strengths, 1.0, self.chances)
        share = self.values[len(self.weights) * self.teams + team]
        chance = share if row[ir.POINT] == ir.NONE else self.chances[team]
        return (1 - _MARGIN) * chance + _MARGIN * lead

    def rate(self, values: Floats, start: int) -> None:
        """Fill in `strengths`, which add up to zero."""
        for team in range(self.teams):
            total = 0.0
            for holding in range(len(self.weights)):
                total += self.weights[holding] * values[start + holding * self.teams + team]
            self.strengths[team] = total

    def read(self, row: Words) -> None:
        """Fill in `values`, each measured from the mean of the teams."""
        values, teams = self.values, self.teams
        clear(values, 0, len(values))
        for each in range(len(self._slot)):
            number = self._number(row[self._slot[each]], self._how[each], self._argument[each])
            values[self._holding[each] * teams + self._team[each]] += number
        for holding in range(len(self.weights)):
            total = 0.0
            for team in range(teams):
                total += values[holding * teams + team]
            for team in range(teams):
                values[holding * teams + team] -= total / teams
        winners = row[self.winners]
        for seat in range(len(self.team_of)):
            if winners >> seat & 1:
                values[len(self.weights) * teams + self.team_of[seat]] += 1 / winners.bit_count()

    def _number(self, held: Word, how: int, argument: int) -> float:
        if how == _NUMBER:
            return 0.0 if held == types.NO_NUMBER else float(int(held))
        if how == _HAS:
            return float(int(held >> argument & 1))
        if how == _IS:
            return float(held == argument)
        if how == _COUNT:
            return float(held.bit_count())
        total = 0.0
        while held:
            total += self.tables[argument + low(held)]
            held &= held - 1
        return total


def _holdings(program: Program, field: Field) -> Iterator[tuple[str, list[_Reading]]]:
    """What a lasting field can say about each team."""
    if not field.lasts or (field.role == "fact" and field.name not in ("chips", "players")):
        return
    name = f"built-in {field.name}" if field.role == "fact" else field.name
    seats = [(program.team_of(seat), seat) for seat in range(program.seat_count)]
    teams = [(team, team) for team in range(program.team_count)]
    if field.per == "game":
        if named := {types.Kind.PLAYER: seats, types.Kind.TEAM: teams}.get(field.type.kind):
            how = _HAS if field.type.is_set else _IS
            yield name, [_Reading(team, field.slot, how, index) for team, index in named]
        return
    ways = {}
    if field.type in (types.INT, types.BOOL) or field.type.is_set:
        ways[name] = _COUNT if field.type.is_set else _NUMBER, 0
    for index, table in enumerate(program.card_tables if field.type == types.CARDS else ()):
        ways[f"{name} by {table}"] = _POINTS, index * len(program.pack.cards)
    owners = seats if field.per == "player" else teams
    for label, way in ways.items():
        yield label, [_Reading(team, field.slot + index, *way) for team, index in owners]


@frozen(eq=False)
class Cases:
    """The latest copies of a judge's `values`, each with the shares in which its match was won."""

    judge: Judge
    count: Ints
    """How many have ever been added."""
    _room: int
    _data: Floats

    @classmethod
    def of(cls, judge: Judge, room: int) -> Self:
        return cls(judge, ints(1), room, floats(room * len(judge.values)))

    def add(self, values: Floats, start: int) -> None:
        size = len(self.judge.values)
        copy(self._data, self.count[0] % self._room * size, values, start, size)
        self.count[0] += 1

    def fit(self) -> float:
        """Give the judge the likeliest weights, by Newton steps on one at a time.

        The result is the share of the doubt about the winner that they remove.
        """
        weights = self.judge.weights
        for _ in range(_PASSES):
            for holding in range(len(weights)):
                self._step(holding)
        return self._explained()

    def _step(self, holding: int) -> None:
        judge, data, teams = self.judge, self._data, self.judge.teams
        size, cases = len(judge.values), min(self.count[0], self._room)
        slope = curve = variance = 0.0
        for case in range(cases):
            judge.rate(data, case * size)
            _softmax(judge.strengths, 1.0, judge.chances)
            mean = 0.0
            for team in range(teams):
                value = data[case * size + holding * teams + team]
                mean += judge.chances[team] * value
                curve += judge.chances[team] * value * value
                slope += data[(case + 1) * size - teams + team] * value
                variance += value * value / cases
            slope -= mean
            curve -= mean * mean
        # One that never differed between the teams keeps the weight that it had.
        if variance > 0:
            ridge = _RIDGE * variance
            step = (slope - ridge * judge.weights[holding]) / (curve + ridge)
            most = 2 / sqrt(variance)
            judge.weights[holding] += max(-most, min(most, step))

    def _explained(self) -> float:
        judge, teams, size = self.judge, self.judge.teams, len(self.judge.values)
        least = blind = loss = 0.0
        for case in range(min(self.count[0], self._room)):
            judge.rate(self._data, case * size)
            _softmax(judge.strengths, 1.0, judge.chances)
            blind += log(float(teams))
            for team in range(teams):
                share = self._data[(case + 1) * size - teams + team]
                if share > 0:
                    least -= share * log(share)
                    loss -= share * log(max(judge.chances[team], 1e-9))
        return (blind - loss) / (blind - least) if blind - least > 1e-6 else 0.0


@frozen(eq=False)
class Results:
    """How matches ended, and how they stood after a few of their rounds."""

    judge: Judge
    ends: Cases
    midway: Cases
    _rounds: Ints
    _snapshots: Floats

    @classmethod
    def of(cls, judge: Judge, room: int) -> Self:
        ends, midway = Cases.of(judge, room), Cases.of(judge, room * _SNAPSHOTS)
        return cls(judge, ends, midway, ints(1), floats(_SNAPSHOTS * len(judge.values)))

    def begin(self) -> None:
        self._rounds[0] = 0

    def after_round(self, row: Words, dice: Dice) -> None:
        """Every round of a match has the same chance to be among those kept."""
        rounds, size = self._rounds[0], len(self.judge.values)
        place = rounds if rounds < _SNAPSHOTS else dice.below(rounds + 1)
        self._rounds[0] += 1
        if place < _SNAPSHOTS:
            self.judge.read(row)
            copy(self._snapshots, place * size, self.judge.values, 0, size)

    def after_match(self, row: Words) -> None:
        judge, size = self.judge, len(self.judge.values)
        if row[judge.winners]:
            judge.read(row)
            self.ends.add(judge.values, 0)
            for place in range(min(self._rounds[0], _SNAPSHOTS)):
                shares = size - judge.teams
                copy(self._snapshots, place * size + shares, judge.values, shares, judge.teams)
                self.midway.add(self._snapshots, place * size)
