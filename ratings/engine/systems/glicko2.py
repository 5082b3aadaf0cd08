"""Glicko-2, after Glickman's description of 2022. A rating period is a calendar month."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log, pi, sqrt
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import month_number
from ratings.engine.history import RatedGame, RatedSection, SetRating
from ratings.engine.protocol import Meeting, Period, Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, forecast_of
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

SCALE = 173.7178
WIDEST = 350.0
TOLERANCE = 1e-6
LARGEST_LEAD = 30.0
"""In units of `SCALE`. Past it a float rounds the expectation to 1, and the variance is lost."""


class Estimate(NamedTuple):
    rating: float
    deviation: float
    volatility: float
    games: int
    month: int | None
    """The first month that is not accounted for. None before the first game."""


class Line(NamedTuple):
    opponent: int
    rating: float
    deviation: float
    weight: float
    expected: float
    points: float
    change: float


@dataclass(frozen=True)
class Working:
    before: Estimate
    after: Estimate
    lines: list[Line]
    replaced_games: int

    @property
    def change(self) -> float:
        return round(self.after.rating, 4) - round(self.before.rating, 4)

    @property
    def total(self) -> float:
        return round(sum(line.change for line in self.lines), 4)

    @property
    def factor(self) -> float:
        """What a game's weighted surplus is multiplied by."""
        return self.after.deviation**2 / SCALE


def weight(deviation: float) -> float:
    return 1 / sqrt(1 + 3 * (deviation / SCALE / pi) ** 2)


def chance(lead: float, deviation: float) -> float:
    exponent = weight(deviation) * lead / SCALE
    return 1 / (1 + exp(-max(-LARGEST_LEAD, min(LARGEST_LEAD, exponent))))


def new_volatility(state: Estimate, variance: float, improvement: float, tau: float) -> float:
    """The root of Glickman's f, by the Illinois method."""
    spread, start = (state.deviation / SCALE) ** 2 + variance, log(state.volatility**2)

    def f(x: float) -> float:
        pull = exp(x) * (improvement**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2)
        return pull - (x - start) / tau**2

    a = start
    if improvement**2 > spread:
        b = log(improvement**2 - spread)
    else:
        b = start - tau
        while f(b) < 0:
            b -= tau
    f_a, f_b = f(a), f(b)
    while abs(b - a) > TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return exp(a / 2)


def _terms(
    state: Estimate, met: list[Meeting], step: Step, states: Mapping[int, Estimate]
) -> list[tuple[float, float, float]]:
    """Each game's weight, expectation and points."""
    opponents = (step.state_in(each.section, each.opponent, states) for each in met)
    return [
        (
            weight(other.deviation),
            chance(state.rating - other.rating, other.deviation),
            each.points / POINT,
        )
        for each, other in zip(met, opponents, strict=True)
    ]


@dataclass(frozen=True)
class Glicko2:
    start: int = setting(1500, START)
    start_deviation: float = setting(
        WIDEST,
        Setting(
            _("Start deviation"), _("How uncertain a newcomer's rating is."), least=10, most=WIDEST
        ),
    )
    volatility: float = setting(
        0.06,
        Setting(_("Start volatility"), _("How much form varies in a month."), least=0.001, most=1),
    )
    tau: float = setting(
        0.5, Setting(_("Tau"), _("How quickly the volatility may change."), least=0.05, most=2)
    )

    traits: ClassVar[Traits] = Traits(
        _("Glicko-2"), established_games=30, period=Period.MONTH, has_deviation=True
    )
    state_type: ClassVar[type[Any]] = Estimate
    decimals: ClassVar[int] = 4
    floor: ClassVar[None] = None

    def newcomer(self) -> Estimate:
        return Estimate(float(self.start), self.start_deviation, self.volatility, 0, None)

    def assign(self, state: Estimate, given: SetRating) -> Estimate:
        return state._replace(
            rating=float(given.rating),
            deviation=given.deviation or state.deviation,
            games=state.games if given.games is None else given.games,
        )

    def age(self, state: Estimate, day: dt.date) -> Estimate:
        month = month_number(day)
        if state.month is None or state.month >= month:
            return state
        drift = (month - state.month) * (state.volatility * SCALE) ** 2
        return state._replace(deviation=min(sqrt(state.deviation**2 + drift), WIDEST), month=month)

    def rating(self, state: Estimate) -> float:
        return round(state.rating, self.decimals)

    def deviation(self, state: Estimate) -> float:
        return state.deviation

    def in_turn(self, section: RatedSection) -> bool:
        return False

    def forecast(
        self, states: Sequence[Estimate], game: RatedGame
    ) -> Sequence[tuple[float, float]]:
        first, second = states
        both = sqrt(first.deviation**2 + second.deviation**2)
        return forecast_of(chance(first.rating - second.rating, both), game)

    def rate(
        self, states: Mapping[int, Estimate], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, Estimate]:
        after = {}
        for player, met in step.meetings().items():
            state, rated = states[player], step.since_set(player, met)
            if replaced := met[: len(met) - len(rated)]:
                # A set rating replaces what earlier games gave, but not the certainty they brought.
                then = step.state_in(replaced[0].section, player, states)
                settled = self._updated(then, _terms(then, replaced, step, states))
                state = state._replace(deviation=settled.deviation, volatility=settled.volatility)
            terms = _terms(state, rated, step, states)
            new = self._updated(state, terms) if terms else state
            games = state.games + len(step.since_set(player, met, count=True))
            after[player] = new._replace(games=games, month=month_number(step.day) + 1)
            if working is not None:
                working[player] = shown = Working(state, after[player], [], len(met) - len(rated))
                for each, (g, expected, points) in zip(rated, terms, strict=True):
                    rating, deviation, *_rest = step.state_in(each.section, each.opponent, states)
                    change = round(shown.factor * g * (points - expected), 4)
                    line = Line(each.opponent, rating, deviation, g, expected, points, change)
                    shown.lines.append(line)
        return after

    def _updated(self, state: Estimate, terms: list[tuple[float, float, float]]) -> Estimate:
        variance = 1 / sum([g * g * expected * (1 - expected) for g, expected, _points in terms])
        surplus = sum([g * (points - expected) for g, expected, points in terms])
        volatility = new_volatility(state, variance, variance * surplus, self.tau)
        prior = (state.deviation / SCALE) ** 2 + volatility**2
        deviation = min(SCALE / sqrt(1 / prior + 1 / variance), WIDEST)
        rating = state.rating + deviation**2 / SCALE * surplus
        return state._replace(rating=rating, deviation=deviation, volatility=volatility)
