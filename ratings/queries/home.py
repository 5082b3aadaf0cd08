"""What the home page shows: each pool's leaders, the latest tournaments, and totals."""

import datetime as dt
from typing import NamedTuple

from django.db.models import Count

from federation.models import Pool
from ratings.lists.lines import ListLine
from ratings.lists.stored import live_lines
from ratings.models import LiveRating, OfficialList, Run
from ratings.queries.matches import MatchLine, match_lines, rated_matches
from ratings.queries.results import field_sizes
from ratings.visibility import public_tournaments
from tournaments.formats.records import Kind
from tournaments.models import Revision


class Leaders(NamedTuple):
    pool: Pool
    top: list[ListLine]
    official: OfficialList | None
    """The latest."""
    has_matches: bool


class Totals(NamedTuple):
    players: int
    tournaments: int
    matches: int
    updated: dt.datetime | None


def pool_leaders() -> list[Leaders]:
    """Each pool's best players: fewer of each where the pools take more than one row."""
    pools, lists = Pool.objects.all(), OfficialList.objects.in_force().select_related("pool")
    most = 10 if len(pools) <= 2 else 5
    return [
        Leaders(
            pool,
            live_lines(pool)[:most],
            lists.filter(pool=pool).first(),
            rated_matches(pool).exists(),
        )
        for pool in pools
    ]


def latest_tournaments(most: int) -> list[tuple[Revision, int | None]]:
    """The latest public tournaments, each with its number of players."""
    latest = list(public_tournaments()[:most])
    sizes = field_sizes(latest)
    return [(each, sizes.get(each.pk)) for each in latest]


def last_days_matches(pool: Pool, most: int) -> list[MatchLine]:
    """The latest matches of the last day on which a pool had any."""
    lines = match_lines(pool, list(rated_matches(pool).values_list("pk", flat=True)[:most]))
    return [line for line in lines if line.date == lines[0].date]


def totals() -> Totals:
    runs = Run.objects.filter(kind=Run.Kind.LIVE, state=Run.State.DONE).order_by("-id")
    return Totals(
        LiveRating.objects.aggregate(n=Count("player", distinct=True))["n"],
        Revision.objects.rated().filter(kind=Kind.TOURNAMENT).count(),
        rated_matches().count(),
        runs.values_list("finished_at", flat=True).first(),
    )
