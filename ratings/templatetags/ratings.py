"""What templates need to know of ratings, also in the apps below this one."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext

from federation.database import chunks
from federation.models import Player, Pool
from ratings.engine.systems import SYSTEMS
from ratings.models import LiveRating
from tournaments.matching import Person, handle
from tournaments.models import Revision

register = template.Library()
register.filter(handle)


@register.filter
def system_title(pool: Pool) -> str:
    return gettext(SYSTEMS[pool.system].title)


@register.simple_tag
def backgrounds(pool: Pool | None, people: Iterable[Any]) -> dict[int, dict[str, Any]]:
    """By player, what tells namesakes apart: their rating in the pool and their last event.

    Takes players, entries, or the people of a file with their candidates.
    """
    players: list[Player] = []
    for each in people:
        players.append(getattr(each, "player", each))
        players.extend(each.candidates if isinstance(each, Person) else [])
    events = Revision.objects.rated().filter(sections__entries__player=OuterRef("pk"))
    last = events.order_by("-date")[:1]
    rating = LiveRating.objects.filter(pool=pool, player=OuterRef("pk")).values("rating")
    described = Player.objects.annotate(
        rating=Subquery(rating),
        event=Subquery(last.values("name")),
        day=Subquery(last.values("date")),
    ).values("pk", "rating", "event", "day")
    ids = {player.pk for player in players if player.pk}
    return {row["pk"]: dict(row) for chunk in chunks(ids) for row in described.filter(pk__in=chunk)}
