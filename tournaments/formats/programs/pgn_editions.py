"""Divides the games of one Event name among the times that it was held."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from tournaments.formats.dates import Dates
from tournaments.formats.problems import Unreadable
from tournaments.formats.programs.pgn_scanner import COLOURS, TaggedGame, stated_dates
from tournaments.formats.reading import DateOrder, Options
from tournaments.formats.records import is_numbered

_PAUSE = dt.timedelta(days=90)
_PAUSE_WITH_RISING_ROUNDS = dt.timedelta(days=270)


def editions(games: Sequence[TaggedGame], options: Options) -> list[list[TaggedGame]]:
    """The games of each edition, the earliest first.

    A new one starts after a long pause, or when the rounds start over: they go back, to one that a
    player has already played. A postponed game goes back too, but to a round that its players lack.
    """
    days = days_of(games, options.date_order)
    by_day: dict[dt.date, list[TaggedGame]] = defaultdict(list)
    for game, day in zip(games, days, strict=True):
        by_day[day].append(game)

    starts: dict[dt.date, dt.date] = {}
    start = last = min(by_day)
    played: set[tuple[int, str]] = set()
    highest = 0
    for day in sorted(by_day):
        seats = _seats(by_day[day], options)
        lowest = min((round for round, _name in seats), default=0)
        again = any(round == lowest for round, _name in seats & played)
        pause = _PAUSE_WITH_RISING_ROUNDS if 0 < highest < lowest else _PAUSE
        if day - last > pause or (again and lowest < highest):
            start, played, highest = day, set(), 0
        starts[day], last = start, day
        played |= seats
        highest = max([highest, *(round for round, _name in seats)])

    found: dict[dt.date, list[TaggedGame]] = {start: [] for start in starts.values()}
    for game, day in zip(games, days, strict=True):
        found[starts[day]].append(game)
    return list(found.values())


def days_of(games: Sequence[TaggedGame], order: DateOrder | None) -> list[dt.date]:
    """Each game's day. One without a day that can be read goes with the game before it."""
    stated = stated_dates(games)
    dates = Dates((date.text for date in stated.values()), order)
    known = {}
    for index, date in stated.items():
        with suppress(Unreadable):
            known[index] = dates.read(date.text)[0]
    days, day = [], next(iter(known.values()), dt.date.min)
    for index in range(len(games)):
        days.append(day := known.get(index, day))
    return days


def _seats(games: Sequence[TaggedGame], options: Options) -> set[tuple[int, str]]:
    """Each numbered round, with each name that plays in it."""
    seats = set()
    for game in games:
        if is_numbered(game.round) and len(game.round) < 10:
            seats |= {(int(game.round), options.key_of(game.tag(colour))) for colour in COLOURS}
    return seats
