"""What a file adds to the register of players. Every row is tentative until it is confirmed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from federation.database import require_writing
from federation.models import Alias, Club, OutsideId, Player, Pool
from federation.names.folding import fold, name_key
from tournaments.imports.people import Person, name_key_in
from tournaments.leftovers import Ids, ids_in


class Stated(NamedTuple):
    """A spelling or an outside id that a file gives someone."""

    person: Person
    text: str


Rows = list[tuple[Person, str, int]]
"""Aliases and outside ids, each with whose it is, its model's name and its id."""


def store_people(people: Sequence[Person], pool: Pool | None = None) -> Rows:
    """Add the new players, spellings and outside ids.

    Returns the spellings and outside ids that the file has, new or not. A confirmed spelling that
    has merely found its player is not among them.
    """
    require_writing()
    new = [person for person in people if person.is_new]
    clubs = clubs_named(each.club for each in new) if any(each.club for each in new) else {}
    for person in new:
        person.player.club, person.player.tentative = clubs.get(fold(person.club)), True
    Player.objects.bulk_create(person.player for person in new)
    spellings, outside_ids = [], []
    for each in people:
        if each.answer or each.is_new or each.has_drafted_spelling:
            spellings.append(Stated(each, each.entrant.name))
        values = filter(None, [*each.entrant.outside_ids, each.kept_number])
        outside_ids += [Stated(each, value) for value in values]
    return add_spellings(spellings, pool) + _add_outside_ids(outside_ids)


def all_ids(people: Iterable[Person], rows: Rows) -> Ids:
    """All that a file has of the register: these rows, its players and their clubs."""
    ids = ids_in({name: [pk]} for _person, name, pk in rows)
    for person in people:
        ids["player"].add(person.player.pk)
        if person.player.club_id:
            ids["club"].add(person.player.club_id)
    return ids


def tentative_ids(people: Iterable[Person]) -> Ids:
    """Those of these people's players and clubs that were tentative when they were read."""
    ids: Ids = {"player": set(), "club": set()}
    for person in people:
        for record in filter(None, [person.player, person.entered_as]):
            if record.tentative:
                ids["player"].add(record.pk)
        if (club := person.player.club) and club.tentative:
            ids["club"].add(club.pk)
    return ids


def clubs_named(names: Iterable[str]) -> dict[str, Club]:
    """All clubs by key, after adding those of these names that are new."""
    clubs = {club.key: club for club in Club.objects.all()}
    for name in names:
        if key := fold(name):
            clubs.setdefault(key, Club(name=name, tentative=True))
    Club.objects.bulk_create(club for club in clubs.values() if not club.pk)
    return clubs


def add_spellings(spellings: Iterable[Stated], pool: Pool | None = None) -> Rows:
    others, key_of = [], name_key_in(pool)
    for person, name in spellings:
        if name and key_of(name) != key_of(person.player.name) and not person.player.erased:
            others.append(Stated(person, name))
    if not others:
        return []
    aliases = {(each.player_id, each.key): each for each in Alias.objects.all()}
    stated = []
    for person, name in others:
        player = person.player
        new = Alias(player=player, name=name, entered_as=person.entered_as, tentative=True)
        stated.append((person, aliases.setdefault((player.pk, name_key(name)), new)))
    Alias.objects.bulk_create(alias for alias in aliases.values() if not alias.pk)
    return [(person, "alias", alias.pk) for person, alias in stated]


def _add_outside_ids(ids: Sequence[Stated]) -> Rows:
    """Give players their outside ids. An id that already has an owner stays theirs."""
    if not ids:
        return []
    known = {each.value: each for each in OutsideId.objects.all()}
    stated = []
    for person, value in ids:
        player = person.player
        if value not in known and not player.erased:
            known[value] = OutsideId(
                player=player, value=value, entered_as=person.entered_as, tentative=True
            )
        if value in known and known[value].player_id == player.pk:
            stated.append((person, known[value]))
    OutsideId.objects.bulk_create(each for each in known.values() if not each.pk)
    return [(person, "outsideid", each.pk) for person, each in stated]
