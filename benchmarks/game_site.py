"""A game site's history: single games, one after another, among usernames.

`python -m benchmarks.game_site FILE [GAMES]` writes it as CSV.
"""

import csv
import datetime as dt
import random
import sys
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks.history import SYLLABLES

GAMES, PLAYERS = 415_000, 40_000
START, END = dt.datetime(2015, 1, 1), dt.datetime(2025, 1, 1)
HEADER = ["game_id", "date", "time", "player1", "score1", "player2", "score2"]


class SiteGame(NamedTuple):
    id: str
    ended: dt.datetime
    names: tuple[str, str]
    scores: tuple[int, int]


class GameSite:
    """Everyone plays at least once, most play a handful of games, and a few play thousands."""

    def __init__(self, games: int = GAMES) -> None:
        self.games, self.dice = games, random.Random(games)
        players = max(2, games * PLAYERS // GAMES)
        self.names = [self._username(number) for number in range(players)]
        self.strengths = [self.dice.gauss(0, 35) for _name in self.names]
        self.activity = list(accumulate(1 / (rank + 20) for rank in range(players)))

    def _username(self, number: int) -> str:
        word = "".join(self.dice.choices(SYLLABLES, k=3))
        return self.dice.choice(["{}{}", "{}_{}", "{}-{}"]).format(word.title(), number)

    def _anyone(self) -> int:
        return bisect(self.activity, self.dice.random() * self.activity[-1])

    def game(self, id: str, ended: dt.datetime, first: int | None = None) -> SiteGame:
        """A game of two players, who are drawn by their activity unless the first is given."""
        one = other = self._anyone() if first is None else first
        while other == one:
            other = self._anyone()
        won, lost = (int(self.dice.gauss(390 + self.strengths[p], 55)) for p in (one, other))
        return SiteGame(id, ended, (self.names[one], self.names[other]), (won, lost))

    def history(self) -> Iterator[SiteGame]:
        span = int((END - START).total_seconds())
        seconds = sorted(self.dice.sample(range(span), self.games))
        turns = self.dice.sample(range(self.games), len(self.names))
        debuts = {turn: player for player, turn in enumerate(turns)}
        for turn, second in enumerate(seconds):
            yield self.game(f"g{turn}", START + dt.timedelta(seconds=second), debuts.get(turn))

    def write_results(self, path: Path) -> None:
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(HEADER)
            for id, ended, (one, other), (first, second) in self.history():
                writer.writerow([id, ended.date(), ended.time(), one, first, other, second])


if __name__ == "__main__":
    GameSite(*map(int, sys.argv[2:])).write_results(Path(sys.argv[1]))
