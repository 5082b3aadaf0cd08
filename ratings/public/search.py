"""Finding players, clubs and tournaments. It is done here, so it is the same on any database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from operator import itemgetter
from typing import TypeVar

from anyascii import anyascii
from django.db.models import CharField, Model, QuerySet, Value
from django.db.models.functions import Cast, Concat, Substr
from rapidfuzz import process
from rapidfuzz.distance import OSA

from federation.database import chunks
from federation.models import Alias, Club, Player
from federation.names import fold, id_key
from ratings.public.visibility import public_clubs, public_players, public_tournaments
from tournaments.formats.records import Kind
from tournaments.models import Revision

Row = TypeVar("Row", bound=Model)

LONGEST_QUERY = 100
_TELLING = 4
"""From this many letters, a word may be mistyped or respelled. With one less, inside another."""
_WHOLE, _BEGUN, _RESPELLED, _INSIDE, _MISTYPED = range(5)
# Cyrillic has many Latin spellings: Alyona and Alena, Timofey and Timofej, Khan and Han.
_RESPELLINGS = {
    **{"yo": "e", "jo": "e", "kh": "h", "ts": "c", "tz": "c"},
    **{"y": "i", "j": "i", "w": "v", "x": "ks"},
}
_BETWEEN = "\0"
"""Names are worked on as one text, which is many times faster. No name has this character."""


class _Latin(dict[int, str]):
    """For `str.translate`: small Latin letters, and a space for punctuation but the apostrophe."""

    def __missing__(self, code: int) -> str:
        letters = (each if each in f"'{_BETWEEN}" else fold(each) for each in anyascii(chr(code)))
        return self.setdefault(code, "".join(each or " " for each in letters))


_LATIN = _Latin()


def _spelled(names: Iterable[str]) -> list[str]:
    """Each name's words in plain Latin letters, between spaces. O'Dell is "odell", "o", "dell"."""
    lines = f" {f' {_BETWEEN} '.join(names)} ".translate(_LATIN).split(_BETWEEN)
    return [
        " ".join([line.replace("'", ""), *line.split("'")]) if "'" in line else line
        for line in lines
    ]


def _respelled(text: str) -> str:
    for letters, plain in _RESPELLINGS.items():
        text = text.replace(letters, plain)
    return text


def best_matches(
    query: str, names: Sequence[tuple[int, str]], *, in_order: bool = False
) -> list[int]:
    """The ids whose names fit every word of the query, the closest fit first.

    Equal fits go by the alphabet or, with `in_order`, stay as they are.
    """
    asked = query[:LONGEST_QUERY].translate(_LATIN).replace("'", "").split()
    if not asked or not names:
        return []
    lines = _spelled(map(itemgetter(1), names))
    fitting = dict.fromkeys(_possible(max(asked, key=len), lines), 0)
    for word in asked:
        words = {index: lines[index].split() for index in fitting}
        costs = _costs(word, list({each for own in words.values() for each in own}))
        fitting = {
            index: fitting[index] + min(map(costs.get, own, repeat(_MISTYPED)))
            for index, own in words.items()
            if not costs.keys().isdisjoint(own)
        }
    found = fitting if in_order else sorted(fitting, key=lines.__getitem__)
    return list(dict.fromkeys(names[n][0] for n in sorted(found, key=fitting.__getitem__)))


def _possible(asked: str, lines: list[str]) -> list[int]:
    """A quick first cut. One slip leaves the beginning or the end of a word whole."""
    if len(asked) < _TELLING:
        begun = asked if len(asked) == _TELLING - 1 else f" {asked}"
        return [index for index, line in enumerate(lines) if begun in line]
    half, plain = len(asked) // 2, f" {_respelled(asked)}"
    head, tail = f" {asked[:half]}", f"{asked[half + 1 :]} "
    respelled = _respelled(_BETWEEN.join(lines)).split(_BETWEEN)
    return [
        index
        for index, line in enumerate(lines)
        if head in line or tail in line or asked in line or plain in respelled[index]
    ]


def _costs(asked: str, vocabulary: list[str]) -> dict[str, int]:
    """The words that one of the query can stand for, each with how far it is from it."""
    costs: dict[str, int] = {}
    if len(asked) >= _TELLING and not asked.isdigit():
        slips = process.extract(asked, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
        costs.update((word, _MISTYPED) for word, _distance, _index in slips)
    holding = [word for word in vocabulary if asked in word]
    if len(asked) >= _TELLING - 1:
        costs |= dict.fromkeys(holding, _INSIDE)
    if len(asked) >= _TELLING:
        plain, respelled = _respelled(asked), _respelled(" ".join(vocabulary)).split()
        alike = compress(vocabulary, map(str.startswith, respelled, repeat(plain)))
        costs |= dict.fromkeys(alike, _RESPELLED)
    begun = (word for word in holding if word.startswith(asked))
    return costs | {word: _WHOLE if word == asked else _BEGUN for word in begun}


def find_players(query: str, among: QuerySet[Player], most: int) -> list[Player]:
    people = Player.objects.filter(erased=False).order_by()
    names = [
        *people.values_list("pk", "name"),
        *Alias.objects.order_by().values_list("player", "name"),
    ]
    id = id_key(query[:LONGEST_QUERY])
    by_id = Player.objects.filter(public_id__in=[id, id.upper(), id.lower()])
    ids = list(dict.fromkeys([*(each.survivor.pk for each in by_id), *best_matches(query, names)]))
    return _first(among.select_related("club"), ids, most)


def _first(rows: QuerySet[Row], ids: list[int], most: int) -> list[Row]:
    """The first of these ids that are among the rows."""
    found: list[Row] = []
    for some in chunks(ids, 2 * most):
        by_id = rows.in_bulk(some)
        found += [by_id[pk] for pk in some if pk in by_id]
        if len(found) >= most:
            break
    return found[:most]


@dataclass
class Found:
    players: list[Player]
    clubs: list[Club]
    tournaments: list[Revision]


def search(query: str, most: int) -> Found:
    """What the public may see."""
    events = Revision.objects.filter(kind=Kind.TOURNAMENT).order_by("-date")
    year = Substr(Cast("date", CharField()), 1, 4)
    dated = events.values_list("pk", Concat("name", Value(" "), year))
    clubs = Club.objects.values_list("pk", "name")
    return Found(
        find_players(query, public_players(), most),
        _first(public_clubs(), best_matches(query, list(clubs)), most),
        _first(public_tournaments(), best_matches(query, list(dated), in_order=True), most),
    )
