"""A request as it is stored, and as the worker gives it to its view."""

from typing import Any

from django.contrib.messages.storage.base import BaseStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, QueryDict
from django.urls import resolve
from django.utils.translation import get_language

from federation.accounts.roles import StaffRequest
from federation.models import Job


def form_of(request: HttpRequest) -> bytes | None:
    if request.method != "POST":
        return None
    form = request.POST.copy()
    form.pop("csrfmiddlewaretoken", None)
    return form.urlencode().encode()


def theme_of(request: HttpRequest) -> str:
    theme = request.COOKIES.get("theme", "")
    return theme if theme in ("light", "dark") else ""


def store_request(request: StaffRequest, title: str) -> None:
    job = request.user.jobs.create(
        title=title,
        path=request.path,
        query=request.GET.urlencode(),
        form=form_of(request),
        language=str(get_language()),
        theme=theme_of(request),
        role=request.user.role,
    )
    for field in request.FILES:
        for file in request.FILES.getlist(field):
            job.files.create(field=field, name=file.name or "", content=file.read())


class _Messages(BaseStorage):
    """They stay in memory, since there is no browser to send them to."""

    def _get(self, *args: Any, **kwargs: Any) -> tuple[list[Any], bool]:
        return [], True


class JobRequest(StaffRequest):
    """A job's request, from its user as they are now."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job, self.user = job, job.user
        self.method = "GET" if job.form is None else "POST"
        self.path = self.path_info = job.path
        self.resolver_match = resolve(job.path)
        self.META = {"QUERY_STRING": job.query, "HTTP_HOST": "localhost"}
        self.COOKIES = {"theme": job.theme}
        self.GET, self.POST = QueryDict(job.query), QueryDict(bytes(job.form or b""))
        for file in job.files.all():
            self.FILES.appendlist(file.field, SimpleUploadedFile(file.name, bytes(file.content)))
        self._messages = _Messages(self)
