"""What the views of every app share: how forms, tables, downloads and refusals are shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from django.utils.http import content_disposition_header
from django_tables2 import RequestConfig, Table

from federation.models import Federation, Player, Pool
from federation.refusals import Refused

View = Callable[..., HttpResponse]


def navigation(request: HttpRequest) -> dict[str, Any]:
    return {
        "federation": SimpleLazyObject(Federation.current),
        "all_pools": Pool.objects.all(),
        "has_clubs": Player.objects.current().filter(club__isnull=False).exists,
        "site_url": lambda: absolute(request, ""),
    }


def absolute(request: HttpRequest, path: str) -> str:
    return (settings.SITE_URL or f"{request.scheme}://{request.get_host()}") + path


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: nothing, unless it was sent."""
    return request.POST if request.method == "POST" else None


def number_in(text: str | None) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else 0


def render_form(
    request: HttpRequest, form: BaseForm, title: str, button: str, **context: Any
) -> HttpResponse:
    template = context.pop("template", "form.html")
    return render(request, template, {"form": form, "title": title, "button": button, **context})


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
