"""The one search by name, for the public and for staff.

Matches are ranked in Python, so that they are the same on any database.
"""

import re
from collections.abc import Sequence
from itertools import compress, count, repeat
from operator import itemgetter
from typing import TypeVar

from django.db.models import Model, QuerySet
from rapidfuzz import process
from rapidfuzz.distance import OSA

from federation.database import chunks
from federation.names.spelling import latin, respelled, search_texts, spelled

AnyModel = TypeVar("AnyModel", bound=Model)

LONGEST_QUERY = 100
_TELLING = 4
"""From this many letters, a word may be mistyped or respelled. With one less, inside another."""
_WHOLE, _BEGUN, _RESPELLED, _INSIDE, _MISTYPED = range(5)


def best_matches(
    query: str, names: Sequence[tuple[int, str]], *, in_order: bool = False
) -> list[int]:
    """The ids whose names fit every word of the query, the closest fit first.

    Equal fits go by the alphabet or, with `in_order`, stay as they are.
    """
    asked = query_words(query)
    if not asked or not names:
        return []
    lines = spelled(map(itemgetter(1), names))
    clue = re.compile("|".join(map(re.escape, clues_for(asked))))
    fitting = dict.fromkeys(compress(count(), map(clue.search, search_texts(lines))), 0)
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


def query_words(query: str) -> list[str]:
    return latin(query[:LONGEST_QUERY]).replace("'", "").split()


def clues_for(asked: list[str]) -> list[str]:
    """Every name that fits has one of these. One slip leaves a word's beginning or end whole."""
    word = max(asked, key=len, default="")
    if len(word) < _TELLING:
        return [word if len(word) == _TELLING - 1 else f" {word}"]
    half = len(word) // 2
    return [f" {word[:half]}", f"{word[half + 1 :]} ", word, f" {respelled(word)}"]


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
        plain, plain_words = respelled(asked), respelled(" ".join(vocabulary)).split()
        alike = compress(vocabulary, map(str.startswith, plain_words, repeat(plain)))
        costs |= dict.fromkeys(alike, _RESPELLED)
    begun = (word for word in holding if word.startswith(asked))
    return costs | {word: _WHOLE if word == asked else _BEGUN for word in begun}


def first_among(rows: QuerySet[AnyModel], ids: list[int], most: int) -> list[AnyModel]:
    """The first of these ids that are among the rows."""
    found: list[AnyModel] = []
    for some in chunks(ids, 2 * most):
        by_id = rows.in_bulk(some)
        found += [by_id[pk] for pk in some if pk in by_id]
        if len(found) >= most:
            break
    return found[:most]
