"""A replay that stops on the way, so that set ratings can be decided from where players stand."""

import datetime as dt
from bisect import bisect_left, bisect_right, insort
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from ratings.engine.history import History, SetRating
from ratings.engine.replay import ReplayRow, replay
from ratings.engine.systems import SYSTEMS

_day = attrgetter("day")


class Walk:
    """A replay that goes forward one stop at a time.

    The days that it is asked about must not go back.
    """

    def __init__(self, history: History, earlier: Mapping[int, ReplayRow]) -> None:
        self._history, self._period = history, SYSTEMS[history.system].traits.period
        self._sections = list(history.sections)
        self._set_ratings = sorted(history.set_ratings, key=_day)
        self._settled = dict(earlier)

    def until(self, day: dt.date) -> Mapping[int, ReplayRow]:
        """Everyone's last row at the end of a day. Its own period stays open to set ratings."""
        sections, given, start = self._sections, self._set_ratings, self._period.start(day)
        past, past_given = (bisect_left(each, start, key=_day) for each in (sections, given))
        self._settled |= self._replay(past, past_given)
        del sections[:past], given[:past_given]
        open_rows = self._replay(*(bisect_right(each, day, key=_day) for each in (sections, given)))
        return ChainMap(open_rows, self._settled)

    def add(self, given: SetRating) -> None:
        insort(self._set_ratings, given, key=_day)

    def _replay(self, sections: int, set_ratings: int) -> dict[int, ReplayRow]:
        part = replace(
            self._history,
            sections=self._sections[:sections],
            set_ratings=self._set_ratings[:set_ratings],
        )
        return {row.player: row for row in replay(part, self._settled)}
