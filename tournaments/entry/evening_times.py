"""When a club night's games were played, also those after midnight."""

import datetime as dt
from typing import NamedTuple

DAWN, NOON = dt.time(6), dt.time(12)


class NightTime(NamedTuple):
    time: dt.time | None = None
    is_next_day: bool = False

    @property
    def is_morning(self) -> bool:
        return self.time is not None and self.time < NOON

    def day_in(self, evening: dt.date) -> dt.date:
        return evening + dt.timedelta(days=self.is_next_day)

    def leads_past_midnight(self, time: dt.time) -> bool:
        """Whether a time that comes after this one is of the next day."""
        if self.is_next_day:
            return time < NOON
        return self.time is not None and self.time >= NOON and time < DAWN


def night_time(typed: dt.time | None, before: NightTime, was: NightTime) -> NightTime:
    """When a game was played, by its typed time, the game before it and what it was saved with.

    Without a time it gets that of the game before it, since it would else be rated first.
    """
    if typed is None:
        return before
    if typed == was.time or typed < DAWN:
        return NightTime(typed, before.leads_past_midnight(typed) or was.leads_past_midnight(typed))
    return NightTime(typed, before.leads_past_midnight(typed))
