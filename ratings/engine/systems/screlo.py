"""SCRELO, the system of Slovenský spolok Scrabble. A tournament is rated at once."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import EXPECTANCY, divide, expectation, figure
from ratings.engine.protocol import Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedState, CountedSystem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

BOUNDARIES = (1800_00, 2000_00)
NOVICE_GAMES = 50
NOVICE_K = (30, 24, 20)
VETERAN_K = (20, 16, 10)
ACCELERATION_PER_GAME = 5
FEEDBACK_DIVISOR = 20
CLAMPED_YEARS = range(1999, 2006)
CLAMP = 90
"""The most that the higher-rated player expects in those years."""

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


_FURTHEST = EXPECTANCY[-1] + 1
_EXPECTED = [expectation(lead) for lead in range(_FURTHEST + 1)]
_EXPECTED_CLAMPED = [min(each, CLAMP) for each in _EXPECTED]


def _expected(lead: int, table: list[int]) -> int:
    """The hundredths of a point that a lead, in hundredths, expects of one game."""
    whole = (abs(lead) + 50) // 100
    expected = table[whole] if whole < _FURTHEST else table[-1]
    return expected if lead > 0 else 100 - expected


def _threshold(state: CountedState, games: int) -> int | None:
    return ACCELERATION_PER_GAME * games if state.games <= NOVICE_GAMES else None


def spend(state: CountedState, surplus: int) -> list[tuple[int, int, int | None]]:
    """Split a surplus, in hundredths, into legs: parts spent, K, and the boundary reached."""
    ks = NOVICE_K if state.games <= NOVICE_GAMES else VETERAN_K
    band = bisect_right(BOUNDARIES, state.rating)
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
    legs.append((left, ks[band], None))
    return legs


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
    floor: ClassVar[None] = None

    def rate(
        self, states: Mapping[int, CountedState], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, CountedState]:
        section = step.sections[0]
        clamped = section.last_day.year in CLAMPED_YEARS
        table = _EXPECTED_CLAMPED if clamped else _EXPECTED
        ratings = {player: state.rating for player, state in states.items()}
        surpluses = dict.fromkeys(states, 0)
        met: dict[int, list[int]] = {player: [] for player in states}
        for (one, other), (won, lost), _scores, _abandoned in section.games:
            expected = _expected(ratings[one] - ratings[other], table)
            surpluses[one] += won * 100 // POINT - expected
            surpluses[other] += lost * 100 // POINT - 100 + expected
            met[one].append(other)
            met[other].append(one)

        totals, accelerations = {}, {}
        for player, state in states.items():
            base = 0
            for spent, k, _boundary in spend(state, surpluses[player]):
                base += spent * k
            totals[player], threshold = base, _threshold(state, len(met[player]))
            if threshold is not None and base > threshold * UNIT:
                accelerations[player] = base - threshold * UNIT
        for player, acceleration in accelerations.items():
            totals[player] += acceleration
            for opponent in self._fed(met[player]):
                totals[opponent] += acceleration // FEEDBACK_DIVISOR

        grain = 10 ** (2 - self.decimals)
        after = {
            player: CountedState(
                rating + divide(totals[player], PARTS * grain) * grain, games + len(met[player])
            )
            for player, (rating, games) in states.items()
        }
        if working is None:
            return after
        for player, meetings in step.meetings().items():
            state = states[player]
            working[player] = Working(
                earlier_games=state.games,
                opponents=[
                    Opponent(
                        opponent,
                        figure(ratings[opponent], 100),
                        divide(state.rating - ratings[opponent], 100),
                        figure(_expected(state.rating - ratings[opponent], table), 100),
                        figure(points, POINT),
                    )
                    for _section, opponent, points in meetings
                ],
                clamped=clamped,
                legs=[
                    Leg(figure(spent, UNIT), k, figure(spent * k, UNIT), boundary)
                    for spent, k, boundary in spend(state, surpluses[player])
                ],
                threshold=_threshold(state, len(meetings)),
                acceleration=figure(accelerations.get(player, 0), UNIT),
                feedbacks=[
                    Feedback(source, figure(amount, UNIT), figure(amount, UNIT * FEEDBACK_DIVISOR))
                    for source in self._fed(met[player])
                    if (amount := accelerations.get(source))
                ],
                change=figure(after[player].rating - state.rating, 100),
            )
        return after

    def _fed(self, opponents: list[int]) -> Iterable[int]:
        """A player's opponents, each as often as feedback passes between the two."""
        return dict.fromkeys(opponents) if self.feedback == "opponent" else opponents
