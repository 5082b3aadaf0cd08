"""Holding the databases' own waits to a request's patience, and noticing what it has saved."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from django.db import Error, OperationalError, connection, transaction

from federation.database import is_sqlite, sqlite_timeout
from federation.patience import NoTurn, current_patience, waiting
from federation.statements import is_write, may_have_altered

_TURNS = ("BEGIN IMMEDIATE", "SELECT pg_advisory_lock", "SELECT pg_advisory_xact_lock")
_LOCK_NOT_AVAILABLE = "55P03"


def is_lock_timeout(error: Exception) -> bool:
    cause = error.__cause__
    is_busy = getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
    return is_busy or getattr(cause, "sqlstate", None) == _LOCK_NOT_AVAILABLE


@contextmanager
def timing_out() -> Iterator[None]:
    """Have any statement that runs out of patience raise `NoTurn`. One that reads costs no more."""
    timeouts = _Timeouts()
    try:
        with connection.execute_wrapper(timeouts):
            yield
    finally:
        if timeouts.is_set_in_postgresql:
            with suppress(Error), connection.wrap_database_errors:  # A lost one needs no reset.
                if connection.connection:
                    connection.connection.execute("RESET lock_timeout")


class _Timeouts:
    is_set_in_postgresql = False

    def __call__(
        self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
    ) -> Any:
        patience = current_patience()
        if not patience or not (is_write(sql) or sql.startswith(_TURNS) or "FOR UPDATE" in sql):
            return execute(sql, values, many, context)
        run = partial(execute, sql, values, many, context)
        try:
            result = self._in_sqlite(run) if is_sqlite() else self._in_postgresql(run, sql)
        except OperationalError as error:
            if is_lock_timeout(error):
                raise NoTurn from error
            raise
        if is_write(sql) and may_have_altered(context["cursor"]):
            transaction.on_commit(patience.note_saved)
        return result

    def _in_sqlite(self, run: Callable[[], Any]) -> Any:
        if connection.connection.in_transaction:  # The only lock is ours already.
            return run()
        with waiting() as seconds, sqlite_timeout(seconds):
            return run()

    def _in_postgresql(self, run: Callable[[], Any], sql: str) -> Any:
        """The limit stays set, since a commit can wait too, for the rows that it refers to."""
        # A write's wait for a row cannot be told from its work.
        with waiting(is_counted=sql.startswith(_TURNS)) as seconds:
            self.is_set_in_postgresql = True
            with connection.wrap_database_errors:
                connection.connection.execute(f"SET lock_timeout = {seconds * 1000:.0f}")
            return run()
