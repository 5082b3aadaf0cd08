"""The columns of a results sheet that give a seat's player their final rank."""

import re

from tournaments.formats import limits
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.headings import RANK_FIELDS, SEATS
from tournaments.formats.sheets.people import SheetPlayer, read_people
from tournaments.formats.sheets.tables import BLANK, SheetTable

_RANK = re.compile(r"[=T]?([0-9]{1,6})(?:[.,]0*|=|st|nd|rd|th)?", re.IGNORECASE)


def with_final_ranks(
    table: SheetTable,
    rows: list[GameRow],
    options: Options,
    problems: list[Problem],
    *,
    is_log: bool,
) -> list[GameRow]:
    """A table's rows, in which each player has the rank that stands beside them."""
    if not any(any(table.column(field)) for field in RANK_FIELDS):
        return rows
    if is_log:
        message = _("A league or separate games have no final ranks, so those were not read.")
        problems.append(Problem(message, {}, table.source, 0, warning=True))
        return rows
    unused: dict[tuple[int, SheetPlayer], int] = {}
    seated = read_people(table, SEATS, options)
    for line, people, cells in zip(table.lines, seated, table.rows(*RANK_FIELDS), strict=True):
        for person, text in zip(people, cells, strict=True):
            if (found := _RANK.fullmatch(text)) and 1 <= int(found[1]) <= limits.ENTRANTS:
                unused[line, person] = int(found[1])
            elif text not in BLANK:
                message = _("“%(text)s” is not a rank. Write a whole number from 1.")
                problems.append(Problem(message, {"text": text}, table.source, line))
    filled = []
    for row in rows:
        ranks = [unused.pop((row.line, each._replace(start=None)), None) for each in row.people]
        people = tuple(each._replace(rank=n) for each, n in zip(row.people, ranks, strict=True))
        filled.append(row._replace(people=people))
    message = _("A rank in this row was not read, as no game of its player was.")
    problems += [Problem(message, {}, table.source, line, warning=True) for line, _who in unused]
    return filled
