"""Where a text holds a person's name, and where it only may. No Django."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from federation.names.folding import fold

BLANK = "[…]"
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-~“”‘’„«»–—…]+")
_BESIDE = 3
"""So many words on either side can make a find part of another player's longer name."""

Words = tuple[str, ...]


class Find(NamedTuple):
    """A stretch of a text, by its characters."""

    start: int
    end: int
    is_exact: bool
    is_anothers: bool = False
    """Whether a doubtful find is exactly another player's name, or lies within that."""


def _words(text: str) -> list[str]:
    """A text's words, folded, but for a lone capital, which may be an initial."""
    folded = ((word, fold(word).replace(" ", "")) for word in _WORD.findall(text))
    return [key.upper() if len(word) == 1 and word.isupper() else key for word, key in folded]


def _in_any_order(words: Iterable[str]) -> Words:
    return tuple(sorted(map(str.lower, words)))


def _may_say(words: Sequence[str], name: Words) -> bool:
    """Whether each word is another of the name's, allowing for initials and for endings.

    Words from its middle alone, such as "van der", say nothing.
    """
    left = sorted(name, key=len, reverse=True)
    for written in sorted(words, key=len, reverse=True):
        word, is_initial = written.lower(), written.isupper() and len(left) < len(name)
        fits = (
            each for each in left if _is_form_of(word, each) or (is_initial and each[:1] == word)
        )
        if (part := word if word in left else next(fits, None)) is None:
            return False
        left.remove(part)
    return name[0] not in left or name[-1] not in left


def _is_form_of(word: str, part: str) -> bool:
    """Whether a word is a part of the name, perhaps with another ending.

    Titles in Slovak, Swedish and Russian inflect a name: Jána Nováka, Bergs, Ивановой.
    """
    stem = part[: max(3, len(part) - 2)]
    return len(part) >= 3 and word.startswith(stem) and len(word) <= len(part) + 3


class MentionFinder:
    def __init__(self, spellings: Iterable[str], other_names: Iterable[str]) -> None:
        self._names = {tuple(map(str.lower, _words(each))) for each in spellings} - {()}
        joined = {("".join(order),) for name in self._names for order in (name, name[::-1])}
        self._exact = set(map(_in_any_order, self._names | joined))
        self._possessives = {f"{name[0]}s" for name in self._exact if len(name) == 1}
        self._stems = tuple({word[:3] for name in self._exact for word in name})
        self._longest = max(map(len, self._names), default=0)
        self._others = {_in_any_order(_words(each)) for each in other_names}

    def finds(self, text: str) -> list[Find]:
        """Where a text has the name, or may have it. Finds can overlap.

        An exact find is a whole spelling, in any case, accents and order of words.
        """
        words = _words(text)
        exact = [run for run in self._runs(words) if self._is_exact(words[run.start : run.stop])]
        covered = {index for run in exact for index in run}
        doubtful: list[range] = []
        for run in self._runs(words):
            # The rest of a longer name can stand around an exact find, but not across its edge.
            is_apart = not {run.start - 1, run.start} <= covered and not (
                {run.stop - 1, run.stop} <= covered
            )
            is_new = not covered.issuperset(run) and not (
                doubtful and run.stop <= doubtful[-1].stop
            )
            if is_apart and is_new and self._is_doubtful(words[run.start : run.stop]):
                doubtful.append(run)
        spans = [each.span() for each in _WORD.finditer(text)] if exact or doubtful else []
        return [
            *(Find(spans[run[0]][0], spans[run[-1]][1], True) for run in exact),
            *(
                Find(spans[run[0]][0], spans[run[-1]][1], False, self._is_anothers(words, run))
                for run in doubtful
            ),
        ]

    def _runs(self, words: list[str]) -> Iterator[range]:
        """The neighbouring words that are worth a look: by their start, and the longest first."""
        for start, word in enumerate(words):
            if len(word) == 1 or word.startswith(self._stems):
                for stop in range(min(start + self._longest, len(words)), start, -1):
                    yield range(start, stop)

    def _is_exact(self, words: list[str]) -> bool:
        return _in_any_order(words) in self._exact

    def _is_doubtful(self, words: list[str]) -> bool:
        if len(words) == 1:
            return words[0] in self._possessives
        return any(_may_say(words, name) for name in self._names)

    def _is_anothers(self, words: list[str], run: range) -> bool:
        for before, after in product(range(_BESIDE + 1), repeat=2):
            widened = words[max(0, run.start - before) : run.stop + after]
            if _in_any_order(widened) in self._others:
                return True
        return False


def blanked(text: str, finds: Iterable[Find]) -> str:
    """The text with a blank in place of each find. Finds that overlap share one blank."""
    parts: list[str] = []
    kept_from = 0
    for find in sorted(finds):
        if find.start >= kept_from:
            parts += [text[kept_from : find.start], BLANK]
        kept_from = max(kept_from, find.end)
    return "".join([*parts, text[kept_from:]])
