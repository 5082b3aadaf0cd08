"""What an officer does to a rated tournament: withdrawing it, and changing its same-day order."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.forms import ReasonForm
from federation.models import Role
from federation.pages import number_in, posted, refusals_as_messages, refusals_on, render_form
from federation.refusals import ChangedMeanwhile
from ratings.previews.tournaments import players_of, preview_swap, preview_withdrawal
from ratings.views.staff.confirming import Confirmation, preview_then
from tournaments.approval.decisions import swap_places, withdraw_tournament
from tournaments.approval.same_day import same_day_tournaments
from tournaments.models import Revision, Tournament, prefetch_match_names

PER_PAGE = 50


def _rated(tournament: int) -> Revision:
    return get_object_or_404(Revision.objects.rated(), tournament=tournament)


@requires(Role.OFFICER)
def withdraw(request: StaffRequest, pk: int) -> HttpResponse:
    revision = _rated(pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            reason = form.cleaned_data["reason"]
            return preview_then(
                request,
                lambda: _ask_withdrawal(_rated(pk), reason),
                lambda: withdraw_tournament(revision.tournament, reason=reason, by=request.user),
            ) or redirect(revision)
    note = _("Its games stop counting and later ratings are redone. The reason is public.")
    return render_form(request, form, _("Withdraw"), _("Show a preview"), back=revision, note=note)


def _ask_withdrawal(revision: Revision, reason: str) -> Confirmation:
    return Confirmation(
        _("Withdraw %(event)s") % {"event": revision},
        _("Withdraw"),
        _("The tournament is withdrawn. The ratings follow in a moment."),
        [preview_withdrawal(revision.tournament)],
        [(_("Date"), revision.date), (_("Reason"), reason)],
        players_of(revision),
    )


@requires(Role.OFFICER)
def same_day_order(request: StaffRequest, pk: int) -> HttpResponse:
    revision = _rated(pk)
    if request.method == "POST":
        pair = [number_in(each) for each in request.POST.get("swap", "").split()[:2]]
        with refusals_as_messages(request):
            if shown := preview_then(
                request,
                lambda: _ask_swap(_rated(pk), pair),
                lambda: swap_places(*Tournament.objects.filter(pk__in=pair), by=request.user),
            ):
                return shown
        return redirect(request.get_full_path())
    equals = same_day_tournaments(revision)
    ahead = equals.filter(tournament__place__lt=revision.tournament.place or 0).count()
    page = Paginator(equals, PER_PAGE).get_page(request.GET.get("page", ahead // PER_PAGE + 1))
    prefetch_match_names(page)
    before = equals[page.start_index() - 2] if page.has_previous() else None
    rows = list(zip([before, *page], page, strict=False))
    context = {"revision": revision, "page": page, "rows": rows}
    return render(request, "ratings/staff/same_day.html", context)


def _ask_swap(revision: Revision, pair: list[int]) -> Confirmation:
    """Ask about two tournaments, which are given in the order in which the page had them."""
    found = list(same_day_tournaments(revision).filter(tournament__in=pair))
    if len(pair) != 2 or [each.tournament_id for each in found] != pair:
        raise ChangedMeanwhile
    earlier, later = found
    return Confirmation(
        _("Rate %(one)s before %(other)s") % {"one": later, "other": earlier},
        _("Change the order"),
        _("The order is changed. The ratings follow in a moment."),
        [preview_swap(earlier.tournament, later.tournament)],
        [(_("Date"), revision.date)],
        players_of(earlier, later),
    )
