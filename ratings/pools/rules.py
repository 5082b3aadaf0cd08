"""Making a pool, changing its settings and rules, and the preview of new rules."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace

from federation.changes import log, record_change
from federation.database import writing
from federation.models import Change, Pool, User
from ratings.engine import history as engine
from ratings.engine.systems import make_system
from ratings.models import Rules
from ratings.previews.projection import Alteration

_LISTING = {
    "least_games",
    "idle_months",
    "recent_games",
    "recent_months",
    "members_only",
    "provisional_games",
}
"""The settings that decide what a list has."""


@writing()
def add_pool(pool: Pool, settings: Mapping[str, object] | None = None) -> Pool:
    """Store a new pool. Its defaults are written out, so that they hold if ours ever change."""
    system = make_system(pool.system, settings or {})
    for name in ("needs_scores", "most_seats", "rates_abandoned", "uses_age", "counts_unplayed"):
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
    if _LISTING.intersection(fields):
        record_change(pool, Change.What.LISTING, by=by, earliest=dt.date.max)


@writing()
def change_rules(
    pool: Pool,
    since: dt.date,
    settings: Mapping[str, object],
    *,
    moved_from: dt.date | None = None,
    by: User,
) -> None:
    """Rate with these settings from a day on. Earlier tournaments keep the rules of their time.

    They take the place of any rules of that day or, if it is given, of the day `moved_from`.
    """
    former = moved_from or since
    pool.rules.update_or_create(since=former, defaults={"since": since, "settings": settings})
    record_change(pool, Change.What.RULES, by=by, earliest=min(since, former))


@writing()
def drop_rules(rules: Rules, *, by: User) -> None:
    assert not rules.is_first
    rules.delete()
    record_change(rules.pool, Change.What.RULES, by=by, earliest=rules.since)


def preview_rules(
    pool: Pool,
    since: dt.date,
    settings: Mapping[str, object] | None,
    *,
    moved_from: dt.date | None = None,
) -> Alteration:
    """The alteration of having these settings from a day on or, with None, no rules of that day."""
    former = moved_from or since

    def edit(history: engine.History) -> engine.History:
        rules = [each for each in history.rules if each.since != former]
        rules += [] if settings is None else [engine.Rules(since, settings)]
        return replace(history, rules=sorted(rules, key=lambda each: each.since))

    return Alteration(pool, min(since, former), edit=edit)
