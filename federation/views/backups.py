"""The backups in the data folder, for an admin to take home."""

from functools import partial
from typing import Any

from django.apps import apps
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.backups import automatic
from federation.backups.saving import save_backup
from federation.jobs.pages import LARGE_ROWS, job_if_large
from federation.jobs.progress import Step, report
from federation.jobs.requests import JobRequest
from federation.models import Player, Role
from federation.pages import refusals_as_messages


@requires(Role.ADMIN)
def backups(request: StaffRequest) -> HttpResponse:
    context = {
        "backups": automatic.saved(automatic.DAILY, automatic.ASKED_FOR),
        "copies": automatic.saved(automatic.BEFORE_UPGRADE),
        "kept": automatic.KEPT,
    }
    return render(request, "federation/backups.html", context)


def _title_if_large(request: StaffRequest) -> str | None:
    tables = apps.get_model("tournaments.Game"), Player
    is_large = any(each.objects.order_by()[LARGE_ROWS:].exists() for each in tables)
    return _("Make a backup") if request.method == "POST" and is_large else None


@requires(Role.ADMIN)
@job_if_large(_title_if_large)
def back_up_now(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("backups")
    asked_at = request.job.at if isinstance(request, JobRequest) else timezone.now()
    with refusals_as_messages(request):
        save = partial(save_backup, progress=partial(report, request, Step.STORING))
        automatic.back_up_now(asked_at, save)
        messages.success(request, _("The backup is made. It is the first in the list."))
    return redirect("backups")


@requires(Role.ADMIN)
def download_backup(request: StaffRequest, stamp: str) -> Any:
    try:
        return FileResponse(automatic.backup_path(stamp).open("rb"), as_attachment=True)
    except OSError:  # There is none, or no file could have such a name.
        raise Http404 from None
