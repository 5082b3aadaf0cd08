"""The stored ratings, in bulk: reading them back as the engine's rows, and writing what differs."""

import datetime as dt
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from federation.database import chunks, insert_rows
from federation.models import Player, Pool
from ratings.engine.replay import Row
from ratings.engine.systems import SYSTEMS
from ratings.models import HistoryRow, LiveRating

_COLUMNS = ("player_id", "day", "order", "section_id", "before", "after", "played", "state")


def _as_rows(pool: Pool, rows: QuerySet[HistoryRow]) -> Iterator[tuple[int, Row]]:
    state: Callable[..., Any] = SYSTEMS[pool.system].state_type
    values: Any
    for values in rows.values_list(*_COLUMNS, "pk").iterator(10_000):
        yield values[8], Row._make((*values[:7], state(*values[7])))


def latest_rows(pool: Pool, players: Iterable[int], among: Q) -> dict[int, Row]:
    """Each of these players' last row among those that fit a condition."""
    rows = HistoryRow.objects.filter(among, pool=pool, player=OuterRef("pk"))
    latest = Subquery(rows.order_by("-day", "-order").values("pk")[:1])
    found = {}
    for ids in chunks(players):
        of_players = Player.objects.filter(pk__in=ids).annotate(row=latest).values("row")
        for _pk, row in _as_rows(pool, HistoryRow.objects.filter(pk__in=of_players)):
            found[row.player] = row
    return found


def rows_before(pool: Pool, players: Iterable[int], day: dt.date, order: int = 0) -> dict[int, Row]:
    if day == dt.date.min:
        return {}
    return latest_rows(pool, set(players), Q(day__lte=day) & ~Q(day=day, order__gte=order))


def live_rows(pool: Pool, players: Iterable[int] | None = None) -> dict[int, Row]:
    """Where each rated player stands."""
    state: Callable[..., Any] = SYSTEMS[pool.system].state_type
    live = (
        pool.live_ratings.all() if players is None else pool.live_ratings.filter(player__in=players)
    )
    return {
        player: Row(player, day, 0, None, before, rating, played, state(*values))
        for player, day, before, rating, played, values in live.values_list(
            "player", "day", "before", "rating", "played", "state"
        )
    }


def stored_rows(pool: Pool, since: dt.date) -> dict[int, Row]:
    """By their ids."""
    return dict(_as_rows(pool, HistoryRow.objects.filter(pool=pool, day__gte=since)))


@dataclass
class Update:
    """What it takes to turn the stored rows into the replayed ones."""

    stale: list[int] = field(default_factory=list)
    fresh: list[Row] = field(default_factory=list)
    players: set[int] = field(default_factory=set)


def compare(stored: dict[int, Row], rows: Iterable[Row]) -> Update:
    update = Update()
    left = {row[:3]: pk for pk, row in stored.items()}
    for row in rows:
        if stored.get(left.get(row[:3], 0)) == row:
            del left[row[:3]]
        else:
            update.fresh.append(row)
    update.stale = list(left.values())
    update.players = {key[0] for key in left} | {row.player for row in update.fresh}
    return update


def store(pool: Pool, update: Update, *, everyone: bool) -> int:
    """Write an update, and say how many live ratings it moved. The caller holds a transaction."""
    for ids in chunks(update.stale):
        HistoryRow.objects.filter(pk__in=ids).delete()
    insert_rows(
        HistoryRow,
        ("pool_id", "order", "section_id", "after", *_SHARED),
        ((pool.pk, row.order, row.section, row.after, *_shared(row)) for row in update.fresh),
    )
    players = Player.objects.values_list("pk", flat=True) if everyone else update.players
    return sum(_refresh_live(pool, ids) for ids in chunks(list(players)))


_SHARED = ("player_id", "day", "before", "played", "games", "state")


def _shared(row: Row) -> tuple[object, ...]:
    played = row.played and str(row.played)
    return row.player, str(row.day), row.before, played, row.state.games, json.dumps(row.state)


def _refresh_live(pool: Pool, players: list[int]) -> int:
    old = pool.live_ratings.filter(player__in=players)
    was = dict(old.values_list("player", "rating"))
    rows = [row for row in latest_rows(pool, players, Q()).values() if row.after is not None]
    old.delete()
    insert_rows(
        LiveRating, ("pool_id", "rating", *_SHARED), ((pool.pk, r.after, *_shared(r)) for r in rows)
    )
    now = {row.player: row.after for row in rows}
    return sum(was.get(player) != now.get(player) for player in players)
