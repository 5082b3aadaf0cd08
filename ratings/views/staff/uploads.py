"""The pages that take files."""

from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count, Sum
from django.db.models.functions import Length
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Role
from federation.pages import download, number_in, posted, render_form
from ratings.imports.file_table import index_rows
from ratings.imports.forms import (
    ListReadingForm,
    OldListReadingForm,
    ReadingForm,
    ResultsReadingForm,
)
from ratings.imports.upload_forms import (
    ListUploadForm,
    OldListUploadForm,
    ResultsUploadForm,
    check_upload_size,
    unpacked,
)
from tournaments.formats import limits
from tournaments.formats.reading import Reading
from tournaments.formats.registry import WRITERS
from tournaments.formats.sheets.writer import template_rows
from tournaments.formats.sheets.xlsx import write_xlsx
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


def came_from(request: StaffRequest) -> dict[str, int]:
    """The announcement at which an upload began, as a query that goes from page to page."""
    pk = number_in(request.GET.get("announced"))
    return {"announced": pk} if pk else {}


def add_files(request: StaffRequest, upload: Upload, form: ResultsReadingForm) -> None:
    """Add what the review page has sent to an upload, or give the form the reason why not.

    A file takes the place of one with the same name, since the table could not tell them apart.
    """
    replaced = []
    try:
        sources = unpacked(form.value("more"))
        with writing():
            here = upload.files.aggregate(size=Sum(Length("content"), default=0), count=Count("pk"))
            check_upload_size(here["size"] + sum(len(each.content) for each in sources))
            if here["count"] + len(sources) > limits.FOLDER_FILES:
                text = _("There are more than %(limit)s files in it. Send them in parts.")
                raise ValidationError(text % {"limit": limits.FOLDER_FILES})
            for source in sources:
                if upload.files.filter(name=source.name).update(content=source.content):
                    replaced.append(source.name)
                else:
                    upload.files.create(name=source.name, content=source.content)
    except ValidationError as error:
        form.add_error("more", error)
    if replaced:
        text = _("Replaced by a new file of the same name: %(files)s.")
        messages.info(request, text % {"files": ", ".join(replaced)})


def index_download(form: ResultsReadingForm, reading: Reading) -> HttpResponse:
    rows = index_rows(form.table.rows(reading))
    return download(write_xlsx(rows), "index.xlsx", WRITERS["xlsx"].content_type)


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
        return redirect(reverse("review_upload", args=[upload.pk], query=came_from(request)))
    template = "ratings/staff/upload.html" if content == Upload.Content.RESULTS else "form.html"
    return render_form(request, form, str(kind.title), _("Read and review"), template=template)
