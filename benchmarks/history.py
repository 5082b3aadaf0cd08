"""A national federation's history: players join, mostly play at their club, and retire."""

import csv
import datetime as dt
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

YEARS = 20
FIRST_DAY = dt.date(2005, 1, 1)
GAMES_PER_PLAYER = 50
CLUB_SIZE = 100
SHEET_GAMES = 1_000_000
SYLLABLES = [c + v for c in "bdfghklmnprstvz" for v in "aeiou"]
COUNTRIES = ["SVK", "SWE", "CZE", "FIN"]
HEADER = ["tournament", "date", "round", "player1", "id1", "score1", "player2", "id2", "score2"]


@dataclass
class Member:
    id: int
    name: str
    strength: float
    joins: float
    retires: float
    """Both as shares of the whole history."""


def days_ago(days: int) -> dt.date:
    return dt.date.today() - dt.timedelta(days)


def write_sheet(path: Path, tournaments: Iterable[Iterable[list[object]]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for rows in tournaments:
            writer.writerows(rows)
    return path


class Federation:
    def __init__(self, games: int) -> None:
        self.games, self.dice = games, random.Random(games)
        members = [self._member(id) for id in range(1, games // GAMES_PER_PLAYER + 1)]
        self.members = members
        self.clubs = [members[at : at + CLUB_SIZE] for at in range(0, len(members), CLUB_SIZE)]

    @classmethod
    def of_players(cls, players: int) -> "Federation":
        return cls(players * GAMES_PER_PLAYER)

    def _member(self, id: int) -> Member:
        first, last = ("".join(self.dice.choices(SYLLABLES, k=k)).title() for k in (2, 4))
        joins = self.dice.uniform(-0.15, 0.95)
        retires = max(joins, 0) + self.dice.uniform(0.1, 0.6)
        return Member(id, f"{first} {last}", self.dice.gauss(0, 35), joins, retires)

    def tournament(self, name: str, when: float) -> Iterator[list[object]]:
        """Seven rounds among the active members of one club and of two that visit."""
        day = FIRST_DAY + dt.timedelta(days=int(when * YEARS * 365))
        home, *away = self.dice.sample(self.clubs, 3)
        invited = home + [each for club in away for each in self.dice.sample(club, 20)]
        field = [each for each in invited if each.joins <= when < each.retires]
        return self.rounds(name, day, field, 7)

    def rounds(
        self, name: str, day: dt.date, field: list[Member], rounds: int
    ) -> Iterator[list[object]]:
        """A sheet's rows for rounds in which these players are paired by lot."""
        for round in range(1, rounds + 1):
            self.dice.shuffle(field)
            for pair in zip(field[::2], field[1::2], strict=False):
                scores = (int(self.dice.gauss(390 + each.strength, 55)) for each in pair)
                seats = [
                    cell
                    for p in zip(pair, scores, strict=True)
                    for cell in (p[0].name, p[0].id, p[1])
                ]
                yield [name, day, round, *seats]

    def write_players(self, path: Path) -> None:
        """The register, with the details that the lists filter by."""
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "name", "club", "country", "birth_year"])
            for club, members in enumerate(self.clubs):
                writer.writerows(
                    [each.id, each.name, f"Club {club}", COUNTRIES[club % 4], 1945 + each.id % 55]
                    for each in members
                )

    def write_results(self, folder: Path) -> list[Path]:
        """The whole history, in as many sheets as the size limits call for."""
        return [
            write_sheet(folder / f"results-{first}.csv", self._tournaments_from(first))
            for first in range(0, self.games, SHEET_GAMES)
        ]

    def _tournaments_from(self, first: int) -> Iterator[list[list[object]]]:
        written, end = first, min(first + SHEET_GAMES, self.games)
        while written < end:
            rows = list(self.tournament(f"Open {written}", written / self.games))
            yield rows[: end - written]
            written += len(rows)
