"""Who a person in a file is taken for, until the user says otherwise."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from federation.models import Player
from federation.names.folding import fold
from federation.players.records import is_generated
from tournaments.formats.entrants import other_clubs
from tournaments.imports.known_players import KnownPlayers
from tournaments.imports.name_order import NameOrder
from tournaments.imports.people import MOST_CANDIDATES, Person, note_namesakes


class Assumptions:
    """`linking` and `member_numbers` are those of `match_people`."""

    def __init__(
        self,
        known: KnownPlayers,
        order: NameOrder,
        people: Sequence[Person],
        linking: bool,
        member_numbers: Collection[str],
    ) -> None:
        self._known, self._order = known, order
        self._linking, self._member_numbers = linking, member_numbers
        with_ids = (known.by_id.get(person.entrant.id) for person in people)
        self.named_by_id = {player.pk for player in with_ids if player}
        """The players whom the file has under an id, and who thus have no other in it."""
        self.also_called: dict[str, list[Player]] = defaultdict(list)
        """By a name's key, the players whose ids the file has under that name."""
        self._has_unnumbered = any(is_generated(each.public_id) for each in known.by_id.values())
        """Without such players, a new id can be nobody's, and no name is worth looking for."""
        self._note_namesakes(filter(self._has_number_to_link, people))
        self._note_namesakes(filter(self._has_outside_id_to_link, people))

    def player_for(self, person: Person) -> Player | None:
        """None stands for a new player. Any doubt is left in the person's candidates."""
        known, entrant = self._known, person.entrant
        if by_id := known.by_id.get(entrant.id):
            return by_id
        if entrant.is_newcomer:
            return None
        if self._linking and (holder := known.holder_of(entrant.id)):
            person.is_renamed = known.is_another_name(holder, entrant.name)
            return holder
        named = self._possible(person, self.named_like(person))
        is_contested = bool(named) and self._order.is_contested(person)
        if entrant.id:
            return self._with_new_id(person, named, is_contested)
        return self._without_id(person, named, is_contested)

    def named_like(self, person: Person) -> list[Player]:
        """Those with the name as it stands come first, unless the file's names are turned."""
        straight = self._known.fitting(person.entrant)
        if straight and self._known.turned(person.entrant) and self._order.leaning(person) > 0:
            return straight + self._known.turned(person.entrant)
        return straight or self._order.turned(person)

    def _without_id(self, person: Person, named: list[Player], is_contested: bool) -> Player | None:
        if self._has_outside_id_to_link(person):
            named = [each for each in named if not _born_apart(person, each)]
            is_only = len(named) == 1 and not is_contested
            if is_only and all(_born_apart(other, named[0]) for other in person.namesakes):
                return named[0]
        if not named:
            self._offer_similar(person)
            return None
        if len(named) > 1 or person.namesakes or is_contested:
            if of_the_club := self._by_club(person, named):
                return of_the_club
            self._ask(person, named)
        return named[0]

    def _with_new_id(
        self, person: Person, named: list[Player], is_contested: bool
    ) -> Player | None:
        """A new id means a new player, unless it can be the number of one who has none yet."""
        # A username is one person's, so it finds its player even with an id that is new.
        goes_by_name = self._has_number_to_link(person) or self._known.usernames
        if not named or not goes_by_name or is_generated(person.entrant.id):
            self._offer_similar(person)
        elif len(named) > 1 or person.namesakes or is_contested:
            if of_the_club := self._by_club(person, named):
                return of_the_club
            if not self._are_all_namesakes(person, named):
                self._ask(person, named)
        elif _born_apart(person, named[0]):
            self._offer_similar(person)
        elif other_clubs(person.club, self._known.club_of(named[0])):
            self._ask(person, named)
        else:
            return named[0]
        return None

    def _ask(self, person: Person, players: list[Player]) -> None:
        person.is_ambiguous = True
        person.candidates = list(map(self._known.candidate, players))

    def _offer_similar(self, person: Person) -> None:
        """Give a new player the candidates whom they may be after all."""
        known, entrant = self._known, person.entrant
        near = known.near(entrant) if self._has_unnumbered or not entrant.id else []
        near += [e for e in self.also_called.get(known.key_of(entrant.name), []) if e not in near]
        near = self._possible(person, near)
        twins = [each.player for each in person.namesakes if each.is_new and person.could_be(each)]
        offered = near[:MOST_CANDIDATES] + twins[:MOST_CANDIDATES]
        person.candidates = list(map(known.candidate, offered))

    def _possible(self, person: Person, players: list[Player]) -> list[Player]:
        """These players, without those whom the file itself shows to be someone else."""
        if person.entrant.id:
            unnumbered = filter(self._known.is_unnumbered, players)
            return [each for each in unnumbered if each.pk not in self.named_by_id]
        others = {id(other.player) for other in person.namesakes if other.is_new}
        return [each for each in players if id(each) not in others]

    def _by_club(self, person: Person, players: list[Player]) -> Player | None:
        """The only one of these players who has the person's club, if no namesake has it too."""
        club = fold(person.club)
        if not club or any(fold(other.club) == club for other in person.namesakes):
            return None
        clubs = [(each, fold(self._known.club_of(each))) for each in players]
        members = [each for each, own in clubs if own == club]
        if not members and not person.namesakes:
            members = [each for each, own in clubs if own and not other_clubs(own, club)]
        return members[0] if len(members) == 1 else None

    def _are_all_namesakes(self, person: Person, players: list[Player]) -> bool:
        """Whether their clubs show each of these players to be one of the person's namesakes."""
        taken = {id(self._by_club(other, players)) for other in person.namesakes}
        return all(id(each) in taken for each in players)

    def _has_number_to_link(self, person: Person) -> bool:
        id = person.entrant.id
        is_new = bool(id) and id not in self._known.by_id
        return is_new and (self._linking or id in self._member_numbers)

    def _has_outside_id_to_link(self, person: Person) -> bool:
        entrant = person.entrant
        has_only_that = bool(entrant.outside_id) and not entrant.id
        return self._linking and has_only_that and not self._known.identified(entrant)

    def _note_namesakes(self, people: Iterable[Person]) -> None:
        """Those of these who have one name have different ids, and so are different people."""
        by_name = defaultdict(list)
        for person in people:
            by_name[self._known.key_of(person.entrant.name)].append(person)
        for named in by_name.values():
            note_namesakes(named)


def _born_apart(person: Person, player: Player) -> bool:
    return len({person.entrant.details.get("birth_year"), player.birth_year} - {None}) > 1
