"""Who a pool lists, and what an alteration would do to its live list."""

import datetime as dt
from collections.abc import Collection, Mapping

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from federation.database import snapshot
from federation.models import Federation, Player, Pool
from federation.players.titles import watched_thresholds
from ratings.engine.listing import Effect, ListingRule, effect, make_list
from ratings.engine.replay import ReplayRow
from ratings.models import LiveRating
from ratings.previews.projection import Alteration, before_and_after
from ratings.previews.proposals import Preview


def listing_of(pool: Pool, day: dt.date | None = None) -> ListingRule:
    """The rule for who the pool lists on a day, or today."""
    guests = Player.objects.filter(unlisted=True).order_by()
    unlisted = frozenset(guests.values_list("pk", flat=True))
    day = day or Federation.today()
    return ListingRule(day, pool.least_games, pool.idle_months, unlisted)


@snapshot()
def effect_of(alteration: Alteration) -> Effect:
    """What an alteration would do to the live list.

    One that replays everything can also have unsaved settings in its pool.
    """
    stored, pool = Pool.objects.get(pk=alteration.pool.pk), alteration.pool
    before, after = before_and_after(alteration)
    return effect(
        _listed_ratings(stored, before), _listed_ratings(pool, after), watched_thresholds(pool)
    )


def effect_of_events(pool: Pool, preview: Preview, only: Collection[int] | None = None) -> Effect:
    """What approving some events would do to the live list, or to some players on it."""
    before, after = {}, {}
    for player in {**preview.after, **preview.before} if only is None else only:
        was, now = preview.before.get(player), preview.after.get(player)
        if was and was != now:
            before[player] = was
        if now and was != now:
            after[player] = now
    return effect(
        _listed_ratings(pool, before), _listed_ratings(pool, after), watched_thresholds(pool)
    )


def _listed_ratings(pool: Pool, latest: Mapping[int, ReplayRow]) -> dict[int, float]:
    return {each.player: each.rating for each in make_list(latest.values(), listing_of(pool))}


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
