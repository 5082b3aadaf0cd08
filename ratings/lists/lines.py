"""The lines of a rating list, which are the same whether it is live, as of a day, or official."""

import datetime as dt
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from itertools import compress, filterfalse, repeat
from types import SimpleNamespace
from typing import Any, NamedTuple

from federation.names.sorting import sort_keys
from ratings.lists.columns import BY_NAME, COLUMNS

_BLANKS = {column.name: column.blank for column in COLUMNS}


class ListLine(SimpleNamespace):
    """One player on a list, with an attribute for each of `COLUMNS`."""

    player: int
    public_id: str
    rating: float
    rank: int
    place: int
    """The rank among the lines that a filter has left."""

    def __init__(self, pairs: Iterable[tuple[str, Any]] = (), /, **cells: Any) -> None:
        vars(self).update(_BLANKS)
        vars(self).update(pairs, **cells)


def lines_from(columns: Mapping[str, Iterable[Any]]) -> list[ListLine]:
    """Lines from their columns, which are faster to work out than a line at a time."""
    rows = zip(*columns.values(), strict=True)
    return list(map(ListLine, map(zip, repeat(list(columns)), rows)))


class Filter(NamedTuple):
    chosen: Mapping[str, str] = {}
    """By the name of a column, the value that a line must have there."""
    played_since: dt.date | None = None


def is_blank(cell: Any) -> bool:
    return cell in (None, "", [])


def values_in(cell: Any) -> list[str]:
    """The texts that a filter can choose a cell by. A player can be in several age groups."""
    if is_blank(cell):
        return []
    return cell if isinstance(cell, list) else [str(cell)]


class Lines(ABC):
    """A list, best first. It can be long, so only the lines that are sliced out of it are read.

    One subclass reads from the database and one from memory. A property test holds them equal.
    """

    def __init__(self, columns: Collection[str]) -> None:
        self.columns = columns
        """The names of those that this kind of list has."""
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
        ratings = {line.rating for line in lines}
        ranks = self.whole._ranks(ratings)
        places = ranks if self.whole is self else self._ranks(ratings)
        for line in lines:
            line.rank, line.place = ranks[line.rating], places[line.rating]
        return lines

    def _ranks(self, ratings: Set[float]) -> dict[float, int]:
        """The rank of each of these ratings among the lines."""
        rising = sorted(self._ratings_above(min(ratings)))
        return {rating: len(rising) - bisect_right(rising, rating) + 1 for rating in ratings}

    def has(self, name: str) -> bool:
        """Whether any line has a value in this column."""
        if name not in self.columns:
            return False
        return bool(self.choices[name]) if BY_NAME[name].filter else self._has_value(name)

    def filtered(self, wanted: Filter) -> "Lines":
        if not any(wanted):
            return self
        kept = self._only(wanted)
        kept.whole = self
        return kept

    def sort(self, name: str, *, falling: bool) -> None:
        """Sort by a column: text as in the reader's language, and blanks last either way."""
        if name in ("rank", "place"):
            name, falling = "rating", not falling
        self._sort(name, falling)

    def _sort(self, name: str, falling: bool) -> None:
        cells = dict(self._cells(name))
        if BY_NAME[name].type is str:
            filled = list(compress(cells, cells.values()))
            keys = dict(zip(filled, sort_keys(filter(None, cells.values())), strict=True))
        else:
            keys = {player: cell for player, cell in cells.items() if not is_blank(cell)}
        self._order = sorted(keys, key=keys.__getitem__, reverse=falling)
        self._order += filterfalse(keys.__contains__, cells)

    @property
    @abstractmethod
    def choices(self) -> dict[str, set[str]]:
        """The values that occur in each column that has a filter."""

    @property
    @abstractmethod
    def _count(self) -> int: ...

    @abstractmethod
    def _has_value(self, name: str) -> bool: ...

    @abstractmethod
    def _ratings_above(self, rating: float) -> Iterable[float]: ...

    @abstractmethod
    def _cells(self, name: str) -> Iterable[tuple[int, Any]]:
        """Each player with their value in a column, in the order that equal values keep.

        That is the best player first. Equal names go by id, which is far quicker to read.
        """

    @abstractmethod
    def _between(self, part: slice) -> list[ListLine]: ...

    @abstractmethod
    def _of(self, players: list[int]) -> list[ListLine]: ...

    @abstractmethod
    def _only(self, wanted: Filter) -> "Lines": ...
