"""What an import adds to the register of players. Its batch keeps note of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import models

from federation.database import chunks, require_writing
from federation.models import Alias, Club, OutsideId, Player
from federation.names.folding import fold, name_key
from tournaments.imports.people import Person
from tournaments.models import Batch

Learnt = Mapping[Person, Sequence[tuple[str, int]]]
"""For each person, some aliases, outside ids and players by model name and id."""


def store_people(batch: Batch, people: Sequence[Person], *, tentative: bool = False) -> None:
    """Add the new players, and remember confirmed spellings and outside ids.

    Results add them as `tentative`. A list confirms those that are here, too.
    """
    require_writing()
    new = [person for person in people if person.is_new]
    clubs = clubs_named(batch, (person.club for person in new))
    for person in new:
        person.player.club, person.player.tentative = clubs.get(fold(person.club)), tentative
    add_all(batch, Player, [person.player for person in new])
    spellings = [(each.player, each.entrant.name) for each in people if each.answer or each.is_new]
    add_spellings(batch, spellings, tentative=tentative)
    ids = [(each.player, value) for each in people for value in each.entrant.outside_ids]
    _add_outside_ids(batch, ids, tentative)
    if not tentative:
        listed = [person.player for person in people if person.player.tentative]
        for player in listed:
            player.tentative = False
        _confirm(Player, [player.pk for player in listed])


def tentative_spellings(people: Iterable[Person]) -> Learnt:
    """What these people have in their file that is tentative, but for their own new players."""
    aliases = Alias.objects.filter(tentative=True).values_list("player", "key", "pk")
    by_key = {(player, key): pk for player, key, pk in aliases}
    by_value = dict(OutsideId.objects.filter(tentative=True).values_list("value", "pk"))
    learnt = defaultdict(list)
    for person in people:
        if person.player.tentative and not person.is_new:
            learnt[person].append(("player", person.player.pk))
        if pk := by_key.get((person.player.pk, name_key(person.entrant.name))):
            learnt[person].append(("alias", pk))
        for pk in filter(None, map(by_value.get, person.entrant.outside_ids)):
            learnt[person].append(("outsideid", pk))
    return learnt


def clubs_named(batch: Batch, names: Iterable[str]) -> dict[str, Club]:
    """All clubs by key, after adding those of these names that are new."""
    clubs = {club.key: club for club in Club.objects.all()}
    new: dict[str, Club] = {}
    for name in names:
        if (key := fold(name)) and key not in clubs:
            new.setdefault(key, Club(name=name))
    add_all(batch, Club, list(new.values()))
    return clubs | new


def add_spellings(
    batch: Batch, spellings: Iterable[tuple[Player, str]], *, tentative: bool = False
) -> None:
    known = {
        (player, key): pk for player, key, pk in Alias.objects.values_list("player", "key", "pk")
    }
    new, again = {}, []
    for player, name in spellings:
        key = name_key(name)
        if (player.pk, key) in known:
            again.append(known[player.pk, key])
        elif name and key != player.key and not player.erased:
            new[player.pk, key] = Alias(player=player, name=name, tentative=tentative)
    add_all(batch, Alias, list(new.values()))
    if not tentative:
        _confirm(Alias, again)


def _add_outside_ids(batch: Batch, ids: Iterable[tuple[Player, str]], tentative: bool) -> None:
    """Give players their outside ids. An id that already has an owner stays theirs."""
    known = {each.value: each for each in OutsideId.objects.all()}
    new: dict[str, OutsideId] = {}
    again = []
    for player, value in ids:
        if value not in known and not player.erased:
            new.setdefault(value, OutsideId(player=player, value=value, tentative=tentative))
        elif value in known and known[value].player_id == player.pk:
            again.append(known[value].pk)
    add_all(batch, OutsideId, list(new.values()))
    if not tentative:
        _confirm(OutsideId, again)


def _confirm(model: type[Player | Alias | OutsideId], pks: Iterable[int]) -> None:
    for some in chunks(pks):
        model.objects.filter(pk__in=some, tentative=True).update(tentative=False)


def add_all(batch: Batch, model: type[models.Model], rows: Sequence[models.Model]) -> None:
    model._default_manager.bulk_create(rows)
    batch.added.setdefault(model._meta.model_name, []).extend(row.pk for row in rows)
    batch.save()
