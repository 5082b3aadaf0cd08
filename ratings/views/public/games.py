"""A player's games, and two players against each other."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.models import Player, Pool
from ratings.models import pool_decimals
from ratings.previews.calculator import EXAMPLE_SCORES, one_game, what_if
from ratings.previews.calculator_form import VersusForm
from ratings.queries.chart import rating_chart
from ratings.queries.histories import steps_of, trace_of
from ratings.queries.player_games import (
    PlayerGame,
    games_between,
    games_of,
    names_for,
    sides_of,
    tally,
)
from ratings.queries.positions import pools_of
from ratings.views.public.latest_games import UntilForm
from ratings.views.public.players import about_a_player, chosen_pool
from ratings.visibility import public_players
from tournaments.standings import has_scores


@about_a_player
def games(request: HttpRequest, player: Player) -> HttpResponse:
    if not (pools := pools_of(player)):
        raise Http404
    pool = chosen_pool(request, player, pools)
    until = UntilForm(request.GET)
    played = games_of(player, pool, with_unrated=True, until=until.day)
    page = Paginator(list(played.values_list("pk", flat=True)), 100).get_page(
        request.GET.get("page")
    )
    context = {
        "player": player,
        "pools": pools,
        "pool": pool,
        "page": page,
        "until": until,
        **_game_list(sides_of(player, list(page))),
    }
    return render(request, "ratings/public/games.html", context)


def _game_list(sides: list[PlayerGame]) -> dict[str, Any]:
    """What the table of games needs."""
    named, has_rounds = names_for(sides), False
    for side in sides:
        is_first_of_a_match = (
            side.game.round == "1" and not named["sections"][side.section_id].revision.name
        )
        has_rounds |= bool(side.game.round) and not is_first_of_a_match
    return {
        "sides": sides,
        "has_scores": has_scores(side.game for side in sides),
        "has_rounds": has_rounds,
        **named,
    }


@about_a_player
def choose_rival(request: HttpRequest, player: Player) -> HttpResponse:
    form = VersusForm(request.GET if "other" in request.GET else None)
    if form.is_valid() and form.cleaned_data["other"] == player:
        form.add_error("other", _("Choose two different players."))
    if form.is_valid():
        address = redirect(
            "head_to_head", player.public_id, form.cleaned_data["other"].public_id
        ).url
        asked = Pool.objects.filter(slug=request.GET.get("pool", "")).first()
        return redirect(f"{address}?pool={asked.slug}" if asked else address)
    return render(request, "ratings/public/choose_rival.html", {"player": player, "form": form})


@about_a_player
def head_to_head(request: HttpRequest, player: Player, other_id: str) -> HttpResponse:
    asked = get_object_or_404(Player, public_id=other_id).survivor
    other = get_object_or_404(public_players().exclude(pk=player.pk), pk=asked.pk)
    own, theirs = pools_of(player), pools_of(other)
    pools = [pool for pool in own if pool in theirs] or own or theirs
    context: dict[str, Any] = {"player": player, "other": other, "pools": pools}
    if pools:
        pool = chosen_pool(request, player, pools)
        sides = games_between(player, other, pool)
        page = Paginator(sides, 100).get_page(request.GET.get("page"))
        context |= {
            "pool": pool,
            "decimals": pool_decimals(pool),
            "ratings": dict(
                pool.live_ratings.filter(player__in=[player, other]).values_list("player", "rating")
            ),
            "tally": tally(side.against(other.pk) for side in sides),
            "page": page,
            "chart": rating_chart(
                [trace_of(pool, steps_of(each, pool)) for each in (player, other)]
            ),
            **_outcomes(pool, player, other),
            **_game_list(list(page)),
        }
    return render(request, "ratings/public/head_to_head.html", context)


def _outcomes(pool: Pool, player: Player, other: Player) -> dict[str, Any]:
    """What each result of a match of one game would do to the two."""
    outcomes = []
    for result in EXAMPLE_SCORES:
        game = one_game(pool, other, result)
        calculation = what_if(pool, player, [game], is_match=True)
        both = {player: calculation.own, other: calculation.opponents[other.pk]}
        outcomes.append((game, [each.shift for each in both.values()]))
    adults = [each for each, outcome in both.items() if outcome.as_adult]
    return {"outcomes": outcomes, "day": calculation.day, "adults": adults}
