"""What an officer does to rated results: withdrawing, ordering, setting ratings and undoing."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.forms import ReasonForm
from federation.models import Change, Role
from federation.pages import (
    StaffRequest,
    number_in,
    paged,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
    requires,
)
from ratings.actions import imports, pools
from ratings.forms.pools import SetRatingForm
from ratings.models import SetRating
from ratings.previews import alterations
from ratings.tables import BatchTable
from ratings.views.confirming import preview_then
from ratings.views.people import current_player
from tournaments.actions.approval import swap_places, withdraw_tournament
from tournaments.models import Batch, Revision
from tournaments.schedule import equals_of


@requires(Role.OFFICER)
def withdraw(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            tournament, reason = revision.tournament, form.cleaned_data["reason"]
            return preview_then(
                request,
                _("Withdraw %(event)s") % {"event": revision},
                [alterations.withdrawing(tournament)],
                lambda: withdraw_tournament(tournament, reason=reason, by=request.user),
            ) or redirect(revision)
    note = _("Its games stop counting and later ratings are redone. The reason is public.")
    return render_form(request, form, _("Withdraw"), _("Show a preview"), back=revision, note=note)


@requires(Role.OFFICER)
def same_day_order(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    equals = equals_of(revision)
    by_id = {each.tournament_id: each.tournament for each in equals}
    if request.method == "POST":
        ids = map(number_in, request.POST.get("swap", "").split())
        pair = [by_id[id] for id in ids if id in by_id]
        if len(pair) != 2:
            return redirect("same_day_order", pk)
        return preview_then(
            request,
            _("Rate %(one)s before %(other)s") % {"one": pair[1].current, "other": pair[0].current},
            [alterations.swapping(*pair)],
            lambda: swap_places(*pair, by=request.user),
        ) or redirect("same_day_order", pk)
    rows = zip([None, *equals], equals, strict=False)
    return render(request, "ratings/same_day.html", {"revision": revision, "rows": list(rows)})


@requires(Role.OFFICER)
def set_rating(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id)
    if removed := number_in(request.POST.get("remove")):
        stored = get_object_or_404(player.set_ratings, pk=removed)
        return preview_then(
            request,
            _("Remove a set rating of %(player)s") % {"player": player},
            [alterations.setting(stored, removed=True)],
            lambda: pools.unset_rating(stored, by=request.user),
        ) or redirect("set_rating", public_id)
    form = SetRatingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            given = SetRating(player=player, **form.cleaned_data)
            pools.refuse_rating(given)
            return preview_then(
                request,
                _("Set the rating of %(player)s") % {"player": player},
                [alterations.setting(given)],
                lambda: pools.set_rating(given, by=request.user),
            ) or redirect("set_rating", public_id)
    return render_form(
        request,
        form,
        _("Set a rating"),
        _("Show a preview"),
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


@requires(Role.OFFICER)
def change_log(request: StaffRequest) -> HttpResponse:
    changes = Change.objects.select_related("pool", "player", "by").order_by("-id")
    if what := request.GET.get("what"):
        changes = changes.filter(what=what)
    page = Paginator(changes, 100).get_page(request.GET.get("page"))
    return render(request, "ratings/log.html", {"page": page, "kinds": Change.What.choices})
