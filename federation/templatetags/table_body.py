"""A table's rows. A list can have 20,000, which is too many for a loop in a template."""

from collections.abc import Iterable
from itertools import repeat

from django import template
from django.template.base import render_value_in_context
from django.utils.safestring import mark_safe
from django_tables2 import Table

register = template.Library()


@register.simple_tag(takes_context=True)
def table_body(context: template.Context, table: Table) -> str:
    """The HTML of a table's rows. A table can make its cells' itself, in `html_by_column`."""
    if hasattr(table, "html_by_column"):
        html = table.html_by_column()
    else:
        html = {column.name: [] for column in table.columns}
        for row in table.paginated_rows:
            for name, cells in html.items():
                cells.append(render_value_in_context(row.cells[name], context))
    pieces: list[Iterable[str]] = [repeat("<tr>")]
    for column in table.columns:
        pieces += repeat(f"<td {column.attrs['td'].as_html()}>"), html[column.name], repeat("</td>")
    return mark_safe("".join(map("".join, zip(*pieces, repeat("</tr>\n")))))
