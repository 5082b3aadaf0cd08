from argparse import ArgumentParser
from typing import Any

from federation.management.base import find_pool
from federation.models import DETAILS, Category, Membership
from ratings.management.rating import ExportCommand, rate_now
from ratings.players.list_export import listed_players
from tournaments.formats.sheets.writer import player_rows


class Command(ExportCommand):
    help = "Print every player as CSV that import_players reads. It includes birth years."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", help="add this pool's set ratings")

    def handle(self, pool: str | None, **options: Any) -> None:
        found = find_pool(pool) if pool else None
        if found:
            rate_now(found)
        details, with_periods = [each.name for each in DETAILS], Membership.objects.exists()
        rows = player_rows(
            listed_players(found),
            details,
            with_periods=with_periods,
            with_categories=Category.objects.exists(),
        )
        self.write_rows(rows)
