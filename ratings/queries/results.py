"""A rated tournament's sections and rating changes, as its page and the API show them."""

from collections.abc import Collection

from django.db.models import Count

from federation.models import Pool
from ratings.models import HistoryRow
from ratings.runs.load import step_of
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


def changes_in(pool: Pool, sections: Collection[Section]) -> dict[Section, dict[str, HistoryRow]]:
    """For each section, the rows of the step that rated it, by public id."""
    step_for: dict[Section, dict[str, HistoryRow]] = {}
    for section in sections:
        if section not in step_for:
            shared: dict[str, HistoryRow] = {}
            step_for |= {each: shared for _slot, each in step_of(pool, section)}
    entered = Entry.objects.filter(section__in=sections).values("player")
    rows = HistoryRow.objects.filter(section__in=list(step_for), player__in=entered)
    for row in rows.select_related("player", "section").prefetch_related("pool"):
        assert row.section
        step_for[row.section][row.player.public_id] = row
    return step_for


def is_being_rated(pool: Pool, revision: Revision) -> bool:
    return pool.is_owed and pool.owed_since() <= first_rated_day(pool, revision)
