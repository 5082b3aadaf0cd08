"""Who a pool lists, and what an alteration would do to its live list."""

import datetime as dt
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from federation.database import snapshot
from federation.models import Federation, Membership, Player, Pool
from federation.players.titles import watched_thresholds
from ratings.engine.listing import Effect, Lack, Listed, ListingRule, effect, games_since, make_list
from ratings.engine.replay import ReplayRow
from ratings.models import LiveRating
from ratings.previews.projection import Alteration, Ends, Replayed, before_and_after
from ratings.previews.proposals import Preview
from ratings.runs.recent_games import count_games


def listing_of(pool: Pool, day: dt.date | None = None) -> ListingRule:
    """The rule for who the pool lists on a day, or today."""
    listing = _without_members(pool, day or Federation.today())
    if not pool.members_only:
        return listing
    members = Membership.objects.on(listing.day).values_list("player", flat=True)
    return replace(listing, members=frozenset(members))


def _without_members(pool: Pool, day: dt.date) -> ListingRule:
    guests = Player.objects.filter(unlisted=True).order_by()
    unlisted = frozenset(guests.values_list("pk", flat=True))
    recent = pool.recent_games or 0, pool.recent_months or 0
    return ListingRule(day, pool.least_games, pool.idle_months, unlisted, *recent)


def list_after(pool: Pool, ends: Ends, listing: ListingRule) -> list[Listed]:
    """The list of some players, after a replay of the pool's history from some day on."""
    return make_list(ends.latest.values(), listing, _recent_games(pool, ends, listing))


def _recent_games(pool: Pool, ends: Ends, listing: ListingRule) -> Counter[int]:
    counts = games_since(ends.replayed.sections, listing)
    if listing.recent_games:
        stored = dt.date.min, ends.replayed.since
        counts += count_games(pool, ends.latest, listing.recent_since, stored)
    return counts


class Absence(NamedTuple):
    """Why a rated player is not on the live list."""

    lacks: list[Lack]
    recent_games: int


def absence_of(pool: Pool, row: ReplayRow) -> Absence:
    listing = _without_members(pool, Federation.today())
    if pool.members_only:
        own = Membership.objects.on(listing.day).filter(player=row.player)
        listing = replace(listing, members=frozenset(own.values_list("player", flat=True)))
    ends = Ends({row.player: row}, Replayed(dt.date.max, ()))
    recent = _recent_games(pool, ends, listing)[row.player]
    return Absence(listing.lacks(row, recent), recent)


@snapshot()
def effect_of(alteration: Alteration) -> Effect:
    """What an alteration would do to the live list.

    One that replays everything can also have unsaved settings in its pool.
    """
    stored, pool = Pool.objects.get(pk=alteration.pool.pk), alteration.pool
    before, after = before_and_after(alteration)
    listing = listing_of(pool)
    if listing.members is not None:
        members = dict.fromkeys(listing.members, True) | dict(alteration.memberships)
        listing = replace(listing, members=frozenset(filter(members.get, members)))
    was = list_after(stored, before, listing_of(stored))
    return _effect(pool, was, list_after(pool, after, listing))


def effect_of_events(pool: Pool, preview: Preview, only: Collection[int] | None = None) -> Effect:
    """What approving some events would do to the live list, or to some players on it."""
    before, after = (Ends({}, replayed) for replayed in preview.replayed)
    for player in {**preview.after, **preview.before} if only is None else only:
        was, now = preview.before.get(player), preview.after.get(player)
        if was != now or player in preview.playing:  # A game can be recent and move no rating.
            if was:
                before.latest[player] = was
            if now:
                after.latest[player] = now
    listing = listing_of(pool)
    return _effect(pool, list_after(pool, before, listing), list_after(pool, after, listing))


def _effect(pool: Pool, before: list[Listed], after: list[Listed]) -> Effect:
    was, now = ({each.player: each.rating for each in rows} for rows in (before, after))
    return effect(was, now, watched_thresholds(pool))


def listed(pool: Pool) -> QuerySet[LiveRating]:
    """The live ratings that the pool lists today, best first. `make_list` is the same rule."""
    listing = _without_members(pool, Federation.today())
    ratings = pool.live_ratings.exclude(player__in=listing.unlisted)
    if listing.least_games:
        ratings = ratings.filter(games__gte=listing.least_games)
    if listing.active_since > dt.date.min:
        active = ratings.alias(active=Coalesce("played", "day"))
        ratings = active.filter(active__gte=listing.active_since)
    if listing.recent_games:
        ratings = ratings.exclude(recent_from__lt=listing.recent_since)
    if pool.members_only:
        own = Membership.objects.on(listing.day).filter(player=OuterRef("player"))
        ratings = ratings.filter(Exists(own))
    return ratings.order_by("-rating", "player__key", "player_id")
