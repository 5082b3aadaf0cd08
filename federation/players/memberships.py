"""Every write to the periods of membership. Each logs the earliest day that it concerns."""

import datetime as dt
from collections.abc import Collection

from federation.changes import log
from federation.database import chunks, require_writing, writing
from federation.models import Change, Membership, Player, User
from federation.players.records import refuse_merged_or_erased
from federation.refusals import ChangedMeanwhile


def add_periods(periods: Collection[Membership], *, by: User | None) -> None:
    require_writing()
    Membership.objects.bulk_create(periods)
    _log(periods, by)


def remove_periods(periods: Collection[Membership], *, by: User | None) -> None:
    require_writing()
    for some in chunks(each.pk for each in periods):
        Membership.objects.filter(pk__in=some).delete()
    _log(periods, by)


@writing()
def save_period(
    player: Player,
    first_day: dt.date | None,
    last_day: dt.date | None,
    *,
    instead_of: int | None = None,
    by: User | None,
) -> None:
    """Give a player a period, in place of one that they have if its id is given.

    A changed period is a new row. So it is the officer's own, which no import's undo takes, and a
    page that was opened before the change cannot overwrite it.
    """
    player.refresh_from_db()
    refuse_merged_or_erased(player)
    old = player.memberships.filter(pk=instead_of).first() if instead_of else None
    is_there = player.memberships.filter(first_day=first_day, last_day=last_day).exists()
    if instead_of and not old and not is_there:
        raise ChangedMeanwhile
    if old and old.days == (first_day, last_day):
        return
    touched = []
    if not is_there:
        entered_as = old.entered_as if old else None
        days = {"first_day": first_day, "last_day": last_day}
        touched.append(player.memberships.create(entered_as=entered_as, **days))
    if old:
        old.delete()
        touched.append(old)
    _log(touched, by)


def _log(periods: Collection[Membership], by: User | None) -> None:
    if not periods:
        return
    earliest = min(each.first_day or dt.date.min for each in periods)
    players = {each.player_id for each in periods}
    player_id = players.pop() if len(players) == 1 else None
    log(Change.What.MEMBERSHIP, by=by, earliest=earliest, player_id=player_id)
