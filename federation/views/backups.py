"""The daily backups, for an admin to take home."""

import datetime as dt
from contextlib import suppress
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import render

from federation.accounts.roles import StaffRequest, requires
from federation.backups import automatic
from federation.models import Role


@requires(Role.ADMIN)
def backups(request: StaffRequest) -> HttpResponse:
    sizes = []
    for day in automatic.days():
        with suppress(FileNotFoundError):  # It was the oldest, and has just gone.
            sizes.append((day, automatic.daily_path(day).stat().st_size))
    return render(request, "federation/backups.html", {"sizes": sizes, "kept": automatic.KEPT})


@requires(Role.ADMIN)
def download_backup(request: StaffRequest, day: dt.date) -> Any:
    try:
        return FileResponse(automatic.daily_path(day).open("rb"), as_attachment=True)
    except FileNotFoundError:
        raise Http404 from None
