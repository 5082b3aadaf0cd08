"""Time approvals and pages on an installation that is being served."""

import csv
import io
import json
import statistics
import sys
import time
from collections.abc import Iterator
from itertools import count

import django

django.setup()

from django.urls import reverse

from benchmarks.history import HEADER, Federation
from benchmarks.pages import (
    fixed,
    kinds_of_page,
    read,
    settle,
    time_pages,
    time_visits,
    wait_until_rated,
)
from federation.database import writing
from federation.models import Pool
from ratings.runs.live import ask_for_full_run
from tournaments.approval.decisions import approve_revision, submit_revision
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.plan import plan_results
from tournaments.imports.store import import_results

VIEWS = ["sort=name", "sort=-games", "sort=-change", "club=Club+7", "country=SWE&active=24"]
LAST_YEAR = "?since=2024-01-01&until=2024-12-31"


class Approvals:
    """Goes on from the end of the history, a tournament at a time."""

    def __init__(self, pool: Pool, site: str, games: int) -> None:
        self.pool, self.site, self.federation = pool, site, Federation(games)
        self.numbers = count()

    def approve(self) -> float:
        """The seconds from the approval of one more until the public list has its ratings."""
        number, sheet = next(self.numbers), io.StringIO()
        rows = self.federation.tournament(f"New {number}", 1 + number / 7000)
        csv.writer(sheet).writerows([HEADER, *rows])
        reading = read_results([Source("new.csv", sheet.getvalue().encode())], Options())
        with writing():
            plan = plan_results(self.pool, reading)
            [draft] = import_results(plan, files="", by=None, approve=False)
        submit_revision(draft, version=draft.version, by=None)
        start = time.perf_counter()
        approve_revision(draft, version=draft.version, by=None)
        wait_until_rated()
        read(self.site + self.pool.get_absolute_url())
        return time.perf_counter() - start


def while_replaying(pool: Pool, rounds: int) -> Iterator[None]:
    for _round in range(rounds):
        if not Pool.objects.owed().exists():
            ask_for_full_run(pool, by=None)
        yield


if __name__ == "__main__":
    site, games, pool = sys.argv[1], int(sys.argv[2]), Pool.objects.get()
    approve = Approvals(pool, site, games).approve
    figures = {"approval to public list": statistics.median(approve() for _turn in range(20))}
    settle(pool)
    kinds = kinds_of_page(pool, VIEWS)
    figures |= time_visits(site, kinds, 100)
    surveys = {
        "statistics": reverse("statistics", args=[pool.slug]),
        "most improved": reverse("most_improved", args=[pool.slug]) + LAST_YEAR,
    }
    figures |= time_visits(site, fixed(surveys), 10, change=approve)
    figures |= time_pages(site, kinds, while_replaying(pool, 100), "during a recalculation")
    print(json.dumps(figures))
