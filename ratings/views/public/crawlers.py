"""What search engines ask for: the sitemap and robots.txt."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any
from urllib.parse import quote

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from federation.accounts.links import self_service_is_on
from federation.database import snapshot
from federation.models import Club, Pool
from federation.pages import absolute
from ratings.models import OfficialList, Series
from ratings.visibility import public_clubs, public_players
from tournaments.formats.records import Kind
from tournaments.models import Announcement, Revision

MOST_ADDRESSES = 40_000
"""In one part of the sitemap. The protocol allows 50,000."""


def _pages() -> list[str]:
    lists = OfficialList.objects.in_force().select_related("pool")
    pages: list[Pool | OfficialList | Club] = [*Pool.objects.all(), *lists, *public_clubs()]
    paths = [reverse("home"), *(each.get_absolute_url() for each in pages)]
    paths += (each.get_absolute_url() for each in Series.objects.public())
    if Announcement.objects.exists():
        paths.append(reverse("calendar"))
    return paths


def _tournaments() -> QuerySet[Any, int]:
    """Matches and single games are not worth finding."""
    rated = Revision.objects.rated().filter(kind=Kind.TOURNAMENT).order_by()
    announced = Announcement.objects.order_by().values_list("pk", flat=True)
    return rated.values_list("tournament", flat=True).union(announced).order_by("tournament")


def _players() -> QuerySet[Any, str]:
    players = public_players().filter(erased=False).order_by("pk")
    return players.values_list("public_id", flat=True)


_KINDS: dict[str, tuple[Callable[[], Any], str]] = {
    "pages": (_pages, "{}"),
    "tournaments": (_tournaments, "/tournaments/{}/"),
    "players": (_players, "/players/{}/"),
}
"""What each kind of part lists, and its path. To reverse tens of thousands would take seconds."""


def _parts(kind: str) -> "Paginator[Any]":
    return Paginator(_KINDS[kind][0](), MOST_ADDRESSES, allow_empty_first_page=False)


def _xml(request: HttpRequest, root: str, element: str, paths: Iterable[str]) -> HttpResponse:
    site = absolute(request, "")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"<{element}><loc>{escape(site + path)}</loc></{element}>" for path in paths),
        f"</{root}>",
    ]
    return HttpResponse("\n".join(lines), "application/xml")


@snapshot()
def sitemap(request: HttpRequest) -> HttpResponse:
    paths: list[str] = []
    for kind in _KINDS:
        paths += (reverse("sitemap_part", args=[kind, part]) for part in _parts(kind).page_range)
    return _xml(request, "sitemapindex", "sitemap", paths)


@snapshot()
def sitemap_part(request: HttpRequest, kind: str, part: int) -> HttpResponse:
    if kind not in _KINDS or part not in (parts := _parts(kind)).page_range:
        raise Http404
    paths = (_KINDS[kind][1].format(quote(str(each))) for each in parts.page(part))
    return _xml(request, "urlset", "url", paths)


def robots(request: HttpRequest) -> HttpResponse:
    """robots.txt, which keeps crawlers from the endless addresses of filters and calculations."""
    closed = ["/desk/", "/office/", "/reports/", "/preferences/", "/*?", "/*/versus/"]
    if self_service_is_on():
        closed += ["/following/", "/players/*/follow/"]
    lines = [
        "User-agent: *",
        "Allow: /sitemap",
        "Allow: /calendar.ics",
        *(f"Disallow: {path}" for path in closed),
    ]
    address = absolute(request, reverse("sitemap"))
    lines.append(f"Sitemap: {address}")
    return HttpResponse("\n".join([*lines, ""]), "text/plain")
