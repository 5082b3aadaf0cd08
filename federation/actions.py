"""Writes to the federation's people, and to the change log."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import Alias, Change, Club, OutsideId, Player, Pool, User
from federation.names import fold, name_key
from federation.refusals import Refused

OWN_ID_PREFIX = "P"
"""Generated ids are never plain numbers, so a membership list imported later cannot take them."""


def record_change(
    pool: Pool,
    what: Change.What,
    *,
    by: User | None,
    earliest: dt.date = dt.date.min,
    **subject: Any,
) -> None:
    """Log a write to a pool's inputs, which asks for its ratings from `earliest` on."""
    record_changes(pool, [Change(what=what, by=by, earliest=earliest, **subject)])


@writing()
def record_changes(pool: Pool, changes: Sequence[Change]) -> None:
    pool.refresh_from_db(fields=["version"])
    for change in changes:
        pool.version += 1
        change.pool, change.version = pool, pool.version
    Change.objects.bulk_create(changes)
    pool.save(update_fields=["version"])


def log(what: Change.What, *, by: User | None, **subject: Any) -> None:
    """Note in the log something that moves no rating."""
    Change.objects.create(what=what, by=by, **subject)


def assign_ids(players: Sequence[Player]) -> None:
    """Give the next free id to each new player who has none."""
    stored = Player.objects.filter(public_id__startswith=OWN_ID_PREFIX).order_by()
    taken = [*stored.values_list("public_id", flat=True), *(each.public_id for each in players)]
    numbers = (each[1:] for each in taken if each.startswith(OWN_ID_PREFIX))
    last = max((int(number) for number in numbers if number.isdecimal()), default=0)
    for player in players:
        if not player.public_id:
            last += 1
            player.public_id = f"{OWN_ID_PREFIX}{last}"


def find_or_add_club(name: str) -> Club | None:
    if not fold(name):
        return None
    return Club.objects.get_or_create(key=fold(name), defaults={"name": name})[0]


def add_aliases(player: Player, names: Iterable[str]) -> None:
    for name in names:
        if name_key(name) != player.key:
            Alias.objects.get_or_create(player=player, key=name_key(name), defaults={"name": name})


@writing()
def describe_player(player: Player, *, aliases: Iterable[str], outside_ids: Iterable[str]) -> None:
    """Store a player with exactly these aliases and outside ids."""
    if not player.public_id:
        assign_ids([player])
    player.save()
    player.aliases.all().delete()
    add_aliases(player, aliases)
    player.outside_ids.all().delete()
    for value in outside_ids:
        owner = OutsideId.objects.get_or_create(value=value, defaults={"player": player})[0].player
        if owner != player:
            raise Refused(
                _("%(id)s already belongs to %(player)s.") % {"id": value, "player": owner.label}
            )


@writing()
def delete_player(player: Player, *, by: User) -> None:
    """Remove a player who was added by mistake and whom nothing refers to."""
    try:
        player.delete()
    except ProtectedError:
        raise Refused(
            _("%(player)s has entries or ratings, and cannot be deleted.") % {"player": player}
        ) from None
    log(Change.What.DELETION, by=by, reason=player.public_id)
