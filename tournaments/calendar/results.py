"""How results come to an announced tournament, and leave it again."""

import datetime as dt
from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.db.models import ManyToOneRel
from django.utils.translation import gettext as _

from federation.database import chunks, require_writing, writing
from federation.deleting import delete_rows
from federation.models import Change, Pool, User
from federation.refusals import ChangedMeanwhile, Refused
from tournaments.approval.permissions import may_manage
from tournaments.calendar.announcing import managed, note_edit
from tournaments.formats.records import Event
from tournaments.models import (
    Announcement,
    AnnouncementQuerySet,
    FormerAddress,
    Revision,
    Tournament,
)

NEAR = dt.timedelta(days=31)
"""How far from an announcement's days the results that are joined to it may be dated."""


def days_of(event: Event) -> tuple[dt.date, dt.date]:
    """The first and the last day of play."""
    days = [event.date, event.start_date, *(section.date for section in event.sections)]
    return min(filter(None, days)), max(filter(None, days))


def fillable_by(user: User) -> AnnouncementQuerySet:
    empty = Announcement.objects.empty().with_state()
    return empty if user.is_officer else empty.filter(tournament__director=user)


def fitting(pool: Pool, first: dt.date, last: dt.date, user: User) -> AnnouncementQuerySet:
    """The announcements that this user's results of these days could fill."""
    return fillable_by(user).during(first, last).filter(tournament__pool=pool)


def empty_tournament(pk: int, by: User | None) -> Tournament:
    """An announced tournament that this user can give its first results, in this transaction."""
    require_writing()
    announcement = managed(pk, by)
    if announcement.cancelled:
        raise Refused(_("“%(name)s” is cancelled.") % {"name": announcement})
    if announcement.tournament.revisions.exists():
        raise Refused(_("“%(name)s” already has results or a draft.") % {"name": announcement})
    return announcement.tournament


def delete_results(tournament_ids: Iterable[int]) -> None:
    """Delete tournaments. An announced one only loses its results, and is announced again."""
    require_writing()
    for some in chunks(tournament_ids):
        announced = Tournament.objects.filter(announcement__isnull=False).in_bulk(some)
        for each in announced.values():
            each.current, each.place, each.withdrawn, each.withdrawal_reason = None, None, False, ""
            each.save()
            for rows in (each.revisions, each.reports, each.replaced_drafts):
                rows.all().delete()
        delete_rows(Tournament, [pk for pk in some if pk not in announced])


def joinable(announcement: Announcement, by: User) -> list[Revision]:
    """The results that were entered apart from an announcement, and could be its own."""
    near = Revision.objects.standing().in_pool(announcement.tournament.pool)
    near = near.filter(date__range=(announcement.first_day - NEAR, announcement.last_day + NEAR))
    near = near.filter(tournament__announcement=None, tournament__game_id="", batch__evening=None)
    near = near.exclude(name="").exclude(tournament__withdrawn=True).select_related("tournament")
    found: dict[int, Revision] = {}
    for revision in near.order_by("pk"):
        if may_manage(by, revision.tournament):
            found.setdefault(revision.tournament_id, revision)
    return sorted(found.values(), key=lambda each: abs(each.date - announcement.last_day))


@writing()
def join_results(pk: int, tournament_id: int, *, by: User) -> Tournament:
    """Say that results which were entered on their own are those of an announced tournament.

    Ratings and programs refer to the results' address, so the announcement moves there, and its
    own address leads on.
    """
    announced = empty_tournament(pk, by)
    offered = {each.tournament_id: each for each in joinable(announced.announcement, by)}
    if tournament_id not in offered:
        raise ChangedMeanwhile
    tournament = offered[tournament_id].tournament
    tournament.director = tournament.director or announced.director
    tournament.save(update_fields=["director"])
    _hand_over(announced, tournament)
    Tournament.objects.filter(pk=pk).delete()
    FormerAddress.objects.create(pk=pk, tournament=tournament)
    note_edit(Announcement.objects.get(pk=tournament_id), Change.What.ANNOUNCEMENT, by)
    return tournament


def _hand_over(old: Tournament, new: Tournament) -> None:
    """Point all that refers to a tournament at another. What that has already is dropped."""
    for relation in Tournament._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ManyToOneRel):
            continue
        column = relation.field.name
        rows = relation.field.model._base_manager.filter(**{column: old})
        for pk in list(rows.values_list("pk", flat=True)):
            try:
                with transaction.atomic():
                    rows.filter(pk=pk).update(**{column: new})
            except IntegrityError:
                rows.filter(pk=pk).delete()
