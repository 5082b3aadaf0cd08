"""From where players stand to a ranked list, and how one list differs from another."""

import datetime as dt
from calendar import monthrange
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ratings.engine.arithmetic import month_number
from ratings.engine.replay import ReplayRow


@dataclass(frozen=True)
class ListingRule:
    """Who is listed on a day. By default, everyone with a rating."""

    day: dt.date
    least_games: int = 0
    idle_months: int | None = None
    unlisted: frozenset[int] = frozenset()

    @property
    def active_since(self) -> dt.date:
        if self.idle_months is None:
            return dt.date.min
        year, month = divmod(max(month_number(self.day) - self.idle_months, 12), 12)
        return dt.date(year, month + 1, min(self.day.day, monthrange(year, month + 1)[1]))


class Listed(NamedTuple):
    rank: int
    player: int
    rating: float
    games: int | None


def make_list(latest: Iterable[ReplayRow], listing: ListingRule) -> list[Listed]:
    """The ranked list of those who meet a listing rule.

    Someone who has only a set rating counts as active on its day.
    """
    since = listing.active_since
    listed = []
    for row in latest:
        if row.after is None or row.player in listing.unlisted:
            continue
        if row.state.games >= listing.least_games and (row.played or row.day) >= since:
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
