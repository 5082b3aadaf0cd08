"""A draft's entrants: finding, entering, replacing and removing them, and mending a new player."""

from dataclasses import replace

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from federation.models import Player, User
from federation.names.folding import id_key, name_key
from federation.names.resemblance import resemble
from federation.players.nearest import nearest_players
from federation.refusals import Refused
from tournaments.entry.sections import editing_section
from tournaments.formats import limits
from tournaments.formats.records import Entrant, SectionRecord
from tournaments.leftovers import left_by_undone
from tournaments.models import Entry, Revision, Section

MOST_FOUND = 10


def offered_for(section: Section, text: str) -> list[Player]:
    """Those who are not entered and fit a text, or else those whose names resemble it."""
    players = Player.objects.current().exclude(entries__section=section)
    if found := players.search(text, most=MOST_FOUND):
        return found
    key = name_key(text)
    near = [pk for pk, other in players.values_list("pk", "key") if resemble(key, other)]
    resembling = players.filter(pk__in=near[:MOST_FOUND]).select_related("club")
    return list(dict.fromkeys([*resembling, *nearest_players(players, text)]))


def exactly(section: Section, text: str) -> list[Player]:
    """The player with this id, or else those with this whole name, its words in any order."""
    found = Player.objects.search(text, most=5 * MOST_FOUND, forgiving=False)
    if by_id := [each for each in found if each.public_id.casefold() == id_key(text).casefold()]:
        return by_id
    usernames = section.revision.tournament.pool.has_usernames
    if (called := Player.objects.meant_by(text, usernames=usernames)) or usernames:
        return called
    words = sorted(name_key(text).split())
    return [each for each in found if " " in each.name and sorted(each.key.split()) == words]


def meant_by(section: Section, text: str) -> list[Player]:
    """Whom Enter can mean. A whole name is never taken for the beginning of a longer one."""
    not_entered = Player.objects.exclude(entries__section=section)
    if found := exactly(section, text):
        return found
    found = not_entered.search(text, most=2, forgiving=False)
    # What is left with this very key is another's username.
    return [] if any(each.key == name_key(text) for each in found) else found


def start_number(contents: SectionRecord, seen: str) -> int:
    """The start number in "3:P17", as a page names an entrant, if it is still that player's."""
    for number, entrant in contents.entrants.items():
        if seen == f"{number}:{entrant.id}":
            return number
    raise Refused(_("The entrants changed after you opened the page, so nothing was done."))


def enter_player(section: Section, player: Player, *, by: User, replacing: str = "") -> None:
    """Add an entrant, or give another entrant's number, games and starting rating to them."""
    with editing_section(section, by) as contents:
        player = player.survivor
        if any(entrant.id == player.public_id for entrant in contents.entrants.values()):
            raise Refused(_("%(player)s is already entered.") % {"player": player})
        if replacing:
            number = start_number(contents, replacing)
        elif len(contents.entrants) < limits.ENTRANTS:
            number = max(contents.entrants, default=0) + 1
        else:
            raise Refused(_("The limit is %(limit)s entrants.") % {"limit": limits.ENTRANTS})
        entrant = Entrant(player.name, player.public_id)
        if old := contents.entrants.get(number):
            entrant = replace(
                entrant, start=old.start, struck=old.struck, rank=old.rank, bonus=old.bonus
            )
        contents.entrants[number] = entrant


def remove_entrant(section: Section, seen: str, *, by: User) -> None:
    with editing_section(section, by) as contents:
        number = start_number(contents, seen)
        if any(number in game.seats for game in contents.games):
            raise Refused(
                _("%(player)s has games. Take them out of the rounds first, or use Replace.")
                % {"player": contents.entrants[number].name}
            )
        del contents.entrants[number]


def mendable_players(revision: Revision) -> QuerySet[Player]:
    """A draft's new players, but for those with a rating or in anything but its author's drafts.

    One whom an undone import has left behind is not the draft's, and may have a private birth year.
    """
    entries = Entry.objects.filter(player__tentative=True).order_by()
    own = Revision.objects.filter(author=revision.author_id, state__in=["draft", "returned"])
    elsewhere = entries.exclude(section__revision=revision).exclude(section__revision__in=own)
    here = entries.filter(section__revision=revision)
    new = Player.objects.filter(pk__in=here.values("player"), set_ratings=None, listings=None)
    left_behind = left_by_undone()["player"].intersection(new.values_list("pk", flat=True))
    others = Q(pk__in=elsewhere.values("player")) | Q(pk__in=left_behind)
    return new.filter(merged=None, placings=None, frozen_lines=None).exclude(others)
