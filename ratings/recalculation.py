"""A run: replay a pool from the first day that its changes touch, and store what differs."""

import datetime as dt
import time
import traceback
from collections.abc import Callable, Iterable, Iterator

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop
from filelock import BaseFileLock, FileLock

from federation.database import snapshot
from federation.models import Pool
from ratings import outputs
from ratings.engine.history import History
from ratings.engine.replay import Row, replay
from ratings.engine.systems import SYSTEMS
from ratings.inputs import make_history, players_in, stored_sections
from ratings.models import Run
from tournaments.schedule import rated_sections

INTERRUPTED = gettext_noop("The worker stopped before it had finished.")
LONGEST_PAUSE = dt.timedelta(minutes=30)
READ, REPLAYED = 40, 70
"""The percent that is shown when the history has been read, and replayed."""

Progress = Callable[[int], object]


def pool_lock(pool: Pool) -> BaseFileLock:
    """One run at a time for a pool. The lock dies with its holder."""
    return FileLock(settings.DATA_DIR / "locks" / f"pool-{pool.pk}")


def rate_pool(pool: Pool, progress: Progress = lambda percent: None) -> Run | None:
    """Do what is owed, if anything is, and return the run, which may have failed."""
    with pool_lock(pool):
        return run_owed(pool, progress)


def run_owed(pool: Pool, progress: Progress = lambda percent: None) -> Run | None:
    """As `rate_pool`, for a caller that holds the pool's lock."""
    pool.refresh_from_db()
    if not pool.is_owed:
        return None
    pool.runs.filter(state=Run.State.RUNNING).update(
        state=Run.State.FAILED, error=INTERRUPTED, finished_at=timezone.now()
    )
    run = pool.runs.create(from_version=pool.rated_version, to_version=pool.version)
    try:
        _recalculate(pool, run, progress)
    except Exception:
        run.state, run.error = Run.State.FAILED, traceback.format_exc()
        run.finished_at = timezone.now()
        run.save()
    return run


def is_due(pool: Pool) -> bool:
    """Whether to try now. The pause doubles with each failure, and a new change ends it."""
    failed = pool.runs.filter(to_version=pool.version, state=Run.State.FAILED)
    last = failed.first()
    if not last or not last.finished_at:
        return True
    pause = min(dt.timedelta(seconds=2 ** min(failed.count(), 20)), LONGEST_PAUSE)
    return timezone.now() >= last.finished_at + pause


def _recalculate(pool: Pool, run: Run, progress: Progress) -> None:
    shown_at = time.monotonic()

    def report(percent: int) -> None:
        nonlocal shown_at
        progress(percent)
        if time.monotonic() > shown_at + 0.3:
            shown_at, run.percent = time.monotonic(), percent
            run.save(update_fields=["percent"])

    with snapshot():
        pool.refresh_from_db()
        run.to_version = pool.version
        since = SYSTEMS[pool.system].period.start(pool.owed_since())
        history = make_history(pool, stored_sections(rated_sections(pool, since)), since)
        earlier = outputs.states_before(pool, players_in(history), since)
        stored = outputs.stored_rows(pool, since)
    report(READ)
    update = outputs.compare(stored, _reporting(replay(history, earlier), history, report))
    report(REPLAYED)
    with transaction.atomic():
        run.players_moved = outputs.store(pool, update, everyone=since == dt.date.min)
        pool.rated_version = run.to_version
        pool.save(update_fields=["rated_version"])
        run.state, run.percent, run.finished_at = Run.State.DONE, 100, timezone.now()
        run.save()
    progress(100)


def _reporting(rows: Iterable[Row], history: History, report: Progress) -> Iterator[Row]:
    count = len(history.sections)
    milestones = {
        section.id: READ + (REPLAYED - READ) * index // count
        for index, section in enumerate(history.sections)
        if index % (count // 30 + 1) == 0
    }
    for row in rows:
        if row.section in milestones:
            report(milestones.pop(row.section))
        yield row
