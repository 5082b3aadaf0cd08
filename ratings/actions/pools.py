"""Pools, their rules, and ratings that an officer sets."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.actions import log, record_change
from federation.database import writing
from federation.models import Change, Pool, User
from federation.refusals import Refused
from ratings.engine.systems import make_system
from ratings.models import HistoryRow, Rules, SetRating
from ratings.set_ratings import SetRatingCheck


@writing()
def add_pool(pool: Pool, settings: Mapping[str, object] | None = None) -> Pool:
    """Store a new pool. Its defaults are written out, so that they hold if ours ever change."""
    system = make_system(pool.system, settings or {})
    for name in ("needs_scores", "most_seats", "rates_abandoned", "uses_age"):
        setattr(pool, name, getattr(system.traits, name))
    pool.save()
    pool.rules.create(since=dt.date.min, settings=asdict(system))
    return pool


@writing()
def change_pool(pool: Pool, fields: Collection[str], *, by: User) -> None:
    """Store these of the pool's fields, and leave alone those that a run may be writing."""
    pool.save(update_fields=fields)
    log(Change.What.SETTINGS, by=by, pool=pool, reason=", ".join(fields))
    if "order" in fields:
        record_change(pool, Change.What.RULES, by=by)
    if {"least_games", "idle_months"} & set(fields):
        record_change(pool, Change.What.LISTING, by=by, earliest=dt.date.max)


@writing()
def change_rules(pool: Pool, since: dt.date, settings: Mapping[str, object], *, by: User) -> None:
    """Rate with these settings from a day on. Earlier tournaments keep the rules of their time."""
    pool.rules.update_or_create(since=since, defaults={"settings": settings})
    record_change(pool, Change.What.RULES, by=by, earliest=since)


@writing()
def drop_rules(rules: Rules, *, by: User) -> None:
    assert not rules.is_first
    rules.delete()
    record_change(rules.pool, Change.What.RULES, by=by, earliest=rules.since)


def ask_for_full_run(pool: Pool, *, by: User | None) -> None:
    record_change(pool, Change.What.FULL, by=by)


def refuse_rating(given: SetRating) -> None:
    pool, player = given.pool, given.player
    check = SetRatingCheck(pool, Q(player=player))
    if error := check.error(given):
        raise Refused(str(error))
    if pool.set_ratings.filter(player=player, day=given.day).exists():
        raise Refused(_("A rating is already set for that day. Remove it first."))


@writing()
def set_rating(given: SetRating, *, by: User | None) -> None:
    """Give a player a rating at the end of a day, in place of what their games gave until then."""
    refuse_rating(given)
    given.save()
    record_change(
        given.pool,
        Change.What.SET_RATING,
        by=by,
        earliest=given.day,
        player=given.player,
        reason=given.reason,
    )


def keep_game_counts(going: Iterable[SetRating]) -> None:
    """Where a later set rating leans on the game count of one that goes, write that into it."""
    for each in (each for each in going if each.games is not None):
        later = SetRating.objects.filter(pool=each.pool_id, player=each.player_id, day__gt=each.day)
        rows = HistoryRow.objects.filter(pool=each.pool_id, player=each.player_id, section=None)
        count = rows.filter(day=OuterRef("day")).values("games")
        later.filter(games=None).update(games=Coalesce(Subquery(count), each.games))


@writing()
def unset_rating(rating: SetRating, *, by: User) -> None:
    keep_game_counts([rating])
    rating.delete()
    record_change(
        rating.pool, Change.What.UNSET_RATING, by=by, earliest=rating.day, player=rating.player
    )
