"""The lists that the database filters and pages: the live one, and official ones."""

import json
import sys
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from django.db import connection
from django.db.models import F, OrderBy, Q, QuerySet, TextField
from django.db.models.functions import Cast

from federation.database import chunks
from federation.models import Player, Pool
from federation.stock_texts import NameField
from ratings.lists.columns import (
    BY_NAME,
    COLUMNS,
    FILTERED,
    KEPT,
    CellSource,
    ListContext,
    sources_for,
)
from ratings.lists.lines import Filter, Lines, ListLine, is_blank, lines_from, values_in
from ratings.lists.listing import listed
from ratings.models import OfficialList

_IDS = {"player": CellSource("player"), "public_id": CellSource("player__public_id")}
_MOST_BANDS = 200


def live_lines(pool: Pool) -> Lines:
    ratings = listed(pool).annotate(change=F("rating") - F("before"))
    return LiveLines(ratings, sources_for(ListContext(pool)))


def official_lines(official: OfficialList) -> Lines:
    sources = {}
    for column in COLUMNS:
        if column in KEPT and column.type == list[str]:
            # As text, since SQLite tells two ways to write the same JSON apart.
            sources[column.name] = CellSource(Cast(column.name, TextField()), json.loads)
        elif column in KEPT:
            sources[column.name] = CellSource(column.name)
        elif column.since_previous is not None and official.previous_id:
            sources[column.name] = CellSource(column.since_previous)
    return StoredLines(official.rows.order_by("id"), sources)


class StoredLines(Lines):
    def __init__(self, rows: QuerySet[Any], sources: Mapping[str, CellSource]) -> None:
        super().__init__(sources.keys())
        self.rows, self.sources = rows, {**_IDS, **sources}

    @cached_property
    def choices(self) -> dict[str, set[Any]]:
        found: dict[str, set[Any]] = {column.name: set() for column in FILTERED}
        for name, stored_values in self._stored_choices.items():
            for stored in stored_values:
                found[name].update(values_in(self.sources[name].value(stored)))
        return found

    @cached_property
    def _stored_choices(self) -> dict[str, set[Any]]:
        """The stored values behind `choices`. Plain columns have few, and share one query."""
        names = [column.name for column in FILTERED if column.name in self.columns]
        plain = [name for name in names if not self.sources[name].convert]
        found: dict[str, set[Any]] = {name: set() for name in names}
        for group in [plain, *([name] for name in names if name not in plain)]:
            for row in self._select(*group).order_by().distinct():
                for name, stored in zip(group, row, strict=True):
                    found[name].add(stored)
        return found

    @cached_property
    def _count(self) -> int:
        return self.rows.count()

    def _has_value(self, name: str) -> bool:
        if convert := self.sources[name].convert:
            stored = self._select(name).order_by().iterator(20)
            return not all(is_blank(convert(value)) for (value,) in stored)
        filled = self._with_cell(self.rows, name).filter(cell__isnull=False)
        return (filled.exclude(cell="") if BY_NAME[name].type is str else filled).exists()

    def _ratings_above(self, rating: float) -> Iterable[float]:
        return self.rows.filter(rating__gt=rating).order_by().values_list("rating", flat=True)

    def _sort(self, name: str, falling: bool) -> None:
        if BY_NAME[name].type is str or self.sources[name].convert:
            super()._sort(name, falling)
        else:
            order = OrderBy(F("cell"), descending=falling, nulls_last=True)
            self.rows = self._with_cell(self.rows, name).order_by(order, *self.rows.query.order_by)

    def _cells(self, name: str) -> Iterable[tuple[int, Any]]:
        lookup, convert = self.sources[name]
        if name == "name":
            names = self.rows.values_list("player", NameField.translated(lookup))
            return names.order_by("player_id")
        cells = self._select("player", name)
        return ((player, convert(stored)) for player, stored in cells) if convert else cells

    def _between(self, part: slice) -> list[ListLine]:
        return self._lines(self._select(*self.sources)[part])

    def _of(self, players: list[int]) -> list[ListLine]:
        rows = self._select(*self.sources).order_by()
        by_player = {}
        for some in chunks(players):
            for line in self._lines(rows.filter(player__in=some)):
                by_player[line.player] = line
        return [by_player[player] for player in players]

    def _only(self, wanted: Filter) -> Lines:
        rows = self.rows
        for name, value in wanted.chosen.items():
            fitting = self._stored_as(name, value)
            rows = self._having(rows, name, fitting) if fitting else rows.none()
        if wanted.played_since:
            rows = rows.filter(played__gte=wanted.played_since)
        return StoredLines(rows, {name: self.sources[name] for name in self.columns})

    def _having(self, rows: QuerySet[Any], name: str, stored: list[Any]) -> QuerySet[Any]:
        """The rows that have one of these values in a column."""
        lookup = self.sources[name].lookup
        if isinstance(lookup, str) and lookup.startswith("player__"):
            # With a join, SQLite would look up every rated player to find one club's.
            path = lookup.removeprefix("player__")
            return rows.filter(player__in=Player.objects.filter(Q((f"{path}__in", stored))))
        return self._with_cell(rows, name).filter(cell__in=stored)

    def _stored_as(self, name: str, value: str) -> list[Any]:
        """The stored values that give a column this value, as birth years give an age group."""
        occurring = self._stored_choices.get(name, ())
        return [each for each in occurring if value in values_in(self.sources[name].value(each))]

    def _with_cell(self, rows: QuerySet[Any], name: str) -> QuerySet[Any]:
        """The rows with a column under the name `cell`."""
        lookup = self.sources[name].lookup
        named: QuerySet[Any] = rows.alias(cell=F(lookup) if isinstance(lookup, str) else lookup)
        return named

    def _select(self, *names: str) -> QuerySet[Any]:
        return self.rows.values_list(*(self.sources[name].lookup for name in names))

    def _lines(self, rows: Iterable[tuple[Any, ...]]) -> list[ListLine]:
        found, columns = list(rows), {}
        for index, (name, source) in enumerate(self.sources.items()):
            stored = map(itemgetter(index), found)
            columns[name] = map(source.convert, stored) if source.convert else stored
        return lines_from(columns)


class LiveLines(StoredLines):
    """The unfiltered live list, whose index holds the ratings in order."""

    def _ranks(self, ratings: Set[float]) -> dict[float, int]:
        """For a page, the database counts those in each band between two of its ratings.

        That is one pass through the index. In any order but by rating, reading the ratings above a
        page would be reading nearly all. Django has no way to join a table of values.
        """
        if len(ratings) > _MOST_BANDS:
            return super()._ranks(ratings)
        falling = sorted(ratings, reverse=True)
        bands = list(zip(falling, [sys.float_info.max, *falling], strict=False))
        band = "(CAST(%s AS double precision), CAST(%s AS double precision))"
        listed_sql, values = self.rows.order_by().values("rating").query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT (SELECT COUNT(*) FROM ({listed_sql}) AS listed"
                " WHERE rating > column1 AND rating <= column2)"
                f" FROM (VALUES {', '.join([band] * len(bands))}) AS bands ORDER BY column1 DESC",
                [*values, *chain(*bands)],
            )
            above = accumulate(count for (count,) in cursor.fetchall())
        return {rating: count + 1 for rating, count in zip(falling, above, strict=True)}
