"""A table's rows: each player with their side of each game, and their points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from math import lcm

from federation.models import TieBreak
from tournaments.formats.records import (
    NO_BONUS,
    Entrant,
    GameRecord,
    SectionRecord,
    in_round_order,
)
from tournaments.formats.scoring import worth


def has_scores(games: Iterable[GameRecord]) -> bool:
    """Whether these games have scores. Where every one is 1 or 0, they are points."""
    return any(score not in (0, 1) for game in games for score in game.scores)


def sum_of_products(pairs: Iterable[tuple[Fraction, Fraction | int]]) -> Fraction:
    """The exact sum, in whole numbers: a fraction for each step takes several times as long."""
    total, common = 0, 1
    for one, other in pairs:
        (above, below), (times, over) = one.as_integer_ratio(), other.as_integer_ratio()
        below *= over
        if common % below:
            wider = lcm(common, below)
            total, common = total * (wider // common), wider
        total += above * times * (common // below)
    return Fraction(total, common)


@dataclass(eq=False, slots=True)
class GameSide:
    """One player's side of a game."""

    game: GameRecord
    index: int
    opponents: list["StandingsRow"]
    scores: tuple[int, ...]
    """The game's, unless they are only points."""
    points: Fraction

    @property
    def score(self) -> int | None:
        return self.scores[self.index] if self.scores else None

    @property
    def other_scores(self) -> tuple[int, ...]:
        return self.scores[: self.index] + self.scores[self.index + 1 :]

    @property
    def spread(self) -> int:
        """The margin over the best other score. A bye's score is all margin."""
        return self.scores[self.index] - max(self.other_scores, default=0) if self.scores else 0

    @property
    def abandoned(self) -> bool:
        return self.index + 1 in self.game.abandoned


@dataclass(eq=False)
class StandingsRow:
    entrant: Entrant
    seats: list[GameSide] = field(default_factory=list)
    points: Fraction = Fraction()
    bonus: Decimal = NO_BONUS
    """The part of the points that no game gave."""
    deciding: dict[TieBreak, Fraction] = field(default_factory=dict)
    """The tie-breaks that it took to part this row from all others."""
    given_rank: int | None = None
    """The arbiter's, which the table may have set aside."""
    rank: int = 0
    line: int = 0
    """The row of the table, which no two share."""

    @property
    def merit(self) -> tuple[Fraction, ...]:
        """What two rows share if they are level on all counts."""
        return self.points, *self.deciding.values()

    @property
    def played(self) -> list[GameSide]:
        return [seat for seat in self.seats if seat.game.status.is_played]


def rows_of(section: SectionRecord) -> list[StandingsRow]:
    """A row with its points for everyone who has a game, a forfeit or a bye."""
    scored = has_scores(section.games)
    # A player has several start numbers in a league's stages, or after a merge.
    by_id = {each.id: StandingsRow(each) for each in section.entrants.values()}
    by_number = {number: by_id[each.id] for number, each in section.entrants.items()}
    for game in in_round_order(section.games):
        for index, number in enumerate(game.seats):
            opponents = [by_number[other] for other in game.seats if other != number]
            points = worth(game, index, section.scoring)
            seat = GameSide(game, index, opponents, game.scores if scored else (), points)
            by_number[number].seats.append(seat)
    for number, each in section.entrants.items():
        row = by_number[number]
        row.bonus += each.bonus
        row.given_rank = min(filter(None, [row.given_rank, each.rank]), default=None)
    rows = [row for row in by_id.values() if row.seats]
    for row in rows:
        row.points = sum_of_products([(seat.points, 1) for seat in row.seats]) + Fraction(row.bonus)
    return rows


def levels(rows: Sequence[StandingsRow], values: Sequence[Fraction]) -> list[list[StandingsRow]]:
    """The rows in groups that have the same value, highest first."""
    groups: dict[tuple[int, int], list[StandingsRow]] = {}
    for row, value in zip(rows, values, strict=True):
        groups.setdefault(value.as_integer_ratio(), []).append(row)
    return [groups[each] for each in sorted(groups, key=lambda r: Fraction(*r), reverse=True)]


def by_points(ordered: Sequence[StandingsRow]) -> list[tuple[range, list[StandingsRow]]]:
    """Rows that are in order, in groups of equal points, each after the places that it takes."""
    groups, first = [], 1
    for _points, equals in groupby(ordered, lambda row: row.points):
        group = list(equals)
        groups.append((range(first, first + len(group)), group))
        first += len(group)
    return groups
