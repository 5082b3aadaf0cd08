"""Who has gained most by playing, between two days."""

import datetime as dt
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, F, Q, Sum

from federation.models import Federation, Pool
from ratings.engine.listing import months_before, rank
from ratings.engine.replay import ReplayRow
from ratings.lists.columns import BY_NAME, ListContext, sources_for
from ratings.lists.lines import ListLine
from ratings.lists.listing import list_after, listing_of
from ratings.lists.replayed import MemoryLines, make_lines
from ratings.models import HistoryRow, SetRating, established_games, traits_of
from ratings.previews.projection import Ends, Replayed
from ratings.queries.exports import STORED_DECIMALS
from ratings.runs.recent_games import count_games
from ratings.runs.store import rows_before

USUAL_LEAST_GAMES = 10
_DAY = dt.timedelta(days=1)


class Period(NamedTuple):
    """Both days are included."""

    first_day: dt.date
    last_day: dt.date

    @property
    def is_empty(self) -> bool:
        return self.first_day > self.last_day


class Gain(NamedTuple):
    place: int
    line: ListLine
    """Who they are."""
    before: float | None
    after: float
    gain: float
    games: int
    was_set: bool
    """Whether their rating was set in the period, so that the gain is not after minus before."""


def period_of(pool: Pool, first_day: dt.date | None, last_day: dt.date | None) -> Period:
    """By default the year up to today. Where a month is rated at once, it has whole months."""
    step = traits_of(pool).period
    last_day = step.end(min(last_day or dt.date.max, Federation.today()))
    if not first_day:
        first_day = min(months_before(last_day + _DAY, 12), last_day)
    return Period(step.start(first_day), last_day)


def settled_games(pool: Pool) -> int:
    """The games that it takes before a period. A newcomer's rise only finds their level."""
    return pool.provisional_games or established_games(pool)


class Improvers:
    """Those who were settled before a period, gained by their games in it, and ended it listed."""

    def __init__(self, pool: Pool, period: Period, least_games: int) -> None:
        self.pool, self.period, self.least_games = pool, period, least_games
        first_day, last_day = period
        self._gains, least = self._gains_by_games(), settled_games(pool)
        self._before: dict[int, ReplayRow] = {}
        for player, row in rows_before(pool, self._gains, first_day).items():
            if row.after is not None and row.state.games >= least:
                self._before[player] = row
        self._games = count_games(pool, self._before, first_day, (first_day, last_day + _DAY))

    @cached_property
    def lines(self) -> MemoryLines:
        """The players as a list, which can be filtered as any other."""
        pool, last_day = self.pool, self.period.last_day
        active = [player for player in self._before if self._games[player] >= self.least_games]
        ends = Ends(rows_before(pool, active, last_day + _DAY), Replayed(last_day + _DAY, ()))
        day = min(last_day, Federation.today())
        listed = list_after(pool, ends, listing_of(pool, day))
        sources = {}
        for name, source in sources_for(ListContext(pool, day)).items():
            if name == "rating" or BY_NAME[name].is_personal:
                sources[name] = source
        return MemoryLines(make_lines(listed, ends.latest, sources), sources)

    def ranked(self, lines: Iterable[ListLine]) -> list[Gain]:
        """Some of the `lines`, the largest gain first. Equal gains share a place."""
        by_player = {line.player: line for line in lines}
        given = SetRating.objects.filter(pool=self.pool, day__range=self.period)
        were_set = set(given.values_list("player", flat=True))
        gains = []
        for place, player, gain, _games in rank((p, self._gains[p], None) for p in by_player):
            line, before, games = by_player[player], self._before[player].after, self._games[player]
            gains.append(Gain(place, line, before, line.rating, gain, games, player in were_set))
        return gains

    def _gains_by_games(self) -> dict[int, float]:
        """The sum of each player's changes, if that is a gain and they were rated throughout."""
        rows = HistoryRow.objects.filter(pool=self.pool, day__range=self.period)
        sums = rows.values_list("player").annotate(
            gain=Sum(F("after") - F("before"), filter=Q(section__isnull=False)),
            unrated=Count("pk", filter=Q(after=None)),
        )
        gains = {}
        for player, exact, _unrated in sums.filter(gain__gt=0, unrated=0):
            if gain := round(exact, STORED_DECIMALS):  # Without the noise of adding floats.
                gains[player] = gain
        return gains
