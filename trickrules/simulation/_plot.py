"""One or two reports as a page of small charts."""

from __future__ import annotations

import math
import os
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Final, TypeAlias

from trickrules import _extras
from trickrules.diagnostics import printable
from trickrules.simulation._findings import Findings, played_by
from trickrules.simulation._measures import Measure, settings, worth_showing
from trickrules.simulation._statistics import Spread

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_Rows: TypeAlias = Sequence[tuple[Measure, list[Measure | None]]]

_COLOURS: Final = ("#0072b2", "#e69f00")
"""Blue and orange, which every kind of colour blindness tells apart."""
_INK: Final = "#222222"
_MOST_BARS: Final = 40
_MOST_NUMBERS: Final = 8


def plot(reports: Sequence[Findings], path: str | os.PathLike[str] | None) -> Figure:
    _extras.require("plot", "matplotlib")
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    panels = list(_panels(reports))
    columns = 2 if len(panels) in (2, 4) else 3
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(4.4 * columns, 3.2 * rows + 0.6), dpi=120, layout="constrained")
    for number, (title, draw) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        draw(axes)
    names = map(_caption, settings(reports), reports)
    keys = [Patch(color=c, label=name) for c, name in zip(_COLOURS, names, strict=False)]
    figure.legend(handles=keys, loc="outside upper left", frameon=False)
    if path is not None:
        figure.savefig(path)
    return figure


def _caption(setting: str, report: Findings) -> str:
    cut_off = f", {report.cut_off:,} cut off" if report.cut_off else ""
    play = f" {played_by(report.bots)}"
    text = printable(f"{setting}: {report.matches:,} matches{play}{cut_off}")
    # Matplotlib hides a label that starts with an underscore, and reads dollars as mathematics.
    return " " + textwrap.fill(text, 110).replace("$", r"\$")


def _panels(reports: Sequence[Findings]) -> Iterator[tuple[str, Callable[[Axes], None]]]:
    shown = worth_showing(reports)
    for name, title in (("wins", "Wins"), ("eliminated", "Eliminations")):
        if rows := [row for row in shown if row[0][:2] == ("outcome", name)]:
            yield f"{title}, with 95% intervals", partial(_rates, rows)
    if rows := [row for row in shown if row[0].kind == "outcome" and not row[0].seats]:
        yield "Outcomes, with 95% intervals", partial(_outcomes, rows)
    yield "Match length", partial(_lengths, [report.rounds_per_match for report in reports])
    numbers = groupby((row for row in shown if row[0].kind == "number"), lambda row: row[0].name)
    varied = [(name, rows) for name, group in numbers if _varies(rows := list(group))]
    for name, rows in varied[:_MOST_NUMBERS]:
        yield f"{name} at the end", partial(_boxes, rows)
    if rules := [row for row in shown if row[0].kind == "rule"]:
        yield "How often a rule takes a move away", partial(_rules, rules)


def _varies(rows: _Rows) -> bool:
    spreads = (measure.figure for *_, measure in _placed(rows))
    return len({s.quantile(q) for s in spreads if isinstance(s, Spread) for q in (0.05, 0.95)}) > 1


def _placed(rows: _Rows) -> Iterator[tuple[float, float, str, Measure]]:
    """Each figure with its place along an axis, its width and its colour."""
    for place, (_, row) in enumerate(rows):
        width = 0.7 / len(row)
        for index, measure in enumerate(row):
            if measure:
                yield place + (index - (len(row) - 1) / 2) * width, width, _COLOURS[index], measure


def _by_seat(rows: _Rows, axes: Axes, label: str) -> None:
    axes.set_xticks(range(len(rows)), [measure.who for measure, _ in rows])
    axes.set(xlabel="seat" if rows[0][0].seats else "", ylabel=label, xlim=(-0.6, len(rows) - 0.4))
    axes.grid(axis="y", alpha=0.3)


def _rates(rows: _Rows, axes: Axes) -> None:
    for place, width, colour, measure in _placed(rows):
        low, high = measure.figure.interval
        reach = [[100 * (measure.value - low)], [100 * (high - measure.value)]]
        axes.bar(place, 100 * measure.value, width, color=colour, yerr=reach, capsize=3)
    _by_seat(rows, axes, "% of matches")


def _outcomes(rows: _Rows, axes: Axes) -> None:
    _rates(rows, axes)
    axes.set_xticks(range(len(rows)), [measure.name for measure, _ in rows])


def _boxes(rows: _Rows, axes: Axes) -> None:
    for place, width, colour, measure in _placed(rows):
        assert isinstance(measure.figure, Spread)
        least, low, median, high, most = map(measure.figure.quantile, (0.05, 0.25, 0.5, 0.75, 0.95))
        axes.vlines(place, float(least), float(most), _INK, linewidth=1, zorder=1)
        axes.bar(place, float(high - low), 0.85 * width, float(low), color=colour)
        axes.hlines(float(median), place - 0.425 * width, place + 0.425 * width, _INK)
    axes.use_sticky_edges = False
    _by_seat(rows, axes, "median, quartiles, 5% to 95%")


def _lengths(spreads: Sequence[Spread], axes: Axes) -> None:
    from matplotlib.ticker import MaxNLocator

    # A few very long matches would squeeze the rest into one bar, so they share the last.
    low, high = min(s.min for s in spreads), max(s.quantile(0.995) for s in spreads)
    step = (high - low) // _MOST_BARS + 1
    bars = range((high - low) // step + 1)
    edges = [low - 0.5 + step * bar for bar in range(len(bars) + 1)]
    for colour, spread in zip(_COLOURS, spreads, strict=False):
        counts: Counter[int] = Counter()
        for value, count in spread.histogram:
            counts[min(max(value - low, 0) // step, bars[-1])] += count
        shares = [100 * counts[bar] / spread.count for bar in bars]
        axes.stairs(shares, edges, fill=True, color=colour, alpha=1 if len(spreads) == 1 else 0.6)
    is_clipped = any(spread.max > edges[-1] for spread in spreads)
    label = "rounds (the last bar holds all longer matches)" if is_clipped else "rounds"
    axes.set(xlabel=label, ylabel="% of matches", xlim=(edges[0] - step, edges[-1] + step))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y", alpha=0.3)


def _rules(rows: _Rows, axes: Axes) -> None:
    for place, width, colour, measure in _placed(rows):
        bars = axes.barh(place, 100 * measure.value, width, color=colour)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
    axes.set_yticks(range(len(rows)), [measure.name[:30] for measure, _ in rows])
    axes.set(xlabel="% of the decisions that it applies to", ylim=(len(rows) - 0.4, -0.6))
    axes.margins(x=0.12)
    axes.set_xlim(left=0)
