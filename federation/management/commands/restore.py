from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from federation.backups.restoring import restore_backup
from federation.installing import location
from federation.management.base import OfficeCommand
from federation.refusals import Refused


class Command(OfficeCommand):
    help = "Load a backup into an empty SQLite or PostgreSQL database."

    needs_database = False  # The backup says which tables to make.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `backup` wrote, or a daily backup")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            manifest = restore_backup(file)
        except OSError as error:
            text = _("Cannot read %(file)s: %(error)s")
            raise Refused(text % {"file": file, "error": error.strerror}) from None
        moment = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
        text = _("Restored the backup of %(moment)s into %(place)s.")
        self.stdout.write(text % {"moment": moment, "place": location()})
