"""Where the points and grid lines of a rating chart go, in percent of its width and height."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from django.utils.formats import date_format

from ratings.models import HistoryRow

STEPS = (5, 10, 25, 50, 100, 200, 250, 500, 1000, 5000, 50_000)
MOST_POINTS = 250
"""Past this, the line is drawn alone."""


class Mark(NamedTuple):
    """Positions are text, so that no language gives them a decimal comma."""

    position: str
    label: str


class Point(NamedTuple):
    x: str
    y: str
    row: HistoryRow


@dataclass
class Chart:
    line: str
    points: list[Point]
    ratings: list[Mark]
    dates: list[Mark]


def rating_chart(rows: Sequence[HistoryRow]) -> Chart:
    """For rows in rating order. The line starts from the rating before the first."""
    first, last = rows[0].day.toordinal(), rows[-1].day.toordinal()
    start = first - max(1, (last - first) // 30)
    values = [(row.day.toordinal(), row.after) for row in rows]
    if rows[0].before is not None:
        values.insert(0, (start, rows[0].before))
    least, most = min(v for _day, v in values), max(v for _day, v in values)
    step = next((step for step in STEPS if (most - least) / step <= 4), STEPS[-1])
    bottom = floor(least / step) * step
    top = max(ceil(most / step) * step, bottom + step)

    def x(day: int) -> str:
        return f"{100 * (day - start) / (last - start):.2f}"

    def y(rating: float) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}"

    return Chart(
        line=" ".join(f"{x(day)},{y(rating)}" for day, rating in values),
        points=[
            Point(x(row.day.toordinal()), y(row.after), row)
            for row in (rows if len(rows) <= MOST_POINTS else [])
        ],
        ratings=[Mark(y(rating), str(rating)) for rating in range(bottom, top + 1, step)],
        dates=[Mark(x(day.toordinal()), label) for day, label in _dates(rows[0].day, rows[-1].day)],
    )


def _dates(first: dt.date, last: dt.date) -> list[tuple[dt.date, str]]:
    """Up to five labels: years where there are several, else months, else the last day."""
    years = [dt.date(year, 1, 1) for year in range(first.year + 1, last.year + 1)]
    if len(years) >= 2:
        return [(day, str(day.year)) for day in years[:: ceil(len(years) / 5)]]
    starts = (dt.date(year, month, 1) for year in {first.year, last.year} for month in range(1, 13))
    months = sorted(day for day in starts if first <= day <= last) or [last]
    return [(day, date_format(day, "M Y")) for day in months[:: ceil(len(months) / 4)]]
