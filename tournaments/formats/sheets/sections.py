"""One event's rows as sections with numbered entrants."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeVar

from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Entrant, GameRecord, SectionRecord, Status, is_numbered
from tournaments.formats.sheets.game_rows import GameRow, Occasion
from tournaments.formats.sheets.people import SheetPlayer, identity
from tournaments.formats.sheets.roster import number_entrants

T = TypeVar("T")

_TIME = attrgetter("occasion.time")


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
        problems.append(groups[""][0].problem(message, warning=True))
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
    if name or len(set[SheetPlayer]().union(*fields)) < sum(map(len, fields)):
        message = _("The worksheets %(titles)s were read as one section.")
        yield name, rows
    else:
        message = _("The worksheets %(titles)s were read as a section each.")
        yield from sheets.items()
    problems.append(rows[0].problem(message, warning=True, titles=", ".join(sheets)))


def _in_order_of_play(rows: list[GameRow], problems: list[Problem]) -> list[GameRow]:
    """The rows by their times, where those are all that orders the games of a single day."""
    if is_numbered(rows[0].round):
        return rows
    timed = [row for row in rows if row.occasion.time]
    early = [later for earlier, later in pairwise(timed) if _TIME(later) < _TIME(earlier)]
    if not early:
        return rows
    first, untimed = rows[0].occasion, [row for row in rows if not row.occasion.time]
    if (
        first.start_date not in (None, first.day)
        or any(row.round for row in rows)
        or any(row.status is Status.PLAYED for row in untimed)
    ):
        message = _("The times go back here, but the games are rated in the order of the rows.")
    else:
        message = _("The times go back here, and the games are rated in the order of their times.")
        rows = sorted(timed, key=_TIME) + untimed
    problems.append(early[0].problem(message, warning=True))
    return rows


def _section(name: str, rows: list[GameRow], problems: list[Problem]) -> SectionRecord:
    date_differs = _("This row gives the section date %(here)s, but row %(row)s gives %(there)s.")
    rows = _in_order_of_play(rows, problems)
    entrants, games = seated(rows, problems)
    if 0 < len(bare := [row for row in rows if not row.round]) < len(rows):
        message = _("This row has no round, although others in its section have one.")
        problems.append(bare[0].problem(message, warning=True))
    return SectionRecord(
        name=name,
        date=agreed(rows, lambda occasion: occasion.section_date, date_differs, problems),
        entrants=entrants,
        games=games,
        source=source_of(rows),
    )


def seated(
    rows: Sequence[GameRow], problems: list[Problem]
) -> tuple[dict[int, Entrant], list[GameRecord]]:
    """The entrants by start number, and each row's game."""
    entrants, numbers = number_entrants(rows, problems)
    games, number_of = [], numbers.__getitem__
    new = tuple.__new__  # Half the cost of `GameRecord(…)`.
    for line, _occasion, round, people, scores, result, status, gave_up, _game_id in rows:
        seats = _shared(*map(number_of, people))
        games.append(new(GameRecord, (round, seats, scores, result, status, gave_up, line)))
    return entrants, games


@lru_cache(maxsize=2**14)
def _shared(*seats: int) -> tuple[int, ...]:
    """One tuple for all the games with these start numbers, which saves a history much memory."""
    return seats


def source_of(rows: Iterable[GameRow]) -> str:
    return ", ".join(dict.fromkeys(row.occasion.source for row in rows))
