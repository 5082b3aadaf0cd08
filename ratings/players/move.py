"""Moving one entry to another player, and its preview."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from federation.changes import record_change
from federation.database import writing
from federation.models import Change, Player, User
from federation.players.records import assign_ids
from federation.refusals import Refused
from ratings.models import SetRating
from ratings.players.entries import (
    first_days,
    logged_ids,
    outdate_drafts,
    remark_juniors,
    with_games_moved,
)
from ratings.previews.projection import Alteration
from tournaments.leftovers import confirm_people, note_players
from tournaments.models import Entry
from tournaments.schedule import stored_slot


def _copies_of(entry: Entry) -> QuerySet[Entry]:
    """The entries of the same section in every revision.

    A move changes them all, so that no correction brings the old player back.
    """
    section = entry.section
    tournament = section.revision.tournament
    return Entry.objects.filter(
        section__revision__tournament=tournament, section__name=section.name
    )


def refuse_move(entry: Entry, target: Player) -> None:
    if target.merged_into_id:
        raise Refused(_("%(player)s is already merged or erased.") % {"player": target.label})
    if target.pk and _copies_of(entry).filter(player=target).exists():
        text = _("%(player)s is in that section too. Correct the tournament instead.")
        raise Refused(text % {"player": target.label})


@writing()
def move_entry(entry: Entry, target: Player, *, by: User | None) -> None:
    """Give one section's games to another player, where two people have shared a record.

    A target who is not stored yet gets the next free id, and goes with the tournament's import.
    """
    entry.refresh_from_db()
    if target.pk:
        target.refresh_from_db()
        refuse_move(entry, target)
    else:
        target.tentative = True
        assign_ids([target])
        target.save()
    revision = entry.section.revision
    tournament = revision.tournament
    own = _copies_of(entry).filter(player=entry.player)
    moved = Entry.objects.filter(pk__in=list(own.values_list("pk", flat=True)))
    for pool, day in first_days(moved, SetRating.objects.none()).items():
        ids = logged_ids(entry.player, target)
        record_change(
            pool, Change.What.MOVE, by=by, earliest=day, tournament_id=tournament.pk, reason=ids
        )
    outdate_drafts(moved)
    moved.update(player=target, entered_as=None)
    remark_juniors(moved)
    note_players(revision)
    revision.save(update_fields=["learnt"])
    confirm_people([revision])


def preview_move(entry: Entry, target: Player) -> Alteration:
    pool = entry.section.revision.tournament.pool
    return Alteration(
        pool,
        stored_slot(pool, entry.section).day,
        edit=lambda history: with_games_moved(
            history, entry.player, target, lambda s: s.id == entry.section_id
        ),
    )
