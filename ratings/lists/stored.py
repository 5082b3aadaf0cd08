"""The lists that the database filters and pages: the live one, and official ones."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F, OrderBy, Q, QuerySet

from federation.database import chunks
from federation.models import Pool
from ratings.engine.systems import SYSTEMS
from ratings.lists.age_groups import AgeGroups
from ratings.lists.deviations import deviations
from ratings.lists.lines import WORDS, Filter, Lines, ListLine
from ratings.lists.listing import listed
from ratings.models import OfficialList, traits_of


class _Source(NamedTuple):
    """Where a row has a field of a line, and what makes the stored value into that."""

    column: Any
    read: Callable[[Any], Any] | None = None


_SHARED = {name: _Source(name) for name in ("player", "rating", "games", "played")}
_SHARED["public_id"] = _Source("player__public_id")


def live_lines(pool: Pool) -> Lines:
    sources = _SHARED | {
        "name": _Source("player__name"),
        "club": _Source("player__club__name"),
        "country": _Source("player__country"),
        "change": _Source(F("rating") - F("before")),
    }
    if pool.age_groups:
        sources["age_groups"] = _Source("player__birth_year", AgeGroups(pool).of)
    if traits_of(pool).has_deviation:
        deviation, state = deviations(pool), SYSTEMS[pool.system].state_type
        sources["deviation"] = _Source("state", lambda values: deviation(state(*values)))
    return _StoredLines(listed(pool), sources)


def official_lines(official: OfficialList) -> Lines:
    sources = _SHARED | {name: _Source(name) for name in WORDS}
    sources["age_groups"] = _Source("age_groups", list)
    if official.previous_id:
        sources["change"] = _Source(F("rating") - F("previous_rating"))
        sources["climb"] = _Source(F("previous_rank") - F("rank"))
    if traits_of(official.pool).has_deviation:
        sources["deviation"] = _Source("deviation")
    return _StoredLines(official.rows.order_by("id"), sources)


class _StoredLines(Lines):
    def __init__(self, rows: QuerySet[Any], sources: Mapping[str, _Source]) -> None:
        super().__init__()
        self.rows, self.sources = rows, sources

    def has(self, field: str) -> bool:
        if field not in self.sources:
            return False
        return self._with_cell(field).filter(cell__isnull=False).exists()

    @cached_property
    def choices(self) -> dict[str, set[str]]:
        pairs = self._select("club", "country").order_by().distinct()
        return {
            "club": {club for club, _country in pairs if club},
            "country": {country for _club, country in pairs if country},
            "age_group": {name for _stored, names in self._age_groups for name in names},
        }

    @cached_property
    def _age_groups(self) -> list[tuple[Any, list[str]]]:
        """Each stored value that occurs, with the groups that it stands for."""
        if "age_groups" not in self.sources:
            return []
        stored = self._select("age_groups").order_by().distinct()
        return [(value, self._read("age_groups", value)) for (value,) in stored]

    def _sort(self, field: str, falling: bool) -> None:
        if field == "name":
            self.rows = self.rows.order_by("player_id")  # Far quicker to read, and few names tie.
        if field in WORDS or self.sources[field].read:
            super()._sort(field, falling)
        else:
            order = OrderBy(F("cell"), descending=falling, nulls_last=True)
            self.rows = self._with_cell(field).order_by(order, *self.rows.query.order_by)

    def _with_cell(self, field: str) -> QuerySet[Any]:
        column = self.sources[field].column
        rows: QuerySet[Any] = self.rows.alias(cell=F(column) if isinstance(column, str) else column)
        return rows

    @cached_property
    def _count(self) -> int:
        return self.rows.count()

    def _ratings_above(self, rating: float) -> Iterable[float]:
        return self.rows.filter(rating__gt=rating).order_by().values_list("rating", flat=True)

    def _column(self, field: str) -> Iterable[tuple[int, Any]]:
        cells, read = self._select("player", field), self.sources[field].read
        return ((player, read(value)) for player, value in cells) if read else cells

    def _between(self, part: slice) -> list[ListLine]:
        return list(map(self._line, self._select(*self.sources)[part]))

    def _of(self, players: list[int]) -> list[ListLine]:
        rows = self._select(*self.sources).order_by()
        lines = (self._line(row) for ids in chunks(players) for row in rows.filter(player__in=ids))
        by_player = {line.player: line for line in lines}
        return [by_player[player] for player in players]

    def _only(self, wanted: Filter) -> Lines:
        rows = self.rows
        for field, value in [("club", wanted.club), ("country", wanted.country)]:
            rows = rows.filter(**{self.sources[field].column: value}) if value else rows
        if wanted.age_group:
            fitting = [stored for stored, names in self._age_groups if wanted.age_group in names]
            column = self.sources["age_groups"].column
            rows = rows.filter(Q.create([(column, each) for each in fitting], Q.OR))
        if wanted.played_since:
            rows = rows.filter(played__gte=wanted.played_since)
        return _StoredLines(rows, self.sources)

    def _select(self, *fields: str) -> QuerySet[Any]:
        return self.rows.values_list(*(self.sources[field].column for field in fields))

    def _read(self, field: str, value: Any) -> Any:
        read = self.sources[field].read
        return read(value) if read else value

    def _line(self, row: tuple[Any, ...]) -> ListLine:
        cells = zip(self.sources, row, strict=True)
        return ListLine(**{field: self._read(field, value) for field, value in cells})
