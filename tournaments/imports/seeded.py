"""Results that come back from an entry list's downloads.

Other programs keep none of our ids. So a list notes what each download called its entrants, and
results of about its day that have those names are given its players.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from federation.models import Pool
from tournaments.formats.entrants import given
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.imports.entry_names import Entered, who_is_entered, written_key
from tournaments.models import EntryList, EntryListName

SLACK = dt.timedelta(days=14)
"""How far a list's day may be from the days of its results."""


class _Downloaded:
    """An entry list, by the names in its downloads."""

    def __init__(self, entry_list: EntryList, pool: Pool) -> None:
        self.entry_list, self.pool = entry_list, pool

    @cached_property
    def rows(self) -> dict[str, EntryListName]:
        holders: dict[str, set[EntryListName]] = defaultdict(set)
        for row in self.entry_list.names.exclude(written=[]).select_related("player__merged_into"):
            for name, _rating in row.written:
                holders[written_key(name, self.pool)].add(row)
        return {key: rows.pop() for key, rows in holders.items() if len(rows) == 1}

    @cached_property
    def _entered(self) -> dict[EntryListName, Entered]:
        return {each.row: each for each in who_is_entered(self.pool, set(self.rows.values()))}

    def seeded(self, section: SectionRecord) -> SectionRecord:
        """A name that stands twice was typed in for someone, and the list cannot say for whom."""
        keys = {n: written_key(each.name, self.pool) for n, each in section.entrants.items()}
        times, entrants = Counter(keys.values()), dict(section.entrants)
        for number, key in keys.items():
            if key in self.rows and times[key] == 1 and not entrants[number].id:
                entrants[number] = self._as_entered(entrants[number], self.rows[key])
        return replace(section, entrants=entrants)

    def _as_entered(self, entrant: Entrant, row: EntryListName) -> Entrant:
        """A file's entrant as the list knows them, without the rating that came from the list."""
        entered, seeded_at = self._entered[row], [rating for _name, rating in row.written]
        return replace(
            entrant,
            name=entered.name,
            id=entered.record.public_id if entered.record else "",
            details={**given(club=row.club), **entrant.details},
            rating=None if entrant.rating in seeded_at else entrant.rating,
            is_newcomer=entered.is_newcomer,
        )


def as_seeded(pool: Pool, events: Sequence[Event]) -> tuple[list[Event], list[EntryList]]:
    """The events with their entry lists' people for entrants, and those lists."""
    downloaded = [_Downloaded(each, pool) for each in pool.entry_lists.all()]
    seeded, used = [], []
    for event in events:
        if downloaded and not event.is_single_game and (own := _list_of(event, downloaded)):
            event = replace(event, sections=list(map(own.seeded, event.sections)))
            used.append(own.entry_list)
        seeded.append(event)
    return seeded, list(dict.fromkeys(used))


def _list_of(event: Event, downloaded: Sequence[_Downloaded]) -> _Downloaded | None:
    """Of the lists that have more than half of an event's names, the nearest in time."""
    first, fitting = event.start_date or event.date, {}
    for each in downloaded:
        apart = max(first - each.entry_list.day, each.entry_list.day - event.date, dt.timedelta())
        if apart > SLACK:
            continue
        names = [e.name for part in event.sections for e in part.entrants.values() if not e.id]
        count = sum(written_key(name, each.pool) in each.rows for name in names)
        if 2 * count > len(names):
            fitting[each] = apart, -count
    return min(fitting, key=fitting.__getitem__, default=None)
