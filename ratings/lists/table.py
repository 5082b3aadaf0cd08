"""A rating list as a table on a page, and as the rows of a download."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from operator import attrgetter
from typing import Any
from urllib.parse import quote

import django_tables2 as tables
from django.urls import reverse
from django.utils.html import conditional_escape, format_html
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableListData

from federation.models import Pool
from federation.tables import FIGURE
from federation.templatetags.figures import whole
from federation.templatetags.titles import title_mark
from ratings.lists.columns import COLUMNS, ListColumn
from ratings.lists.lines import Lines, ListLine
from ratings.models import OfficialList

_TYPES = {column.name: column.type for column in COLUMNS}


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

    @property
    def lines_on_page(self) -> list[ListLine]:
        lines: list[ListLine] = self.paginated_rows.data
        return lines

    def html_by_column(self) -> dict[str, list[str]]:
        """The page's cells. A list can have 100,000 rows, and a `render_` method is far slower."""
        lines = self.lines_on_page
        html = {name: list(map(str, map(attrgetter(name), lines))) for name in ("place", "rank")}
        html["name"] = self._links(lines)
        for column in self.shown:
            if column.has_heading and column.name not in html:
                html[column.name] = _html(column, lines)
        ratings, deviations = html["rating"], html.get("deviation")
        provisional = format_html('<span class="me-1" title="{}">*</span>', _("Provisional"))
        new = format_html('<span class="tag">{}</span>', _("new"))
        for index, line in enumerate(lines):
            if deviations and deviations[index]:
                ratings[index] += f'<small class="narrow-only">{deviations[index]}</small>'
            if line.provisional:
                ratings[index] = f"{provisional}{ratings[index]}"
            if self.official and line.change is None and "change" in html:
                html["change"][index] = new
        return html

    def _links(self, lines: list[ListLine]) -> list[str]:
        """The names and titles. Only one address is looked up, and the others follow its form."""
        before, _id, after = escape(reverse("player", args=["0"])).rpartition("0")
        after, mark = f"{after}?pool={escape(self.pool.slug)}", cache(title_mark)
        links = []
        for line in lines:
            address = f"{before}{quote(line.public_id)}{after}"
            links.append(f'<a href="{address}">{escape(line.name)}</a>{mark(line.title)}')
        return links

    def as_rows(self) -> Iterator[Sequence[object]]:
        """What is shown, for a download: every page, with the ids, and figures as numbers."""
        columns, lines = self.columns.all(), self.data[:]
        yield [str(_("Id")), *(str(column.header) for column in columns)]
        names = ["public_id", *(column.name for column in columns)]
        yield from zip(*(_plain(name, lines) for name in names), strict=True)


def _is_shown(column: ListColumn, lines: Lines) -> bool:
    return column.name in lines.columns and (column.always_shown or lines.has(column.name))


def _values(name: str, lines: list[ListLine]) -> Iterable[Any]:
    """A column's values, with figures as whole numbers and lists as tuples."""
    values, kind = map(attrgetter(name), lines), _TYPES.get(name)
    if kind is float:
        return [None if value is None else whole(value) for value in values]
    return map(tuple, values) if kind == list[str] else values


def _html(column: ListColumn, lines: list[ListLine]) -> list[str]:
    @cache  # A long list has the same few values many times.
    def shown(value: object) -> str:
        return "" if value is None else conditional_escape(column.show(value))

    return list(map(shown, _values(column.name, lines)))


def _plain(name: str, lines: list[ListLine]) -> Iterable[object]:
    values, kind = _values(name, lines), _TYPES.get(name)
    if kind is bool:
        return map({True: str(_("Yes"))}.get, values)
    return map(", ".join, values) if kind == list[str] else values
