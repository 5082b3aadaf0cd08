"""Runs that someone asked for. The worker takes them, or a command does its own at once."""

from federation.database import lock
from ratings.lists.recalculation import prepare_list
from ratings.models import Run
from ratings.pools.comparison import compare_systems
from ratings.runs.progress import INTERRUPTED, Progress, attempt, fail, silent

WORK = {Run.Kind.OFFICIAL: prepare_list, Run.Kind.COMPARISON: compare_systems}


def do_queued(run_id: int, progress: Progress = silent, *, wait: bool = True) -> Run | None:
    """Do a queued run, and return it if this call ended it. Only one caller does."""
    run = Run.objects.get(pk=run_id)
    with lock(f"queue-{run.pool_id}", wait=wait):
        run.refresh_from_db()
        if not run.is_open:
            return None
        if run.state == Run.State.RUNNING:
            # Whoever began it has let go of the lock. What killed them might kill us too.
            fail(run, INTERRUPTED)
        else:
            attempt(run, WORK[Run.Kind(run.kind)], progress)
        return run
