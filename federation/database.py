"""What differs between SQLite and PostgreSQL: snapshots, locks and bulk writes."""

import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections, models, transaction
from filelock import Timeout

from federation.data_folder import file_lock
from federation.patience import NoTurn, waiting
from federation.stamp import copying

T = TypeVar("T")
AnyModel = TypeVar("AnyModel", bound=models.Model)

_MOST_VALUES = 900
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
            _execute("SELECT pg_advisory_xact_lock(%s)", _WRITERS)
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
            _execute(f"SET TRANSACTION {isolation} READ ONLY")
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
        _execute("SELECT pg_advisory_lock(%s)", key)
    elif not _execute("SELECT pg_try_advisory_lock(%s)", key):
        raise Busy
    try:
        yield
    finally:
        with suppress(Error):  # A lost connection has taken the lock with it.
            _execute("SELECT pg_advisory_unlock(%s)", key)


def compact() -> None:
    """Rewrite SQLite's files, so that what was deleted is no longer anywhere in them.

    A request's patience does not limit this, since nobody would come back to do it.
    """
    if is_sqlite():
        _execute("VACUUM")
        # It holds up all writers while it waits for readers, and another program may never finish.
        with sqlite_timeout(seconds=300):
            _execute("PRAGMA wal_checkpoint(TRUNCATE)")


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


def analyse_on_commit(*changed: type[models.Model]) -> None:
    """Have PostgreSQL refresh its statistics of these tables after the commit.

    Until then it plans queries for the tables as they were before.
    """
    if not is_sqlite():
        tables = ", ".join(connection.ops.quote_name(each._meta.db_table) for each in changed)
        transaction.on_commit(lambda: _execute(f"ANALYZE (SKIP_LOCKED) {tables}"), robust=True)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for new rows, so that they can refer to each other. Insert those before asking again."""
    require_writing()
    table = model._meta.db_table
    if is_sqlite():
        last = _execute("SELECT seq FROM sqlite_sequence WHERE name = %s", table) or 0
        return range(last + 1, last + 1 + count)
    drawn = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
    return sorted(_execute(f"SELECT ARRAY({drawn})", table, count))


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    **shared: Any,
) -> None:
    """Insert values that are already as the database takes them, far faster than `bulk_create`.

    Every other column gets its default, or the value that `shared` gives all the rows.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    rest = {}
    for field in model._meta.concrete_fields:
        if field.attname not in columns and not field.primary_key:
            value = shared[field.attname] if field.attname in shared else field.get_default()
            if value is not None:
                rest[field.column] = field.get_db_prep_save(value, database)
    quote, filling = database.ops.quote_name, tuple(rest.values())
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, [*columns, *rest]))})"
    with database.cursor() as cursor, database.wrap_database_errors:
        for chunk in chunks(((*row, *filling) for row in rows) if rest else rows, 10_000):
            if is_sqlite():
                _insert_many(cursor, table, chunk)
                continue
            with copying(), cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in chunk:
                    copy.write_row(row)


def update_rows(rows: Sequence[models.Model], names: Sequence[str]) -> None:
    """Save these fields of some rows of one table, far faster than `bulk_update`."""
    if not rows:
        return
    database: Any = connections[DEFAULT_DB_ALIAS]
    meta, quote = rows[0]._meta, database.ops.quote_name
    fields: list[Any] = [meta.get_field(name) for name in [*names, "id"]]
    columns = ", ".join(f"{quote(field.column)} = %s" for field in fields[:-1])
    values = [
        [f.get_db_prep_save(getattr(row, f.attname), database) for f in fields] for row in rows
    ]
    with database.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(meta.db_table)} SET {columns} WHERE id = %s", values)


def _insert_many(cursor: Any, table: str, rows: Sequence[Sequence[Any]]) -> None:
    """Insert many rows with each statement, since SQLite pays for each statement.

    `OR FAIL` spares it a journal for each statement. The transaction takes back a failed one.
    An empty column is written into the statement, since Python is slow to hand over a None.
    """
    width = len(rows[0])
    values = [*chain.from_iterable(rows)]
    cells = ["%s"] * width
    for column in reversed(range(1, width)):
        if rows[0][column] is None and values[column::width].count(None) == len(rows):
            del values[column::width]
            cells[column], width = "NULL", width - 1
    places = f"({', '.join(cells)})"
    size = _MOST_VALUES // width * width
    statements = (values[at : at + size] for at in range(0, len(values), size))
    for count, alike in groupby(statements, len):
        listed = ", ".join([places] * (count // width))
        cursor.executemany(f"INSERT OR FAIL INTO {table} VALUES {listed}", alike)


def chunks(items: Iterable[T], size: int = _MOST_VALUES) -> Iterator[list[T]]:
    """Cut items into lists that are short enough for an `IN (…)`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def in_order(rows: models.QuerySet[AnyModel], pks: list[int], most: int | None) -> list[AnyModel]:
    """The rows that have these ids, in the ids' order. It reads little more than `most` of them."""
    found: list[AnyModel] = []
    for some in chunks(pks, 2 * most if most else _MOST_VALUES):
        by_pk = rows.in_bulk(some)
        found += [by_pk[pk] for pk in some if pk in by_pk]
        if most and len(found) >= most:
            break
    return found[:most]


def _execute(sql: str, *values: Any) -> Any:
    """Run a statement, and return the first value of its answer, if it has one."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return (cursor.fetchone() or [None])[0] if cursor.description else None
