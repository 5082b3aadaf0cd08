"""The public lists. Each reads one snapshot, so no run shows half done."""

import datetime as dt
from itertools import chain
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from federation.database import snapshot
from federation.memory import without_collection
from federation.models import Pool
from federation.pages import download, paged
from federation.templatetags.table_body import with_rows
from ratings.lists.errata import errata
from ratings.lists.forms import AsOfForm, FilterForm
from ratings.lists.lines import Lines
from ratings.lists.replayed import lines_as_of
from ratings.lists.stored import live_lines, official_lines
from ratings.lists.table import RatingListTable
from ratings.models import OfficialList
from ratings.queries.restatements import causes_of, runs_that_restated
from tournaments.formats.registry import WRITERS


@snapshot()
@without_collection()
def rating_list(request: HttpRequest, slug: str) -> HttpResponse:
    pool, today = get_object_or_404(Pool, slug=slug), timezone.localdate()
    as_of = AsOfForm(request.GET)
    day = as_of.cleaned_data["as_of"] if as_of.is_valid() else None
    day = day if day and day < today else None
    lines = lines_as_of(pool, day) if day else live_lines(pool)
    context = {"as_of": as_of, "day": day}
    return show_list(request, "ratings/public/rating_list.html", pool, lines, day or today, context)


@snapshot()
@without_collection()
def official_list(request: HttpRequest, slug: str, day: dt.date, revision: int = 0) -> HttpResponse:
    published = OfficialList.objects.published().select_related("pool")
    revisions = list(published.filter(pool__slug=slug, cut_off=day))
    official = next((each for each in revisions if revision in (0, each.revision)), None)
    if not official:
        raise Http404
    differing = SimpleLazyObject(lambda: errata(official))  # A download never reads them.
    context = {"official": official, "revisions": revisions, "errata": differing}
    lines = official_lines(official)
    return show_list(
        request, "ratings/public/official_list.html", official.pool, lines, day, context
    )


def show_list(
    request: HttpRequest,
    template: str,
    pool: Pool,
    lines: Lines,
    day: dt.date,
    context: dict[str, Any],
) -> HttpResponse:
    """A page of the lines that the address filters for, or all of them to print or download."""
    filters = FilterForm(request.GET, lines, day)
    shown = filters.filtered()
    official = context.get("official")
    table = RatingListTable(shown, pool, official)
    paged(request, table, per_page=max(len(shown), 1) if "all" in request.GET else 50)
    writer = WRITERS.get(request.GET.get("download", ""))
    if writer and writer.write_rows:
        name = official.file_name if official else f"{pool.slug}-{day}"
        content = writer.write_rows(table.as_rows())
        return download(content, f"{name}.{writer.extension}", writer.content_type)
    context |= {"pool": pool, "table": table, "filters": filters, "total": len(lines)}
    return with_rows(render(request, template, context), table)


@snapshot()
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    lists = OfficialList.objects.in_force().filter(pool=pool).select_related("pool")
    lists = lists.annotate(players=Count("rows")).order_by("-cut_off")
    return render(request, "ratings/public/archive.html", {"pool": pool, "lists": lists})


@snapshot()
def restating_runs(request: HttpRequest, slug: str) -> HttpResponse:
    pool = get_object_or_404(Pool, slug=slug)
    page = Paginator(runs_that_restated(pool), 25).get_page(request.GET.get("page"))
    causes = causes_of(pool, list(page))
    context = {
        "pool": pool,
        "page": page,
        "rows": causes.items(),
        "changes": [*chain(*causes.values())],
    }
    return render(request, "ratings/public/restating_runs.html", context)
