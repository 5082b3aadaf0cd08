"""A rating list as a table on a page, and as the rows of a download."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any

import django_tables2 as tables
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableListData

from federation.models import Pool
from federation.tables import FIGURE, WIDE_FIGURE, WIDE_ONLY
from federation.templatetags.figures import change, figure
from ratings.lists.lines import Lines, ListLine
from ratings.models import OfficialList


class _TableLines(TableListData):
    data: Lines

    def order_by(self, aliases: Any) -> None:
        if aliases:
            self.data.sort(aliases[0].bare, falling=aliases[0].is_descending)


def _falling(title: Any, attrs: Any = WIDE_FIGURE, **options: Any) -> tables.Column:
    return tables.Column(title, initial_sort_descending=True, attrs=attrs, **options)


class RatingListTable(tables.Table):
    place = tables.Column("#", attrs=FIGURE)
    rank = tables.Column(_("Overall"), attrs=FIGURE)
    climb = _falling(_("Places"))
    name = tables.Column(_("Player"))
    age_groups = tables.Column(_("Age group"), attrs=WIDE_ONLY)
    club = tables.Column(_("Club"), attrs=WIDE_ONLY)
    country = tables.Column(_("Country"), attrs=WIDE_ONLY)
    rating = _falling(_("Rating"), {"cell": {"class": "num strong"}})
    deviation = tables.Column(_("Deviation"), attrs=WIDE_FIGURE)
    change = _falling(_("Last change"), FIGURE)
    games = _falling(_("Games"))
    played = _falling(_("Last played"))

    def __init__(self, lines: Lines, pool: Pool, official: OfficialList | None) -> None:
        whole = lines.whole
        unused = [name for name in ("climb", "deviation", "games", "played") if not whole.has(name)]
        named = {"club": "club", "country": "country", "age_group": "age_groups"}
        unused += [column for name, column in named.items() if not whole.choices[name]]
        unused += [] if len(lines) < len(whole) else ["rank"]
        unused += ["change"] if official and not official.previous else []
        super().__init__(_TableLines(lines), exclude=unused)
        self.pool, self.official, self._day = pool, official, cache(date_format)
        if official and official.previous:
            self.columns["change"].column.verbose_name = _("Change")

    def cells(self, line: ListLine) -> dict[str, object]:
        """All of a row's at once. A `render_` method for each is far slower."""
        address = f"{reverse('player', args=[line.public_id])}?pool={self.pool.slug}"
        rating, spread = figure(line.rating, 0), ""
        if line.deviation is not None:
            spread = f"±{figure(line.deviation, 0)}"
            rating = format_html('{}<small class="narrow-only">{}</small>', rating, spread)
        new = format_html('<span class="tag">{}</span>', _("new")) if self.official else ""
        return {
            "place": str(line.place),
            "rank": str(line.rank),
            "climb": change(line.climb) if line.climb else "",
            "name": format_html('<a href="{}">{}</a>', address, line.name),
            "age_groups": ", ".join(line.age_groups),
            "club": line.club or "",
            "country": line.country,
            "rating": rating,
            "deviation": spread,
            "change": new if line.change is None else change(line.change, 0),
            "games": "" if line.games is None else str(line.games),
            "played": self._day(line.played) if line.played else "",
        }

    def as_rows(self) -> Iterator[list[object]]:
        """What is shown, for a download: every page, with the ids, and figures as numbers."""
        columns = list(self.columns)
        yield [str(_("Id")), *(str(column.header) for column in columns)]
        for line in self.data:
            cells = (getattr(line, column.name) for column in columns)
            yield [line.public_id, *map(_plain, cells)]


def _plain(value: object) -> object:
    if isinstance(value, float):
        return int(Decimal(str(value)).quantize(Decimal(1), ROUND_HALF_UP))
    return ", ".join(value) if isinstance(value, list) else value
