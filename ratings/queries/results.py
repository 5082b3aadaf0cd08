"""A rated tournament's sections and rating changes, as its page and the API show them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count

from federation.models import Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from tournaments.formats import records
from tournaments.formats.records import SectionRecord
from tournaments.models import Entry, Revision, Section
from tournaments.schedule import first_rated_day


def played_sections(revision: Revision, event: records.Event) -> dict[Section, SectionRecord]:
    pairs = zip(revision.sections.all(), event.sections, strict=True)
    return {row: section for row, section in pairs if section.games}


def field_sizes(revisions: Collection[Revision]) -> dict[int, int]:
    """By revision, how many took part. What is only received does not say yet."""
    approved = [each for each in revisions if each.state == Revision.State.APPROVED]
    entries = Entry.objects.filter(section__revision__in=approved).order_by()
    return dict(entries.values_list("section__revision").annotate(Count("player", distinct=True)))


def changes_in(
    pool: Pool, sections: Collection[Section], only: Collection[str] | None = None
) -> dict[Section, dict[str, HistoryRow]]:
    """For each section, the rows of the step that rated it, by public id: all, or `only` these."""
    if not sections:
        return {}
    period, days = traits_of(pool).period, [section.last_day for section in sections]
    if period is Period.SECTION:
        rows = HistoryRow.objects.filter(section__in=sections)
    else:
        entered = Entry.objects.filter(section__in=sections).values("player")
        months = period.start(min(days)), period.end(max(days))
        rows = HistoryRow.objects.filter(pool=pool, player__in=entered, day__range=months)
    if only is not None:
        rows = rows.filter(player__public_id__in=only)
    by_step: dict[object, dict[str, HistoryRow]] = defaultdict(dict)
    for row in rows.exclude(section=None).select_related("player"):
        row.pool = pool
        by_step[step_key(period, row.section_id, row.day)][row.player.public_id] = row
    return {each: by_step[step_key(period, each.pk, each.last_day)] for each in sections}


def step_key(period: Period, section_id: int | None, day: dt.date) -> object:
    """What a section has in common with the history rows of the step that rated it."""
    return section_id if period is Period.SECTION else period.start(day)


def is_being_rated(pool: Pool, revision: Revision) -> bool:
    return pool.is_owed and pool.owed_since() <= first_rated_day(pool, revision)
