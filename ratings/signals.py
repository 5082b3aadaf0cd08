"""With Redis, a change wakes a worker at once. If that fails, their watch finds it anyway."""

import logging
import time
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from federation.models import Pool
from ratings.tasks import LOOK_EVERY, rate

PAUSE_AFTER_FAILURE = 10.0
"""So that a large import waits for a dead Redis only once."""

logger = logging.getLogger(__name__)
_quiet_until = 0.0


@receiver(post_save, sender=Pool)
def wake_on_commit(instance: Pool, **signal: Any) -> None:
    if instance.is_owed:
        transaction.on_commit(partial(_wake, instance.pk, instance.version))


def _wake(pool_id: int, version: int) -> None:
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    # A stream of changes is left to the watch, so that it is rated a few times a second.
    _quiet_until = time.monotonic() + LOOK_EVERY
    try:
        rate.delay(pool_id, version)
    except Exception as error:
        logger.warning("Could not wake a worker: %s", error)
        _quiet_until = time.monotonic() + PAUSE_AFTER_FAILURE
