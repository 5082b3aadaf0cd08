"""What a side of a game is worth in the standings. Ratings go by `GameRecord.points` alone."""

from fractions import Fraction
from functools import lru_cache

from tournaments.formats.records import POINT, GameRecord, Scoring, SectionRecord, Status


def worth(game: GameRecord, index: int, scoring: Scoring) -> Fraction:
    """What one seat of a game, counted from 0, adds to its player's points."""
    return _worth(game.points[index], game.status, scoring)


def totals(section: SectionRecord) -> dict[int, Fraction]:
    """Each start number's points, with any bonus."""
    points = {number: Fraction(each.bonus) for number, each in section.entrants.items()}
    for game in section.games:
        for index, number in enumerate(game.seats):
            points[number] += worth(game, index, section.scoring)
    return points


@lru_cache(maxsize=1024)
def _worth(share: int, status: Status, scoring: Scoring) -> Fraction:
    if share == POINT:
        return Fraction(scoring.bye if status is Status.BYE else scoring.win)
    if not share:
        return Fraction(scoring.loss if status.is_played else scoring.absence)
    # Three or four who share the top score share what two would have had.
    return Fraction(scoring.draw) * Fraction(2 * share, POINT)
