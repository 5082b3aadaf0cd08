"""Clubs and their public members, in the reader's alphabetical order."""

from typing import NamedTuple

from django.db.models import Count, Q

from federation.models import Club, Player, Pool
from federation.names.sorting import sort_key
from ratings.models import LiveRating
from ratings.visibility import public_clubs, public_players


class Roster(NamedTuple):
    members: list[Player]
    pools: list[Pool]
    """Those in which any member is rated."""
    ratings: dict[int, dict[int, float]]
    """By player and pool."""


def clubs_with_sizes() -> list[Club]:
    counted = public_clubs().annotate(size=Count("players", filter=Q(players__in=public_players())))
    return sorted(counted, key=lambda club: sort_key(club.name))


def roster_of(club: Club) -> Roster:
    members = public_players().filter(club=club)
    live = LiveRating.objects.filter(player__in=members)
    ratings: dict[int, dict[int, float]] = {}
    for player, pool, rating in live.values_list("player", "pool", "rating"):
        ratings.setdefault(player, {})[pool] = rating
    pools = Pool.objects.filter(pk__in={pool for own in ratings.values() for pool in own})
    return Roster(sorted(members, key=lambda each: sort_key(each.name)), list(pools), ratings)
