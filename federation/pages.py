"""What the views of every app share: how forms, tables, downloads and refusals are shown."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from django.utils.http import content_disposition_header
from django_tables2 import RequestConfig, Table

from federation.database import writing
from federation.models import Club, Federation, Player, Pool
from federation.refusals import Refused

View = Callable[..., HttpResponse]
Row = TypeVar("Row", bound=Model)


class Gone(Http404):
    """A 404 whose page says what has probably become of the thing."""


def get_or_gone(rows: QuerySet[Row], text: str, **lookup: Any) -> Row:
    if row := rows.filter(**lookup).first():
        return row
    raise Gone(text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    gone = exception if isinstance(exception, Gone) else None
    return render(request, "404.html", {"gone": gone}, status=404)


def navigation(request: HttpRequest) -> dict[str, Any]:
    members = Player.objects.current().filter(club=OuterRef("pk"))
    return {
        "federation": SimpleLazyObject(Federation.current),
        "all_pools": Pool.objects.all(),
        "has_clubs": Club.objects.filter(Exists(members)).exists,
        "site_url": lambda: absolute(request, ""),
    }


def absolute(request: HttpRequest, path: str) -> str:
    return (settings.SITE_URL or f"{request.scheme}://{request.get_host()}") + path


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing, unless it was sent."""
    return request.POST if request.method == "POST" else None


def writing_if_posted(request: HttpRequest) -> AbstractContextManager[None]:
    """For a form that saves a whole row, which must be read in the transaction that writes it."""
    return writing() if request.method == "POST" else nullcontext()


def number_in(text: str | None) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else 0


def focused(form: BaseForm) -> BaseForm:
    """Give the focus to a form's first field that has an error, or else to its first."""
    fields = [each for each in form.visible_fields() if not each.field.disabled]
    for each in fields:
        each.field.widget.attrs.pop("autofocus", None)
    for first in sorted(fields, key=lambda each: not each.errors)[:1]:
        first.field.widget.attrs["autofocus"] = True
    return form


def render_form(
    request: HttpRequest, form: BaseForm, title: str, button: str, **context: Any
) -> HttpResponse:
    template = context.pop("template", "form.html")
    return render(
        request, template, {"form": focused(form), "title": title, "button": button, **context}
    )


def paged(request: HttpRequest, table: Table, per_page: int = 50) -> Table:
    """Sort and page a table as the address says. The page size is not the reader's to choose."""
    RequestConfig(request, paginate=False).configure(table)
    table.paginator = Paginator(table.rows, per_page)
    table.page = table.paginator.get_page(request.GET.get(table.prefixed_page_field))
    return table


def download(content: str | bytes, filename: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a refusal among the form's errors, so that what was typed is kept."""
    try:
        yield
    except Refused as refusal:
        for line in refusal.lines:
            form.add_error(None, line)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        for line in refusal.lines:
            messages.error(request, line)
