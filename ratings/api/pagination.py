"""Answering with one page of a long list."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from django.core.paginator import EmptyPage, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from ninja.errors import HttpError
from pydantic import Field

from federation.pages import absolute
from ratings.api.schemas import Out
from ratings.lists.lines import Lines

USUAL_PAGE_SIZE = 100
LARGEST_PAGE_SIZE = 500

T = TypeVar("T")


class Paging(Schema):
    page: int = Field(1, ge=1)
    page_size: int = Field(USUAL_PAGE_SIZE, ge=1, le=LARGEST_PAGE_SIZE)


class Page(Out, Generic[T]):
    count: int
    """On all pages together."""
    next: str | None
    previous: str | None
    items: list[T]


def page_of(
    request: HttpRequest,
    paging: Paging,
    everything: Sequence[Any] | QuerySet[Any] | Lines,
    show: Callable[[list[Any]], Iterable[T]],
) -> Page[T]:
    """The page that was asked for, with links to its neighbours.

    `show` gets the page's items together, so that it can fetch what they need at once.
    """
    paginator = Paginator(everything, paging.page_size)
    try:
        page = paginator.page(paging.page)
    except EmptyPage:
        raise HttpError(404, f"The last page is {paginator.num_pages}.") from None

    def address(number: int) -> str:
        query = request.GET.copy()
        query["page"] = str(number)
        return absolute(request, f"{request.get_full_path().partition('?')[0]}?{query.urlencode()}")

    return Page(
        count=paginator.count,
        next=address(page.number + 1) if page.has_next() else None,
        previous=address(page.number - 1) if page.has_previous() else None,
        items=list(show(list(page))),
    )
