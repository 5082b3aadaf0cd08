"""Finding players, clubs and tournaments. It is done here, so it is the same on any database."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from anyascii import anyascii
from django.db.models import Model, QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from federation.models import Alias, Club, Player
from federation.names import fold, id_key
from ratings.publicity import public_clubs, public_players
from tournaments.formats.records import Kind
from tournaments.models import Revision

Row = TypeVar("Row", bound=Model)

LONGEST_QUERY = 100
# Cyrillic has many Latin spellings: Alyona and Alena, Timofey and Timofej, Khan and Han.
_SPELLINGS = re.compile(r"[yj]o|kh|[yj]|w|x|ts|tz")
_PLAIN = {
    "yo": "e",
    "jo": "e",
    "kh": "h",
    "y": "i",
    "j": "i",
    "w": "v",
    "x": "ks",
    "ts": "c",
    "tz": "c",
}


@lru_cache(maxsize=200_000)
def words_of(text: str) -> tuple[str, ...]:
    """In plain Latin letters. O'Dell is both "odell" and its parts."""
    latin = anyascii(text)
    whole = fold(latin.replace("'", "")).split()
    return tuple(dict.fromkeys([*whole, *fold(latin).split()]))


def _plain(word: str) -> str:
    return _SPELLINGS.sub(lambda found: _PLAIN[found[0]], word)


def best_matches(query: str, names: Iterable[tuple[int, str]]) -> list[int]:
    """The ids whose names fit every word of the query, the closest fit first."""
    asked = fold(anyascii(query[:LONGEST_QUERY]).replace("'", "")).split()
    named = [(pk, words_of(name)) for pk, name in names]
    vocabulary = list({word for _pk, words in named for word in words})
    costs = [_costs(word, vocabulary) for word in asked]
    totals: dict[int, int] = {}
    for pk, words in named if costs else ():
        if all(not cost.keys().isdisjoint(words) for cost in costs):
            total = sum(min(cost[word] for word in words if word in cost) for cost in costs)
            totals[pk] = min(total, totals.get(pk, total))
    return sorted(totals, key=totals.__getitem__)


def _costs(asked: str, vocabulary: list[str]) -> dict[str, int]:
    """The words that one of the query can stand for: whole, begun, respelled, inside, mistyped."""
    costs: dict[str, int] = {}
    if len(asked) >= 4 and not asked.isdigit():
        slips = process.extract(asked, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
        costs.update((word, 4) for word, _distance, _index in slips)
    plain = _plain(asked)
    for word in vocabulary:
        if word.startswith(asked):
            costs[word] = 0 if word == asked else 1
        elif len(asked) >= 4 and _plain_word(word).startswith(plain):
            costs[word] = 2
        elif len(asked) >= 3 and asked in word:
            costs[word] = 3
    return costs


_plain_word = lru_cache(maxsize=200_000)(_plain)


def find_players(query: str, among: QuerySet[Player], most: int) -> list[Player]:
    people = Player.objects.current().filter(erased=False).order_by("key")
    names = [
        *people.values_list("pk", "name"),
        *Alias.objects.order_by().values_list("player", "name"),
    ]
    by_id = Player.objects.filter(public_id__iexact=id_key(query[:LONGEST_QUERY]))
    ids = list(dict.fromkeys([*(each.survivor.pk for each in by_id), *best_matches(query, names)]))
    return _first(among.select_related("club"), ids, most)


def _first(rows: QuerySet[Row], ids: list[int], most: int) -> list[Row]:
    found = rows.in_bulk(ids[:900])
    return [found[pk] for pk in ids if pk in found][:most]


@dataclass
class Found:
    players: list[Player]
    clubs: list[Club]
    tournaments: list[Revision]


def search(query: str, most: int) -> Found:
    """What the public may see."""
    events = Revision.objects.public().filter(kind=Kind.TOURNAMENT).order_by("-date")
    titles = (
        (pk, f"{name} {date.year}") for pk, name, date in events.values_list("pk", "name", "date")
    )
    return Found(
        find_players(query, public_players(), most),
        _first(public_clubs(), best_matches(query, Club.objects.values_list("pk", "name")), most),
        _first(events.select_related("tournament__pool"), best_matches(query, titles), most),
    )
