"""Games that come again grouped in another way: a league's singly, or a match's one by one.

Rounds and last days then differ, so these games are compared by their own days.
"""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tournaments.formats.records import Event

Sides = frozenset[tuple[str, int]]
DayAndSides = tuple[dt.date, Sides]

CONVINCING_RESULTS = 3
"""How many equal games without scores are no coincidence."""


class GamesByDay:
    """The games of some events, which are numbered as they are added."""

    def __init__(self) -> None:
        self._of_leagues: dict[DayAndSides, list[int]] = defaultdict(list)
        self._of_others: dict[DayAndSides, list[int]] = defaultdict(list)
        self._of_stored_matches: dict[DayAndSides, list[int]] = defaultdict(list)
        self._events: list[Event] = []
        self._sizes: list[int] = []

    def add(self, event: Event, *, is_stored: bool) -> None:
        games, number = _games(event), len(self._events)
        is_longer_match = not event.name and not event.is_single_game
        index = self._of_leagues if event.is_league else self._of_others
        for game in games:
            index[game].append(number)
            if is_stored and is_longer_match:
                self._of_stored_matches[game].append(number)
        self._events.append(event)
        self._sizes.append(len(games))

    def sharing(self, event: Event, share: float) -> Iterator[tuple[Event, int, int]]:
        """The events that have this share of the smaller one's games in common with an event.

        Each comes with the number of those games, and of the event's own.
        """
        games, shared = _games(event), Counter[int]()
        for game in games:
            shared.update(self._of_leagues.get(game, ()))
            if event.is_league:
                shared.update(self._of_others.get(game, ()))
            elif event.is_single_game:
                for number in self._of_stored_matches.get(game, ()):
                    shared[number] += self._events[number].time == event.time
        for number, count in shared.most_common():
            if count >= share * min(len(games), self._sizes[number]):
                yield self._events[number], count, len(games)


class SpreadGames:
    """Single games, to hold against a tournament of several days, whose games have no days."""

    def __init__(self, games: Iterable[Event]) -> None:
        self._by_sides: dict[Sides, list[Event]] = defaultdict(list)
        self._days: list[dt.date] = []
        for event in games:
            self._days.append(event.date)
            for _day, sides in _games(event):
                self._by_sides[sides].append(event)
        self._days.sort()

    def within(self, tournament: Event, share: float) -> list[Event]:
        """Those that it has, if they are this share of its games or of all in its days."""
        first, last = tournament.start_date or tournament.date, tournament.date
        own = _games(tournament)
        shared, found = 0, []
        for _day, sides in own:
            equal = [each for each in self._by_sides.get(sides, ()) if first <= each.date <= last]
            shared += bool(equal)
            found += equal
        meanwhile = bisect_right(self._days, last) - bisect_left(self._days, first)
        is_scored = any(game.scores for each in tournament.sections for game in each.games)
        is_convincing = is_scored or shared >= CONVINCING_RESULTS
        is_most = shared >= share * len(own) or len(found) >= share * meanwhile
        return found if is_convincing and is_most else []


def lasts_days(event: Event) -> bool:
    """Whether it was played on several days that it does not tell apart, as a log with a name."""
    return (event.start_date or event.date) < event.date and not event.is_league


def _games(event: Event) -> set[DayAndSides]:
    games = set()
    for section in event.sections:
        for game in section.games:
            if game.status.is_played:
                sides = zip(section.ids_in(game), game.scores or game.points, strict=True)
                games.add((section.date or event.date, frozenset(sides)))
    return games
