"""Making the followers due whose players have been in a run's new results."""

from django.utils import timezone

from federation.database import chunks, snapshot, writing
from federation.models import Change, Player, Pool
from ratings.models import Follow, Outbox
from tournaments.models import Entry

_BRINGING_RESULTS = (Change.What.APPROVAL, Change.What.CORRECTION, Change.What.MOVE)


def mark_due(outbox: Outbox) -> None:
    """Read the log as far as it is rated. Whether there is any news is settled at the sending."""
    with snapshot():
        rated = {str(pk): to for pk, to in Pool.objects.values_list("pk", "rated_version")}
        if rated == outbox.versions:
            return
        players: set[int] = set()
        for pool, version in rated.items():
            players |= _players_between(int(pool), outbox.versions.get(pool, 0), version)
        idle = Follow.objects.confirmed().filter(due_at=None)
        followed = Player.objects.filter(pk__in=idle.values("player"))
        stirred = players.intersection(followed.values_list("pk", flat=True))
        for record in followed.exclude(merged_into=None).select_related("merged_into"):
            if record.survivor.pk in players:
                stirred.add(record.pk)
    with writing():
        for ids in chunks(stirred):
            idle.filter(player__in=ids).update(due_at=timezone.now())
        outbox.versions = rated
        outbox.save(update_fields=["versions"])


def _players_between(pool: int, since: int, until: int) -> set[int]:
    changes = Change.objects.filter(
        pool=pool, version__gt=since, version__lte=until, what__in=_BRINGING_RESULTS
    )
    entries = Entry.objects.filter(
        section__revision__tournament__in=changes.values("tournament_id")
    )
    return set(entries.order_by().values_list("player", flat=True).distinct())
