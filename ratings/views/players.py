"""A player's public page, and the working behind each of their changes."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from federation.database import snapshot
from federation.models import Player
from ratings.chart import rating_chart
from ratings.models import HistoryRow, LiveRating, SetRating, pool_decimals
from ratings.working import working_of
from tournaments.models import Entry
from tournaments.tables import name_matches


@dataclass
class Line:
    row: HistoryRow
    entry: Entry | None
    set_rating: SetRating | None


@snapshot()
def player(request: HttpRequest, public_id: str) -> HttpResponse:
    found = get_object_or_404(Player.objects.select_related("club"), public_id=public_id)
    ratings = list(found.live_ratings.select_related("pool").order_by("pool"))
    # Someone who so far is only in a draft is as private as the draft.
    public = ratings or found.entries.filter(section__revision__state="approved").exists()
    if not public and not request.user.is_authenticated:
        raise Http404
    context: dict[str, Any] = {"player": found, "ratings": ratings}
    if ratings:
        asked = [each for each in ratings if each.pool.slug == request.GET.get("pool")]
        context |= _record(request, asked[0] if asked else max(ratings, key=lambda r: r.games))
    return render(request, "ratings/player.html", context)


def _record(request: HttpRequest, live: LiveRating) -> dict[str, Any]:
    pool, player = live.pool, live.player
    history = player.history.filter(pool=pool).select_related("section__revision")
    rows = list(history.order_by("day", "order"))
    page = Paginator(rows[::-1], 100).get_page(request.GET.get("page"))
    sections = [row.section for row in page if row.section]
    name_matches(section.revision for section in sections)
    entries = {each.section_id: each for each in player.entries.filter(section__in=sections)}
    set_ratings = {each.day: each for each in player.set_ratings.filter(pool=pool)}
    return {
        "live": live,
        "pool": pool,
        "decimals": pool_decimals(pool),
        "rank": pool.live_ratings.filter(rating__gt=live.rating).count() + 1,
        "rated": pool.live_ratings.count(),
        "peak": max(rows, key=lambda row: row.after),
        "chart": rating_chart(rows),
        "page": page,
        "lines": [Line(r, entries.get(r.section_id or 0), set_ratings.get(r.day)) for r in page],
    }


@snapshot()
def working(request: HttpRequest, pk: int, position: int, public_id: str) -> HttpResponse:
    row = get_object_or_404(
        HistoryRow.objects.select_related("pool", "player", "section__revision__tournament"),
        section__revision__tournament=pk,
        section__position=position,
        player__public_id=public_id,
    )
    context = {
        "row": row,
        "working": working_of(row),
        "system_template": f"ratings/systems/{row.pool.system}/working.html",
        "decimals": pool_decimals(row.pool),
        "players": Player.objects.filter(entries__section=row.section).in_bulk(),
    }
    return render(request, "ratings/working.html", context)
