"""The public tournaments by pool and year."""

import datetime as dt

from django.db.models import QuerySet

from ratings.visibility import public_tournaments
from tournaments.models import Revision


def tournament_years() -> list[int]:
    """The years in which any public tournament ended, the latest first."""
    days = public_tournaments().order_by().values_list("date", flat=True).distinct()
    return sorted({day.year for day in days}, reverse=True)


def tournaments_in(pool_slug: str, year: int) -> QuerySet[Revision]:
    """The public tournaments of a pool and a year. An empty slug is any pool, and 0 is any year."""
    found = public_tournaments()
    if pool_slug:
        found = found.filter(tournament__pool__slug=pool_slug)
    if year:
        found = found.filter(date__year=year) if year <= dt.MAXYEAR else found.none()
    return found
