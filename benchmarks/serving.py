"""Time approvals and pages on an installation that is being served."""

import csv
import io
import json
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import django

django.setup()

from benchmarks.history import HEADER, Federation
from benchmarks.measuring import seconds
from federation.database import writing
from federation.models import Pool
from ratings.runs.live import ask_for_full_run
from tests.installation import fetch
from tournaments.approval.decisions import approve_revision, submit_revision
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.plan import plan_results
from tournaments.imports.store import import_results

VIEWS = ["sort=name", "sort=-games", "sort=-change", "club=Club+7", "country=SWE&active=24"]


def read(address: str) -> object:
    return fetch(address).read()


def approvals(pool: Pool, site: str, games: int) -> Iterator[float]:
    """From the approval of a new last tournament until the public list has its ratings."""
    federation = Federation(games)
    for number in range(20):
        sheet = io.StringIO()
        csv.writer(sheet).writerows(
            [HEADER, *federation.tournament(f"New {number}", 1 + number / 7000)]
        )
        reading = read_results([Source("new.csv", sheet.getvalue().encode())], Options())
        with writing():
            [draft] = import_results(plan_results(pool, reading), files="", by=None, approve=False)
        submit_revision(draft, version=draft.version, by=None)
        start = time.perf_counter()
        approve_revision(draft, version=draft.version, by=None)
        while Pool.objects.owed().exists():
            time.sleep(0.01)
        read(site + pool.get_absolute_url())
        yield time.perf_counter() - start


def pages(pool: Pool, site: str) -> dict[str, float]:
    """The 95th percentile of each kind of page, at rest and while the pool is replayed."""
    dice = random.Random(1)
    players = list(pool.live_ratings.values_list("player__public_id", "player__name"))
    tournaments = list(pool.tournaments.values_list("pk", flat=True))
    kinds: dict[str, Callable[[], str]] = {
        "list": lambda: f"{pool.get_absolute_url()}?page={dice.randint(1, 15)}",
        "sorted or filtered list": lambda: f"{pool.get_absolute_url()}?{dice.choice(VIEWS)}",
        "player": lambda: f"/players/{dice.choice(players)[0]}/",
        "tournament": lambda: f"/tournaments/{dice.choice(tournaments)}/",
        "search": lambda: f"/search/?q={dice.choice(players)[1].split()[1]}",
    }
    times = defaultdict(list)
    for state in ("at rest", "during a recalculation"):
        for _round in range(100):
            if state != "at rest" and not Pool.objects.owed().exists():
                ask_for_full_run(pool, by=None)
            for kind, address in kinds.items():
                times[f"{kind} {state}"].append(seconds(partial(read, site + address())))
    return {
        name: statistics.quantiles(each, n=20, method="inclusive")[-1]
        for name, each in times.items()
    }


if __name__ == "__main__":
    site, games, pool = sys.argv[1], int(sys.argv[2]), Pool.objects.get()
    figures = {"approval to public list": statistics.median(approvals(pool, site, games))}
    print(json.dumps(figures | pages(pool, site)))
