"""How far a job has come.

It is in a snapshot or in its own transaction, so it tells others by another way. On PostgreSQL that
is a second connection. SQLite has one writer but also one host, so there it is a file.
"""

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from federation.database import is_sqlite
from federation.jobs.requests import JobRequest
from federation.models import Job


class Step(models.TextChoices):
    WAITING = "waiting", _("Waiting for its turn")
    READING = "reading", _("Reading the file")
    CHECKING = "checking", _("Checking")
    RATING = "rating", _("Working out the ratings")
    STORING = "storing", _("Storing")


class Progress(NamedTuple):
    step: Step
    percent: int


def report(request: HttpRequest, step: Step, percent: int) -> None:
    """Move the bar, if this request has one."""
    if not isinstance(request, JobRequest):
        return
    job, progress = request.job, f"{step} {percent}"
    if progress == job.progress:
        return
    job.progress = progress
    if is_sqlite():
        with suppress(OSError):  # The work matters more than its bar.
            written = _file().with_suffix(".new")
            written.write_text(f"{job.pk}:{progress}")
            written.replace(_file())
        return
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as sql:
        sql.execute('UPDATE "federation_job" SET progress = %s WHERE id = %s', [progress, job.pk])


def progress_of(job: Job) -> Progress:
    progress = job.progress
    with suppress(FileNotFoundError):
        pk, _colon, written = _file().read_text().partition(":")
        if is_sqlite() and job.tries and pk == str(job.pk):
            progress = written
    step, percent = (progress or f"{Step.WAITING} 0").split()
    return Progress(Step(step), int(percent))


def _file() -> Path:
    """One is enough, since jobs take turns."""
    return Path(settings.DATA_DIR, "locks", "job-progress")
