"""The lines of a rating list, which are the same whether it is live, as of a day, or official."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from federation.models import Federation, Player, Pool
from ratings.engine.arithmetic import change_between
from ratings.engine.listing import make_list, rank
from ratings.engine.systems import SYSTEMS
from ratings.models import LiveRating, OfficialList, traits_of
from ratings.projection import Alteration, deviations, listing_of, project

_PLAYER = ("public_id", "name", "club__name", "country", "birth_year")


@dataclass(slots=True)
class Line:
    rank: int
    public_id: str
    name: str
    club: str | None
    country: str
    age_groups: list[str]
    rating: float
    games: int | None
    played: dt.date | None
    change: float | None
    """In the last event or, on an official list, since the previous one."""
    deviation: float | None = None
    climb: int | None = None
    """Places gained since the previous official list."""
    place: int = 0
    """The rank among the lines that a filter has left."""


class AgeGroups:
    """A reader never chooses the year, since trying each would give a birth year away."""

    def __init__(self, pool: Pool, year: int = 0) -> None:
        self.groups, self.year = pool.age_groups, year or Federation.current().now().year

    def of(self, birth_year: int | None) -> list[str]:
        if birth_year is None:
            return []
        return [
            name for name, least, most in self.groups if least <= self.year - birth_year <= most
        ]


def listed(pool: Pool) -> QuerySet[LiveRating]:
    """The live ratings that the pool lists today, best first. `make_list` is the same rule."""
    listing = listing_of(pool)
    ratings = pool.live_ratings.alias(active=Coalesce("played", "day"))
    ratings = ratings.filter(games__gte=listing.least_games, active__gte=listing.active_since)
    return ratings.exclude(player__in=listing.unlisted).order_by("-rating", "player__key", "player")


def live_lines(pool: Pool, most: int | None = None) -> list[Line]:
    groups, deviation = AgeGroups(pool), deviations(pool)
    state = ["state"] if traits_of(pool).has_deviation else []
    columns = [
        *(f"player__{name}" for name in _PLAYER),
        "rating",
        "games",
        "played",
        "before",
        *state,
    ]
    rows: list[Any] = list(listed(pool).values_list(*columns)[:most])
    lines = []
    for each in rank((index, row[5], None) for index, row in enumerate(rows)):
        id, name, club, country, born, rating, games, played, before, *rest = rows[each.player]
        change = change_between(before, rating)
        line = Line(
            each.rank, id, name, club, country, groups.of(born), rating, games, played, change
        )
        if rest:
            line.deviation = deviation(SYSTEMS[pool.system].state_type(*rest[0]))
        lines.append(line)
    return lines


def lines_as_of(pool: Pool, day: dt.date) -> list[Line]:
    """The live list from all that had ended by a day, as the results stand now."""
    groups, deviation = AgeGroups(pool), deviations(pool, day)
    latest = project(Alteration(pool, until=day)).latest
    players = {row[0]: row[1:] for row in Player.objects.values_list("pk", *_PLAYER)}
    rows = (latest[player] for player in players if player in latest)
    lines = []
    for place, player, rating, games in make_list(rows, listing_of(pool, day)):
        (id, name, club, country, born), row = players[player], latest[player]
        figures = rating, games, row.played, row.change, deviation(row.state)
        lines.append(Line(place, id, name, club, country, groups.of(born), *figures))
    return lines


def official_lines(official: OfficialList) -> list[Line]:
    rows = official.rows.values_list(
        *("rank", "player__public_id", "name", "club", "country", "age_groups", "rating"),
        *("games", "played", "deviation", "previous_rating", "previous_rank"),
    )
    lines = []
    for place, id, name, club, country, groups, rating, games, played, *rest in rows:
        deviation, was, was_place = rest
        change, climb = (rating - was, was_place - place) if was_place else (None, None)
        figures = rating, games, played, change, deviation, climb
        lines.append(Line(place, id, name, club, country, groups, *figures))
    return lines


def with_places(lines: Iterable[Line]) -> list[Line]:
    kept = list(lines)
    for each in rank((index, line.rating, None) for index, line in enumerate(kept)):
        kept[each.player].place = each.rank
    return kept
