"""An address for a monitor: 200 when all is well, and 503 with the reason when it is not."""

import datetime as dt

from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from federation.database import is_taken
from federation.jobs.work import JOBS_LOCK, open_jobs
from federation.models import Pool
from ratings.models import Heartbeat, Run
from ratings.queued_runs import lock_name_of

PATIENCE = dt.timedelta(minutes=5)
PATIENCE_WITH_WORK = dt.timedelta(hours=1)
"""During a run or a job, which can hold up both the heartbeat and other changes."""
_WELL = {"database": "ok", "worker": "ok", "overdue": []}


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Say whether a worker is alive and no pool is overdue.

    Without a database, no request gets this far, and the answer is a 500.
    """
    report = _report(PATIENCE)
    if report != _WELL and _is_work_under_way():
        report = _report(PATIENCE_WITH_WORK)
    return JsonResponse(report, status=200 if report == _WELL else 503)


def _report(patience: dt.timedelta) -> dict[str, object]:
    long_ago = timezone.now() - patience
    overdue = []
    for pool in Pool.objects.owed().order_by("slug"):
        if pool.changes.filter(version__gt=pool.rated_version, at__lt=long_ago).exists():
            overdue.append(pool.slug)
    has_worker = Heartbeat.objects.filter(at__gte=long_ago).exists()
    return {"database": "ok", "worker": "ok" if has_worker else "silent", "overdue": overdue}


def _is_work_under_way() -> bool:
    """A worker that is killed leaves its run or job open, but its lock goes with it."""
    locks = set(map(lock_name_of, Run.objects.filter(state=Run.State.RUNNING)))
    if open_jobs().exists():
        locks.add(JOBS_LOCK)
    return any(map(is_taken, locks))
