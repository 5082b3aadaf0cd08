"""The home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from federation.database import snapshot
from ratings.queries.home import latest_tournaments, pool_leaders, totals


@snapshot()
def home(request: HttpRequest) -> HttpResponse:
    leaders = pool_leaders()
    latest = latest_tournaments(7 if len(leaders) <= 2 else 10)
    context = {"leaders": leaders, "latest": latest, "totals": totals()}
    return render(request, "ratings/public/home.html", context)
