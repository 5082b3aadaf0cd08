"""What an installation exports. A release's own answers are kept beside what it stored."""

from federation.models import Pool
from tests.office import command

LIST_DAY = "2020-03-31"


def all_exports():
    """The rows that each export command prints, by its command line."""
    lines = []
    for slug in Pool.objects.values_list("slug", flat=True):
        lines += [
            f"export_ratings --pool {slug}",
            f"export_ratings --pool {slug} --history",
            f"export_ratings --pool {slug} --list {LIST_DAY}",
            f"export_results --pool {slug}",
            f"export_players --pool {slug}",
        ]
    return {line: command(*line.split()).out for line in lines}
