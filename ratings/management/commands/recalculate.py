from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand, find_pool
from federation.models import Pool
from ratings.management.rating import rate_now
from ratings.runs.live import ask_for_full_run


class Command(OfficeCommand):
    help = "Do the rating work that is owed, here and now."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", help="only this pool")
        parser.add_argument("--full", action="store_true", help="replay from the first game")

    def handle(self, pool: str | None, full: bool, **options: Any) -> None:
        for each in [find_pool(pool)] if pool else Pool.objects.all():
            if full:
                ask_for_full_run(each, by=None)
            if run := rate_now(each):
                text = _("%(pool)s: rated in %(seconds).1f s. Ratings moved: %(moved)s.")
                values = {"seconds": run.seconds, "moved": run.players_moved}
            else:
                text, values = _("%(pool)s: up to date."), {}
            self.stdout.write(text % {"pool": each.slug, **values})
