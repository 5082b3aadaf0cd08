"""The officer's pages for players and clubs."""

from collections.abc import Iterable

import django_tables2 as tables
from django.contrib import messages
from django.db.models import Count, Exists, IntegerField, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.changes import log
from federation.forms import describe_edit
from federation.models import DETAILS, Change, Club, Detail, Federation, Membership, Player, Role
from federation.pages import paged, posted, refusals_as_messages, render_form, writing_if_posted
from federation.players import records
from federation.players.forms import ClubForm
from federation.players.nearest import found_or_nearest
from federation.tables import FIGURE, WIDE_FIGURE, WIDE_ONLY


class PlayerTable(tables.Table):
    name = tables.Column(
        pgettext_lazy("of a person", "Name"),
        order_by="key",
        linkify=("edit_player", [tables.A("public_id")]),
    )
    public_id = tables.Column(gettext_lazy("Id"))

    class Meta:
        default = ""
        empty_text = gettext_lazy("No players here. Add one, or upload a player list.")

    def __init__(self, players: Iterable[Player], *, has_members: bool) -> None:
        columns = [(each.name, _column(each)) for each in DETAILS]
        if has_members:
            columns.append(("is_member", tables.Column(_("Member today"))))
        super().__init__(players, extra_columns=columns)

    def render_is_member(self, value: bool) -> str:
        return _("Yes") if value else _("No")


def _column(detail: Detail) -> tables.Column:
    if detail.name == "club":
        return tables.Column(detail.label, order_by="club__key")
    is_number = isinstance(detail.field, IntegerField)
    return tables.Column(detail.label, attrs=WIDE_FIGURE if is_number else WIDE_ONLY)


class ClubTable(tables.Table):
    name = tables.Column(
        gettext_lazy("Name"), order_by="key", linkify=("edit_club", [tables.A("pk")])
    )
    size = tables.Column(gettext_lazy("Players"), attrs=FIGURE)

    class Meta:
        empty_text = gettext_lazy(
            "No clubs yet. Add one here, or type its name in a player's details."
        )


@requires(Role.OFFICER)
def players(request: StaffRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    current, has_members = Player.objects.current(), Membership.objects.exists()
    if has_members:
        periods = Membership.objects.on(Federation.today()).filter(player=OuterRef("pk"))
        current = current.annotate(is_member=Exists(periods))
        if (member := request.GET.get("member")) in ("yes", "no"):
            current = current.filter(Exists(periods) if member == "yes" else ~Exists(periods))
    found = found_or_nearest(current, text) if text else current.select_related("club")
    table = paged(request, PlayerTable(found, has_members=has_members))
    context = {"table": table, "text": text, "has_members": has_members}
    return render(request, "federation/players.html", context)


@requires(Role.OFFICER)
@require_POST
def delete_player(request: StaffRequest, public_id: str) -> HttpResponse:
    player = get_object_or_404(Player, public_id=public_id)
    with refusals_as_messages(request):
        records.delete_player(player, by=request.user)
        messages.success(request, _("Deleted %(player)s.") % {"player": player.label})
    return redirect("players")


@requires(Role.OFFICER)
def clubs(request: StaffRequest) -> HttpResponse:
    size = Count("players", filter=Q(players__merged_into=None))
    table = ClubTable(Club.objects.annotate(size=size).order_by("key"))
    return render(request, "federation/clubs.html", {"table": paged(request, table)})


@requires(Role.OFFICER)
def edit_club(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    with writing_if_posted(request):
        club = get_object_or_404(Club, pk=pk) if pk else None
        if club and "delete" in request.POST:
            club.delete()
            log(Change.What.SETTINGS, by=request.user, reason=f"{club}: {_('deleted')}")
            return redirect("clubs")
        form = ClubForm(posted(request), instance=club)
        if form.is_valid():
            log(Change.What.SETTINGS, by=request.user, reason=describe_edit(str(form.save()), form))
            return redirect("clubs")
    title = _("Club") if club else _("New club")
    return render_form(request, form, title, _("Save"), template="federation/club_form.html")
