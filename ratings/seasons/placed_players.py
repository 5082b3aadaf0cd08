"""Who the names in pasted placings are, and storing the placings."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Alias, Player, User
from federation.names.folding import id_key, name_key, username_key
from federation.names.resemblance import NameIndex
from federation.players.records import assign_ids
from federation.refusals import Refused
from ratings.models import Placing, SeriesEvent
from ratings.seasons.editing import editing, save_within_limit
from ratings.seasons.placings import TypedPlacing
from tournaments.leftovers import clear_away

MOST_CANDIDATES = 5
_LABEL = re.compile(r"(.+) \((\S+)\)")


def name_and_id(text: str) -> tuple[str, str]:
    """The parts of "Ann Ash (P17)". The id can be left out."""
    label = _LABEL.fullmatch(text)
    return (label[1], id_key(label[2])) if label else (text, "")


class KnownNames:
    """The players whom some names can mean, read in a few queries."""

    def __init__(self, texts: Collection[str]) -> None:
        parts = [name_and_id(text) for text in texts]
        players = Player.objects.select_related("club", "merged_into")
        self._by_id = players.in_bulk({id for _name, id in parts}, field_name="public_id")
        self._called = self._spellings({name_key(name) for name, _id in parts})

    def sure(self, text: str) -> Player | None:
        """The record with this name and this id, or the only player with this name."""
        name, id = name_and_id(text)
        called = self._called.get(name_key(name), [])
        if id:
            record = self._by_id.get(id)
            names = [each for each, _spelling in called]
            is_theirs = record and (
                record.erased or name_key(name) == record.key or record in names
            )
            return record if is_theirs else None
        if len({each for each, _spelling in called}) != 1:
            return None
        # Vasya_77 and Vasya-77 have one key, and can be two people's usernames.
        fitting = (p for p, own in called if " " in own or username_key(own) == username_key(name))
        return next(fitting, None)

    def candidates(self, text: str) -> list[Player]:
        """Those with this id or this name, and then those whose names resemble it."""
        name, id = name_and_id(text)
        found = [self._by_id[id].survivor] if id in self._by_id else []
        found += (each for each, _spelling in self._called.get(name_key(name), []))
        near = self._near(name)[:MOST_CANDIDATES]
        spellings = self._spellings(near)
        found += [each for key in near for each, _spelling in spellings[key]][:MOST_CANDIDATES]
        return list(dict.fromkeys(found))

    def _near(self, name: str) -> list[str]:
        """The keys of the names that resemble this one, also as search reads another script."""
        index, keys = self._index
        near: list[str] = []
        for text in map(str.strip, Player.keys_for(name).values()):
            near += (key for other in [text, *index.like(text)] for key in keys.get(other, ()))
        return list(dict.fromkeys(near))

    @cached_property
    def _index(self) -> tuple[NameIndex, dict[str, list[str]]]:
        """An index of texts, and the keys that each stands for."""
        keys = defaultdict(list)
        players = Player.objects.current().filter(erased=False).order_by("pk")
        for key, search_text in players.values_list("key", "search_text"):
            for text in {key, search_text.strip()}:
                keys[text].append(key)
        for key in Alias.objects.filter(tentative=False).values_list("key", flat=True):
            keys[key].append(key)
        index = NameIndex()
        for text in keys:
            index.add(text)
        return index, keys

    @staticmethod
    def _spellings(keys: Collection[str]) -> dict[str, list[tuple[Player, str]]]:
        found = defaultdict(list)
        players = Player.objects.current().filter(erased=False).select_related("club")
        aliases = Alias.objects.filter(tentative=False).select_related("player__club")
        for some in chunks(keys):
            for player in players.filter(key__in=some):
                found[player.key].append((player, player.name))
            for alias in aliases.filter(key__in=some):
                found[alias.key].append((alias.player.survivor, alias.name))
        return found


def save_placings(
    event: SeriesEvent,
    placings: Sequence[tuple[TypedPlacing, Player]],
    version: int,
    *,
    by: User | None,
) -> None:
    """Store an event with these placings and no others. A new player goes with their last one."""
    with editing(event.series, version, event.name, by=by):
        same_day = event.series.events.filter(date=event.date).exclude(pk=event.pk)
        if event.name.casefold() in [each.name.casefold() for each in same_day]:
            raise Refused(_("The series already has an event of this name on this day."))
        known = [player.pk for _typed, player in placings if player.pk]
        records = Player.objects.select_related("merged_into").in_bulk(known)
        if len(records) < len(known):
            raise Refused(_("This changed after you opened it. Look at it again before you go on."))
        new = [player for _typed, player in placings if not player.pk]
        assign_ids(new)
        Player.objects.bulk_create(new)
        event.is_placings = True
        save_within_limit(event)
        event.placings.all().delete()
        rows = []
        for typed, player in placings:
            record = records.get(player.pk, player)
            row = Placing(event=event, first=typed.first, last=typed.last)
            row.player, row.entered_as = record.survivor, record if record.merged_into_id else None
            row.game_points = typed.game_points
            rows.append(row)
        Placing.objects.bulk_create(rows)
        clear_away()
