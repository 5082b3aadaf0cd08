"""Finds the tables in a text or a workbook, and reads them as one tournament."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tournaments.formats import limits
from tournaments.formats.bounds import too_many_rows
from tournaments.formats.crosstables import grids, pairing_lists, rounds, title_rows
from tournaments.formats.crosstables.cells import SWISS_PERFECT
from tournaments.formats.crosstables.grids import GRID
from tournaments.formats.crosstables.pairing_lists import PAIRING_LIST
from tournaments.formats.crosstables.places import place_in
from tournaments.formats.crosstables.players import Crosstable
from tournaments.formats.crosstables.splitting import Splitter, splitters, whole_rows
from tournaments.formats.crosstables.table import LOOK_AHEAD, Row, Table
from tournaments.formats.decoding import Text
from tournaments.formats.opening import Opened
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import SectionRecord
from tournaments.formats.sheets.headings import RESULTS
from tournaments.formats.sheets.tables import HEADING_ROWS, Cells, Worksheet, hidden_warning
from tournaments.formats.titles import Heading, add_event

_TOP_CHARACTERS = 100_000
_TOP_ROWS = 300
"""A table begins within these. A whole web page has a menu above it."""
_MOST_TITLES = 12
"""Between two tables."""


def recognises(opened: Opened) -> bool:
    """A workbook that also has a sheet with a game per row is read by that sheet."""
    if isinstance(opened, Text):
        return _splitter(opened.text) is not None
    tops = [_top(each.rows) for each in opened.worksheets if not each.is_hidden]
    found = list(map(_begins_table, tops))
    others = [top for top, is_table in zip(tops, found, strict=True) if not is_table]
    return any(found) and not any(map(_has_game_headings, others))


def read(opened: Opened, options: Options) -> Reading:
    reading = Reading("Crosstable")
    tables: list[tuple[str, Table]] = []
    for sheet in _worksheets(opened, reading.problems):
        found = list(_tables(sheet.source, list(_filled(sheet.rows))))
        tables += [(sheet.title if len(found) == 1 else "", table) for table in found]
        if not found and not isinstance(opened, Text):
            message = _("This worksheet was not read, because it has no crosstable.")
            reading.problems.append(Problem(message, source=sheet.source, warning=True))
    if not tables:
        if not reading.errors:
            message = _("There is no crosstable in this file.")
            reading.problems.append(Problem(message, {}, opened.name))
        return reading
    reading.format = tables[0][1].style
    sections = _sections(tables, options, reading.problems)
    add_event(reading, _heading(sections), [section for section, _table in sections], options)
    return reading


def _filled(rows: Iterable[Cells]) -> Iterator[Row]:
    """The rows with something in them but a rule of dashes."""
    for line, cells in enumerate(rows, 1):
        if (text := "".join(cells)) and (len(text) < 8 or text.strip("-=:+_ ")):
            yield Row(line, cells)


def _top(rows: Iterable[Cells]) -> list[Row]:
    return list(islice(_filled(row[: limits.COLUMNS] for row in rows), _TOP_ROWS))


def _splitter(text: str) -> Splitter | None:
    top = text[:_TOP_CHARACTERS]
    for split in splitters(top):
        if _begins_table(_top(map(split, whole_rows(top.split("\n"))))):
            return split
    return None


def _begins_table(top: Sequence[Row]) -> bool:
    """Whether these rows begin a table, and not a sheet with a game per row."""
    for index in range(len(top)):
        table = _table_at("", top, index)
        if table and table.style in (PAIRING_LIST, SWISS_PERFECT):
            return True
        if index < HEADING_ROWS and _has_game_headings([top[index]]):
            return False
        if table:
            return True
    return False


def _has_game_headings(top: Sequence[Row]) -> bool:
    rows = [row for row in top[:HEADING_ROWS] if len(row.cells) > 1]
    return any(not RESULTS.missing(RESULTS.understand(row.cells)) for row in rows)


def _worksheets(opened: Opened, problems: list[Problem]) -> Iterator[Worksheet]:
    """Hidden rows are read, since their opponents' rows have the same games."""
    if isinstance(opened, Text):
        lines = opened.text.split("\n", limits.CROSSTABLE_ROWS)
        if len(lines) > limits.CROSSTABLE_ROWS and lines.pop().strip():
            problems.append(too_many_rows(opened.name, limits.CROSSTABLE_ROWS))
        elif split := _splitter(opened.text):
            rows = [split(line)[: limits.COLUMNS] for line in whole_rows(lines)]
            yield Worksheet(opened.name, "", rows)
        return
    for sheet in opened.worksheets:
        if sheet.is_hidden:
            problems += filter(None, [hidden_warning(sheet)])
        elif any(map(any, sheet.rows[limits.CROSSTABLE_ROWS :])):
            problems.append(too_many_rows(sheet.source, limits.CROSSTABLE_ROWS))
        else:
            yield sheet


def _above(rows: Sequence[Row], index: int) -> Sequence[Row]:
    return rows[max(index - _MOST_TITLES, 0) : index]


def _table_at(source: str, rows: Sequence[Row], index: int) -> Table | None:
    headings = rows[index]
    if len(headings.filled) < 2:
        return None
    above, below = _above(rows, index), rows[index + 1 : index + 1 + LOOK_AHEAD]
    return (
        pairing_lists.table_under(source, above, headings, below)
        or rounds.table_under(source, headings, below)
        or grids.table_under(source, headings, below)
    )


def _tables(source: str, rows: list[Row]) -> Iterator[Table]:
    """A worksheet's tables. Headings that are repeated on a new page go on with the same one."""
    table: Table | None = None
    for index, row in enumerate(rows):
        found = None if table and _is_within(table, row) else _table_at(source, rows, index)
        if not found or (table and table.style == found.style == PAIRING_LIST):
            if table:
                table.body.append(row)
            continue
        if table and _goes_on(table, found, rows[index + 1]):
            continue
        if table:
            found.titles = _trailing_text(table.body)
            yield table
        else:
            found.titles = rows[:index]
        table = found
        title = pairing_lists.title_among(_above(rows, index))
        if title and table.style == PAIRING_LIST:
            table.titles = [each for each in table.titles if each.line < title.line]
            table.body = [title, row]
    if table:
        yield table


def _is_within(table: Table, row: Row) -> bool:
    """Whether the next row is plainly the table's own, and so heads no other."""
    if table.style == PAIRING_LIST:
        return row.cells == table.headings.cells or pairing_lists.has_result(row)
    return table.style == GRID and len(table.body) < min(len(table.spans), LOOK_AHEAD)


def _goes_on(table: Table, found: Table, first: Row) -> bool:
    is_same = found.headings.cells == table.headings.cells
    return is_same and table.style != GRID and place_in(first.filled[0]) != 1


def _trailing_text(body: Sequence[Row]) -> list[Row]:
    return [row for row in body[-_MOST_TITLES:] if len(row.filled) <= 2 and not row.cell(2)]


def _sections(
    tables: Sequence[tuple[str, Table]], options: Options, problems: list[Problem]
) -> list[tuple[SectionRecord, Table]]:
    """A section for each table, but for one that shows an earlier table's games in another way."""
    sections, seen = [], []
    for title, table in tables[: limits.SECTIONS + 1]:
        own: list[Problem] = []
        if table.style == PAIRING_LIST:
            section = pairing_lists.read(table, options, own)
        else:
            players = Crosstable(table.source, own, options.usernames)
            read_games = grids.read if table.style == GRID else rounds.read
            section = players.section(read_games(table, players))
            section.is_grid = table.style == GRID
        if (games := _played(section, options)) and games in seen:
            message = _("This table has the same games as an earlier one, and was not read.")
            problems.append(table.problem(message, warning=True))
            continue
        seen.append(games)
        problems += own
        section.name = title
        sections.append((section, table))
    for number, (section, table) in enumerate(sections, 1):
        if len(sections) == 1:
            section.name = ""
        elif not section.name:
            name, table.titles = title_rows.section_title(table.titles)
            section.name = name or str(number)
    return sections


def _played(section: SectionRecord, options: Options) -> Counter[frozenset[tuple[str, int]]]:
    keys = {number: options.key_of(each.name) for number, each in section.entrants.items()}
    games: Counter[frozenset[tuple[str, int]]] = Counter()
    for game in section.games:
        if game.status.is_played:
            names = [keys[seat] for seat in game.seats]
            games[frozenset(zip(names, game.scores or game.points, strict=True))] += 1
    return games


def _heading(sections: Sequence[tuple[SectionRecord, Table]]) -> Heading:
    section, table = sections[0]
    if table.style == SWISS_PERFECT:
        return Heading(table.source)
    first, last = title_rows.event_days(table.titles)
    if table.style == PAIRING_LIST and not last.text:
        first, last = pairing_lists.days(table, section)
    # Each worksheet has its own titles, and they may name different things.
    leading = {each.source: each for _section, each in reversed(sections)}
    names = {title_rows.event_name(each.titles) for each in leading.values()} - {""}
    return Heading(table.source, 0, names.pop() if len(names) == 1 else "", first, last)
