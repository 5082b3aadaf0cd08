"""A pool in figures: how its ratings are spread, and its records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F, Max

from federation.models import Player, Pool
from ratings.lists.listing import listed
from ratings.models import HistoryRow
from ratings.queries.player_games import PlayerGame, names_for
from ratings.queries.surveys import Survey
from ratings.queries.yearly import TOP
from ratings.visibility import public_players
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Game, prefetch_match_names
from tournaments.storage import read_games

MOST_BANDS = 16


class Band(NamedTuple):
    least: int
    most: int
    players: int


def distribution(pool: Pool) -> list[Band]:
    """The listed players by rating as the list shows it, the highest band first."""
    ratings = [
        int(rating + 0.5) for rating in listed(pool).order_by().values_list("rating", flat=True)
    ]
    if not ratings:
        return []
    span = max(ratings) - min(ratings)
    width = next((w for w in (25, 50, 100, 200, 500, 1000) if span / w < MOST_BANDS), 10_000)
    counts = Counter(rating // width for rating in ratings)
    bands = range(max(counts), min(counts) - 1, -1)
    return [Band(band * width, (band + 1) * width - 1, counts[band]) for band in bands]


@dataclass
class Records:
    gains: list[HistoryRow]
    peaks: list[tuple[Player, float]]
    most_games: list[tuple[Player, int]]
    most_wins: list[tuple[Player, int]]
    high_scores: list[PlayerGame]
    named: dict[str, Any]


def records_of(pool: Pool, survey: Survey) -> Records:
    """A survey's records, with their names and ratings as they are now.

    The survey can be out of date, so what has been taken back since is left out.
    """
    rows = HistoryRow.objects.filter(pk__in=survey.gains, after__gt=F("before"))
    rows = rows.exclude(section=None).select_related("pool", "player", "section__revision")
    # With the pool in the query, SQLite would go through all of its rows.
    gains = [row for row in rows.order_by(F("before") - F("after"), "pk") if row.pool == pool]
    prefetch_match_names(row.section.revision for row in gains if row.section)
    games = pool.live_ratings.filter(games__gt=0).values_list("player", "games")
    high_scores = _best_sides(survey.high_scores)
    return Records(
        gains,
        _named(_peaks(pool, survey.peaks)),
        _named(list(games.order_by("-games")[:TOP])),
        _named(survey.most_wins),
        high_scores,
        names_for(high_scores),
    )


def _peaks(pool: Pool, players: Sequence[int]) -> list[tuple[int, float]]:
    rows = HistoryRow.objects.standing().filter(pool=pool, player__in=players, after__isnull=False)
    return list(rows.values_list("player").annotate(peak=Max("after")).order_by("-peak", "player"))


def _best_sides(game_ids: Sequence[int]) -> list[PlayerGame]:
    """The top scorer's side of each of these games that still counts, the highest first."""
    sides = []
    for section, game in read_games(Game.objects.filter(IS_RATED, pk__in=game_ids)):
        if (best := max(game.scores)) > 1:
            sides.append(PlayerGame(section, game, game.scores.index(best)))
    return sorted(sides, key=lambda side: -side.scores[0])


def _named(pairs: Sequence[tuple[int, Any]]) -> list[tuple[Player, Any]]:
    players = public_players().in_bulk([pk for pk, _value in pairs])
    return [(players[pk], value) for pk, value in pairs if pk in players]
