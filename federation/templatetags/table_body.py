"""A table's rows. A list can have 20,000, which is too many for a loop in a template."""

from django import template
from django.template.base import render_value_in_context
from django.utils.safestring import mark_safe
from django_tables2 import Table

register = template.Library()


@register.simple_tag(takes_context=True)
def table_body(context: template.Context, table: Table) -> str:
    """The HTML of a table's rows. A table can make a record's cells itself, in a method `cells`."""
    openings = {column.name: f"<td {column.attrs['td'].as_html()}>" for column in table.columns}
    html = []
    for row in table.paginated_rows:
        cells = table.cells(row.record) if hasattr(table, "cells") else row.cells
        html.append("<tr>")
        for name, opening in openings.items():
            html += opening, render_value_in_context(cells[name], context), "</td>"
        html.append("</tr>\n")
    return mark_safe("".join(html))
