"""Which players may be one person, and what a merge would touch."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from django.db.models import Q, QuerySet

from federation.models import Player, Pool
from ratings.models import Distinction, SetRating
from tournaments.models import Entry, Game, Revision
from tournaments.resemblance import NameIndex
from tournaments.schedule import stored_slot

SEATS = ("entry1", "entry2", "entry3", "entry4")


def where_met(one: Player, other: Player) -> Revision | None:
    """A tournament, rated or not, in which the two have a game with each other."""
    shared = Entry.objects.filter(player=other).values("section")
    games = Game.objects.filter(
        section__in=one.entries.filter(section__in=shared).values("section"),
        section__revision__in=Revision.objects.standing(),
    )
    for player in (one, other):
        games = games.filter(Q.create([(f"{seat}__player", player) for seat in SEATS], Q.OR))
    game = games.select_related("section__revision").first()
    return game.section.revision if game else None


def likely_duplicates() -> Iterator[tuple[Player, Player]]:
    """Pairs with equal or similar names who have never met, the later record second."""
    by_key = defaultdict(list)
    for player in Player.objects.current().filter(erased=False).select_related("club"):
        by_key[player.key].append(player)
    distinct = set(Distinction.objects.values_list("one", "other"))
    index = NameIndex()
    for key, namesakes in by_key.items():
        similar = [player for other in index.like(key) for player in by_key[other]]
        for pair in (*combinations(namesakes, 2), *product(similar, namesakes)):
            one, other = sorted(pair, key=lambda player: player.pk)
            if (one.pk, other.pk) not in distinct and not where_met(one, other):
                yield one, other
        index.add(key)


def first_days(entries: QuerySet[Entry], set_ratings: QuerySet[SetRating]) -> dict[Pool, dt.date]:
    """For each pool, the first day that depends on any of these."""
    rated = entries.filter(section__revision__in=Revision.objects.rated())
    days = [(each.pool, each.day) for each in set_ratings.select_related("pool")]
    for entry in rated.select_related("section__revision__tournament__pool"):
        pool = entry.section.revision.tournament.pool
        days.append((pool, stored_slot(pool, entry.section).day))
    return dict(sorted(days, key=lambda pair: pair[1], reverse=True))
