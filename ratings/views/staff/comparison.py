"""The admin's page that compares systems on the pool's own games."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from federation.accounts.roles import StaffRequest, requires
from federation.models import Pool, Role
from federation.pages import focused, number_in, posted
from ratings.engine.evaluation import CLIP
from ratings.engine.listing import rank
from ratings.engine.systems import SYSTEMS
from ratings.models import Run
from ratings.pools.comparison import ask_for_comparison, results_of, top_players
from ratings.pools.comparison_form import ComparisonForm
from ratings.queries.chart import line_chart

FEWEST_IN_A_BIN = 20
CHANCES = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0]


@requires(Role.ADMIN)
def compare(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    form = ComparisonForm(
        posted(request), initial={"systems": list(SYSTEMS.keys() - {pool.system})}
    )
    if form.is_valid():
        ask_for_comparison(pool, form.candidates, by=request.user)
        return redirect("compare_systems", slug)
    runs = pool.runs.filter(kind=Run.Kind.COMPARISON)
    run = runs.filter(pk=number_in(request.GET.get("run"))).first() or runs.first()
    context: dict[str, Any] = {"pool": pool, "form": focused(form), "run": run, "clip": CLIP}
    if run and run.state == Run.State.DONE:
        results = results_of(run)
        rated = [(title, each) for title, each in results if not each.obstacle]
        years = sorted({year for _title, each in rated for year, _mean in each.drift}) or [0]
        calibrations = [
            [p[:2] for p in each.calibration if p[2] >= FEWEST_IN_A_BIN] for _title, each in rated
        ]
        drifts = [
            [(y, mean - each.drift[0][1]) for y, mean in each.drift] for _title, each in rated
        ]
        live = pool.live_ratings.values_list("player", "rating", "games")
        context |= {
            "results": results,
            "rated": rated,
            "players": top_players(results),
            "own_ranks": {each.player: each.rank for each in rank(live)},
            "calibration": line_chart([*calibrations, [(0.5, 0.5), (1, 1)]], CHANCES, 0.1),
            "drift": line_chart(drifts, range(years[0], years[-1] + 1)),
        }
    return render(request, "ratings/staff/comparison.html", context)
