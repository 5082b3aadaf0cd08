"""Where one player stands in each series, for their page."""

from decimal import Decimal
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from federation.models import Player
from ratings.models import Series
from ratings.seasons.arithmetic import SeasonLine, rounded
from ratings.seasons.grid import SHOWN_DECIMALS
from ratings.seasons.tables import as_line, season_table
from tournaments.models import Entry

MOST_WORKED_OUT = 3
"""The tables that a visit to a player's page may have to work out."""


class PlayerSeason(NamedTuple):
    series: Series
    line: SeasonLine

    @property
    def total(self) -> Decimal:
        return rounded(self.line.total, SHOWN_DECIMALS)

    @property
    def qualifies(self) -> str | None:
        return self.line.qualifies(self.series.qualifying)


def seasons_of(player: Player, *, in_full: bool) -> tuple[list[PlayerSeason], bool]:
    """A player's lines, the latest first, and whether earlier series were left out.

    Frozen lines are only read. Of the other series that they played in, the latest are worked out.
    """
    frozen = player.frozen_lines.select_related("series")
    seasons = [PlayerSeason(each.series, as_line(each)) for each in frozen]
    running = _running(player)
    shown = running if in_full else running[:MOST_WORKED_OUT]
    for series in shown:
        lines = season_table(series).lines
        seasons += (PlayerSeason(series, each) for each in lines if each.player == player.pk)
    seasons.sort(key=lambda each: each.series.last_day, reverse=True)
    return seasons, len(shown) < len(running)


def _running(player: Player) -> list[Series]:
    running = Series.objects.filter(frozen_at=None)
    if not running.exists():
        return []
    entered = Entry.objects.filter(
        player=player, section__revision=OuterRef("events__tournament__current")
    )
    played = Q(Exists(entered)) | Q(events__in=player.placings.values("event"))
    open_to = Q(category=None) | Q(category__in=player.categories.values("category"))
    return list(running.filter(played, open_to).distinct())
