"""What the systems share whose whole state is a rating and a game count."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import divide, expectation
from ratings.engine.history import Game
from ratings.engine.protocol import Period, Setting, setting
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

START = Setting(_("Start rating"), _("For a player with no set rating."), least=1, most=10_000)
POINTS_DEVIATION = 0.45
"""About how far a game's points lie from their expectation."""


class Standing(NamedTuple):
    rating: int
    """In the system's `scale`."""
    games: int


@dataclass(frozen=True)
class CountedSystem:
    start: int = setting(1500, START)

    period: ClassVar[Period] = Period.SECTION
    state_type: ClassVar[type[Any]] = Standing
    needs_scores: ClassVar[bool] = False
    most_seats: ClassVar[int] = 2
    rates_abandoned: ClassVar[bool] = False
    scale: ClassVar[int] = 1
    """Stored units per rating point, so that all arithmetic is on whole numbers."""

    def newcomer(self) -> Standing:
        return Standing(self.start * self.scale, 0)

    def assign(self, state: Standing, rating: Decimal, games: int | None) -> Standing:
        return Standing(int(rating * self.scale), state.games if games is None else games)

    def age(self, state: Standing, day: dt.date) -> Standing:
        return state

    def rating(self, state: Standing) -> float:
        return state.rating / self.scale

    def surprises(self, states: Sequence[Standing], game: Game) -> Sequence[float]:
        expected = expectation(divide(states[0].rating - states[1].rating, self.scale))
        surprise = (game.points[0] / POINT - expected / 100) / POINTS_DEVIATION
        return surprise, -surprise
