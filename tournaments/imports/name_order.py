"""Names that a file has the other way round: "Novak Jan" for Jan Novak."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from federation.models import Player
from federation.names.folding import turned_keys
from tournaments.formats.records import Entrant
from tournaments.imports.known_players import KnownPlayers
from tournaments.imports.people import Person


class NameOrder:
    def __init__(self, known: KnownPlayers, people: Sequence[Person]) -> None:
        self._known, self._people = known, people
        self._named: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            self._named[known.key_of(person.entrant.name)].append(person)
        self._taken_by: dict[int, list[Person]] = defaultdict(list)

    def turned(self, person: Person) -> list[Player]:
        """The players whom only the other order fits.

        One file writes a person in one way, so not those whom it has under another name.
        """
        players, key = [], self._known.key_of(person.entrant.name)
        for player in self._known.turned(person.entrant):
            others = [e for own in self._known.keys_of(player) for e in self._named.get(own, [])]
            others += self._taken_by[id(player)]
            others = [each for each in others if self._known.key_of(each.entrant.name) != key]
            if all(_files(person).isdisjoint(_files(each)) for each in others):
                players.append(player)
        return players

    def is_contested(self, person: Person) -> bool:
        """Whether a file of turned names also has this name turned, which may be our player's."""
        if self._known.usernames or self._known.identified(person.entrant):
            return False
        for key in turned_keys(person.entrant.name):
            for other in self._named.get(key, []):
                if _files(other) & _files(person):
                    return self.leaning(person) > 0
        return False

    def note(self, person: Person, player: Player) -> None:
        self._taken_by[id(player)].append(person)

    def leaning(self, person: Person) -> int:
        """How many more of their file's names fit a player turned than as they stand."""
        return self._leanings[person.source]

    def is_usual(self, person: Person) -> bool:
        """Whether the other names in a turned person's file bear out that it turns names."""
        return self.leaning(person) > 1

    @cached_property
    def _leanings(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for person in self._people:
            named = Entrant(person.entrant.name)  # Whatever id it has, a name shows an order.
            if " " in named.name:
                stored = any(each.pk for each in self._known.turned(named))
                turned = stored or bool(self.turned(person))
                straight = any(each.pk for each in self._known.fitting(named))
                for file in _files(person):
                    counts[file] += turned - straight
        return counts


def _files(person: Person) -> set[str]:
    return {person.source, *(each.section.source for each in person.appearances)}
