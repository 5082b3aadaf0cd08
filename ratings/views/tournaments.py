"""The list of tournaments, and each one's public page."""

from itertools import pairwise
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from federation.database import snapshot
from federation.models import User
from federation.pages import number_in, paged
from ratings.models import pool_decimals
from ratings.public.calendar import tournament_years, tournaments_in
from ratings.public.results import changes_in, is_being_rated, played_sections
from ratings.tables import TournamentTable
from ratings.views.downloads import formats_for
from tournaments.differences import differences
from tournaments.models import Revision, Tournament
from tournaments.permissions import may_manage
from tournaments.standings import league_table, standings
from tournaments.storage import load_event, load_events


@snapshot()
def tournaments(request: HttpRequest) -> HttpResponse:
    slug, year = request.GET.get("pool", ""), number_in(request.GET.get("year"))
    table = paged(request, TournamentTable(tournaments_in(slug, year)))
    context = {"table": table, "slug": slug, "year": year, "years": tournament_years()}
    return render(request, "ratings/tournaments.html", context)


@snapshot()
def tournament(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament.objects.select_related("pool", "current"), pk=pk)
    user = request.user
    submitted = found.revisions.filter(state=Revision.State.SUBMITTED)
    revision = found.current or get_object_or_404(
        submitted if user.is_authenticated else submitted.public()
    )
    context: dict[str, Any] = {
        "tournament": found,
        "revision": revision,
        "pool": found.pool,
        "may_manage": isinstance(user, User) and may_manage(user, found),
        "pending": found.revisions.open().first(),
    }
    if found.current and not found.withdrawn:
        context |= _results(found, revision, request.GET.get("section", ""))
    return render(request, "ratings/tournament.html", context)


def _results(tournament: Tournament, revision: Revision, position: str) -> dict[str, Any]:
    pool, event = tournament.pool, load_event(revision)
    sections = played_sections(revision, event)
    combined = league_table(event.sections, pool.tie_breaks)
    shown = next((row for row in sections if str(row.position) == position), None)
    if not shown and not combined:
        shown = next(iter(sections))
    return {
        "sections": sections,
        "section": shown,
        "is_league": combined is not None,
        "table": standings(sections[shown], pool.tie_breaks) if shown else combined,
        "changes": changes_in(pool, [shown])[shown] if shown else {},
        "decimals": pool_decimals(pool),
        "is_owed": is_being_rated(pool, revision),
        "exports": formats_for(event),
        "corrections": _corrections(tournament),
    }


def _corrections(tournament: Tournament) -> list[tuple[Revision, Any]]:
    """Each approved revision that has a reason, with what it changed. The latest comes first."""
    approved = tournament.revisions.filter(state=Revision.State.APPROVED).order_by("pk")
    steps = [(old, new) for old, new in pairwise(approved) if new.reason]
    events = load_events({revision for step in steps for revision in step})
    return [(new, differences(events[old.pk], events[new.pk])) for old, new in reversed(steps)]
