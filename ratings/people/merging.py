"""Which players may be one person, and what a merge would touch."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from itertools import combinations, product

from django.db.models import Q, QuerySet

from federation.models import Player, Pool
from ratings.models import Distinction, SetRating
from tournaments.models import Entry, Game, Revision
from tournaments.resemblance import NameIndex
from tournaments.schedule import stored_slot
from tournaments.storage import SEATED_PLAYERS, SEATS


def meetings(players: Collection[Player]) -> dict[frozenset[int], int]:
    """The pairs among these who have a game with each other, and in which revision."""
    entries = Entry.objects.filter(
        player__in=players, section__revision__in=Revision.objects.standing()
    )
    seated = [Q(**{f"{seat}__in": entries.values("pk")}) for seat in SEATS]
    games = Game.objects.filter(section__in=entries.values("section"))
    games = games.filter((seated[0] & seated[1]) | seated[2] | seated[3])
    return {
        frozenset(pair): revision
        for revision, *table in games.values_list("section__revision", *SEATED_PLAYERS)
        for pair in combinations(table, 2)
    }


def where_met(one: Player, other: Player) -> Revision | None:
    revision = meetings([one, other]).get(frozenset([one.pk, other.pk]))
    return Revision.objects.get(pk=revision) if revision else None


def likely_duplicates() -> list[tuple[Player, Player]]:
    """Pairs with equal or similar names who have never met, the later record second."""
    by_key = defaultdict(list)
    for player in Player.objects.current().filter(erased=False).select_related("club"):
        by_key[player.key].append(player)
    index = NameIndex()
    pairs: list[tuple[Player, Player]] = []
    for key, namesakes in by_key.items():
        similar = [player for other in index.like(key) for player in by_key[other]]
        pairs += [*combinations(namesakes, 2), *product(similar, namesakes)]
        index.add(key)
    two_people = {frozenset(pair) for pair in Distinction.objects.values_list("one", "other")}
    two_people.update(meetings({player for pair in pairs for player in pair}))
    return [
        (one, other) if one.pk < other.pk else (other, one)
        for one, other in pairs
        if frozenset([one.pk, other.pk]) not in two_people
    ]


def first_days(entries: QuerySet[Entry], set_ratings: QuerySet[SetRating]) -> dict[Pool, dt.date]:
    """For each pool, the first day that depends on any of these."""
    rated = entries.filter(section__revision__in=Revision.objects.rated())
    days = [(each.pool, each.day) for each in set_ratings.select_related("pool")]
    for entry in rated.select_related("section__revision__tournament__pool"):
        pool = entry.section.revision.tournament.pool
        days.append((pool, stored_slot(pool, entry.section).day))
    return dict(sorted(days, key=lambda pair: pair[1], reverse=True))
