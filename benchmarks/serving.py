"""Time approvals and pages on an installation that is being served."""

import csv
import io
import json
import statistics
import sys
import time
from collections.abc import Iterator

import django

django.setup()

from benchmarks.history import HEADER, Federation
from benchmarks.pages import kinds_of_page, read, time_pages, wait_until_rated
from federation.database import writing
from federation.models import Pool
from ratings.runs.live import ask_for_full_run
from tournaments.approval.decisions import approve_revision, submit_revision
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.plan import plan_results
from tournaments.imports.store import import_results

VIEWS = ["sort=name", "sort=-games", "sort=-change", "club=Club+7", "country=SWE&active=24"]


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
        wait_until_rated()
        read(site + pool.get_absolute_url())
        yield time.perf_counter() - start


def while_replaying(pool: Pool, rounds: int) -> Iterator[None]:
    for _round in range(rounds):
        if not Pool.objects.owed().exists():
            ask_for_full_run(pool, by=None)
        yield


if __name__ == "__main__":
    site, games, pool = sys.argv[1], int(sys.argv[2]), Pool.objects.get()
    figures = {"approval to public list": statistics.median(approvals(pool, site, games))}
    kinds = kinds_of_page(pool, VIEWS)
    figures |= time_pages(site, kinds, range(100), "at rest")
    figures |= time_pages(site, kinds, while_replaying(pool, 100), "during a recalculation")
    print(json.dumps(figures))
