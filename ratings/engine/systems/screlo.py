"""SCRELO, the system of Slovenský spolok Scrabble. A tournament is rated at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import divide, expectation, figure
from ratings.engine.protocol import Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedSystem, Standing
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

BOUNDARIES = (1800_00, 2000_00)
NOVICE_GAMES = 50
NOVICE_K = (30, 24, 20)
VETERAN_K = (20, 16, 10)
ACCELERATION_PER_GAME = 5
FEEDBACK_DIVISOR = 20
CLAMPED_YEARS = range(1999, 2006)
CLAMP = (10, 90)

# Ratings and points come in hundredths. Each is cut into parts that every K divides, and the
# feedback divisor after it, so that no step leaves a remainder.
PARTS = 240 * FEEDBACK_DIVISOR
UNIT = 100 * PARTS


class Opponent(NamedTuple):
    player: int
    rating: Decimal
    difference: int
    expected: Decimal
    points: Decimal


class Leg(NamedTuple):
    """The part of a surplus that is spent at one K, and the boundary where it stops, if any."""

    surplus: Decimal
    k: int
    change: Decimal
    boundary: int | None


class Feedback(NamedTuple):
    player: int
    acceleration: Decimal
    amount: Decimal


@dataclass(frozen=True)
class Working:
    earlier_games: int
    opponents: list[Opponent]
    clamped: bool
    legs: list[Leg]
    threshold: int | None
    """What the base change must exceed to accelerate; None for a veteran."""
    acceleration: Decimal
    feedbacks: list[Feedback]
    change: Decimal

    @property
    def points(self) -> Decimal:
        return sum((opponent.points for opponent in self.opponents), Decimal())

    @property
    def expected(self) -> Decimal:
        return sum((opponent.expected for opponent in self.opponents), Decimal())

    @property
    def surplus(self) -> Decimal:
        return self.points - self.expected

    @property
    def base(self) -> Decimal:
        return sum((leg.change for leg in self.legs), Decimal())

    @property
    def feedback(self) -> Decimal:
        return sum((feedback.amount for feedback in self.feedbacks), Decimal())

    @property
    def rounding(self) -> Decimal:
        return self.change - self.base - self.acceleration - self.feedback


@lru_cache(maxsize=2**18)
def _expected(lead: int, clamped: bool) -> int:
    """The hundredths of a point that a lead, in hundredths, expects of one game."""
    expected = expectation(divide(lead, 100))
    return min(max(expected, CLAMP[0]), CLAMP[1]) if clamped else expected


def spend(state: Standing, surplus: int) -> list[tuple[int, int, int | None]]:
    """Split a surplus, in hundredths, into legs: parts spent, K, and the boundary reached."""
    ks = NOVICE_K if state.games <= NOVICE_GAMES else VETERAN_K
    band = sum(state.rating >= boundary for boundary in BOUNDARIES)
    direction = 1 if surplus > 0 else -1
    ahead = BOUNDARIES[band:] if surplus > 0 else BOUNDARIES[:band][::-1]
    rating, left = state.rating, surplus * PARTS
    legs: list[tuple[int, int, int | None]] = []
    for boundary in ahead:
        room = (boundary - rating) * PARTS // ks[band]
        if abs(left) <= abs(room):
            break
        legs.append((room, ks[band], boundary // 100))
        rating, left, band = boundary, left - room, band + direction
    return [*legs, (left, ks[band], None)]


@dataclass(frozen=True)
class Screlo(CountedSystem):
    start: int = setting(1600, START)
    feedback: str = setting(
        "opponent",
        Setting(
            _("Feedback"),
            _("What someone gets who met an accelerated player more than once."),
            {"opponent": _("Once per opponent"), "game": _("Once per game")},
        ),
    )
    decimals: int = setting(
        2, Setting(_("Round changes to"), choices={2: _("Two decimals"), 0: _("Whole numbers")})
    )

    traits: ClassVar[Traits] = Traits(_("SCRELO"), established_games=NOVICE_GAMES + 1)
    scale: ClassVar[int] = 100

    def rate(
        self, states: Mapping[int, Standing], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, Standing]:
        clamped = step.sections[0].last_day.year in CLAMPED_YEARS
        pairings = step.meetings()
        ratings = {player: state.rating for player, state in states.items()}
        legs, bases, thresholds, accelerations = {}, {}, {}, {}
        for player, met in pairings.items():
            state, own = states[player], ratings[player]
            expected = sum([_expected(own - ratings[each[1]], clamped) for each in met])
            legs[player] = spend(state, sum([each[2] for each in met]) * 100 // POINT - expected)
            bases[player] = sum([spent * k for spent, k, _ in legs[player]])
            if state.games <= NOVICE_GAMES:
                thresholds[player] = ACCELERATION_PER_GAME * len(met)
                if (excess := bases[player] - thresholds[player] * UNIT) > 0:
                    accelerations[player] = excess

        after = {}
        grain = 10 ** (2 - self.decimals)
        for player, met in pairings.items():
            sources = [each.opponent for each in met if each.opponent in accelerations]
            if self.feedback == "opponent":
                sources = list(dict.fromkeys(sources))
            feedbacks = [accelerations[source] // FEEDBACK_DIVISOR for source in sources]
            total = bases[player] + accelerations.get(player, 0) + sum(feedbacks)
            change = divide(total, PARTS * grain) * grain
            state = states[player]
            after[player] = Standing(state.rating + change, state.games + len(met))
            if working is not None:
                working[player] = Working(
                    earlier_games=state.games,
                    opponents=[
                        Opponent(
                            opponent,
                            figure(states[opponent].rating, 100),
                            divide(state.rating - ratings[opponent], 100),
                            figure(_expected(state.rating - ratings[opponent], clamped), 100),
                            figure(points, POINT),
                        )
                        for _section, opponent, points in met
                    ],
                    clamped=clamped,
                    legs=[
                        Leg(figure(spent, UNIT), k, figure(spent * k, UNIT), boundary)
                        for spent, k, boundary in legs[player]
                    ],
                    threshold=thresholds.get(player),
                    acceleration=figure(accelerations.get(player, 0), UNIT),
                    feedbacks=[
                        Feedback(source, figure(accelerations[source], UNIT), figure(amount, UNIT))
                        for source, amount in zip(sources, feedbacks, strict=True)
                    ],
                    change=figure(change, 100),
                )
        return after
