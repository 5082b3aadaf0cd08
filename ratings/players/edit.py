"""Telling the pools of edits to a player that affect a rating or a list."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping

from federation.changes import record_change
from federation.database import chunks
from federation.models import Change, Player, Pool, User
from ratings.models import SetRating
from ratings.players.entries import first_days
from tournaments.juniors import aged, mark_juniors
from tournaments.models import Entry


def record_edits(edits: Mapping[Player, Collection[str]], *, by: User | None) -> None:
    """Tell the pools which fields of these players have been saved with other values."""
    for some in chunks(player for player, fields in edits.items() if "birth_year" in fields):
        remarked = defaultdict(list)
        for entry in mark_juniors(aged(Entry.objects.filter(player__in=some)), afresh=True):
            remarked[entry.player].append(entry.pk)
        for player, ids in remarked.items():
            entries = Entry.objects.filter(pk__in=ids)
            for pool, day in first_days(entries, SetRating.objects.none()).items():
                record_change(pool, Change.What.AGE, by=by, earliest=day, player=player)
    # Leaving a player off the lists moves no rating, but outdates a preview.
    for player, fields in edits.items():
        if "unlisted" in fields:
            for pool in Pool.objects.filter(live_ratings__player=player):
                record_change(pool, Change.What.LISTING, by=by, earliest=dt.date.max, player=player)
