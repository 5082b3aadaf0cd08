"""Whom to offer when a search finds nobody."""

from federation.database import in_order
from federation.models import Player, PlayerQuerySet
from federation.models.players import searchable_names
from federation.names.nearest import anchors_of, nearest_matches

MOST_NEAR = 5


def nearest_players(among: PlayerQuerySet, query: str) -> list[Player]:
    """Those whose name or other spelling is nearest to a query. They are only ever offered."""
    if not (anchors := anchors_of(query)):
        return []
    names = searchable_names(f" {word} " for word in anchors)
    offered = among.current().select_related("club")
    return in_order(offered, nearest_matches(query, names), MOST_NEAR)


def found_or_nearest(among: PlayerQuerySet, query: str, *, most: int | None = None) -> list[Player]:
    return among.search(query, most=most) or nearest_players(among, query)
