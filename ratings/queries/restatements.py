"""The recalculations that altered past ratings: a pool's, and those that reached one player."""

from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Round

from federation.models import Change, Player, Pool
from ratings.models import Restatement, Run, pool_decimals

MOST_CAUSES = 10
MOST_OF_A_PLAYER = 50


def _noticeable(pool: Pool) -> QuerySet[Restatement]:
    """A pool's restatements, but for those whose change would be shown as zero."""
    decimals = pool_decimals(pool)
    was, now = (Round(Coalesce(end, 0.0), decimals) for end in ("before", "after"))
    return Restatement.objects.filter(run__pool=pool).alias(was=was).exclude(was=now)


def restatements_of(player: Player, pool: Pool) -> list[Restatement]:
    """A player's restatements in a pool, the latest first."""
    if not player.restatements.exists():  # Most have none, and this is far quicker to ask.
        return []
    found = _noticeable(pool).filter(player=player).select_related("run", "cause__player")
    return list(found[:MOST_OF_A_PLAYER])


def players_passed_through(restatements: Sequence[Restatement]) -> dict[int, Player]:
    """By id, the players through whom these restatements came."""
    return Player.objects.in_bulk({pk for each in restatements for pk in each.through})


def runs_that_restated(pool: Pool) -> QuerySet[Run]:
    """The runs that altered past ratings, the latest first, each with its count of `players`."""
    own = _noticeable(pool).filter(run=OuterRef("pk")).order_by().values("run")
    players = Subquery(own.annotate(n=Count("pk")).values("n"))
    restating = pool.runs.filter(Exists(_noticeable(pool).filter(run=OuterRef("pk"))))
    return restating.annotate(players=players).order_by("-id")


def causes_of(pool: Pool, runs: Sequence[Run]) -> dict[Run, list[Change]]:
    """For each run, the first of its changes that altered anyone's past."""
    blamed = _noticeable(pool).filter(run__in=runs).values("cause")
    changes = list(Change.objects.filter(pk__in=blamed).select_related("player"))

    def own(run: Run) -> list[Change]:
        return [
            each for each in changes if run.from_version < (each.version or 0) <= run.to_version
        ]

    return {run: own(run)[:MOST_CAUSES] for run in runs}
