"""Writing an announcement: its details, its cancellation and its removal."""

import datetime as dt
from typing import NamedTuple

from django.db.models import F
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Pool, User
from federation.names.folding import fold
from federation.refusals import ChangedMeanwhile, Refused
from tournaments.approval.permissions import may_manage
from tournaments.models import Announcement, Tournament


class Details(NamedTuple):
    name: str
    pool: Pool
    director: User | None
    first_day: dt.date
    last_day: dt.date
    place: str = ""
    link: str = ""


@writing()
def announce(details: Details, *, by: User | None) -> Announcement:
    _refuse_repeat(details)
    tournament = Tournament.objects.create(pool=details.pool, director=details.director)
    announcement = Announcement(tournament=tournament)
    _store(announcement, details, by)
    return announcement


@writing()
def change_announcement(pk: int, details: Details, *, sequence: int, by: User | None) -> None:
    """Change an announcement, whose `sequence` is the one that the user has looked at."""
    announcement = managed(pk, by)
    tournament = announcement.tournament
    if details == details_of(announcement):
        return
    if sequence != announcement.sequence:
        raise ChangedMeanwhile
    if details.pool != tournament.pool and tournament.revisions.exists():
        raise Refused(_("It has results or a draft now, and its pool follows those."))
    _refuse_repeat(details, besides=pk)
    was = announcement.first_day, announcement.last_day, tournament.director
    if was != (details.first_day, details.last_day, details.director):
        announcement.reminded_at = announcement.reminder_failed_at = None
    _move_entry_list(announcement, details)
    tournament.pool, tournament.director = details.pool, details.director
    tournament.save(update_fields=["pool", "director"])
    announcement.sequence += 1
    _store(announcement, details, by)


def _move_entry_list(announcement: Announcement, details: Details) -> None:
    """Its results are looked for by its day and pool, so it follows unless it had its own."""
    tournament, day = announcement.tournament, details.first_day
    same_day = tournament.entry_lists.filter(day=announcement.first_day)
    same_day.exclude(day=day).update(day=day, version=F("version") + 1)
    move_entry_list_to(details.pool, tournament)


def move_entry_list_to(pool: Pool, tournament: Tournament) -> None:
    """To be called before the tournament itself moves."""
    same_pool = tournament.entry_lists.filter(pool=tournament.pool)
    same_pool.exclude(pool=pool).update(pool=pool, cut_off=None, version=F("version") + 1)


@writing()
def set_cancelled(pk: int, cancelled: bool, *, by: User | None) -> None:
    announcement = managed(pk, by)
    if announcement.cancelled == cancelled:
        return
    if announcement.tournament.revisions.exists():
        raise Refused(_("A tournament with results or a draft cannot be cancelled."))
    announcement.cancelled = cancelled
    note_edit(announcement, Change.What.CANCELLATION if cancelled else Change.What.ANNOUNCEMENT, by)


@writing()
def remove_announcement(pk: int, *, by: User | None) -> None:
    """Take a tournament out of the calendar. Its results stay, and with them its address."""
    announcement = managed(pk, by)
    tournament = announcement.tournament
    _log(Change.What.REMOVAL, announcement, by)
    announcement.delete()
    if not tournament.revisions.exists():
        tournament.delete()


def managed(pk: int, by: User | None) -> Announcement:
    """An announcement as it is now, if it is still there and still this user's."""
    announcement = Announcement.objects.with_state().filter(pk=pk).first()
    if not announcement or not may_manage(by, announcement.tournament):
        raise Refused(_("This announcement has been removed, or is someone else's."))
    return announcement


def details_of(announcement: Announcement) -> Details:
    tournament = announcement.tournament
    return Details(
        announcement.name,
        tournament.pool,
        tournament.director,
        announcement.first_day,
        announcement.last_day,
        announcement.place,
        announcement.link,
    )


def note_edit(announcement: Announcement, what: Change.What, by: User | None) -> None:
    """Save an announcement as its next version, which calendar programs then take up."""
    announcement.sequence += 1
    announcement.save()
    _log(what, announcement, by)


def _store(announcement: Announcement, details: Details, by: User | None) -> None:
    announcement.name = details.name
    announcement.first_day, announcement.last_day = details.first_day, details.last_day
    announcement.place, announcement.link = details.place, details.link
    announcement.save()
    _log(Change.What.ANNOUNCEMENT, announcement, by)


def _refuse_repeat(details: Details, besides: int = 0) -> None:
    """In a pool, a name and a last day are one tournament, as they are for results."""
    same_day = Announcement.objects.filter(tournament__pool=details.pool, last_day=details.last_day)
    if any(fold(each.name) == fold(details.name) for each in same_day.exclude(pk=besides)):
        raise Refused(_("“%(name)s” is already announced for that day.") % {"name": details.name})


def _log(what: Change.What, announcement: Announcement, by: User | None) -> None:
    title = f"{announcement.name} ({announcement.last_day})"
    log(what, by=by, pool=announcement.tournament.pool, tournament_id=announcement.pk, reason=title)
