"""Which statements write. The public stamp, SQLite's turns and a request's patience all ask here.

They see what goes through Django's cursors. What is handed to the driver itself passes them by.
"""

import re
from typing import Any

_WRITE = re.compile(
    r"\s*(WITH\b.*\b)?(INSERT|UPDATE|DELETE|REPLACE|TRUNCATE|MERGE)\s", re.IGNORECASE | re.DOTALL
)


def is_write(sql: str) -> bool:
    """After a `WITH`, any of the words is enough, since a missed write serves outdated ratings."""
    return bool(_WRITE.match(sql))


def may_have_altered(cursor: Any) -> bool:
    """Whether a write that has just run can have touched a row.

    SQLite counts the rows of a `RETURNING` only once they are fetched, and -1 means unknown.
    """
    return bool(cursor.rowcount or cursor.description)
