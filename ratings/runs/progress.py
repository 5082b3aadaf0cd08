"""What every kind of run shares: its progress, and how it ends."""

import time
import traceback
from bisect import bisect_left
from collections.abc import Callable, Iterable
from operator import attrgetter

from django.utils import timezone
from django.utils.translation import gettext_noop

from federation.database import chunks
from federation.memory import without_collection
from ratings.engine.history import History
from ratings.engine.replay import ReplayRow
from ratings.models import Run

INTERRUPTED = gettext_noop("The worker stopped before it had finished.")

Progress = Callable[[int], object]
"""Is told the percent that is done."""


def silent(percent: int) -> None:
    pass


def attempt(run: Run, work: Callable[[Run, Progress], None], progress: Progress) -> None:
    """Do a run's work, which ends by calling `finish` in the transaction that stores its result."""
    shown_at = time.monotonic()

    def report(percent: int) -> None:
        nonlocal shown_at
        progress(percent)
        if time.monotonic() > shown_at + 0.3:
            shown_at, run.percent = time.monotonic(), percent
            run.save(update_fields=["percent"])

    run.state, run.started_at = Run.State.RUNNING, timezone.now()
    run.save()
    try:
        with without_collection():
            work(run, report)
    except Exception:
        fail(run, traceback.format_exc())


def finish(run: Run) -> None:
    run.state, run.percent, run.finished_at = Run.State.DONE, 100, timezone.now()
    run.save()


def fail(run: Run, error: str) -> None:
    run.state, run.error, run.finished_at = Run.State.FAILED, error, timezone.now()
    run.save(update_fields=["state", "error", "finished_at"])


def reporting(
    rows: Iterable[ReplayRow], history: History, report: Progress, start: int, end: int
) -> list[ReplayRow]:
    """Collect a replay's rows, and report a percentage that goes from `start` to `end`."""
    sections, collected = history.sections, []
    report(start)
    for some in chunks(rows, 10_000):
        collected += some
        done = bisect_left(sections, some[-1].day, key=attrgetter("day"))
        report(start + (end - start) * done // (len(sections) + 1))
    report(end)
    return collected
