"""The few things that need SQL of their own: consistent reads and bulk writes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up any writer.

    `atomic` alone would take SQLite's write lock. Nothing may be written inside.
    """
    sqlite: Any = connection
    sqlite.ensure_connection()
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        sqlite.transaction_mode = usual


def compact() -> None:
    """Rewrite the database's files, so that what was deleted is no longer anywhere in them."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert values that are already as the database takes them, far faster than `bulk_create`."""
    quote = connection.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        for chunk in chunks(rows, 10_000):
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", chunk
            )


def chunks(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists that are short enough for an `IN (…)`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
