"""Django's SQLite backend, except that looking for a database does not make one."""

from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from federation.refusals import NoFederation


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        file = Path(conn_params["database"])
        if not file.exists():
            raise NoFederation(str(file.parent))
        return super().get_new_connection(conn_params)
