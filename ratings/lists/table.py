"""A rating list as a table on a page, and as the rows of a download."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Any

import django_tables2 as tables
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableListData

from federation.models import Pool
from federation.tables import FIGURE
from federation.templatetags.titles import title_mark
from ratings.lists.columns import COLUMNS, ListColumn
from ratings.lists.lines import Lines, ListLine
from ratings.models import OfficialList


class _TableLines(TableListData):
    data: Lines

    def order_by(self, aliases: Any) -> None:
        if aliases:
            self.data.sort(aliases[0].bare, falling=aliases[0].is_descending)


class RatingListTable(tables.Table):
    place = tables.Column("#", attrs=FIGURE)
    rank = tables.Column(_("Overall"), attrs=FIGURE)

    def __init__(self, lines: Lines, pool: Pool, official: OfficialList | None) -> None:
        self.pool, self.official = pool, official
        self.shown = [column for column in COLUMNS if _is_shown(column, lines.whole)]
        headings = []
        for column in self.shown:
            title = _("Change") if official and column.name == "change" else column.title
            heading = tables.Column(
                title, attrs=column.style, initial_sort_descending=column.best_is_highest
            )
            heading.visible = column.has_heading
            headings.append((column.name, heading))
        unused = [] if len(lines) < len(lines.whole) else ["rank"]
        super().__init__(_TableLines(lines), extra_columns=headings, exclude=unused)

    @cached_property
    def lines_on_page(self) -> list[ListLine]:
        return [row.record for row in self.paginated_rows]

    def cells(self, line: ListLine) -> dict[str, str]:
        """All the cells of a row at once. A `render_` method for each is far slower."""
        cells = {"place": str(line.place), "rank": str(line.rank)}
        for column in self.shown:
            value = getattr(line, column.name)
            cells[column.name] = "" if value is None else column.show(value)
        address = f"{reverse('player', args=[line.public_id])}?pool={self.pool.slug}"
        cells["name"] = format_html('<a href="{}">{}</a>', address, line.name)
        if line.title:
            cells["name"] += title_mark(line.title)
        if deviation := cells.get("deviation"):
            layout = '{}<small class="narrow-only">{}</small>'
            cells["rating"] = format_html(layout, cells["rating"], deviation)
        if line.provisional:
            mark = '<span class="me-1" title="{}">*</span>{}'
            cells["rating"] = format_html(mark, _("Provisional"), cells["rating"])
        if self.official and line.change is None:
            cells["change"] = format_html('<span class="tag">{}</span>', _("new"))
        return cells

    def as_rows(self) -> Iterator[list[object]]:
        """What is shown, for a download: every page, with the ids, and figures as numbers."""
        columns = self.columns.all()
        yield [str(_("Id")), *(str(column.header) for column in columns)]
        for line in self.data:
            cells = (getattr(line, column.name) for column in columns)
            yield [line.public_id, *map(_plain, cells)]


def _is_shown(column: ListColumn, lines: Lines) -> bool:
    return column.name in lines.columns and (column.always_shown or lines.has(column.name))


def _plain(value: object) -> object:
    if isinstance(value, bool):
        return str(_("Yes")) if value else None
    if isinstance(value, float):
        return int(Decimal(str(value)).quantize(Decimal(1), ROUND_HALF_UP))
    return ", ".join(value) if isinstance(value, list) else value
