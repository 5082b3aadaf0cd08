"""Time the readers of an installation that is being served, while writers wait for an import."""

import json
import os
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from urllib.error import HTTPError

import django

django.setup()

from django.urls import reverse

from benchmarks.measuring import measure_command, seconds
from benchmarks.pages import fixed, meanwhile, signed_in, time_pages
from federation.models import Club
from tests.installation import Visitor

WRITERS, PAUSE = 20, 1


def add_club(visitor: Visitor, name: str) -> None:
    with suppress(HTTPError):  # Those that are turned away are counted from what is stored.
        visitor.post(reverse("new_club"), name=name)


def keep_saving(visitor: Visitor, number: int, importing: Future[object]) -> list[float]:
    """Save again and again until the import is done. Returns how long each answer took."""
    waits: list[float] = []
    while not waits or not importing.done():
        waits.append(seconds(partial(add_club, visitor, f"Club {number}-{len(waits)}")))
        time.sleep(PAUSE)
    return waits


if __name__ == "__main__":
    site, results = sys.argv[1:]
    visitors = [signed_in(site) for _writer in range(WRITERS)]
    command = "import_results", results, "--pool=bench", "--approve", "--separate-games"
    pages = fixed({"home page": "/", "health": reverse("health")})
    with ThreadPoolExecutor(1 + WRITERS) as threads:
        importing = threads.submit(measure_command, os.environ, *command)
        writers = [threads.submit(keep_saving, v, n, importing) for n, v in enumerate(visitors)]
        rounds = meanwhile(importing.done)
        figures = time_pages(site, pages, rounds, "at worst", summary=max)
        waits = [wait for each in writers for wait in each.result()]
    figures["import"] = importing.result()[0]
    figures["longest wait for the answer to a save"] = max(waits)
    figures["saves sent"] = len(waits)
    figures["saves turned away"] = len(waits) - Club.objects.count()
    print(json.dumps(figures))
