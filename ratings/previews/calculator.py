"""What imagined games would do to some players, by the engine's own working."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Q

from federation.models import Federation, Player, Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.replay import ReplayRow, explain
from ratings.models import traits_of
from ratings.runs.load import make_history
from ratings.runs.store import latest_rows
from tournaments.formats.records import Result, share_point

EXAMPLE_SCORES = {Result.WIN: (400, 300), Result.DRAW: (350, 350), Result.LOSS: (300, 400)}


class TypedRating(NamedTuple):
    """Someone who is only a rating."""

    rating: Decimal
    games: int | None = None
    """By default enough to be established."""
    deviation: float | None = None

    def __str__(self) -> str:
        return f"{self.rating.normalize():f}"


class ImaginedGame(NamedTuple):
    opponent: Player | TypedRating
    result: Result | None
    scores: tuple[int, ...] = ()


class Outcome(NamedTuple):
    row: ReplayRow
    working: Any


def what_if(
    pool: Pool,
    own: Player | TypedRating,
    games: Sequence[ImaginedGame],
    *,
    is_match: bool,
    junior: bool = False,
) -> tuple[dict[int, Outcome], dict[int, Player | TypedRating]]:
    """Rate imagined games as a period of their own.

    Returns the outcomes and the people, both by number, with `own` as 0.
    """
    traits, today = traits_of(pool), Federation.today()
    people: dict[int, Player | TypedRating] = {0: own}
    played = []
    for opponent, result, scores in games:
        # Equal typed ratings are different people, unless this is a match.
        same = (n for n, each in people.items() if n and each == opponent)
        number = (
            next(same, len(people)) if is_match or isinstance(opponent, Player) else len(people)
        )
        people[number] = opponent
        played.append(RatedGame((0, number), share_point(scores, result), scores))

    stored = latest_rows(
        pool, [each.pk for each in people.values() if isinstance(each, Player)], Q()
    )
    earlier = {
        n: stored[p.pk] for n, p in people.items() if isinstance(p, Player) and p.pk in stored
    }
    eve = traits.period.end(today)
    day = eve + dt.timedelta(days=1)
    set_ratings = []
    for number, each in people.items():
        if isinstance(each, TypedRating):
            count = traits.established_games if each.games is None else each.games
            set_ratings.append(engine.SetRating(number, eve, each.rating, count, each.deviation))
    section = RatedSection(0, day, day, day, played, is_match, frozenset([0] * junior))
    history = replace(make_history(pool, [section]), set_ratings=set_ratings)
    return {n: Outcome(*pair) for n, pair in explain(history, earlier).items()}, people


def one_game(pool: Pool, opponent: Player | TypedRating, result: Result) -> ImaginedGame:
    return ImaginedGame(opponent, result, EXAMPLE_SCORES[result] if pool.needs_scores else ())
