"""What the commands share that rate in the foreground, or that must not print stale ratings."""

from collections.abc import Iterable, Sequence
from typing import Never

from django.utils.translation import gettext as _
from tqdm import tqdm

from federation.database import snapshot
from federation.management.base import OfficeCommand
from federation.models import Pool
from federation.refusals import Refused
from ratings.models import Run
from ratings.queued_runs import do_queued
from ratings.runs.live import rate_pool
from tournaments.formats.sheets.writer import write_csv


def progress_bar(title: str, total: int) -> "tqdm[Never]":
    """A progress bar on standard error, which shows only once the work has taken a second."""
    layout = "{l_bar}{bar}| {elapsed}"
    return tqdm(desc=title, total=total, delay=1, mininterval=0.5, leave=False, bar_format=layout)


def rate_now(pool: Pool) -> Run | None:
    with progress_bar(_("Rating %(pool)s") % {"pool": pool.slug}, 100) as bar:
        run = rate_pool(pool, lambda percent: bar.update(percent - bar.n))
    if run and run.error:
        raise Refused(_("Rating %(pool)s failed:") % {"pool": pool.slug}, run.error)
    return run


def work_now(run: Run) -> None:
    """Do a queued run here, or wait for the worker that has taken it."""
    with progress_bar(run.get_kind_display(), 100) as bar:
        do_queued(run.pk, lambda percent: bar.update(percent - bar.n))
    run.refresh_from_db()
    if run.error:
        raise Refused(_("The run failed:"), run.error)


class ExportCommand(OfficeCommand):
    def write_rows(self, rows: Iterable[Sequence[object]]) -> None:
        """Print rows as CSV. `rows` must be lazy, so that they are all read at one moment."""
        with snapshot():
            text = write_csv(rows)
        self.stdout.write(text, ending="")
