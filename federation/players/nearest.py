"""Whom to offer when a search finds nobody."""

from django.db.models import Q

from federation.database import in_order
from federation.models import Alias, Player, PlayerQuerySet
from federation.names.nearest import anchors_of, nearest_matches

MOST_NEAR = 5


def nearest_players(among: PlayerQuerySet, query: str) -> list[Player]:
    """Those whose name or other spelling is nearest to a query. They are only ever offered."""
    if not (anchors := anchors_of(query)):
        return []
    likely = Q.create([("search_text__contains", f" {word} ") for word in anchors], Q.OR)
    names = [
        *Player.objects.filter(likely, erased=False).order_by().values_list("pk", "name"),
        *Alias.objects.filter(tentative=False).order_by().values_list("player", "name"),
    ]
    offered = among.current().select_related("club")
    return in_order(offered, nearest_matches(query, names), MOST_NEAR)


def found_or_nearest(among: PlayerQuerySet, query: str, *, most: int | None = None) -> list[Player]:
    return among.search(query, most=most) or nearest_players(among, query)
