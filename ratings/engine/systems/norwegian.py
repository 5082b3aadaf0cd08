"""The Norwegian system, which rates by spread, as the Collins Coalition runs it."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor, sqrt
from statistics import NormalDist
from typing import Any, ClassVar, NamedTuple

from ratings.engine.history import RatedGame, RatedSection, SetRating
from ratings.engine.protocol import BadSettings, Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, forecast_of
from tournaments.formats.problems import gettext_noop as _

DAMPED_GAMES, VETERAN_GAMES = 200, 1000
MOST_PASSES = 50
LEAST_DEVIATION = 0.01
"""One that was rounded to 0 would give a rating an infinite weight."""


class Strength(NamedTuple):
    rating: int
    """0 for a newcomer."""
    deviation: float
    games: int
    day: int | None
    """The ordinal of the day from which the deviation grows."""
    idle: int = 0
    """The days since then, once the state is aged. A stored state has none."""


class Line(NamedTuple):
    """A rated game, as one of its players had it."""

    opponent: int
    rating: float
    deviation: float
    spread: int
    performance: float
    weight: float
    """Its share of the estimate. The player's own rating has the rest."""
    pull: float
    """How far it moves the estimate."""


@dataclass(frozen=True)
class Working:
    before: Strength
    after: Strength
    rating: float
    """What the games moved: the rating before or, for a newcomer, that of the last pass."""
    deviation: float
    """Grown by the idle days."""
    beta: float
    lines: list[Line]
    unplayed: int
    factor: float
    is_at_floor: bool
    passes: int
    """For a newcomer, how many it took."""
    from_field: bool
    """Whether a newcomer was rated from the field's mean, for having met many newcomers."""

    @property
    def change(self) -> int:
        return self.after.rating - self.before.rating if self.before.rating else 0

    @property
    def has_grown(self) -> bool:
        return self.deviation > self.before.deviation

    @property
    def pull(self) -> float:
        return round(sum(line.pull for line in self.lines), 2)

    @property
    def damping(self) -> float:
        return round(self.pull * (self.factor - 1), 2)

    @property
    def rest(self) -> float:
        """What rounding, or the floor, adds."""
        return round(self.after.rating - round(self.rating, 2) - self.pull - self.damping, 2)


def is_forfeit(game: RatedGame) -> bool:
    return 0 in game.scores


def damping_factor(rating: float, games: int) -> float:
    if games < DAMPED_GAMES:
        return 1
    if games > VETERAN_GAMES:
        return 0.5
    by_rating = 0.5 if rating > 2000 else 0.75 if rating > 1800 else 1
    return min(by_rating, 1 - games / 1800)


class _Field:
    """A section's players while it is rated. Only the newcomers' ratings move in it."""

    def __init__(
        self, system: "Norwegian", states: Mapping[int, Strength], section: RatedSection
    ) -> None:
        self.system, self.states, self.day = system, states, section.day.toordinal()
        self.ratings: dict[int, float] = {p: s.rating or system.start for p, s in states.items()}
        self.deviations = {player: system.grown(state) for player, state in states.items()}
        self.doubts = {p: system.luck + each**2 for p, each in self.deviations.items()}
        self.unplayed = Counter(dict(section.unplayed))
        self.met: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for game in section.games:
            (one, other), (own, against) = game.players, game.scores
            if is_forfeit(game):
                self.unplayed.update(game.players)
            else:
                self.met[one].append((other, own - against))
                self.met[other].append((one, against - own))
        self.newcomers = [p for p in dict.fromkeys(section.players()) if not states[p].rating]

    def games(self, player: int) -> int:
        return self.states[player].games + len(self.met[player]) + self.unplayed[player]

    def estimate(self, player: int) -> tuple[float, float]:
        """The unrounded rating that a player's games give, and its variance."""
        rating, beta = self.ratings[player], self.system.beta
        certainty = weighed = 0.0
        for opponent, spread in self.met[player]:
            certainty += 1 / self.doubts[opponent]
            weighed += (self.ratings[opponent] + beta * spread) / self.doubts[opponent]
        own = self.deviations[player] ** 2
        variance = 1 / (1 / own + certainty)
        best = variance * (rating / own + weighed)
        return rating + damping_factor(rating, self.games(player)) * (best - rating), variance

    def whole(self, rating: float) -> int:
        return max(self.system.floor, floor(rating + 0.5))

    def rated(self, player: int) -> Strength:
        rating, variance = self.estimate(player)
        deviation = self.deviations[player]
        if self.states[player].rating:
            deviation = max(LEAST_DEVIATION, round(sqrt(variance), 2))
        return Strength(self.whole(rating), deviation, self.games(player), self.day)

    def settle_newcomers(self, working: dict[int, Any] | None) -> dict[int, Strength]:
        """Rate the newcomers over and over, each from the others' latest, until none moves."""
        mean = sum([state.rating for state in self.states.values()]) / len(self.states)
        mean = self.system.start if mean < self.system.floor else mean
        from_field = set(filter(self._has_met_many_newcomers, self.newcomers))
        after: dict[int, Strength] = {}
        for passes in range(1, MOST_PASSES + 1):
            has_moved = False
            for player in self.newcomers:
                if player in from_field:
                    self.ratings[player] = mean
                after[player] = new = self.rated(player)
                if working is not None:
                    working[player] = self.working(player, new, passes, player in from_field)
                has_moved |= new.rating != self.ratings[player]
                self.ratings[player] = new.rating
            if not has_moved:
                break
        return after

    def _has_met_many_newcomers(self, player: int) -> bool:
        met = self.met[player]
        new = sum(not self.states[opponent].rating for opponent, _spread in met)
        return new > 0 and new * 100 >= len(met) * 40

    def working(
        self, player: int, after: Strength, passes: int = 0, from_field: bool = False
    ) -> Working:
        own, (exact, variance) = self.ratings[player], self.estimate(player)
        lines = []
        for opponent, spread in self.met[player]:
            rating, weight = self.ratings[opponent], variance / self.doubts[opponent]
            performance = rating + self.system.beta * spread
            pull = round(weight * (performance - own), 2)
            deviation = self.deviations[opponent]
            lines.append(Line(opponent, rating, deviation, spread, performance, weight, pull))
        return Working(
            before=self.states[player],
            after=after,
            rating=own,
            deviation=self.deviations[player],
            beta=self.system.beta,
            lines=lines,
            unplayed=self.unplayed[player],
            factor=damping_factor(own, after.games),
            is_at_floor=after.rating > exact + 0.5,
            passes=passes,
            from_field=from_field,
        )


@dataclass(frozen=True)
class Norwegian:
    start: int = setting(1500, START)
    beta: float = setting(
        5.0,
        Setting(_("Beta"), _("Rating points for each point of spread."), least=0.01, most=1000),
    )
    tau: float = setting(
        90.0,
        Setting(_("Tau"), _("How much one game's spread varies by luck."), least=0.01, most=10_000),
    )
    growth: float = setting(
        10.0,
        Setting(_("Growth"), _("How fast the deviation grows between events."), least=0, most=100),
    )
    largest_deviation: float = setting(
        150.0,
        Setting(
            _("Largest deviation"), _("How uncertain a newcomer's rating is."), least=10, most=350
        ),
    )
    floor: int = setting(
        300, Setting(_("Floor"), _("No game takes a rating below it."), least=1, most=10_000)
    )

    traits: ClassVar[Traits] = Traits(
        _("Norwegian"),
        established_games=50,
        needs_scores=True,
        counts_unplayed=True,
        has_deviation=True,
    )
    state_type: ClassVar[type[Any]] = Strength
    decimals: ClassVar[int] = 0

    def __post_init__(self) -> None:
        if self.start < self.floor:
            raise BadSettings(_("The start rating cannot be under the floor."))

    @property
    def luck(self) -> float:
        """The variance of what one game says about a rating."""
        return (self.beta * self.tau) ** 2

    def grown(self, state: Strength) -> float:
        return min(self.largest_deviation, sqrt(state.deviation**2 + self.growth**2 * state.idle))

    def newcomer(self) -> Strength:
        return Strength(0, float(self.largest_deviation), 0, None)

    def assign(self, state: Strength, given: SetRating) -> Strength:
        games = state.games if given.games is None else given.games
        day = given.day.toordinal() if given.deviation else state.day
        return Strength(int(given.rating), given.deviation or state.deviation, games, day)

    def age(self, state: Strength, day: dt.date) -> Strength:
        return state._replace(idle=max(0, day.toordinal() - state.day)) if state.day else state

    def rating(self, state: Strength) -> float | None:
        return float(state.rating) or None

    def deviation(self, state: Strength) -> float:
        return state.deviation

    def in_turn(self, section: RatedSection) -> bool:
        return False

    def forecast(
        self, states: Sequence[Strength], game: RatedGame
    ) -> Sequence[tuple[float, float]]:
        if is_forfeit(game):
            return []
        first, second = (state.rating or self.start for state in states)
        doubt = sqrt(self.luck + sum(self.grown(state) ** 2 for state in states))
        return forecast_of(NormalDist().cdf((first - second) / doubt), game)

    def rate(
        self, states: Mapping[int, Strength], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, Strength]:
        [section] = step.sections
        field = _Field(self, states, section)
        after = field.settle_newcomers(working)
        for player, state in states.items():
            if state.rating:
                after[player] = field.rated(player)
                if working is not None:
                    working[player] = field.working(player, after[player])
        return after
