"""The recalculations that altered past ratings: a pool's, and those that reached one player."""

from collections.abc import Sequence

from django.db.models import Count, QuerySet

from federation.models import Change, Player, Pool
from ratings.models import Restatement, Run

MOST_CAUSES = 10
MOST_OF_A_PLAYER = 50


def restatements_of(player: Player, pool: Pool) -> list[Restatement]:
    """A player's restatements in a pool, the latest first."""
    found = player.restatements.filter(run__pool=pool).select_related("run", "cause__player")
    return list(found[:MOST_OF_A_PLAYER])


def players_passed_through(restatements: Sequence[Restatement]) -> dict[int, Player]:
    """By id, the players through whom these restatements came."""
    return Player.objects.in_bulk({pk for each in restatements for pk in each.through})


def runs_that_restated(pool: Pool) -> QuerySet[Run]:
    """The runs that altered past ratings, the latest first, each with its count of `players`."""
    return pool.runs.annotate(players=Count("restatements")).filter(players__gt=0).order_by("-id")


def causes_of(pool: Pool, runs: Sequence[Run]) -> dict[Run, list[Change]]:
    """For each run, the first of its changes that altered anyone's past."""
    blamed = Restatement.objects.filter(run__in=runs).values("cause")
    changes = list(pool.changes.filter(pk__in=blamed).select_related("player"))

    def own(run: Run) -> list[Change]:
        return [
            each for each in changes if run.from_version < (each.version or 0) <= run.to_version
        ]

    return {run: own(run)[:MOST_CAUSES] for run in runs}
