"""The lists that come from a replay, and so are held in memory."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from federation.models import Player, Pool
from ratings.engine.listing import Listed, make_list
from ratings.engine.replay import ReplayRow
from ratings.lists.columns import FILTERED, CellSource, ListContext, sources_for
from ratings.lists.lines import Filter, Lines, ListLine, is_blank, values_in
from ratings.lists.listing import listing_of
from ratings.previews.projection import Alteration, project


def lines_as_of(pool: Pool, day: dt.date) -> Lines:
    """The live list from all that had ended by that day, as the results stand now."""
    latest = project(Alteration(pool, until=day)).latest
    listed = make_list(latest.values(), listing_of(pool, day))
    sources = sources_for(ListContext(pool, day))
    return MemoryLines(make_lines(listed, latest, sources), sources)


def make_lines(
    listed: Iterable[Listed], latest: Mapping[int, ReplayRow], sources: Mapping[str, CellSource]
) -> list[ListLine]:
    """A line for each listed player, by rank and then by name."""
    ranks = {each.player: each.rank for each in listed}
    paths = [each.lookup for each in sources.values() if each.lookup.startswith("player__")]
    players = Player.objects.values_list(
        "pk", "public_id", *(path.removeprefix("player__") for path in paths)
    )
    lines = []
    for pk, public_id, *details in players:
        if pk in ranks:
            stored = _as_live_rating(latest[pk]) | dict(zip(paths, details, strict=True))
            cells = {name: each.value(stored[each.lookup]) for name, each in sources.items()}
            lines.append(ListLine(player=pk, public_id=public_id, rank=ranks[pk], **cells))
    return sorted(lines, key=lambda line: line.rank)


def _as_live_rating(row: ReplayRow) -> dict[str, Any]:
    """The row under the names that a column's source uses."""
    return row._asdict() | {"rating": row.after, "games": row.state.games, "change": row.change}


class MemoryLines(Lines):
    def __init__(self, lines: list[ListLine], columns: Collection[str]) -> None:
        super().__init__(columns)
        self.lines = lines

    @cached_property
    def choices(self) -> dict[str, set[Any]]:
        found: dict[str, set[Any]] = {column.name: set() for column in FILTERED}
        for line in self.lines:
            for name, values in found.items():
                values.update(values_in(getattr(line, name)))
        return found

    @property
    def _count(self) -> int:
        return len(self.lines)

    def _has_value(self, name: str) -> bool:
        return not all(is_blank(getattr(line, name)) for line in self.lines)

    def _ratings_above(self, rating: float) -> Iterable[float]:
        return (line.rating for line in self.lines if line.rating > rating)

    def _cells(self, name: str) -> Iterable[tuple[int, Any]]:
        cells = [(line.player, getattr(line, name)) for line in self.lines]
        return sorted(cells) if name == "name" else cells

    def _between(self, part: slice) -> list[ListLine]:
        return self.lines[part]

    def _of(self, players: list[int]) -> list[ListLine]:
        by_player = {line.player: line for line in self.lines}
        return [by_player[player] for player in players]

    def _only(self, wanted: Filter) -> Lines:
        lines = self.lines
        for name, value in wanted.chosen.items():
            lines = [line for line in lines if value in values_in(getattr(line, name))]
        if since := wanted.played_since:
            lines = [line for line in lines if line.played and line.played >= since]
        return MemoryLines(lines, self.columns)
