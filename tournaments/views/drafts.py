"""A draft's own pages: its overview, details and sections."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.pages import (
    Gone,
    number_in,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
)
from tournaments.approval.permissions import may_edit, may_manage, may_open
from tournaments.entry.drafts import change_details, discard_draft, start_correction
from tournaments.entry.entrants import mendable_players, start_number
from tournaments.entry.forms import DetailsForm, SectionForm
from tournaments.entry.sections import delete_section, save_section
from tournaments.formats.records import Kind, SectionRecord, is_numbered
from tournaments.models import Announcement, Entry, Revision, Section, Tournament
from tournaments.schedule import follow_stages
from tournaments.standings import PART, section_table
from tournaments.storage import load_sections
from tournaments.views.large_fields import page_of, turn_to_page


def open_revision(request: StaffRequest, pk: int) -> Revision:
    """A revision that the user may open, or 404: someone else's draft is as good as absent."""
    revision = Revision.objects.select_related("tournament__pool").filter(pk=pk).first()
    if not revision or not may_open(request.user, revision):
        raise Gone(_("This draft has been discarded or replaced by a file, or is someone else's."))
    if revision.state != Revision.State.SUBMITTED:
        follow_stages(revision)
    return revision


def open_section(request: StaffRequest, pk: int, position: int) -> Section:
    return _section_at(request, open_revision(request, pk), position)


def _section_at(request: StaffRequest, revision: Revision, position: int) -> Section:
    """The section at a position. A form names its own, since a new one can take that position."""
    section = revision.sections.filter(position=position).first()
    if not section or number_in(request.POST.get("section")) not in (0, section.pk):
        raise Gone(_("This section has been deleted."))
    return section


@requires(Role.DIRECTOR)
def draft(request: StaffRequest, pk: int, position: int = 0) -> HttpResponse:
    revision = open_revision(request, pk)
    if not may_edit(request.user, revision):
        return redirect(revision)
    sections = list(revision.sections.all())
    current = revision.tournament.current
    rated = set(current.sections.values_list("name", flat=True)) if current else set()
    to_do = [each for each in sections if each.name not in rated] or sections
    section = _section_at(request, revision, position or to_do[0].position)
    [contents] = load_sections([section])
    replacing = None
    if seen := request.GET.get("replace"):
        with refusals_as_messages(request):
            replacing = contents.entrants[start_number(contents, seen)]
    table = section_table(contents, revision, revision.tournament.pool)
    last_round = max((int(name) for name in table.rounds if is_numbered(name)), default=0)
    entries = list(section.entries.select_related("player__club"))
    number = request.GET.get("entrants") or _page_just_changed(request, entries)
    entries_page = page_of(request, entries, lambda entry: entry.player.name, number)
    context = {
        "revision": revision,
        "sections": sections,
        "days": [each for each in sections if SectionRecord(each.name, each.date).is_day],
        "section": section,
        "entrant_count": len(entries),
        "entries": entries if entries_page is None else list(entries_page),
        "entries_page": entries_page,
        "is_adding": not entries or not request.GET.keys().isdisjoint(["adding", "q", "replace"]),
        "replacing": replacing,
        "mendable": set(mendable_players(revision).values_list("pk", flat=True)),
        "is_rated_stage": section.name in rated and section not in to_do,
        "table": table,
        "page": turn_to_page(request, table),
        "next_round": last_round + 1,
    }
    return render(request, "tournaments/draft.html", context)


def _page_just_changed(request: StaffRequest, entries: list[Entry]) -> int:
    """The page with the start number in `adding`. Whoever was just added has the last one."""
    if "adding" not in request.GET:
        return 1
    number = number_in(request.GET["adding"])
    before = sum(entry.number < number for entry in entries) if number else len(entries)
    return before // PART + 1


@requires(Role.DIRECTOR)
def details(request: StaffRequest, pk: int) -> HttpResponse:
    revision = open_revision(request, pk)
    revision.refresh_from_db(fields=["date", "start_date"])  # As typed, not as a league follows.
    initial = {**vars(revision), "pool": revision.tournament.pool}
    form = DetailsForm(posted(request), initial=initial, kind=Kind(revision.kind))
    form.fields["pool"].disabled = revision.is_correction
    if not revision.is_correction and Announcement.objects.filter(pk=revision.tournament_id):
        form.fields["pool"].help_text = _("Its announcement moves to the same pool.")
    if revision.follows_stages and not revision.sections.filter(date=None).exists():
        form.fields["date"].help_text = _("A league's dates follow its stages that have games.")
    if form.is_valid():
        with refusals_on(form):
            change_details(revision, form.event(), form.cleaned_data["pool"], by=request.user)
            return redirect("draft", pk)
    return render_form(request, form, _("Name and dates"), _("Save"), back=revision)


@requires(Role.DIRECTOR)
@require_POST
def discard(request: StaffRequest, pk: int) -> HttpResponse:
    revision = open_revision(request, pk)
    with refusals_as_messages(request):
        if discard_draft(revision, by=request.user):
            text = _("The draft is discarded, and the one that it replaced is back.")
        else:
            text = _("The draft is discarded.")
        messages.success(request, text)
        return redirect("desk")
    return redirect(revision)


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
    section = _section_at(request, revision, position) if position else None
    initial = vars(section) if section else {}
    form = SectionForm(posted(request), initial=initial)
    form.fields["name"].required = not section or bool(section.name)
    with refusals_on(form):
        if section and "delete" in request.POST:
            delete_section(section, by=request.user)
            return redirect("draft", pk)
        if form.is_valid():
            name, date = form.cleaned_data["name"], form.cleaned_data["date"]
            unrated = form.cleaned_data["unrated"] if "unrated" in form.changed_data else None
            saved = save_section(revision, section, name, date, unrated=unrated, by=request.user)
            return redirect(saved)
    title = _("Section or stage") if section else _("New section or stage")
    template = "tournaments/section_form.html"
    return render_form(
        request, form, title, _("Save"), template=template, section=section, back=revision
    )
