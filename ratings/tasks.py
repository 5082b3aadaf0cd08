"""The Celery task, and the watch that sends it whenever the database says that work is owed."""

import logging
import threading
import time
from typing import Any

from celery.signals import worker_ready
from django.db import connection

from federation.celery import app
from federation.models import Pool
from ratings.recalculation import is_due, rate_pool

LOOK_EVERY = 0.25
SEND_AGAIN_AFTER = 5.0

logger = logging.getLogger(__name__)


@app.task
def rate(pool_id: int) -> None:
    pool = Pool.objects.get(pk=pool_id)
    run = rate_pool(pool) if is_due(pool) else None
    if run and run.error:
        logger.error("Rating %s failed:\n%s", pool.slug, run.error)


@worker_ready.connect
def start_watch(**signal: Any) -> None:
    threading.Thread(target=_watch, name="owed-work", daemon=True).start()


def _watch() -> None:
    sent: dict[int, tuple[int, float]] = {}
    while True:
        try:
            for pool_id, version in Pool.objects.owed().values_list("pk", "version"):
                sent_version, sent_at = sent.get(pool_id, (0, 0.0))
                if version != sent_version or time.monotonic() > sent_at + SEND_AGAIN_AFTER:
                    rate.delay(pool_id)
                    sent[pool_id] = version, time.monotonic()
        except Exception:
            logger.exception("Could not look for owed work")
            connection.close()
            time.sleep(SEND_AGAIN_AFTER)
        time.sleep(LOOK_EVERY)
