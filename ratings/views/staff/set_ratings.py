"""The officer's page that sets and removes a player's set ratings."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Player, Role
from federation.pages import number_in, posted, refusals_on, render_form
from federation.templatetags.figures import figure
from ratings.models import SetRating
from ratings.pools import set_ratings
from ratings.pools.forms import SetRatingForm
from ratings.pools.set_ratings import (
    preview_set_rating,
    preview_unset_rating,
    refuse_rating,
    unset_rating,
)
from ratings.views.staff.confirming import Confirmation, preview_then
from ratings.views.staff.players import current_player


@requires(Role.OFFICER)
def set_rating(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id)
    if removed := number_in(request.POST.get("remove")):
        stored = get_object_or_404(player.set_ratings, pk=removed)
        if shown := preview_then(
            request,
            lambda: _ask_to_remove(get_object_or_404(player.set_ratings, pk=removed)),
            lambda: unset_rating(stored, by=request.user),
        ):
            return shown
        is_kept = Player.objects.filter(pk=player.pk).exists()
        return redirect("set_rating", public_id) if is_kept else redirect("players")
    form = SetRatingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            given = SetRating(player=player, **form.cleaned_data)
            return preview_then(
                request,
                lambda: _ask_to_set(given),
                lambda: set_ratings.set_rating(given, by=request.user),
            ) or redirect("set_rating", public_id)
    return render_form(
        request,
        form,
        _("Set a rating"),
        _("Show a preview"),
        template="ratings/staff/set_rating.html",
        back=player,
        set_ratings=player.set_ratings.select_related("pool"),
    )


def _ask_to_set(given: SetRating) -> Confirmation:
    given.player = current_player(given.player.public_id)
    refuse_rating(given)
    return Confirmation(
        _("Set the rating of %(player)s") % {"player": given.player},
        _("Set the rating"),
        _("The rating is set. The ratings follow in a moment."),
        [preview_set_rating(given)],
        _facts_of(given),
        [given.player_id],
    )


def _ask_to_remove(stored: SetRating) -> Confirmation:
    return Confirmation(
        _("Remove a set rating of %(player)s") % {"player": stored.player},
        _("Remove the rating"),
        _("The set rating is removed. The ratings follow in a moment."),
        [preview_unset_rating(stored)],
        _facts_of(stored),
        [stored.player_id],
    )


def _facts_of(rating: SetRating) -> list[tuple[str, object]]:
    facts: list[tuple[str, object]] = [
        (_("Pool"), rating.pool),
        (_("Rating"), figure(rating.rating)),
        (_("At the end of"), rating.day),
    ]
    if rating.games is not None:
        facts.append((_("Games played by then"), rating.games))
    if rating.deviation:
        facts.append((_("Deviation"), figure(rating.deviation)))
    return [*facts, (_("Reason"), rating.reason)]
