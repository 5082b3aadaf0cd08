"""Names that are not equal, and may be the same person's: a typo, swapped words, a cut-off."""

from collections.abc import Iterator
from functools import partial
from itertools import compress

from rapidfuzz import process
from rapidfuzz.distance import OSA

CUT_OFF_LENGTH = 12
MOST_SLIPS = 2
CROWD = 400
"""A word that more names than this share says nothing, and would make the search quadratic."""

_close_to = partial(process.extract, scorer=OSA.distance, score_cutoff=MOST_SLIPS, limit=None)


def resemble(one: str, other: str) -> bool:
    """Whether two name keys could be one person's."""
    short, long = sorted([one, other], key=len)
    few, many = sorted([one.split(), other.split()], key=len)
    slips = 0 if len(short) < 5 else 1 if len(short) < 12 else MOST_SLIPS
    return (
        (len(short) >= CUT_OFF_LENGTH and long.startswith(short))
        or (len(few) > 1 and set(few) <= set(many))
        or OSA.distance(one, other, score_cutoff=slips) <= slips
        or OSA.distance("".join(sorted(few)), "".join(sorted(many)), score_cutoff=slips) <= slips
        or (len(few) == len(many) > 1 and _shortened(few, many))
    )


def _shortened(one: list[str], other: list[str]) -> bool:
    """Whether all words are equal but one, which begins the other: j smith and john smith."""
    unequal = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    return len(unequal) == 1 and any(a.startswith(b) or b.startswith(a) for a, b in unequal)


class NameIndex:
    """Finds the name keys that resemble one, without comparing it with them all."""

    def __init__(self) -> None:
        self._blocks: dict[tuple[str, str], tuple[list[str], list[str], list[int]]] = {}
        """Each block's keys and, in the same order, their sorted words and their initials."""

    def add(self, key: str) -> None:
        words, own = _sorted_words(key), _initials(key)
        for block in set(_blocks(key)):
            keys, sorted_words, initials = self._blocks.setdefault(block, ([], [], []))
            keys.append(key)
            sorted_words.append(words)
            initials.append(own)

    def like(self, key: str) -> list[str]:
        found = [each for each in set(self._sift(key)) if each != key and resemble(key, each)]
        return sorted(found, key=lambda other: (OSA.distance(key, other), other))

    def _sift(self, key: str) -> Iterator[str]:
        """Those in a key's blocks that may resemble it, which is far quicker to tell.

        Unless two such names are a few slips apart, one has all the initials of the other.
        """
        words, own = _sorted_words(key), _initials(key)
        for keys, sorted_words, initials in filter(None, map(self._blocks.get, _blocks(key))):
            if len(keys) > CROWD:
                continue
            for _text, _slips, index in _close_to(key, keys) + _close_to(words, sorted_words):
                yield keys[index]
            yield from compress(keys, [own | each in (own, each) for each in initials])


def _sorted_words(key: str) -> str:
    return "".join(sorted(key.split()))


def _initials(key: str) -> int:
    """A bit for each word's first letter. Some letters share one."""
    return sum({1 << ord(word[0]) % 30 for word in key.split()})


def _blocks(key: str) -> Iterator[tuple[str, str]]:
    """The buckets that a name key is filed in: its words, its beginning and its end.

    One typing mistake leaves one of them whole. A name with other digits is another name.
    """
    digits = "".join(filter(str.isdigit, key))
    letters = key.replace(" ", "")
    for part in (*key.split(), letters[:3] + "…", "…" + letters[-3:]):
        yield digits, part
