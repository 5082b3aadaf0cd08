"""Rows that are found by name. However the name is written, its keys are written with it."""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.db import models


class Named(models.Model):
    """A row with a `name`, and with columns that are computed from it."""

    name: Any

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        self.set_keys()
        if fields := options.get("update_fields"):
            options["update_fields"] = self.with_keys(fields)
        super().save(**options)

    @staticmethod
    def keys_for(name: str) -> dict[str, str]:
        """The computed columns, with their values for this name."""
        raise NotImplementedError

    @classmethod
    def with_keys(cls, fields: Collection[str]) -> list[str]:
        """These fields and, if the name is among them, its keys."""
        return list({*fields, *cls.keys_for("")} if "name" in fields else fields)

    def set_keys(self) -> None:
        vars(self).update(self.keys_for(self.name))


NamedRow = TypeVar("NamedRow", bound=Named)


class NamedQuerySet(models.QuerySet[NamedRow]):
    """Adds the keys to the writes that do not go through `save`."""

    def bulk_create(self, objs: Iterable[NamedRow], *args: Any, **options: Any) -> list[NamedRow]:
        if fields := options.get("update_fields"):
            options["update_fields"] = self.model.with_keys(fields)
        return super().bulk_create(_with_keys_set(objs), *args, **options)

    def bulk_update(
        self, objs: Iterable[NamedRow], fields: Iterable[str], batch_size: int | None = None
    ) -> int:
        fields = self.model.with_keys(list(fields))
        return super().bulk_update(_with_keys_set(objs), fields, batch_size)

    def update(self, **values: Any) -> int:
        if len(self.model.with_keys(values)) > len(values):
            if not isinstance(values["name"], str):
                raise TypeError("A name's keys are computed in Python, so give the name as text.")
            values = self.model.keys_for(values["name"]) | values
        return super().update(**values)


def _with_keys_set(rows: Iterable[NamedRow]) -> list[NamedRow]:
    rows = list(rows)
    for row in rows:
        row.set_keys()
    return rows
