"""The public search page's players, clubs and tournaments."""

from dataclasses import dataclass

from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat, Substr

from federation.database import in_order
from federation.models import Club, Player
from federation.names.search import best_matches
from ratings.visibility import public_clubs, public_players, public_tournaments
from tournaments.formats.records import Kind
from tournaments.models import Revision


@dataclass
class Found:
    players: list[Player]
    clubs: list[Club]
    tournaments: list[Revision]


def search(query: str, most: int) -> Found:
    """The players, clubs and tournaments that fit a query, and that the public may see."""
    events = Revision.objects.filter(kind=Kind.TOURNAMENT).order_by("-date")
    year = Substr(Cast("date", CharField()), 1, 4)
    dated = events.values_list("pk", Concat("name", Value(" "), year))
    clubs = Club.objects.values_list("pk", "name")
    return Found(
        public_players().search(query, most=most),
        in_order(public_clubs(), best_matches(query, list(clubs)), most),
        in_order(public_tournaments(), best_matches(query, list(dated), in_order=True), most),
    )
