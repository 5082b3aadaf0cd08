"""Adding, saving and deleting players, with their ids, clubs and spellings."""

from collections.abc import Iterable, Sequence

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Alias, Change, Club, OutsideId, Player, User
from federation.names.folding import fold, name_key
from federation.refusals import Refused

OWN_ID_PREFIX = "P"
"""Generated ids are never plain numbers, so a membership list imported later cannot take them."""


def is_generated(public_id: str) -> bool:
    return public_id.startswith(OWN_ID_PREFIX) and public_id[1:].isdecimal()


def assign_ids(players: Sequence[Player]) -> None:
    """Give the next free id to each new player who has none."""
    stored = Player.objects.filter(public_id__startswith=OWN_ID_PREFIX).order_by()
    taken = [*stored.values_list("public_id", flat=True), *(each.public_id for each in players)]
    last = max((int(each[1:]) for each in taken if is_generated(each)), default=0)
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
def save_player(
    player: Player, *, aliases: Iterable[str] | None, outside_ids: Iterable[str] | None
) -> None:
    """Store a player with exactly these aliases and outside ids. None leaves them as they are."""
    if not player.public_id:
        assign_ids([player])
    player.save()
    if aliases is not None:
        player.aliases.all().delete()
        add_aliases(player, aliases)
    if outside_ids is not None:
        player.outside_ids.all().delete()
    for value in outside_ids or ():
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
