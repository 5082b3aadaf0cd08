"""What differs between SQLite and PostgreSQL: snapshots, locks and a statement's size."""

import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connection, models, transaction
from filelock import Timeout

from federation.data_folder import file_lock
from federation.patience import NoTurn, waiting

T = TypeVar("T")
AnyModel = TypeVar("AnyModel", bound=models.Model)

MOST_VALUES = 900
"""That every SQLite takes in one statement."""
_WRITERS = 0
"""The advisory lock that PostgreSQL's writers take turns on."""
_sqlite_writers = threading.RLock()
"""Threads queue here, which hands over at once. SQLite would have them sleep and look again."""


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


class _Held(threading.local):
    """The locks that this thread holds."""

    names: tuple[str, ...] = ()


_held = _Held()


@contextmanager
def _holding(name: str) -> Iterator[None]:
    before = _held.names
    _held.names = (*before, name)
    try:
        yield
    finally:
        _held.names = before


def require_lock(name: str) -> None:
    """Fail unless the caller is within `lock(name)`."""
    if name not in _held.names:
        raise RuntimeError(f"This needs the lock “{name}”.")


def require_writing() -> None:
    """Fail unless the caller is within `writing()`, as one who acts on earlier checks must be."""
    require_lock("writing")


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other write overlaps, so that what it checks stays true until it ends.

    SQLite has one writer anyway. Runs store their ratings outside this, and so in parallel.
    """
    # Within a transaction SQLite's lock is ours already, and to queue would be a deadlock.
    queues = is_sqlite() and not connection.in_atomic_block
    with _sqlite_queue() if queues else nullcontext(), transaction.atomic(), _holding("writing"):
        if not is_sqlite():
            execute("SELECT pg_advisory_xact_lock(%s)", _WRITERS)
        yield


@contextmanager
def _sqlite_queue() -> Iterator[None]:
    with waiting() as seconds:
        if not _sqlite_writers.acquire(timeout=seconds):
            raise NoTurn
    try:
        yield
    finally:
        _sqlite_writers.release()


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up any writer. A write fails."""
    if is_sqlite():
        with _sqlite_reading(), transaction.atomic():
            yield
    else:
        # Within another transaction, it is too late to choose what is seen.
        isolation = "" if connection.in_atomic_block else "ISOLATION LEVEL REPEATABLE READ"
        with transaction.atomic():
            execute(f"SET TRANSACTION {isolation} READ ONLY")
            yield


@contextmanager
def _sqlite_reading() -> Iterator[None]:
    """Have SQLite refuse writes, and begin a transaction without taking the write lock."""
    sqlite: Any = connection
    sqlite.ensure_connection()
    [was_read_only] = sqlite.connection.execute("PRAGMA query_only").fetchone()
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    sqlite.connection.execute("PRAGMA query_only = 1")
    try:
        yield
    finally:
        sqlite.transaction_mode = usual
        if sqlite.connection:  # Django closes one that it could not roll back.
            sqlite.connection.execute(f"PRAGMA query_only = {was_read_only}")


class Busy(Exception):
    """Someone else has the lock."""


@contextmanager
def lock(name: str, *, wait: bool = True) -> Iterator[None]:
    """A lock that holds across processes and hosts, and dies with its holder."""
    take = _file_lock if is_sqlite() else _advisory_lock
    with take(name, wait), _holding(name):
        yield


def is_taken(name: str) -> bool:
    """Whether someone else is within `lock(name)`. To find out, it is taken for a moment."""
    try:
        with lock(name, wait=False):
            return False
    except Busy:
        return True


def _file_lock(name: str, wait: bool) -> AbstractContextManager[object]:
    try:
        # Whoever waits holds this one, so that the holder cannot take the lock again first.
        with _acquire(f"{name}-next", wait):
            return _acquire(name, wait)
    except Timeout:
        raise NoTurn if wait else Busy from None


def _acquire(name: str, wait: bool) -> AbstractContextManager[object]:
    with waiting() as seconds:
        return file_lock(settings.DATA_DIR, name).acquire(seconds, blocking=wait)


@contextmanager
def _advisory_lock(name: str, wait: bool) -> Iterator[None]:
    key = zlib.crc32(name.encode()) + 1
    if wait:
        execute("SELECT pg_advisory_lock(%s)", key)
    elif not execute("SELECT pg_try_advisory_lock(%s)", key):
        raise Busy
    try:
        yield
    finally:
        with suppress(Error):  # A lost connection has taken the lock with it.
            execute("SELECT pg_advisory_unlock(%s)", key)


def compact() -> None:
    """Rewrite SQLite's files, so that what was deleted is no longer anywhere in them.

    A request's patience does not limit this, since nobody would come back to do it.
    """
    if is_sqlite():
        execute("VACUUM")
        # It holds up all writers while it waits for readers, and another program may never finish.
        with sqlite_timeout(seconds=300):
            execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def sqlite_timeout(seconds: float) -> Iterator[None]:
    """Have SQLite wait no longer than this for its lock."""
    sqlite = connection.connection
    [usual] = sqlite.execute("PRAGMA busy_timeout").fetchone()
    sqlite.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {usual}")


def chunks(items: Iterable[T], size: int = MOST_VALUES) -> Iterator[list[T]]:
    """Cut items into lists that are short enough for an `IN (…)`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def in_order(rows: models.QuerySet[AnyModel], pks: list[int], most: int | None) -> list[AnyModel]:
    """The rows that have these ids, in the ids' order. It reads little more than `most` of them."""
    found: list[AnyModel] = []
    for some in chunks(pks, 2 * most if most else MOST_VALUES):
        by_pk = rows.in_bulk(some)
        found += [by_pk[pk] for pk in some if pk in by_pk]
        if most and len(found) >= most:
            break
    return found[:most]


def execute(sql: str, *values: Any) -> Any:
    """Run a statement, and return the first value of its answer, if it has one."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return (cursor.fetchone() or [None])[0] if cursor.description else None
