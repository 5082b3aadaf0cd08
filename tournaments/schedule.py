"""The order in which sections are rated. Names never affect it."""

import datetime as dt
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef

from federation.database import chunks, snapshot
from federation.models import Pool
from tournaments.formats.records import Event, SectionRecord
from tournaments.models import Game, Revision, Section


class Slot(NamedTuple):
    """When a section is rated. Slots sort in rating order."""

    day: dt.date
    """The day that the pool orders by."""
    other_day: dt.date
    seconds: int
    """The time of day. Without one it is -1, which comes before any time."""
    place: int
    position: int

    @property
    def first_day(self) -> dt.date:
        return min(self.day, self.other_day)

    @property
    def last_day(self) -> dt.date:
        return max(self.day, self.other_day)

    def unordered_with(self, other: "Slot") -> bool:
        """Whether dates and times leave open which of the two was played first."""
        timed = -1 not in (self.seconds, other.seconds) and self.seconds != other.seconds
        return self[:2] == other[:2] and not timed


def slot_of(
    pool: Pool,
    event: Event | Revision,
    section: SectionRecord | Section,
    place: int = 0,
    position: int = 0,
) -> Slot:
    last = section.date or event.date
    first = section.date or event.start_date or last
    time = None if section.date else event.time
    day, other = (first, last) if pool.order == Pool.Order.FIRST_DAY else (last, first)
    return Slot(day, other, _seconds(time), place, position)


def _seconds(time: dt.time | None) -> int:
    return -1 if time is None else (time.hour * 60 + time.minute) * 60 + time.second


def start_of(day: dt.date) -> Slot:
    """The slot before everything that is rated on a day."""
    return Slot(day, dt.date.min, -1, 0, 0)


BEGINNING = start_of(dt.date.min)


def rated_rows(
    pool: Pool,
    since: Slot,
    until: dt.date,
    columns: str = "s.id",
    joins: str = "",
    *,
    ended_since: dt.date = dt.date.min,
) -> list[tuple[Any, ...]]:
    """A row for each section that counts from a slot on and has ended by a day, in rating order.

    It begins with its moment, place and position, which `slot_in` reads. The moment is one text:
    the slot's two days, and any time. Then come the `columns`, which are SQL about the section `s`,
    its revision `r`, its tournament `t` and the `joins`. This is `slot_of` in SQL, since a pool of
    single games has too many sections to make an object of each.
    """
    days = "CAST(r.date AS TEXT)", "CAST(COALESCE(r.start_date, r.date) AS TEXT)"
    day, other_day = days[::-1] if pool.order == Pool.Order.FIRST_DAY else days
    of_event = f"{day} || {other_day} || COALESCE(SUBSTR(CAST(r.time AS TEXT), 1, 8), '')"
    own = "CAST(s.date AS TEXT) || CAST(s.date AS TEXT)"
    r, t, s = "tournaments_revision r", "tournaments_tournament t", "tournaments_section s"
    # SQLite keeps the order of a CROSS JOIN, and so reads only these days. `IS TRUE` keeps it from
    # looking for a revision's sections among all that have no day.
    searches = [
        (of_event, f"{r} CROSS JOIN {t} CROSS JOIN {s}", "(s.date IS NULL) IS TRUE AND r.date"),
        (own, f"{s} CROSS JOIN {r} CROSS JOIN {t}", "s.date"),
    ]
    time = "" if since.seconds < 0 else str(dt.timedelta(seconds=since.seconds)).zfill(8)
    first = f"{since.day}{since.other_day}{time}", since.place
    rows = []
    with snapshot(), connection.cursor() as cursor:
        for moment, tables, last_day in searches:
            cursor.execute(
                f"""SELECT {moment}, t.place, s.position, {columns} FROM {tables} {joins}
                WHERE s.revision_id = r.id AND t.id = r.tournament_id AND t.current_id = r.id
                AND t.pool_id = %s AND NOT t.withdrawn AND {last_day} BETWEEN %s AND %s
                AND (%s OR ({moment}, t.place) >= (%s, %s))""",
                [pool.pk, str(max(since.day, ended_since)), str(until), since == BEGINNING, *first],
            )
            rows += cursor.fetchall()
    rows.sort()
    return rows


def slot_in(row: tuple[Any, ...]) -> Slot:
    """The slot of one of the `rated_rows`."""
    moment, place, position = row[:3]
    day, other_day = dt.date.fromisoformat(moment[:10]), dt.date.fromisoformat(moment[10:20])
    time = dt.time.fromisoformat(moment[20:]) if moment[20:] else None
    return Slot(day, other_day, _seconds(time), place, position)


def rated_section_ids(pool: Pool) -> list[int]:
    return [row[3] for row in rated_rows(pool, BEGINNING, dt.date.max)]


def rated_sections(
    pool: Pool, since: dt.date = dt.date.min, until: dt.date = dt.date.max
) -> Iterator[tuple[Slot, Section]]:
    """The sections that count from a day on and have ended by another, in rating order."""
    for rows in chunks(rated_rows(pool, start_of(since), until)):
        stored = Section.objects.select_related("revision__tournament")
        sections = stored.in_bulk([row[3] for row in rows])
        yield from ((slot_in(row), sections[row[3]]) for row in rows)


def stored_slot(pool: Pool, section: Section) -> Slot:
    revision = section.revision
    return slot_of(pool, revision, section, revision.tournament.place or 0, section.position)


def first_rated_day(pool: Pool, *revisions: Revision | None) -> dt.date:
    """The earliest day on which any of these revisions has a section."""
    days = []
    for revision in filter(None, revisions):
        days += [slot_of(pool, revision, section).day for section in revision.sections.all()]
    return min(days)


def follow_stages(revision: Revision) -> None:
    """Give a league the days of its stages that have games. This saves nothing.

    A draft keeps its typed dates until it is submitted, so that a stage's mistaken day leaves no
    trace, and a section without a day of its own still has them.
    """
    if revision.state == Revision.State.APPROVED or not revision.follows_stages:
        return
    played = revision.sections.filter(Exists(Game.objects.filter(section=OuterRef("pk"))))
    days = list(played.values_list("date", flat=True))
    if (stages := list(filter(None, days))) and len(stages) == len(days):
        revision.date = max(stages)
        revision.start_date = revision.start_date and min(stages)


def next_place(pool: Pool) -> int:
    places = pool.tournaments.exclude(place=None).order_by("-place").values_list("place", flat=True)
    return (places.first() or 0) + 1
