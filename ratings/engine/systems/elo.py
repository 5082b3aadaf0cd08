"""Table Elo: matches game by game, and tournaments against the mean of their participants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import EXPECTANCY, divide, expectation, figure
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.protocol import Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedState, CountedSystem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

TABLE = (*EXPECTANCY[:-1], 734)
MASTER_RATING = 2400
NOVICE_GAMES = 20
MASTER_K, NOVICE_K, USUAL_K = 10, 25, 15

_FURTHEST = TABLE[-1] + 1
_new = tuple.__new__  # Half the cost of `CountedState(…)`.


class Line(NamedTuple):
    """One rounded change: for a game against an opponent, or a tournament against its mean."""

    met: list[tuple[int, int]]
    """Each opponent, with the twelfths of a point scored."""
    rating: int
    earlier_games: int
    mean: tuple[int, int]
    """The rating played against, as a sum and a count."""
    difference: int
    hundredths_per_game: int
    twelfths: int
    k: int
    hundredths: int
    change: int

    @property
    def opponents(self) -> list[tuple[int, Decimal]]:
        return [(opponent, figure(points, POINT)) for opponent, points in self.met]

    @property
    def against(self) -> Decimal:
        return figure(*self.mean)

    @property
    def per_game(self) -> Decimal:
        return figure(self.hundredths_per_game, 100)

    @property
    def expected(self) -> Decimal:
        return self.per_game * len(self.met)

    @property
    def points(self) -> Decimal:
        return figure(self.twelfths, POINT)

    @property
    def exact(self) -> Decimal:
        return figure(self.hundredths, 100)

    @property
    def rounding(self) -> Decimal:
        return self.change - self.exact


@dataclass(frozen=True)
class Working:
    participants: int | None
    """How many ratings the mean is taken of; None where each game is rated in turn."""
    lines: list[Line]

    @property
    def change(self) -> int:
        return sum(line.change for line in self.lines)


def _k(rating: int, games: int) -> int:
    if rating >= MASTER_RATING:
        return MASTER_K
    return NOVICE_K if games < NOVICE_GAMES else USUAL_K


def _hundredths(k: int, difference: int, games: int, points: int) -> int:
    """The change before rounding."""
    return k * (points * 100 // POINT - expectation(difference, TABLE) * games)


@cache
def _changes() -> dict[int, list[list[int]]]:
    """What one game changes: by K, by its points, and by the difference, which may be negative."""
    differences = [*range(_FURTHEST + 1), *range(-_FURTHEST, 0)]

    def by_difference(k: int, points: int) -> list[int]:
        return [divide(_hundredths(k, each, 1, points), 100) for each in differences]

    return {
        k: [by_difference(k, points) for points in range(POINT + 1)]
        for k in (MASTER_K, NOVICE_K, USUAL_K)
    }


def _line(state: CountedState, total: int, count: int, met: list[tuple[int, int]]) -> Line:
    """Some games, each taken to be against the rating `total / count`."""
    difference = divide(state.rating * count - total, count)
    points, k = sum([points for _opponent, points in met]), _k(*state)
    exact = _hundredths(k, difference, len(met), points)
    stake = difference, expectation(difference, TABLE), points, k
    return Line(met, *state, (total, count), *stake, exact, divide(exact, 100))


def _game_by_game(
    states: Mapping[int, CountedState],
    games: Sequence[RatedGame],
    working: dict[int, Working] | None,
) -> dict[int, CountedState]:
    """Rate games in turn. This is the innermost loop of a replay, so it looks the changes up."""
    changes = _changes()
    now: dict[int, Any] = {**states}
    for (one, other), (won, lost), _scores, _abandoned in games:
        a, m = now[one]
        b, n = now[other]
        lead = a - b
        if lead > _FURTHEST or -lead > _FURTHEST:
            lead = _FURTHEST if lead > 0 else -_FURTHEST
        now[one] = a + changes[_k(a, m)][won][lead], m + 1
        now[other] = b + changes[_k(b, n)][lost][-lead], n + 1
        if working:
            working[one].lines.append(_line(CountedState(a, m), b, 1, [(other, won)]))
            working[other].lines.append(_line(CountedState(b, n), a, 1, [(one, lost)]))
    for player, state in now.items():
        now[player] = _new(CountedState, state)
    return now


@dataclass(frozen=True)
class Elo(CountedSystem):
    start: int = setting(1550, START)
    tournaments: str = setting(
        "mean",
        Setting(
            _("Rate tournaments"),
            _(
                "The mean suits round robins. In a Swiss tournament the leaders meet stronger "
                "players than the mean, so even the winner can lose rating: choose game by game "
                "if you hold those."
            ),
            {
                "mean": _("Against the mean of all participants"),
                "games": _("Game by game, like matches"),
            },
        ),
    )

    traits: ClassVar[Traits] = Traits(_("Table Elo"), established_games=NOVICE_GAMES)
    decimals: ClassVar[int] = 0
    floor: ClassVar[None] = None

    def in_turn(self, section: RatedSection) -> bool:
        return section.is_match or self.tournaments == "games"

    def rate(
        self, states: Mapping[int, CountedState], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, CountedState]:
        [section] = step.sections
        in_turn = self.in_turn(section)
        if working is not None:
            working.update({p: Working(None if in_turn else len(states), []) for p in states})
        if in_turn:
            return _game_by_game(states, section.games, working)
        after, total = {}, sum(state.rating for state in states.values())
        for player, meetings in step.meetings().items():
            state, met = states[player], [(each.opponent, each.points) for each in meetings]
            line = _line(state, total, len(states), met)
            after[player] = CountedState(state.rating + line.change, state.games + len(met))
            if working:
                working[player].lines.append(line)
        return after
