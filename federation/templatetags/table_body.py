"""A table's rows. A list can have 100,000, which is too many for a loop in a template."""

from collections.abc import Iterable, Mapping
from itertools import repeat

from django import template
from django.http import HttpResponse
from django.template.base import render_value_in_context
from django.utils.safestring import mark_safe
from django_tables2 import Table

register = template.Library()

_PLACE_FOR_ROWS = mark_safe("<!-- rows -->")


@register.simple_tag(takes_context=True)
def table_body(context: template.Context, table: Table) -> str:
    """The HTML of a table's rows. A table that has `html_by_column` gets them from `with_rows`."""
    if hasattr(table, "html_by_column"):
        return _PLACE_FOR_ROWS
    html: dict[str, list[str]] = {column.name: [] for column in table.columns}
    for row in table.paginated_rows:
        for name, cells in html.items():
            cells.append(render_value_in_context(row.cells[name], context))
    return mark_safe(_rows(table, html))


def with_rows(page: HttpResponse, table: Table) -> HttpResponse:
    """Put in the rows last, since each block and tag around them would copy their megabytes."""
    before, place, after = page.text.partition(_PLACE_FOR_ROWS)
    if place:
        page.content = [before, _rows(table, table.html_by_column()), after]
    return page


def _rows(table: Table, html: Mapping[str, list[str]]) -> str:
    pieces: list[Iterable[str]] = [repeat("<tr>")]
    for column in table.columns:
        pieces += repeat(f"<td {column.attrs['td'].as_html()}>"), html[column.name], repeat("</td>")
    return "".join(map("".join, zip(*pieces, repeat("</tr>\n"))))
