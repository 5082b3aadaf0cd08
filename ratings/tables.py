"""The public tables, and the staff's lists of runs and imports."""

from typing import Any

import django_tables2 as tables
from django.db.models import F, QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from federation.models import Player, Pool
from federation.tables import FIGURE, WIDE_FIGURE, WIDE_ONLY
from federation.templatetags.figures import change, figure
from tournaments.models import Revision


class _Falling(tables.Column):
    """A column whose first click puts the largest first, and whose blanks always come last."""

    def __init__(self, verbose_name: Any, **kwargs: Any) -> None:
        super().__init__(verbose_name, initial_sort_descending=True, **kwargs)

    def order(self, queryset: QuerySet[Any], is_descending: bool) -> tuple[QuerySet[Any], bool]:
        field = F(self.accessor)
        order = (field.desc if is_descending else field.asc)(nulls_last=True)
        return queryset.order_by(order, "player__key", "player"), True


class RatingListTable(tables.Table):
    rank = tables.Column("#", order_by=("-rating", "player__key", "player_id"), attrs=FIGURE)
    player = tables.Column(_("Player"), order_by=("player__key", "player_id"))
    club = tables.Column(
        _("Club"),
        accessor="player__club",
        order_by=("player__club__key", "-rating", "player_id"),
        attrs=WIDE_ONLY,
    )
    country = tables.Column(
        _("Country"),
        accessor="player__country",
        order_by=("player__country", "-rating", "player_id"),
        attrs=WIDE_ONLY,
    )
    rating = _Falling(_("Rating"), accessor="rating", attrs={"cell": {"class": "num strong"}})
    last_change = _Falling(_("Last change"), accessor="last_change", attrs=WIDE_FIGURE)
    games = _Falling(_("Games"), accessor="games", attrs=FIGURE)
    last_played = _Falling(_("Last played"), accessor="last_played", attrs=WIDE_FIGURE)

    class Meta:
        default = ""
        empty_text = _("Nobody is rated yet. Ratings appear when the first results are approved.")

    def __init__(self, *args: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.pool = pool

    def render_player(self, value: Player) -> str:
        address = f"{value.get_absolute_url()}?pool={self.pool.slug}"
        return format_html('<a href="{}">{}</a>', address, value.name)

    def render_rating(self, value: float) -> str:
        return figure(value, 0)

    def render_last_change(self, value: float) -> str:
        return change(value, 0)


class TournamentTable(tables.Table):
    date = tables.Column(_("Date"), initial_sort_descending=True, attrs={"td": {"class": "day"}})
    name = tables.TemplateColumn(
        template_name="ratings/tournament_link.html", verbose_name=_("Tournament")
    )
    pool = tables.Column(
        _("Pool"), accessor="tournament__pool", order_by="tournament__pool__name", attrs=WIDE_ONLY
    )
    players = tables.Column(_("Players"), orderable=False, attrs=FIGURE)

    class Meta:
        empty_text = _("No tournaments yet. A director signs in to enter the first one.")

    def render_players(self, record: Revision, value: int) -> object:
        return value if record.state == Revision.State.APPROVED else ""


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
