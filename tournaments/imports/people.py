"""The people in a file, before it is known which players they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from federation.models import Player, Pool
from federation.names.folding import NameKey, fold, name_key, username_key
from tournaments.checks.findings import file_place
from tournaments.checks.rounds import in_two_sections
from tournaments.formats.entrants import other_clubs
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.wording import event_title

NEW = "new"
"""The answer that a person is none of the players."""
RESPELL = "!"
"""Put before an answer, it also makes the person's spelling the name of that new player."""
MOST_CANDIDATES = 8


class Appearance(NamedTuple):
    """An entrant in one section of a file."""

    section: SectionRecord
    number: int
    event: Event
    games: int

    @property
    def entrant(self) -> Entrant:
        return self.section.entrants[self.number]


class Candidate(NamedTuple):
    player: Player
    answer: str
    """What chooses this player, stored or not. It is the same from one reading to the next."""


@dataclass(eq=False)
class Person:
    """Someone in a file: all appearances of a name or, where it may be two people, just one."""

    key: str
    entrant: Entrant
    source: str
    appearances: list[Appearance] = field(default_factory=list)
    namesakes: list["Person"] = field(default_factory=list)
    """Others of this name whom the file itself tells apart from them."""
    where: str = ""
    """The tournament and section, if the name is asked about in each."""
    player: Player = field(init=False)
    """Unsaved for a new player."""
    is_new: bool = False
    has_known_id: bool = False
    kept_number: str = ""
    """Their number as an outside id, where their player has only a generated id."""
    other_names: list[Appearance] = field(default_factory=list)
    """Where their id first has each name that is unlike their player's."""
    is_renamed: bool = False
    """In a list: whether results have given their number to a player of another name."""
    other_way: Sequence[Player] = ()
    """If they are matched by name, the players who have it in the other order."""
    has_drafted_spelling: bool = False
    """Whether their player has their name as a spelling that only a draft has."""
    candidates: list[Candidate] = field(default_factory=list)
    """Who they may be. With any, the upload page asks."""
    is_ambiguous: bool = False
    """Whether nothing can be assumed until that is answered."""
    answer: str = ""
    other_club: str = ""
    """The club of the player whom only their name has matched, if the file gives another."""
    entered_as: Player | None = None
    """The merged record that the file means, so that undoing the merge reaches it."""
    _counted_games: int = field(default=0, init=False)

    @property
    def origin(self) -> tuple[str, int]:
        return self.source, self.entrant.line

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [file_place(*self.origin), self.where]))

    @property
    def club(self) -> str:
        return str(self.entrant.details.get("club", ""))

    @property
    def games(self) -> int:
        return sum(each.games for each in self.appearances) + self._counted_games

    def forget_appearances(self) -> None:
        """Keep only the count of their games, since a long history's appearances are very many."""
        self._counted_games, self.appearances = self.games, []

    @property
    def is_unsettled(self) -> bool:
        return self.is_ambiguous and not self.answer

    @property
    def is_spelled_otherwise(self) -> bool:
        """Whether the file calls them something else than their player's name."""
        return bool(self.entrant.name) and name_key(self.entrant.name) != self.player.key

    def could_be(self, other: "Person") -> bool:
        """Whether a namesake in the same section never meets them, or plays when they do."""
        if not self.appearances or self.appearances[0].section is not other.appearances[0].section:
            return False
        games = self.appearances[0].section.games
        own, theirs = (
            {game.round or index for index, game in enumerate(games) if seat in game.seats}
            for seat in (self.appearances[0].number, other.appearances[0].number)
        )
        return own.isdisjoint(theirs)

    def in_each_section(self) -> list["Person"]:
        """A person for each appearance."""
        seen: Counter[str] = Counter()
        parts = []
        for each in self.appearances:
            # A line does not move when the file is read with other options.
            key = f"{self.key}@{each.section.source}:{each.entrant.line}"
            seen[key] += 1
            part = Person(f"{key}#{seen[key]}", each.entrant, each.section.source, [each])
            part.where = ", ".join(filter(None, [event_title(each.event), each.section.name]))
            parts.append(part)
        return parts


def answer_for(player: Player) -> str:
    """The answer that chooses a stored player."""
    return f"id/{player.public_id}"


def name_key_in(pool: Pool | None) -> NameKey:
    return username_key if pool and pool.has_usernames else name_key


def person_key(entrant: Entrant, key_of: NameKey) -> str:
    return f"id/{entrant.id}" if entrant.id else f"{entrant.outside_id}/{key_of(entrant.name)}"


def people_in(events: Sequence[Event], key_of: NameKey) -> list[Person]:
    """Everyone in some events, in the order of their first appearance."""
    people: dict[str, Person] = {}
    for event in events:
        for section in event.sections:
            games = dict.fromkeys(section.entrants, 0)
            for game in section.games:
                for seat in game.seats:
                    games[seat] += 1
            for number, entrant in section.entrants.items():
                key = person_key(entrant, key_of)
                if key not in people:
                    people[key] = Person(key, entrant, section.source)
                person = people[key]
                if not person.entrant.name:
                    person.entrant, person.source = entrant, section.source
                person.appearances.append(Appearance(section, number, event, games[number]))
    at_once, key_of_person = defaultdict(list), partial(person_key, key_of=key_of)
    for event in events:
        for entrant, _game, *sections in in_two_sections(event, key_of_person):
            at_once[key_of_person(entrant)].append(sections)
    return [part for key, each in people.items() for part in _told_apart(each, at_once[key])]


def _told_apart(person: Person, at_once: Sequence[list[SectionRecord]]) -> Iterator[Person]:
    """A person, with a person of its own for each appearance that may be someone else's.

    Two entrants in one section are two people. So is a name that plays in two sections at once
    for two clubs. Without the clubs it is taken for one, which the user can overrule, as they
    can for each club that a name has at other times.
    """
    sections = {id(each.section) for each in person.appearances}
    clubs = {each.entrant.details.get("club") for each in person.appearances}
    if person.entrant.id or (
        len(sections) == len(person.appearances) and len(clubs) == 1 and not at_once
    ):
        yield person
        return
    parts = person.in_each_section()
    by_section = defaultdict(list)
    for part in parts:
        by_section[id(part.appearances[0].section)].append(part)
    for together in by_section.values():
        note_namesakes(together)
    apart = {part for part in parts if part.namesakes}
    for both in at_once:
        one, other = (by_section[id(section)][0] for section in both)
        apart |= {one, other}
        if other_clubs(one.club, other.club):
            one.namesakes.append(other)
            other.namesakes.append(one)
    yield from (part for part in parts if part in apart)
    by_club: dict[str, list[Appearance]] = defaultdict(list)
    rest = [part for part in parts if part not in apart]
    usual = next((part.club for part in rest if part.club), "")
    for part in rest:
        is_other = not person.entrant.outside_id and other_clubs(part.club, usual)
        by_club[f"@{fold(part.club)}" if is_other else ""] += part.appearances
    for club, appearances in by_club.items():
        first = next(
            (each for each in appearances if "club" in each.entrant.details), appearances[0]
        )
        yield Person(person.key + club, first.entrant, first.section.source, appearances)


def note_namesakes(people: Sequence[Person]) -> None:
    """Note on each of these that the others have their name, and are other people."""
    for person in people:
        person.namesakes = [other for other in people if other is not person]


class WhoIsWho:
    """Finds the person behind an entrant: by key or, where a name was divided, by appearance."""

    def __init__(self, people: Iterable[Person], key_of: NameKey) -> None:
        self._key_of = key_of
        self._by_key: dict[str, Person] = {}
        self._divided: dict[tuple[int, int], Person] = {}
        for person in people:
            if person.key == person_key(person.entrant, key_of):
                self._by_key[person.key] = person
                continue
            for each in person.appearances:
                self._divided[id(each.section), each.number] = person

    def at(self, section: SectionRecord, number: int) -> Person:
        divided = self._divided.get((id(section), number))
        return divided or self._by_key[person_key(section.entrants[number], self._key_of)]
