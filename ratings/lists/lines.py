"""The lines of a rating list, which are the same whether it is live, as of a day, or official."""

import datetime as dt
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any, NamedTuple

from django.utils.translation import get_language

from federation.names.sorting import sort_key

WORDS = ("name", "club", "country")


@dataclass(slots=True)
class ListLine:
    player: int
    public_id: str
    name: str
    club: str | None
    country: str
    rating: float
    games: int | None
    played: dt.date | None
    change: float | None = None
    """In the last event or, on an official list, since the previous one."""
    deviation: float | None = None
    age_groups: Sequence[str] = ()
    climb: int | None = None
    """Places gained since the previous official list."""
    rank: int = 0
    place: int = 0
    """The rank among the lines that a filter has left."""


class Filter(NamedTuple):
    club: str = ""
    country: str = ""
    age_group: str = ""
    played_since: dt.date | None = None


def _rank(rating: float, rising: list[float]) -> int:
    return len(rising) - bisect_right(rising, rating) + 1


class Lines(ABC):
    """A list, best first. It can be long, so only the lines that are sliced out of it are read."""

    def __init__(self) -> None:
        self.whole: Lines = self
        self._order: list[int] | None = None

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[ListLine]:
        return iter(self[:])

    def __getitem__(self, part: slice) -> list[ListLine]:
        lines = self._between(part) if self._order is None else self._of(self._order[part])
        if not lines:
            return []
        lowest = min(line.rating for line in lines)
        overall = sorted(self.whole._ratings_above(lowest))
        own = overall if self.whole is self else sorted(self._ratings_above(lowest))
        for line in lines:
            line.rank, line.place = _rank(line.rating, overall), _rank(line.rating, own)
        return lines

    def filtered(self, wanted: Filter) -> "Lines":
        if not any(wanted):
            return self
        kept = self._only(wanted)
        kept.whole = self
        return kept

    def sort(self, field: str, *, falling: bool) -> None:
        """Names go as in the reader's language, and blanks go last in either direction."""
        if field in ("rank", "place"):
            field, falling = "rating", not falling
        self._sort(field, falling)

    def _sort(self, field: str, falling: bool) -> None:
        cells = dict(self._column(field))
        filled = {player: value for player, value in cells.items() if value or value == 0}
        if field in WORDS:
            language = get_language()
            filled = {player: sort_key(text, language) for player, text in filled.items()}
        self._order = sorted(filled, key=filled.__getitem__, reverse=falling)
        self._order += filterfalse(filled.__contains__, cells)

    @abstractmethod
    def has(self, field: str) -> bool:
        """Whether any line has a value there."""

    @property
    @abstractmethod
    def choices(self) -> dict[str, set[str]]:
        """The clubs, countries and age groups that occur, by the field of `Filter`."""

    @property
    @abstractmethod
    def _count(self) -> int: ...

    @abstractmethod
    def _ratings_above(self, rating: float) -> Iterable[float]: ...

    @abstractmethod
    def _column(self, field: str) -> Iterable[tuple[int, Any]]:
        """Each player with their value, best player first."""

    @abstractmethod
    def _between(self, part: slice) -> list[ListLine]: ...

    @abstractmethod
    def _of(self, players: list[int]) -> list[ListLine]: ...

    @abstractmethod
    def _only(self, wanted: Filter) -> "Lines": ...
