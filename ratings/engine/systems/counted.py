"""What the systems share whose whole state is a rating and a game count."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import divide, expectation
from ratings.engine.history import RatedGame, RatedSection, SetRating
from ratings.engine.protocol import Setting, setting
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

START = Setting(
    _("Start rating"), _("For a player with no set or starting rating."), least=1, most=10_000
)


class CountedState(NamedTuple):
    rating: int
    """In the system's `scale`. Elo's alone can have decimals."""
    games: int


def forecast_of(chance: float, game: RatedGame) -> list[tuple[float, float]]:
    """Both seats' forecasts, from the share of the point that the first one expects."""
    return [(chance, game.points[0] / POINT), (1 - chance, game.points[1] / POINT)]


@dataclass(frozen=True)
class CountedSystem:
    start: int = setting(1500, START)

    state_type: ClassVar[type[Any]] = CountedState
    scale: ClassVar[int] = 1
    """Stored units per rating point, so that all arithmetic is on whole numbers."""

    def newcomer(self) -> CountedState:
        return CountedState(self.start * self.scale, 0)

    def assign(self, state: CountedState, given: SetRating) -> CountedState:
        games = state.games if given.games is None else given.games
        return CountedState(int(given.rating * self.scale), games)

    def age(self, state: CountedState, day: dt.date) -> CountedState:
        return state

    def rating(self, state: CountedState) -> float:
        return state.rating / self.scale

    def deviation(self, state: CountedState) -> None:
        return None

    def in_turn(self, section: RatedSection) -> bool:
        return False

    def forecast(
        self, states: Sequence[CountedState], game: RatedGame
    ) -> Sequence[tuple[float, float]]:
        difference = divide(states[0].rating - states[1].rating, self.scale)
        return forecast_of(expectation(difference) / 100, game)
