"""The figures that take a pass over all of a pool's results, and how they are kept."""

import datetime as dt
from contextlib import closing
from threading import Thread
from typing import NamedTuple

from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from federation.database import snapshot
from federation.models import Pool
from ratings.queries.yearly import Year, figures_of

MOST_EVENTS_TO_WAIT_FOR = 20_000
SECONDS_BETWEEN_SURVEYS = 600
LATEST_RUNS = 5
"""That the stamp looks at, since a queued run can finish after later ones."""


class Survey(NamedTuple):
    """What takes a pass over all of a pool's results. It can be kept: it has no name or rating."""

    years: list[Year]
    gains: list[int]
    """History rows."""
    peaks: list[int]
    """Players."""
    most_wins: list[tuple[int, int]]
    high_scores: list[int]
    """Games."""
    at: dt.datetime


def kept_survey(pool: Pool) -> tuple[Survey | None, bool]:
    """The pool's survey, and whether it is up to date. It is cached until the next change or run.

    A pool of very many events takes seconds, and may change all the time. No reader waits for
    that: they get the last survey, or at first none, while a thread takes the next.
    """
    stamp = _stamp(pool)
    kept_stamp, survey = cache.get(f"survey-{pool.pk}", (None, None))
    if kept_stamp == stamp:
        return survey, True
    if not pool.tournaments.values("pk")[MOST_EVENTS_TO_WAIT_FOR:].exists():
        return _take_survey(pool), True
    if cache.add(f"surveying-{pool.pk}", True, SECONDS_BETWEEN_SURVEYS):
        Thread(target=_survey_in_background, args=[pool.pk], name="survey", daemon=True).start()
    return survey, False


def _stamp(pool: Pool) -> object:
    """The times of the pool's last change and run. Versions would not do: a restore reuses them."""
    changed = pool.changes.filter(version=pool.version).values_list("at", flat=True).first()
    return changed, list(pool.runs.values_list("finished_at", flat=True)[:LATEST_RUNS])


def _survey_in_background(pool_id: int) -> None:
    with closing(connection), snapshot():
        _take_survey(Pool.objects.get(pk=pool_id))


def _take_survey(pool: Pool) -> Survey:
    years, gains, peaks, wins, high_scores = figures_of(pool)
    survey = Survey(years, _ids(gains), _ids(peaks), wins, _ids(high_scores), timezone.now())
    cache.set(f"survey-{pool.pk}", (_stamp(pool), survey), timeout=None)
    return survey


def _ids(records: list[tuple[int, object]]) -> list[int]:
    return [pk for pk, _value in records]
