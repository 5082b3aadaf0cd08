"""What search engines ask for: the sitemap and robots.txt."""

from typing import Any

from django.contrib.sitemaps import Sitemap
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from federation.models import Pool
from federation.pages import absolute
from ratings.models import OfficialList
from ratings.visibility import public_clubs, public_players
from tournaments.formats.records import Kind
from tournaments.models import Revision


class _Pages(Sitemap):  # type: ignore[type-arg]
    def __init__(self, items: Any) -> None:
        self.items = items  # type: ignore[method-assign]


SITEMAPS = {
    "pools": _Pages(Pool.objects.all),
    "lists": _Pages(lambda: OfficialList.objects.in_force().select_related("pool")),
    "players": _Pages(lambda: public_players().filter(erased=False).order_by("pk")),
    "clubs": _Pages(public_clubs),
    "tournaments": _Pages(
        lambda: Revision.objects.rated().filter(kind=Kind.TOURNAMENT).order_by("pk")
    ),
}


def robots(request: HttpRequest) -> HttpResponse:
    """robots.txt, which keeps crawlers from the endless addresses of filters and calculations."""
    closed = ["/desk/", "/office/", "/reports/", "/preferences/", "/*?", "/*/versus/"]
    lines = ["User-agent: *", "Allow: /sitemap", *(f"Disallow: {path}" for path in closed)]
    lines.append(f"Sitemap: {absolute(request, reverse('sitemap'))}")
    return HttpResponse("\n".join([*lines, ""]), "text/plain")
