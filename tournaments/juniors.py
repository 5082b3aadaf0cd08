"""Who counts as a junior in a section: those who are at most 18 in the year of its last day."""

import datetime as dt

from django.db.models import QuerySet

from tournaments.models import Entry

JUNIOR_AGE = 18


def is_junior(birth_year: int | None, last_day: dt.date, marked: bool = False) -> bool:
    """Whether someone born in that year is a junior in a section that ends on that day.

    Without a birth year an entry stays as it is marked, since the year may have been erased.
    """
    return marked if birth_year is None else last_day.year - birth_year <= JUNIOR_AGE


def aged(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """Those of the entries whose pool's system treats juniors differently."""
    return entries.filter(section__revision__tournament__pool__uses_age=True)


def mark_juniors(entries: QuerySet[Entry], *, afresh: bool = False) -> list[Entry]:
    """Bring entries in line with their players' birth years, and return those that changed."""
    changed = []
    for entry in entries.select_related("player", "section__revision__tournament__pool"):
        junior = is_junior(
            entry.player.birth_year, entry.section.last_day, entry.junior and not afresh
        )
        if junior != entry.junior:
            entry.junior = junior
            changed.append(entry)
    Entry.objects.bulk_update(changed, ["junior"])
    return changed
