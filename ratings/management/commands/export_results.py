from argparse import ArgumentParser
from typing import Any

from federation.management.base import find_pool
from ratings.management.rating import ExportCommand
from ratings.queries.exports import rated_events
from tournaments.approval.rated_entries import IS_RATED
from tournaments.formats.sheets.writer import result_rows
from tournaments.models import Entry


class Command(ExportCommand):
    help = "Print a pool's approved games as CSV that import_results reads, in rating order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", required=True)

    def handle(self, pool: str, **options: Any) -> None:
        found = find_pool(pool)
        rated = found.tournaments.filter(withdrawn=False).exclude(current=None)
        with_ids = rated.exclude(game_id="").exists()
        entries = Entry.objects.filter(IS_RATED, section__revision__tournament__pool=found)
        with_starts = entries.filter(start_rating__isnull=False).exists()
        with_ranks = entries.filter(rank__isnull=False).exists()
        events = rated_events(found)
        self.write_rows(
            result_rows(events, with_ids=with_ids, with_starts=with_starts, with_ranks=with_ranks)
        )
