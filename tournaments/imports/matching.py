"""Who is who: from the names and ids in a file to players."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from federation.models import Player, Pool
from federation.names.folding import fold
from federation.players.records import is_generated
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.entrants import other_clubs
from tournaments.formats.records import Entrant
from tournaments.imports.known_players import KnownPlayers, Wanted, as_outside_id
from tournaments.imports.name_order import NameOrder
from tournaments.imports.newcomers import number_newcomers
from tournaments.imports.people import NEW, RESPELL, Person, note_namesakes

DOUBT = "who"
"""The `option` of a finding that an answer on the review page settles."""
LINK = "keep_apart"
"""Likewise, where the command for player lists has an option too."""
MOST_CANDIDATES = 8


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
    return matched, [finding for person in matched for finding in matcher.findings(person)]


def _has_only_fide_id(entrant: Entrant) -> bool:
    return not entrant.id and entrant.outside_id.startswith("fide:")


def _turn(person: Person) -> tuple[bool, bool, bool, int]:
    """Those whom the file describes best go first, so that the others can find them.

    Of two spellings, the commoner one thus becomes a new player's name.
    """
    return not person.entrant.id, not person.entrant.outside_id, not person.namesakes, -person.games


class _Matcher:
    def __init__(
        self,
        known: KnownPlayers,
        people: Sequence[Person],
        answers: Mapping[str, str],
        linking: bool,
        member_numbers: Collection[str],
    ) -> None:
        self.member_numbers = member_numbers
        self.known, self.answers, self.linking = known, answers, linking
        self.also_called: dict[str, list[Player]] = defaultdict(list)
        """By a name's key, the players whose ids the file has under that name."""
        for person in () if linking else people:
            if holder := known.holder_of(person.entrant.id, person.entrant.name):
                known.by_id.setdefault(person.entrant.id, holder)
        self.renamed: set[Person] = set()
        """Those in a list whose number results have given to a player of another name."""
        with_ids = (self.known.by_id.get(person.entrant.id) for person in people)
        self.named_by_id = {player.pk for player in with_ids if player}
        new_ids = [each for each in people if each.entrant.id not in known.by_id]
        numbered = [e for e in new_ids if linking or e.entrant.id in member_numbers]
        _find_namesakes([each for each in numbered if each.entrant.id], known)
        if linking:
            unknown = [e for e in people if not e.entrant.id and not known.identified(e.entrant)]
            _find_namesakes([each for each in unknown if each.entrant.outside_id], known)
        self.has_unnumbered = any(is_generated(each.public_id) for each in known.by_id.values())
        """Without such players, a new id can be nobody's, and no name is worth looking for."""
        self.order = NameOrder(known, people)
        self.other_way: dict[Person, list[Player]] = {}
        """For those who are matched by name, the players who have it in the other order."""

    def match(self, person: Person) -> list[Person]:
        """Match a person or, where several players have the name, each of its appearances."""
        entrant, parts = person.entrant, [person]
        is_bare = not (entrant.id or entrant.outside_id or entrant.is_newcomer)
        if is_bare and len(person.appearances) > 1 and len(self._fitting(person)) > 1:
            parts = person.in_each_section()
        for part in parts:
            self._decide(part, self._assume(part))
        if entrant.id and not person.is_unsettled:
            self._note_number(person)
            self._note_other_names(person)
        return parts

    def _fitting(self, person: Person) -> list[Player]:
        """Those with the name as it stands come first, unless the file's names are turned."""
        straight = self.known.fitting(person.entrant)
        if straight and self.known.turned(person.entrant) and self.order.leaning(person) > 0:
            return straight + self.known.turned(person.entrant)
        return straight or self.order.turned(person)

    def _assume(self, person: Person) -> Player | None:
        """Who a person is unless the user says otherwise. Leaves any doubt in their candidates."""
        known, entrant = self.known, person.entrant
        if by_id := known.by_id.get(entrant.id):
            return by_id
        if entrant.is_newcomer:
            return None
        if self.linking and (holder := known.holder_of(entrant.id)):
            if self._is_another_name(holder, entrant.name):
                self.renamed.add(person)
            return holder
        exact = self._possible(person, self._fitting(person))
        is_contested = exact and self.order.is_contested(person)
        if self.linking and entrant.outside_id and not (entrant.id or known.identified(entrant)):
            exact = [each for each in exact if not _born_apart(person, each)]
            is_only = len(exact) == 1 and not is_contested
            if is_only and all(_born_apart(e, exact[0]) for e in person.namesakes):
                return exact[0]
        # A username is one person's, so it finds its player even with an id that is new.
        goes_by_name = self.linking or known.usernames or entrant.id in self.member_numbers
        if entrant.id and not (goes_by_name and not is_generated(entrant.id)):
            exact = []
        if len(exact) > 1 or (exact and (person.namesakes or is_contested)):
            if of_the_club := self._by_club(person, exact):
                return of_the_club
            if not (entrant.id and self._club_is_taken(person, exact)):
                person.is_ambiguous = True
                person.candidates = list(map(known.candidate, exact))
            return None if entrant.id else exact[0]
        if exact and not (entrant.id and _born_apart(person, exact[0])):
            if not (entrant.id and other_clubs(person.club, known.club_of(exact[0]))):
                return exact[0]
            person.is_ambiguous, person.candidates = True, [known.candidate(exact[0])]
            return None
        near = known.near(entrant) if self.has_unnumbered or not entrant.id else []
        near += [e for e in self.also_called.get(known.key_of(entrant.name), []) if e not in near]
        near = self._possible(person, near)
        person.candidates = list(map(known.candidate, near[:MOST_CANDIDATES]))
        twins = [each for each in person.namesakes if each.is_new and person.could_be(each)]
        person.candidates += [known.candidate(each.player) for each in twins[:MOST_CANDIDATES]]
        return None

    def _possible(self, person: Person, players: list[Player]) -> list[Player]:
        """These players, without those whom the file itself shows to be someone else."""
        if person.entrant.id:
            unnumbered = filter(self.known.is_unnumbered, players)
            return [each for each in unnumbered if each.pk not in self.named_by_id]
        others = {id(other.player) for other in person.namesakes if other.is_new}
        return [each for each in players if id(each) not in others]

    def _by_club(self, person: Person, players: list[Player]) -> Player | None:
        club = fold(person.club)
        if not club or any(fold(other.club) == club for other in person.namesakes):
            return None
        clubs = [(each, fold(self.known.club_of(each))) for each in players]
        members = [each for each, own in clubs if own == club]
        if not members and not person.namesakes:
            members = [each for each, own in clubs if own and not other_clubs(own, club)]
        return members[0] if len(members) == 1 else None

    def _club_is_taken(self, person: Person, players: list[Player]) -> bool:
        """Whether their clubs show each of these players to be one of the person's namesakes."""
        taken = {id(self._by_club(other, players)) for other in person.namesakes}
        return all(id(each) in taken for each in players)

    def _decide(self, person: Person, assumed: Player | None) -> None:
        known, entrant = self.known, person.entrant
        answer = self.answers.get(person.key, "")
        is_known = person.has_known_id = entrant.id in known.by_id
        chosen = None if is_known and self.linking else known.chosen_by(answer.lstrip(RESPELL))
        if chosen or (answer == NEW and not is_known and (assumed or person.candidates)):
            person.answer = answer
            offered = {each.answer for each in person.candidates}
            for each in map(known.candidate, filter(None, [assumed, chosen])):
                if each.answer not in offered:
                    offered.add(each.answer)
                    person.candidates.append(each)
        player = chosen if person.answer else assumed
        if player and not is_known and (turned := self.order.turned(person)):
            self.other_way[person] = turned
            self.order.note(person, player)
        if not player:
            known.add(person)
            return
        person.player, key = player, known.key_of(entrant.name)
        person.has_drafted_spelling = (player.pk, key) in known.tentative
        if entrant.id and not self.linking:
            self.named_by_id.add(player.pk)
        if not is_known and not person.is_unsettled:
            # A turned name stays one, so that its other appearances are matched in the same way.
            is_turned = not person.answer and person in self.other_way
            known.learn(
                player, known.key_of(player.name) if is_turned else key, *entrant.outside_ids
            )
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
                if self._is_another_name(person.player, name):
                    person.other_names.append(each)
        for name in seen - {""}:
            if self._is_another_name(person.player, name):
                self.also_called[self.known.key_of(name)].append(person.player)

    def findings(self, person: Person) -> Iterator[Finding]:
        entrant, player = person.entrant, person.player
        values = {"id": entrant.id, "name": entrant.name, "player": _labels([player])}

        def warning(text: str, key: str, option: str = "") -> Finding:
            return Finding(text % values, person.place, key, option, origin=person.origin)

        for each in person.other_names:
            yield _id_of_another(player, each.entrant, each.section.source)
        if person.is_new and not entrant.name:
            yield Finding(_("The id %(id)s is new, and has no name.") % values, person.place)
        elif person.answer:
            return
        elif person.is_ambiguous:
            values["players"] = _labels([each.player for each in person.candidates])
            if entrant.id:
                text = _("“%(name)s” with the new id %(id)s could be %(players)s. Say if it is.")
            else:
                text = _("“%(name)s” could be %(players)s. Say which, by id or on the upload page.")
            option = LINK if entrant.id and self.linking else DOUBT
            yield Finding(text % values, person.place, option=option)
        elif person.is_new:
            near = [each.player for each in person.candidates]
            if entrant.id and not near and self.known.by_id:
                near = [each for each in self.known.near(entrant) if each.pk][:MOST_CANDIDATES]
            if near:
                values["players"] = _labels(near)
                text = _("“%(name)s” is a new player, and resembles %(players)s.")
                yield warning(text, "similar", DOUBT if person.candidates else "")
        elif person in self.renamed or (
            person.has_known_id and self._is_another_name(player, entrant.name)
        ):
            yield _id_of_another(player, entrant, person.source)
        elif person.has_drafted_spelling:
            text = _("“%(name)s” is taken for %(player)s, which so far only a draft says.")
            yield warning(text, "spelling")
        elif others := [each for each in self.other_way.get(person, []) if each is not player]:
            values["players"] = _labels(others[:MOST_CANDIDATES])
            text = _("“%(name)s” is taken for %(player)s, but in the other order is %(players)s.")
            yield warning(text, "order")
        elif person in self.other_way and not self.order.is_usual(person):
            text = _("“%(name)s” is taken for %(player)s, with the names in the other order.")
            yield warning(text, "order")

    def _is_another_name(self, player: Player, name: str) -> bool:
        return bool(name) and not player.erased and not self.known.could_be(player, name)


def _id_of_another(player: Player, entrant: Entrant, source: str) -> Finding:
    text = _("The id %(id)s belongs to %(player)s, and the file says “%(name)s”.")
    values = {"id": entrant.id, "player": player.name, "name": entrant.name}
    return Finding(
        text % values, file_place(source, entrant.line), "id", origin=(source, entrant.line)
    )


def _find_namesakes(people: Sequence[Person], known: KnownPlayers) -> None:
    """Note those who have one name and different ids."""
    by_name = defaultdict(list)
    for person in people:
        by_name[known.key_of(person.entrant.name)].append(person)
    for named in by_name.values():
        note_namesakes(named)


def _born_apart(person: Person, player: Player) -> bool:
    return len({person.entrant.details.get("birth_year"), player.birth_year} - {None}) > 1


def _labels(players: list[Player]) -> str:
    """A new player's generated id is left out, since someone else may get it first."""
    return ", ".join(
        each.label if each.pk or not is_generated(each.public_id) else each.name for each in players
    )
