"""The public tables, and the staff's lists of runs and imports."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import django_tables2 as tables
from django.db.models import Count
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableListData

from federation.alphabet import reader_order
from federation.models import Pool
from federation.tables import FIGURE, WIDE_FIGURE, WIDE_ONLY
from federation.templatetags.figures import change, figure
from ratings.lines import Line
from ratings.models import OfficialList
from tournaments.models import Entry, Revision

BLANK: tuple[object, ...] = (None, "", [])


class _Lines(TableListData):
    """Sorts names as the reader's language does, and keeps blanks last in either direction."""

    data: list[Line]

    def order_by(self, aliases: Any) -> None:
        def value(line: Line) -> Any:
            cell = getattr(line, aliases[0].bare)
            return reader_order(cell) if cell and isinstance(cell, str) else cell

        if aliases:
            filled = [line for line in self.data if value(line) not in BLANK]
            blank = [line for line in self.data if value(line) in BLANK]
            self.data = sorted(filled, key=value, reverse=aliases[0].is_descending) + blank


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
    change = _falling(_("Last change"), empty_values=())
    games = _falling(_("Games"), FIGURE)
    played = _falling(_("Last played"))

    class Meta:
        default = ""

    def __init__(
        self, lines: list[Line], pool: Pool, official: OfficialList | None, *, filtered: bool
    ) -> None:
        optional = ("climb", "age_groups", "club", "country", "deviation", "games", "played")
        unused = [n for n in optional if all(getattr(line, n) in BLANK for line in lines)]
        unused += [] if filtered else ["rank"]
        unused += ["change"] if official and not official.previous else []
        super().__init__(_Lines(lines), exclude=unused)
        self.pool, self.official = pool, official
        if official and official.previous:
            self.columns["change"].column.verbose_name = _("Change")
            self.columns["change"].column.attrs = FIGURE
            if "games" not in unused:
                self.columns["games"].column.attrs = WIDE_FIGURE

    def render_name(self, record: Line) -> str:
        address = f"{reverse('player', args=[record.public_id])}?pool={self.pool.slug}"
        return format_html('<a href="{}">{}</a>', address, record.name)

    def render_age_groups(self, value: list[str]) -> str:
        return ", ".join(value)

    def render_climb(self, value: int) -> str:
        return change(value) if value else ""

    def render_rating(self, record: Line) -> str:
        if record.deviation is None:
            return figure(record.rating, 0)
        spread = self.render_deviation(record.deviation)
        return format_html(
            '{}<small class="narrow-only">{}</small>', figure(record.rating, 0), spread
        )

    def render_deviation(self, value: float) -> str:
        return f"±{figure(value, 0)}"

    def render_change(self, value: float | None) -> str:
        if value is None:
            return format_html('<span class="tag">{}</span>', _("new")) if self.official else ""
        return change(value, 0)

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
        """Counted for this page's rows alone. What is only received does not say yet."""
        shown = [row.record for row in self.paginated_rows]
        entries = Entry.objects.filter(
            section__revision__in=shown, section__revision__state="approved"
        )
        by_revision = entries.order_by().values_list("section__revision")
        self.counts = dict(by_revision.annotate(Count("player", distinct=True)))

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
