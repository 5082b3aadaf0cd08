"""The stored ratings, in bulk: reading states back, and writing only what differs."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import OuterRef, Q, Subquery

from federation.database import chunks, insert_rows
from federation.models import Player, Pool
from ratings.engine.replay import Row
from ratings.engine.systems import SYSTEMS
from ratings.models import HistoryRow, LiveRating

_COLUMNS = ("player_id", "day", "order", "section_id", "before", "after", "games", "state")


def latest_rows(pool: Pool, players: Iterable[int], among: Q) -> Iterator[HistoryRow]:
    """Each of these players' last history row among those that fit a condition."""
    rows = HistoryRow.objects.filter(among, pool=pool, player=OuterRef("pk"))
    latest = Subquery(rows.order_by("-day", "-order").values("pk")[:1])
    for ids in chunks(players):
        of_players = Player.objects.filter(pk__in=ids).annotate(row=latest).values("row")
        yield from HistoryRow.objects.filter(pk__in=of_players)


def states_before(
    pool: Pool, players: Iterable[int], day: dt.date, order: int = 0
) -> dict[int, Any]:
    if day == dt.date.min:
        return {}
    state_type = SYSTEMS[pool.system].state_type
    earlier = Q(day__lte=day) & ~Q(day=day, order__gte=order)
    return {row.player_id: state_type(*row.state) for row in latest_rows(pool, players, earlier)}


StoredRows = dict[tuple[Any, ...], tuple[Any, ...]]


def stored_rows(pool: Pool, since: dt.date) -> StoredRows:
    """By player, day and order: the row's id and then its values."""
    rows = HistoryRow.objects.filter(pool=pool, day__gte=since).values_list(*_COLUMNS, "pk")
    return {row[:3]: (row[-1], *row[3:-1]) for row in rows.iterator(10_000)}


@dataclass
class Update:
    """What it takes to turn the stored rows into the replayed ones."""

    stale: list[int] = field(default_factory=list)
    fresh: list[Row] = field(default_factory=list)
    players: set[int] = field(default_factory=set)


def compare(stored: StoredRows, rows: Iterable[Row]) -> Update:
    update = Update()
    left = dict(stored)
    for row in rows:
        values = (row.section, row.before, row.after, row.state.games, list(row.state))
        if (old := left.get(row[:3])) and old[1:] == values:
            del left[row[:3]]
        else:
            update.fresh.append(row)
    update.stale = [values[0] for values in left.values()]
    update.players = {key[0] for key in left} | {row.player for row in update.fresh}
    return update


def store(pool: Pool, update: Update, *, everyone: bool) -> int:
    """Write an update, and say how many live ratings it moved. The caller holds a transaction."""
    for ids in chunks(update.stale):
        HistoryRow.objects.filter(pk__in=ids).delete()
    insert_rows(
        HistoryRow,
        ("pool_id", *_COLUMNS),
        (
            (pool.pk, row.player, str(row.day), *row[2:6], row.state.games, json.dumps(row.state))
            for row in update.fresh
        ),
    )
    players = Player.objects.values_list("pk", flat=True) if everyone else update.players
    return sum(_refresh_live(pool, ids) for ids in chunks(list(players)))


def _refresh_live(pool: Pool, players: list[int]) -> int:
    old = pool.live_ratings.filter(player__in=players)
    was = dict(old.values_list("player", "rating"))
    played = {row.player_id: row for row in latest_rows(pool, players, Q(section__isnull=False))}
    new = [
        LiveRating(
            pool=pool,
            player_id=row.player_id,
            rating=row.after,
            games=row.games,
            last_played=last.day if (last := played.get(row.player_id)) else None,
            last_change=row.change,
        )
        for row in latest_rows(pool, players, Q())
    ]
    old.delete()
    LiveRating.objects.bulk_create(new)
    now = {each.player_id: each.rating for each in new}
    return sum(was.get(player) != now.get(player) for player in players)
