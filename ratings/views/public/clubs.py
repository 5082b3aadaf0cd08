"""The public pages of clubs."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from federation.database import snapshot
from ratings.queries.clubs import clubs_with_sizes, roster_of
from ratings.visibility import public_clubs


@snapshot()
def clubs(request: HttpRequest) -> HttpResponse:
    return render(request, "ratings/public/clubs.html", {"clubs": clubs_with_sizes()})


@snapshot()
def club(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(public_clubs(), pk=pk)
    roster = roster_of(found)
    per_page = len(roster.members) if "all" in request.GET else 200
    page = Paginator(roster.members, per_page).get_page(request.GET.get("page"))
    context = {"club": found, "page": page, "ratings": roster.ratings, "pools": roster.pools}
    return render(request, "ratings/public/club.html", context)
