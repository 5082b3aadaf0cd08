"""Erasing a person: their details go, their name leaves every text, and no rating moves."""

from collections.abc import Iterable, Mapping

from django.db import DatabaseError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import compact, writing
from federation.models import Change, Club, Federation, Player, User
from federation.names.folding import fold
from federation.refusals import Refused
from ratings.models import ListRow
from ratings.players.erase_plan import ErasePlan
from ratings.players.personal_data import KEPT, blank_values, links_to_player
from tournaments.models import Batch, Upload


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
        _blank_texts(erasure)
        Upload.objects.filter(pk__in=[each.pk for each in erasure.uploads]).delete()
        _remove_details(erasure.records)
        log(Change.What.ERASURE, by=by, player=erasure.records[0])
    try:
        transaction.on_commit(compact)  # At once, unless the caller holds a transaction.
    except DatabaseError:
        return False
    return True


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

    with translation.override(Federation.current().language):
        name = _("Erased player")
    ListRow.objects.filter(player__in=records).update(name=name)
    erased = blank_values(Player) | Player.keys_for(name) | {"name": name, "erased": True}
    Player.objects.filter(pk__in=[each.pk for each in records]).update(**erased)
