"""Ratings that a file gave its players, which an officer can accept as set ratings."""

import datetime as dt
from collections.abc import Callable, Mapping
from typing import NamedTuple

from federation.models import Player
from ratings.engine.replay import Row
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
    return claims_against(
        revision, lambda eve: project(Alteration(revision.tournament.pool, until=eve)).latest
    )


def claims_against(
    revision: Revision, standing: Callable[[dt.date], Mapping[int, Row]]
) -> list[Claim]:
    """`standing` gives everyone's last row at the end of a day."""
    entries = Entry.objects.filter(section__revision=revision, claimed_rating__gt=0)
    claimed = {each.player: each.claimed_rating or 0 for each in entries.select_related("player")}
    if not claimed:
        return []
    eve = eve_of(revision)
    latest = standing(eve)
    settled = set(revision.tournament.pool.set_ratings.filter(day=eve).values_list("player"))
    claims = []
    for player, rating in claimed.items():
        row = latest.get(player.pk)
        if (player.pk,) not in settled and (not row or row.after != rating):
            is_visitor = not row or not row.after or player.unlisted or row.day < eve - ABSENCE
            claims.append(Claim(player, rating, row, is_visitor))
    return claims
