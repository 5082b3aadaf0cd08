"""The public search page's players, clubs and tournaments."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat, Substr

from federation.database import in_order
from federation.models import Club, Player
from federation.names.nearest import has_every_word
from federation.names.search import best_matches
from federation.names.spelling import latin
from federation.players.nearest import nearest_players
from ratings.visibility import public_clubs, public_players, public_tournaments
from tournaments.formats.records import Kind
from tournaments.models import Announcement, Revision


@dataclass
class Found:
    players: list[Player]
    clubs: list[Club] = field(default_factory=list)
    tournaments: list[Revision] = field(default_factory=list)
    announced: list[Announcement] = field(default_factory=list)
    """Those that have no approved results."""
    nearest: list[Player] = field(default_factory=list)
    """Players who do not fit, and may be meant."""


def search(query: str, *, as_you_type: bool) -> Found:
    """The players, clubs and tournaments that fit a query, and that the public may see.

    The nearest players are offered if nothing fits. Once the query is typed to its end, they also
    are if it only resembles those found, as David Smith does David Smithers.
    """
    most = 6 if as_you_type else 50
    events = Revision.objects.filter(kind=Kind.TOURNAMENT).order_by("-date")
    announced = Announcement.objects.filter(tournament__current=None).order_by("-last_day")
    clubs = Club.objects.values_list("pk", "name")
    found = Found(public_players().search(query, most=most))
    if pks := best_matches(query, list(clubs)):
        found.clubs = in_order(public_clubs(), pks, most)
    if pks := _named(query, events, "date"):
        found.tournaments = in_order(public_tournaments(), pks, most)
    if pks := _named(query, announced, "last_day"):
        found.announced = in_order(announced.with_state(), pks, most)
    if as_you_type:
        is_answered = any([found.players, found.clubs, found.tournaments, found.announced])
    else:
        is_answered = any(has_every_word(each.name, query) for each in found.players)
    if not is_answered:
        nearest = nearest_players(public_players(), query)
        found.nearest = [each for each in nearest if each not in found.players]
    return found


def _named(query: str, events: QuerySet[Any], day: str) -> list[int]:
    """The keys of those whose name and year fit."""
    text: Any = "name"
    if any(map(str.isdigit, latin(query))):  # No year fits any other query.
        text = Concat("name", Value(" "), Substr(Cast(day, CharField()), 1, 4))
    return best_matches(query, list(events.values_list("pk", text)), in_order=True)
