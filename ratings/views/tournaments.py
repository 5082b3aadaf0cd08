"""A tournament's public page, and its downloads."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from federation.database import snapshot
from federation.models import User
from federation.pages import download
from ratings.models import HistoryRow, pool_decimals
from tournaments.differences import differences
from tournaments.formats import tou_writer, trf_writer
from tournaments.formats.records import Event
from tournaments.formats.sheet_writer import result_rows, write_csv, write_xlsx
from tournaments.models import Revision, Tournament
from tournaments.permissions import may_manage
from tournaments.schedule import first_rated_day
from tournaments.standings import league_table, standings
from tournaments.storage import load_event, load_events

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TEXT = "text/plain; charset=utf-8"


class Export(NamedTuple):
    write: Callable[[Event], str | bytes]
    content_type: str
    fits: Callable[[Event], bool] = lambda event: True


EXPORTS = {
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    "csv": Export(lambda event: "\ufeff" + write_csv(result_rows([event])), "text/csv"),
    "xlsx": Export(lambda event: write_xlsx(result_rows([event])), XLSX),
    "trf": Export(trf_writer.write, TEXT, trf_writer.fits),
    "tou": Export(tou_writer.write, TEXT, tou_writer.fits),
}


@snapshot()
def tournament(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament.objects.select_related("pool", "current"), pk=pk)
    revision = found.current or get_object_or_404(found.revisions.public())
    user = request.user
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
    pairs = zip(revision.sections.all(), event.sections, strict=True)
    sections = {row: section for row, section in pairs if section.games}
    combined = league_table(event.sections, pool.tie_breaks)
    shown = next((row for row in sections if str(row.position) == position), None)
    if not shown and not combined:
        shown = next(iter(sections))
    changes = HistoryRow.objects.filter(section=shown).select_related("player") if shown else []
    return {
        "sections": sections,
        "section": shown,
        "is_league": combined is not None,
        "table": standings(sections[shown], pool.tie_breaks) if shown else combined,
        "changes": {row.player.public_id: row for row in changes},
        "decimals": pool_decimals(pool),
        "is_owed": pool.is_owed and pool.owed_since() <= first_rated_day(pool, revision),
        "exports": [name for name, export in EXPORTS.items() if export.fits(event)],
        "corrections": _corrections(tournament),
    }


def _corrections(tournament: Tournament) -> list[tuple[Revision, Any]]:
    """Each approved revision that has a reason, with what it changed. The latest comes first."""
    approved = tournament.revisions.filter(state=Revision.State.APPROVED).order_by("pk")
    steps = [(old, new) for old, new in pairwise(approved) if new.reason]
    events = load_events({revision for step in steps for revision in step})
    return [(new, differences(events[old.pk], events[new.pk])) for old, new in reversed(steps)]


def export_tournament(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    event, export = load_event(revision), EXPORTS.get(extension)
    if not export or not export.fits(event):
        raise Http404
    name = slugify(f"{revision} {revision.date}", allow_unicode=True)
    return download(export.write(event), f"{name}.{extension}", export.content_type)
