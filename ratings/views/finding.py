"""Ways in to the public pages: search, clubs, and what crawlers and feed readers ask for."""

import datetime as dt
from typing import Any

from django.contrib.sitemaps import Sitemap
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from federation.alphabet import reader_order
from federation.database import snapshot
from federation.models import Federation, Player, Pool
from federation.pages import absolute
from federation.templatetags.figures import figure, signed
from ratings.models import LiveRating, OfficialList, pool_decimals
from ratings.public.search import find_players, search
from ratings.public.visibility import public_clubs, public_players
from ratings.views.players import about_a_player
from tournaments.formats.records import Kind
from tournaments.models import Revision, prefetch_match_names

FEED_LENGTH = 30


def _ratings_of(players: Any) -> dict[int, dict[int, float]]:
    """By player and pool."""
    ratings: dict[int, dict[int, float]] = {}
    live = LiveRating.objects.filter(player__in=players).order_by("-games")
    for player, pool, rating in live.values_list("player", "pool", "rating"):
        ratings.setdefault(player, {})[pool] = rating
    return ratings


@snapshot()
def search_page(request: HttpRequest) -> HttpResponse:
    text, as_you_type = request.GET.get("q", "").strip(), "brief" in request.GET
    found = search(text, 6 if as_you_type else 50)
    context = {"text": text, "found": found, "ratings": _ratings_of(found.players)}
    return render(request, "ratings/found.html" if as_you_type else "ratings/search.html", context)


def suggest_players(request: HttpRequest) -> HttpResponse:
    """The options under a `PlayerField`, whatever that field is called."""
    among = Player.objects.current() if request.user.is_authenticated else public_players()
    found = find_players(next(iter(request.GET.dict().values()), ""), among, 10)
    return render(request, "ratings/suggestions.html", {"found": found})


@snapshot()
def clubs(request: HttpRequest) -> HttpResponse:
    counted = public_clubs().annotate(size=Count("players", filter=Q(players__in=public_players())))
    ordered = sorted(counted, key=lambda club: reader_order(club.name))
    return render(request, "ratings/clubs.html", {"clubs": ordered})


@snapshot()
def club(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(public_clubs(), pk=pk)
    members = public_players().filter(club=found)
    ordered = sorted(members, key=lambda player: reader_order(player.name))
    ratings = _ratings_of(members)
    context = {
        "club": found,
        "page": Paginator(ordered, 200).get_page(request.GET.get("page")),
        "ratings": ratings,
        "pools": Pool.objects.filter(pk__in={pool for each in ratings.values() for pool in each}),
    }
    return render(request, "ratings/club.html", context)


@about_a_player
def feed(request: HttpRequest, player: Player) -> HttpResponse:
    page = absolute(request, player.get_absolute_url())
    atom = Atom1Feed(
        f"{player} · {Federation.current().name}",
        page,
        "",
        language=get_language(),
        author_name=Federation.current().name,
        feed_url=absolute(request, request.path),
    )
    decimals = {pool.pk: pool_decimals(pool) for pool in Pool.objects.all()}

    def add(key: str, pool: Pool, what: object, change: Any, when: dt.datetime, link: str) -> None:
        figures = figure(change.after, decimals[pool.pk]), signed(change.change, decimals[pool.pk])
        title = _("%(what)s: live rating %(rating)s (%(change)s), %(pool)s") % {
            "what": what, "rating": figures[0], "change": figures[1], "pool": pool,
        }  # fmt: skip
        atom.add_item(
            title, link, escape(title), unique_id=f"{page}#{pool.slug}-{key}", updateddate=when
        )

    rows = list(
        player.history.select_related("pool", "section__revision").order_by("-day", "-order")[
            :FEED_LENGTH
        ]
    )
    prefetch_match_names(row.section.revision for row in rows if row.section)
    for row in rows:
        when, link = (
            dt.datetime.combine(row.when, dt.time(), dt.UTC),
            f"{page}?pool={row.pool.slug}",
        )
        if section := row.section:
            where = section.revision.tournament_id, section.position
            link = absolute(request, reverse("working", args=[*where, player.public_id]))
            add(
                "{}-{}".format(*where),
                row.pool,
                section.revision,
                row,
                section.revision.approved_at or when,
                link,
            )
        else:
            add(str(row.day), row.pool, _("Rating set"), row, when, link)
    for each in player.restatements.select_related("run__pool", "cause")[:FEED_LENGTH]:
        pool, link = each.run.pool, f"{page}?pool={each.run.pool.slug}#recalculations"
        add(
            f"run-{each.run_id}",
            pool,
            each.cause.get_what_display(),
            each,
            each.run.started_at,
            link,
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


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
    """Filters and calculations make endless addresses, so crawlers are kept to the plain ones."""
    closed = ["/desk/", "/office/", "/reports/", "/preferences/", "/*?", "/*/versus/"]
    lines = ["User-agent: *", "Allow: /sitemap", *(f"Disallow: {path}" for path in closed)]
    lines.append(f"Sitemap: {absolute(request, reverse('sitemap'))}")
    return HttpResponse("\n".join([*lines, ""]), "text/plain")
