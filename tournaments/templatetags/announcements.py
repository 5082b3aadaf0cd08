"""What the calendar adds to other pages."""

from django import template

from federation.models import User
from tournaments.approval.permissions import may_manage
from tournaments.calendar.results import fitting, joinable
from tournaments.models import Announcement, Revision

register = template.Library()


@register.simple_tag
def has_calendar() -> bool:
    return Announcement.objects.exists()


@register.simple_tag
def announcements_to_join(revision: Revision, user: User) -> list[Announcement]:
    """The announcements of its days that results, entered on their own, may belong to."""
    tournament = revision.tournament
    if not revision.name or not may_manage(user, tournament):
        return []
    found = []
    for each in fitting(tournament.pool, revision.start_date or revision.date, revision.date, user):
        if any(other.tournament_id == tournament.pk for other in joinable(each, user)):
            found.append(each)
    return found
