"""The writes of categories, and of who is in them."""

from collections.abc import Collection

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing, writing
from federation.models import Category, Change, Player, PlayerCategory, User
from federation.refusals import Refused


@writing()
def delete_category(category: Category, *, by: User | None) -> None:
    try:
        Category.objects.filter(pk=category.pk).delete()
    except ProtectedError as error:
        series = ", ".join(sorted(map(str, error.protected_objects)))
        text = _("This category cannot be deleted while a series is limited to it: %(series)s.")
        raise Refused(text % {"series": series}) from None
    log(Change.What.SETTINGS, by=by, reason=f"{category}: {_('deleted')}")


def add_to_category(category: Category, players: Collection[Player], *, by: User | None) -> int:
    """Returns how many were not in it before. As any officer's edit, this confirms them."""
    require_writing()
    new = {each.pk for each in players} - set(category.players.values_list("player", flat=True))
    PlayerCategory.objects.bulk_create(
        PlayerCategory(category=category, player_id=pk) for pk in new
    )
    for some in chunks(new):
        Player.objects.filter(pk__in=some, tentative=True).update(tentative=False)
    if new:
        log(Change.What.SETTINGS, by=by, reason=f"{category}: +{len(new)}")
    return len(new)


def take_out_of_category(
    category: Category, players: Collection[Player], *, by: User | None
) -> int:
    """Returns how many were in it."""
    require_writing()
    count = 0
    for some in chunks(players):
        count += category.players.filter(player__in=some).delete()[0]
    if count:
        log(Change.What.SETTINGS, by=by, reason=f"{category}: −{count}")
    return count
