"""Names that are not equal, and may be the same person's: a typo, swapped words, a cut-off."""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz.distance import OSA

CUT_OFF_LENGTH = 12
CROWD = 400
"""A word that more names than this share says nothing, and would make the search quadratic."""


def resemble(one: str, other: str) -> bool:
    """Whether two name keys could be one person's."""
    short, long = sorted([one, other], key=len)
    few, many = sorted([one.split(), other.split()], key=len)
    slips = 0 if len(short) < 5 else 1 if len(short) < 12 else 2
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
        self._blocks: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, key: str) -> None:
        for block in set(_blocks(key)):
            self._blocks[block].append(key)

    def like(self, key: str) -> list[str]:
        blocks = (self._blocks.get(block, []) for block in _blocks(key))
        near = set[str]().union(*(block for block in blocks if len(block) <= CROWD))
        found = [other for other in near if other != key and resemble(key, other)]
        return sorted(found, key=lambda other: (OSA.distance(key, other), other))


def _blocks(key: str) -> Iterator[tuple[str, str]]:
    """The buckets that a name key is filed in: its words, its beginning and its end.

    One typing mistake leaves one of them whole. A name with other digits is another name.
    """
    digits = "".join(filter(str.isdigit, key))
    letters = key.replace(" ", "")
    for part in (*key.split(), letters[:3] + "…", "…" + letters[-3:]):
        yield digits, part
