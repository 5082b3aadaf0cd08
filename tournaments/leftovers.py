"""What drafts and imports add to the register of players, which leaves with the last that has it.

Such a row is tentative until approved results or a player list have it, and again once all of
those are undone. A tentative row that nothing uses is deleted.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from federation.database import chunks, require_writing
from federation.models import Alias, Club, OutsideId, Player
from tournaments.models import Batch, Entry, ReplacedDraft, Revision

REGISTER: dict[str, Any] = {"alias": Alias, "outsideid": OutsideId, "player": Player, "club": Club}
SPELLINGS = ("alias", "outsideid")

Ids = dict[str, set[int]]
"""Rows of the register, by model name."""


def ids_in(notes: Iterable[Mapping[str, Iterable[int]]]) -> Ids:
    """All the rows that these batches' or revisions' notes name."""
    ids: Ids = defaultdict(set)
    for note in notes:
        for name, pks in note.items():
            ids[name].update(pks)
    return ids


def as_note(*parts: Mapping[str, Iterable[int]]) -> dict[str, list[int]]:
    """Rows as a batch or a revision stores them."""
    return {name: sorted(pks) for name, pks in ids_in(parts).items() if pks}


def tentative_among(ids: Ids) -> Ids:
    return {name: _pks(REGISTER[name].objects.filter(tentative=True)) & ids[name] for name in ids}


def confirm(ids: Mapping[str, Iterable[int]]) -> None:
    for name, pks in ids.items():
        for some in chunks(pks):
            REGISTER[name].objects.filter(pk__in=some, tentative=True).update(tentative=False)


def confirm_people(revisions: Sequence[Revision]) -> None:
    """Confirm the players of approved revisions, with their clubs, spellings and outside ids."""
    entries = Entry.objects.filter(section__revision__in=revisions)
    for name, column in [("player", "player"), ("player", "entered_as"), ("club", "player__club")]:
        rows = REGISTER[name].objects.filter(pk__in=entries.values(column))
        rows.filter(tentative=True).update(tentative=False)
    learnt = ids_in(each.learnt for each in revisions)
    confirm({name: learnt[name] for name in SPELLINGS})


def note_players(revision: Revision) -> None:
    """Note a draft's tentative players and clubs. One who is taken out waits for its end."""
    entries = Entry.objects.filter(section__revision=revision, player__tentative=True)
    clubs = entries.filter(player__club__tentative=True).values_list("player__club", flat=True)
    noted = {"player": entries.values_list("player", flat=True), "club": clubs}
    revision.learnt = as_note(revision.learnt, noted)


def drop_spellings(revision: Revision) -> None:
    """Forget the spellings and outside ids that a draft's file gave players who have left it."""
    entered = Entry.objects.filter(section__revision=revision).values("player")
    learnt, has_lost = ids_in([revision.learnt]), False
    for name in SPELLINGS:
        for some in chunks(sorted(learnt[name])):
            if left := _pks(REGISTER[name].objects.filter(pk__in=some).exclude(player__in=entered)):
                learnt[name] -= left
                has_lost = True
    if has_lost:
        revision.learnt = as_note(learnt)
        revision.save(update_fields=["learnt"])
        clear_away()


def left_by_undone() -> Ids:
    """The rows that undone imports added, and that stay because something else has them."""
    return ids_in(Batch.objects.exclude(undone_at=None).values_list("added", flat=True))


def release_undone() -> None:
    """Make tentative what undone imports added, unless something else confirms it, and clear away.

    An undone import keeps note of the rows that stay, which may have to go with a later undo.
    """
    undone = list(Batch.objects.exclude(undone_at=None).exclude(added={}))
    left = ids_in(batch.added for batch in undone)
    listed = Batch.objects.filter(undone_at=None).values_list("listed", flat=True)
    approved = Revision.objects.filter(state=Revision.State.APPROVED)
    confirmed = ids_in([*listed, *_learnt(approved)] if undone else [])
    rated = Entry.objects.filter(section__revision__state=Revision.State.APPROVED)
    merged = Player.objects.filter(key=OuterRef("key"))
    for name, model in REGISTER.items():
        rows = model.objects.all()
        if model is Player:
            for column in ("player", "entered_as"):
                rows = rows.exclude(Exists(rated.filter(**{column: OuterRef("pk")})))
        elif model is Alias:  # The name of a record stays a spelling while that is merged.
            rows = rows.exclude(Exists(merged.filter(merged_into=OuterRef("player"))))
        for some in chunks(left[name] - confirmed[name]):
            rows.filter(pk__in=some).update(tentative=True)
    clear_away()
    there = {name: _pks(model.objects.all()) for name, model in REGISTER.items() if left[name]}
    for batch in undone:
        kept = {name: pks.intersection(batch.added.get(name, [])) for name, pks in there.items()}
        batch.added = as_note(batch.added | kept)
        batch.save(update_fields=["added"])


def clear_away() -> None:
    """Delete the tentative rows that nothing uses and no draft has had."""
    require_writing()
    unused = {
        "alias": Alias.objects.all(),
        "outsideid": OutsideId.objects.all(),
        "player": Player.objects.unused(),
        "club": Club.objects.filter(players=None),
    }
    drafted = ids_in(_learnt(Revision.objects.open()))
    drafted["player"] |= _merged_and_set_aside()
    for name, rows in unused.items():
        # A merged record can be all that keeps the one that it leads to.
        while going := _pks(rows.filter(tentative=True)) - drafted[name]:
            for some in chunks(going):
                REGISTER[name].objects.filter(pk__in=some).delete()


def _merged_and_set_aside() -> set[int]:
    """The merged records in replaced drafts. They wait, as a merge could not be made again."""
    merged = _pks(Player.objects.filter(tentative=True, merged_into__isnull=False))
    drafts = ReplacedDraft.objects.values_list("people", flat=True) if merged else []
    return merged.intersection(int(pk) for people in drafts for pk in people)


def _learnt(revisions: QuerySet[Revision]) -> Iterable[Mapping[str, list[int]]]:
    return revisions.exclude(learnt={}).values_list("learnt", flat=True)


def _pks(rows: QuerySet[Any]) -> set[int]:
    return set(rows.order_by().values_list("pk", flat=True))
