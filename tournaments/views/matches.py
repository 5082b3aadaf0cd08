"""The short form for a single game or a match."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Pool, Role
from federation.pages import posted, refusals_on
from federation.refusals import Refused
from tournaments.entry.drafts import start_draft
from tournaments.entry.game_rows import match_rows
from tournaments.entry.match_form import MatchForm, present_moment
from tournaments.entry.name_lookup import Entrants
from tournaments.entry.points import settle_points
from tournaments.formats.records import Event, Kind, SectionRecord


@requires(Role.DIRECTOR)
def new_match(request: StaffRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    form = MatchForm(posted(request), pool=pool, initial=present_moment())
    section = SectionRecord(entrants=form.entrants())
    row = {"pool": pool, "entrants": Entrants(section.entrants), "seats": len(form.seat_names)}
    rows = match_rows(posted(request), None, **row)
    if "change_pool" in request.POST:
        form = MatchForm(pool=pool, initial=request.POST.dict() | {"add_new": False})
        rows = match_rows(None, rows.typed(), **row)
    elif form.is_valid() and rows.is_valid():
        section.games = settle_points(rows.games(), pool)
        name, date, time = (form.cleaned_data[field] for field in ("name", "date", "time"))
        with refusals_on(form), writing():
            if not section.games:
                raise Refused(_("Give the result of at least one game."))
            form.store_new_players()
            section.entrants = form.entrants()
            event = Event(name, date, time, kind=Kind.MATCH, sections=[section])
            return redirect("review", start_draft(pool, event, by=request.user).pk)
    return render(request, "tournaments/match.html", {"form": form, "rows": rows, "pool": pool})
