"""The forms that take a file."""

from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Role
from federation.pages import download, posted, render_form
from ratings.imports.forms import (
    ListReadingForm,
    ListUploadForm,
    OldListReadingForm,
    OldListUploadForm,
    ReadingForm,
    ResultsReadingForm,
    ResultsUploadForm,
)
from tournaments.formats.registry import WRITERS
from tournaments.formats.sheets.writer import template_rows, write_xlsx
from tournaments.models import Upload


class UploadKind(NamedTuple):
    role: Role
    title: object
    address: str
    upload_form: type[Form]
    reading_form: type[ReadingForm]


KINDS = {
    "results": UploadKind(
        Role.DIRECTOR,
        gettext_lazy("Upload results"),
        "upload_results",
        ResultsUploadForm,
        ResultsReadingForm,
    ),
    "players": UploadKind(
        Role.OFFICER,
        gettext_lazy("Upload a player list"),
        "upload_players",
        ListUploadForm,
        ListReadingForm,
    ),
    "official": UploadKind(
        Role.ADMIN,
        gettext_lazy("Upload an earlier official list"),
        "upload_list",
        OldListUploadForm,
        OldListReadingForm,
    ),
}


def kind_for(request: StaffRequest, content: str) -> UploadKind:
    if request.user.role < KINDS[content].role:
        raise PermissionDenied
    return KINDS[content]


@requires(Role.DIRECTOR)
def results_template(request: StaffRequest) -> HttpResponse:
    return download(write_xlsx(template_rows()), "results.xlsx", WRITERS["xlsx"].content_type)


@requires(Role.DIRECTOR)
def new_upload(request: StaffRequest, content: str) -> HttpResponse:
    kind = kind_for(request, content)
    form = kind.upload_form(posted(request), request.FILES or None, initial=request.GET.dict())
    if form.is_valid():
        with writing():
            upload = request.user.uploads.create(content=content, pool=form.cleaned_data["pool"])
            for source in form.cleaned_data["files"]:
                upload.files.create(name=source.name, content=source.content)
        return redirect(upload)
    template = "ratings/staff/upload.html" if content == Upload.Content.RESULTS else "form.html"
    return render_form(request, form, str(kind.title), _("Read and review"), template=template)
