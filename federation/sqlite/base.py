"""Django's SQLite backend, except that looking for a database makes none and writers take turns."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base
from filelock import Timeout

from federation.data_folder import file_lock
from federation.patience import NoTurn, waiting
from federation.refusals import NoFederation
from federation.statements import is_write


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        file = Path(conn_params["database"])
        if not file.exists():
            raise NoFederation(str(file.parent))
        self._next_writer = file_lock(file.parent, "next-writer")
        return super().get_new_connection(conn_params)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        """Hold a second lock while waiting for SQLite's, so that no later writer gets in first.

        SQLite has a waiting writer sleep and look again. While programs send games without a pause,
        the worker could look in vain for many seconds.
        """
        if self.connection.in_transaction or not (sql == "BEGIN IMMEDIATE" or is_write(sql)):
            return execute(sql, *details)
        try:
            with waiting() as seconds:
                next_in_turn = self._next_writer.acquire(seconds, poll_interval=0.002)
        except Timeout:
            raise NoTurn from None
        with next_in_turn:
            return execute(sql, *details)
