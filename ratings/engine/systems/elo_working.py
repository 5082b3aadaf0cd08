"""An Elo change as a player is shown it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from ratings.engine.arithmetic import divide, figure
from ratings.engine.systems.elo_curves import WIN
from tournaments.formats.records import POINT


def _share(parts: int) -> Decimal:
    """Points to six decimals: enough to multiply by K and arrive at the change."""
    return Decimal(divide(parts * 10**6, WIN)).scaleb(-6)


class Opponent(NamedTuple):
    """One game. It counts as played against the rating `total / divisor`, in hundredths."""

    player: int
    twelfths: int
    total: int
    divisor: int
    parts_expected: int

    @property
    def rating(self) -> Decimal:
        return figure(self.total, 100 * self.divisor)

    @property
    def points(self) -> Decimal:
        return figure(self.twelfths, POINT)

    @property
    def expected(self) -> Decimal:
        return _share(self.parts_expected)


@dataclass(frozen=True)
class Line:
    """One rounded change: for a game, or for a whole tournament."""

    rating: Decimal
    earlier_games: int
    k: Decimal
    opponents: list[Opponent]
    differences: list[Decimal]
    """From each opponent's rating, as the curve takes them."""
    rounded: Decimal
    change: Decimal

    @property
    def games(self) -> list[tuple[Opponent, Decimal]]:
        return list(zip(self.opponents, self.differences, strict=True))

    @property
    def against(self) -> Decimal:
        return self.opponents[0].rating

    @property
    def points(self) -> Decimal:
        return figure(sum(each.twelfths for each in self.opponents), POINT)

    @property
    def expected(self) -> Decimal:
        return _share(sum(each.parts_expected for each in self.opponents))

    @property
    def exact(self) -> Decimal:
        surplus = sum(each.twelfths * WIN // POINT - each.parts_expected for each in self.opponents)
        return figure(int(self.k * 100) * surplus, 100 * WIN)

    @property
    def rounding(self) -> Decimal:
        return self.rounded - self.exact

    @property
    def spared(self) -> Decimal:
        """The part of a loss that the floor stopped."""
        return self.change - self.rounded


@dataclass(frozen=True)
class Working:
    system: Any
    """The rules of that day."""
    method: str
    """As the setting `tournaments`, but always "games" for a match."""
    participants: int
    lines: list[Line]

    @property
    def change(self) -> Decimal:
        return sum((line.change for line in self.lines), Decimal())

    @property
    def places(self) -> int:
        """The decimals of an expectation."""
        return 2 if self.system.curve == "table" else 6
