from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import find_pool, iso_date
from federation.refusals import Refused
from ratings.management.rating import ExportCommand, rate_now
from ratings.models import OfficialList
from ratings.queries.exports import history_rows, official_rows, rating_rows


class Command(ExportCommand):
    help = "Print a pool's live ratings as CSV, after doing any rating work that is owed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", required=True)
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--history", action="store_true", help="every change instead")
        instead.add_argument(
            "--list", type=iso_date, metavar="DATE", help="an official list instead"
        )

    def handle(self, pool: str, history: bool, **options: Any) -> None:
        found = find_pool(pool)
        if day := options["list"]:
            lists = OfficialList.objects.in_force().filter(pool=found)
            if not (official := lists.filter(cut_off=day).first()):
                days = ", ".join(str(each.cut_off) for each in lists) or _("none yet")
                text = _("There is no official list for %(day)s. Lists: %(days)s.")
                raise Refused(text % {"day": day, "days": days})
            self.write_rows(official_rows(official))
            return
        rate_now(found)
        self.write_rows(history_rows(found) if history else rating_rows(found))
