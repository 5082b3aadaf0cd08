"""The calendar, as a page and as iCalendar, and the page of a tournament that is only announced."""

import datetime as dt

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from federation.database import snapshot
from federation.models import Federation, Pool, User
from federation.pages import absolute, number_in
from tournaments.approval.permissions import may_manage, may_open
from tournaments.calendar.ical import write_calendar
from tournaments.calendar.results import joinable
from tournaments.models import Announcement, AnnouncementQuerySet

PER_PAGE = 100
KEPT_IN_FEED = dt.timedelta(days=366)
KEPT_WAITING = dt.timedelta(days=60)
"""So long after its end, a tournament without approved results stays in the default view."""


def _of_pool(request: HttpRequest) -> tuple[Pool | None, AnnouncementQuerySet]:
    announcements = Announcement.objects.with_state()
    if not (slug := request.GET.get("pool")):
        return None, announcements
    pool = get_object_or_404(Pool, slug=slug)
    return pool, announcements.filter(tournament__pool=pool)


@snapshot()
def calendar(request: HttpRequest) -> HttpResponse:
    pool, announcements = _of_pool(request)
    year = min(number_in(request.GET.get("year")), dt.MAXYEAR)
    if year:
        announcements = announcements.during(dt.date(year, 1, 1), dt.date(year, 12, 31))
    else:
        today = timezone.localdate()
        waiting = Q(cancelled=False, tournament__current=None, last_day__gte=today - KEPT_WAITING)
        announcements = announcements.filter(Q(last_day__gte=today) | waiting)
    years = set()
    for end in ("first_day", "last_day"):
        years |= {day.year for day in Announcement.objects.dates(end, "year")}
    context = {
        "page": Paginator(announcements, PER_PAGE).get_page(request.GET.get("page")),
        "pool": pool,
        "year": year,
        "years": sorted(years, reverse=True),
    }
    return render(request, "ratings/public/calendar.html", context)


@snapshot()
def calendar_feed(request: HttpRequest) -> HttpResponse:
    pool, announcements = _of_pool(request)
    name = " · ".join(each.name for each in (Federation.current(), pool) if each)
    recent = announcements.filter(last_day__gte=timezone.localdate() - KEPT_IN_FEED)
    content = write_calendar(name, recent, absolute(request, ""))
    return HttpResponse(content, "text/calendar; charset=utf-8")


def announced(request: HttpRequest, announcement: Announcement) -> HttpResponse:
    user, tournament = request.user, announcement.tournament
    context: dict[str, object] = {"announcement": announcement, "tournament": tournament}
    if isinstance(user, User) and may_manage(user, tournament):
        draft = tournament.revisions.first()
        overdue = Announcement.objects.overdue(timezone.localdate())
        context |= {
            "may_manage": True,
            "draft": draft,
            "may_open": draft and may_open(user, draft),
            "may_join": not draft and bool(joinable(announcement, user)),
            "is_overdue": overdue.filter(pk=announcement.pk).exists(),
        }
    return render(request, "ratings/public/announcement.html", context)
