"""Loading a backup into an empty database, all of it or nothing."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from federation.accounts.links import end_all_links
from federation.backups import rows, schema
from federation.backups.manifest import FORMAT, MANIFEST, Manifest, Versioned, member
from federation.backups.signals import restored
from federation.database import is_sqlite, writing
from federation.installing import make_room
from federation.refusals import Refused

# Depending on the byte that is wrong, zipfile raises any of these.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, zlib.error)
_BAD_CONTENT = (LookupError, TypeError, ValidationError, ValueError)


def restore_backup(file: Path) -> Manifest:
    """Build the tables as the backup's release had them, fill them, and migrate on from there."""
    with file.open("rb") as stream:
        with _refusing_damage():
            archive, manifest = _open(stream)
        make_room()
        try:
            # SQLite alters tables in a transaction only if its checks were off before that began.
            with connection.constraint_checks_disabled(), writing():
                _clear_empty_database()
                _migrate(set(manifest.migrations))
                with _refusing_damage():
                    _load(archive, manifest)
                connection.check_constraints()
                _migrate(schema.known_migrations().keys())
                call_command("migrate", verbosity=0)  # for content types and permissions
                end_all_links()  # Some may have been ended since, and the key may be another.
                restored.send(None)
        except DatabaseError as error:
            text = _("Nothing was restored. The database said: %(error)s")
            raise Refused(text % {"error": error}) from None
    return manifest


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE + _BAD_CONTENT as error:
        raise Refused(_("This file is damaged, or is not a Ratingdesk backup.")) from error


def _open(stream: IO[bytes]) -> tuple[ZipFile, Manifest]:
    newer = Refused(_("The backup is from a newer version. Upgrade Ratingdesk first."))
    archive = ZipFile(stream)
    text = archive.read(MANIFEST)
    if Versioned.model_validate_json(text).format > FORMAT:
        raise newer
    manifest = Manifest.model_validate_json(text)
    if not set(manifest.migrations) <= schema.known_migrations().keys():
        raise newer
    if damaged := archive.testzip():
        raise BadZipFile(damaged)
    models = schema.backed_up(schema.models_after(set(manifest.migrations)))
    expected = {name: rows.columns(model) for name, model in models.items()}
    if expected != {name: table.columns for name, table in manifest.tables.items()}:
        raise Refused(_("The backup's tables do not match this version of Ratingdesk."))
    return archive, manifest


def _clear_empty_database() -> None:
    """Drop the tables that an earlier `serve` or `migrate` made, unless any table has data."""
    ours = schema.models_after(schema.applied_migrations())
    recorder = MigrationRecorder(connection)
    disposable = (ours.keys() - schema.backed_up(ours).keys()) | {recorder.Migration._meta.db_table}
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        present = set(connection.introspection.table_names(cursor))
        for table in present - disposable:
            cursor.execute(f"SELECT 1 FROM {quote(table)} LIMIT 1")
            if cursor.fetchone():
                raise Refused(_("The database already has data. Restore into an empty one."))
        for table in present & ours.keys():
            cursor.execute(f"DROP TABLE {quote(table)}" + ("" if is_sqlite() else " CASCADE"))
    if recorder.has_table():
        recorder.flush()


def _migrate(wanted: schema.Migrations) -> None:
    def settle(action: str, *details: object) -> None:
        # PostgreSQL alters no table that has checks pending from an earlier migration.
        if action == "apply_success" and not is_sqlite():
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    owed = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in owed if (step[0].app_label, step[0].name) in wanted])


def _load(archive: ZipFile, manifest: Manifest) -> None:
    models = schema.models_after(set(manifest.migrations))
    for name, table in manifest.tables.items():
        with archive.open(member(name)) as lines:
            rows.load_rows(models[name], lines)
        if models[name]._base_manager.count() != table.rows:
            raise ValueError(f"{name} should have {table.rows} rows")
        if table.last_id:
            rows.set_last_id(models[name], table.last_id)
