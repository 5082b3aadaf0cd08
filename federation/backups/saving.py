"""Writing a backup while the site runs."""

import io
from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.backups import rows, schema
from federation.backups.files import whole_file
from federation.backups.manifest import FORMAT, MANIFEST, Manifest, SavedTable, member
from federation.database import snapshot
from federation.installing import location
from federation.refusals import Refused


def save_backup(path: Path, progress: Callable[[int], object] = lambda percent: None) -> None:
    """Write the database as it is at one moment into a new file."""
    _refuse_to_replace(path)
    with whole_file(path) as unfinished:
        with snapshot(), ZipFile(unfinished, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            applied = schema.applied_migrations()
            if not applied <= schema.known_migrations().keys():
                raise Refused(_("The database is from a newer version. Upgrade Ratingdesk first."))
            models = schema.backed_up(schema.models_after(applied))
            tables: dict[str, SavedTable] = {}
            for table, model in models.items():
                progress(100 * len(tables) // len(models))
                tables[table] = _save_table(model, archive)
            manifest = Manifest(
                format=FORMAT,
                made_at=timezone.now(),
                migrations=sorted(applied),
                tables=tables,
            )
            if not any(table.rows for table in manifest.tables.values()):
                text = _("The federation in %(place)s is empty, so there is nothing to back up.")
                raise Refused(text % {"place": location()})
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        _refuse_to_replace(path)


def _refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise Refused(_("%(file)s already exists. Choose another name.") % {"file": path})


def _save_table(model: type[Model], archive: ZipFile) -> SavedTable:
    count = 0
    stream = archive.open(member(model._meta.db_table), "w", force_zip64=True)
    with io.TextIOWrapper(stream, encoding="utf-8", newline="") as text:
        for line in rows.dump_rows(model):
            text.write(line)
            count += 1
    return SavedTable(columns=rows.columns(model), rows=count, last_id=rows.last_id(model))
