"""The home page and the public lists. Each reads one snapshot, so no run shows half done."""

from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from federation.database import snapshot
from federation.models import Pool
from federation.pages import paged
from ratings.models import ranked
from ratings.tables import RatingListTable, TournamentTable
from tournaments.formats.records import Kind
from tournaments.models import Entry, Revision


@snapshot()
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "leaders": [(pool, ranked(pool)[:10]) for pool in Pool.objects.all()],
        "latest": TournamentTable(list(_tournaments()[:10]), orderable=False),
    }
    return render(request, "ratings/home.html", context)


@snapshot()
def rating_list(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    filled = {"club": Q(player__club__isnull=False), "country": ~Q(player__country="")}
    empty = [name for name, has in filled.items() if not pool.live_ratings.filter(has).exists()]
    table = paged(request, RatingListTable(ranked(pool), pool=pool, exclude=empty), per_page=100)
    return render(request, "ratings/rating_list.html", {"pool": pool, "table": table})


@snapshot()
def tournaments(request: HttpRequest) -> HttpResponse:
    table = paged(request, TournamentTable(_tournaments()))
    return render(request, "ratings/tournaments.html", {"table": table})


def _tournaments() -> QuerySet[Any]:
    entries = Entry.objects.filter(section__revision=OuterRef("pk")).order_by()
    players = entries.values("section__revision").annotate(count=Count("player", distinct=True))
    return (
        Revision.objects.public()
        .filter(kind=Kind.TOURNAMENT)
        .select_related("tournament__pool")
        .annotate(players=Subquery(players.values("count")))
        .order_by("-date", "-tournament__place", "-id")
    )
