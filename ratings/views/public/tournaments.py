"""The list of tournaments, and each one's public page."""

from itertools import pairwise
from typing import Any

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.database import snapshot
from federation.models import User
from federation.pages import Gone, get_or_gone, number_in, paged
from federation.players.titles import titles_held
from federation.tables import FIGURE, WIDE_ONLY
from ratings.models import pool_decimals
from ratings.queries.matches import match_lines
from ratings.queries.results import changes_in, field_sizes, is_being_rated, played_sections
from ratings.queries.tournament_list import tournament_years, tournaments_in
from ratings.views.public.calendar import announced
from tournaments.approval.differences import differences
from tournaments.approval.permissions import may_manage, may_open
from tournaments.approval.striking import struck_in
from tournaments.formats.records import Event
from tournaments.formats.registry import WRITERS, extensions_for
from tournaments.models import Announcement, FormerAddress, Revision, Tournament
from tournaments.standings import (
    league_table,
    section_table,
)
from tournaments.storage import load_event, load_events
from tournaments.views.large_fields import turn_to_page


class TournamentTable(tables.Table):
    date = tables.Column(_("Date"), initial_sort_descending=True, attrs={"td": {"class": "day"}})
    name = tables.TemplateColumn(
        template_name="ratings/partials/tournament_link.html", verbose_name=_("Tournament")
    )
    pool = tables.Column(
        _("Pool"), accessor="tournament__pool", order_by="tournament__pool__name", attrs=WIDE_ONLY
    )
    players = tables.Column(_("Players"), empty_values=(), orderable=False, attrs=FIGURE)

    class Meta:
        empty_text = _("No tournaments yet. A director signs in to enter the first one.")

    def before_render(self, request: Any) -> None:
        self.counts = field_sizes([row.record for row in self.paginated_rows])

    def render_players(self, record: Revision) -> object:
        return self.counts.get(record.pk, "")


@snapshot()
def tournaments(request: HttpRequest) -> HttpResponse:
    slug, year = request.GET.get("pool", ""), number_in(request.GET.get("year"))
    table = paged(request, TournamentTable(tournaments_in(slug, year)))
    context = {"table": table, "slug": slug, "year": year, "years": tournament_years()}
    return render(request, "ratings/public/tournaments.html", context)


@snapshot()
def tournament(request: HttpRequest, pk: int) -> HttpResponse:
    gone = _("These results have been taken back, or are not public yet.")
    if not (found := Tournament.objects.select_related("pool", "current").filter(pk=pk).first()):
        return redirect(get_or_gone(FormerAddress.objects.all(), str(gone), pk=pk).tournament)
    user, announcement = request.user, Announcement.objects.with_state().filter(pk=pk).first()
    if not (revision := found.current):
        submitted = found.revisions.filter(state=Revision.State.SUBMITTED)
        revision = (submitted if user.is_authenticated else submitted.public()).first()
    if not revision:
        if not announcement:
            raise Gone(gone)
        return announced(request, announcement)
    context: dict[str, Any] = {
        "tournament": found,
        "announcement": announcement,
        "may_open": isinstance(user, User) and may_open(user, revision),
        "revision": revision,
        "pool": found.pool,
        "may_manage": isinstance(user, User) and may_manage(user, found),
    }
    if not found.current:
        return render(request, "ratings/public/tournament.html", context)
    if context["may_manage"]:
        context |= {"pending": found.revisions.open().first(), "struck": struck_in([revision])}
    event = load_event(revision)
    if not found.withdrawn:
        context |= _results(request, found, revision, event)
    if event.is_single_game:
        [context["game"]] = match_lines(found.pool, [found.pk])
        if context["game"].is_unrated:  # It has no part in its month's changes.
            context["changes"] = {}
        return render(request, "ratings/public/game.html", context)
    return render(request, "ratings/public/tournament.html", context)


def _results(
    request: HttpRequest, tournament: Tournament, revision: Revision, event: Event
) -> dict[str, Any]:
    pool, position = tournament.pool, request.GET.get("section", "")
    sections = played_sections(revision, event)
    combined = league_table(event, pool)
    shown = next((row for row in sections if str(row.position) == position), None)
    if not shown and not combined:
        shown = next(iter(sections))
    table = section_table(sections[shown], event, pool) if shown else combined
    assert table
    page = turn_to_page(request, table)
    ids = [row.entrant.id for row in table.shown]
    return {
        "is_paged": page is not None,
        "page": page,
        "sections": sections,
        "section": shown,
        "is_unrated": sections[shown].is_unrated if shown else False,
        "is_all_unrated": all(each.is_unrated for each in sections.values()),
        "is_league": combined is not None,
        "table": table,
        "held_titles": titles_held(ids, shown.last_day if shown else revision.date),
        "changes": changes_in(pool, [shown], None if page is None else ids)[shown] if shown else {},
        "decimals": pool_decimals(pool),
        "is_owed": is_being_rated(pool, revision),
        "exports": _exports(event),
        "corrections": _corrections(tournament),
    }


def _exports(event: Event) -> dict[str, str]:
    """The formats on offer, each with what it leaves out of this event."""
    exports = {}
    for extension in extensions_for(event):
        what = ", ".join(map(gettext, WRITERS[extension].omits(event)))
        values = {"format": extension.upper(), "what": what}
        exports[extension] = what and gettext("%(format)s leaves out %(what)s.") % values
    return exports


def _corrections(tournament: Tournament) -> list[tuple[Revision, Any]]:
    """Each approved revision that has a reason, with what it changed. The latest comes first."""
    approved = tournament.revisions.filter(state=Revision.State.APPROVED).order_by("pk")
    steps = [(old, new) for old, new in pairwise(approved) if new.reason]
    events = load_events({revision for step in steps for revision in step})
    return [(new, differences(events[old.pk], events[new.pk])) for old, new in reversed(steps)]
