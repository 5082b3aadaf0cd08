"""FIDE's standard ratings: the regulations of March 2024, as amended in October 2025."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import divide, expectation, figure, month_number
from ratings.engine.history import RatedGame, RatedSection, SetRating
from ratings.engine.protocol import Meeting, Period, Step, Traits
from ratings.engine.systems.counted import forecast_of
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

FLOOR = 1400
CAP = 400
UNCAPPED_RATING, UNCAPPED_SINCE = 2650, dt.date(2025, 10, 1)
NOVICE_GAMES = 30
MOST_K_TIMES_GAMES = 700
FIRST_RATING_GAMES, FIRST_RATING_MONTHS, HIGHEST_FIRST_RATING = 5, 26, 2200
IMAGINED_OPPONENT = 1800
REMEMBERED_DAYS = 3 * 366
"""How far back a state keeps its lists, for tournaments that began under an earlier one."""

# fmt: off
DP = (
      0,   7,  14,  21,  29,  36,  43,  50,  57,  65,
     72,  80,  87,  95, 102, 110, 117, 125, 133, 141,
    149, 158, 166, 175, 184, 193, 202, 211, 220, 230,
    240, 251, 262, 273, 284, 296, 309, 322, 336, 351,
    366, 383, 401, 422, 444, 470, 501, 538, 589, 677, 800,
)
"""The rating difference that a share of 0.50, 0.51 … 1.00 of the points stands for."""
# fmt: on


class Record(NamedTuple):
    games: int
    lists: list[list[int]]
    """The ordinal of each day from which a rating was in force, and that rating: 0 for unrated."""
    peak: int
    """The highest rating on lists that are no longer remembered."""
    pending: list[list[int]] | None
    """Towards a first rating, per tournament: month, games, opponents' ratings, twelfths won.

    None until the first such tournament."""

    @property
    def rating(self) -> int:
        return self.lists[-1][1] if self.lists else 0

    def rating_on(self, day: dt.date) -> int:
        ordinal = day.toordinal()
        return next((rating for since, rating in reversed(self.lists) if since <= ordinal), 0)

    def listed(self, after: dt.date, rating: int) -> "Record":
        """The record with a rating in force from the next day.

        That replaces any rating that was to come later.
        """
        since = after.toordinal() + 1
        lists, peak = [each for each in self.lists if each[0] < since], self.peak
        while len(lists) > 1 and lists[1][0] < since - REMEMBERED_DAYS:
            peak = max(peak, lists.pop(0)[1])
        lists.append([since, rating if rating >= FLOOR else 0])
        return Record(self.games, lists, peak, None)


class Line(NamedTuple):
    section: int
    opponent: int
    own: int
    rating: int
    """The opponent's."""
    difference: int
    expected: Decimal
    points: Decimal


class FirstRating(NamedTuple):
    games: int
    points: Decimal
    mean: Decimal
    share: Decimal
    dp: int
    rating: int
    """Before the floor and the ceiling."""


@dataclass
class Working:
    lines: list[Line] = field(default_factory=list)
    unrated_games: int = 0
    """Games that do not count: against unrated players, or replaced by a set rating."""
    k: int = 0
    k_reason: str = ""
    """One of "master", "rising" and "usual". The second does not tell a junior from a novice."""
    k_is_cut: bool = False
    exact: Decimal = Decimal()
    change: int = 0
    fell_below: bool = False
    was_unrated: bool = False
    dropped_first: bool = False
    pending_games: int = 0
    first: FirstRating | None = None

    @property
    def rounding(self) -> Decimal:
        return self.change - self.exact

    @property
    def by_section(self) -> list[tuple[int, list[Line], Decimal]]:
        """Each tournament's games, and its share of the change."""
        sections = []
        for id, group in groupby(self.lines, lambda line: line.section):
            lines = list(group)
            surplus = sum((line.points - line.expected for line in lines), Decimal())
            sections.append((id, lines, self.k * surplus))
        return sections


def counted_difference(own: int, other: int, first_day: dt.date) -> int:
    if own >= UNCAPPED_RATING and first_day >= UNCAPPED_SINCE:
        return own - other
    return max(-CAP, min(CAP, own - other))


def k_factor(state: Record, is_junior: bool) -> tuple[int, str]:
    peak = max(state.peak, *(rating for _since, rating in state.lists))
    if peak >= 2400:
        return 10, "master"
    if (is_junior and peak < 2300) or state.games < NOVICE_GAMES:
        return 40, "rising"
    return 20, "usual"


def first_rating(games: int, opponents: int, points: int) -> FirstRating:
    """A first rating from games against rated players, with two imagined draws added."""
    count, total = games + 2, opponents + 2 * IMAGINED_OPPONENT
    share = divide((points + POINT) * 100, count * POINT)
    dp = DP[share - 50] if share >= 50 else -DP[50 - share]
    rating = divide(total + dp * count, count)
    mean = figure(total, count)
    return FirstRating(games, figure(points, POINT), mean, figure(share, 100), dp, rating)


@dataclass(frozen=True)
class Fide:
    traits: ClassVar[Traits] = Traits(
        _("FIDE"),
        established_games=NOVICE_GAMES,
        period=Period.MONTH,
        uses_age=True,
        needs_set_ratings=True,
    )
    state_type: ClassVar[type[Any]] = Record
    decimals: ClassVar[int] = 0
    floor: ClassVar[int] = FLOOR

    def newcomer(self) -> Record:
        return Record(0, [], 0, None)

    def assign(self, state: Record, given: SetRating) -> Record:
        games = state.games if given.games is None else given.games
        return state.listed(given.day, int(given.rating))._replace(games=games)

    def age(self, state: Record, day: dt.date) -> Record:
        return state

    def rating(self, state: Record) -> float | None:
        return float(state.rating) or None

    def deviation(self, state: Record) -> None:
        return None

    def in_turn(self, section: RatedSection) -> bool:
        return False

    def forecast(self, states: Sequence[Record], game: RatedGame) -> Sequence[tuple[float, float]]:
        first, second = (state.rating for state in states)
        if not first or not second:
            return []
        return forecast_of(expectation(counted_difference(first, second, dt.date.min)) / 100, game)

    def rate(
        self, states: Mapping[int, Record], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, Record]:
        after = {}
        for player, everything in step.meetings().items():
            state = states[player]
            met = [
                each for each in everything if _counts(state, states[each.opponent], each.section)
            ]
            rated = kept = step.since_set(player, met)
            if state.rating:  # What ended before a starting rating is neither rated nor counted.
                rated = [each for each in kept if state.rating_on(each.section.last_day)]
            shown = Working(unrated_games=len(everything) - len(rated))
            against = [
                (each, states[each.opponent].rating_on(each.section.first_day)) for each in rated
            ]
            if state.rating:
                is_junior = any(player in each.section.juniors for each in everything)
                new = _change(state, against, step.day, is_junior, shown, working is not None)
                counted = len(step.since_set(player, met, count=True)) - (len(kept) - len(rated))
                after[player] = new._replace(games=state.games + counted)
            else:
                after[player] = _towards_first_rating(state, against, step.day, shown)
            if working is not None:
                working[player] = shown
        return after


def _counts(own: Record, opponent: Record, section: RatedSection) -> bool:
    if section.is_match and not own.rating_on(section.first_day):
        return False
    return bool(opponent.rating_on(section.first_day))


def _change(
    state: Record,
    against: list[tuple[Meeting, int]],
    day: dt.date,
    is_junior: bool,
    shown: Working,
    with_lines: bool,
) -> Record:
    if not against:
        return state
    surplus = 0
    for (section, opponent, points), other in against:
        # Someone who got their first rating while the tournament ran uses that one.
        own = state.rating_on(section.first_day) or next(
            rating
            for since, rating in state.lists
            if rating and since > section.first_day.toordinal()
        )
        difference = counted_difference(own, other, section.first_day)
        expected = expectation(difference)
        surplus += points * 100 // POINT - expected
        if with_lines:
            figures = figure(expected, 100), figure(points, POINT)
            shown.lines.append(Line(section.id, opponent, own, other, difference, *figures))
    k, shown.k_reason = k_factor(state, is_junior)
    shown.k = min(k, MOST_K_TIMES_GAMES // len(against))
    shown.k_is_cut = shown.k < k
    shown.exact, shown.change = figure(shown.k * surplus, 100), divide(shown.k * surplus, 100)
    shown.fell_below = state.rating + shown.change < FLOOR
    return state.listed(Period.MONTH.end(day), state.rating + shown.change)


def _towards_first_rating(
    state: Record, against: list[tuple[Meeting, int]], day: dt.date, shown: Working
) -> Record:
    month, pending = month_number(day), state.pending
    shown.was_unrated = True
    for _id, group in groupby(against, lambda pair: pair[0].section.id):
        games = list(group)
        points = sum(meeting.points for meeting, _rating in games)
        shown.lines += [
            Line(
                each.section.id, each.opponent, 0, rating, 0, Decimal(), figure(each.points, POINT)
            )
            for each, rating in games
        ]
        if pending is None and not points:
            pending, shown.dropped_first = [], True
        else:
            pending = [*(pending or []), [month, len(games), sum(r for _m, r in games), points]]
    if pending:
        pending = [each for each in pending if each[0] > month - FIRST_RATING_MONTHS]
    count = opponents = points = 0
    for _month, month_count, month_opponents, month_points in pending or []:
        count += month_count
        opponents += month_opponents
        points += month_points
    shown.pending_games = count
    if count >= FIRST_RATING_GAMES:
        shown.first = first_rating(count, opponents, points)
        if shown.first.rating >= FLOOR:
            rating = min(shown.first.rating, HIGHEST_FIRST_RATING)
            return state.listed(Period.MONTH.end(day), rating)._replace(games=state.games + count)
    return state._replace(pending=pending)
