"""An invented federation: people with hidden strengths, and years of results between them."""

import datetime as dt
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from tournaments.formats.leagues import DatedGame, league_event
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Kind,
    ListedPlayer,
    Result,
    SectionRecord,
    StartingRating,
    Status,
)
from tournaments.formats.scoring import totals

FIRST_NAMES = [
    "Alma", "Boris", "Cecília", "Dag", "Edita", "Folke", "Greta", "Hynek", "Ilse", "Jarmo", "Kaisa",
    "Ľubor", "Maja", "Nils", "Oľga", "Pavel", "Runa", "Sixten", "Tereza", "Ulf", "Viera", "Åke",
]  # fmt: skip
LAST_NAMES = [
    "Ashgrove", "Brännvik", "Cloudsley", "Dúbravec", "Eldermoor", "Fernhollow", "Glimmerdal",
    "Hazelwick", "Ivybridge", "Jasenovič", "Kestrelby", "Lönnmark", "Mossvale", "Nettlecombe",
    "Orrskär", "Pebbleford", "Quillfeather",
]  # fmt: skip
CYRILLIC_NAMES = ["Алёна Зимородова", "Тимофей Ясенцов", "Вера Ольховникова"]
TOWNS = ["Eastmere", "Northwick", "Saltholm", "Westerfold", "Lindenau"]
OCCASIONS = ["Winter Open", "Spring Cup", "Midsummer Trophy", "Harvest Open", "Championship"]


class DemoData:
    """Invents the demo's people and results: the same every time, with dates up to today."""

    def __init__(self, today: dt.date) -> None:
        self.today = today
        self.random = random.Random(7)
        names = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
        self.people = []
        for number, name in enumerate(self.random.sample(names, 69) + CYRILLIC_NAMES, 1001):
            details = {
                "club": f"{self.random.choice(TOWNS)} Games Club",
                "country": self.random.choice(["SWE", "SVK", "FIN", "IRL"]),
                "birth_year": self.random.randint(1950, 2012),
            }
            self.people.append(Entrant(name, str(number), details=details))
        self.strength = {person.id: self.random.gauss(0, 1) for person in self.people}

    def founding_list(self) -> list[ListedPlayer]:
        """Two in three players with a rating from before the first tournament."""
        day = self.today - dt.timedelta(days=1500)
        return [
            ListedPlayer(person, (), Decimal(round(1900 + 170 * self.strength[person.id])), 60, day)
            for person in self.people[:48]
        ]

    def word_tournaments(self) -> Iterator[Event]:
        """Scored weekend tournaments, some in two divisions, and last season's league."""
        for name, day in self._calendar(every=50):
            field = self._by_strength(self.random.randint(13, 30))
            halves = {"A": field[:12], "B": field[12:]} if len(field) > 24 else {"": field}
            sections = [self._swiss(title, part, 8, scored=True) for title, part in halves.items()]
            yield Event(name, day, start_date=day - dt.timedelta(days=1), sections=sections)
        field = self._by_strength(10)
        days = [self.today - dt.timedelta(days=ago) for ago in (203, 153, 103, 53)]
        stages = [
            replace(self._swiss(f"Stage {number}", field, 4, scored=True), date=day)
            for number, day in enumerate(days, 1)
        ]
        yield Event("Federation League", days[-1], start_date=days[0], sections=stages)

    def chess_tournaments(self, pace: str) -> Iterator[Event]:
        for name, day in self._calendar(every=65):
            section = self._swiss(
                "", self._by_strength(self.random.randint(9, 16)), 7, scored=False
            )
            self._play_off(section)
            yield Event(name.replace(" ", f" {pace} ", 1), day, sections=[section])

    def _play_off(self, section: SectionRecord) -> None:
        """Settle a tie for first place. The last seed wins the play-off."""
        points = totals(section)
        leaders = [seat for seat in points if points[seat] == max(points.values())]
        for rank, seat in enumerate(reversed(leaders), 1) if len(leaders) > 1 else ():
            section.entrants[seat] = replace(section.entrants[seat], rank=rank)

    def spread_tournaments(self) -> Iterator[Event]:
        """Scored one-day tournaments. Three in four players bring a rating from elsewhere."""
        for name, day in self._calendar(every=90):
            section = self._swiss("", self._by_strength(self.random.randint(9, 16)), 7, scored=True)
            for number, each in section.entrants.items():
                if int(each.id) % 4:
                    rating = Decimal(round(1500 + 200 * self.strength[each.id]))
                    start = StartingRating(rating, source="Highland Word League")
                    section.entrants[number] = replace(each, start=start)
            yield Event(name.replace(" ", " Spread ", 1), day, sections=[section])

    def club_nights(self) -> Iterator[Event]:
        """Years of weekly evenings. The first of the people never misses one."""
        for ago in range(8 + 7 * 130, 7, -7):
            yield from self.club_night(ago)

    def club_night(self, ago: int) -> Iterator[Event]:
        """Five sittings of single games for two to four players, some abandoned or unrated."""
        regular, day = self.people[0], self.today - dt.timedelta(days=ago)
        present = self.random.sample(self.people[1:24], 7)
        for sitting in range(5):
            waiting = [regular, *self.random.sample(present, len(present))]
            for number in range(self.random.choice([1, 1, 2])):
                seats = self.random.choice([2, 2, 2, 2, 2, 2, 3, 4])
                table, waiting = waiting[:seats], waiting[seats:]
                time = dt.time(17 + sitting, 30 * number + self.random.randrange(30))
                is_friendly = sitting == number == 0 and ago % 70 == 15
                yield self._single_game(table, day, time, is_friendly=is_friendly)

    def club_league(self) -> Event:
        """Eight players who each meet the others, on days of their own choosing."""
        field = dict(enumerate(self.people[:8], 1))
        games = []
        for pair in combinations(field, 2):
            day = self.today - dt.timedelta(days=self.random.randint(10, 90))
            game = self._game("", {seat: field[seat] for seat in pair}, scored=True)
            games.append(DatedGame(day, None, game))
        return league_event("Kitchen Table League", field, games, "")

    def sent_games(self, prefix: str, days_ago: Iterable[int]) -> list[Event]:
        """Three games with ids for each of these days, as a program sends them."""
        games: list[Event] = []
        for ago in days_ago:
            for hour in (9, 12, 15):
                day, table = (
                    self.today - dt.timedelta(days=ago),
                    self.random.sample(self.people[:24], 2),
                )
                game = self._single_game(table, day, dt.time(hour, self.random.randrange(60)))
                games.append(replace(game, game_id=f"{prefix}-{len(games) + 101}"))
        return games

    def last_night(self) -> list[Event]:
        """Yesterday's club night, which ends after midnight with what looks like a forfeit."""
        last = self._single_game(self.people[1:3], self.today, dt.time(0, 5))
        last.sections[0].games = [GameRecord("1", (1, 2), (50, 0))]
        return [*self.club_night(1), last]

    def _single_game(
        self, table: list[Entrant], day: dt.date, time: dt.time, *, is_friendly: bool = False
    ) -> Event:
        self.random.shuffle(table)
        scores = tuple(self._score(person) * 2 // len(table) for person in table)
        abandoned = (1,) if self.random.random() < 0.02 else ()
        status = Status.UNRATED if is_friendly else Status.PLAYED
        game = GameRecord("1", tuple(range(1, len(table) + 1)), scores, None, status, abandoned)
        section = SectionRecord(entrants=dict(enumerate(table, 1)), games=[game])
        return Event("", day, time, kind=Kind.MATCH, sections=[section])

    def latest_tournament(self) -> Event:
        """Yesterday's tournament, with a visitor, and one score that looks like a forfeit."""
        section = self._swiss("", self._by_strength(12), 5, scored=True)
        start = StartingRating(Decimal(1720), 140, "Highland Word League")
        section.entrants[4] = Entrant("Wanda Farthingale", start=start)
        section.games[-1] = section.games[-1]._replace(scores=(50, 0))
        return Event("Saltholm One-Day", self.today - dt.timedelta(days=1), sections=[section])

    def _calendar(self, every: int) -> Iterator[tuple[str, dt.date]]:
        for ago in range(4 * 365, 10, -every):
            day = self.today - dt.timedelta(days=ago)
            occasion = OCCASIONS[(day.month - 1) * len(OCCASIONS) // 12]
            yield f"{self.random.choice(TOWNS)} {occasion} {day.year}", day

    def _by_strength(self, count: int) -> list[Entrant]:
        field = self.random.sample(self.people, count)
        return sorted(field, key=lambda person: -self.strength[person.id])

    def _score(self, person: Entrant) -> int:
        return round(self.random.gauss(385 + 32 * self.strength[person.id], 52))

    def _swiss(
        self, name: str, field: list[Entrant], rounds: int, *, scored: bool
    ) -> SectionRecord:
        section = SectionRecord(name, entrants=dict(enumerate(field, 1)))
        points = dict.fromkeys(section.entrants, 0)
        met: set[frozenset[int]] = set()
        for round in map(str, range(1, rounds + 1)):
            waiting = sorted(points, key=lambda seat: (-points[seat], self.random.random()))
            while waiting:
                seats = [waiting.pop(0)]
                if waiting:
                    fresh = [other for other in waiting if frozenset([*seats, other]) not in met]
                    seats.append(waiting.pop(waiting.index((fresh or waiting)[0])))
                met.add(frozenset(seats))
                game = self._game(round, {seat: section.entrants[seat] for seat in seats}, scored)
                section.games.append(game)
                for seat, won in zip(game.seats, game.points, strict=True):
                    points[seat] += won
        return section

    def _game(self, round: str, seated: dict[int, Entrant], scored: bool) -> GameRecord:
        if len(seated) == 1:
            return GameRecord(round, tuple(seated), status=Status.BYE)
        first, second = map(self._score, seated.values())
        if scored:
            return GameRecord(round, tuple(seated), (first, second))
        decisive = Result.WIN if first > second else Result.LOSS
        return GameRecord(
            round, tuple(seated), (), Result.DRAW if abs(first - second) < 20 else decisive
        )
