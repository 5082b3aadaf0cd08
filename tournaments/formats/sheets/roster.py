"""Who a section's entrants are: which of the ways that its rows write people are one person."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

from federation.names.folding import fold
from tournaments.formats.entrants import given, other_clubs
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Entrant
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.people import SheetPlayer, identity

_NO_DETAILS: Mapping[str, str] = {}
"""Shared, since a history has hundreds of thousands of entrants."""


def number_entrants(
    rows: Sequence[GameRow], problems: list[Problem]
) -> tuple[dict[int, Entrant], dict[SheetPlayer, int]]:
    """The entrants by start number, and the start number for each way that one is written."""
    first_rows: dict[SheetPlayer, GameRow] = {}
    for row in rows:
        for person in row.people:
            first_rows.setdefault(person, row)
    if _are_distinct(first_rows):
        return _each_an_entrant(first_rows)
    by_name: dict[str, list[SheetPlayer]] = defaultdict(list)
    for person in first_rows:
        by_name[person.key].append(person)
    identities: dict[SheetPlayer, SheetPlayer] = {}
    doubts: list[Problem] = []
    for namesakes in by_name.values():
        short = _short_clubs(namesakes, rows)
        identities |= _identities(
            [each for each in namesakes if each not in short], first_rows, doubts
        )
        identities |= {person: identities[full] for person, full in short.items()}
    problems += doubts

    ways: dict[SheetPlayer, list[SheetPlayer]] = defaultdict(list)
    for person in first_rows:
        ways[identities[person]].append(person)
    counts: Counter[SheetPlayer] = Counter()
    if len(ways) < len(first_rows):
        counts.update(chain.from_iterable(row.people for row in rows))
    entrants, numbers, keys = {}, dict[SheetPlayer, int](), {}
    for number, (who, written) in enumerate(ways.items(), 1):
        numbers |= dict.fromkeys(written, number)
        name = _commonest_name(written, counts)
        keys[number] = next(person.key for person in written if person.name == name)
        club = next((person.club for person in written if person.club), "")
        line = first_rows[written[0]].line
        start = next((person.start for person in written if person.start), None)
        rank = next((person.rank for person in written if person.rank), None)
        entrants[number] = Entrant(
            name, who.id, details=given(club=club), line=line, start=start, rank=rank
        )
        for person in written:
            if person.rank not in (None, rank):
                message = _("%(name)s has another final rank in an earlier row.")
                problems.append(first_rows[person].problem(message, name=name or who.id))
            if person.start not in (None, start):
                message = _("%(name)s has another starting rating in an earlier row.")
                problems.append(first_rows[person].problem(message, name=name or who.id))
            if person.name and person.key != keys[number]:
                message = _("The id %(id)s is “%(name)s” here, but “%(other)s” in another row.")
                values = {"id": who.id, "name": person.name, "other": name}
                problems.append(first_rows[person].problem(message, warning=True, **values))
    if not doubts and any(who.club for who in ways):
        problems += _unproven_namesakes(rows, entrants, numbers, keys)
    return entrants, numbers


def _are_distinct(people: Collection[SheetPlayer]) -> bool:
    """Whether no two share a name or an id, as in nearly every section."""
    ids = [each.id for each in people if each.id]
    return len({each.key for each in people}) == len(people) and len(set(ids)) == len(ids)


def _each_an_entrant(
    first_rows: Mapping[SheetPlayer, GameRow],
) -> tuple[dict[int, Entrant], dict[SheetPlayer, int]]:
    entrants, numbers = {}, {}
    for number, (who, row) in enumerate(first_rows.items(), 1):
        numbers[who], details = number, {"club": who.club} if who.club else _NO_DETAILS
        entrants[number] = Entrant(
            who.name, who.id, details=details, line=row.line, start=who.start, rank=who.rank
        )
    return entrants, numbers


def _short_clubs(
    namesakes: list[SheetPlayer], rows: Sequence[GameRow]
) -> dict[SheetPlayer, SheetPlayer]:
    """Those whose club is a short form of the only other one, unless the two meet."""
    with_club = [person for person in namesakes if person.club]
    clubs = sorted({fold(person.club) for person in with_club}, key=len)
    if len(clubs) != 2 or other_clubs(*clubs):
        return {}
    if any(sum(person in row.people for person in namesakes) > 1 for row in rows):
        return {}
    full = next(person for person in with_club if fold(person.club) == clubs[1])
    return {each: full for each in with_club if fold(each.club) == clubs[0] and not each.id}


def _identities(
    namesakes: list[SheetPlayer], rows: Mapping[SheetPlayer, GameRow], problems: list[Problem]
) -> dict[SheetPlayer, SheetPlayer]:
    """Who each person of one name is. An id or a club need only be typed once."""
    identities = {person: identity(person) for person in namesakes}
    if len(namesakes) == 1:
        return identities
    by_club: dict[str, set[SheetPlayer]] = defaultdict(set)
    for person in namesakes:
        if person.id:
            by_club[fold(person.club)].add(identities[person])
    everyone = set[SheetPlayer]().union(*by_club.values())
    clubless = everyone.difference(*(held for club, held in by_club.items() if club))
    new_clubs = {fold(person.club) for person in namesakes} - {"", *by_club}
    for club in new_clubs:
        by_club[club] = clubless or {SheetPlayer(namesakes[0].key, "", club)}
        everyone |= set() if clubless else by_club[club]
    by_club[""] = everyone

    for person in namesakes:
        if person.id or not (possible := by_club[fold(person.club)]):
            continue
        if len(possible) > 1:
            message = _(
                "“%(name)s” has namesakes, and could be any of %(which)s. "
                "Give the id or the club in this row too."
            )
            which = _shown(namesakes)
            problems.append(rows[person].problem(message, name=person.name, which=which))
        elif possible is clubless and len(new_clubs) > 1:
            message = _("“%(name)s” has several clubs, and an id without one. Give them all an id.")
            problems.append(rows[person].problem(message, name=person.name))
        else:
            (identities[person],) = possible
    return identities


def _shown(namesakes: Sequence[SheetPlayer]) -> str:
    """The ids or clubs of the first few."""
    return ", ".join(dict.fromkeys(filter(None, (each.id or each.club for each in namesakes[:9]))))


def _commonest_name(written: list[SheetPlayer], counts: Mapping[SheetPlayer, int]) -> str:
    """Of equally common spellings, the first."""
    names: dict[str, int] = defaultdict(int)
    for person in written:
        if person.name:
            names[person.name] += counts[person]
    return max(names, key=names.__getitem__, default="")


def _unproven_namesakes(
    rows: Sequence[GameRow],
    entrants: Mapping[int, Entrant],
    numbers: Mapping[SheetPlayer, int],
    keys: Mapping[int, str],
) -> Iterator[Problem]:
    """Warn of a name that only its clubs divide, unless they all meet or play the same round."""
    by_name: dict[str, list[Entrant]] = defaultdict(list)
    for number, entrant in entrants.items():
        by_name[keys[number]].append(entrant)
    at_once: dict[tuple[str, object], set[int]] = defaultdict(set)
    last_rows: dict[str, GameRow] = {}
    for index, row in enumerate(rows):
        for person in row.people:
            key = keys[numbers[person]]
            at_once[key, row.round or index].add(numbers[person])
            if row.line == by_name[key][-1].line:
                last_rows[key] = row
    proven = {key for (key, _when), seen in at_once.items() if len(seen) == len(by_name[key])}
    for key, namesakes in by_name.items():
        if key not in proven and not all(entrant.id for entrant in namesakes):
            message = _(
                "“%(name)s” is read as different players, by their clubs: %(clubs)s. "
                "If it is one player, give the same club in every row."
            )
            clubs = ", ".join(entrant.details.get("club", "—") for entrant in namesakes)
            yield last_rows[key].problem(message, warning=True, name=namesakes[0].name, clubs=clubs)
