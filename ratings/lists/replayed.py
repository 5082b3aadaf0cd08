"""The lists that come from a replay, and so are held in memory."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any

from django.db.models import F

from federation.models import Player, Pool
from ratings.engine.listing import Listed
from ratings.engine.replay import ReplayRow
from ratings.lists.columns import BY_NAME, FILTERED, CellSource, ListContext, sources_for
from ratings.lists.lines import Filter, Lines, ListLine, is_blank, lines_from, values_in
from ratings.lists.listing import list_after, listing_of
from ratings.previews.projection import Alteration, Ends, project

_IN_A_ROW = {"rating": "after", "games": "state.games"}
"""What a `ReplayRow` has under another name than a column's source."""


def lines_as_of(pool: Pool, day: dt.date) -> Lines:
    """The live list from all that had ended by that day, as the results stand now."""
    projection = project(Alteration(pool, until=day))
    latest = projection.latest
    listed = list_after(pool, Ends(latest, projection.replayed), listing_of(pool, day))
    sources = sources_for(ListContext(pool, day))
    return MemoryLines(make_lines(listed, latest, sources), sources)


def make_lines(
    listed: Iterable[Listed], latest: Mapping[int, ReplayRow], sources: Mapping[str, CellSource]
) -> list[ListLine]:
    """A line for each listed player, by rank and then by name."""
    ranks = {each.player: each.rank for each in listed}
    paths = [each.lookup for name, each in sources.items() if BY_NAME[name].is_personal]
    own = (path.removeprefix("player__") if isinstance(path, str) else path for path in paths)
    players = Player.objects.annotate(player=F("pk")).values_list("pk", "public_id", *own)
    found = sorted((each for each in players if each[0] in ranks), key=lambda each: ranks[each[0]])
    # A column at a time, which is faster than a line at a time.
    pks, public_ids, *details = (list(map(itemgetter(n), found)) for n in range(len(paths) + 2))
    rows, stored = [latest[pk] for pk in pks], dict(zip(paths, details, strict=True))
    columns = {"player": pks, "public_id": public_ids, "rank": [ranks[pk] for pk in pks]}
    for name, (lookup, convert) in sources.items():
        if lookup not in stored:
            stored[lookup] = list(map(attrgetter(_IN_A_ROW.get(lookup, lookup)), rows))
        columns[name] = list(map(convert, stored[lookup])) if convert else stored[lookup]
    return lines_from(columns)


class MemoryLines(Lines):
    def __init__(self, lines: list[ListLine], columns: Collection[str]) -> None:
        super().__init__(columns)
        self.lines = lines

    @cached_property
    def choices(self) -> dict[str, set[Any]]:
        found: dict[str, set[Any]] = {column.name: set() for column in FILTERED}
        for name, values in found.items():
            cells = filter(None, map(attrgetter(name), self.lines))
            is_list = BY_NAME[name].type == list[str]
            values.update(chain.from_iterable(cells) if is_list else map(str, cells))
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
