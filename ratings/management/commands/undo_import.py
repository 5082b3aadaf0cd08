from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.refusals import Refused
from ratings.imports.undo import undo_import
from tournaments.models import Batch


class Command(OfficeCommand):
    help = "Undo a whole import. Without a number, list those that can be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, nargs="?")
        parser.add_argument(
            "--with-corrections",
            action="store_true",
            help="also undo the corrections that were typed into its tournaments since",
        )

    def handle(self, number: int | None, **options: Any) -> None:
        if number is None:
            for each in Batch.objects.filter(undone_at=None):
                self.stdout.write(f"{each.pk}  {each.at:%Y-%m-%d %H:%M} UTC  {each.files}")
            return
        batch = Batch.objects.filter(pk=number).first()
        if not batch:
            raise Refused(_("There is no import %(number)s.") % {"number": number})
        undo_import(batch, by=None, with_corrections=options["with_corrections"])
        self.stdout.write(_("The import is undone."))
