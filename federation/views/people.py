"""The officer's pages for players and clubs."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation import actions
from federation.database import writing
from federation.forms import ClubForm, describe_edit
from federation.models import Change, Club, Player, Role
from federation.pages import (
    StaffRequest,
    paged,
    posted,
    refusals_as_messages,
    render_form,
    requires,
)
from federation.tables import ClubTable, PlayerTable


@requires(Role.OFFICER)
def players(request: StaffRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    found = Player.objects.search(text).select_related("club")
    context = {"table": paged(request, PlayerTable(found)), "text": text}
    return render(request, "federation/players.html", context)


@requires(Role.OFFICER)
@require_POST
def delete_player(request: StaffRequest, public_id: str) -> HttpResponse:
    player = get_object_or_404(Player, public_id=public_id)
    with refusals_as_messages(request):
        actions.delete_player(player, by=request.user)
        messages.success(request, _("Deleted %(player)s.") % {"player": player.label})
    return redirect("players")


@requires(Role.OFFICER)
def clubs(request: StaffRequest) -> HttpResponse:
    table = ClubTable(Club.objects.annotate(size=Count("players")).order_by("key"))
    return render(request, "federation/clubs.html", {"table": paged(request, table)})


@requires(Role.OFFICER)
def edit_club(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk) if pk else None
    form = ClubForm(posted(request), instance=club)
    if club and "delete" in request.POST:
        with writing():
            club.delete()
            actions.log(Change.What.SETTINGS, by=request.user, reason=f"{club}: {_('deleted')}")
        return redirect("clubs")
    if request.method == "POST":
        with writing():
            if form.is_valid():
                edit = describe_edit(str(form.save()), form)
                actions.log(Change.What.SETTINGS, by=request.user, reason=edit)
                return redirect("clubs")
    title = _("Club") if club else _("New club")
    return render_form(request, form, title, _("Save"), template="federation/club_form.html")
