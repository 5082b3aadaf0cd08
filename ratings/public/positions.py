"""Where one player stands in a pool, as their page and the API show it."""

from dataclasses import dataclass

from federation.models import Player, Pool
from ratings.engine.replay import Row
from ratings.lists.stored import listed
from ratings.models import ListRow, OfficialList
from ratings.outputs import live_rows
from ratings.previews.projection import deviations


@dataclass
class Position:
    live: Row | None
    official_rows: list[ListRow]
    """From the lists in force, the latest first."""
    deviation: float | None = None
    rank: int | None = None
    listed: int = 0
    """How many the live list has, if the player is on it."""


def pools_of(player: Player) -> list[Pool]:
    return list(Pool.objects.filter(pk__in=player.history.values("pool")))


def position_of(player: Player, pool: Pool) -> Position:
    in_force = OfficialList.objects.in_force().filter(pool=pool)
    rows = ListRow.objects.filter(player__in=player.with_merged(), of__in=in_force)
    official = list(rows.select_related("of__pool").order_by("-of__cut_off", "-rating"))
    position = Position(live_rows(pool, [player.pk]).get(player.pk), official)
    if live := position.live:
        position.deviation = deviations(pool)(live.state)
        on_list = listed(pool)
        if on_list.filter(player=player).exists():
            position.rank = on_list.filter(rating__gt=live.after).count() + 1
            position.listed = on_list.count()
    return position
