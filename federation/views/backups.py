"""The backups in the data folder, for an admin to take home."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.backups import automatic
from federation.models import Role
from federation.pages import refusals_as_messages


@requires(Role.ADMIN)
def backups(request: StaffRequest) -> HttpResponse:
    context = {
        "backups": automatic.saved(automatic.DAILY, automatic.ASKED_FOR),
        "copies": automatic.saved(automatic.BEFORE_UPGRADE),
        "kept": automatic.KEPT,
    }
    return render(request, "federation/backups.html", context)


@requires(Role.ADMIN)
@require_POST
def back_up_now(request: StaffRequest) -> HttpResponse:
    with refusals_as_messages(request):
        automatic.back_up_now()
        messages.success(request, _("The backup is made. It is the first in the list."))
    return redirect("backups")


@requires(Role.ADMIN)
def download_backup(request: StaffRequest, stamp: str) -> Any:
    try:
        return FileResponse(automatic.backup_path(stamp).open("rb"), as_attachment=True)
    except OSError:  # There is none, or no file could have such a name.
        raise Http404 from None
