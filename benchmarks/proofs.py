"""The room that monthly lists take: one list, and then twelve more, in kB.

It runs in an installation that has a generated history in the pool `bench`.
"""

import datetime as dt
import io
import json
import tempfile
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import django

django.setup()

from django.core.management import call_command
from django.db import connection

from federation.backups.manifest import member
from federation.backups.saving import save_backup
from federation.database import is_sqlite
from federation.models import Pool
from ratings.models import ListRow, Proof, ProofPiece
from ratings.runs.load import load_history
from tournaments.models import Entry, Game, PackedGames, Revision, Section, Tournament

MONTHS = 12
PARTS = {
    "proofs": [Proof, ProofPiece],
    "rows": [ListRow],
    "results": [Tournament, Revision, Section, Entry, Game, PackedGames],
}
PLACES = "database", "backup"


def table_bytes(table: str) -> int:
    """With its indexes."""
    on_sqlite = "SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = %s"
    with connection.cursor() as cursor:
        cursor.execute(on_sqlite if is_sqlite() else "SELECT pg_total_relation_size(%s)", [table])
        return cursor.fetchone()[0]


def sizes() -> Counter[tuple[str, str]]:
    found: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        save_backup(Path(folder, "backup.zip"))
        with ZipFile(Path(folder, "backup.zip")) as backup:
            for part, models in PARTS.items():
                for table in (model._meta.db_table for model in models):
                    found[part, "database"] += table_bytes(table)
                    found[part, "backup"] += backup.getinfo(member(table)).compress_size
    return found


def publish(day: dt.date) -> None:
    call_command("publish_list", "--pool=bench", f"--date={day}", stdout=io.StringIO())


def measure() -> dict[str, float]:
    sections = load_history(Pool.objects.get(slug="bench")).sections
    ends = [sections[-1].last_day]
    for _month in range(MONTHS):
        ends.insert(0, ends[0].replace(day=1) - dt.timedelta(days=1))
    later_games = sum(len(each.games) for each in sections if each.last_day > ends[0])
    share = later_games / sum(len(each.games) for each in sections)

    publish(ends[0])
    first = sizes()
    for day in ends[1:]:
        publish(day)
    more = sizes() - first
    figures = {}
    for place in PLACES:
        figures[f"{place}, kB: the first list's proof"] = first["proofs", place]
        figures[f"{place}, kB: {MONTHS} more monthly proofs"] = more["proofs", place]
        figures[f"{place}, kB: those lists' rows"] = more["rows", place]
        figures[f"{place}, kB: those months' results"] = first["results", place] * share
    return {name: size / 1000 for name, size in figures.items()}


if __name__ == "__main__":
    print(json.dumps(measure()))
