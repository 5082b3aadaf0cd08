"""Writes to the change log, which is also the queue of rating work."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from federation.database import writing
from federation.models import Change, Pool, User


def record_change(
    pool: Pool,
    what: Change.What,
    *,
    by: User | None,
    earliest: dt.date = dt.date.min,
    **subject: Any,
) -> None:
    """Log a write to a pool's inputs, which asks for its ratings from `earliest` on."""
    record_changes(pool, [Change(what=what, by=by, earliest=earliest, **subject)])


@writing()
def record_changes(pool: Pool, changes: Sequence[Change]) -> None:
    pool.refresh_from_db(fields=["version"])
    for change in changes:
        pool.version += 1
        change.pool, change.version = pool, pool.version
    Change.objects.bulk_create(changes)
    pool.save(update_fields=["version"])


def log(what: Change.What, *, by: User | None, **subject: Any) -> None:
    """Note in the log something that moves no rating."""
    Change.objects.create(what=what, by=by, **subject)
