from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from federation.backups.saving import save_backup
from federation.installing import location, require_federation
from federation.management.base import OfficeCommand
from federation.refusals import Refused


class Command(OfficeCommand):
    help = "Write the whole federation into one new file. The site may be running."

    needs_database = False  # It is backed up as it is, even if it is from an older version.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as federation.zip")

    def handle(self, file: Path, **options: Any) -> None:
        require_federation()
        try:
            save_backup(file)
        except OSError as error:
            text = _("Cannot write %(file)s: %(error)s")
            raise Refused(text % {"file": file, "error": error.strerror}) from None
        text = _("The backup of %(place)s is in %(file)s. Keep it private.")
        self.stdout.write(text % {"place": location(), "file": file})
