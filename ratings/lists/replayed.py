"""The live list as of a day, which is replayed and so is held in memory."""

import datetime as dt
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from federation.models import Player, Pool
from ratings.engine.listing import make_list
from ratings.lists.age_groups import AgeGroups
from ratings.lists.deviations import deviations
from ratings.lists.lines import Filter, Lines, ListLine
from ratings.lists.listing import listing_of
from ratings.previews.projection import Alteration, project


def lines_as_of(pool: Pool, day: dt.date) -> Lines:
    """From all that had ended by that day, as the results stand now."""
    groups, deviation = AgeGroups(pool), deviations(pool, day)
    latest = project(Alteration(pool, until=day)).latest
    details = Player.objects.values_list(
        "pk", "public_id", "name", "club__name", "country", "birth_year"
    )
    players = {row[0]: row for row in details if row[0] in latest}
    lines = []
    for each in make_list(map(latest.__getitem__, players), listing_of(pool, day)):
        (pk, id, name, club, country, born), row = players[each.player], latest[each.player]
        figures = each.rating, each.games, row.played, row.change, deviation(row.state)
        lines.append(ListLine(pk, id, name, club, country, *figures, age_groups=groups.of(born)))
    return _MemoryLines(lines)


class _MemoryLines(Lines):
    def __init__(self, lines: list[ListLine]) -> None:
        super().__init__()
        self.lines = lines

    def has(self, field: str) -> bool:
        return any(getattr(line, field) is not None for line in self.lines)

    @cached_property
    def choices(self) -> dict[str, set[str]]:
        return {
            "club": {line.club for line in self.lines if line.club},
            "country": {line.country for line in self.lines if line.country},
            "age_group": {name for line in self.lines for name in line.age_groups},
        }

    @property
    def _count(self) -> int:
        return len(self.lines)

    def _ratings_above(self, rating: float) -> Iterable[float]:
        return (line.rating for line in self.lines if line.rating > rating)

    def _column(self, field: str) -> Iterable[tuple[int, Any]]:
        return ((line.player, getattr(line, field)) for line in self.lines)

    def _between(self, part: slice) -> list[ListLine]:
        return self.lines[part]

    def _of(self, players: list[int]) -> list[ListLine]:
        by_player = {line.player: line for line in self.lines}
        return [by_player[player] for player in players]

    def _only(self, wanted: Filter) -> Lines:
        return _MemoryLines(
            [
                line
                for line in self.lines
                if wanted.club in ("", line.club)
                and wanted.country in ("", line.country)
                and wanted.age_group in ("", *line.age_groups)
                and (line.played or dt.date.min) >= (wanted.played_since or dt.date.min)
            ]
        )
