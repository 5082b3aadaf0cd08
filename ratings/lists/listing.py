"""Who a pool lists, and what an alteration would do to its live list."""

import datetime as dt

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from federation.database import snapshot
from federation.models import Federation, Player, Pool
from ratings.engine.listing import Effect, ListingRule, effect, make_list
from ratings.models import LiveRating
from ratings.previews.projection import Alteration, project


def listing_of(pool: Pool, day: dt.date | None = None) -> ListingRule:
    """The rule for who the pool lists on a day, or today."""
    guests = Player.objects.filter(unlisted=True).order_by()
    unlisted = frozenset(guests.values_list("pk", flat=True))
    day = day or Federation.today()
    return ListingRule(day, pool.least_games, pool.idle_months, unlisted)


@snapshot()
def effect_of(alteration: Alteration) -> Effect:
    """What an alteration would do to the live list."""
    pool = Pool.objects.get(pk=alteration.pool.pk)
    listing = listing_of(pool)

    def ratings_under(change: Alteration) -> dict[int, float]:
        on_list = make_list(project(change).latest.values(), listing)
        return {each.player: each.rating for each in on_list}

    before, after = ratings_under(Alteration(pool)), ratings_under(alteration)
    return effect(before, after, pool.thresholds)


def listed(pool: Pool) -> QuerySet[LiveRating]:
    """The live ratings that the pool lists today, best first. `make_list` is the same rule."""
    listing = listing_of(pool)
    ratings = pool.live_ratings.exclude(player__in=listing.unlisted)
    if listing.least_games:
        ratings = ratings.filter(games__gte=listing.least_games)
    if listing.active_since > dt.date.min:
        active = ratings.alias(active=Coalesce("played", "day"))
        ratings = active.filter(active__gte=listing.active_since)
    return ratings.order_by("-rating", "player__key", "player_id")
