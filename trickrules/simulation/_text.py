"""Reports as plain tables that fit 80 columns, unless the figures are very large."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Final

from trickrules.diagnostics import printable
from trickrules.simulation._findings import Findings, played_by
from trickrules.simulation._measures import Measure, difference, settings, worth_showing
from trickrules.simulation._statistics import Rate

_TITLES: Final = {
    "outcome": "Outcome",
    "length": "Match length",
    "number": "At the end",
    "rule": "Rule",
}
_SPREAD_HEADINGS: Final = ("mean", "stdev", "min", "5%", "median", "95%", "max")
_HEADINGS: Final = {
    "outcome": ("matches", "share", "95% interval"),
    "length": _SPREAD_HEADINGS,
    "number": _SPREAD_HEADINGS,
    "rule": ("checked", "took a move away", "share"),
}


def alone(report: Findings) -> str:
    parts = [_introduction(settings((report,))[0], report)]
    shown = (measure for measure, _ in worth_showing((report,)))
    for kind, group in groupby(shown, lambda measure: measure.kind):
        parts.append(_table([(_TITLES[kind], *_HEADINGS[kind]), *map(_cells, group)]))
    return "\n\n".join(parts)


def side_by_side(first: Findings, second: Findings) -> str:
    reports = (first, second)
    named = zip("AB", settings(reports), reports, strict=True)
    parts = [_introduction(f"{letter}: {name}", report) for letter, name, report in named]
    rows: list[Sequence[str]] = []
    for kind, title in _TITLES.items():
        lines = [
            (measure.label, _brief(a), _brief(b), *_gap(a, b))
            for measure, (a, b) in worth_showing(reports)
            if measure.kind == kind
        ]
        interval = "" if kind == "rule" else "95% interval"
        rows += [(), (title, "A", "B", "B - A", interval), *lines] if lines else []
    return "\n\n".join([*parts, _table(rows[1:]), "* The interval leaves out zero."])


def _introduction(name: str, report: Findings) -> str:
    play = played_by(report.bots)
    matches = f"{report.matches:,} {'match' if report.matches == 1 else 'matches'}"
    lines = [name, f"{matches} {play}, seed {report.seed}, {report.engine} engine"]
    if report.cut_off:
        lines.append(
            f"{report.cut_off:,} cut off at {report.max_decisions:,} decisions: "
            "counted as they stood, with no winner"
        )
    return "\n".join(textwrap.fill(printable(line), 80) for line in lines)


def _cells(measure: Measure) -> tuple[str, ...]:
    figure = measure.figure
    if not isinstance(figure, Rate):
        marks = (figure.min, *map(figure.quantile, (0.05, 0.5, 0.95)), figure.max)
        moments = f"{figure.mean:,.2f}", f"{figure.stdev:,.2f}"
        return measure.label, *moments, *(f"{mark:,}" for mark in marks)
    if measure.kind == "rule":
        return measure.label, f"{figure.total:,}", f"{figure.count:,}", _brief(measure)
    low, high = figure.interval
    return measure.label, f"{figure.count:,}", _brief(measure), f"{low:.2%} to {high:.2%}"


def _brief(measure: Measure | None) -> str:
    if measure is None or (isinstance(measure.figure, Rate) and not measure.figure.total):
        return "-"
    return format(measure.value, ".2%" if isinstance(measure.figure, Rate) else ",.2f")


def _gap(first: Measure | None, second: Measure | None) -> tuple[str, ...]:
    if first is None or second is None or "-" in (_brief(first), _brief(second)):
        return ()
    style = "+.2%" if isinstance(first.figure, Rate) else "+,.2f"
    value, low, high = difference(first, second)
    # The decisions of one match are not independent, so a rule's rate gets no interval.
    if first.kind == "rule":
        return (format(value, style),)
    mark = "*" if low > 0 or high < 0 else ""
    return format(value, style), f"{low:{style}} to {high:{style}}", mark


def _table(rows: Iterable[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    columns = range(max(map(len, cells)))
    widths = [max(len(row[column]) for row in cells if column < len(row)) for column in columns]
    return "\n".join(
        "  ".join(
            cell.rjust(widths[column]) if column else cell.ljust(widths[column])
            for column, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )
