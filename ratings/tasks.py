"""The Celery tasks, and the watch that sends them whenever the database says that work is owed."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from celery import Task
from celery.signals import worker_ready
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from federation.accounts.links import self_service_is_on
from federation.celery import app
from federation.database import Busy
from federation.jobs.work import discard_old_jobs, do_jobs, open_jobs
from federation.models import Pool
from ratings.following.follows import discard_old_requests
from ratings.following.sending import send_due_mail
from ratings.lists.publishing import prepare_due_lists
from ratings.models import Heartbeat, Run
from ratings.queries.yearly import is_worth_storing, store_next_year
from ratings.queued_runs import do_queued
from ratings.runs.live import discard_routine_runs, is_due, run_owed
from ratings.runs.store import pool_lock
from tournaments.calendar.reminders import remind_directors
from tournaments.imports.store import discard_old_uploads

LOOK_EVERY = 0.25
SEND_AGAIN_AFTER = 5.0
SCHEDULE_EVERY = 60.0
MAIL_EVERY = 1.0
COUNT_EVERY = 10.0

logger = logging.getLogger(__name__)


@app.task
def rate(pool_id: int, version: int | None = None) -> None:
    pool = Pool.objects.get(pk=pool_id)
    if version and version <= pool.rated_version:
        return  # It waited behind a run that did its work. Later changes have their own task.
    # Waiting for another worker's run would only keep this one from other pools.
    with suppress(Busy), pool_lock(pool, wait=False):
        pool.refresh_from_db()
        if is_due(pool):
            _log_failure(run_owed(pool))


@app.task
def work(run_id: int) -> None:
    with suppress(Busy):
        _log_failure(do_queued(run_id, wait=False))


@app.task
def start_jobs() -> None:
    """Do them in a thread, so that live ratings do not wait behind an import's plan."""
    threading.Thread(target=_do_jobs, name="jobs", daemon=True).start()


def _do_jobs() -> None:
    try:
        with suppress(Busy):
            do_jobs()
    except Exception:
        logger.exception("Could not do the jobs")
    finally:
        connection.close()


@app.task
def keep_schedule() -> None:
    Heartbeat(id=1).save()
    prepare_due_lists()
    discard_old_uploads()
    discard_old_jobs()
    discard_routine_runs()
    discard_old_requests()
    SessionStore.clear_expired()


@app.task
def count_years() -> None:
    """Store past years' statistics, one to a task, so that live ratings wait for no more."""
    if any(is_worth_storing(pool) and store_next_year(pool) for pool in Pool.objects.all()):
        count_years.delay()


def _log_failure(run: Run | None) -> None:
    if run and run.error:
        logger.error("Run %s of %s failed:\n%s", run.pk, run.pool.slug, run.error)


@worker_ready.connect
def start_watch(**signal: Any) -> None:
    threading.Thread(target=_watch, name="owed-work", daemon=True).start()
    if settings.MAIL_URL:
        threading.Thread(target=_send_mail, name="mail", daemon=True).start()


def _send_mail() -> None:
    """Write to directors and followers. As a task, a slow mail server would hold up ratings."""
    remind_at = time.monotonic()
    while True:
        try:
            if time.monotonic() >= remind_at:
                remind_at = time.monotonic() + SCHEDULE_EVERY
                remind_directors()
            if self_service_is_on():
                send_due_mail()
        except Exception:
            logger.exception("Could not look for mail to send")
            connection.close()
            time.sleep(SEND_AGAIN_AFTER)
        time.sleep(MAIL_EVERY)


class _Owed(NamedTuple):
    task: "Task[..., None]"
    arguments: tuple[int, ...] = ()
    occasion: int = 0
    """With another one, the same task and arguments are sent again at once."""
    again_after: float = SEND_AGAIN_AFTER


def _owed() -> Iterator[_Owed]:
    for pool in Pool.objects.owed():
        # Also when a run has ended, since a task that came during it found the pool busy.
        yield _Owed(rate, (pool.pk, pool.version), occasion=pool.rated_version)
    runs = Run.objects.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING])
    queued = runs.exclude(kind=Run.Kind.LIVE).order_by("pk")
    # One at a time, so that live ratings never wait behind more than one of them.
    if run_id := queued.values_list("pk", flat=True).first():
        yield _Owed(work, (run_id,))
    for job_id in open_jobs().values_list("pk", flat=True)[:1]:
        yield _Owed(start_jobs, occasion=job_id)
    yield _Owed(keep_schedule, again_after=SCHEDULE_EVERY)
    yield _Owed(count_years, again_after=COUNT_EVERY)


def _watch() -> None:
    quiet_until: dict[object, float] = {}
    while True:
        now = time.monotonic()
        quiet_until = {key: until for key, until in quiet_until.items() if until > now}
        try:
            for task, arguments, occasion, again_after in _owed():
                if (key := (task.name, arguments, occasion)) not in quiet_until:
                    task.delay(*arguments)
                    quiet_until[key] = now + again_after
        except Exception:
            logger.exception("Could not look for owed work")
            connection.close()
            time.sleep(SEND_AGAIN_AFTER)
        time.sleep(LOOK_EVERY)
