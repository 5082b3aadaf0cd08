"""Writes to the change log, which is also the queue of rating work."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils import timezone

from federation.bulk_writes import insert_rows
from federation.database import require_writing, writing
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
    for change, version in zip(changes, _next_versions(pool, len(changes)), strict=True):
        change.pool, change.version = pool, version
    Change.objects.bulk_create(changes)


class Approval(NamedTuple):
    tournament_id: int
    earliest: dt.date
    reaches: dt.date


def record_approvals(pool: Pool, approvals: Sequence[Approval], *, by: User | None) -> None:
    """The same for first approvals, of which an import can have very many."""
    require_writing()
    versions = zip(_next_versions(pool, len(approvals)), approvals, strict=True)
    insert_rows(
        Change,
        ("version", *Approval._fields),
        (
            (version, pk, str(earliest), str(reaches))
            for version, (pk, earliest, reaches) in versions
        ),
        pool_id=pool.pk,
        what=Change.What.APPROVAL.value,
        by_id=by and by.pk,
        at=timezone.now(),
    )


def _next_versions(pool: Pool, count: int) -> range:
    first = Pool.objects.values_list("version", flat=True).get(pk=pool.pk) + 1
    pool.version = first + count - 1
    pool.save(update_fields=["version"])
    return range(first, first + count)


def log(what: Change.What, *, by: User | None, **subject: Any) -> None:
    """Note in the log something that moves no rating."""
    Change.objects.create(what=what, by=by, **subject)
