"""The games that players have played lately, for pools that list by them.

`engine.listing.games_since` counts the same games in a history.
"""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from federation.database import chunks, update_rows
from federation.models import Federation, Pool
from ratings.engine.listing import months_before
from ratings.models import LiveRating
from ratings.runs.store import require_pool_lock
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry

_FEW_PLAYERS = 100
"""Up to this many are looked up one by one. For more, it is quicker to go by the days."""


def count_games(
    pool: Pool, players: Collection[int], since: dt.date, rated: tuple[dt.date, dt.date]
) -> Counter[int]:
    """These players' rated games in sections that ended on or after a day.

    Only the sections count that the pool rates from the first day of `rated` and before the second.
    """
    order = "start_date" if pool.order == Pool.Order.FIRST_DAY else "date"
    counts: Counter[int] = Counter()
    for player, day, games in _entries(pool, players, since, order):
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
    for player, day, games in sorted(_entries(pool, days, since, "date"), reverse=True):
        if counts[player] < pool.recent_games <= counts[player] + games:
            days[player] = day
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


def _entries(
    pool: Pool, players: Collection[int], since: dt.date, dated_by: str
) -> Iterator[tuple[int, dt.date, int]]:
    """A player, a day and a count of games, for each entry in a section that ended since a day."""
    entries = Entry.objects.filter(IS_RATED, section__revision__tournament__pool=pool).order_by()
    if len(players) <= _FEW_PLAYERS:
        entries = entries.filter(player__in=players)
    day = Coalesce("section__date", f"section__revision__{dated_by}", "section__revision__date")
    rows = entries.values_list("player", day, F("won") + F("drawn") + F("lost"))
    own_day = Q(section__date__gte=since)
    events_day = Q(section__date=None, section__revision__date__gte=since)
    for ended in (own_day, events_day):  # Apart, so that each can use its index.
        yield from (row for row in rows.filter(ended).iterator(10_000) if row[0] in players)
