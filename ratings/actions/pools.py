"""Pools, their rules, and ratings that an officer sets."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from federation.actions import record_change
from federation.models import Change, Player, Pool, User
from federation.refusals import Refused
from ratings.engine.systems import make_system
from ratings.models import Rules, SetRating
from ratings.set_ratings import SetRatingCheck


@transaction.atomic
def add_pool(pool: Pool, settings: Mapping[str, object] | None = None) -> Pool:
    """Store a new pool. Its defaults are written out, so that they hold if ours ever change."""
    system = make_system(pool.system, settings or {})
    pool.needs_scores, pool.most_seats = system.needs_scores, system.most_seats
    pool.rates_abandoned = system.rates_abandoned
    pool.save()
    pool.rules.create(since=dt.date.min, settings=asdict(system))
    return pool


@transaction.atomic
def change_pool(pool: Pool, *, by: User) -> None:
    reordered = not Pool.objects.filter(pk=pool.pk, order=pool.order).exists()
    pool.save(update_fields=["name", "order", "tie_breaks"])
    if reordered:
        record_change(pool, Change.What.RULES, by=by)


@transaction.atomic
def change_rules(pool: Pool, since: dt.date, settings: Mapping[str, object], *, by: User) -> None:
    """Rate with these settings from a day on. Earlier tournaments keep the rules of their time."""
    pool.rules.update_or_create(since=since, defaults={"settings": settings})
    record_change(pool, Change.What.RULES, by=by, earliest=since)


@transaction.atomic
def drop_rules(rules: Rules, *, by: User) -> None:
    if rules.is_first:
        raise Refused(_("A pool's first rules can be changed, but not removed."))
    rules.delete()
    record_change(rules.pool, Change.What.RULES, by=by, earliest=rules.since)


def ask_for_full_run(pool: Pool, *, by: User | None) -> None:
    record_change(pool, Change.What.FULL, by=by)


@transaction.atomic
def set_rating(
    pool: Pool,
    player: Player,
    *,
    day: dt.date,
    rating: Decimal,
    games: int | None,
    reason: str,
    by: User | None,
) -> None:
    """Give a player a rating at the end of a day, in place of what their games gave until then."""
    check = SetRatingCheck(pool, Q(player=player))
    if error := check.error(player, day, rating, has_count=games is not None):
        raise Refused(str(error))
    if pool.set_ratings.filter(player=player, day=day).exists():
        raise Refused(_("A rating is already set for that day. Remove it first."))
    pool.set_ratings.create(player=player, day=day, rating=rating, games=games, reason=reason)
    record_change(pool, Change.What.SET_RATING, by=by, earliest=day, player=player, reason=reason)


@transaction.atomic
def unset_rating(rating: SetRating, *, by: User) -> None:
    rating.delete()
    record_change(
        rating.pool, Change.What.UNSET_RATING, by=by, earliest=rating.day, player=rating.player
    )
