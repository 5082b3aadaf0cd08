"""What a draft adds to the register of players, which leaves again with the draft."""

from collections.abc import Iterable, Sequence

from federation.database import chunks, require_writing
from federation.models import Alias, Club, OutsideId, Player
from tournaments.models import Batch, Entry, Revision

LEARNT: dict[str, type[Alias | OutsideId]] = {"alias": Alias, "outsideid": OutsideId}


def confirm_people(revisions: Sequence[Revision]) -> None:
    """Make the players, spellings and outside ids of approved revisions the register's own."""
    entered = Entry.objects.filter(section__revision__in=revisions).values("player")
    Player.objects.filter(tentative=True, pk__in=entered).update(tentative=False)
    for name, model in LEARNT.items():
        for some in chunks(_learnt(revisions, name)):
            model.objects.filter(pk__in=some).update(tentative=False)


def drop_spellings(revision: Revision) -> None:
    """Forget the spellings and outside ids that a draft's file gave players who have left it."""
    entered = Entry.objects.filter(section__revision=revision).values("player")
    for name, model in LEARNT.items():
        for some in chunks(revision.learnt.get(name, [])):
            rows = model.objects.filter(pk__in=some).exclude(player__in=entered)
            if left := set(rows.values_list("pk", flat=True)):
                revision.learnt[name] = [pk for pk in revision.learnt[name] if pk not in left]
                _forget(name, left, Revision.objects.open().exclude(pk=revision.pk))


def take_back_people(deleted: Sequence[Revision]) -> None:
    """After revisions are undone: what they confirmed is tentative again, and goes if unused."""
    approved = [each for each in deleted if each.state == Revision.State.APPROVED]
    for name, model in LEARNT.items():
        for some in chunks(_learnt(approved, name)):
            model.objects.filter(pk__in=some).update(tentative=True)
        _forget(name, _learnt(deleted, name), Revision.objects.open())
    for some in chunks(_learnt(approved, "player")):
        players = Player.objects.filter(pk__in=some)
        players.exclude(entries__section__revision__state=Revision.State.APPROVED).update(
            tentative=True
        )
    drop_players(deleted, None)


def _forget(name: str, pks: set[int], drafts: Iterable[Revision]) -> None:
    """Delete these spellings or outside ids, unless a draft has them or they are confirmed."""
    require_writing()
    for some in chunks(pks - _learnt(drafts, name) if pks else ()):
        LEARNT[name].objects.filter(pk__in=some, tentative=True).delete()


def _learnt(revisions: Iterable[Revision], name: str) -> set[int]:
    return {pk for each in revisions for pk in each.learnt.get(name, [])}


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
    for some in chunks(_learnt(revisions, "player")):
        Player.objects.filter(pk__in=some, tentative=True).unused().delete()
    for some in chunks(batch.added.get("club", []) if batch else []):
        Club.objects.filter(pk__in=some, players=None).delete()
