"""Freezing a season table, so that later corrections leave it alone, and thawing it."""

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.database import snapshot, writing
from federation.models import User
from federation.refusals import ChangedMeanwhile, Refused
from ratings.models import FrozenLine, Series
from ratings.seasons.editing import editing, log_edit, stored_series
from ratings.seasons.tables import as_frozen, season_table
from tournaments.leftovers import clear_away


def freeze_table(series: Series, stamp: str, *, by: User | None) -> None:
    """Store the table, if it is still the one with this stamp."""
    with snapshot():
        season_table(stored_series(series))  # Its standings are then at hand in the turn to write.
    with writing():
        table = season_table(series := stored_series(series))
        shown = table.stamp == stamp
        with editing(series, None, _("Freeze the table"), by=by):
            if not shown:
                raise ChangedMeanwhile
            if open_questions := [each for each in table.columns if each.needs_officer]:
                raise Refused(*(f"{each.name}: {each.remark}." for each in open_questions))
            for column in table.columns:
                event = column.event
                event.name, event.date = column.name, column.date
                event.frozen_state, event.frozen_divisions = column.state, column.divisions
                event.save()
            FrozenLine.objects.bulk_create(as_frozen(series, line) for line in table.lines)
            series.frozen_at = timezone.now()
            series.save()


@writing()
def thaw_table(series: Series, version: int, *, by: User | None) -> None:
    series = stored_series(series)
    if not series.frozen_at or series.version != version:
        raise ChangedMeanwhile
    series.frozen_lines.all().delete()
    series.events.update(frozen_state="", frozen_divisions="")
    series.frozen_at, series.version = None, series.version + 1
    series.save()
    log_edit(series, _("Thaw the table"), by)
    clear_away()
