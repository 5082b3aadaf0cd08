from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from federation.database import snapshot, writing
from federation.management.base import find_pool, iso_date
from ratings.lists.earlier import import_old_list, plan_old_list
from ratings.management.importing import ImportCommand, add_federation_option, read_list_source
from tournaments.formats.reading import Options
from tournaments.imports.player_lists import read_player_list


class Command(ImportCommand):
    help = "Put an official list from before Ratingdesk into the archive. It moves no rating."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument("--date", type=iso_date, required=True, help="the list's date")
        parser.add_argument("--reason", default="", help="why the list of that date is revised")
        add_federation_option(parser)
        super().add_arguments(parser)

    def handle(self, file: Path, pool: str, dry_run: bool, **options: Any) -> None:
        found = find_pool(pool)
        how = Options(
            date_order=options["date_order"],
            encoding=options["encoding"],
            usernames=found.has_usernames,
        )
        reading = read_player_list(read_list_source(file, options["federation"]), how)
        with snapshot() if dry_run else writing():
            plan = plan_old_list(reading, file.name, pool=found, day=options["date"])
            self.report(reading, plan.findings)
            self.list_names(_("New players:"), (p.player.name for p in plan.people if p.is_new))
            if not dry_run:
                import_old_list(plan, reason=options["reason"], by=None)
        self.stdout.write(_("Players on the list: %(count)s.") % {"count": len(plan.rows)})
        if dry_run:
            self.stdout.write(_("This was a dry run: nothing was changed."))
