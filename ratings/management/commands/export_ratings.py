from argparse import ArgumentParser
from typing import Any

from federation.management.base import find_pool
from ratings.exports import history_rows, rating_rows
from ratings.management.rating import ExportCommand, rate_now


class Command(ExportCommand):
    help = "Print a pool's live ratings as CSV, after doing any rating work that is owed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument("--history", action="store_true", help="every change instead")

    def handle(self, pool: str, history: bool, **options: Any) -> None:
        found = find_pool(pool)
        rate_now(found)
        self.write_rows(history_rows(found) if history else rating_rows(found))
