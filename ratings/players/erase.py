"""Erasing a person: their details go, their name leaves every text, and no rating moves."""

from collections.abc import Iterable, Mapping

from django.db import DatabaseError, transaction
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import compact, writing
from federation.jobs.work import forget_names
from federation.models import Alias, Change, Club, Player, User
from federation.names.folding import fold
from federation.refusals import Refused
from federation.stock_texts import ERASED_PLAYER
from ratings.lists.official import forget_erased_non_members
from ratings.models import ListRow
from ratings.players.erase_plan import ErasePlan
from ratings.players.mentions import BLANK
from ratings.players.merge import note_junior_years
from ratings.players.personal_data import KEPT, blank_values, links_to_player
from tournaments.juniors import aged, mark_juniors
from tournaments.models import Batch, Entry, EntryListName, ReplacedDraft, Upload
from tournaments.replaced_drafts import blank_sources


def erase_player(
    player: Player, more_words: Iterable[str], answers: Mapping[str, bool], *, by: User | None
) -> bool:
    """Erase a person's name and details. Their id and their games stay.

    This is the one change that official lists allow. Returns whether the database's files could
    then be rewritten, which takes free disk space.
    """
    with writing():
        player.refresh_from_db()
        erasure = ErasePlan(player, more_words, answers)
        if erasure.doubts.keys() - answers.keys():
            raise Refused(_("Nothing is erased yet, because more was found. Check the list again."))
        _keep_juniors(erasure.records)
        _blank_texts(erasure)
        forget_names()
        Alias.objects.filter(pk__in=erasure.spellings_of_others).delete()
        Upload.objects.filter(pk__in=[each.pk for each in erasure.uploads]).delete()
        EntryListName.objects.filter(player=None, name__contains=BLANK).delete()
        _remove_details(erasure.records)
        forget_erased_non_members()
        log(Change.What.ERASURE, by=by, player=erasure.records[0])
    try:
        transaction.on_commit(compact)  # At once, unless the caller holds a transaction.
    except DatabaseError:
        return False
    return True


def _keep_juniors(records: list[Player]) -> None:
    """Mark drafts' entries, and merges, with what they would have asked of the birth year."""
    mark_juniors(aged(Entry.objects.filter(player__in=records)))
    for record in records:
        if record.merged_into_id and not record.erased:
            note_junior_years(record)


def _blank_texts(erasure: ErasePlan) -> None:
    for rows, column, erased in erasure.mentions:
        if rows.model is Club and column == "name":
            # Two clubs can come to have the same name, and their keys must still differ.
            for pk in rows.values_list("pk", flat=True):
                Club.objects.filter(pk=pk).update(name=erased, key=f"{fold(erased)} {pk}")
        else:
            rows.update(**{column: erased})


def _remove_details(records: list[Player]) -> None:
    """Delete or empty all that the person's own rows hold, but for what `KEPT` allows."""
    for table, column in links_to_player():
        rows = table._default_manager.filter(**{f"{column}__in": records})
        if table not in KEPT:
            rows.delete()
        elif table is not Player and (blanks := blank_values(table)):
            rows.update(**blanks)
    for batch in Batch.objects.exclude(overwritten={}):
        for each in records:
            batch.overwritten.pop(str(each.pk), None)
        batch.save(update_fields=["overwritten"])
    pks = {str(each.pk) for each in records}
    for draft in ReplacedDraft.objects.iterator(100):
        people = draft.people.items()
        draft.people = {pk: own for pk, own in people if pk not in pks and BLANK not in own["name"]}
        blank_sources(draft, pks)
        draft.save(update_fields=["people", "content"])

    name = str(ERASED_PLAYER)
    ListRow.objects.filter(player__in=records).update(name=name)
    erased = blank_values(Player) | Player.keys_for(name) | {"name": name, "erased": True}
    Player.objects.filter(pk__in=[each.pk for each in records]).update(**erased)
