"""The errors and warnings about who a person in a file is."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from federation.models import Player
from federation.players.records import is_generated
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.records import Entrant
from tournaments.imports.known_players import KnownPlayers
from tournaments.imports.name_order import NameOrder
from tournaments.imports.people import MOST_CANDIDATES, Person

DOUBT = "who"
"""The `option` of a finding that an answer on the review page settles."""
LINK = "keep_apart"
"""Likewise, where the command for player lists has an option too."""


def doubts_about(
    person: Person, known: KnownPlayers, order: NameOrder, *, linking: bool
) -> Iterator[Finding]:
    """The findings for one person, once everyone is matched."""
    entrant = person.entrant
    for each in person.other_names:
        yield _id_of_another(person.player, each.entrant, each.section.source)
    if person.is_new and not entrant.name:
        yield Finding(_about(person, _("The id %(id)s is new, and has no name.")), person.place)
    elif person.answer:
        return
    elif person.is_ambiguous:
        if entrant.id:
            text = _("“%(name)s” with the new id %(id)s could be %(players)s. Say if it is.")
        else:
            text = _("“%(name)s” could be %(players)s. Say which, by id or on the upload page.")
        said = _about(person, text, (each.player for each in person.candidates))
        yield Finding(said, person.place, option=LINK if entrant.id and linking else DOUBT)
    elif person.is_new:
        yield from _of_new_player(person, known)
    else:
        yield from _of_found_player(person, known, order)


def _of_new_player(person: Person, known: KnownPlayers) -> Iterator[Finding]:
    near = [each.player for each in person.candidates]
    if person.entrant.id and not near and known.by_id:
        near = [each for each in known.near(person.entrant) if each.pk][:MOST_CANDIDATES]
    if near:
        said = _about(person, _("“%(name)s” is a new player, and resembles %(players)s."), near)
        yield _warning(person, said, "similar", DOUBT if person.candidates else "")


def _of_found_player(person: Person, known: KnownPlayers, order: NameOrder) -> Iterator[Finding]:
    entrant, player = person.entrant, person.player
    if person.is_renamed or (person.has_known_id and known.is_another_name(player, entrant.name)):
        yield _id_of_another(player, entrant, person.source)
    elif person.has_drafted_spelling:
        text = _("“%(name)s” is taken for %(player)s, which so far only a draft says.")
        yield _warning(person, _about(person, text), "spelling")
    elif others := [each for each in person.other_way if each is not player]:
        text = _("“%(name)s” is taken for %(player)s, but in the other order is %(players)s.")
        yield _warning(person, _about(person, text, others[:MOST_CANDIDATES]), "order")
    elif person.other_way and not order.is_usual(person):
        text = _("“%(name)s” is taken for %(player)s, with the names in the other order.")
        yield _warning(person, _about(person, text), "order")


def _id_of_another(player: Player, entrant: Entrant, source: str) -> Finding:
    text = _("The id %(id)s belongs to %(player)s, and the file says “%(name)s”.")
    values = {"id": entrant.id, "player": player.name, "name": entrant.name}
    origin = source, entrant.line
    return Finding(text % values, file_place(*origin), "id", origin=origin)


def _warning(person: Person, said: str, key: str, option: str = "") -> Finding:
    return Finding(said, person.place, key, option, origin=person.origin)


def _about(person: Person, text: str, others: Iterable[Player] = ()) -> str:
    return text % {
        "id": person.entrant.id,
        "name": person.entrant.name,
        "player": _label(person.player),
        "players": ", ".join(map(_label, others)),
    }


def _label(player: Player) -> str:
    """A new player's generated id is left out, since someone else may get it first."""
    return player.label if player.pk or not is_generated(player.public_id) else player.name
