"""A table's rows as lines of JSON, which are the same for both databases, and its last id."""

import base64
import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.functions import Cast

from federation.bulk_writes import insert_rows
from federation.database import chunks, is_sqlite

# A JSON column travels as its text, which keeps its `null` apart from the database's.
_TAKEN_AS_THEY_ARE = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)


def columns(model: type[models.Model]) -> list[str]:
    return [field.column for field in _fields(model)]


def dump_rows(model: type[models.Model]) -> Iterator[str]:
    wanted = [
        Cast(field.name, models.TextField()) if isinstance(field, models.JSONField) else field.name
        for field in _fields(model)
    ]
    rows = (
        model._base_manager.order_by("pk")
        .values_list(*wanted)
        .iterator(chunk_size=_rows_at_once(model))
    )
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text)
    return (encoder.encode(row) + "\n" for row in rows)


def load_rows(model: type[models.Model], lines: Iterable[bytes]) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    converted = []
    for index, field in enumerate(_fields(model)):
        stored_as = field.target_field if field.is_relation else field
        if not isinstance(stored_as, _TAKEN_AS_THEY_ARE):
            converted.append((index, field))

    def parse(line: bytes) -> Any:
        row = json.loads(line.decode())
        for index, field in converted:
            if row[index] is not None:
                row[index] = field.get_db_prep_save(field.to_python(row[index]), database)
        return row

    for some in chunks(lines, _rows_at_once(model)):
        insert_rows(model, columns(model), map(parse, some))


def last_id(model: type[models.Model]) -> int | None:
    """The highest id ever given. The log names deleted tournaments, so none may be given again."""
    key = model._meta.auto_field
    if not key:
        return None
    with connection.cursor() as cursor:
        if is_sqlite():
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(model._meta.db_table), key.column],
            )
        [given] = cursor.fetchone() or [None]
    highest = model._base_manager.aggregate(highest=models.Max("pk"))["highest"]
    return max(given or 0, highest or 0) or None


def set_last_id(model: type[models.Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if is_sqlite():
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(table), model._meta.pk.column, last],
            )


def _fields(model: type[models.Model]) -> list[Any]:
    fields: list[Any] = list(model._meta.local_fields)
    return [field for field in fields if field.concrete and not field.generated]


def _rows_at_once(model: type[models.Model]) -> int:
    """How many of a table's rows to hold in memory. One that holds a file can be many megabytes."""
    return 1 if model._meta.model_name in ("proof", "proofpiece", "uploadedfile") else 5000


def _as_text(value: object) -> str:
    """A value as the text that its field's `to_python` reads back exactly."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
