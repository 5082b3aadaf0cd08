"""Which records may be one person's, with what an officer needs to decide."""

from collections import defaultdict
from collections.abc import Collection
from itertools import combinations, product
from typing import NamedTuple

from django.db.models import F, Max, Min, Sum
from django.db.models.functions import Coalesce
from rapidfuzz.distance import OSA

from federation.database import chunks, writing
from federation.models import Player
from federation.names.folding import username_key
from federation.names.resemblance import NameIndex
from ratings.models import Distinction
from ratings.players.clashes import clashes
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry


class PlayerSummary(NamedTuple):
    """A player with their rated games in all pools."""

    player: Player
    games: int = 0
    first_year: int | None = None
    last_year: int | None = None


def summaries_of(players: Collection[Player]) -> dict[Player, PlayerSummary]:
    by_pk = {player.pk: player for player in players}
    records = {player: PlayerSummary(player) for player in players}
    rated = Entry.objects.filter(IS_RATED).order_by()
    day = Coalesce("section__date", "section__revision__date")
    totals = rated.values_list("player").annotate(
        games=Sum(F("won") + F("drawn") + F("lost")), first=Min(day), last=Max(day)
    )
    for ids in chunks(by_pk):
        for pk, games, first, last in totals.filter(player__in=ids):
            records[by_pk[pk]] = PlayerSummary(by_pk[pk], games, first.year, last.year)
    return records


def likely_duplicates() -> list[tuple[PlayerSummary, PlayerSummary]]:
    """The pairs of records that may be one person's, the most likely first.

    In each, the record to keep comes first: the one with more games.
    """
    pairs = {frozenset([one.pk, other.pk]): (one, other) for one, other in _named_alike()}
    told_apart = map(frozenset, Distinction.objects.values_list("one", "other"))
    for two_people in (*told_apart, *clashes(pairs)):
        pairs.pop(two_people, None)
    records = summaries_of({player for pair in pairs.values() for player in pair})
    likely = []
    for pair in pairs.values():
        kept, other = sorted(map(records.__getitem__, pair), key=_most_games_first)
        likely.append((kept, other))
    return sorted(likely, key=lambda pair: _unlikeliness(*pair))


def _most_games_first(summary: PlayerSummary) -> tuple[int, int]:
    return -summary.games, summary.player.pk


def _named_alike() -> list[tuple[Player, Player]]:
    """The pairs with equal or similar names.

    Two usernames are two people however alike they look, unless only their case differs.
    """
    with_usernames = set(Player.objects.with_usernames().values_list("pk", flat=True))
    people, usernames, spellings = defaultdict(list), defaultdict(list), defaultdict(list)
    named = Player.objects.current().filter(erased=False).order_by("pk")
    for pk, key, name in named.values_list("pk", "key", "name"):
        if pk in with_usernames:
            usernames[key].append(pk)
            spellings[username_key(name)].append(pk)
        else:
            people[key].append(pk)
    index = NameIndex()
    pairs: list[tuple[int, int]] = []
    for key, namesakes in sorted(people.items()):
        similar = [pk for other in index.like(key) for pk in people[other]]
        pairs += [
            *combinations(namesakes, 2),
            *product(similar + usernames.get(key, []), namesakes),
        ]
        index.add(key)
    for namesakes in spellings.values():
        pairs += combinations(namesakes, 2)
    players = Player.objects.select_related("club").in_bulk({pk for pair in pairs for pk in pair})
    return [(players[one], players[other]) for one, other in pairs]


def _unlikeliness(kept: PlayerSummary, other: PlayerSummary) -> tuple[bool, float, int]:
    """What to sort pairs by, the most likely first.

    Two birth years speak most against a pair, then unlike names, then two long careers.
    """
    years = {kept.player.birth_year, other.player.birth_year} - {None}
    keys = kept.player.key, other.player.key
    in_any_order = (" ".join(sorted(key.split())) for key in keys)
    distance = min(OSA.normalized_distance(*keys), OSA.normalized_distance(*in_any_order))
    return len(years) > 1, distance, other.games


@writing()
def tell_apart(one: Player, other: Player) -> None:
    first, second = sorted([one, other], key=lambda player: player.pk)
    Distinction.objects.get_or_create(one=first, other=second)
