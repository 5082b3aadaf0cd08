"""What the worker is doing and has done."""

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.models import Change, Pool, Role
from federation.pages import StaffRequest, paged, requires
from ratings.actions.pools import ask_for_full_run
from ratings.models import Run
from ratings.tables import RunTable

MOST_CAUSES = 200


@requires(Role.DIRECTOR)
def runs(request: StaffRequest) -> HttpResponse:
    last = Change.objects.filter(pool=OuterRef("pool"), version=OuterRef("to_version"))
    found = Run.objects.select_related("pool").annotate(cause=Subquery(last.values("what")))
    context = {
        "table": paged(request, RunTable(found)),
        "owed": Pool.objects.owed(),
        "is_busy": Run.objects.filter(finished_at=None).exists(),
        "causes": dict(Change.What.choices),
    }
    return render(request, "ratings/runs.html", context)


@requires(Role.DIRECTOR)
def run(request: StaffRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Run, pk=pk)
    causes = list(found.causes.select_related("by", "player")[:MOST_CAUSES])
    context = {"run": found, "causes": causes, "more": found.causes.count() - len(causes)}
    return render(request, "ratings/run.html", context)


@requires(Role.ADMIN)
@require_POST
def full_run(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    ask_for_full_run(pool, by=request.user)
    messages.success(request, _("%(pool)s is being replayed from its first game.") % {"pool": pool})
    return redirect("runs")
