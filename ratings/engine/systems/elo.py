"""Table Elo: matches game by game, and tournaments against the mean of their participants."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

from ratings.engine.arithmetic import EXPECTANCY, divide, expectation, figure
from ratings.engine.history import Section
from ratings.engine.protocol import Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedSystem, Standing
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

TABLE = (*EXPECTANCY[:-1], 734)
MASTER_RATING = 2400
NOVICE_GAMES = 20


class Line(NamedTuple):
    """One rounded change: for a game against an opponent, or a tournament against its mean."""

    opponents: list[tuple[int, Decimal]]
    """Each with the points scored."""
    rating: int
    earlier_games: int
    against: Decimal
    difference: int
    per_game: Decimal
    expected: Decimal
    points: Decimal
    k: int
    exact: Decimal
    change: int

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


def k_factor(state: Standing) -> int:
    if state.rating >= MASTER_RATING:
        return 10
    return 25 if state.games < NOVICE_GAMES else 15


def _meet(
    state: Standing, total: int, count: int, met: list[tuple[int, int]], working: Working | None
) -> Standing:
    """The state after some games, each taken to be against the rating `total / count`."""
    difference = divide(state.rating * count - total, count)
    per_game = expectation(difference, TABLE)
    expected = per_game * len(met)
    scored = sum([points for _, points in met]) * 100 // POINT
    k = k_factor(state)
    exact = k * (scored - expected)
    change = divide(exact, 100)
    if working:
        working.lines.append(
            Line(
                opponents=[(opponent, figure(points, POINT)) for opponent, points in met],
                rating=state.rating,
                earlier_games=state.games,
                against=figure(total, count),
                difference=difference,
                per_game=figure(per_game, 100),
                expected=figure(expected, 100),
                points=figure(scored, 100),
                k=k,
                exact=figure(exact, 100),
                change=change,
            )
        )
    return Standing(state.rating + change, state.games + len(met))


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

    def in_turn(self, section: Section) -> bool:
        return section.is_match or self.tournaments == "games"

    def rate(
        self, states: Mapping[int, Standing], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, Standing]:
        in_turn = self.in_turn(step.sections[0])
        after = dict(states)
        if working is not None:
            participants = None if in_turn else len(states)
            working.update({player: Working(participants, []) for player in states})
        shown = (working or {}).get
        if in_turn:
            for (one, other), (won, lost), _scores, _abandoned in step.games:
                first, second = after[one], after[other]
                after[one] = _meet(first, second.rating, 1, [(other, won)], shown(one))
                after[other] = _meet(second, first.rating, 1, [(one, lost)], shown(other))
        else:
            total = sum(state.rating for state in states.values())
            for player, meetings in step.meetings().items():
                met = [(each.opponent, each.points) for each in meetings]
                after[player] = _meet(states[player], total, len(states), met, shown(player))
        return after
