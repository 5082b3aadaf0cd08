"""Looking up many pasted names and ids at once. A name finds whom it would find in a file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from federation.database import chunks
from federation.models import Alias, Player
from federation.names.folding import id_key, is_turned, name_key, turned_keys, username_key
from federation.names.resemblance import resemble

_LABEL = re.compile(r"(.+) \((\S+)\)")


def name_and_id(text: str) -> tuple[str, str]:
    """The parts of a player's label, "Ann Ash (P17)". The id can be left out."""
    label = _LABEL.fullmatch(text)
    return (label[1], id_key(label[2])) if label else (text, "")


class Register:
    """The players whom some names and ids can mean, read in a few queries. It knows no others.

    `usernames` is for a pool of them, where two spellings may differ only in case.
    """

    def __init__(
        self, names: Iterable[str], ids: Iterable[str] = (), *, usernames: bool = False
    ) -> None:
        self._usernames = usernames
        self._records: dict[str, Player] = {}
        self._aliases: dict[int, list[str]] = defaultdict(list)
        """Of those who were found by their id."""
        self._spellings: dict[str, list[tuple[Player, str]]] = defaultdict(list)
        self._only_usernames: set[int] = set()
        self._read_ids(set(map(id_key, ids)))
        keys = set()
        for name in set(names):
            keys.update([name_key(name), *self._turned_keys(name)])
        self._read_keys(keys)

    def _read_ids(self, ids: Collection[str]) -> None:
        records = Player.objects.select_related("club", "merged_into__club")
        for some in chunks(ids):
            self._records.update(records.in_bulk(some, field_name="public_id"))
        aliases = Alias.objects.filter(tentative=False).values_list("player", "name")
        for pks in chunks({each.survivor.pk for each in self._records.values()}):
            for pk, name in aliases.filter(player__in=pks):
                self._aliases[pk].append(name)

    def _read_keys(self, keys: Collection[str]) -> None:
        # A merge keeps no spelling that differs from the survivor's name only as a username.
        records = Player.objects.all() if self._usernames else Player.objects.current()
        records = records.filter(erased=False).select_related("club", "merged_into__club")
        aliases = Alias.objects.filter(
            tentative=False, player__erased=False, player__merged_into=None
        )
        for some in chunks(keys):
            for record in records.filter(key__in=some):
                self._spellings[record.key].append((record.survivor, record.name))
            for alias in aliases.filter(key__in=some).select_related("player__club"):
                self._spellings[alias.key].append((alias.player, alias.name))
            if not self._usernames:
                strict = records.filter(key__in=some).only_usernames()
                self._only_usernames.update(strict.values_list("pk", flat=True))

    def record(self, id: str) -> Player | None:
        """The record with an id, even if it is merged or erased."""
        return self._records.get(id_key(id))

    def with_id(self, id: str) -> Player | None:
        record = self.record(id)
        return record.survivor if record and not record.survivor.erased else None

    def spellings(self, name: str) -> list[tuple[Player, str]]:
        """Each spelling that has this name's key, as Vasya_77 has Vasya-77's, with its player."""
        return self._spellings.get(name_key(name), [])

    def alike(self, name: str) -> list[Player]:
        return list(dict.fromkeys(player for player, _spelling in self.spellings(name)))

    def called(self, name: str) -> list[Player]:
        """Those who have a name as it stands or, failing that, in the other order."""
        found, key = [], name_key(name)
        for player, spelling in self.spellings(name):
            is_strict = self._usernames or (player.pk in self._only_usernames and player.key == key)
            if not is_strict or username_key(spelling) == username_key(name):
                found.append(player)
        return list(dict.fromkeys(found or self._turned(name)))

    def _turned(self, name: str) -> list[Player]:
        found = []
        for key in self._turned_keys(name):
            found += [each for each, own in self._spellings.get(key, []) if is_turned(name, own)]
        return found

    def _turned_keys(self, name: str) -> list[str]:
        return [] if self._usernames else turned_keys(name)

    def could_be(self, player: Player, name: str) -> bool:
        """Whether a name bears out the id by which a player was found."""
        key_of = username_key if self._usernames else name_key
        key, own = key_of(name), map(key_of, [player.name, *self._aliases[player.pk]])
        is_like = any(key == each or resemble(key, each) for each in own)
        return is_like or player in self.called(name)
