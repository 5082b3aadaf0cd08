"""A draft's pages for the order of tied players, and for its own tie-breaks."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.pages import posted, refusals_on, render_form
from tournaments.approval.permissions import may_edit
from tournaments.entry.ranks import (
    RanksForm,
    TieBreaksForm,
    change_tie_breaks,
    remove_ranks,
    settle_ranks,
)
from tournaments.standings import section_table
from tournaments.storage import load_sections
from tournaments.views.drafts import open_revision, open_section
from tournaments.wording import tie_breaks_label


@requires(Role.DIRECTOR)
def ranks(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    section = open_section(request, pk, position)
    revision = section.revision
    if request.method != "POST" and not may_edit(request.user, revision):
        return redirect(revision)
    [contents] = load_sections([section])
    table = section_table(contents, revision, revision.tournament.pool)
    form = RanksForm(posted(request), table)
    with refusals_on(form):
        if "remove" in request.POST:
            remove_ranks(section, by=request.user)
            messages.success(request, _("The ranks are removed, so the tie-breaks decide."))
            return redirect(section)
        if form.is_valid():
            settle_ranks(section, form.ranks(), seen=form.cleaned_data["seen"], by=request.user)
            messages.success(request, _("The ranks are saved."))
            return redirect(section)
    context = {"revision": revision, "section": section, "table": table, "form": form}
    return render(request, "tournaments/ranks.html", context)


@requires(Role.DIRECTOR)
def tie_breaks(request: StaffRequest, pk: int) -> HttpResponse:
    revision = open_revision(request, pk)
    form = TieBreaksForm(posted(request), initial={"tie_breaks": revision.tie_breaks})
    if form.is_valid():
        with refusals_on(form):
            change_tie_breaks(revision, form.cleaned_data["tie_breaks"], by=request.user)
            return redirect("draft", pk)
    pools = tie_breaks_label(revision.tournament.pool.tie_breaks) or "—"
    note = _("The pool's tie-breaks: %(names)s.") % {"names": pools}
    return render_form(request, form, _("Own tie-breaks"), _("Save"), back=revision, note=note)
