"""What a draft adds to the register of players, which leaves again with the draft."""

from collections.abc import Sequence

from federation.database import chunks, require_writing
from federation.models import Alias, Club, OutsideId, Player
from tournaments.models import Batch, Entry, Revision

LEARNT: dict[str, type[Alias | OutsideId]] = {"alias": Alias, "outsideid": OutsideId}


def confirm_people(revisions: Sequence[Revision]) -> None:
    """Make the players, spellings and outside ids of approved revisions the register's own."""
    entered = Entry.objects.filter(section__revision__in=revisions).values("player")
    Player.objects.filter(tentative=True, pk__in=entered).update(tentative=False)
    for name, model in LEARNT.items():
        for some in chunks({pk for each in revisions for pk in each.learnt.get(name, [])}):
            model.objects.filter(pk__in=some).update(tentative=False)


def drop_spellings(revision: Revision) -> None:
    """Forget the spellings and outside ids that a draft's file gave players who have left it.

    Those stay that another draft has too, or that have been confirmed since.
    """
    require_writing()
    entered = Entry.objects.filter(section__revision=revision).values("player")
    for name, model in LEARNT.items():
        for some in chunks(revision.learnt.get(name, [])):
            rows = model.objects.filter(pk__in=some, tentative=True)
            if left := set(rows.exclude(player__in=entered).values_list("pk", flat=True)):
                revision.learnt[name] = [pk for pk in revision.learnt[name] if pk not in left]
                others = Revision.objects.open().exclude(pk=revision.pk)
                for learnt in others.values_list("learnt", flat=True):
                    left -= set(learnt.get(name, []))
                rows.filter(pk__in=left).delete()


def note_players(revision: Revision) -> None:
    """Note a draft's tentative players before an edit, which may take some of them out."""
    entries = Entry.objects.filter(section__revision=revision, player__tentative=True)
    if new := set(entries.values_list("player", flat=True)):
        revision.learnt["player"] = sorted(new.union(revision.learnt.get("player", [])))


def drop_players(revisions: Sequence[Revision], batch: Batch | None) -> None:
    """Delete the tentative players that these revisions had and nothing has now.

    The clubs that their import added go too, if they are empty.
    """
    require_writing()
    for some in chunks({pk for each in revisions for pk in each.learnt.get("player", [])}):
        Player.objects.filter(pk__in=some, tentative=True).unused().delete()
    for some in chunks(batch.added.get("club", []) if batch else []):
        Club.objects.filter(pk__in=some, players=None).delete()
