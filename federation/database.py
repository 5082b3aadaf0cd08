"""What differs between SQLite and PostgreSQL: snapshots, locks and bulk writes."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connection, models, transaction
from filelock import FileLock, Timeout

T = TypeVar("T")

_MOST_VALUES = 900
"""That every SQLite takes in one statement."""
_WRITERS = 0
"""The advisory lock that PostgreSQL's writers take turns on."""


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other write overlaps, so that what it checks stays true until it ends.

    SQLite has one writer anyway. Runs store their ratings outside this, and so in parallel.
    """
    with transaction.atomic():
        if not is_sqlite():
            _execute("SELECT pg_advisory_xact_lock(%s)", _WRITERS)
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up any writer."""
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
    elif is_sqlite():
        # `atomic` alone would take the write lock.
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
    else:
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


class Busy(Exception):
    """Someone else has the lock."""


@contextmanager
def lock(name: str, *, wait: bool = True) -> Iterator[None]:
    """A lock that holds across processes and hosts, and dies with its holder."""
    if is_sqlite():
        try:
            held = FileLock(settings.DATA_DIR / "locks" / name).acquire(blocking=wait)
        except Timeout:
            raise Busy from None
        with held:
            yield
        return
    key = zlib.crc32(name.encode()) + 1
    if wait:
        _execute("SELECT pg_advisory_lock(%s)", key)
    elif not _execute("SELECT pg_try_advisory_lock(%s)", key):
        raise Busy
    try:
        yield
    finally:
        with suppress(Error):  # A lost connection has taken the lock with it.
            _execute("SELECT pg_advisory_unlock(%s)", key)


def compact() -> None:
    """Rewrite SQLite's files, so that what was deleted is no longer anywhere in them."""
    if is_sqlite():
        _execute("VACUUM")
        _execute("PRAGMA wal_checkpoint(TRUNCATE)")


def analyse_on_commit(*changed: type[models.Model]) -> None:
    """Until PostgreSQL looks for itself, it plans queries for these tables as they were before."""
    if not is_sqlite():
        tables = ", ".join(connection.ops.quote_name(each._meta.db_table) for each in changed)
        transaction.on_commit(lambda: _execute(f"ANALYZE (SKIP_LOCKED) {tables}"), robust=True)


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert values that are already as the database takes them, far faster than `bulk_create`."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    cursor: Any
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for chunk in chunks(rows, 10_000):
            if is_sqlite():
                _insert_many(cursor, table, chunk)
                continue
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in chunk:
                    copy.write_row(row)


def _insert_many(cursor: Any, table: str, rows: Sequence[Sequence[Any]]) -> None:
    """Many rows to a statement, since SQLite pays for each statement."""
    places = f"({', '.join(['%s'] * len(rows[0]))})"
    for count, groups in groupby(chunks(rows, _MOST_VALUES // len(rows[0])), len):
        values = ([*chain.from_iterable(group)] for group in groups)
        cursor.executemany(f"INSERT INTO {table} VALUES {', '.join([places] * count)}", values)


def chunks(items: Iterable[T], size: int = _MOST_VALUES) -> Iterator[list[T]]:
    """Lists that are short enough for an `IN (…)`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def _execute(sql: str, *values: Any) -> Any:
    """Returns the first value of the answer, if it has one."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return (cursor.fetchone() or [None])[0] if cursor.description else None
