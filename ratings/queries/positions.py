"""Where one player stands in a pool, as their page and the API show it."""

import datetime as dt
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from django.db.models import Case, Max, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from federation.models import Player, Pool
from ratings.engine.replay import ReplayRow
from ratings.lists.deviations import deviations
from ratings.lists.listing import Absence, absence_of, listed
from ratings.models import HistoryRow, ListRow, LiveRating, OfficialList
from ratings.runs.store import live_rows


@dataclass
class Position:
    live: ReplayRow | None
    last: HistoryRow | None
    """Where their history ends, rated or not."""
    official_rows: list[ListRow]
    """From the lists in force, the latest first. Their own comes before a merged record's."""
    deviation: float | None = None
    rank: int | None = None
    listed: int = 0
    """How many the live list has, if the player is on it."""
    provisional: bool | None = None
    absence: Absence | None = None
    """If they are rated and not on a list that goes by recent games or membership.

    Who is a guest or no member is only for staff to see."""


class MainRating(NamedTuple):
    pool: Pool
    live: float | None
    official: float | None
    cut_off: dt.date | None
    last_cut_off: dt.date | None
    """Of the pool's latest list, which the player need not be on."""


def pools_of(player: Player) -> list[Pool]:
    """The pools in which a player has a history, an official rating or a restatement."""
    return list(
        Pool.objects.filter(
            Q(pk__in=player.history.values("pool"))
            | Q(pk__in=_official_rows(player).values("of__pool"))
            | Q(pk__in=player.restatements.values("run__pool"))
        )
    )


def main_pool(player: Player, pools: list[Pool]) -> Pool:
    """The pool with most of a player's games."""
    if len(pools) == 1:
        return pools[0]
    games = dict(player.live_ratings.values_list("pool", "games"))
    return max(pools, key=lambda pool: games.get(pool.pk, -1))


def main_ratings(players: list[Player]) -> dict[int, MainRating]:
    """By player, the ratings that their page opens with."""
    lists = OfficialList.objects.published().order_by().values_list("pool")
    last = dict(lists.annotate(Max("cut_off")))
    official, main = _latest_official(players) if last else {}, {}
    for (player, pool), row in sorted(official.items(), key=lambda pair: -pair[0][1]):
        main[player] = MainRating(row.of.pool, None, row.rating, row.of.cut_off, last[pool])
    live = LiveRating.objects.filter(player__in=players).select_related("pool")
    for each in live.order_by("games", "-pool_id"):
        on_list = official.get((each.player_id, each.pool_id))
        rating, day = (on_list.rating, on_list.of.cut_off) if on_list else (None, None)
        main[each.player_id] = MainRating(
            each.pool, each.rating, rating, day, last.get(each.pool_id)
        )
    return main


def _latest_official(players: list[Player]) -> dict[tuple[int, int], ListRow]:
    """By player and pool, the row that `Position.official_rows` begins with."""
    survivors = {each.pk: each.pk for each in players}
    merged = dict(survivors)
    while merged := dict(
        Player.objects.filter(merged_into__in=merged).values_list("pk", "merged_into")
    ):
        survivors |= {pk: survivors[into] for pk, into in merged.items()}
    rows = _rows_in_force().filter(player__in=survivors)
    age = Window(RowNumber(), partition_by=["player", "of__pool"], order_by="-of__cut_off")
    latest = sorted(
        rows.annotate(age=age).filter(age=1).select_related("of__pool"),
        key=lambda row: (row.of.cut_off, survivors[row.player_id] == row.player_id, row.rating),
    )
    return {(survivors[row.player_id], row.of.pool_id): row for row in latest}


def _official_rows(player: Player) -> QuerySet[ListRow]:
    return _rows_in_force().filter(player__in=player.with_merged())


@cache  # The query, and never its rows.
def _rows_in_force() -> QuerySet[ListRow]:
    return ListRow.objects.filter(of__in=OfficialList.objects.in_force())


def position_of(player: Player, pool: Pool) -> Position:
    rows = _official_rows(player).filter(of__pool=pool).select_related("of__pool", "player")
    own_first = Case(When(player=player, then=0), default=1)
    official = list(rows.order_by("-of__cut_off", own_first, "-rating"))
    last = player.history.filter(pool=pool).order_by("day", "order").last()
    position = Position(live_rows(pool, [player.pk]).get(player.pk), last, official)
    if live := position.live:
        position.deviation = deviations(pool)(live.state)
        position.provisional = pool.is_provisional(live.state.games)
        on_list = listed(pool)
        if on_list.filter(player=player).exists():
            position.rank = on_list.filter(rating__gt=live.after).count() + 1
            position.listed = on_list.count()
        elif pool.recent_games or pool.members_only:
            position.absence = absence_of(pool, live)
    return position
