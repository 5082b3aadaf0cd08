"""Who is who: from the names and ids in a file, and the user's answers, to players."""

from collections.abc import Collection, Mapping, Sequence

from federation.models import Player, Pool
from federation.players.records import is_generated
from tournaments.checks.findings import Finding
from tournaments.formats.entrants import other_clubs
from tournaments.formats.records import Entrant
from tournaments.imports.assumptions import Assumptions
from tournaments.imports.doubts import doubts_about
from tournaments.imports.known_players import KnownPlayers, Wanted, as_outside_id
from tournaments.imports.name_order import NameOrder
from tournaments.imports.newcomers import number_newcomers
from tournaments.imports.people import NEW, RESPELL, Person


def match_people(
    people: Sequence[Person],
    answers: Mapping[str, str],
    *,
    pool: Pool | None,
    linking: bool = False,
    resembling: bool = True,
    member_numbers: Collection[str] = (),
) -> tuple[list[Person], list[Finding]]:
    """Give each person a player. `answers` has what a user has decided, by the person's key.

    A known id decides. Without an id, a name matches when exactly one player has it, or one of its
    namesakes has the club. Otherwise namesakes are an error until each section's is answered, and
    a name that only resembles another is a new player, with a warning if `resembling` is asked for.
    A name without a comma matches in either order. Usernames resemble nothing, and have no order.

    With `linking`, a name with a new id is matched in the same way, among the players who have no
    id of the federation's yet. So is one whose id is among the `member_numbers`, which then
    finds that player from there on. Returns the people, with those who had to be divided.
    """
    usernames = bool(pool and pool.has_usernames)
    known = KnownPlayers(
        None if resembling and not usernames else Wanted(people, answers),
        usernames=usernames,
        tentative=not linking,
        by_fide_id=linking and all(_has_only_fide_id(each.entrant) for each in people),
    )
    matcher = _Matcher(known, people, answers, linking, member_numbers)
    parts = {person: matcher.match(person) for person in sorted(people, key=_turn)}
    matched = [part for person in people for part in parts[person]]
    number_newcomers(matched)
    findings: list[Finding] = []
    for person in matched:
        findings += doubts_about(person, known, matcher.order, linking=linking)
    return matched, findings


def _has_only_fide_id(entrant: Entrant) -> bool:
    return not entrant.id and entrant.outside_id.startswith("fide:")


def _turn(person: Person) -> tuple[bool, bool, bool, int]:
    """Those whom the file describes best go first, so that the others can find them.

    Of two spellings, the commoner one thus becomes a new player's name.
    """
    return not person.entrant.id, not person.entrant.outside_id, not person.namesakes, -person.games


class _Matcher:
    """Matches one person after another. What it learns from each can find the later ones."""

    def __init__(
        self,
        known: KnownPlayers,
        people: Sequence[Person],
        answers: Mapping[str, str],
        linking: bool,
        member_numbers: Collection[str],
    ) -> None:
        self.known, self.answers = known, answers
        self.linking, self.member_numbers = linking, member_numbers
        if not linking:  # In results, a number that earlier ones gave a player is as good as an id.
            for person in people:
                if holder := known.holder_of(person.entrant.id, person.entrant.name):
                    known.by_id.setdefault(person.entrant.id, holder)
        self.order = NameOrder(known, people)
        self.assumptions = Assumptions(known, self.order, people, linking, member_numbers)

    def match(self, person: Person) -> list[Person]:
        """Match a person or, where several players have the name, each of its appearances."""
        entrant, parts = person.entrant, [person]
        is_bare = not (entrant.id or entrant.outside_id or entrant.is_newcomer)
        if is_bare and len(person.appearances) > 1 and len(self.assumptions.named_like(person)) > 1:
            parts = person.in_each_section()
        for part in parts:
            part.has_known_id = part.entrant.id in self.known.by_id
            if player := self._as_answered(part, self.assumptions.player_for(part)):
                self._take_for(part, player)
            else:
                self.known.add(part)
        if entrant.id and not person.is_unsettled:
            self._note_number(person)
            self._note_other_names(person)
        return parts

    def _as_answered(self, person: Person, assumed: Player | None) -> Player | None:
        """The user's choice, if they have made one that is open to them, or else the assumed."""
        answer = self.answers.get(person.key, "")
        is_fixed = person.has_known_id and self.linking
        chosen = None if is_fixed else self.known.chosen_by(answer.lstrip(RESPELL))
        may_be_new = not person.has_known_id and (assumed or person.candidates)
        if not chosen and not (answer == NEW and may_be_new):
            return assumed
        person.answer = answer
        for each in map(self.known.candidate, filter(None, [assumed, chosen])):
            if all(each.answer != offered.answer for offered in person.candidates):
                person.candidates.append(each)  # So that the page lets them change their mind.
        return chosen

    def _take_for(self, person: Person, player: Player) -> None:
        known, entrant = self.known, person.entrant
        if not person.has_known_id and (turned := self.order.turned(person)):
            person.other_way = turned
            self.order.note(person, player)
        person.player, key = player, known.key_of(entrant.name)
        person.has_drafted_spelling = (player.pk, key) in known.tentative
        if entrant.id and not self.linking:
            self.assumptions.named_by_id.add(player.pk)
        if not person.has_known_id and not person.is_unsettled:
            if person.other_way and not person.answer:
                key = known.key_of(player.name)  # Its other appearances are then turned too.
            known.learn(player, key, *entrant.outside_ids)
        if person.answer.startswith(RESPELL) and not player.pk:
            player.name = entrant.name
            player.set_keys()
        if not (person.answer or person.is_ambiguous or entrant.id or entrant.outside_id):
            club = known.club_of(player)
            person.other_club = club if other_clubs(person.club, club) else ""
        person.entered_as = known.record_of(player, entrant, by_number=not self.linking)

    def _note_number(self, person: Person) -> None:
        number, player = person.entrant.id, person.player
        if number == player.public_id:
            return
        holder = self.known.holder_of(number, person.entrant.name)
        is_theirs = holder is player or self.known.is_unnumbered(player)
        if number in self.member_numbers and is_theirs and not is_generated(number):
            person.kept_number = as_outside_id(number)

    def _note_other_names(self, person: Person) -> None:
        """Such a name is a changed one, or else the id is mistyped."""
        seen = {"", person.entrant.name}
        for each in person.appearances:
            if (name := each.entrant.name) not in seen:
                seen.add(name)
                if self.known.is_another_name(person.player, name):
                    person.other_names.append(each)
        for name in seen - {""}:
            if self.known.is_another_name(person.player, name):
                self.assumptions.also_called[self.known.key_of(name)].append(person.player)
