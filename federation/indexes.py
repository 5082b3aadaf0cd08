"""Filling a table faster, by making its indexes afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction

from federation.database import is_sqlite

_INDEXES = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s AND sql > ''"


@contextmanager
def indexed_afterwards(model: type[models.Model], new_rows: int) -> Iterator[None]:
    """Add rows to a table, without its indexes if sorting it afterwards is less work.

    That is for SQLite, whose readers see the old table meanwhile. PostgreSQL's would have to wait.
    """
    if not is_sqlite() or model._default_manager.all()[new_rows // 4 :].exists():
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        indexes = cursor.execute(_INDEXES, [model._meta.db_table]).fetchall()
        for name, _sql in indexes:
            cursor.execute(f"DROP INDEX {connection.ops.quote_name(name)}")
        yield
        # A small cache cuts the sorting into pieces, which a second thread shares.
        [cache_size] = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA threads = 2")
        cursor.execute("PRAGMA cache_size = -2000")
        try:
            for _name, sql in indexes:
                cursor.execute(sql)
        finally:
            cursor.execute(f"PRAGMA cache_size = {cache_size}")
