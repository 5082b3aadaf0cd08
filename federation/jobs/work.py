"""Doing jobs, one at a time, under a lock that dies with its holder."""

import datetime as dt
import logging
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest
from django.urls import resolve, reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from federation.database import lock, require_writing, writing
from federation.jobs.requests import JobRequest
from federation.memory import without_collection
from federation.models import Federation, Job, JobFile

JOBS_LOCK = "jobs"
TRIES = 3
"""What killed a worker so often may be the job itself."""
KEPT = dt.timedelta(days=7)

logger = logging.getLogger(__name__)


class Ended(Exception):
    """The job was ended or deleted while it ran, and must store nothing."""


def open_jobs() -> QuerySet[Job]:
    return Job.objects.filter(finished_at=None)


def do_jobs() -> None:
    """Do all that are open, the oldest first, or raise `Busy` if someone else is at it."""
    with lock(JOBS_LOCK, wait=False):
        while job := open_jobs().select_related("user").first():
            zone = Federation.current().time_zone
            with translation.override(job.language), timezone.override(zone):
                _do(job)


def note_stored(request: HttpRequest, leads_to: str, done: str = "") -> None:
    """Have a job remember, in the transaction that stores its change, never to make it again.

    The user is shown the messages so far, and `done`.
    """
    require_writing()
    if isinstance(request, JobRequest):
        said = _messages_of(request) + [[messages.SUCCESS, done]] * bool(done)
        if not open_jobs().filter(pk=request.job.pk).update(leads_to=leads_to, messages=said):
            raise Ended


def _do(job: Job) -> None:
    if job.tries >= TRIES:
        _give_up(job, _("The worker stopped before it had finished."))
        return
    with writing():
        open_jobs().filter(pk=job.pk).update(tries=F("tries") + 1, role=job.user.role)
    try:
        with without_collection():
            _finish(job, **_answer(job))
    except Ended:
        pass
    except (PermissionDenied, Http404):
        _give_up(job, _("It is gone, or your account may no longer do this."))
    except Exception:
        logger.exception("Job %s at %s failed", job.pk, job.path)
        _give_up(job, _("Something went wrong on the server, whose log says more."))


def _answer(job: Job) -> dict[str, Any]:
    if not job.user.is_active:
        raise PermissionDenied
    request, found = JobRequest(job), resolve(job.path)
    response = found.func(request, **found.kwargs)
    if response.has_header("Location"):
        return {"leads_to": response["Location"], "messages": _messages_of(request)}
    return {"page": response.content}


def _messages_of(request: HttpRequest) -> list[list[object]]:
    return [[each.level, str(each)] for each in messages.get_messages(request)]


@writing()
def _finish(job: Job, **answer: Any) -> None:
    open_jobs().filter(pk=job.pk).update(finished_at=timezone.now(), form=None, **answer)
    JobFile.objects.filter(job=job.pk).delete()


@writing()
def _give_up(job: Job, reason: str) -> None:
    """End a job with a reason, unless it has stored its change and so has its answer."""
    text = _("“%(title)s” was not finished, and nothing was changed. %(reason)s")
    said = [[messages.ERROR, text % {"title": job.title, "reason": reason}]]
    unstored = Job.objects.filter(pk=job.pk, leads_to="")
    unstored.update(leads_to=reverse("desk"), messages=said, page=None, seen_at=None)
    _finish(job)


def forget_names() -> None:
    """After an erasure, drop every job's form, files and page, any of which can have the name.

    A backup's job has none of these, and goes on.
    """
    Job.objects.exclude(seen_at=None).delete()
    for job in Job.objects.exclude(path=reverse("back_up_now")).defer("page", "form"):
        with translation.override(job.language):
            _give_up(job, _("A player was erased meanwhile. Please start it again."))


def discard_old_jobs() -> None:
    Job.objects.filter(at__lt=timezone.now() - KEPT).delete()
