"""The staff's pages for an announcement."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.pages import Gone, posted, refusals_as_messages, refusals_on, render_form
from federation.refusals import Refused
from tournaments.calendar.announcing import (
    announce,
    change_announcement,
    managed,
    remove_announcement,
    set_cancelled,
)
from tournaments.calendar.forms import AnnouncementForm, JoinForm
from tournaments.calendar.results import join_results, joinable
from tournaments.models import Announcement


def open_announcement(request: StaffRequest, pk: int) -> Announcement:
    try:
        return managed(pk, request.user)
    except Refused as refusal:
        raise Gone(str(refusal)) from None


@requires(Role.DIRECTOR)
def new_announcement(request: StaffRequest) -> HttpResponse:
    form = AnnouncementForm(posted(request), request.user)
    if form.is_valid():
        with refusals_on(form):
            return redirect(announce(form.details(), by=request.user))
    note = _("It is in the public calendar at once, and its results later get the same address.")
    return render_form(request, form, _("Announce a tournament"), _("Announce"), note=note)


@requires(Role.DIRECTOR)
def edit_announcement(request: StaffRequest, pk: int) -> HttpResponse:
    announcement = open_announcement(request, pk)
    form = AnnouncementForm(posted(request), request.user, announcement)
    if form.is_valid():
        with refusals_on(form):
            seen = form.cleaned_data["sequence"]
            change_announcement(pk, form.details(), sequence=seen, by=request.user)
            return redirect(announcement)
    title, template = _("Edit the announcement"), "tournaments/calendar/edit.html"
    return render_form(request, form, title, _("Save"), template=template, back=announcement)


@requires(Role.DIRECTOR)
@require_POST
def cancel(request: StaffRequest, pk: int) -> HttpResponse:
    announcement = open_announcement(request, pk)
    with refusals_as_messages(request):
        set_cancelled(pk, "undo" not in request.POST, by=request.user)
    return redirect(announcement)


@requires(Role.DIRECTOR)
def remove(request: StaffRequest, pk: int) -> HttpResponse:
    announcement = open_announcement(request, pk)
    form = forms.Form(posted(request))
    if form.is_valid():
        with refusals_on(form):
            remove_announcement(pk, by=request.user)
            messages.success(request, _("The announcement is removed."))
            return redirect("desk")
    note = _(
        "It leaves the calendar without a word, and any results stay. If the tournament is called "
        "off, cancel it instead, so that players see that."
    )
    title = _("Remove the announcement")
    return render_form(request, form, title, title, note=note, back=announcement)


@requires(Role.DIRECTOR)
def join(request: StaffRequest, pk: int) -> HttpResponse:
    announcement = open_announcement(request, pk)
    offered = joinable(announcement, request.user)
    form = JoinForm(posted(request), offered, initial=request.GET.dict())
    if form.is_valid():
        with refusals_on(form):
            tournament = join_results(pk, form.cleaned_data["results"], by=request.user)
            messages.success(request, _("The results and the announcement are joined."))
            return redirect(tournament)
    note = _(
        "These results were entered on their own, within a month of its days. The announcement's "
        "address will lead to those that you choose, and their director takes it over."
    )
    if not offered:
        note = _("No results have been entered on their own within a month of its days.")
    title = _("Join to results that are here")
    return render_form(request, form, title, _("Join"), note=note, back=announcement)
