"""Where the marks of a chart go, in percent of its width and height.

Positions are text, so that no language gives them a decimal comma.
"""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import Any, NamedTuple

from django.utils.formats import date_format

from federation.templatetags.figures import figure
from ratings.models import HistoryRow

STEPS = (0.1, 1, 2, 5, 10, 25, 50, 100, 200, 250, 500, 1000, 2500, 5000, 10_000, 50_000, 250_000)
LEAST_SPAN = 50
"""Around each curve, so that a flat one is off the floor and a small change looks small."""


class Trace(NamedTuple):
    """A player's rows to draw, the earliest first."""

    rows: Sequence[HistoryRow]
    has_points: bool
    """Whether each gets a point that names it, or the line is drawn alone."""
    started: Collection[int] = ()
    """The ids of the rows that begin from a starting rating."""


class Mark(NamedTuple):
    position: str
    label: str


class Point(NamedTuple):
    x: str
    y: str
    about: Any


class Curve(NamedTuple):
    line: str
    points: list[Point]
    band: str = ""
    start: Point | None = None
    """Where it begins, if that is a starting rating."""


@dataclass
class Chart:
    curves: list[Curve]
    across: list[Mark]
    up: list[Mark]


class Scale:
    """Turns a value between two ends into a percentage."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.end = start, end

    def __call__(self, value: float) -> str:
        return f"{100 * (value - self.start) / (self.end - self.start or 1):.2f}"


def vertical(least: float, most: float, smallest_step: float = 5) -> tuple[Scale, list[Mark]]:
    """A scale that holds two values between round ones, with its grid lines."""
    step = next((s for s in STEPS if s >= smallest_step and (most - least) / s <= 5), STEPS[-1])
    bottom = floor(round(least / step, 6))
    top = max(ceil(round(most / step, 6)), bottom + 1)
    scale = Scale(top * step, bottom * step)
    values = (round(n * step, 1) for n in range(bottom, top + 1))
    return scale, [Mark(scale(value), figure(value)) for value in values]


def rating_chart(
    traces: Sequence[Trace],
    deviation: Callable[[HistoryRow], float | None] = lambda row: None,
) -> Chart | None:
    """A curve for each player's rows. It starts from the rating before their first.

    While they are rated, it goes on flat to the last day of any curve.
    """
    dated = [_forward(trace.rows) for trace in traces]
    rated = [[(row, row.after) for row in rows if row.after is not None] for rows in dated]
    if not any(rated):
        return None
    days = [row.when for rows in rated for row, _rating in rows]
    lead_in = max(1, (max(days) - min(days)).days // 30)
    end = max(days).toordinal()
    lines, bands = [], []
    for whole, rows in zip(dated, rated, strict=True):
        line = [(row.when.toordinal(), rating) for row, rating in rows]
        upper, lower = [], []
        for row, rating in rows:
            if spread := deviation(row):
                upper.append((row.when.toordinal(), rating + spread))
                lower.append((row.when.toordinal(), rating - spread))
        bands.append(upper + lower[::-1])
        start = [(line[0][0] - lead_in, rows[0][0].before)] if rows and rows[0][0].before else []
        is_idle = line and line[-1][0] < end and whole[-1].after is not None
        lines.append(start + line + ([(end, line[-1][1])] if is_idle else []))
    begin = min(day for line in lines for day, _rating in line)
    x = Scale(begin, end) if begin < end else Scale(end - 1, end + 1)
    values = [value for shape in (*lines, *bands) for _day, value in shape]
    for line in filter(None, lines):
        ratings = [rating for _day, rating in line]
        middle = (min(ratings) + max(ratings)) / 2
        values += middle - LEAST_SPAN / 2, middle + LEAST_SPAN / 2
    y, up = vertical(min(values), max(values))

    def drawn(shape: list[tuple[int, float]]) -> str:
        return " ".join(f"{x(day)},{y(value)}" for day, value in shape)

    curves = []
    for trace, rows, line, band in zip(traces, rated, lines, bands, strict=True):
        marked = rows if trace.has_points else []
        points = [Point(x(row.when.toordinal()), y(rating), row) for row, rating in marked]
        began = None
        if rows and rows[0][0].before and rows[0][0].pk in trace.started:
            began = Point(x(line[0][0]), y(line[0][1]), rows[0][0])
        curves.append(Curve(drawn(line), points, drawn(band), began))
    across = [Mark(x(day.toordinal()), text) for day, text in _dates(min(days), max(days))]
    return Chart(curves, across, up)


def _forward(rows: Sequence[HistoryRow]) -> list[HistoryRow]:
    """The rows without a month whose games all came before a set rating in it.

    Such a month changes nothing, and would draw the curve backwards.
    """
    pairs = zip([None, *rows], rows, strict=False)
    return [row for before, row in pairs if not before or before.when <= row.when or row.change]


def line_chart(
    series: Sequence[Sequence[tuple[float, float]]],
    across: Sequence[float],
    smallest_step: float = 5,
) -> Chart | None:
    """A curve for each list of points, over the values that are labelled across."""
    values = [value for points in series for _x, value in points]
    if not values:
        return None
    x, (y, up) = Scale(across[0], across[-1]), vertical(min(values), max(values), smallest_step)
    curves = []
    for pairs in series:
        points = [Point(x(a), y(b), None) for a, b in pairs]
        curves.append(Curve(" ".join(f"{each.x},{each.y}" for each in points), points))
    return Chart(curves, [Mark(x(a), figure(a)) for a in across[:: ceil(len(across) / 6)]], up)


def _dates(first: dt.date, last: dt.date) -> list[tuple[dt.date, str]]:
    """Up to five labels: years where there are several, else months, else the last day."""
    years = [dt.date(year, 1, 1) for year in range(first.year + 1, last.year + 1)]
    if len(years) >= 2:
        return [(day, str(day.year)) for day in years[:: ceil(len(years) / 5)]]
    starts = (dt.date(year, month, 1) for year in {first.year, last.year} for month in range(1, 13))
    months = sorted(day for day in starts if first <= day <= last) or [last]
    return [(day, date_format(day, "M Y")) for day in months[:: ceil(len(months) / 3)]]
