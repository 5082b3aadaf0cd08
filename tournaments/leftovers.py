"""What a draft adds to the register of players, which leaves again with the draft."""

from collections.abc import Iterable

from federation.database import chunks, require_writing
from federation.models import Alias, Club, OutsideId, Player
from tournaments.models import Batch, Entry, Revision


def confirm_players(revisions: Iterable[Revision]) -> None:
    """Make the players of approved revisions the register's own."""
    entered = Entry.objects.filter(section__revision__in=revisions).values("player")
    Player.objects.filter(tentative=True, pk__in=entered).update(tentative=False)


def drop_spellings(revision: Revision) -> None:
    """Forget the spellings and outside ids that a draft's file gave players who have left it.

    Those stay that another event of the same import has too.
    """
    require_writing()
    entered = Entry.objects.filter(section__revision=revision).values("player")
    for name, model in (("alias", Alias), ("outsideid", OutsideId)):
        for some in chunks(revision.learnt.get(name, [])):
            rows = model.objects.filter(pk__in=some)
            if left := set(rows.exclude(player__in=entered).values_list("pk", flat=True)):
                revision.learnt[name] = [pk for pk in revision.learnt[name] if pk not in left]
                others = Revision.objects.filter(batch=revision.batch_id).exclude(pk=revision.pk)
                for learnt in others.exclude(learnt={}).values_list("learnt", flat=True):
                    left -= set(learnt.get(name, []))
                rows.filter(pk__in=left).delete()


def drop_players(batch: Batch | None) -> None:
    """Delete the players who were made for drafts and are in none, and the batch's empty clubs."""
    require_writing()
    Player.objects.filter(tentative=True).unused().delete()
    for some in chunks(batch.added.get("club", []) if batch else []):
        Club.objects.filter(pk__in=some, players=None).delete()
