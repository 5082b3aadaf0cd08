"""The names nearest to a query that no name fits, as with a wrong first name. No Django."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter

from rapidfuzz.distance import JaroWinkler

from federation.names.search import words_in
from federation.names.spelling import spelled

_ALIKE = 0.75
"""Of two words, from 0 to 1. Bem and Ben have 0.82, and David and Dave 0.85."""


def anchors_of(query: str) -> set[str]:
    """The words of which a near name has at least one, as typed. A single word has no near name."""
    words = words_in(query)
    return {word for word in words if len(word) > 1} if len(words) > 1 else set()


def has_every_word(name: str, query: str) -> bool:
    return set(words_in(query)) <= set(spelled([name])[0].split())


def nearest_matches(query: str, names: Sequence[tuple[int, str]]) -> list[int]:
    """The ids whose names have a word of the query.

    First come those in which the rest is alike, then those in which that word looks like the
    surname, and then the more alike. Any word can be one: some registers put it first.
    """
    asked, anchors = set(words_in(query)), anchors_of(query)
    likeness = cache(JaroWinkler.similarity)
    ranked = []
    for (pk, name), line in zip(names, spelled(map(itemgetter(1), names)), strict=False):
        words = set(line.split())
        if anchors.isdisjoint(words):
            continue
        weakest, others = 1.0, words - asked
        for word in asked - words:
            weakest = min(weakest, max((likeness(word, each) for each in others), default=0))
        has_surname = not anchors.isdisjoint(_likely_surnames(name))
        ranked.append((weakest < _ALIKE, not has_surname, -weakest, line, pk))
    return list(dict.fromkeys(each[-1] for each in sorted(ranked)))


def _likely_surnames(name: str) -> list[str]:
    """The words before a comma, or else all but the first."""
    before, comma, _after = name.partition(",")
    return words_in(before) if comma else words_in(name)[1:]
