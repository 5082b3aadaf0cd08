"""A player's public page, and the working behind each of their changes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from federation.database import snapshot
from federation.models import Player, Pool
from federation.pages import View
from ratings.engine.protocol import Period
from ratings.engine.replay import Rulebook
from ratings.inputs import make_history, step_of
from ratings.models import HistoryRow, SetRating, pool_decimals, traits_of
from ratings.public.careers import career
from ratings.public.chart import MOST_POINTS, rating_chart
from ratings.public.positions import pools_of, position_of
from ratings.public.visibility import public_players
from ratings.public.working import working_of
from tournaments.models import Entry, Revision, Section, prefetch_match_names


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
    """The one in the address or, without that, the one with most of their games."""
    games = dict(player.live_ratings.values_list("pool", "games"))
    return max(
        pools, key=lambda pool: (pool.slug == request.GET.get("pool"), games.get(pool.pk, 0))
    )


def history_of(player: Player, pool: Pool) -> list[HistoryRow]:
    rows = list(
        player.history.filter(pool=pool)
        .select_related("section__revision")
        .order_by("day", "order")
    )
    prefetch_match_names(row.section.revision for row in rows[-MOST_POINTS:] if row.section)
    return rows


@dataclass
class Step:
    """A line of the history: a row with the entries that it rated, or with its set rating."""

    row: HistoryRow
    entries: list[Entry]
    set_rating: SetRating | None

    @property
    def record(self) -> str:
        counts = (
            sum(getattr(each, name) for each in self.entries) for name in ("won", "drawn", "lost")
        )
        return "–".join(map(str, counts)) if self.entries else ""


@about_a_player
def player(request: HttpRequest, player: Player) -> HttpResponse:
    pools = pools_of(player)
    context: dict[str, Any] = {
        "player": player,
        "pools": pools,
        "ratings": dict(player.live_ratings.values_list("pool", "rating")),
    }
    if pools:
        pool = chosen_pool(request, player, pools)
        context |= {"pool": pool, "decimals": pool_decimals(pool)}
        context |= vars(position_of(player, pool)) | _restatements(player, pool)
        context |= _history(request, player, pool)
        context["career"] = career(player, pool)
    return render(request, "ratings/player.html", context)


def _restatements(player: Player, pool: Pool) -> dict[str, Any]:
    found = player.restatements.filter(run__pool=pool).select_related("run", "cause__player")[:50]
    through = Player.objects.in_bulk({pk for each in found for pk in each.through})
    return {"restatements": list(found), "players": through}


def _history(request: HttpRequest, player: Player, pool: Pool) -> dict[str, Any]:
    rows = history_of(player, pool)
    page = Paginator(rows[::-1], 50).get_page(request.GET.get("page"))
    period = traits_of(pool).period
    entries = player.entries.exclude(won=0, drawn=0, lost=0).select_related("section__revision")
    if period is Period.SECTION:
        entries = entries.filter(section__in=[row.section_id for row in page])
    else:
        entries = entries.filter(
            section__revision__in=Revision.objects.rated().filter(tournament__pool=pool)
        )
    prefetch_match_names(entry.section.revision for entry in entries)

    def step_key(section: Section) -> object:
        return section.pk if period is Period.SECTION else period.start(section.last_day)

    by_step = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.section.last_day, reverse=True):
        by_step[step_key(entry.section)].append(entry)
    set_ratings = {each.day: each for each in player.set_ratings.filter(pool=pool)}
    system = Rulebook(make_history(pool, [])).on(rows[-1].day)
    return {
        "games": rows[-1].games,
        "peak": max(rows, key=lambda row: row.after or 0),
        "chart": rating_chart([rows], lambda row: system.deviation(system.state_type(*row.state))),
        "page": page,
        "steps": [
            Step(
                row, by_step[step_key(row.section)] if row.section else [], set_ratings.get(row.day)
            )
            for row in page
        ],
    }


@about_a_player
def working(request: HttpRequest, player: Player, pk: int, position: int) -> HttpResponse:
    sections = Section.objects.filter(
        revision__tournament=pk, position=position, entries__player=player
    )
    # While a correction is being rated, the stored rows still belong to the version before it.
    approved = sections.filter(revision__state=Revision.State.APPROVED).order_by("-revision")
    for section in approved.select_related("revision__tournament__pool")[:2]:
        pool = section.revision.tournament.pool
        step = step_of(pool, section)
        rated = {each.pk: each for _slot, each in step}
        if row := player.history.filter(section__in=rated).select_related("pool").first():
            context = {
                "row": row,
                "pool": pool,
                "player": player,
                "section": section,
                "sections": rated,
                "working": working_of(row, step),
                "system_template": f"ratings/systems/{pool.system}/working.html",
                "decimals": pool_decimals(pool),
                "players": Player.objects.filter(entries__section__in=rated).in_bulk(),
            }
            return render(request, "ratings/working.html", context)
    raise Http404
