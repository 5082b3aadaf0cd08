"""Single games end in one order and arrive in another. Which of them are not late for that?"""

import datetime as dt
from collections.abc import Collection

from django.db.models import Max

from federation.database import chunks
from federation.models import Change
from ratings.engine.replay import ReplayRow
from ratings.models import Run
from tournaments.formats.records import Kind
from tournaments.models import Revision, Section

GRACE = dt.timedelta(hours=6)


def timely_games(run: Run, old: Collection[ReplayRow]) -> dict[int, int]:
    """The run's new single games that are not late, as each one's section by its tournament.

    One is late if the pool had already rated a result of a later day, and more than `GRACE` later.
    `old` has the rows that were stored from the run's first change on.
    """
    day, time = _latest_result(old)
    approved = run.causes.filter(what=Change.What.APPROVAL).values("tournament_id")
    recent = Section.objects.filter(
        revision__in=Revision.objects.rated().filter(
            tournament__in=approved, kind=Kind.MATCH, name="", reinstates=False
        )
    )
    timely = {}
    columns = "pk", "revision__tournament", "revision__date", "revision__time"
    for section, tournament, own_day, own_time in recent.values_list(*columns):
        ended = dt.datetime.combine(own_day, own_time or dt.time.min)
        if own_day >= day or dt.datetime.combine(day, time) - ended <= GRACE:
            timely[tournament] = section
    return timely


def _latest_result(rows: Collection[ReplayRow]) -> tuple[dt.date, dt.time]:
    """The day and time of the last result in these rows. A day without times counts to its end."""
    day = max((row.when for row in rows if row.section), default=dt.date.min)
    times = []
    for ids in chunks({row.section for row in rows if row.section and row.when == day}):
        times.append(Section.objects.filter(pk__in=ids).aggregate(at=Max("revision__time"))["at"])
    return day, max((time for time in times if time is not None), default=dt.time.max)
