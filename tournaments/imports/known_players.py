"""Every player, by id, name and outside id, with those that a file adds as it is matched."""

from collections import defaultdict

from federation.models import Alias, OutsideId, Player
from federation.names.folding import name_key
from federation.names.resemblance import NameIndex, resemble
from tournaments.formats.records import Entrant
from tournaments.imports.people import Candidate, Person, answer_for


class KnownPlayers:
    def __init__(self, *, tentative: bool) -> None:
        """Without `tentative`, the spellings that only a draft has find nobody."""
        self.by_id: dict[str, Player] = {}
        self._merged: dict[tuple[int, str], Player] = {}
        """The merged records, by their survivor and any id or spelling that they brought."""
        self.tentative: set[tuple[int, str]] = set()
        """By player and key, the spellings that only a draft has."""
        self._by_key: dict[str, list[Player]] = defaultdict(list)
        self._by_outside_id: dict[str, Player] = {}
        self._by_answer: dict[str, Player] = {}
        self._names = NameIndex()
        # These three go by `id(player)`, since an unsaved player has no hash.
        self._keys: dict[int, set[str]] = defaultdict(set)
        self._outside_ids: dict[int, set[str]] = defaultdict(set)
        self._added_for: dict[int, Person] = {}
        stored = {player.pk: player for player in Player.objects.select_related("club")}
        for player in stored.values():
            self.by_id[player.public_id] = stored[player.survivor.pk]
            if not player.merged_into_id and not player.erased:
                self.learn(player, player.key)
            if (survivor := player.survivor) != player:
                for said in {player.public_id, player.key} - {survivor.key}:
                    self._merged[survivor.pk, said] = player
        aliases = Alias.objects.filter(player__merged_into=None)
        aliases = aliases if tentative else aliases.filter(tentative=False)
        for alias in aliases.values_list("player", "key", "tentative", "entered_as", named=True):
            self.learn(stored[alias.player], alias.key)
            if alias.tentative:
                self.tentative.add((alias.player, alias.key))
            if alias.entered_as and alias.key != stored[alias.player].key:
                self._merged[alias.player, alias.key] = stored[alias.entered_as]
        for pk, value, record in OutsideId.objects.values_list("player", "value", "entered_as"):
            self.learn(stored[pk], stored[pk].key, value)
            if record:
                self._merged[pk, value] = stored[record]

    def add(self, person: Person) -> None:
        """Make a person a new player, whom the rest of the file can mean."""
        entrant = person.entrant
        # A club is given by its name, and is looked up when the player is stored.
        details = {name: value for name, value in entrant.details.items() if name != "club"}
        player = Player(public_id=entrant.id, name=entrant.name, **details)
        player.set_keys()
        person.player, person.is_new = player, True
        self._added_for[id(player)] = person
        self._by_answer[self.candidate(player).answer] = player
        self.learn(player, player.key, *entrant.outside_ids)

    def learn(self, player: Player, key: str, *outside_ids: str) -> None:
        if key not in self._keys[id(player)]:
            if key not in self._by_key:
                self._names.add(key)
            self._by_key[key].append(player)
            self._keys[id(player)].add(key)
        for value in outside_ids:
            if self._by_outside_id.setdefault(value, player) is player:
                self._outside_ids[id(player)].add(value)

    def record_of(self, player: Player, entrant: Entrant) -> Player | None:
        """The record merged into a player that an entrant's id or name comes from, if any."""
        said = [entrant.id] if entrant.id else [*entrant.outside_ids, name_key(entrant.name)]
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
        key, owner = name_key(entrant.name), self._owner(entrant)
        if owner and self.could_be(owner, key):
            return [owner]
        return [each for each in self._by_key.get(key, []) if not self._contradicts(each, entrant)]

    def near(self, entrant: Entrant) -> list[Player]:
        """Everyone who has the entrant's outside id, their name or a similar one."""
        key = name_key(entrant.name)
        found = list(filter(None, [self._owner(entrant)]))
        for each in [key, *self._names.like(key)]:
            found += self._by_key.get(each, [])
        return list({id(player): player for player in found}.values())

    def could_be(self, player: Player, key: str) -> bool:
        return any(key == own or resemble(key, own) for own in self._keys[id(player)])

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
