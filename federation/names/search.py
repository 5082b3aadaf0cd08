"""Which names fit what someone typed into a search box, and how well. No Django.

This is done in Python, so that it is the same on any database.
"""

import re
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import itemgetter

from rapidfuzz import process
from rapidfuzz.distance import OSA

from federation.names.spelling import latin, respelled, search_texts, spelled

LONGEST_QUERY = 100
_TELLING = 4
"""From this many letters, a word may be mistyped or respelled. With one less, inside another."""
_WHOLE, _BEGUN, _RESPELLED, _INSIDE, _MISTYPED = range(5)


def best_matches(
    query: str, names: Sequence[tuple[int, str]], *, in_order: bool = False, forgiving: bool = True
) -> list[int]:
    """The ids whose names fit every word of the query, the closest fit first.

    Equal fits go by the alphabet or, with `in_order`, stay as they are. Without `forgiving`, no
    word may be mistyped or respelled.
    """
    asked = words_in(query)
    if not asked or not names:
        return []
    lines = spelled(map(itemgetter(1), names))
    clue = re.compile("|".join(map(re.escape, clues_for(query))))
    total_costs = dict.fromkeys(compress(count(), map(clue.search, search_texts(lines))), 0)
    for word in asked:
        words_of = {index: lines[index].split() for index in total_costs}
        costs = _costs(word, list(set(chain.from_iterable(words_of.values()))), forgiving)
        for index, words in words_of.items():
            if fits := costs.keys() & words:
                total_costs[index] += min(map(costs.__getitem__, fits))
            else:
                del total_costs[index]
    found = list(total_costs) if in_order else sorted(total_costs, key=lines.__getitem__)
    found.sort(key=total_costs.__getitem__)
    return list(dict.fromkeys(names[index][0] for index in found))


def words_in(query: str) -> list[str]:
    """A query's words in small Latin letters."""
    return latin(query[:LONGEST_QUERY]).replace("'", "").split()


def clues_for(query: str) -> list[str]:
    """Pieces of text, one of which is in every name that fits the query.

    One typing mistake leaves a word's beginning or its end whole.
    """
    word = max(words_in(query), key=len, default="")
    if len(word) < _TELLING:
        return [word if len(word) == _TELLING - 1 else f" {word}"]
    half = len(word) // 2
    beginning, plain = f" {word[:half]}", f" {respelled(word)}"
    clues = [beginning, f"{word[half + 1 :]} ", word]
    return clues if plain.startswith(beginning) else [*clues, plain]


def _costs(asked: str, vocabulary: list[str], forgiving: bool) -> dict[str, int]:
    """The words that one of the query can stand for, each with how far it is from it."""
    costs: dict[str, int] = {}
    if forgiving and len(asked) >= _TELLING and not asked.isdigit():
        slips = process.extract(asked, vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
        costs.update((word, _MISTYPED) for word, _distance, _index in slips)
    holding = [word for word in vocabulary if asked in word]
    if len(asked) >= _TELLING - 1:
        costs |= dict.fromkeys(holding, _INSIDE)
    if forgiving and len(asked) >= _TELLING:
        plain, plain_words = respelled(asked), respelled(" ".join(vocabulary)).split()
        alike = compress(vocabulary, map(str.startswith, plain_words, repeat(plain)))
        costs |= dict.fromkeys(alike, _RESPELLED)
    begun = (word for word in holding if word.startswith(asked))
    return costs | {word: _WHOLE if word == asked else _BEGUN for word in begun}
