"""The columns of a results sheet that give a seat's player a starting rating or a final rank."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from tournaments.formats import limits
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import StartingRating
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.headings import RANK_FIELDS, SEATS, START_PARTS
from tournaments.formats.sheets.people import SheetPlayer, read_people
from tournaments.formats.sheets.players import rating_and_games, starting_rating
from tournaments.formats.sheets.tables import BLANK, SheetTable

T = TypeVar("T")

_RANK = re.compile(r"[=T]?([0-9]{1,6})(?:[.,]0*|=|st|nd|rd|th)?", re.IGNORECASE)


def with_starts_and_ranks(
    table: SheetTable,
    rows: list[GameRow],
    options: Options,
    problems: list[Problem],
    *,
    is_log: bool,
) -> list[GameRow]:
    """A table's rows, in which each player has the starting rating and the rank beside them."""
    starts = _read(table, START_PARTS, _start, options, problems)
    ranks = {} if is_log else _read(table, ["final_rank"], _rank, options, problems)
    if is_log and any(any(table.column(field)) for field in RANK_FIELDS):
        message = _("A league or separate games have no final ranks, so those were not read.")
        problems.append(Problem(message, {}, table.source, warning=True))
    if not starts and not ranks:
        return rows

    def take(line: int, person: SheetPlayer) -> SheetPlayer:
        start, rank = starts.pop((line, person), None), ranks.pop((line, person), None)
        return person._replace(start=start, rank=rank) if start or rank else person

    rows = [row._replace(people=tuple(take(row.line, each) for each in row.people)) for row in rows]
    for left, message in (
        (starts, _("A starting rating in this row was not read, as no game of its player was.")),
        (ranks, _("A rank in this row was not read, as no game of its player was.")),
    ):
        problems += [Problem(message, {}, table.source, line, warning=True) for line, _who in left]
    return rows


def _read(
    table: SheetTable,
    parts: Sequence[str],
    read_cells: Callable[..., T | None],
    options: Options,
    problems: list[Problem],
) -> dict[tuple[int, SheetPlayer], T]:
    """What these columns of each seat say, by line and player, where the first is filled in."""
    found = {}
    for seat in SEATS:
        fields = [f"{part}{seat}" for part in parts]
        if not any(table.column(fields[0])):
            continue
        seated = read_people(table, SEATS, options)
        for line, people, cells in zip(table.lines, seated, table.rows(*fields), strict=True):
            try:
                if cells[0] not in BLANK and (value := read_cells(*cells)):
                    found[line, people[seat - 1]] = value
            except Unreadable as error:
                problems.append(error.at(table.source, line))
    return found


def _start(rating: str, games: str, source: str) -> StartingRating | None:
    return starting_rating(*rating_and_games(rating, games), "" if source in BLANK else source)


def _rank(text: str) -> int:
    if not (found := _RANK.fullmatch(text)) or not 1 <= int(found[1]) <= limits.ENTRANTS:
        raise Unreadable(_("“%(text)s” is not a rank. Write a whole number from 1."), text=text)
    return int(found[1])
