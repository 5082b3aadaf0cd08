"""Writing many rows at once, in the way that is fastest on each database."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from federation.database import MOST_VALUES, chunks, execute, is_sqlite, require_writing
from federation.stamp import copying


def analyse_on_commit(*changed: type[models.Model]) -> None:
    """Have PostgreSQL refresh its statistics of these tables after the commit.

    Until then it plans queries for the tables as they were before.
    """
    if not is_sqlite():
        tables = ", ".join(connection.ops.quote_name(each._meta.db_table) for each in changed)
        transaction.on_commit(lambda: execute(f"ANALYZE (SKIP_LOCKED) {tables}"), robust=True)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ids for new rows, so that they can refer to each other. Insert those before asking again."""
    require_writing()
    table = model._meta.db_table
    if is_sqlite():
        last = execute("SELECT seq FROM sqlite_sequence WHERE name = %s", table) or 0
        return range(last + 1, last + 1 + count)
    drawn = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
    return sorted(execute(f"SELECT ARRAY({drawn})", table, count))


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
    size = MOST_VALUES // width * width
    statements = (values[at : at + size] for at in range(0, len(values), size))
    for count, alike in groupby(statements, len):
        listed = ", ".join([places] * (count // width))
        cursor.executemany(f"INSERT OR FAIL INTO {table} VALUES {listed}", alike)
