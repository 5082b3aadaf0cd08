"""How far back a live run must go: to the first moment that its changes touch."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from federation.models import Change, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from tournaments.models import Revision, Section
from tournaments.schedule import BEGINNING, Slot, rated_rows, start_of, stored_slot

_OF_ONE_TOURNAMENT = (Change.What.APPROVAL, Change.What.CORRECTION, Change.What.WITHDRAWAL)


class Rewind(NamedTuple):
    slot: Slot
    """Nothing that is rated before this has changed."""
    sections: frozenset[int] = frozenset()
    """Within a day: those of the changed tournaments, in all their versions."""

    def first_order(self, pool: Pool, replayed: Iterable[int]) -> int:
        """How many of the day's steps come before these sections from here on, and so stay."""
        if not self.sections:
            return 0
        going = {None, *self.sections, *replayed}
        rows = HistoryRow.objects.filter(pool=pool, day=self.slot.day).order_by("-order")
        for order, section in rows.values_list("order", "section").iterator(100):
            if section not in going:
                return order + 1
        return 0


def first_owed_step(pool: Pool) -> tuple[dt.date, int]:
    """The day and order of the first stored row that the next live run may replace."""
    if not pool.is_owed:
        return dt.date.max, 0
    rewind = rewind_for(pool, pool.changes.filter(version__gt=pool.rated_version))
    replayed = [row[3] for row in rated_rows(pool, rewind.slot, dt.date.max)]
    return rewind.slot.day, rewind.first_order(pool, replayed)


def rewind_for(pool: Pool, owed: QuerySet[Change]) -> Rewind:
    """Go back to a tournament's own slot if only tournaments changed, and else to a whole day."""
    if not pool.rated_version:
        return Rewind(BEGINNING)
    day, period = pool.owed_since(), traits_of(pool).period
    whole_day = Rewind(start_of(period.start(day)))
    first = owed.filter(earliest=day)
    if period is Period.MONTH or first.exclude(what__in=_OF_ONE_TOURNAMENT).exists():
        return whole_day
    sections = Section.objects.select_related("revision__tournament").filter(
        revision__tournament__in=first.values("tournament_id"),
        revision__state=Revision.State.APPROVED,
    )
    slots = {section.pk: stored_slot(pool, section) for section in sections}
    of_day = [slot for slot in slots.values() if slot.day == day]
    return Rewind(min(of_day), frozenset(slots)) if of_day else whole_day
