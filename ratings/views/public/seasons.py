"""The list of series, and each one's season table."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from federation.database import snapshot
from federation.models import Player
from federation.pages import download
from ratings.models import Series
from ratings.seasons.grid import grid_rows, sheet_rows
from ratings.seasons.tables import SeasonTable, season_table
from tournaments.formats.registry import WRITERS

PAGE_SIZE = 100


@snapshot()
def all_series(request: HttpRequest) -> HttpResponse:
    found = _visible(request).annotate(event_count=Count("events")).order_by("-last_day", "name")
    return render(request, "ratings/public/all_series.html", {"all_series": found})


@snapshot()
def series(request: HttpRequest, pk: int) -> HttpResponse:
    table = season_table(get_object_or_404(_visible(request).select_related("category"), pk=pk))
    writer = WRITERS.get(request.GET.get("download", ""))
    if writer and writer.write_rows:
        name = f"{slugify(table.series.name, allow_unicode=True) or pk}.{writer.extension}"
        return download(writer.write_rows(sheet_rows(table)), name, writer.content_type)
    return render(request, "ratings/public/series.html", grid_context(request, table))


def _visible(request: HttpRequest) -> QuerySet[Series]:
    is_officer = getattr(request.user, "is_officer", False)
    return Series.objects.all() if is_officer else Series.objects.public()


def grid_context(request: HttpRequest, table: SeasonTable) -> dict[str, Any]:
    """A page of a table: the one that is asked for, or else the one with `?player=ID`."""
    size = max(len(table.lines), 1) if "all" in request.GET else PAGE_SIZE
    sought = Player.objects.filter(public_id=request.GET.get("player", "")).first()
    own = (n for n, line in enumerate(table.lines) if sought and line.player == sought.pk)
    page = Paginator(table.lines, size).get_page(request.GET.get("page", next(own, 0) // size + 1))
    rows = grid_rows(table, list(page))
    return {
        "table": table,
        "series": table.series,
        "classes": table.series.classes.all(),
        "page": page,
        "rows": rows,
        "players": [row.player for row in rows],
        "sought": sought,
        "unsettled": [each for each in table.columns if each.needs_officer],
        "has_tie_across": any(
            line.qualifies(table.series.qualifying) == "tied" for line in table.lines
        ),
    }
