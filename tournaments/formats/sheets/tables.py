"""From a worksheet's cells to a table: where the headings are, and which column holds what."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice, repeat
from typing import NamedTuple

from rapidfuzz import fuzz, process

from federation.names.folding import id_key
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Column, Reading
from tournaments.formats.records import titled_round
from tournaments.formats.sheets.headings import CONTINUED_FIELDS, Layout, word_key

HEADING_ROWS = 50
"""How many rows with something in them are searched for the headings."""

BLANK = frozenset(["", "-", "–", "—"])
"""What people put in a cell that has no value."""

_SAMPLES = 3
_TOTALS = {"total", "totals", "spolu", "celkom", "summa", "totalt", "итого", "всего"}
_NEAR_MISS = 85
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+")
_FIGURES = re.compile(r"[0-9½][0-9½ .,:/-]*")
_FAILED_FORMULA = re.compile(
    r"#([A-ZА-ЯÄÖÅÁÍÝČ_/]{3,12}0?[!?]|N/A|Н/Д|###+)|Err:[0-9]{3}"  # "#REF!" in any language
)

Cells = tuple[str, ...]
_Row = tuple[int, Cells]


class Worksheet(NamedTuple):
    source: str
    """What messages call it: the file's name, and its own title if the file has several."""
    title: str
    rows: list[Cells]
    """From row 1, blank ones included, each cell tidied."""
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()


@dataclass(frozen=True)
class SheetTable:
    source: str
    title: str
    lines: list[int]
    cells: dict[str, list[str]]
    """Each field's column."""
    unread: list[list[str]]
    """The columns that hold no field."""
    headings: Cells
    hidden_rows: frozenset[int]
    """These keep only what the rows below them can continue, such as the date and the round."""

    def column(self, field: str) -> list[str]:
        return self.cells.get(field, [])

    def rows(self, *fields: str) -> Iterator[tuple[str, ...]]:
        """These fields of each row, blank where the sheet has no such column."""
        columns = [self.cells.get(field) or repeat("", len(self.lines)) for field in fields]
        return zip(*columns, strict=True)


def read_id(text: str) -> str:
    """An id as it is stored."""
    return id_key(without_decimal(text))


def without_decimal(text: str) -> str:
    """Some programs write every number with a decimal: 78.0 is 78."""
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def find_tables(
    worksheets: Sequence[Worksheet], layout: Layout, chosen: Mapping[int, str], reading: Reading
) -> list[SheetTable]:
    """Every worksheet that has this layout. `reading` gets the columns and the problems.

    The chosen columns are those of the main worksheet, and of any other with the same headings.
    """
    reading.problems += filter(None, map(hidden_warning, worksheets))
    split = (_Sheet(each, layout) for each in worksheets if not each.is_hidden)
    sheets = [sheet for sheet in split if sheet.top]
    if not sheets:
        return []
    understood = [sheet for sheet in sheets if not layout.missing(sheet.fields)]
    main = understood[0] if understood else max(sheets, key=lambda sheet: len(sheet.body))
    for sheet in sheets:
        if sheet.keys == main.keys:
            sheet.choose(chosen)
    reading.columns = main.columns()
    tables = []
    for sheet in sheets:
        if sheet is not main and layout.missing(sheet.fields):
            message = _("This worksheet was not read, because it lacks the usual headings.")
            reading.problems.append(Problem(message, source=sheet.source, warning=True))
        elif errors := list(sheet.heading_errors()):
            reading.problems += errors
        else:
            unread = sheet.unread_columns()
            reading.unread_headings += [sheet.heading(n) or f"#{n + 1}" for n in unread]
            reading.problems += sheet.heading_warnings(unread)
            tables.append(sheet.table(reading.problems))
    reading.unread_headings = list(dict.fromkeys(reading.unread_headings))
    return tables


def headings_in(worksheet: Worksheet, layout: Layout) -> Cells:
    """The row that would be taken for a worksheet's headings, if it had this layout."""
    filled = (row for row in enumerate(worksheet.rows, 1) if any(row[1]))
    return _find_headings(list(islice(filled, HEADING_ROWS)), layout)[1]


def hidden_warning(worksheet: Worksheet) -> Problem | None:
    if worksheet.is_hidden:
        message = _("The worksheet “%(title)s” is hidden, and was not read.")
        return Problem(message, {"title": worksheet.title}, worksheet.source, warning=True)
    if not (lines := sorted(worksheet.hidden_rows)):
        return None
    spans = []
    for _offset, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        first, *rest = (line for _index, line in run)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    message = _(
        "These rows are hidden or filtered out, and were not read: %(rows)s. "
        "To have them read, show them and save the file again."
    )
    return Problem(message, {"rows": ", ".join(spans)}, worksheet.source, lines[0], warning=True)


class _Sheet:
    """A worksheet, split at its headings."""

    def __init__(self, worksheet: Worksheet, layout: Layout) -> None:
        self.source, self.title, self.layout = worksheet.source, worksheet.title, layout
        filled = [row for row in enumerate(worksheet.rows, 1) if any(row[1])]
        self.hidden = [row for row in filled if row[0] in worksheet.hidden_rows]
        filled = [row for row in filled if row[0] not in worksheet.hidden_rows]
        self.top = filled[:HEADING_ROWS]
        self.line, self.headings = _find_headings(self.top, layout)
        self.body = [row for row in filled if row[0] > self.line]
        self.width = max(map(len, worksheet.rows), default=0)
        self.keys = {n: word_key(heading) for n, heading in enumerate(self.headings) if heading}
        self.fields = layout.understand(self.headings) + [""] * (self.width - len(self.headings))
        self.chosen: Mapping[int, str] = {}

    def choose(self, chosen: Mapping[int, str]) -> None:
        self.chosen = chosen
        taken = set(chosen.values())
        self.fields = [
            chosen.get(column, "" if field in taken else field)
            for column, field in enumerate(self.fields)
        ]

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def columns(self) -> list[Column]:
        columns = []
        for column, field in enumerate(self.fields):
            cells = filter(None, _column(self.body[:HEADING_ROWS], column))
            known = field if field in self.layout.fields else ""
            columns.append(Column(self.heading(column), known, tuple(islice(cells, _SAMPLES))))
        while columns and not (columns[-1].header or columns[-1].field or columns[-1].samples):
            columns.pop()
        return columns

    def unread_columns(self) -> list[int]:
        """The columns that have something in them and hold no field."""
        spare = [column for column, field in enumerate(self.fields) if not field]
        return [n for n in spare if any(row[n] for _line, row in self.body if n < len(row))]

    def heading_errors(self) -> Iterator[Problem]:
        if missing := self.layout.missing(self.fields):
            yield self._problem(
                _("No column was recognised as %(fields)s. The headings found are: %(found)s."),
                fields=", ".join(missing),
                found=", ".join(filter(None, self.headings)) or "—",
            )
        for column, field in enumerate(self.fields):
            if field and field not in self.layout.fields:
                if any(_column(self.body, column)):
                    yield self._problem(
                        _(
                            "The column “%(heading)s” does not fit the layout. A game has up to "
                            "four players, each with the whole name in one column."
                        ),
                        heading=self.heading(column),
                    )
            elif field and (first := self.fields.index(field)) != column:
                yield self._problem(
                    _("The columns “%(one)s” and “%(other)s” both hold %(field)s. Keep one."),
                    one=self.heading(first),
                    other=self.heading(column),
                    field=field,
                )

    def heading_warnings(self, unread: Sequence[int]) -> Iterator[Problem]:
        """Warn of whatever is left unread although it may matter."""
        for line, row in self.top:
            if line < self.line and _filled(row) > 3 and _has_figures(row):
                message = _("This row stands above the headings, and was not read.")
                yield Problem(message, {}, self.source, line, warning=True)
        if self.headings and not any(self.layout.understand(self.headings)):
            message = _("This row was taken for the headings, and was not read.")
            yield Problem(message, {}, self.source, self.line, warning=True)
        absent = [field for field in self.layout.fields if field not in self.fields]
        for column in unread:
            if column in self.chosen:
                continue
            heading = self.heading(column)
            near = process.extractOne(
                heading, absent, scorer=fuzz.ratio, processor=word_key, score_cutoff=_NEAR_MISS
            )
            if near:
                yield self._problem(
                    _("The column “%(heading)s” was not read. Is it meant to be %(field)s?"),
                    warning=True,
                    heading=heading,
                    field=near[0],
                )
            elif self.layout.matters(heading, _column(self.body[:HEADING_ROWS], column)):
                yield self._problem(
                    _("The column “%(heading)s” was not read, although it looks as if it matters."),
                    warning=True,
                    heading=heading,
                )

    def table(self, problems: list[Problem]) -> SheetTable:
        """The rows that can be trusted to stand under their headings."""
        titles = self._round_titles()
        rows = [row for row in self.body if row[0] not in titles and self._is_data(row, problems)]
        if rows and word_key(next(filter(None, rows[-1][1]))) in _TOTALS:
            message = _("This row looks like a row of totals. Delete it.")
            problems.append(Problem(message, {}, self.source, rows.pop()[0]))
        if hidden := [row for row in self.hidden if row[0] > self.line and row[0] not in titles]:
            rows = sorted(rows + [(line, self._continued_cells(row)) for line, row in hidden])
        read = {field: n for n, field in enumerate(self.fields) if field in self.layout.fields}
        cells = {field: _column(rows, column) for field, column in read.items()}
        if failed := _failed_formulas(cells):
            message = _("A cell shows the spreadsheet error %(text)s instead of a value.")
            problems += [
                Problem(message, {"text": text}, self.source, rows[index][0])
                for index, text in failed.items()
            ]
            rows = [row for index, row in enumerate(rows) if index not in failed]
            cells = {field: _column(rows, column) for field, column in read.items()}
        unread = [
            _column(rows, column)
            for column, heading in enumerate(self.headings)
            if heading and not self.fields[column]
        ]
        lines = [line for line, _row in rows]
        if titles:
            starts, rounds = list(titles), ["", *titles.values()]
            cells["round"] = [rounds[bisect(starts, line)] for line in lines]
        hidden_rows = frozenset(line for line, _row in hidden)
        return SheetTable(self.source, self.title, lines, cells, unread, self.headings, hidden_rows)

    def _continued_cells(self, row: Cells) -> Cells:
        cells = zip(self.fields, row, strict=False)
        return tuple(cell if field in CONTINUED_FIELDS else "" for field, cell in cells)

    def _round_titles(self) -> dict[int, str]:
        """Where there is no column for it, the round that each row such as "Round 2" opens."""
        if "round" not in self.layout.fields or "round" in self.fields:
            return {}
        alone = (row for row in chain(self.top, self.body, self.hidden) if _filled(row[1]) == 1)
        titles = {
            line: round for line, row in sorted(alone) if (round := titled_round("".join(row)))
        }
        return titles if len(titles) > 1 else {}  # A single one may name a leg of a series.

    def _is_data(self, numbered: _Row, problems: list[Problem]) -> bool:
        line, row = numbered
        width = len(self.headings)
        if not width:
            return True
        if len(row) > width and any(
            cell and column not in self.chosen for column, cell in enumerate(row[width:], width)
        ):
            message = _(
                "This row has more cells than there are headings. "
                "Put quotation marks around text that has a comma in it."
            )
            problems.append(Problem(message, {}, self.source, line))
            return False
        return row != self.headings  # Sheets that were pasted together repeat their headings.

    def _problem(self, message: str, *, warning: bool = False, **values: object) -> Problem:
        return Problem(message, values, self.source, self.line, warning, option="columns")


def _find_headings(top: list[_Row], layout: Layout) -> _Row:
    """The row of headings and its number. Without one, no cells and the row before the data."""
    if not top:
        return 0, ()
    known, complete = [], []
    for numbered in top:
        fields = layout.understand(numbered[1])
        known.append(_filled(fields))
        if not layout.missing(fields):
            if known[-1] > 1:
                return numbered
            complete.append(numbered)
    if complete:
        return complete[0]
    if max(known) > 1 and not _has_figures((best := top[known.index(max(known))])[1]):
        return best
    wide = min(3, max(_filled(row) for _line, row in top))
    line, row = next(numbered for numbered in top if _filled(numbered[1]) >= wide)
    return (line - 1, ()) if _has_figures(row) else (line, row)


def _filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def _has_figures(row: Sequence[str]) -> bool:
    return any(map(_FIGURES.fullmatch, row))


def _column(rows: Sequence[_Row], column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for _line, row in rows]


def _failed_formulas(cells: Mapping[str, list[str]]) -> dict[int, str]:
    """The error that a row shows, by the row's index."""
    failed: dict[int, str] = {}
    for column in cells.values():
        if texts := set(filter(_FAILED_FORMULA.fullmatch, set(column))):
            failed |= {index: text for index, text in enumerate(column) if text in texts}
    return failed
