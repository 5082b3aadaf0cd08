"""Deleting very many rows. Django's `delete` would make an object of each that others refer to."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models

from federation.database import require_writing


def delete_rows(model: type[models.Model], pks: Sequence[int]) -> None:
    """Delete some hundred rows, and do to those that refer to them what `on_delete` says.

    No signal is sent, and it is the database that refuses to lose a protected row.
    """
    require_writing()
    if pks:
        _delete(model, f"id IN ({', '.join(['%s'] * len(pks))})", pks)


def _delete(model: Any, where: str, pks: Sequence[int]) -> None:
    quote = connection.ops.quote_name
    going = f"FROM {quote(model._meta.db_table)} WHERE {where}"
    with connection.cursor() as cursor:
        for relation in model._meta.get_fields(include_hidden=True):
            if not isinstance(relation, models.ManyToOneRel):
                continue
            other, column = relation.field.model, quote(relation.field.column)
            referring = f"{column} IN (SELECT {quote(model._meta.pk.column)} {going})"
            if relation.on_delete is models.CASCADE:
                _delete(other, referring, pks)
            elif relation.on_delete is models.SET_NULL:
                table = quote(other._meta.db_table)
                cursor.execute(f"UPDATE {table} SET {column} = NULL WHERE {referring}", pks)
        cursor.execute(f"DELETE {going}", pks)
