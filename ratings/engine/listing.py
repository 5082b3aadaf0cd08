"""From where players stand to a ranked list, and how one list differs from another."""

import datetime as dt
from calendar import monthrange
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ratings.engine.arithmetic import month_number
from ratings.engine.history import RatedSection
from ratings.engine.replay import ReplayRow


def months_before(day: dt.date, months: int) -> dt.date:
    """The same day so many months earlier, or the last of that month if it is shorter."""
    year, month = divmod(max(month_number(day) - months, 12), 12)
    return dt.date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


class Lack(StrEnum):
    """What keeps a rated player off a list."""

    GAMES = "games"
    ACTIVITY = "activity"
    RECENT_GAMES = "recent_games"
    GUEST = "guest"
    MEMBERSHIP = "membership"


@dataclass(frozen=True)
class ListingRule:
    """Who is listed on a day. By default, everyone with a rating."""

    day: dt.date
    least_games: int = 0
    idle_months: int | None = None
    unlisted: frozenset[int] = frozenset()
    recent_games: int = 0
    recent_months: int = 0
    members: frozenset[int] | None = None
    """If only they are listed."""

    @cached_property
    def active_since(self) -> dt.date:
        if self.idle_months is None:
            return dt.date.min
        return months_before(self.day, self.idle_months)

    @property
    def recent_since(self) -> dt.date:
        return months_before(self.day, self.recent_months)

    def lacks(self, row: ReplayRow, recent_games: int) -> list[Lack]:
        """Why a player is not listed. Someone with only a set rating is active on its day."""
        lacks = []
        if row.state.games < self.least_games:
            lacks.append(Lack.GAMES)
        if (row.played or row.day) < self.active_since:
            lacks.append(Lack.ACTIVITY)
        if recent_games < self.recent_games:
            lacks.append(Lack.RECENT_GAMES)
        if row.player in self.unlisted:
            lacks.append(Lack.GUEST)
        if self.members is not None and row.player not in self.members:
            lacks.append(Lack.MEMBERSHIP)
        return lacks


class Listed(NamedTuple):
    rank: int
    player: int
    rating: float
    games: int | None


def games_since(sections: Iterable[RatedSection], listing: ListingRule) -> Counter[int]:
    """Each player's recent games, if the rule asks for any.

    They are those that were played, whatever the system adds to its own count.
    """
    counts: Counter[int] = Counter()
    if listing.recent_games:
        since = listing.recent_since
        for section in sections:
            if section.last_day >= since:
                for game in section.games:
                    counts.update(game.players)
    return counts


def make_list(
    latest: Iterable[ReplayRow], listing: ListingRule, recent: Mapping[int, int]
) -> list[Listed]:
    """The ranked list of those who meet a listing rule. `recent` has their recent games."""
    listed = []
    for row in latest:
        if row.after is not None and not listing.lacks(row, recent.get(row.player, 0)):
            listed.append((row.player, row.after, row.state.games))
    return rank(listed)


def rank(players: Iterable[tuple[int, float, int | None]]) -> list[Listed]:
    """Sort players by rating, and rank them. Equal ratings share a rank: 1, 2, 2, 4."""
    listed: list[Listed] = []
    for line, (player, rating, games) in enumerate(sorted(players, key=lambda p: -p[1]), 1):
        tied = listed and listed[-1].rating == rating
        listed.append(Listed(listed[-1].rank if tied else line, player, rating, games))
    return listed


class Shift(NamedTuple):
    player: int
    before: float | None
    after: float | None

    @property
    def change(self) -> float:
        return (self.after or 0) - (self.before or 0)


class Crossing(NamedTuple):
    threshold: str
    upward: bool
    shift: Shift


@dataclass(frozen=True)
class Effect:
    moved: list[Shift]
    """The largest first."""
    entered: list[Shift]
    left: list[Shift]
    crossings: list[Crossing]


def effect(
    before: Mapping[int, float], after: Mapping[int, float], thresholds: Sequence[tuple[str, float]]
) -> Effect:
    """How one list differs from another: who moved, entered, left or crossed a threshold.

    Someone who enters at or above a threshold crosses it; someone who leaves does not.
    """
    shifts = [
        Shift(player, before.get(player), after.get(player)) for player in {**after, **before}
    ]
    moved = [s for s in shifts if s.before is not None and s.after not in (None, s.before)]
    crossings = []
    for name, level in thresholds:
        for shift in shifts:
            was_above = (shift.before or 0) >= level
            if shift.after is not None and (shift.after >= level) != was_above:
                crossings.append(Crossing(name, not was_above, shift))
    return Effect(
        moved=sorted(moved, key=lambda shift: -abs(shift.change)),
        entered=[shift for shift in shifts if shift.before is None],
        left=[shift for shift in shifts if shift.after is None],
        crossings=crossings,
    )
