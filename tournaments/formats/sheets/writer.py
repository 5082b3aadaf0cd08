"""Results and players as rows, and any rows as CSV or XLSX."""

import csv
import datetime as dt
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal

import xlsxwriter

from tournaments.formats.decoding import with_line_feeds
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Kind,
    ListedPlayer,
    Result,
    SectionRecord,
    StartingRating,
    Status,
)
from tournaments.formats.sheets.delimited import FORMULA
from tournaments.formats.sheets.headings import (
    EXPORT_FIELDS,
    MEMBER_FIELDS,
    RANK_FIELDS,
    SEATS,
    START_FIELDS,
    player_columns,
)
from tournaments.formats.sheets.periods import period_cells

_XLSX_ROWS = 2**20
_FIRST_XLSX_YEAR = 1901
_TEXT_COLUMNS = {"result", "abandoned", "id", "game_id", *(f"id{seat}" for seat in SEATS)}
"""Where a spreadsheet must not make a date or a number of what is typed, such as 1-0."""


def write_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        value = with_line_feeds(value)
        return f"'{value}" if FORMULA.match(value) else value
    if value is None or isinstance(value, int | float | dt.date):
        return value
    return format(value, "f") if isinstance(value, Decimal) else _csv_cell(str(value))


def write_xlsx(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows as a workbook.

    Rows that one worksheet has no room for go on in the next, under the same headings.
    """
    out = io.BytesIO()
    rows = iter(rows)
    headings = [str(heading or "") for heading in next(rows, ())]
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

        def add_sheet() -> xlsxwriter.worksheet.Worksheet:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(headings):
                sheet.set_column(column, column, 18, text if heading in _TEXT_COLUMNS else None)
                sheet.write_string(0, column, heading, bold)
            return sheet

        sheet, line = add_sheet(), 0
        for row in rows:
            line += 1
            if line == _XLSX_ROWS:
                sheet, line = add_sheet(), 1
            for column, value in enumerate(row):
                if isinstance(value, int | float | Decimal):
                    sheet.write_number(line, column, value)
                elif isinstance(value, dt.date) and value.year >= _FIRST_XLSX_YEAR:
                    style = moment if isinstance(value, dt.datetime) else day
                    sheet.write_datetime(line, column, value, style)
                elif value is not None and value != "":
                    sheet.write_string(line, column, str(value), text)
    return out.getvalue()


def result_rows(
    events: Iterable[Event],
    *,
    with_ids: bool = False,
    with_starts: bool = False,
    with_ranks: bool = False,
) -> Iterator[list[object]]:
    """The results layout, headings first.

    `with_ids` adds the column for single games' ids, `with_starts` those for starting ratings, and
    `with_ranks` those for final ranks.
    """
    yield [
        *EXPORT_FIELDS,
        *["game_id"] * with_ids,
        *START_FIELDS * with_starts,
        *RANK_FIELDS * with_ranks,
    ]
    for event in events:
        # A game that was corrected into a match must not come back as several games of one id.
        id = [event.game_id if event.is_single_game else ""] * with_ids
        # As text, because a spreadsheet cannot tell midnight from no time at all.
        date = f"{event.date} {event.time:%H:%M:%S}" if event.time else event.date
        for section in event.sections:
            occasion = [event.name, date, event.start_date, event.kind.value]
            occasion += [section.name, section.date]
            unwritten = {n: each.start for n, each in section.entrants.items() if each.start}
            for place, game in enumerate(section.games, 1):
                # Only its rounds tell an unnamed match from the next one between the same players.
                round = game.round or ("" if event.name else str(place))
                starts = _start_cells(game, unwritten) if with_starts else []
                ranks = _rank_cells(game, section) if with_ranks else []
                yield [*occasion, round, *_game_cells(game, section), *id, *starts, *ranks]


def _start_cells(game: GameRecord, unwritten: dict[int, StartingRating]) -> list[object]:
    """A starting rating stands beside its player's first game in the section."""
    cells: list[object] = []
    for number in game.seats:
        start = unwritten.pop(number, None)
        cells += [start.rating.normalize(), start.games, start.source] if start else [None] * 3
    return cells + [None] * (len(START_FIELDS) - len(cells))


def _rank_cells(game: GameRecord, section: SectionRecord) -> list[object]:
    """Outdated ranks are left out, since a sheet cannot say that they are."""
    seats = () if section.has_outdated_ranks else game.seats
    return [
        *(section.entrants[number].rank for number in seats),
        *[None] * (len(SEATS) - len(seats)),
    ]


def _game_cells(game: GameRecord, section: SectionRecord) -> list[object]:
    cells: list[object] = []
    for seat, number in enumerate(game.seats):
        entrant = section.entrants[number]
        cells += [entrant.name, entrant.id, game.scores[seat] if game.scores else None]
    cells += [None] * 3 * (len(SEATS) - len(game.seats))
    result = game.result
    if game.status is Status.BYE and game.scores and game.scores[0] <= 1:
        result = result or Result.WIN  # Alone, such a score would be read as the points.
    is_unrated = game.status is Status.UNRATED
    status = Status.PLAYED if is_unrated else game.status
    cells += [result.value if result else None, status.value, " ".join(map(str, game.abandoned))]
    return [*cells, "no" if is_unrated else None]


def player_rows(
    players: Iterable[ListedPlayer],
    details: Collection[str],
    *,
    with_periods: bool = False,
    with_categories: bool = False,
) -> Iterator[list[object]]:
    """A player list, headings first."""
    yield [
        *player_columns(details),
        *MEMBER_FIELDS * with_periods,
        *["categories"] * with_categories,
    ]
    for listed in players:
        person = listed.person
        yield [
            *(person.id, person.name, *map(person.details.get, details)),
            *("|".join(listed.aliases), listed.rating, listed.games, listed.as_of),
            *(listed.reason, person.outside_id, listed.deviation),
            {True: "yes", False: "no", None: ""}[listed.unlisted],
            *period_cells(listed.membership) * with_periods,
            *["|".join(listed.categories)] * with_categories,
        ]


def template_rows() -> Iterator[list[object]]:
    """The results layout with an invented example of each sort of row."""
    names = ["Alma Example", "Boris Sample", "Cleo Specimen"]
    entrants = {number: Entrant(name) for number, name in enumerate(names, 1)}
    games = [
        GameRecord("1", (1, 2), (412, 377)),
        GameRecord("1", (3,), status=Status.BYE),
        GameRecord("2", (3, 1), (390, 390), Result.DRAW),
        GameRecord("3", (2, 3), result=Result.WIN, status=Status.FORFEIT),
    ]
    tournament = Event("Example Open", dt.date(2024, 3, 24), start_date=dt.date(2024, 3, 23))
    tournament.sections.append(SectionRecord("A", entrants=entrants, games=games))
    match = Event("", dt.date(2024, 3, 27), dt.time(19, 30), kind=Kind.MATCH)
    match.sections.append(
        SectionRecord(entrants=entrants, games=[GameRecord("1", (2, 1), (455, 301))])
    )
    return result_rows([tournament, match])
