"""Games on their players' own days as one tournament, with a stage for each day."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from tournaments.formats.records import Entrant, Event, GameRecord, SectionRecord

_LEAST_DAYS = 4
LONGEST_USUAL_PAUSE = dt.timedelta(days=21)
_FEW_GAMES = 3


class DatedGame(NamedTuple):
    day: dt.date
    time: dt.time | None
    game: GameRecord


def league_event(
    name: str, entrants: Mapping[int, Entrant], games: Iterable[DatedGame], source: str
) -> Event:
    """A league. A stage is named by its day, so a longer file has the same ones and some more."""
    by_day: dict[dt.date, list[DatedGame]] = defaultdict(list)
    for each in games:
        by_day[each.day].append(each)
    stages = [_stage(day, entrants, by_day[day], source) for day in sorted(by_day)]
    return Event(name, max(by_day), start_date=min(by_day), sections=stages)


def _stage(
    day: dt.date, entrants: Mapping[int, Entrant], games: list[DatedGame], source: str
) -> SectionRecord:
    stage = SectionRecord(day.isoformat(), day, source=source)
    numbers: dict[int, int] = {}
    for each in sorted(games, key=lambda each: each.time or dt.time.min):
        seats = tuple(numbers.setdefault(seat, len(numbers) + 1) for seat in each.game.seats)
        stage.games.append(each.game._replace(seats=seats))
    stage.entrants = {number: entrants[seat] for seat, number in numbers.items()}
    return stage


def looks_like_league(by_day: Mapping[dt.date, Sequence[GameRecord]]) -> bool:
    """Whether the games of one name fall on many days close together, a few on each.

    A club's weekly tournament has many days too, but there everyone plays several games.
    """
    if len(by_day) < _LEAST_DAYS:
        return False
    pauses = [later - earlier for earlier, later in pairwise(sorted(by_day))]
    quiet = sum(map(_is_quiet, by_day.values()))
    return median_low(pauses) <= LONGEST_USUAL_PAUSE and 2 * quiet > len(by_day)


def _is_quiet(games: Sequence[GameRecord]) -> bool:
    seats = [seat for game in games for seat in game.seats]
    return len(games) <= _FEW_GAMES or len(seats) <= 2 * len(set(seats))
