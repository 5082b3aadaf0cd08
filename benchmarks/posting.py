"""Time games that programs post to an installation that is being served."""

import datetime as dt
import json
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from urllib.request import Request

import django

django.setup()

from django.urls import reverse

from benchmarks.game_site import END, GameSite, SiteGame
from benchmarks.pages import (
    insist,
    kinds_of_page,
    meanwhile,
    read,
    settle,
    time_pages,
    time_visits,
    wait_until_rated,
)
from federation.database import chunks
from federation.models import Pool
from ratings.models import HistoryRow

EARLIER_GAMES = 5_000
PACE, PACED_SECONDS, FLAT_OUT_GAMES = 50, 30, 1_000
VIEWS = ["sort=name", "sort=-games", "sort=-change", "active=24"]


def post(address: str, token: str, games: list[SiteGame]) -> None:
    sent = []
    for id, ended, names, scores in games:
        players = [{"name": n, "score": s} for n, s in zip(names, scores, strict=True)]
        sent.append({"id": id, "time": ended.isoformat(), "players": players})
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    insist(Request(address, json.dumps({"games": sent}).encode(), headers))


def program(address: str, token: str, games: list[SiteGame], start: float, gap: float) -> float:
    """Post games one at a time, each no sooner than its turn, and return the time of the end."""
    for turn, game in enumerate(games):
        time.sleep(max(0, start + turn * gap - time.time()))
        post(address, token, [game])
    return time.time()


class Poster:
    """Goes on from the end of the history, with a game every second."""

    def __init__(self, site: str, games: int, tokens: list[str]) -> None:
        self.site, self.tokens, self.pool = site, tokens, Pool.objects.get()
        self.address = f"{site}/api/v1/pools/{self.pool.slug}/games"
        self.players, self.numbers = GameSite(games), count()
        self.kinds = kinds_of_page(self.pool, VIEWS)
        busiest = self.pool.live_ratings.select_related("player").latest("games").player
        self.kinds["busiest player"] = busiest.get_absolute_url
        self.kinds["latest games"] = lambda: reverse("latest_games", args=[self.pool.slug])

    def games(self, how_many: int) -> list[SiteGame]:
        numbers = (next(self.numbers) for _game in range(how_many))
        return [self.players.game(f"new{n}", END + dt.timedelta(seconds=n)) for n in numbers]

    def latencies(self) -> Iterator[float]:
        """From the start of a POST until the public list has its ratings."""
        for turn, game in enumerate(self.games(20)):
            time.sleep(turn / 80)  # Or each would meet the worker's looks at the same point.
            start = time.perf_counter()
            post(self.address, self.tokens[0], [game])
            wait_until_rated()
            read(self.site + self.pool.get_absolute_url())
            yield time.perf_counter() - start

    def fill_day(self) -> None:
        for turn, some in enumerate(chunks(self.games(EARLIER_GAMES), 1_000)):
            post(self.address, self.tokens[turn % len(self.tokens)], some)
        wait_until_rated()

    def stream(self, name: str, how_many: int, gap: float) -> dict[str, float]:
        """Each token's process posts its share, a game every `gap` seconds in all."""
        games, n = self.games(how_many), len(self.tokens)
        with ProcessPoolExecutor(n, get_context("spawn")) as processes:
            list(processes.map(time.sleep, [2] * n))  # So that they have all started.
            start = time.time()
            programs = [
                processes.submit(
                    program, self.address, token, games[i::n], start + i * gap, n * gap
                )
                for i, token in enumerate(self.tokens)
            ]
            rounds = meanwhile(lambda: all(each.done() for each in programs))
            pages = time_pages(self.site, self.kinds, rounds, name) if gap else {}
            end = max(each.result() for each in programs)
            wait_until_rated()
            behind = time.time() - end
        return {
            f"games a second {name}": how_many / (end - start),
            f"games lost {name}": how_many - self._rated(games),
            f"last game to its ratings {name}": behind,
            **pages,
        }

    def _rated(self, games: list[SiteGame]) -> float:
        rated = 0
        for ids in chunks(game.id for game in games):
            sent = self.pool.tournaments.called(ids).values("current")
            rated += HistoryRow.objects.filter(section__revision__in=sent).count()
        return rated / 2


if __name__ == "__main__":
    poster = Poster(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
    settle(poster.pool)
    figures = time_visits(poster.site, poster.kinds, 20)
    figures["POST to public list"] = statistics.median(poster.latencies())
    poster.fill_day()
    figures[f"the same after {EARLIER_GAMES:,} games that day"] = statistics.median(
        poster.latencies()
    )
    figures |= poster.stream(f"at {PACE} a second", PACE * PACED_SECONDS, 1 / PACE)
    figures |= poster.stream("flat out", FLAT_OUT_GAMES, 0)
    print(json.dumps(figures))
