"""Starting a tournament's typed results, with those on its entry list if it has one."""

import datetime as dt

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Role
from federation.pages import posted, refusals_as_messages, refusals_on, render_form
from ratings.seeding.drafts import enter_seeds, start_seeded
from tournaments.calendar.results import fillable_by
from tournaments.entry.drafts import start_draft
from tournaments.entry.forms import NewTournamentForm
from tournaments.views.announcements import open_announcement
from tournaments.wording import some_names

SOON = dt.timedelta(days=7)
"""So long before an announced tournament, the form for a new one offers it."""


@requires(Role.DIRECTOR)
def new_tournament(request: StaffRequest) -> HttpResponse:
    user, today = request.user, timezone.localdate()
    form = NewTournamentForm(posted(request), user=user, initial={"date": today})
    if form.is_valid():
        with refusals_on(form), writing():
            pool, announced = form.cleaned_data["pool"], form.announced()
            draft = start_draft(pool, form.event(), by=user, announced=announced)
            _warn_of(request, enter_seeds(draft, by=user))
            return redirect(draft)
    return render_form(
        request,
        form,
        _("New tournament"),
        _("Continue to the entrants"),
        template="tournaments/calendar/new_tournament.html",
        announced=fillable_by(user).filter(first_day__lte=today + SOON).reverse(),
    )


@requires(Role.DIRECTOR)
@require_POST
def enter_results(request: StaffRequest, pk: int) -> HttpResponse:
    """Start an announced tournament's draft, with those on its entry list if it has one."""
    announcement = open_announcement(request, pk)
    with refusals_as_messages(request):
        draft, doubtful = start_seeded(pk, by=request.user)
        _warn_of(request, doubtful)
        return redirect(draft)
    return redirect(announcement)


def _warn_of(request: StaffRequest, doubtful: list[str]) -> None:
    if doubtful:
        text = _("These names on the entry list are doubtful, and were not entered: %(names)s")
        messages.warning(request, text % {"names": some_names(doubtful)})
