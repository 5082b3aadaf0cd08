"""The stamp of the public data, which every transaction that alters it replaces.

Each connection watches its own statements, so no writer has to remember this. A stamp is random,
so that none comes back after a restore.
"""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from federation.statements import is_write, may_have_altered

TABLE = "federation_stamp"
UNSEEN_TABLES = (
    "axes_accessattempt",
    "axes_accessattemptexpiration",
    "axes_accessfailurelog",
    "axes_accesslog",
    "django_session",
    "federation_job",
    "federation_jobfile",
    "federation_token",
    "otp_totp_totpdevice",
    "ratings_follow",
    "ratings_followrequest",
    "ratings_heartbeat",
    "ratings_outbox",
    "tournaments_report",
    "tournaments_upload",
    "tournaments_uploadedfile",
)
"""No shared answer reads these, so a write to them keeps the stamp. Any other table counts."""
UNSEEN_COLUMNS = (("federation_user", "last_login"), ("ratings_run", "percent"))
"""No shared answer shows these, so a statement that sets nothing else keeps the stamp."""

_UNSEEN = re.compile(
    "|".join(
        [
            f'(INSERT INTO|UPDATE|DELETE FROM) "({"|".join(UNSEEN_TABLES)})"',
            *(f'UPDATE "{table}" SET "{column}" = %s WHERE' for table, column in UNSEEN_COLUMNS),
        ]
    )
)


class _Watch:
    """Notes a connection's writes, and replaces the stamp as the last thing before their commit."""

    def __init__(self, database: Any) -> None:
        self.has_written = False
        self._database = database
        self._commit, self._rollback = database.commit, database.rollback
        # Django has a hook for statements, but none that runs before a commit.
        database.commit, database.rollback = self.commit, self.rollback
        database.execute_wrappers.insert(0, self.execute)

    def execute(self, run: Callable[..., Any], sql: str, values: Any, many: bool, at: Any) -> Any:
        if not is_write(sql) or _UNSEEN.match(sql):
            return run(sql, values, many, at)
        database = self._database
        if database.in_atomic_block:
            result = run(sql, values, many, at)
            self.has_written |= may_have_altered(at["cursor"])
            return result
        if database.vendor == "sqlite" and " RETURNING " in sql:
            # SQLite commits this once its answer is fetched, with all that was written meanwhile.
            result = run(sql, values, many, at)
            self._replace_stamp()
            return result
        with transaction.atomic(database.alias):
            return self.execute(run, sql, values, many, at)

    def commit(self) -> None:
        if self.has_written:
            self._replace_stamp()
        self._commit()
        self.has_written = False

    def rollback(self) -> None:
        self.has_written = False
        self._rollback()

    def _replace_stamp(self) -> None:
        execute = self._database.connection.execute
        with self._database.wrap_database_errors:
            if self._database.vendor == "sqlite":
                table = f"SELECT 1 FROM sqlite_master WHERE name = '{TABLE}'"
            else:
                # Whoever has the stamp's row then waits for nothing else, so there is no deadlock.
                execute("SET CONSTRAINTS ALL IMMEDIATE")
                table = f"SELECT 1 WHERE to_regclass('{TABLE}') IS NOT NULL"
            if execute(table).fetchall():  # The first migrations come before it.
                execute(
                    f"INSERT INTO {TABLE} (id, value) VALUES (1, '{secrets.token_hex(16)}') "
                    "ON CONFLICT (id) DO UPDATE SET value = excluded.value"
                )


@receiver(connection_created)
def _watch(connection: Any, **signal: Any) -> None:
    if not hasattr(connection, "watch"):
        connection.watch = _Watch(connection)
    connection.watch.has_written = False  # A lost connection has taken its writes with it.


@contextmanager
def copying() -> Iterator[None]:
    """Count a COPY as a write. It is the one statement that Django's hook does not see."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    with transaction.atomic(savepoint=False):
        database.watch.has_written = True
        yield
