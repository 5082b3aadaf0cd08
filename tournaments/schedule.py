"""The order in which sections are rated. Names never affect it."""

import datetime as dt
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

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
    seconds = -1 if time is None else (time.hour * 60 + time.minute) * 60 + time.second
    day, other = (first, last) if pool.order == Pool.Order.FIRST_DAY else (last, first)
    return Slot(day, other, seconds, place, position)


def rated_sections(
    pool: Pool, since: dt.date = dt.date.min, until: dt.date = dt.date.max
) -> list[tuple[Slot, Section]]:
    """The sections that count from a day on and have ended by another, in rating order."""
    revisions = Revision.objects.rated().filter(tournament__pool=pool)
    sections = Section.objects.filter(revision__in=revisions).select_related("revision__tournament")
    days = since, until
    recent = sections.filter(Q(date__range=days) | Q(date=None, revision__date__range=days))
    slots = ((stored_slot(pool, section), section) for section in recent)
    return sorted((pair for pair in slots if pair[0].day >= since), key=lambda pair: pair[0])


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


def same_day_tournaments(revision: Revision) -> list[Revision]:
    """The rated tournaments that only their places order against this one, with it, in order."""
    pool = revision.tournament.pool
    moments = {stored_slot(pool, section)[:3] for section in revision.sections.all()}
    later = rated_sections(pool, first_rated_day(pool, revision))
    equals = {section.revision for slot, section in later if slot[:3] in moments}
    return sorted(equals, key=lambda each: each.tournament.place or 0)


def next_place(pool: Pool) -> int:
    places = pool.tournaments.exclude(place=None).order_by("-place").values_list("place", flat=True)
    return (places.first() or 0) + 1
