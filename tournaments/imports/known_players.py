"""The players by id, name and outside id, with those that a file adds as it is matched."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import filterfalse

from django.db.models import Q, QuerySet

from federation.models import Alias, OutsideId, Player
from federation.names.folding import NameKey, is_turned, name_key, turned_keys, username_key
from federation.names.resemblance import NameIndex, resemble
from federation.players.records import is_generated
from tournaments.formats.records import Entrant
from tournaments.imports.people import RESPELL, Candidate, Person, answer_for

_FEW = 2_000
"""For more people than this, all players are read."""
_NUMBER = "number:"


def as_outside_id(number: str) -> str:
    """How a member's number is kept for a player who still has a generated id."""
    return _NUMBER + number.upper()


class Wanted:
    """The people who are looked for by their exact names and ids alone."""

    def __init__(self, people: Sequence[Person], answers: Mapping[str, str]) -> None:
        self.entrants = [each.entrant for each in people]
        self.outside_ids = [value for each in self.entrants for value in each.outside_ids]
        numbers = [each.id for each in self.entrants if each.id and not is_generated(each.id)]
        self.outside_ids += map(as_outside_id, numbers)
        self.chosen = [each.lstrip(RESPELL).removeprefix("id/") for each in answers.values()]

    def players(self) -> QuerySet[Player]:
        """All whom these people can be, and perhaps others."""
        if len(self.entrants) + len(self.chosen) > _FEW:
            return Player.objects.all()
        ids = [each.id for each in self.entrants if each.id] + self.chosen
        keys = [name_key(each.name) for each in self.entrants if each.name]
        keys += [key for each in self.entrants for key in turned_keys(each.name)]
        spelled = Alias.objects.filter(key__in=keys).values("player")
        fitting = Q(public_id__in=ids) | Q(key__in=keys) | Q(pk__in=spelled)
        if self.outside_ids:
            numbered = OutsideId.objects.filter(value__in=self.outside_ids)
            fitting |= Q(pk__in=numbered.values("player"))
        return Player.objects.filter(fitting)


class KnownPlayers:
    def __init__(
        self, wanted: Wanted | None, *, usernames: bool, tentative: bool, by_fide_id: bool = False
    ) -> None:
        """With `wanted`, no name is near another. Without `tentative`, the spellings and numbers
        that only a draft has find nobody. With `by_fide_id`, all who are looked for have one that
        can be trusted, so a player with another is not near them.
        """
        self.usernames = usernames
        self.key_of: NameKey = username_key if usernames else name_key
        self.by_id: dict[str, Player] = {}
        self._merged: dict[tuple[int, str], Player] = {}
        """The merged records, by their survivor and any id or spelling that they brought."""
        self.tentative: set[tuple[int, str]] = set()
        """By player and key, the spellings that only a draft has."""
        self._by_key: dict[str, list[Player]] = defaultdict(list)
        self._by_outside_id: dict[str, Player] = {}
        self._by_answer: dict[str, Player] = {}
        self._by_fide_id = by_fide_id
        self._names = None if wanted or by_fide_id else NameIndex()
        # These four go by `id(player)`, since an unsaved player has no hash.
        self._keys: dict[int, set[str]] = defaultdict(set)
        self._outside_ids: dict[int, set[str]] = defaultdict(set)
        self._added_for: dict[int, Person] = {}
        self._written: dict[tuple[int, str], str] = {}
        """The spelling behind a player's key."""
        self._read(wanted, tentative)
        if by_fide_id and not wanted:
            self._names = NameIndex()
            for key, players in self._by_key.items():
                if not all(map(self._has_fide_id, players)):
                    self._names.add(key)

    def _read(self, wanted: Wanted | None, tentative: bool) -> None:
        players = wanted.players() if wanted else Player.objects.all()
        stored = {player.pk: player for player in players.select_related("club").order_by()}
        for player in list(stored.values()):
            stored.setdefault(player.survivor.pk, player.survivor)
        for player in sorted(stored.values(), key=lambda each: (each.key, each.pk)):
            survivor, key = stored[player.survivor.pk], self._key(player)
            self.by_id[player.public_id] = survivor
            # A merge keeps no spelling that differs from the survivor's name only as a username.
            if not player.erased and (survivor is player or self.usernames):
                self.learn(survivor, key)
                self._written[id(survivor), key] = player.name
            if survivor is not player:
                for said in {player.public_id, key} - {self._key(survivor)}:
                    self._merged[survivor.pk, said] = player
        own = Q(player__in=list(stored)) if len(stored) <= _FEW else Q()
        columns = "player", "name", "tentative", "entered_as"
        for pk, name, is_tentative, record in Alias.objects.filter(own).values_list(*columns):
            owner, key = stored.get(pk), self.key_of(name)
            if not owner or owner.merged_into_id or (is_tentative and not tentative):
                continue
            self.learn(owner, key)
            self._written.setdefault((id(owner), key), name)
            if is_tentative:
                self.tentative.add((pk, key))
            if record and key != self._key(owner):
                self._merged[pk, key] = stored.get(record) or Player.objects.get(pk=record)
        if wanted and not wanted.outside_ids:
            return
        outside_ids = OutsideId.objects.filter(own)
        if not tentative:
            outside_ids = outside_ids.exclude(tentative=True, value__startswith=_NUMBER)
        for pk, value, record in outside_ids.values_list("player", "value", "entered_as"):
            if owner := stored.get(pk):
                self.learn(owner, self._key(owner), value)
                if record:
                    self._merged[pk, value] = stored.get(record) or Player.objects.get(pk=record)

    def _key(self, player: Player) -> str:
        return username_key(player.name) if self.usernames else player.key

    def add(self, person: Person) -> None:
        """Make a person a new player, whom the rest of the file can mean."""
        entrant = person.entrant
        # A club is given by its name, and is looked up when the player is stored.
        details = {name: value for name, value in entrant.details.items() if name != "club"}
        player = Player(public_id=entrant.id, name=entrant.name, **details)
        player.set_keys()
        person.player, person.is_new = player, True
        self._added_for[id(player)] = person
        self._written[id(player), self._key(player)] = entrant.name
        self._by_answer[self.candidate(player).answer] = player
        self.learn(player, self._key(player), *entrant.outside_ids)

    def learn(self, player: Player, key: str, *outside_ids: str) -> None:
        if key not in self._keys[id(player)]:
            if self._names and key not in self._by_key and not self._by_fide_id:
                self._names.add(key)
            self._by_key[key].append(player)
            self._keys[id(player)].add(key)
        for value in outside_ids:
            if self._by_outside_id.setdefault(value, player) is player:
                self._outside_ids[id(player)].add(value)

    def holder_of(self, number: str, name: str = "") -> Player | None:
        """The player whom results have given this number.

        Once they have another id of the federation's, as after a merge, the name must fit too.
        """
        holder = self._by_outside_id.get(as_outside_id(number))
        if holder and (is_generated(holder.public_id) or (name and self.could_be(holder, name))):
            return holder
        return None

    def is_unnumbered(self, player: Player) -> bool:
        has_number = any(each.startswith(_NUMBER) for each in self._outside_ids[id(player)])
        return bool(player.pk) and is_generated(player.public_id) and not has_number

    def record_of(self, player: Player, entrant: Entrant, *, by_number: bool) -> Player | None:
        """The record merged into a player that an entrant's id or name comes from, if any."""
        said = [entrant.id] if entrant.id else [*entrant.outside_ids, self.key_of(entrant.name)]
        if by_number and entrant.id not in ("", player.public_id):
            said.append(as_outside_id(entrant.id))
        return next(filter(None, (self._merged.get((player.pk, each)) for each in said)), None)

    def candidate(self, player: Player) -> Candidate:
        if player.pk:
            return Candidate(player, answer_for(player))
        return Candidate(player, f"new/{self._added_for[id(player)].key.removeprefix('/')}")

    def chosen_by(self, answer: str) -> Player | None:
        if answer.startswith("id/"):
            return self.by_id.get(answer.removeprefix("id/"))
        return self._by_answer.get(answer)

    def fitting(self, entrant: Entrant) -> list[Player]:
        """The player with this outside id and a like name or, failing that, all with the name."""
        if owner := self.identified(entrant):
            return [owner]
        key = self.key_of(entrant.name)
        named = [each for each in self._by_key.get(key, []) if not self._contradicts(each, entrant)]
        return [each for each in named if not self._is_other_username(each, entrant.name)]

    def identified(self, entrant: Entrant) -> Player | None:
        """The player with this outside id, if they have a like name."""
        owner = self._owner(entrant)
        return owner if owner and self.could_be(owner, entrant.name) else None

    def turned(self, entrant: Entrant) -> list[Player]:
        """Those who have the name only in the other order, as Jan Novak has "Novak Jan"."""
        if self.usernames or self.identified(entrant):
            return []
        own, found = self.key_of(entrant.name), {}
        for key in turned_keys(entrant.name):
            for each in self._by_key.get(key, []):
                fits = is_turned(entrant.name, self._written.get((id(each), key), ""))
                is_sure = (each.pk, key) not in self.tentative
                if fits and is_sure and own not in self._keys[id(each)]:
                    found[id(each)] = each
        return [each for each in found.values() if not self._contradicts(each, entrant)]

    def keys_of(self, player: Player) -> set[str]:
        return self._keys[id(player)]

    def _has_fide_id(self, player: Player) -> bool:
        return any(each.startswith("fide:") for each in self._outside_ids[id(player)])

    def _is_other_username(self, player: Player, name: str) -> bool:
        """Whether a person's name, such as Anna Berg, only has the key of one such as anna_berg."""
        if self.usernames or not player.pk or " " in player.name or player.key != name_key(name):
            return False
        is_spelled_so = username_key(player.name) == username_key(name)
        return not is_spelled_so and Player.objects.filter(pk=player.pk).only_usernames().exists()

    def near(self, entrant: Entrant) -> list[Player]:
        """Everyone who has the entrant's outside id, their name or a similar one."""
        key = self.key_of(entrant.name)
        found = list(filter(None, [self._owner(entrant)]))
        for each in [key, *(self._names.like(key) if self._names else [])]:
            named = self._by_key.get(each, [])
            found += filterfalse(self._has_fide_id, named) if self._by_fide_id else named
        return list({id(player): player for player in found}.values())

    def could_be(self, player: Player, name: str) -> bool:
        key = self.key_of(name)
        return any(key == own or resemble(key, own) for own in self._keys[id(player)])

    def is_another_name(self, player: Player, name: str) -> bool:
        return bool(name) and not player.erased and not self.could_be(player, name)

    def club_of(self, player: Player) -> str:
        if not player.pk:
            return self._added_for[id(player)].club
        return player.club.name if player.club else ""

    def _owner(self, entrant: Entrant) -> Player | None:
        return next(filter(None, map(self._by_outside_id.get, entrant.outside_ids)), None)

    def _contradicts(self, player: Player, entrant: Entrant) -> bool:
        """Whether the player has another id from the same body, and so is someone else."""
        own = self._outside_ids[id(player)]
        schemes = {each.partition(":")[0] for each in own}
        return own.isdisjoint(entrant.outside_ids) and any(
            each.partition(":")[0] in schemes for each in entrant.outside_ids
        )
