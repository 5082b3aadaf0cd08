"""The home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from federation.database import snapshot
from ratings.models import pool_decimals
from ratings.queries.home import last_days_matches, latest_tournaments, pool_leaders, totals


@snapshot()
def home(request: HttpRequest) -> HttpResponse:
    leaders = pool_leaders()
    latest = latest_tournaments(7 if len(leaders) <= 2 else 10)
    context = {"leaders": leaders, "latest": latest, "totals": totals()}
    if not latest and (pool := next((each.pool for each in leaders if each.has_matches), None)):
        context |= {
            "pool": pool,
            "matches": last_days_matches(pool, 6),
            "decimals": pool_decimals(pool),
        }
    return render(request, "ratings/public/home.html", context)
