"""What each player's opponents are worth: the terms of Buchholz and Sonneborn-Berger.

In a Swiss tournament, unplayed rounds count as in FIDE's tie-break rules, C.07 article 16.
"""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from tournaments.formats.records import POINT, Scoring, Status, is_numbered
from tournaments.standings.rows import GameSide, StandingsRow

DUMMY_IS_CAPPED_FROM = dt.date(2026, 3, 1)


class Term(NamedTuple):
    worth: Fraction
    """The opponent's points, or those of the dummy that stands for an unplayed round."""
    scored: Fraction
    is_given_up: bool = False
    times: int = 1


Opposition = Callable[[StandingsRow], list[Term]]


def real_opposition(row: StandingsRow) -> list[Term]:
    """A term for each opponent. A forfeit counts as a game, and a bye as nothing."""
    return [Term(other.points, seat.points) for seat in row.seats for other in seat.opponents]


def swiss_rounds(rows: Sequence[StandingsRow]) -> dict[str, int]:
    """The rounds for which everyone is paired, each with its place. Only a Swiss has any.

    Named rounds are not among them, nor is a play-off of unrated games after the rated rounds.
    """
    present: Counter[str] = Counter()
    rated: set[str] = set()
    for row in rows:
        own = [seat.game for seat in row.seats if is_numbered(seat.game.round)]
        names = {game.round for game in own}
        if len(names) < len(own) or any(len(game.seats) > 2 for game in own):
            return {}
        present.update(names)
        rated.update(game.round for game in own if game.status is not Status.UNRATED)
    rounds = sorted(present, key=lambda name: (len(name), name))
    while rounds and rounds[-1] not in rated and 2 * present[rounds[-1]] <= len(rows):
        rounds.pop()
    if 2 * max(present.values(), default=0) <= len(rows) or all(
        len({other for seat in row.seats for other in seat.opponents} - {row}) == len(rows) - 1
        for row in rows
    ):
        return {}
    return {name: place for place, name in enumerate(rounds, 1)}


def swiss_opposition(
    rows: Sequence[StandingsRow], rounds: dict[str, int], scoring: Scoring, first_day: dt.date
) -> Opposition:
    """A term for each round. An absence is a round in which a player has nothing."""
    draw = Fraction(scoring.draw)
    adjusted = {row: _adjusted_points(row, rounds, draw) for row in rows}
    all_draws = draw * len(rounds)

    def dummy(row: StandingsRow, most: Fraction) -> Fraction:
        return min(row.points, most) if first_day >= DUMMY_IS_CAPPED_FROM else row.points

    @cache
    def terms_of(row: StandingsRow) -> list[Term]:
        terms = []
        for seat in row.seats:
            worths = [adjusted[other] for other in seat.opponents]
            if seat.game.status.is_played or seat.game.round not in rounds:
                terms += [Term(worth, seat.points) for worth in worths]
            else:
                worth = dummy(row, worths[0] if worths else all_draws)
                terms.append(Term(worth, seat.points, _is_given_up(seat)))
        if absences := len(rounds) - sum(seat.game.round in rounds for seat in row.seats):
            terms.append(Term(dummy(row, all_draws), Fraction(), True, absences))
        return terms

    return terms_of


def _is_given_up(seat: GameSide) -> bool:
    return not seat.game.status.is_played and seat.game.points[seat.index] < POINT


def _adjusted_points(row: StandingsRow, rounds: dict[str, int], draw: Fraction) -> Fraction:
    """A player's points, with a draw for each round without an opponent since they left."""
    own = {rounds[seat.game.round]: seat for seat in row.seats if seat.game.round in rounds}
    last = max((place for place, seat in own.items() if not _is_given_up(seat)), default=0)
    points = row.points + draw * (len(rounds) - last)
    for place, seat in own.items():
        if place > last:
            points -= draw if seat.opponents else seat.points
    return points
