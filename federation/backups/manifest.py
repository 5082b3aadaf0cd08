"""A backup is a zip of this manifest, and of a member for each table with a row on each line."""

import datetime as dt

from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"


class SavedTable(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None


class Versioned(BaseModel):
    """The part of a manifest that every later format is sure to have."""

    format: int


class Manifest(Versioned):
    made_at: dt.datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, SavedTable]


def member(table: str) -> str:
    return f"tables/{table}.jsonl"
