"""One event's rows as sections with numbered entrants."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from federation.names.folding import name_key
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Entrant, GameRecord, SectionRecord
from tournaments.formats.sheets.game_rows import GameRow, NameAndId, Occasion

T = TypeVar("T")


def identity(person: NameAndId) -> NameAndId:
    """What tells one entrant from another: the id, or else the name however it is spelled."""
    return NameAndId("", person.id) if person.id else NameAndId(name_key(person.name), "")


def agreed(
    rows: Iterable[GameRow],
    cell: Callable[[Occasion], T | None],
    message: str,
    problems: list[Problem],
) -> T | None:
    """The first value that the rows give. A row that gives another one is an error."""
    first, line = None, 0
    for occasion, run in groupby(rows, attrgetter("occasion")):
        value = cell(occasion)
        if first is None:
            first, line = value, next(run).line
        elif value is not None and value != first:
            values = {"here": str(value), "there": str(first), "row": line}
            problems += [Problem(message, values, occasion.source, row.line) for row in run]
    return first


def build_sections(rows: Sequence[GameRow], problems: list[Problem]) -> list[SectionRecord]:
    groups: dict[str, list[GameRow]] = {}
    for name, run in groupby(rows, attrgetter("occasion.section")):
        groups.setdefault(name.casefold(), []).extend(run)
    if "" in groups and len(groups) > 1:
        message = _("This row has no section, although others in its tournament have one.")
        problems.append(_at(groups[""][0], message, warning=True))
    sections = []
    for group in groups.values():
        for name, together in _across_worksheets(group, problems):
            sections.append(_section(name, together, problems))
    return sections


def _across_worksheets(
    rows: list[GameRow], problems: list[Problem]
) -> Iterator[tuple[str, list[GameRow]]]:
    """Divide the rows of several worksheets into sections.

    Worksheets with the same players are rounds of a section; with different ones, sections.
    """
    name = rows[0].occasion.section
    if rows[0].occasion.worksheet == rows[-1].occasion.worksheet:
        yield name, rows
        return
    sheets: dict[str, list[GameRow]] = {}
    for row in rows:
        sheets.setdefault(row.occasion.worksheet, []).append(row)
    fields = [{identity(who) for row in sheet for who in row.people} for sheet in sheets.values()]
    if name or len(set[NameAndId]().union(*fields)) < sum(map(len, fields)):
        message = _("The worksheets %(titles)s were read as one section.")
        yield name, rows
    else:
        message = _("The worksheets %(titles)s were read as a section each.")
        yield from sheets.items()
    problems.append(_at(rows[0], message, warning=True, titles=", ".join(sheets)))


def _section(name: str, rows: list[GameRow], problems: list[Problem]) -> SectionRecord:
    date_differs = _("This row gives the section date %(here)s, but row %(row)s gives %(there)s.")
    entrants, numbers = _entrants(rows, problems)
    games = [
        GameRecord(
            round, tuple(map(numbers.__getitem__, people)), scores, result, status, gave_up, line
        )
        for line, _occasion, round, people, scores, result, status, gave_up in rows
    ]
    if 0 < len(bare := [row for row in rows if not row.round]) < len(rows):
        message = _("This row has no round, although others in its section have one.")
        problems.append(_at(bare[0], message, warning=True))
    return SectionRecord(
        name=name,
        date=agreed(rows, lambda occasion: occasion.section_date, date_differs, problems),
        entrants=entrants,
        games=games,
        source=", ".join(dict.fromkeys(row.occasion.source for row in rows)),
    )


def _entrants(
    rows: Iterable[GameRow], problems: list[Problem]
) -> tuple[dict[int, Entrant], dict[NameAndId, int]]:
    """The entrants by start number, and the start number for each way that one is written."""
    first_rows: dict[NameAndId, GameRow] = {}
    for row in rows:
        for person in row.people:
            first_rows.setdefault(person, row)
    ids_by_name: dict[str, set[str]] = {}
    for person in first_rows:
        if person.id and person.name:
            ids_by_name.setdefault(name_key(person.name), set()).add(person.id)

    entrants: dict[int, Entrant] = {}
    by_identity: dict[NameAndId, int] = {}
    numbers: dict[NameAndId, int] = {}
    for person, row in first_rows.items():
        # Someone whose id is typed only once is still one entrant.
        ids = {person.id} if person.id else ids_by_name.get(name_key(person.name), set())
        if len(ids) > 1:
            message = _("“%(name)s” has no id here, and could be any of %(ids)s.")
            problems.append(_at(row, message, name=person.name, ids=", ".join(sorted(ids))))
        who = NameAndId(person.name, min(ids) if len(ids) == 1 else "")
        number = numbers[person] = by_identity.setdefault(identity(who), len(by_identity) + 1)
        known = entrants.setdefault(number, Entrant(who.name, who.id, line=row.line))
        if not known.name:
            entrants[number] = Entrant(who.name, who.id, line=known.line)
        elif who.name and name_key(who.name) != name_key(known.name):
            message = _("The id %(id)s is “%(name)s” here, but “%(other)s” in an earlier row.")
            values = {"id": who.id, "name": who.name, "other": known.name}
            problems.append(Problem(message, values, row.occasion.source, row.line, warning=True))
    return entrants, numbers


def _at(place: GameRow, message: str, *, warning: bool = False, **values: object) -> Problem:
    return Problem(message, values, place.occasion.source, place.line, warning)
