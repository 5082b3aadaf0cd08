"""The engine's whole input."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


class RatedGame(NamedTuple):
    """A played game, with a value per seat in each of the first three fields."""

    players: tuple[int, ...]
    points: tuple[int, ...]
    """In twelfths."""
    scores: tuple[int, ...] = ()
    abandoned: tuple[int, ...] = ()
    """The seats, from 1, that gave up."""


class Start(NamedTuple):
    """A starting rating, which counts if its player has no rating when the section is rated."""

    player: int
    rating: Decimal
    games: int | None = None


@dataclass(slots=True)  # Frozen, it would take four times as long to make.
class RatedSection:
    id: int
    day: dt.date
    """The day that the pool orders it by: its last, or its first."""
    first_day: dt.date
    last_day: dt.date
    games: Sequence[RatedGame]
    is_match: bool = False
    juniors: frozenset[int] = frozenset()
    """Those who are 18 or younger in its last year. The engine never sees a birth year."""
    starts: Sequence[Start] = ()
    unplayed: Sequence[tuple[int, int]] = ()
    """Everyone in order of appearance, with the count of their byes and forfeits.

    It is empty if nobody has any, or if the system does not count them."""

    def players(self) -> Iterator[int]:
        """Those who take part, in order of appearance and with repeats."""
        for player, _count in self.unplayed:
            yield player
        for game in self.games:
            yield from game.players


def added_up(unplayed: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Counts of unplayed games with each player once, since a merge can give one two entries."""
    counts: Counter[int] = Counter()
    for player, count in unplayed:
        counts[player] += count
    return list(counts.items())


@dataclass(frozen=True)
class SetRating:
    """A player's rating at the end of a day, whatever their games gave until then."""

    player: int
    day: dt.date
    rating: Decimal
    games: int | None = None
    deviation: float | None = None


@dataclass(frozen=True)
class Rules:
    since: dt.date
    settings: Mapping[str, object]


@dataclass(frozen=True)
class History:
    system: str
    rules: Sequence[Rules]
    """Oldest first. The first also holds before its date."""
    set_ratings: Sequence[SetRating]
    sections: Sequence[RatedSection]
    """In rating order."""
