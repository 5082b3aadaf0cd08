"""The games that players have played lately, for pools that list by them.

`engine.listing.games_since` counts the same games in a history.
"""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from django.db.models import F
from django.db.models.functions import Coalesce

from federation.bulk_writes import update_rows
from federation.database import chunks
from federation.models import Federation, Pool
from ratings.engine.listing import months_before
from ratings.models import LiveRating
from ratings.runs.store import require_pool_lock
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry
from tournaments.schedule import BEGINNING, rated_rows, slot_in

_FEW_PLAYERS = 100
"""Up to this many are looked up one by one. For more, it is quicker to go by the days."""


def count_games(
    pool: Pool, players: Collection[int], since: dt.date, rated: tuple[dt.date, dt.date]
) -> Counter[int]:
    """These players' rated games in sections that ended on or after a day.

    Only the sections count that the pool rates from the first day of `rated` and before the second.
    """
    until = rated[1] if pool.order == Pool.Order.LAST_DAY else dt.date.max
    counts: Counter[int] = Counter()
    for player, _last_day, day, games in _entries(pool, players, since, until):
        if rated[0] <= day < rated[1]:
            counts[player] += games
    return counts


def recent_from(pool: Pool, players: Iterable[int]) -> dict[int, dt.date]:
    """What `LiveRating.recent_from` is to be for these players, if the pool lists by it."""
    if not (pool.recent_games and pool.recent_months):
        return {}
    days = dict.fromkeys(players, dt.date.min)
    since = months_before(Federation.today(), pool.recent_months)
    counts: Counter[int] = Counter()
    latest_first = sorted(_entries(pool, days, since), key=attrgetter("last_day"), reverse=True)
    for player, last_day, _day, games in latest_first:
        if counts[player] < pool.recent_games <= counts[player] + games:
            days[player] = last_day
        counts[player] += games
    return days


def store_recent_from(pool: Pool, days: Mapping[int, dt.date]) -> None:
    require_pool_lock(pool)
    for players in chunks(days):
        stored = pool.live_ratings.filter(player__in=players)
        rows = []
        for pk, player, day in stored.values_list("pk", "player", "recent_from"):
            if day != days[player]:
                rows.append(LiveRating(pk=pk, recent_from=days[player]))
        update_rows(rows, ["recent_from"])


class _Played(NamedTuple):
    """An entry's rated games."""

    player: int
    last_day: dt.date
    day: dt.date
    """The day that the pool orders its section by."""
    games: int


def _entries(
    pool: Pool, players: Collection[int], since: dt.date, until: dt.date = dt.date.max
) -> Iterator[_Played]:
    """These players' entries in the sections that ended between two days."""
    if len(players) <= _FEW_PLAYERS:
        order = "start_date" if pool.order == Pool.Order.FIRST_DAY else "date"
        last_day = Coalesce("section__date", "section__revision__date")
        day = Coalesce("section__date", f"section__revision__{order}", "section__revision__date")
        own = Entry.objects.filter(
            IS_RATED, player__in=players, section__revision__tournament__pool=pool
        )
        ended = own.annotate(last_day=last_day).filter(last_day__range=(since, until)).order_by()
        games = F("won") + F("drawn") + F("lost")
        yield from map(_Played._make, ended.values_list("player", "last_day", day, games))
        return
    columns = "e.player_id, e.won + e.drawn + e.lost"
    join = "JOIN tournaments_entry e ON e.section_id = s.id"
    days = "?"
    for row in rated_rows(pool, BEGINNING, until, columns, join, ended_since=since):
        moment, _place, _position, player, count = row
        if not moment.startswith(days):
            days, slot = moment[:20], slot_in(row)
            both = slot.last_day, slot.day
        if player in players:
            yield _Played(player, *both, count)
