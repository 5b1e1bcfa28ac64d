"""What a simulation found, and two of them side by side."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any, Final

from attrs import asdict, frozen

from trickrules.engine import internals
from trickrules.simulation._findings import Findings, RuleCount
from trickrules.syntax.source import Span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from trickrules.engine.game import Game
    from trickrules.simulation._tally import Tally
    from trickrules.simulation._task import Task

_VERSION: Final = 1


@frozen(repr=False)
class Report(Findings):
    """What `simulate` found. It prints as tables.

    Matches that were cut off count everywhere, as they stood, and have no winner. Two reports are
    equal if they differ only in their `engine`.

    >>> import trickrules
    >>> report = trickrules.simulate(trickrules.load("hearts"), 10, seed=1, max_decisions=64)
    >>> report.finished, report.cut_off, report.wins
    (0, 10, (0, 0, 0, 0))
    >>> sum(spread.total for spread in report.spreads["score"]) % 26
    0
    """

    def versus(self, other: Report) -> Comparison:
        """This report and another, side by side."""
        if not isinstance(other, Report):
            raise TypeError(f"a report is compared with a report, not {type(other).__name__}")
        return Comparison(self, other)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain and versioned JSON data."""
        from trickrules.simulation import _export

        return {"version": _VERSION, **_export.data_of(self)}

    def to_json(self) -> str:
        """`to_dict()` as text."""
        return json.dumps(self.to_dict()) + "\n"

    def to_csv(self) -> str:
        """One row for each figure. No text in it can run as a spreadsheet formula."""
        from trickrules.simulation import _export

        return _export.csv_of((self,))

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """A Matplotlib figure, also saved to `path` if given. It needs the `plot` extra."""
        from trickrules.simulation import _plot

        return _plot.plot((self,), path)

    def __str__(self) -> str:
        from trickrules.simulation import _text

        return _text.alone(self)

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release's pickles have no `cooperative`.
        for name, value in ({"cooperative": False} | state).items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"<Report on {self.matches:,} matches of {self.game}, wins={self.wins}>"


@frozen
class Comparison:
    """Two reports. It prints each figure of both, and their difference with its 95% interval.

    >>> import trickrules
    >>> short, long = (
    ...     trickrules.simulate(trickrules.load("oh_hell", max_hand=n), 10, seed=1) for n in (2, 5)
    ... )
    >>> found = short.versus(long).to_dict()["differences"]
    >>> [d["difference"] for d in found if d["name"] == "rounds"]
    [3.0]
    """

    first: Report
    second: Report

    def to_dict(self) -> dict[str, Any]:
        """Both reports and their differences, as plain and versioned JSON data."""
        from trickrules.simulation import _export

        return {
            "version": _VERSION,
            "reports": [self.first.to_dict(), self.second.to_dict()],
            "differences": _export.differences_of(self.first, self.second),
        }

    def to_json(self) -> str:
        """`to_dict()` as text."""
        return json.dumps(self.to_dict()) + "\n"

    def to_csv(self) -> str:
        """The rows of both reports, which the column `setting` tells apart."""
        from trickrules.simulation import _export

        return _export.csv_of((self.first, self.second))

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """A Matplotlib figure, also saved to `path` if given. It needs the `plot` extra."""
        from trickrules.simulation import _plot

        return _plot.plot((self.first, self.second), path)

    def __str__(self) -> str:
        from trickrules.simulation import _text

        return _text.side_by_side(self.first, self.second)


def report_of(task: Task, tally: Tally) -> Report:
    from trickrules.simulation._cooperation import is_cooperative
    from trickrules.simulation._tally import numbers_of

    game = task.game
    program, seats = internals.program(game), range(game.seat_count)
    sides = [sum(1 << seat for seat in team) for team in game.teams]
    rounds = tally.slots[program.built_in["round_number"].slot].spread()
    decisions = tally.decisions.spread()
    assert rounds and decisions
    spreads = {}
    for number in numbers_of(program):
        own = [tally.slots[number.slot + i].spread() for i in range(program.width(number))]
        spreads[number.name] = tuple(own * (len(seats) // len(own) if number.per == "team" else 1))
    won, left = tally.winners.items(), tally.players.items()
    cooperative = is_cooperative(game)
    seated = (task.policy,) * len(seats) if task.policy else task.bots or ()
    shared = sum(n for mask, n in won if sum(bool(mask & side) for side in sides) > 1)
    return Report(
        game=game.name,
        seat_count=game.seat_count,
        options=game.options,
        bots=tuple(type(player).__name__ for player in seated) or None,
        seed=task.seed,
        engine=task.engine,
        max_decisions=task.max_decisions,
        matches=tally.matches,
        cut_off=tally.matches - tally.winners.total(),
        wins=tuple(sum(n for mask, n in won if mask >> seat & 1) for seat in seats),
        ties=0 if cooperative else shared,
        no_winner=tally.winners[0],
        eliminations=tuple(sum(n for mask, n in left if not mask >> seat & 1) for seat in seats),
        rounds_per_match=rounds,
        decisions_per_match=decisions,
        spreads=spreads,
        rules=_rules(game, tally),
        teams=game.teams,
        per={number.name: number.per for number in numbers_of(program)},
        changed=tuple(n for n, v in game.options.items() if v != game.option_info[n].default),
        cooperative=cooperative,
    )


def _rules(game: Game, tally: Tally) -> tuple[RuleCount, ...]:
    """A rule counts once, though it may have a site for each section or procedure that runs it."""
    sites = internals.program(game).sites
    found: dict[Span, list[int]] = {}
    for index in sorted(tally.checked):
        found.setdefault(sites[index].span, []).append(index)
    rules = []
    for span, indexes in found.items():
        site = sites[indexes[0]]
        checked, bit = (sum(count[i] for i in indexes) for count in (tally.checked, tally.bit))
        rules.append(RuleCount(site.name, site.message, span.source.name, span.line, checked, bit))
    return tuple(sorted(rules, key=lambda rule: (rule.file, rule.line, rule.name)))
