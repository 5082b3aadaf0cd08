"""The value of each tie-break."""

from collections.abc import Sequence
from fractions import Fraction

from federation.models import TieBreak
from tournaments.formats.records import POINT
from tournaments.standings.opposition import Opposition, Term
from tournaments.standings.rows import StandingsRow, sum_of_products

NEED_SCORES = (TieBreak.SPREAD, TieBreak.TOTAL_SCORE)


def values_of(
    tie_break: TieBreak, level: Sequence[StandingsRow], opposition: Opposition
) -> list[Fraction]:
    """A tie-break's value for each of those who are still level."""
    match tie_break:
        case TieBreak.SPREAD:
            return [Fraction(sum(seat.spread for seat in row.seats)) for row in level]
        case TieBreak.TOTAL_SCORE:
            return [Fraction(sum(seat.score or 0 for seat in row.seats)) for row in level]
        case TieBreak.WINS:
            return [_wins(row) for row in level]
        case TieBreak.BUCHHOLZ:
            return [_buchholz(opposition(row)) for row in level]
        case TieBreak.BUCHHOLZ_CUT_1:
            return [_buchholz(opposition(row)) - _cut(opposition(row)) for row in level]
        case TieBreak.SONNEBORN_BERGER:
            return [_sonneborn_berger(opposition(row)) for row in level]
        case TieBreak.HEAD_TO_HEAD:
            return _head_to_head(level)


def _wins(row: StandingsRow) -> Fraction:
    return Fraction(sum(seat.game.points[seat.index] == POINT for seat in row.seats))


def _buchholz(terms: Sequence[Term]) -> Fraction:
    return sum_of_products([(term.worth, term.times) for term in terms])


def _cut(terms: Sequence[Term]) -> Fraction:
    given_up = [term for term in terms if term.is_given_up]
    return min((term.worth for term in given_up or terms), default=Fraction())


def _sonneborn_berger(terms: Sequence[Term]) -> Fraction:
    return sum_of_products([(term.worth, term.scored) for term in terms])


def _head_to_head(level: Sequence[StandingsRow]) -> list[Fraction]:
    """The points that they took from each other, or nothing unless they have all met."""
    everyone, values = set(level), []
    for row in level:
        met, points = {row}, Fraction()
        for seat in row.played:
            if among := everyone.intersection(seat.opponents):
                met |= among
                points += seat.points * len(among)
        if len(met) < len(everyone):
            return [Fraction()] * len(level)
        values.append(points)
    return values
