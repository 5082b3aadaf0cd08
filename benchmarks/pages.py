"""Time the pages of an installation that is being served."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request

from django.conf import settings

from benchmarks.measuring import seconds
from federation.database import writing
from federation.models import Player, Pool
from ratings.players.edit import record_edits
from ratings.queries.yearly import is_worth_storing, store_next_year
from tests.installation import Visitor, fetch

Kinds = dict[str, Callable[[], str]]
"""For each kind of page, a way to draw the address of one."""


def read(address: str, visitor: Visitor | None = None) -> bytes:
    return (visitor.open if visitor else fetch)(address).read()


def insist(request: str | Request) -> None:
    """Send a request, and again whenever the site says to come back."""
    while True:
        try:
            fetch(request).read()
            return
        except HTTPError as refusal:
            if refusal.code != 503:
                raise
            time.sleep(int(refusal.headers["Retry-After"]))


def signed_in(site: str) -> Visitor:
    return Visitor(SimpleNamespace(address=site), "officer")


def save_a_player() -> None:
    """The smallest real change, after which no earlier answer may be served again."""
    with writing():
        player = Player.objects.earliest("pk")
        player.name = player.name.swapcase()
        player.save()
        record_edits({player: ["name"]}, by=None)


def percentile_95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]


def wait_until_rated() -> None:
    while Pool.objects.owed().exists():
        time.sleep(0.01)


def settle(pool: Pool) -> None:
    """See a site through its first minute, in which it counts past years and makes a backup."""
    while is_worth_storing(pool) and store_next_year(pool):
        pass
    while not any((settings.DATA_DIR / "backups").glob("[!.]*.zip")):
        time.sleep(0.2)


def kinds_of_page(pool: Pool, views: Sequence[str]) -> Kinds:
    """The everyday pages. `views` sort or filter the list."""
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
    site: str,
    kinds: Kinds,
    rounds: Iterable[object],
    state: str,
    summary: Callable[[Sequence[float]], float] = percentile_95,
) -> dict[str, float]:
    """A figure for each kind of page, which is fetched once in each round."""
    times = defaultdict(list)
    for _round in rounds:
        for kind, address in kinds.items():
            times[f"{kind} {state}"].append(seconds(partial(read, site + address())))
    return {name: summary(each) for name, each in times.items()}


def time_visits(
    site: str,
    kinds: Kinds,
    rounds: int,
    change: Callable[[], object] = save_a_player,
    visitor: Visitor | None = None,
) -> dict[str, float]:
    """The 95th percentiles of a first visit after a change, and of the same visit again."""
    read(site + "/")  # The first request of all also loads the views and the templates.
    times = defaultdict(list)
    for _round in range(rounds):
        for kind, address in kinds.items():
            visit = partial(read, site + address(), visitor)
            change()
            times[f"{kind}, first visit"].append(seconds(visit))
            times[f"{kind}, repeated"].append(seconds(visit))
    return {name: percentile_95(each) for name, each in times.items()}


def fixed(addresses: dict[str, str]) -> Kinds:
    return {kind: partial(str, address) for kind, address in addresses.items()}


def meanwhile(is_done: Callable[[], bool]) -> Iterator[None]:
    """Rounds of page views, with a short pause between them, until other work is done."""
    yield
    while not is_done():
        time.sleep(0.2)
        yield
