"""A page whose large requests are jobs. Its own address shows the progress, and then the answer."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest
from federation.database import writing
from federation.jobs.progress import progress_of
from federation.jobs.requests import JobRequest, form_of, store_request, theme_of
from federation.models import Job
from federation.pages import View
from federation.patience import NoTurn, Patience, with_patience

LARGE_ROWS = 5_000
"""With more games or players than this, an undo or a backup is a job."""
LARGE_BYTES = 200_000
"""Likewise an upload whose files are larger than this."""
SHOWN_AGAIN = dt.timedelta(minutes=15)
"""For so long after it was first seen, a page is not worked out anew."""
REFRESH_SECONDS = 2
READING_SECONDS = 15
"""A progress page that has a message stays so long, since the next one no longer has it."""

_TOKEN = re.compile(rb'(?<=name="csrfmiddlewaretoken" value=")\w+')


def job_if_large(
    title_if_large: Callable[..., str | None], *, afterwards: Callable[[], object] = lambda: None
) -> Callable[[View], View]:
    """Leave a view to the worker if `title_if_large`, which gets its arguments, gives a title.

    The view answers with a page or a redirect, and calls `note_stored` in the transaction that
    stores. If the worker is killed after that, the next one only does what comes `afterwards`.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: StaffRequest, **kwargs: Any) -> HttpResponse:
            if isinstance(request, JobRequest):
                if not request.job.leads_to:
                    return view(request, **kwargs)
                afterwards()
                return _lead_on(request, request.job)
            began, job = timezone.now(), _current_job(request)
            if job and request.method != "POST":
                return _show(request, job)
            title = title_if_large(request, **kwargs)
            if not title and not (job and job.leads_to):
                response = view(request, **kwargs)
                if request.method == "POST" and not response.has_header("Content-Disposition"):
                    _forget_page(request)
                return response
            # A second click finds its job without waiting for the write lock, which that may hold.
            if title and not _is_under_way(request, job, began):
                with writing():
                    if not _is_under_way(request, _current_job(request), began):
                        forget_job(request)
                        store_request(request, title)
            return redirect(request.get_full_path())

        return page

    return decorate


def forget_job(request: StaffRequest) -> None:
    """Delete the user's job at this address. One that is under way then stores nothing."""
    request.user.jobs.filter(path=request.path).delete()


def _forget_page(request: StaffRequest) -> None:
    """Delete a job's page that a later answer has outdated, which a download does not."""
    outdated = request.user.jobs.filter(path=request.path).exclude(page=None)
    if outdated.exists():
        with writing():
            outdated.delete()


def _current_job(request: StaffRequest) -> Job | None:
    """The user's job at this address, unless its page is no longer the one for them."""
    job = request.user.jobs.filter(path=request.path).first()
    if not job or not job.finished_at or job.leads_to:
        return job
    if job.role != request.user.role:
        return None
    if not job.seen_at:
        return job
    looks_the_same = (job.language, job.theme) == (get_language(), theme_of(request))
    return job if looks_the_same and timezone.now() < job.seen_at + SHOWN_AGAIN else None


def _is_under_way(request: StaffRequest, job: Job | None, began: dt.datetime) -> bool:
    """Whether a job was open when this request began. If that brings something else, say so."""
    if not job or job.finished_at:
        return bool(job and job.finished_at and job.finished_at >= began)
    earlier = None if job.form is None else bytes(job.form)
    if request.method == "POST" and form_of(request) != earlier:
        text = _("What you sent before is still being worked on. Send this again afterwards.")
        messages.warning(request, text)
    return True


def _show(request: StaffRequest, job: Job) -> HttpResponse:
    if not job.finished_at:
        context = {"title": job.title, "job": job, "progress": progress_of(job)}
        response = render(request, "federation/job.html", context)
        seconds = READING_SECONDS if messages.get_messages(request) else REFRESH_SECONDS
        response["Refresh"] = f"{seconds}; url={request.get_full_path()}"
        return response
    if not job.seen_at:
        _note_seen(job)
    if job.leads_to:
        return _lead_on(request, job)
    return HttpResponse(_TOKEN.sub(get_token(request).encode(), bytes(job.page or b"")))


def _note_seen(job: Job) -> None:
    """The answer does not wait behind a long write, such as an import's run. It then stays new."""
    stored = Job.objects.filter(pk=job.pk)
    with suppress(NoTurn), with_patience(Patience(seconds=1)), writing():
        if job.leads_to:
            stored.delete()
        else:
            stored.update(seen_at=timezone.now())


def _lead_on(request: StaffRequest, job: Job) -> HttpResponse:
    for level, text in job.messages:
        messages.add_message(request, level, text)
    return redirect(job.leads_to)
