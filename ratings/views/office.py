"""What an officer does to rated results: withdrawing, ordering, setting ratings and undoing."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.forms import ReasonForm
from federation.models import Player, Role
from federation.pages import (
    StaffRequest,
    paged,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
    requires,
)
from ratings.actions import imports, pools
from ratings.forms.pools import SetRatingForm
from ratings.tables import BatchTable
from tournaments.actions.approval import swap_places, withdraw_tournament
from tournaments.models import Batch, Revision
from tournaments.schedule import equals_of
from tournaments.views.drafts import number_in


@requires(Role.OFFICER)
def withdraw(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            reason = form.cleaned_data["reason"]
            withdraw_tournament(revision.tournament, reason=reason, by=request.user)
            return redirect(revision)
    note = _("Its games stop counting and later ratings are redone. The reason is public.")
    return render_form(request, form, _("Withdraw"), _("Withdraw"), back=revision, note=note)


@requires(Role.OFFICER)
def same_day_order(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    equals = equals_of(revision)
    by_id = {each.tournament_id: each.tournament for each in equals}
    if request.method == "POST":
        pair = [by_id.get(number_in(each)) for each in request.POST.get("swap", "").split()]
        if len(pair) == 2 and pair[0] and pair[1]:
            swap_places(pair[0], pair[1], by=request.user)
        return redirect("same_day_order", pk)
    rows = zip([None, *equals], equals, strict=False)
    return render(request, "ratings/same_day.html", {"revision": revision, "rows": list(rows)})


@requires(Role.OFFICER)
def set_rating(request: StaffRequest, public_id: str) -> HttpResponse:
    player = get_object_or_404(Player, public_id=public_id)
    if removed := number_in(request.POST.get("remove")):
        pools.unset_rating(get_object_or_404(player.set_ratings, pk=removed), by=request.user)
        messages.success(request, _("The set rating is removed."))
        return redirect("set_rating", public_id)
    form = SetRatingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            pools.set_rating(player=player, by=request.user, **form.cleaned_data)
            messages.success(request, _("The rating is set. The ratings follow in a moment."))
            return redirect("set_rating", public_id)
    return render_form(
        request,
        form,
        _("Set a rating"),
        _("Set the rating"),
        template="ratings/set_rating.html",
        back=player,
        set_ratings=player.set_ratings.select_related("pool"),
    )


@requires(Role.OFFICER)
def batches(request: StaffRequest) -> HttpResponse:
    table = paged(request, BatchTable(Batch.objects.select_related("pool", "by")))
    return render(request, "ratings/imports.html", {"table": table})


@requires(Role.OFFICER)
def undo_import(request: StaffRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    if request.method == "POST":
        with refusals_as_messages(request):
            imports.undo_import(batch, by=request.user)
            messages.success(request, _("The import is undone."))
        return redirect("imports")
    return render(request, "ratings/undo_import.html", {"batch": batch})
