"""What search engines ask for: the sitemap and robots.txt."""

from html import escape
from math import ceil
from urllib.parse import quote

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from federation.accounts.links import self_service_is_on
from federation.database import snapshot
from federation.models import Club, Pool
from federation.pages import absolute
from ratings.models import OfficialList, Series
from ratings.visibility import public_clubs, public_players
from tournaments.formats.records import Kind
from tournaments.models import Announcement, Revision

MOST_ADDRESSES = 50_000
"""That the protocol allows in one sitemap."""


def _paths() -> list[str]:
    """The pages worth finding. Matches and single games are not among them."""
    lists = OfficialList.objects.in_force().select_related("pool")
    pages: list[Pool | OfficialList | Club] = [*Pool.objects.all(), *lists, *public_clubs()]
    paths = [each.get_absolute_url() for each in pages]
    paths += (each.get_absolute_url() for each in Series.objects.public())
    tournaments = Revision.objects.rated().filter(kind=Kind.TOURNAMENT).order_by()
    if announced := set(Announcement.objects.values_list("pk", flat=True)):
        paths.append(reverse("calendar"))
    for pk in sorted(announced.union(tournaments.values_list("tournament", flat=True))):
        paths.append(reverse("tournament", args=[pk]))
    # Reversing an address for each of tens of thousands would take seconds.
    before, _id, after = reverse("player", args=["ID"]).rpartition("ID")
    players = public_players().filter(erased=False).order_by("pk")
    for id in players.values_list("public_id", flat=True):
        paths.append(f"{before}{quote(id)}{after}")
    return paths


@snapshot()
def sitemap(request: HttpRequest) -> HttpResponse:
    site, page = (
        absolute(request, ""),
        Paginator(_paths(), MOST_ADDRESSES).get_page(request.GET.get("p")),
    )
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"<url><loc>{escape(site + path)}</loc></url>" for path in page),
        "</urlset>",
    ]
    return HttpResponse("\n".join(lines), "application/xml")


@snapshot()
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
    for number in range(2, ceil(len(_paths()) / MOST_ADDRESSES) + 1):
        lines.append(f"Sitemap: {address}?p={number}")
    return HttpResponse("\n".join([*lines, ""]), "text/plain")
