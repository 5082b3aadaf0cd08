"""When a game was played, by the federation's clock."""

import datetime as dt
from functools import cache, lru_cache

from tournaments.formats.dates import Dates, read_time
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _

_LAST_EPOCH = 1904
"""A spreadsheet puts a bare time on the day that it counts from."""
_SECONDS_IN_A_DAY = 86_400


class Moments:
    """Reads the dates and times of one file."""

    def __init__(self, dates: Dates, zone: dt.tzinfo, usual_day: dt.date | None = None) -> None:
        """`usual_day` is that of a time with an offset and no date."""
        self._dates, self._zone, self._usual_day = dates, zone, usual_day
        self._read_time = lru_cache(maxsize=_SECONDS_IN_A_DAY)(read_time)
        self._shared = cache(lambda day_or_time: day_or_time)
        """Gives equal values as one object, since a history has them many times over."""

    def day(self, text: str) -> dt.date | None:
        return self.read(text, "")[0] if text else None

    def read(self, date: str, clock: str) -> tuple[dt.date | None, dt.time | None]:
        """The day and the time in a date and a time of day, either of which can hold both."""
        day, time = self._dates.read_with_offset(date) if date else (None, None)
        if clock:
            day, stated = self._with_clock(day, clock)
            time = _agreed(time, stated)
        if not time or not time.tzinfo:
            return day, time
        if day := day or self._usual_day:
            local = dt.datetime.combine(day, time).astimezone(self._zone)
            return self._shared(local.date()), self._shared(local.time().replace(fold=0))
        return None, None

    def _with_clock(self, day: dt.date | None, clock: str) -> tuple[dt.date | None, dt.time | None]:
        try:
            return day, self._read_time(clock)
        except Unreadable as not_a_time:
            try:
                own_day, time = self._dates.read_with_offset(clock)
            except Unreadable as not_a_date:
                raise (not_a_date if not_a_date.option else not_a_time) from None
        # An offset goes with its own day, which need not be the one in the date's column.
        if own_day.year > _LAST_EPOCH and (not day or (time and time.tzinfo)):
            return own_day, time
        return day, time


def _agreed(in_date: dt.time | None, stated: dt.time | None) -> dt.time | None:
    """The time of a row that may give it twice. Midnight in a date is no time."""
    if not in_date or not stated:
        return stated or in_date
    plain = in_date.replace(tzinfo=None)
    if plain == stated.replace(tzinfo=None):
        return stated if stated.tzinfo else in_date
    if plain != dt.time.min:
        message = _("The date has the time %(one)s, but the time column says %(other)s.")
        raise Unreadable(message, one=str(in_date), other=str(stated))
    return stated
