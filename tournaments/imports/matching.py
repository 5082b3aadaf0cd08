"""Who is who: from the names and ids in a file to players."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from federation.models import Alias, OutsideId, Player
from federation.names.folding import name_key
from federation.names.resemblance import NameIndex, resemble
from federation.players.records import assign_ids
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.records import Entrant, SectionRecord

NEW = "new"
DOUBT = "who"
"""The `option` of a finding that an answer on the review page settles."""
MOST_CANDIDATES = 8


@dataclass(eq=False)
class Person:
    """Someone in a file, however many times they appear there."""

    key: str
    entrant: Entrant
    source: str
    twin: bool = False
    """Whether one section has two entrants of this name, and nothing that tells them apart."""
    player: Player = field(init=False)
    """Unsaved for a new player."""
    is_new: bool = False
    candidates: list[Player] = field(default_factory=list)
    """Others who they may be."""
    has_namesakes: bool = False
    answered: bool = False
    entered_as: str = ""
    """The id of the merged record that the file means, so that undoing the merge reaches it."""

    @property
    def origin(self) -> tuple[str, int]:
        return self.source, self.entrant.line

    @property
    def place(self) -> str:
        return file_place(*self.origin)

    @property
    def in_doubt(self) -> bool:
        return bool(self.candidates) and not self.entrant.id


def person_keys(section: SectionRecord) -> dict[int, str]:
    """By start number, a key that is the same wherever the same person appears."""
    keys = {}
    seen: Counter[str] = Counter()
    for number, entrant in section.entrants.items():
        key = person_key(entrant)
        seen[key] += 1
        keys[number] = key if seen[key] == 1 else f"{key}#{seen[key]}"
    return keys


def person_key(entrant: Entrant) -> str:
    return f"id/{entrant.id}" if entrant.id else f"{entrant.outside_id}/{name_key(entrant.name)}"


def people_in(sections: Iterable[SectionRecord]) -> dict[str, Person]:
    people: dict[str, Person] = {}
    for section in sections:
        for number, key in person_keys(section).items():
            entrant = section.entrants[number]
            if key not in people or not people[key].entrant.name:
                people[key] = Person(key, entrant, section.source)
            if key != person_key(entrant):
                people[key].twin = people[person_key(entrant)].twin = True
    return people


def answer_key(player: Player) -> str:
    """How an answer names a player, stored or not, the same from one reading to the next."""
    return f"id/{player.public_id}" if player.pk else f"new/{player.key}"


def match_people(people: Iterable[Person], answers: Mapping[str, str]) -> list[Finding]:
    """Give each person a player. `answers` holds `NEW` or an `answer_key` for those a user decided.

    An id decides. Without one, a name matches when exactly one player has it. Two candidates are an
    error until someone answers; a name that only resembles another is a new player.
    """
    roster = _Roster()
    # Those with ids go first, so that a row with only a name can find them.
    ordered = sorted(people, key=lambda each: (not each.entrant.id, not each.entrant.outside_id))
    findings: list[Finding] = []
    for person in ordered:
        if person.entrant.id:
            findings.extend(roster.match_by_id(person))
        else:
            roster.match_by_name(person, answers.get(person.key, ""))
        said = person.entrant.id or name_key(person.entrant.name)
        person.entered_as = roster.merged.get((person.player.pk, said), "")
    assign_ids([person.player for person in ordered if person.is_new])
    return findings + [_doubt(each) for each in ordered if each.candidates and not each.answered]


def _doubt(person: Person) -> Finding:
    values = {
        "name": person.entrant.name,
        "players": ", ".join(player.label for player in person.candidates),
    }
    if person.has_namesakes:
        text = _("“%(name)s” could be %(players)s. Say which, by id or on the upload page.")
        return Finding(text % values, person.place, option=DOUBT)
    text = _("“%(name)s” is a new player, and resembles %(players)s.")
    return Finding(
        text % values,
        person.place,
        "similar",
        DOUBT if person.in_doubt else "",
        origin=person.origin,
    )


class _Roster:
    """Every player, with those that the file adds as it goes."""

    def __init__(self) -> None:
        self.by_id: dict[str, Player] = {}
        self.by_key: dict[str, list[Player]] = defaultdict(list)
        self.by_outside_id: dict[str, Player] = {}
        self.keys: dict[int, set[str]] = defaultdict(set)
        self.outside_ids: dict[int, set[str]] = defaultdict(set)
        """These two go by `id(player)`, since an unsaved player has no hash."""
        self.names = NameIndex()
        self.merged: dict[tuple[int, str], str] = {}
        stored = {player.pk: player for player in Player.objects.select_related("club")}
        for player in stored.values():
            self.by_id[player.public_id] = stored[player.survivor.pk]
            if not player.merged_into_id and not player.erased:
                self._learn(player, player.key)
            if (survivor := player.survivor) != player:
                for said in {player.public_id, player.key} - {survivor.key}:
                    self.merged[survivor.pk, said] = player.public_id
        for pk, key in Alias.objects.filter(player__merged_into=None).values_list("player", "key"):
            self._learn(stored[pk], key)
        for pk, value in OutsideId.objects.values_list("player", "value"):
            owner = self.by_id[stored[pk].public_id]
            self._learn(owner, owner.key, value)

    def match_by_id(self, person: Person) -> Iterator[Finding]:
        entrant = person.entrant
        key = name_key(entrant.name)
        values = {"id": entrant.id, "name": entrant.name}
        if player := self.by_id.get(entrant.id):
            person.player = player
            if entrant.name and not player.erased and not self._could_be(player, key):
                text = _("The id %(id)s belongs to %(player)s, and the file says “%(name)s”.")
                yield Finding(
                    text % (values | {"player": player.name}),
                    person.place,
                    "id",
                    origin=person.origin,
                )
            return
        if not entrant.name:
            yield Finding(_("The id %(id)s is new, and has no name.") % values, person.place)
        near = [*self.by_key.get(key, []), *self._similar(key)]
        person.candidates = [each for each in near if each.pk][:MOST_CANDIDATES]
        self._add(person)

    def match_by_name(self, person: Person, answer: str) -> None:
        key, outside_ids = name_key(person.entrant.name), person.entrant.outside_ids
        owner = next(filter(None, map(self.by_outside_id.get, outside_ids)), None)
        named = self.by_key.get(key, [])
        if owner and self._could_be(owner, key):
            exact = [owner]
        else:
            exact = [each for each in named if not self._contradicts(each, outside_ids)]
        if person.twin:
            exact = [each for each in exact if each.pk]
        person.has_namesakes = len(exact) > 1 or (person.twin and bool(exact))
        if person.has_namesakes:
            person.candidates = exact
        elif not exact:
            others = [each for each in named if each.pk or not person.twin]
            near = [*filter(None, [owner]), *others, *self._similar(key)]
            person.candidates = list({id(each): each for each in near}.values())[:MOST_CANDIDATES]

        chosen = [each for each in person.candidates or exact if answer_key(each) == answer]
        person.answered = answer == NEW or bool(chosen)
        if chosen or (exact and answer != NEW):
            person.player = (chosen or exact)[0]
            self._learn(person.player, key, *outside_ids)
        else:
            self._add(person)

    def _add(self, person: Person) -> None:
        entrant = person.entrant
        person.is_new = True
        # A club is given by its name, and is looked up when the player is stored.
        details = {name: value for name, value in entrant.details.items() if name != "club"}
        person.player = Player(public_id=entrant.id, name=entrant.name, **details)
        person.player.key = name_key(entrant.name)
        self._learn(person.player, person.player.key, *entrant.outside_ids)

    def _learn(self, player: Player, key: str, *outside_ids: str) -> None:
        if key not in self.keys[id(player)]:
            if key not in self.by_key:
                self.names.add(key)
            self.by_key[key].append(player)
            self.keys[id(player)].add(key)
        for value in outside_ids:
            if self.by_outside_id.setdefault(value, player) is player:
                self.outside_ids[id(player)].add(value)

    def _similar(self, key: str) -> list[Player]:
        return [player for other in self.names.like(key) for player in self.by_key[other]]

    def _could_be(self, player: Player, key: str) -> bool:
        return any(key == own or resemble(key, own) for own in self.keys[id(player)])

    def _contradicts(self, player: Player, outside_ids: list[str]) -> bool:
        """Whether the player has another id from the same body, and so is someone else."""
        own = self.outside_ids[id(player)]
        schemes = {each.partition(":")[0] for each in own}
        return own.isdisjoint(outside_ids) and any(
            each.partition(":")[0] in schemes for each in outside_ids
        )
