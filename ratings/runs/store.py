"""The stored ratings, in bulk: reading them back as the engine's rows, and writing what differs."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import IntegerField, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast
from pydantic_core import from_json, to_json

from federation.bulk_writes import analyse_on_commit, insert_rows
from federation.database import chunks, lock, require_lock
from federation.indexes import indexed_afterwards
from federation.models import Player, Pool
from ratings.engine.replay import ReplayRow
from ratings.engine.systems import SYSTEMS
from ratings.models import HistoryRow, LiveRating

_MANY = 10_000
_WRITTEN = ("pool_id", "player_id", "day", "before", "played", "games", "state")
_games = attrgetter("games")


def pool_lock_name(pool_id: int) -> str:
    return f"pool-{pool_id}"


def pool_lock(pool: Pool, *, wait: bool = True) -> AbstractContextManager[None]:
    """The lock that whoever writes a pool's ratings must hold."""
    return lock(pool_lock_name(pool.pk), wait=wait)


def require_pool_lock(pool: Pool) -> None:
    require_lock(pool_lock_name(pool.pk))


def _read(pool: Pool, rows: QuerySet[Any], *columns: Any) -> Iterator[tuple[int, ReplayRow]]:
    """Each row with its id. `columns` give its order, its section and the rating after it.

    Days and states are read as text, which is several times faster.
    """
    state_type, new = SYSTEMS[pool.system].state_type, tuple.__new__
    day_of = cache(lambda text: text and dt.date.fromisoformat(text))
    texts = (Cast(name, TextField()) for name in ("day", "played", "state"))
    found = rows.values_list("pk", "player", "before", *columns, *texts)
    for pk, player, before, order, section, after, day, played, json in found.iterator(10_000):
        state = state_type(*from_json(json))
        row = player, day_of(day), order, section, before, after, day_of(played), state
        yield pk, new(ReplayRow, row)


def _as_rows(pool: Pool, rows: QuerySet[HistoryRow]) -> Iterator[tuple[int, ReplayRow]]:
    return _read(pool, rows, "order", "section", "after")


def latest_rows(pool: Pool, players: Iterable[int], among: Q) -> dict[int, ReplayRow]:
    """Each of these players' last row among those that fit a condition."""
    rows = HistoryRow.objects.filter(among, pool=pool, player=OuterRef("pk"))
    latest = Subquery(rows.order_by("-day", "-order").values("pk")[:1])
    found = {}
    for ids in chunks(players):
        # In two queries, since PostgreSQL can plan a joined one ruinously.
        pks = list(Player.objects.filter(pk__in=ids).order_by().values_list(latest, flat=True))
        for _pk, row in _as_rows(pool, HistoryRow.objects.filter(pk__in=pks)):
            found[row.player] = row
    return found


def rows_before(
    pool: Pool, players: Iterable[int], day: dt.date, order: int = 0
) -> dict[int, ReplayRow]:
    if day == dt.date.min:
        return {}
    return latest_rows(pool, set(players), Q(day__lte=day) & ~Q(day=day, order__gte=order))


def live_rows(pool: Pool, players: Iterable[int] | None = None) -> dict[int, ReplayRow]:
    """Where each rated player stands."""
    live = (
        pool.live_ratings.all() if players is None else pool.live_ratings.filter(player__in=players)
    )
    rows = _read(pool, live, Value(0), Value(None, IntegerField()), "rating")
    return {row.player: row for _pk, row in rows}


def stored_rows(pool: Pool, day: dt.date, order: int = 0) -> dict[int, ReplayRow]:
    """A pool's history rows from a step of a day on, by their ids."""
    rows = HistoryRow.objects.filter(pool=pool, day__gte=day).exclude(day=day, order__lt=order)
    return dict(_as_rows(pool, rows))


@dataclass
class Update:
    """What it takes to turn the stored rows into the replayed ones."""

    stale: list[int]
    fresh: list[ReplayRow]
    players: set[int]
    latest: dict[int, ReplayRow]
    """Where each of those players then stands, unless they have no row left."""


def compare(
    stored: dict[int, ReplayRow], rows: list[ReplayRow], earlier: Mapping[int, ReplayRow]
) -> Update:
    last = {row.player: row for row in rows}
    if not stored:
        return Update([], rows, {*last}, {**earlier, **last})
    left = {row[:3]: pk for pk, row in stored.items()}
    fresh = []
    for row in rows:
        if stored.get(left.get(row[:3], 0)) == row:
            del left[row[:3]]
        else:
            fresh.append(row)
    players = {key[0] for key in left} | {row.player for row in fresh}
    return Update([*left.values()], fresh, players, {**earlier, **last})


@transaction.atomic
def store_update(pool: Pool, update: Update, *, everyone: bool) -> int:
    """Write an update, and say how many live ratings it moved.

    With `everyone`, it is of a whole replay, and every live rating is written afresh.
    """
    require_pool_lock(pool)
    for ids in chunks(update.stale):
        HistoryRow.objects.filter(pk__in=ids).delete()
    is_bulk = len(update.fresh) > _MANY
    with indexed_afterwards(HistoryRow, len(update.fresh)) if is_bulk else nullcontext():
        columns = *_WRITTEN, "after", "order", "section_id"
        insert_rows(HistoryRow, columns, _values(pool, update.fresh))
    if is_bulk:
        analyse_on_commit(HistoryRow, LiveRating)
    live, latest = pool.live_ratings.all(), update.latest
    if everyone:
        return _refresh_live(pool, live, latest.values())
    moved = 0
    for ids in chunks(update.players):
        rows = [latest[player] for player in ids if player in latest]
        moved += _refresh_live(pool, live.filter(player__in=ids), rows)
    return moved


def _values(pool: Pool, rows: Iterable[ReplayRow]) -> Iterator[tuple[object, ...]]:
    """Each row as the database takes it: `_WRITTEN`, then the rating, the order and the section."""
    text = cache(lambda day: day and str(day))
    for some in chunks(rows, 500):  # Column by column, which takes no Python for each row.
        players, days, orders, sections, befores, afters, played, states = zip(*some, strict=True)
        jsons = map(bytes.decode, map(to_json, map(tuple, states)))  # Named tuples are far slower.
        written = players, map(text, days), befores, map(text, played), map(_games, states), jsons
        yield from zip(repeat(pool.pk), *written, afters, orders, sections)


def _refresh_live(pool: Pool, old: QuerySet[LiveRating], latest: Iterable[ReplayRow]) -> int:
    """Replace some live ratings by their players' last rows, and say how many moved."""
    was = dict(old.values_list("player", "rating"))
    old.delete()
    rows = [row for row in latest if row.after is not None]
    insert_rows(LiveRating, (*_WRITTEN, "rating"), (each[:-2] for each in _values(pool, rows)))
    now = {row.player: row.after for row in rows}
    return sum(was.get(player) != now.get(player) for player in {*was, *now})
