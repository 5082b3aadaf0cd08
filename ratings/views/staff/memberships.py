"""The officer's pages for membership: a player's periods, many at once, and the report."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.fields import DayField
from federation.models import Federation, Membership, Role
from federation.pages import download, posted, refusals_on, render_form
from federation.players.membership_forms import MembersForm, PeriodForm
from federation.players.memberships import remove_periods, save_period
from ratings.players.memberships import (
    NOTE,
    add_members,
    outlasted_warning,
    plan_members,
    preview_periods,
)
from ratings.queries.non_members import entries_of_non_members, lines_of, players_in, report_rows
from ratings.views.staff.confirming import Confirmation, preview_then
from ratings.views.staff.players import current_player
from tournaments.formats.registry import WRITERS
from tournaments.models import Batch

MOST_BATCHES = 10
MOST_NAMED = 2000


@requires(Role.OFFICER)
def edit_period(request: StaffRequest, public_id: str, pk: int = 0) -> HttpResponse:
    player = current_player(public_id)
    own = player.memberships.filter(pk=pk)
    if "delete" in request.POST:
        with writing():
            periods = list(own)
            remove_periods(periods, by=request.user)
        if periods:
            messages.success(request, _("The period is removed."))
            return redirect("edit_player", public_id)
    shown = own.values("first_day", "last_day").first()
    if pk and not shown and ("delete" in request.POST or request.method != "POST"):
        messages.warning(request, _("That period has been changed or removed."))
        return redirect("edit_player", public_id)
    form = PeriodForm(posted(request), initial=dict(shown or {}))
    if form.is_valid():
        with refusals_on(form):
            save_period(player, **form.cleaned_data, instead_of=pk, by=request.user)
            messages.success(request, _("Saved %(player)s.") % {"player": player.label})
            return redirect("edit_player", public_id)
    template = "ratings/staff/period.html"
    return render_form(
        request, form, _("Membership"), _("Save"), template=template, player=player, shown=shown
    )


@requires(Role.OFFICER)
def members(request: StaffRequest) -> HttpResponse:
    form = MembersForm(posted(request))
    if form.is_valid() and "back" not in request.POST:
        days = form.cleaned_data["first_day"], form.cleaned_data["last_day"]
        with refusals_on(form):
            return preview_then(
                request,
                lambda: _ask(form),
                lambda: add_members(form.players, *days, by=request.user),
            ) or redirect("members")
    now = Membership.objects.on(Federation.today())
    batches = Batch.objects.filter(listed__has_key=NOTE).defer("added", "listed", "overwritten")
    return render_form(
        request,
        form,
        _("Membership"),
        _("Show a preview"),
        template="ratings/staff/members.html",
        is_used=Membership.objects.exists(),
        members=now.values("player").distinct().count(),
        batches=batches.select_related("by")[:MOST_BATCHES],
    )


def _ask(form: MembersForm) -> Confirmation:
    plan = plan_members(form.players, form.cleaned_data["first_day"], form.cleaned_data["last_day"])
    players = [each.player for each in plan.new]
    facts = [
        (_("Period"), str(plan.new[0])),
        (_("Players who get it"), len(players)),
        (_("Players who have it already"), len({each.player_id for each in plan.repeated})),
    ]
    return Confirmation(
        _("Add members"),
        _("Add the period"),
        _("The period is added."),
        preview_periods(added=plan.new),
        facts,
        [each.pk for each in players],
        template="ratings/staff/confirm_members.html",
        details={
            "players": players[:MOST_NAMED],
            "more": len(players[MOST_NAMED:]),
            "outlasted": outlasted_warning(plan),
        },
        gist=[facts, [each.pk for each in players]],
    )


class ReportForm(forms.Form):
    since = DayField(label=gettext_lazy("First day"))
    until = DayField(label=gettext_lazy("Last day"))

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["until"] < self.cleaned_data["since"]:
            self.add_error("until", _("The last day is before the first."))


@requires(Role.OFFICER)
@snapshot()
def non_members(request: StaffRequest) -> HttpResponse:
    today = Federation.today()
    usual = {"since": today.replace(year=today.year - 1, day=1), "until": today}
    form = ReportForm({name: request.GET.get(name) or day for name, day in usual.items()})
    context: dict[str, object] = {"form": form, "start": Membership.objects.first_recorded_day()}
    if form.is_valid():
        entries = entries_of_non_members(**form.cleaned_data)
        writer = WRITERS.get(request.GET.get("download", ""))
        if writer and writer.write_rows:
            name = "non-members-{since}-{until}.".format(**form.cleaned_data) + writer.extension
            return download(writer.write_rows(report_rows(entries)), name, writer.content_type)
        page = Paginator(players_in(entries), 50).get_page(request.GET.get("page"))
        context |= {"page": page, "lines": lines_of(entries.filter(player__in=list(page)))}
    return render(request, "ratings/staff/non_members.html", context)
