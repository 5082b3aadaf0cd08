"""What an officer does to rated results: withdrawing, ordering, setting ratings and undoing."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from federation.database import snapshot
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
from federation.templatetags.figures import figure
from ratings.actions import imports, pools
from ratings.forms.pools import SetRatingForm
from ratings.models import SetRating
from ratings.previews import alterations
from ratings.previews.undo_plan import UndoPlan
from ratings.tables import BatchTable
from ratings.views.confirming import Question, preview_then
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
            question = Question(
                _("Withdraw %(event)s") % {"event": revision},
                _("Withdraw"),
                _("The tournament is withdrawn. The ratings follow in a moment."),
                [(_("Date"), revision.date), (_("Reason"), reason)],
            )
            return preview_then(
                request,
                question,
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
        question = Question(
            _("Rate %(one)s before %(other)s") % {"one": pair[1].current, "other": pair[0].current},
            _("Change the order"),
            _("The order is changed. The ratings follow in a moment."),
            [(_("Date"), revision.date)],
        )
        return preview_then(
            request,
            question,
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
        question = Question(
            _("Remove a set rating of %(player)s") % {"player": player},
            _("Remove the rating"),
            _("The set rating is removed. The ratings follow in a moment."),
            _facts_of(stored),
            [player.pk],
        )
        return preview_then(
            request,
            question,
            [alterations.unsetting(stored)],
            lambda: pools.unset_rating(stored, by=request.user),
        ) or redirect("set_rating", public_id)
    form = SetRatingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            given = SetRating(player=player, **form.cleaned_data)
            pools.refuse_rating(given)
            question = Question(
                _("Set the rating of %(player)s") % {"player": player},
                _("Set the rating"),
                _("The rating is set. The ratings follow in a moment."),
                _facts_of(given),
                [player.pk],
            )
            return preview_then(
                request,
                question,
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


def _facts_of(rating: SetRating) -> list[tuple[str, object]]:
    games = [] if rating.games is None else [(_("Games played by then"), rating.games)]
    return [
        (_("Pool"), rating.pool),
        (_("Rating"), figure(rating.rating)),
        (_("At the end of"), rating.day),
        *games,
        *([(_("Deviation"), figure(rating.deviation))] if rating.deviation else []),
        (_("Reason"), rating.reason),
    ]


@requires(Role.OFFICER)
def batches(request: StaffRequest) -> HttpResponse:
    table = paged(request, BatchTable(Batch.objects.select_related("pool", "by")))
    return render(request, "ratings/imports.html", {"table": table})


@requires(Role.OFFICER)
def undo_import(request: StaffRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    with refusals_as_messages(request):
        with snapshot():
            plan = UndoPlan(batch)
            altered = alterations.undoing(plan)
        question = Question(
            _("Undo an import"),
            _("Undo the import"),
            _("The import is undone."),
            [
                (_("Files"), Truncator(batch.files).chars(200)),
                (_("When"), batch.at),
                (_("Events"), len(plan.imported)),
                (_("Set ratings"), len(plan.set_ratings)),
                (_("New players"), len(batch.added.get("player", []))),
            ],
            template="ratings/undo_import.html",
            details={"staying": [each.revision for each in plan.imported if each.replaced_draft]},
        )
        return preview_then(
            request,
            question,
            altered,
            lambda: imports.undo_held_import(batch, by=request.user),
            within=imports.holding_pools,
        ) or redirect("imports")
    return redirect("imports")


@requires(Role.OFFICER)
def change_log(request: StaffRequest) -> HttpResponse:
    changes = Change.objects.select_related("pool", "player", "by").order_by("-id")
    if what := request.GET.get("what"):
        changes = changes.filter(what=what)
    page = Paginator(changes, 100).get_page(request.GET.get("page"))
    return render(request, "ratings/log.html", {"page": page, "kinds": Change.What.choices})
