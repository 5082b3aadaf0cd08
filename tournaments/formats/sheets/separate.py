"""Which rows of a sheet are games of their own, outside any tournament or longer match."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tournaments.formats.entrants import bye_left_out
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import Kind, Status
from tournaments.formats.sheets.game_rows import GameRow, Occasion
from tournaments.formats.sheets.tables import SheetTable


class Separate(NamedTuple):
    """The rows that are separate games, besides an unnamed match's row with an id."""

    every_row: bool = False
    with_id: bool = False
    without_name: bool = False
    """Those that have a day. A match needs no name, and stays a match."""

    def takes(self, row: GameRow) -> bool:
        occasion = row.occasion
        if self.every_row or occasion.name:
            return self.every_row
        if occasion.kind is Kind.MATCH:
            return bool(row.game_id)
        return bool((self.with_id and row.game_id) or (self.without_name and occasion.day))


def choose_separate(tables: Sequence[SheetTable], options: Options) -> Separate:
    """What a person has chosen, or else what the sheet looks like."""
    if options.separate_games is not None or options.league or options.name:
        return Separate(every_row=bool(options.separate_games) and not options.league)
    has_ids = any(any(table.column("game_id")) for table in tables)
    has_names = any(any(table.column("tournament")) for table in tables)
    cells = (row for table in tables for row in table.rows("date", "time", "kind"))
    has_days = any((date or time) and not kind for date, time, kind in cells)
    return Separate(with_id=has_ids, without_name=has_days and (has_ids or not has_names))


def set_apart(
    rows: Iterable[GameRow], separate: Separate, problems: list[Problem]
) -> Iterator[GameRow]:
    """The rows, with each separate game as the only round of an unnamed match."""
    is_said = separate.every_row
    for row in rows:
        if not separate.takes(row):
            yield row._replace(game_id="") if row.game_id else row
            continue
        at = row.occasion
        if at.kind is Kind.TOURNAMENT and row.status is Status.BYE:
            problems.append(bye_left_out(at.source, row.line))
            continue
        if not is_said and at.kind is Kind.TOURNAMENT and _is_of_a_tournament(row):
            is_said = True
            message = _(
                "This row has a section or a later round, but it is read as a separate game. "
                "If it belongs to a tournament, give the name or say so."
            )
            problems.append(Problem(message, {}, at.source, row.line, True, "no_separate_games"))
        day = at.section_date or at.day
        alone = Occasion(at.source, at.worksheet, "", day, at.time, None, Kind.MATCH, "", None)
        yield GameRow(row.line, alone, "1", *row[3:])


def _is_of_a_tournament(row: GameRow) -> bool:
    return bool(row.occasion.section or row.round not in ("", "1"))
