"""Betapet: each game in turn, by its margin, for two to four players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import exp
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import divide
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.protocol import BadSettings, Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedState, CountedSystem
from tournaments.formats.problems import gettext_noop as _

MILLION = 1_000_000


class ScoredSeat(NamedTuple):
    player: int
    rating: int
    score: int
    counted: int


class Line(NamedTuple):
    """One game, as one of its players sees it."""

    own: ScoredSeat
    opponents: list[ScoredSeat]
    earlier_games: int
    score_share: float
    rating_share: float
    weight: float
    exact: Decimal
    limit: str
    """What overruled the formula: "abandoned", "stayed" or "floor"."""
    change: int

    @property
    def had_negatives(self) -> bool:
        return any(seat.score < 0 for seat in (self.own, *self.opponents))


@dataclass(frozen=True)
class Working:
    lines: list[Line]

    @property
    def change(self) -> int:
        return sum(line.change for line in self.lines)

    @property
    def has_large_tables(self) -> bool:
        return any(len(line.opponents) > 1 for line in self.lines)


def counted_scores(scores: Sequence[int]) -> list[int]:
    """Scores with nothing negative left: cut off at 0 or, if none is positive, raised."""
    if max(scores) > 0:
        return [max(score, 0) for score in scores]
    return [score - min(scores) for score in scores]


def shares(states: Sequence[CountedState], scores: Sequence[int]) -> list[tuple[float, float]]:
    """Each seat's share of the ratings, and of the squared scores."""
    squares = [score * score for score in counted_scores(scores)]
    all_squares, all_ratings = sum(squares), sum([state.rating for state in states])
    return [
        (state.rating / all_ratings, square / all_squares if all_squares else 1 / len(states))
        for square, state in zip(squares, states, strict=True)
    ]


@dataclass(frozen=True)
class Betapet(CountedSystem):
    start: int = setting(1000, START)
    base: float = setting(
        0.1, Setting(_("Base weight"), _("The weight of a veteran's game."), least=0, most=1)
    )
    boost: float = setting(
        0.2, Setting(_("Boost"), _("Added to the weight of a first game."), least=0, most=1)
    )
    decay: float = setting(
        0.1, Setting(_("Decay"), _("How fast the boost fades with each game."), least=0, most=100)
    )

    traits: ClassVar[Traits] = Traits(
        _("Betapet"),
        established_games=30,
        needs_scores=True,
        most_seats=4,
        rates_abandoned=True,
        forecasts_wins=False,
        forecast_error=0.15,
    )
    decimals: ClassVar[int] = 0
    floor: ClassVar[None] = None

    def __post_init__(self) -> None:
        if self.base + self.boost >= 1:
            raise BadSettings(_("Base weight and boost must add up to less than 1."))

    def in_turn(self, section: RatedSection) -> bool:
        return True

    def forecast(
        self, states: Sequence[CountedState], game: RatedGame
    ) -> Sequence[tuple[float, float]]:
        return shares(states, game.scores)

    def rate(
        self, states: Mapping[int, CountedState], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, CountedState]:
        after = dict(states)
        for players, _points, scores, abandoned in step.games:
            before = [after[player] for player in players]
            for index, (rating_share, score_share) in enumerate(shares(before, scores)):
                rating, games = before[index]
                weight = self.base + self.boost * exp(-self.decay * games)
                # Six decimals first, so that a float just short of a half still rounds up.
                exact = round((score_share - rating_share) * rating * weight * MILLION)
                change, limit = _limited(divide(exact, MILLION), rating, index + 1, abandoned)
                after[players[index]] = CountedState(rating + change, games + 1)
                if working is not None:
                    old = [state.rating for state in before]
                    seats = list(map(ScoredSeat, players, old, scores, counted_scores(scores)))
                    line = Line(
                        own=seats.pop(index),
                        opponents=seats,
                        earlier_games=games,
                        score_share=score_share,
                        rating_share=rating_share,
                        weight=weight,
                        exact=Decimal(exact) / MILLION,
                        limit=limit,
                        change=change,
                    )
                    working.setdefault(players[index], Working([])).lines.append(line)
        return after


def _limited(change: int, rating: int, seat: int, abandoned: Sequence[int]) -> tuple[int, str]:
    if seat in abandoned and change > 0:
        return 0, "abandoned"
    if abandoned and seat not in abandoned and change < 0:
        return 0, "stayed"
    if rating + change < 1:
        return 1 - rating, "floor"
    return change, ""
