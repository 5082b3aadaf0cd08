"""A player's history in a pool: all its steps in brief, and the rows that a chart needs."""

import datetime as dt
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.engine.replay import Rulebook
from ratings.models import HistoryRow, traits_of
from ratings.queries.chart import Chart, Trace, rating_chart
from ratings.runs.load import make_history
from tournaments.models import Section, prefetch_match_names

MOST_POINTS = 250
"""Past this many rows, a chart's line is thinned and drawn alone."""
MOST_MATCHES = 20
"""Likewise past this many unnamed matches, which come so close that their points would blur."""
STRETCHES = 60
"""That a thinned line's time is cut into. Each keeps three points at most."""


class Step(NamedTuple):
    """As little of a history row as it takes to choose which rows to read."""

    pk: int
    day: dt.date
    after: float | None
    section: int | None


def steps_of(player: Player, pool: Pool) -> list[Step]:
    """A player's whole history in a pool, the earliest first."""
    rows = player.history.standing().filter(pool=pool).order_by("day", "order")
    return list(map(Step._make, rows.values_list(*Step._fields)))


def pages_by_year(steps: Sequence[Step], per_page: int) -> dict[int, int]:
    """By year, the page on which it begins when the latest step comes first."""
    pages: dict[int, int] = {}
    for index, step in enumerate(reversed(steps)):
        pages.setdefault(step.day.year, index // per_page + 1)
    return pages


def trace_of(pool: Pool, steps: Sequence[Step]) -> Trace:
    """The rows to draw of a history. They always include its peak."""
    if len(steps) > MOST_POINTS or _has_many_matches(pool, steps):
        return Trace(rows_for(pool, _thinned(steps), with_sections=False), has_points=False)
    rows = rows_for(pool, steps, with_sections=True)
    prefetch_match_names(row.section.revision for row in rows if row.section and not row.month)
    return Trace(rows, has_points=True)


def _has_many_matches(pool: Pool, steps: Sequence[Step]) -> bool:
    if len(steps) <= MOST_MATCHES or traits_of(pool).period is Period.MONTH:
        return False
    sections = [step.section for step in steps if step.section]
    return Section.objects.filter(pk__in=sections, revision__name="").count() > MOST_MATCHES


def _thinned(steps: Sequence[Step]) -> set[Step]:
    """The first and the last step, and the highest, lowest and last of each stretch of time."""
    rated = [step for step in steps if step.after is not None]
    first, days = steps[0].day, (steps[-1].day - steps[0].day).days + 1
    kept, rating = {*rated[:1], steps[-1]}, itemgetter(2)
    for _number, within in groupby(rated, lambda step: (step.day - first).days * STRETCHES // days):
        stretch = list(within)
        kept |= {max(stretch, key=rating), min(stretch, key=rating), stretch[-1]}
    return kept


def rows_for(pool: Pool, steps: Collection[Step], *, with_sections: bool) -> list[HistoryRow]:
    found = HistoryRow.objects.filter(pk__in=[step.pk for step in steps]).order_by("day", "order")
    rows = list(found.select_related("section__revision") if with_sections else found)
    for row in rows:
        row.pool = pool
    return rows


def rows_among(pool: Pool, steps: Collection[Step], trace: Trace) -> list[HistoryRow]:
    """Some steps' rows with their sections. A trace with points has read them already."""
    if not trace.has_points:
        return rows_for(pool, steps, with_sections=True)
    wanted = {step.pk for step in steps}
    return [row for row in trace.rows if row.pk in wanted]


def peak_of(rows: Sequence[HistoryRow]) -> HistoryRow | None:
    return max((row for row in rows if row.after), key=lambda row: row.after or 0, default=None)


def chart_of(pool: Pool, trace: Trace) -> Chart | None:
    """The chart of a player's history, with a band for the deviation where the system has one."""
    if not trace.rows or not traits_of(pool).has_deviation:
        return rating_chart([trace])
    system = Rulebook(make_history(pool, [])).on(trace.rows[-1].day)
    return rating_chart([trace], lambda row: system.deviation(system.state_type(*row.state)))
