"""A pool in figures: how its ratings are spread, and its records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from federation.models import Player, Pool
from ratings.lists.listing import listed
from ratings.models import HistoryRow
from ratings.queries.player_games import PlayerGame, names_for
from ratings.queries.surveys import TOP, Survey
from tournaments.models import Revision, prefetch_match_names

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
    """A survey's records with their names. What has been taken back since is left out."""
    shown = HistoryRow.objects.select_related("pool", "player", "section__revision")
    rows = shown.in_bulk(survey.gains)
    gains = [rows[pk] for pk in survey.gains if pk in rows]
    prefetch_match_names(row.section.revision for row in gains if row.section)
    games = pool.live_ratings.filter(games__gt=0).values_list("player", "games")
    scored = Revision.objects.rated().filter(
        sections__in=[s.section_id for s in survey.high_scores]
    )
    counting = set(scored.values_list("sections", flat=True))
    high_scores = [side for side in survey.high_scores if side.section_id in counting]
    return Records(
        gains,
        _named(survey.peaks),
        _named(list(games.order_by("-games")[:TOP])),
        _named(survey.most_wins),
        high_scores,
        names_for(high_scores),
    )


def _named(pairs: Sequence[tuple[int, Any]]) -> list[tuple[Player, Any]]:
    players = Player.objects.in_bulk([pk for pk, _value in pairs])
    return [(players[pk], value) for pk, value in pairs if pk in players]
