"""The part of a large field that a page shows."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from federation.names.folding import fold
from tournaments.standings import LARGE_FIELD, PART, Standings, StandingsRow

Row = TypeVar("Row")


def page_of(
    request: HttpRequest, rows: Sequence[Row], name_of: Callable[[Row], str], number: str | int
) -> "Page[Row] | None":
    """A page of the rows that fit any `name` in the address, or None if all are to be shown."""
    if len(rows) <= LARGE_FIELD or "all" in request.GET:
        return None
    if words := fold(request.GET.get("name", "")).split():
        keys = [fold(name_of(row)) for row in rows]
        rows = [row for row, key in zip(rows, keys, strict=True) if all(w in key for w in words)]
    return Paginator(rows, PART).get_page(number)


def turn_to_page(request: HttpRequest, table: Standings) -> "Page[StandingsRow] | None":
    """Let a large table show only the `page` that is asked for."""
    page = page_of(request, table.rows, lambda row: row.entrant.name, request.GET.get("page", 1))
    table.excerpt = None if page is None else list(page)
    return page
