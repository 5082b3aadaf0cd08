"""A draft's own pages: its details, sections and entrants."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Player, Role
from federation.names.folding import name_key
from federation.names.resemblance import resemble
from federation.pages import number_in, posted, refusals_as_messages, refusals_on, render_form
from federation.players.forms import NewPlayerForm
from tournaments.approval.permissions import may_edit, may_manage, may_open
from tournaments.entry.drafts import (
    change_details,
    delete_section,
    discard_draft,
    enter_player,
    remove_entrant,
    save_section,
    start_correction,
)
from tournaments.entry.forms import DetailsForm, SectionForm
from tournaments.formats.records import Kind, is_numbered
from tournaments.models import Revision, Section, Tournament
from tournaments.standings import standings
from tournaments.storage import load_sections


def open_revision(request: StaffRequest, pk: int) -> Revision:
    """A revision that the user may open, or 404: someone else's draft is as good as absent."""
    revision = get_object_or_404(Revision.objects.select_related("tournament__pool"), pk=pk)
    if not may_open(request.user, revision):
        raise Http404
    return revision


def open_section(request: StaffRequest, pk: int, position: int) -> Section:
    return get_object_or_404(open_revision(request, pk).sections, position=position)


@requires(Role.DIRECTOR)
def draft(request: StaffRequest, pk: int, position: int = 0) -> HttpResponse:
    revision = open_revision(request, pk)
    if not may_edit(request.user, revision):
        return redirect(revision)
    sections = list(revision.sections.all())
    section = get_object_or_404(revision.sections, position=position or sections[0].position)
    [contents] = load_sections([section])
    table = standings(contents, revision.tournament.pool.tie_breaks)
    last_round = max((int(name) for name in table.rounds if is_numbered(name)), default=0)
    context = {
        "revision": revision,
        "sections": sections,
        "section": section,
        "entries": section.entries.select_related("player__club"),
        "replacing": contents.entrants.get(number_in(request.GET.get("replace"))),
        "table": table,
        "next_round": last_round + 1,
    }
    return render(request, "tournaments/draft.html", context)


@requires(Role.DIRECTOR)
def details(request: StaffRequest, pk: int) -> HttpResponse:
    revision = open_revision(request, pk)
    initial = {**vars(revision), "pool": revision.tournament.pool}
    form = DetailsForm(posted(request), initial=initial, kind=Kind(revision.kind))
    form.fields["pool"].disabled = revision.is_correction
    if form.is_valid():
        with refusals_on(form):
            change_details(revision, form.event(), form.cleaned_data["pool"], by=request.user)
            return redirect("draft", pk)
    return render_form(request, form, _("Name and dates"), _("Save"), back=revision)


@requires(Role.DIRECTOR)
@require_POST
def discard(request: StaffRequest, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        discard_draft(open_revision(request, pk), by=request.user)
        messages.success(request, _("The draft is discarded."))
    return redirect("desk")


@requires(Role.DIRECTOR)
@require_POST
def correct(request: StaffRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.exclude(current=None), pk=pk)
    if not may_manage(request.user, tournament):
        raise Http404
    with refusals_as_messages(request):
        revision = start_correction(tournament, by=request.user)
        if "stage" in request.POST:
            return redirect("new_section", revision.pk)
        return redirect(revision)
    return redirect(tournament)


@requires(Role.DIRECTOR)
def edit_section(request: StaffRequest, pk: int, position: int = 0) -> HttpResponse:
    revision = open_revision(request, pk)
    section = get_object_or_404(revision.sections, position=position) if position else None
    initial = {"name": section.name, "date": section.date} if section else {}
    form = SectionForm(posted(request), initial=initial)
    with refusals_on(form):
        if section and "delete" in request.POST:
            delete_section(section, by=request.user)
            return redirect("draft", pk)
        if form.is_valid():
            name, date = form.cleaned_data["name"], form.cleaned_data["date"]
            return redirect(save_section(revision, section, name, date, by=request.user))
    title = _("Section or stage") if section else _("New section or stage")
    template = "tournaments/section_form.html"
    return render_form(
        request, form, title, _("Save"), template=template, section=section, back=revision
    )


@requires(Role.DIRECTOR)
def entrants(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    """The search for players as a director types, and the buttons beside each name."""
    section = open_section(request, pk, position)
    if request.method == "POST":
        with refusals_as_messages(request):
            if number := number_in(request.POST.get("remove")):
                remove_entrant(section, number, by=request.user)
            elif player := _chosen(request, section):
                replacing = number_in(request.POST.get("replace"))
                enter_player(section, player, by=request.user, replacing=replacing)
            else:
                typed = {name: request.POST.get(name, "") for name in ("q", "replace")}
                return redirect(f"{section.get_absolute_url()}?{urlencode(typed)}")
        return redirect(f"{section.get_absolute_url()}?adding")
    text = request.GET.get("q", "").strip()
    found = (_found(section, text) or _resembling(section, text)) if text else []
    context = {"section": section, "text": text, "found": found}
    return render(request, "tournaments/found_players.html", context)


def _found(section: Section, text: str, *, forgiving: bool = True) -> list[Player]:
    not_entered = Player.objects.exclude(entries__section=section)
    return not_entered.search(text, most=10, forgiving=forgiving)


def _resembling(section: Section, text: str) -> list[Player]:
    """Those whom an import would take a new name for, so that nobody is added twice."""
    key, players = name_key(text), Player.objects.current().exclude(entries__section=section)
    near = [pk for pk, other in players.values_list("pk", "key") if resemble(key, other)]
    return list(players.filter(pk__in=near[:10]).select_related("club"))


def _chosen(request: StaffRequest, section: Section) -> Player | None:
    """The player whose button was pressed or, after Enter, the only one who fits as typed."""
    if public_id := request.POST.get("player"):
        return get_object_or_404(Player, public_id=public_id)
    text = request.POST.get("q", "").strip()
    found = _found(section, text, forgiving=False)
    if len(found) == 1:
        return found[0]
    if found:
        message = _("Several players fit “%(text)s”. Choose one from the list as you type.")
    else:
        message = _("No player who is not yet entered fits “%(text)s”.")
    messages.warning(request, message % {"text": text})
    return None


@requires(Role.DIRECTOR)
def new_entrant(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    section = open_section(request, pk, position)
    form = NewPlayerForm(posted(request), initial={"name": request.GET.get("name", "")})
    if form.is_valid():
        replacing = number_in(request.GET.get("replace"))
        with refusals_on(form), writing():
            enter_player(section, form.save(), by=request.user, replacing=replacing)
            return redirect(f"{section.get_absolute_url()}?adding")
    template = "federation/player_form.html"
    return render_form(
        request, form, _("New player"), _("Add and enter"), template=template, back=section
    )
