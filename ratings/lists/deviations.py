"""The deviations that lists and pages show, which grow while a player is idle."""

import datetime as dt
from collections.abc import Callable
from typing import Any

from django.db.models import Max

from federation.models import Pool
from ratings.engine.replay import Rulebook
from ratings.models import HistoryRow, traits_of
from ratings.runs.load import make_history


def deviations(pool: Pool, until: dt.date = dt.date.max) -> Callable[[Any], float | None]:
    """A function that gives a state's deviation at the end of the last period rated by `until`."""
    traits = traits_of(pool)
    if not traits.has_deviation:
        return lambda state: None
    rows = HistoryRow.objects.filter(pool=pool, played__lte=until).exclude(section=None)
    if until < dt.date.max:
        rows = rows.filter(day__lte=traits.period.end(until))
    latest = rows.filter(day=rows.order_by("-day").values("day")[:1])
    last = latest.aggregate(day=Max("played"))["day"] or dt.date.min
    system = Rulebook(make_history(pool, [])).on(last)
    following = traits.period.end(last) + dt.timedelta(days=1)
    return lambda state: system.deviation(system.age(state, following))
