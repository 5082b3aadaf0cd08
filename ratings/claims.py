"""Ratings that a file gave its players, which an officer can accept as set ratings."""

import datetime as dt
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import Player, User
from ratings.actions.pools import set_rating
from ratings.engine.replay import Row
from ratings.models import SetRating, traits_of
from ratings.previews.projection import Alteration, project
from tournaments.models import Entry, Revision
from tournaments.schedule import stored_slot

ABSENCE = dt.timedelta(days=365)


class Claim(NamedTuple):
    player: Player
    rating: int
    ours: Row | None
    """Where they stood here before the tournament."""
    is_visitor: bool
    """Unrated here, unlisted, or without a game or a set rating here for a year."""


def eve_of(revision: Revision) -> dt.date:
    pool = revision.tournament.pool
    first = min(stored_slot(pool, section).first_day for section in revision.sections.all())
    return first - dt.timedelta(days=1)


def claims_in(revision: Revision) -> list[Claim]:
    """Those that differ from the pool's own rating on the eve of the tournament."""
    entries = Entry.objects.filter(section__revision=revision, claimed_rating__gt=0)
    claimed = {
        entry.player: entry.claimed_rating or 0 for entry in entries.select_related("player")
    }
    if not claimed:
        return []
    pool, eve = revision.tournament.pool, eve_of(revision)
    latest = project(Alteration(pool, until=eve)).latest
    settled = set(pool.set_ratings.filter(day=eve).values_list("player", flat=True))
    return [
        Claim(
            player,
            rating,
            row,
            not row or not row.after or player.unlisted or row.day < eve - ABSENCE,
        )
        for player, rating in claimed.items()
        if player.pk not in settled and (not (row := latest.get(player.pk)) or row.after != rating)
    ]


@writing()
def accept_claims(
    revision: Revision, ids: Collection[str] | None, *, games: int | None = None, by: User | None
) -> int:
    """Set these players' ratings, or all visitors'. Without `games` they count as established."""
    pool, eve = revision.tournament.pool, eve_of(revision)
    claims = [
        c
        for c in claims_in(revision)
        if (c.is_visitor if ids is None else c.player.public_id in ids)
    ]
    for player, rating, ours, _is_visitor in claims:
        established = max(traits_of(pool).established_games, ours.state.games if ours else 0)
        given = SetRating(pool=pool, player=player, day=eve, rating=rating, batch=revision.batch)
        given.games = established if games is None else games
        given.reason = _("As given in the results of %(event)s.") % {"event": revision}
        set_rating(given, by=by)
    return len(claims)
