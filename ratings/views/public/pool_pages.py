"""The public pages that explain a pool: its rules, its calculator and its statistics."""

from decimal import Decimal
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from federation.database import snapshot
from federation.models import Player, Pool, TieBreak
from ratings.engine.systems import make_system
from ratings.models import pool_decimals, traits_of
from ratings.pools.wording import described_settings
from ratings.previews.calculator import ImaginedGame, TypedRating, one_game, what_if
from ratings.previews.calculator_form import CalculatorForm
from ratings.queries import statistics
from ratings.queries.surveys import kept_survey
from tournaments.formats.records import Result

EXAMPLE_RATING = 1650
EXAMPLE_GAMES = [(1720, Result.WIN), (1580, Result.WIN), (1810, Result.DRAW), (1690, Result.LOSS)]


def _worked(
    pool: Pool, own: Player | TypedRating, games: list[ImaginedGame], **how: bool
) -> dict[str, Any]:
    """What a system's working template needs."""
    calculation = what_if(pool, own, games, **how)
    players: dict[int, object] = {}
    for count, number in enumerate(calculation.opponents, 1):
        players[number] = _("Opponent %(number)s") % {"number": count}
    met = Player.objects.filter(entries__section__in=calculation.sections).in_bulk()
    return {
        **calculation.own._asdict(),
        "day": calculation.day,
        "sections": calculation.sections,
        "players": players | met | Player.objects.in_bulk(calculation.opponents),
        "system_template": f"ratings/systems/{pool.system}/working.html",
    }


@snapshot()
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    versions = list(pool.rules.all())
    in_force = [each for each in versions if each.since <= timezone.localdate()][-1]
    shown = next(
        (each for each in versions if str(each.since) == request.GET.get("from")), in_force
    )
    example = [
        one_game(pool, TypedRating(Decimal(r), deviation=80), result) for r, result in EXAMPLE_GAMES
    ]
    own = TypedRating(Decimal(EXAMPLE_RATING), deviation=80)
    context = {
        "pool": pool,
        "traits": traits_of(pool),
        "versions": [(each, described_settings(pool.system, each.settings)) for each in versions],
        "version": shown,
        "is_in_force": shown == in_force,
        "system": make_system(pool.system, shown.settings),
        "rules_template": f"ratings/systems/{pool.system}/rules.html",
        "summary_template": f"ratings/systems/{pool.system}/summary.html",
        "tie_breaks": [TieBreak(name).label for name in pool.tie_breaks],
        "decimals": pool_decimals(pool),
        **_worked(pool, own, example, is_match=False),
    }
    return render(request, "ratings/public/rules.html", context)


@snapshot()
def calculator(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    form = CalculatorForm(request.GET, pool)
    context = {"pool": pool, "form": form, "decimals": pool_decimals(pool)}
    if form.is_valid():
        how = {
            "is_match": form.cleaned_data["match"],
            "junior": form.cleaned_data.get("junior", False),
        }
        context |= _worked(pool, form.own, form.imagined, **how)
    return render(request, "ratings/public/calculator.html", context)


@snapshot()
def pool_statistics(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    bands = statistics.distribution(pool)
    survey, is_up_to_date = kept_survey(pool)
    years = survey.years if survey else []
    context = {
        "pool": pool,
        "bands": bands,
        "fullest_band": max((band.players for band in bands), default=1),
        "years": years,
        "busiest_year": max((year.games for year in years), default=1),
        "survey": survey,
        "is_up_to_date": is_up_to_date,
        "records": survey and statistics.records_of(pool, survey),
        "decimals": pool_decimals(pool),
    }
    response = render(request, "ratings/public/statistics.html", context)
    if not is_up_to_date:
        add_never_cache_headers(response)
    return response
