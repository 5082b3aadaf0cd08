"""A series' table, from its results as they are now or from what was frozen."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Container
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from federation.database import chunks
from federation.models import Federation, Membership, PlayerCategory
from ratings.models import FrozenLine, Series, SeriesClass
from ratings.seasons.arithmetic import (
    Award,
    Contest,
    Finish,
    SeasonLine,
    SeasonResult,
    among,
    season_lines,
)
from ratings.seasons.columns import Column, columns_of
from tournaments.approval.versions import digest

_kept_lines = lru_cache(maxsize=16)(season_lines)
"""They are kept under all that they follow from, so they cannot be out of date."""


class SeasonTable(NamedTuple):
    series: Series
    columns: list[Column]
    lines: list[SeasonLine]

    @property
    def stamp(self) -> str:
        """A digest of all that freezing would keep."""
        columns = []
        for each in self.columns:
            columns.append((each.event.pk, each.name, each.date, each.state, each.divisions))
        return digest((self.series.version, columns, self.lines))


def season_table(series: Series) -> SeasonTable:
    columns = columns_of(series)
    if series.frozen_at:
        return SeasonTable(series, columns, list(map(as_line, series.frozen_lines.all())))
    counting_on = _eligibility(series, columns) if series.is_limited else None
    contests = []
    for column in columns:
        eligible = counting_on(column.date) if counting_on else None
        finishes = _finishes(series, column, eligible)
        contests.append(Contest(column.event.pk, _award(column.event.of_class), finishes))
    return SeasonTable(series, columns, _kept_lines(tuple(contests), series.tie_rule))


def as_line(frozen: FrozenLine) -> SeasonLine:
    results = []
    for event, first, last, points, counts in frozen.results:
        results.append(SeasonResult(event, first, last, Fraction(*points), counts))
    return SeasonLine(frozen.player_id, frozen.rank, frozen.last_rank, tuple(results))


def as_frozen(series: Series, line: SeasonLine) -> FrozenLine:
    results = []
    for event, first, last, points, counts in line.results:
        results.append([event, first, last, points.as_integer_ratio(), counts])
    ranks = {"rank": line.rank, "last_rank": line.last_rank}
    return FrozenLine(series=series, player_id=line.player, results=results, **ranks)


def _award(of_class: SeriesClass) -> Award:
    scale = tuple(map(Fraction, of_class.scale))
    return Award(of_class.pk, scale, Fraction(of_class.beyond), of_class.best)


def _finishes(
    series: Series, column: Column, eligible: Container[int] | None
) -> tuple[Finish, ...]:
    finishes: list[Finish] = []
    for order in column.orders:
        if eligible is None:
            finishes += order
        elif series.places == Series.Places.ELIGIBLE:
            finishes += among(order, eligible)
        else:
            finishes += (each for each in order if each.player in eligible)
    return tuple(finishes)


def _eligibility(series: Series, columns: list[Column]) -> Callable[[dt.date], set[int]]:
    """Whose results count in an event that ends on a day."""
    players: set[int] = set()
    for column in columns:
        players.update(finish.player for order in column.orders for finish in order)
    if series.category_id:
        in_category = PlayerCategory.objects.filter(category=series.category_id)
        players.intersection_update(in_category.values_list("player", flat=True))
    if not series.members:
        return lambda day: players
    periods = defaultdict(set)
    for some in chunks(players):
        memberships = Membership.objects.filter(player__in=some)
        for player, first, last in memberships.values_list("player", "first_day", "last_day"):
            periods[first or dt.date.min, last or dt.date.max].add(player)
    end = min(Federation.today(), series.last_day)

    def members(day: dt.date) -> set[int]:
        day = end if series.members == Series.Members.AT_END else day
        return set().union(*(own for (first, last), own in periods.items() if first <= day <= last))

    return members
