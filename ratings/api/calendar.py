"""The calendar of announced tournaments."""

import datetime as dt
from typing import Literal, cast

from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router

from federation.pages import absolute
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import Day, find_pool
from ratings.api.schemas import Out
from tournaments import models

router = Router(tags=["Tournaments"])

State = Literal["announced", "cancelled", "received", "rated", "withdrawn"]


class Announcement(Out):
    id: int
    """The tournament's, under which its results are once they are received."""
    uid: str
    """As in the iCalendar feed. It stays when the announcement is joined to results."""
    pool: str
    name: str
    start_date: dt.date
    date: dt.date
    """The last day."""
    place: str
    link: str
    """The organiser's own page, or empty."""
    url: str
    """Its page on this site."""
    state: State


@router.get("/calendar", response=Page[Announcement])
def calendar(
    request: HttpRequest,
    paging: Query[Paging],
    pool: str | None = None,
    since: Day | None = None,
    until: Day | None = None,
) -> Page[Announcement]:
    """Announced tournaments with a day from since to until, the earliest first.

    Without either, those that have not yet ended.
    """
    first = since or (dt.date.min if until else timezone.localdate())
    found = models.Announcement.objects.with_state().during(first, until or dt.date.max)
    if pool is not None:
        found = found.filter(tournament__pool=find_pool(pool))
    return page_of(request, paging, found, lambda page: (_show(request, each) for each in page))


def _show(request: HttpRequest, announcement: models.Announcement) -> Announcement:
    return Announcement(
        id=announcement.pk,
        uid=str(announcement.uid),
        pool=announcement.tournament.pool.slug,
        name=announcement.name,
        start_date=announcement.first_day,
        date=announcement.last_day,
        place=announcement.place,
        link=announcement.link,
        url=absolute(request, announcement.get_absolute_url()),
        state=cast(State, announcement.state.value),
    )
