"""Adding, saving and deleting players, with their ids, clubs and spellings."""

from collections.abc import Iterable, Sequence

from django.db.models import ProtectedError
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Club, OutsideId, Player, User
from federation.names.folding import fold, name_key, username_key
from federation.refusals import Refused

OWN_ID_PREFIX = "P"
"""Generated ids are never plain numbers, so a membership list imported later cannot take them."""


def is_generated(public_id: str) -> bool:
    return public_id.startswith(OWN_ID_PREFIX) and public_id[1:].isdecimal()


def assign_ids(players: Sequence[Player]) -> None:
    """Give the next free id to each new player who has none."""
    if all(player.public_id for player in players):
        return
    # An index gives this order, since a program can bring new players all day long.
    stored = Player.objects.filter(public_id__startswith=OWN_ID_PREFIX)
    stored = stored.order_by(Length("public_id").desc(), "-public_id")
    taken = [each.public_id for each in players]
    for id in stored.values_list("public_id", flat=True).iterator(20):
        if is_generated(id):
            taken.append(id)
            if id[1] != "0":
                break
    last = max((int(each[1:]) for each in taken if is_generated(each)), default=0)
    for player in players:
        if not player.public_id:
            last += 1
            player.public_id = f"{OWN_ID_PREFIX}{last}"


def refuse_merged_or_erased(player: Player) -> None:
    if player.merged_into_id or player.erased:
        raise Refused(_("%(player)s is already merged or erased.") % {"player": player.label})


def find_or_add_club(name: str, *, tentative: bool) -> Club | None:
    """The club of this name. Unless it is asked for as `tentative`, that confirms it."""
    if not fold(name):
        return None
    confirmed = {} if tentative else {"tentative": False}
    new = {"name": name, "tentative": tentative}
    return Club.objects.update_or_create(confirmed, new, key=fold(name))[0]


def add_spelling(player: Player, name: str, entered_as: Player | None = None) -> None:
    if name_key(name) != player.key:
        new = {"name": name, "entered_as": entered_as}
        player.aliases.get_or_create(key=name_key(name), defaults=new)


def change_spellings(player: Player, *, added: Iterable[str], removed: Iterable[str]) -> None:
    """Add and remove spellings. The others stay as they are, with where they came from."""
    key_of = username_key if Player.objects.filter(pk=player.pk).with_usernames() else name_key
    for alias in player.aliases.filter(key=player.key, entered_as=None):
        if key_of(alias.name) == key_of(player.name):
            alias.delete()
    respelled = {name_key(name): name for name in added if key_of(name) != key_of(player.name)}
    player.aliases.filter(key__in=set(map(name_key, removed)) - respelled.keys()).delete()
    for key, name in respelled.items():
        player.aliases.update_or_create(key=key, defaults={"name": name, "tentative": False})


def change_outside_ids(player: Player, *, added: Iterable[str], removed: Iterable[str]) -> None:
    player.outside_ids.filter(value__in=removed).delete()
    for value in added:
        owner = OutsideId.objects.get_or_create(value=value, defaults={"player": player})[0].player
        if owner != player:
            raise Refused(
                _("%(id)s already belongs to %(player)s.") % {"id": value, "player": owner.label}
            )


@writing()
def delete_player(player: Player, *, by: User) -> None:
    """Remove a player who was added by mistake and whom nothing refers to."""
    if player.awards.exists():
        raise Refused(_("%(player)s holds a title, and cannot be deleted.") % {"player": player})
    try:
        player.delete()
    except ProtectedError:
        raise Refused(
            _("%(player)s has entries or ratings, and cannot be deleted.") % {"player": player}
        ) from None
    log(Change.What.DELETION, by=by, reason=player.public_id)
