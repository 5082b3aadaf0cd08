"""Who the names in pasted placings are."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from federation.models import Alias, Player
from federation.names.folding import name_key, username_key
from federation.names.resemblance import NameIndex
from federation.players.register import Register, name_and_id

MOST_CANDIDATES = 5


class KnownNames:
    """The players whom some names can mean, read in a few queries."""

    def __init__(self, texts: Collection[str]) -> None:
        parts = [name_and_id(text) for text in texts]
        self._register = Register((name for name, _id in parts), (id for _name, id in parts))

    def sure(self, text: str) -> Player | None:
        """The record with this name and this id, or the only player with this name."""
        name, id = name_and_id(text)
        alike = self._register.alike(name)
        if id:
            record = self._register.record(id)
            is_theirs = record and (
                record.erased or name_key(name) == record.key or record in alike
            )
            return record if is_theirs else None
        if len(alike) != 1:
            return None
        # Vasya_77 and Vasya-77 have one key, and can be two people's usernames.
        spellings = [own for _player, own in self._register.spellings(name)]
        fits = any(" " in own or username_key(own) == username_key(name) for own in spellings)
        return alike[0] if fits else None

    def candidates(self, text: str) -> list[Player]:
        """Those with this id or this name, and then those whose names resemble it."""
        name, id = name_and_id(text)
        record = self._register.record(id)
        found = [record.survivor] if record else []
        found += self._register.alike(name)
        near = self._near(name)[:MOST_CANDIDATES]
        others = Register(near)
        found += [each for key in near for each in others.alike(key)][:MOST_CANDIDATES]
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
