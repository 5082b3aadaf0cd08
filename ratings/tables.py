"""The public tables, and the staff's lists of runs and imports."""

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
from ratings.lists.lines import Line, Lines
from ratings.models import OfficialList
from ratings.public.results import field_sizes
from tournaments.models import Revision


class _Lines(TableListData):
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
        super().__init__(_Lines(lines), exclude=unused)
        self.pool, self.official, self._day = pool, official, cache(date_format)
        if official and official.previous:
            self.columns["change"].column.verbose_name = _("Change")

    def cells(self, line: Line) -> dict[str, object]:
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


class TournamentTable(tables.Table):
    date = tables.Column(_("Date"), initial_sort_descending=True, attrs={"td": {"class": "day"}})
    name = tables.TemplateColumn(
        template_name="ratings/tournament_link.html", verbose_name=_("Tournament")
    )
    pool = tables.Column(
        _("Pool"), accessor="tournament__pool", order_by="tournament__pool__name", attrs=WIDE_ONLY
    )
    players = tables.Column(_("Players"), empty_values=(), orderable=False, attrs=FIGURE)

    class Meta:
        empty_text = _("No tournaments yet. A director signs in to enter the first one.")

    def before_render(self, request: Any) -> None:
        self.counts = field_sizes([row.record for row in self.paginated_rows])

    def render_players(self, record: Revision) -> object:
        return self.counts.get(record.pk, "")


class RunTable(tables.Table):
    started_at = tables.DateTimeColumn(
        verbose_name=_("Started"), format="DATETIME_FORMAT", linkify=("run", [tables.A("pk")])
    )
    pool = tables.Column(_("Pool"))
    cause = tables.TemplateColumn(
        template_name="ratings/run_cause.html", verbose_name=_("Cause"), attrs=WIDE_ONLY
    )
    state = tables.TemplateColumn(template_name="ratings/run_state.html", verbose_name=_("State"))
    seconds = tables.Column(_("Seconds"), attrs=FIGURE)
    players_moved = tables.Column(_("Ratings moved"), attrs=WIDE_FIGURE)

    class Meta:
        orderable = False
        default = ""
        empty_text = _("Nothing has been recalculated yet. Each approved change starts a run.")

    def render_seconds(self, value: float) -> str:
        return figure(value, 2)


class BatchTable(tables.Table):
    at = tables.Column(_("When"))
    files = tables.Column(_("Files"), attrs={"td": {"class": "wrap"}})
    pool = tables.Column(_("Pool"), default="", attrs=WIDE_ONLY)
    by = tables.Column(_("By"), default=_("command line"), attrs=WIDE_ONLY)
    undo = tables.TemplateColumn(template_name="ratings/undo_link.html", verbose_name=_("Undo"))

    class Meta:
        orderable = False
        empty_text = _("Nothing has been imported yet.")
