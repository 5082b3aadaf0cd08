"""An address for a monitor: 200 when all is well, and 503 with the reason when it is not."""

import datetime as dt

from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from federation.models import Pool
from ratings.models import Heartbeat

PATIENCE = dt.timedelta(minutes=5)


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Say whether a worker is alive and no pool is overdue.

    Without a database, no request gets this far, and the answer is a 500.
    """
    long_ago = timezone.now() - PATIENCE
    overdue = []
    for pool in Pool.objects.owed().order_by("slug"):
        if pool.changes.filter(version__gt=pool.rated_version, at__lt=long_ago).exists():
            overdue.append(pool.slug)
    has_worker = Heartbeat.objects.filter(at__gte=long_ago).exists()
    report = {"database": "ok", "worker": "ok" if has_worker else "silent", "overdue": overdue}
    return JsonResponse(report, status=200 if has_worker and not overdue else 503)
