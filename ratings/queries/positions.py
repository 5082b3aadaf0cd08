"""Where one player stands in a pool, as their page and the API show it."""

from dataclasses import dataclass

from django.db.models import Case, Q, QuerySet, When

from federation.models import Player, Pool
from ratings.engine.replay import ReplayRow
from ratings.lists.deviations import deviations
from ratings.lists.listing import listed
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
    games = dict(player.live_ratings.values_list("pool", "games"))
    return max(pools, key=lambda pool: games.get(pool.pk, -1))


def main_ratings(players: list[Player]) -> dict[int, LiveRating]:
    """By player, the live rating that their page opens with."""
    live = LiveRating.objects.filter(player__in=players).select_related("pool")
    return {each.player_id: each for each in live.order_by("games", "-pool_id")}


def _official_rows(player: Player) -> QuerySet[ListRow]:
    in_force = OfficialList.objects.in_force()
    return ListRow.objects.filter(player__in=player.with_merged(), of__in=in_force)


def position_of(player: Player, pool: Pool) -> Position:
    rows = _official_rows(player).filter(of__pool=pool).select_related("of__pool", "player")
    own_first = Case(When(player=player, then=0), default=1)
    official = list(rows.order_by("-of__cut_off", own_first, "-rating"))
    last = player.history.filter(pool=pool).order_by("day", "order").last()
    position = Position(live_rows(pool, [player.pk]).get(player.pk), last, official)
    if live := position.live:
        position.deviation = deviations(pool)(live.state)
        on_list = listed(pool)
        if on_list.filter(player=player).exists():
            position.rank = on_list.filter(rating__gt=live.after).count() + 1
            position.listed = on_list.count()
    return position
