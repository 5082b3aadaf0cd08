"""What the worker is doing and has done."""

import django_tables2 as tables
from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.models import Change, Pool, Role
from federation.pages import paged
from federation.tables import FIGURE, WIDE_FIGURE, WIDE_ONLY
from federation.templatetags.figures import figure
from ratings.models import Run
from ratings.runs.live import ask_for_full_run

MOST_CAUSES = 200


class RunTable(tables.Table):
    started_at = tables.DateTimeColumn(
        verbose_name=gettext_lazy("Started"),
        format="DATETIME_FORMAT",
        linkify=("run", [tables.A("pk")]),
    )
    pool = tables.Column(gettext_lazy("Pool"))
    cause = tables.TemplateColumn(
        template_name="ratings/partials/run_cause.html",
        verbose_name=gettext_lazy("Cause"),
        attrs=WIDE_ONLY,
    )
    state = tables.TemplateColumn(
        template_name="ratings/partials/run_state.html", verbose_name=gettext_lazy("State")
    )
    seconds = tables.Column(gettext_lazy("Seconds"), attrs=FIGURE)
    players_moved = tables.Column(gettext_lazy("Ratings moved"), attrs=WIDE_FIGURE)

    class Meta:
        orderable = False
        default = ""
        empty_text = gettext_lazy(
            "Nothing has been recalculated yet. Each approved change starts a run."
        )

    def render_seconds(self, value: float) -> str:
        return figure(value, 2)


@requires(Role.DIRECTOR)
def runs(request: StaffRequest) -> HttpResponse:
    last = Change.objects.filter(pool=OuterRef("pool"), version=OuterRef("to_version"))
    found = Run.objects.select_related("pool").annotate(cause=Subquery(last.values("what")))
    if hides_routine := request.GET.get("routine") == "no":
        found = found.exclude(pk__in=Run.objects.routine())
    context = {
        "hides_routine": hides_routine,
        "table": paged(request, RunTable(found)),
        "owed": Pool.objects.owed(),
        "is_busy": Run.objects.filter(finished_at=None).exists(),
        "causes": dict(Change.What.choices),
    }
    return render(request, "ratings/staff/runs.html", context)


@requires(Role.DIRECTOR)
def run(request: StaffRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Run, pk=pk)
    causes = list(found.causes.select_related("by", "player")[:MOST_CAUSES])
    context = {"run": found, "causes": causes, "more": found.causes.count() - len(causes)}
    return render(request, "ratings/staff/run.html", context)


@requires(Role.ADMIN)
@require_POST
def full_run(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    ask_for_full_run(pool, by=request.user)
    messages.success(request, _("%(pool)s is being replayed from its first game.") % {"pool": pool})
    return redirect("runs")
