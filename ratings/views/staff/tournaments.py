"""What an officer does to a rated tournament: withdrawing it, and changing its same-day order."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.forms import ReasonForm
from federation.models import Role
from federation.pages import number_in, posted, refusals_on, render_form
from ratings.previews.tournaments import preview_swap, preview_withdrawal
from ratings.views.staff.confirming import Confirmation, preview_then
from tournaments.approval.decisions import swap_places, withdraw_tournament
from tournaments.models import Revision
from tournaments.schedule import same_day_tournaments


@requires(Role.OFFICER)
def withdraw(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            tournament, reason = revision.tournament, form.cleaned_data["reason"]
            question = Confirmation(
                _("Withdraw %(event)s") % {"event": revision},
                _("Withdraw"),
                _("The tournament is withdrawn. The ratings follow in a moment."),
                [(_("Date"), revision.date), (_("Reason"), reason)],
            )
            return preview_then(
                request,
                question,
                [preview_withdrawal(tournament)],
                lambda: withdraw_tournament(tournament, reason=reason, by=request.user),
            ) or redirect(revision)
    note = _("Its games stop counting and later ratings are redone. The reason is public.")
    return render_form(request, form, _("Withdraw"), _("Show a preview"), back=revision, note=note)


@requires(Role.OFFICER)
def same_day_order(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    equals = same_day_tournaments(revision)
    by_id = {each.tournament_id: each.tournament for each in equals}
    if request.method == "POST":
        ids = map(number_in, request.POST.get("swap", "").split())
        pair = [by_id[id] for id in ids if id in by_id]
        if len(pair) != 2:
            return redirect("same_day_order", pk)
        question = Confirmation(
            _("Rate %(one)s before %(other)s") % {"one": pair[1].current, "other": pair[0].current},
            _("Change the order"),
            _("The order is changed. The ratings follow in a moment."),
            [(_("Date"), revision.date)],
        )
        return preview_then(
            request,
            question,
            [preview_swap(*pair)],
            lambda: swap_places(*pair, by=request.user),
        ) or redirect("same_day_order", pk)
    rows = zip([None, *equals], equals, strict=False)
    return render(
        request, "ratings/staff/same_day.html", {"revision": revision, "rows": list(rows)}
    )
