"""The writes of titles and of their awards."""

import datetime as dt

from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import require_writing, writing
from federation.models import Award, Change, Federation, Player, Title, User
from federation.players.records import refuse_merged_or_erased
from federation.refusals import Refused


def save_title(title: Title, *, by: User | None) -> None:
    """Save a title at its place in the order. The others make room."""
    require_writing()
    title.save()
    ordered = list(Title.objects.exclude(pk=title.pk))
    ordered.insert(title.precedence - 1, title)
    _renumber(ordered)
    noted = [title.short, title.name, title.precedence, title.pool, title.threshold]
    log(Change.What.SETTINGS, by=by, reason=", ".join(map(str, filter(None, noted))))


@writing()
def delete_title(title: Title, *, by: User | None) -> None:
    if title.awards.exists():
        raise Refused(_("Players hold this title. Take it away from them first."))
    Title.objects.filter(pk=title.pk).delete()
    _renumber(list(Title.objects.all()))
    log(Change.What.SETTINGS, by=by, reason=f"{title}: {_('deleted')}")


def _renumber(ordered: list[Title]) -> None:
    for precedence, title in enumerate(ordered, 1):
        title.precedence = precedence
    Title.objects.bulk_update(ordered, ["precedence"])


@writing()
def award_title(
    player: Player, title: Title, day: dt.date, *, instead_of: Award | None = None, by: User | None
) -> None:
    """Give a player a title from a day on, or correct one of their awards to that."""
    player.refresh_from_db()
    refuse_merged_or_erased(player)
    if day > Federation.today():
        raise Refused(_("%(day)s has not come yet.") % {"day": day})
    is_same_title = instead_of and instead_of.title == title
    if not is_same_title and (held := player.awards.filter(title=title).first()):
        text = _("%(player)s already holds %(title)s, since %(day)s.")
        raise Refused(text % {"player": player.label, "title": title, "day": held.day})
    noted = f"{title} {day}"
    if instead_of:
        noted = f"{instead_of.title} {instead_of.day} → {noted}"
        player.awards.filter(pk=instead_of.pk).update(title=title, day=day)
    else:
        player.awards.create(title=title, day=day)
    log(Change.What.AWARD, by=by, player=player, reason=noted)


def remove_award(award: Award, *, by: User | None) -> None:
    require_writing()
    award.delete()
    log(Change.What.UNAWARD, by=by, player=award.player, reason=f"{award.title} {award.day}")
