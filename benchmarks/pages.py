"""Time the public pages of an installation that is being served."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from benchmarks.measuring import seconds
from federation.models import Pool
from tests.installation import fetch


def read(address: str) -> object:
    return fetch(address).read()


def wait_until_rated() -> None:
    while Pool.objects.owed().exists():
        time.sleep(0.01)


def kinds_of_page(pool: Pool, views: Sequence[str]) -> dict[str, Callable[[], str]]:
    """For each kind of page, a way to draw one. `views` sort or filter the list."""
    dice = random.Random(1)
    players = list(pool.live_ratings.values_list("player__public_id", "player__name"))
    tournaments = list(pool.tournaments.values_list("pk", flat=True))
    return {
        "list": lambda: f"{pool.get_absolute_url()}?page={dice.randint(1, 15)}",
        "sorted or filtered list": lambda: f"{pool.get_absolute_url()}?{dice.choice(views)}",
        "player": lambda: f"/players/{dice.choice(players)[0]}/",
        "tournament": lambda: f"/tournaments/{dice.choice(tournaments)}/",
        "search": lambda: f"/search/?q={dice.choice(players)[1].split()[-1]}",
    }


def time_pages(
    site: str, kinds: dict[str, Callable[[], str]], rounds: Iterable[object], state: str
) -> dict[str, float]:
    """The 95th percentile of each kind of page, which is fetched once in each round."""
    times = defaultdict(list)
    for _round in rounds:
        for kind, address in kinds.items():
            times[f"{kind} {state}"].append(seconds(partial(read, site + address())))
    return {
        name: statistics.quantiles(each, n=20, method="inclusive")[-1]
        for name, each in times.items()
    }
