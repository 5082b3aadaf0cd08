"""Whether there is a federation here, and making room for a new one."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from federation.data_folder import make_data_folder, make_private, stored_key
from federation.database import is_sqlite
from federation.refusals import NoFederation


def location() -> str:
    """Where the federation is stored, without any password."""
    if is_sqlite():
        return str(settings.DATA_DIR)
    return "postgres://{HOST}/{NAME}".format_map(connection.settings_dict)


def has_federation() -> bool:
    try:
        return MigrationRecorder(connection).has_table()
    except NoFederation:
        return False
    except (OperationalError, PermissionError) as error:
        text = _("Cannot open the database at %(place)s: %(error)s")
        raise CommandError(text % {"place": location(), "error": error}) from None


def require_federation() -> None:
    if not has_federation():
        raise NoFederation(location())
    make_private(settings.DATA_DIR)


def require_utf8() -> None:
    """Refuse a PostgreSQL database that cannot hold every name."""
    if is_sqlite():
        return
    postgres: Any = connection
    postgres.ensure_connection()
    encoding = postgres.connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        text = _(
            "The database has the encoding %(encoding)s, and must have UTF8. Make another with "
            "`createdb --owner USER --encoding UTF8 --locale C.UTF-8 --template template0`. "
            "`backup` and `restore` move a federation there."
        )
        raise CommandError(text % {"encoding": encoding})


def open_data_folder(*, with_database: bool = False) -> None:
    """Make the data folder where it is missing, and take up its secret key."""
    try:
        make_data_folder(settings.DATA_DIR, with_database=with_database)
    except OSError as error:
        text = _("Cannot write %(file)s: %(error)s")
        raise CommandError(text % {"file": error.filename, "error": error.strerror}) from None
    settings.SECRET_KEY = settings.GIVEN_KEY or stored_key(settings.DATA_DIR)


def make_room() -> bool:
    """Get ready to make or upgrade the tables, and say whether the federation will be a new one."""
    is_new = not has_federation()
    require_utf8()
    open_data_folder(with_database=is_sqlite())
    return is_new
