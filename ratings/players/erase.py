"""Erasing a person: their details go, their name leaves every text, and no rating moves."""

from collections.abc import Iterable, Mapping

from django.db import DatabaseError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import compact, writing
from federation.models import Alias, Change, Club, Federation, OutsideId, Player, User
from federation.names.folding import fold
from federation.refusals import Refused
from ratings.models import ListRow
from ratings.players.erase_plan import ErasePlan
from ratings.players.mentions import BLANK
from tournaments.models import Batch, Upload


def erase_player(
    player: Player, more_words: Iterable[str], answers: Mapping[str, bool], *, by: User | None
) -> bool:
    """The id and the games stay. This is the one change that official lists allow.

    Returns whether the database's files could then be rewritten, which takes free disk space.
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
    for model, field, text, erased in erasure.mentions:
        model._default_manager.filter(**{field: text}).update(**{field: erased})
    for club in Club.objects.filter(name__contains=BLANK):
        Club.objects.filter(pk=club.pk).update(key=f"{fold(club.name)} {club.pk}")


def _remove_details(records: list[Player]) -> None:
    with translation.override(Federation.current().language):
        name = _("Erased player")
    for batch in Batch.objects.exclude(overwritten={}):
        for each in records:
            batch.overwritten.pop(str(each.pk), None)
        batch.save(update_fields=["overwritten"])
    Alias.objects.filter(player__in=records).delete()
    OutsideId.objects.filter(player__in=records).delete()
    ListRow.objects.filter(player__in=records).update(name=name, club="", country="", age_groups=[])
    for each in records:
        each.name, each.club, each.country, each.birth_year = name, None, "", None
        each.erased = True
        each.save()
