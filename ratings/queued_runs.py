"""Runs that someone asked for. The worker takes them, or a command does its own at once."""

from federation.database import lock
from ratings.lists.recalculation import prepare_list
from ratings.models import Run
from ratings.pools.comparison import compare_systems
from ratings.runs.progress import INTERRUPTED, Progress, attempt, fail, silent
from ratings.runs.store import pool_lock_name

WORK = {Run.Kind.OFFICIAL: prepare_list, Run.Kind.COMPARISON: compare_systems}


def lock_name_of(run: Run) -> str:
    """The lock that whoever does a run holds until it ends."""
    return pool_lock_name(run.pool_id) if run.kind == Run.Kind.LIVE else f"queue-{run.pool_id}"


def do_queued(run_id: int, progress: Progress = silent, *, wait: bool = True) -> Run | None:
    """Do a queued run, and return it if this call ended it. Only one caller does."""
    run = Run.objects.get(pk=run_id)
    with lock(lock_name_of(run), wait=wait):
        run.refresh_from_db()
        if not run.is_open:
            return None
        if run.state == Run.State.RUNNING:
            # Whoever began it has let go of the lock. What killed them might kill us too.
            fail(run, INTERRUPTED)
        else:
            attempt(run, WORK[Run.Kind(run.kind)], progress)
        return run
