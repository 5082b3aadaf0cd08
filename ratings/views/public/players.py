"""A player's public page, and the working behind each of their changes."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from federation.database import snapshot
from federation.models import Category, Player, Pool
from federation.pages import View
from federation.players.titles import awards_of
from ratings.models import pool_decimals
from ratings.queries.careers import career
from ratings.queries.histories import (
    chart_of,
    pages_by_year,
    peak_of,
    rows_among,
    steps_of,
    trace_of,
)
from ratings.queries.history_lines import lines_for
from ratings.queries.positions import main_pool, pools_of, position_of
from ratings.queries.restatements import players_passed_through, restatements_of
from ratings.queries.starting_ratings import counted_starts
from ratings.queries.working import worked_change
from ratings.visibility import public_players


def about_a_player(view: Callable[..., HttpResponse]) -> View:
    """Give a view the player of its address, in a snapshot. A merged one's address leads on."""

    @wraps(view)
    @snapshot()
    def found(request: HttpRequest, public_id: str, **kwargs: Any) -> HttpResponse:
        player = get_object_or_404(Player.objects.select_related("club"), public_id=public_id)
        if player.merged_into_id and request.resolver_match:
            name = request.resolver_match.view_name
            address = redirect(name, public_id=player.survivor.public_id, **kwargs).url
            return redirect(f"{address}?{request.GET.urlencode()}".rstrip("?"))
        if not request.user.is_authenticated and not public_players().filter(pk=player.pk).exists():
            raise Http404
        return view(request, player, **kwargs)

    return found


def chosen_pool(request: HttpRequest, player: Player, pools: list[Pool]) -> Pool:
    asked = request.GET.get("pool")
    return next((pool for pool in pools if pool.slug == asked), None) or main_pool(player, pools)


@about_a_player
def player(request: HttpRequest, player: Player) -> HttpResponse:
    pools = pools_of(player)
    context: dict[str, Any] = {"player": player, "pools": pools, "awards": awards_of(player)}
    context["categories"] = Category.objects.filter(players__player=player)
    if pools:
        pool = chosen_pool(request, player, pools)
        steps, restatements = steps_of(player, pool), restatements_of(player, pool)
        page = Paginator(steps[::-1], 30).get_page(request.GET.get("page"))
        starts = counted_starts(player, pool)
        trace = trace_of(pool, steps)._replace(started=starts.keys())
        context |= {
            "pool": pool,
            "decimals": pool_decimals(pool),
            "ratings": dict(player.live_ratings.values_list("pool", "rating")),
            **vars(position_of(player, pool)),
            "restatements": restatements,
            "players": players_passed_through(restatements),
            "peak": peak_of(trace.rows),
            "chart": chart_of(pool, trace),
            "starts": starts,
            "page": page,
            "years": pages_by_year(steps, page.paginator.per_page),
            "lines": lines_for(player, pool, rows_among(pool, list(page), trace)),
            "career": career(player, pool, steps),
        }
    return render(request, "ratings/public/player.html", context)


@about_a_player
def working(request: HttpRequest, player: Player, pk: int, position: int) -> HttpResponse:
    if not (worked := worked_change(player, pk, position)):
        raise Http404
    pool = worked.row.pool
    context = {
        **vars(worked),
        "pool": pool,
        "player": player,
        "start": counted_starts(player, pool).get(worked.row.pk),
        "system_template": f"ratings/systems/{pool.system}/working.html",
        "decimals": pool_decimals(pool),
    }
    return render(request, "ratings/public/working.html", context)
