"""Any rows as an XLSX workbook."""

import datetime as dt
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal

import xlsxwriter

from tournaments.formats.sheets.headings import SEATS

_XLSX_ROWS = 2**20
_FIRST_XLSX_YEAR = 1901
_TEXT_COLUMNS = {"result", "abandoned", "id", "game_id", *(f"id{seat}" for seat in SEATS)}
"""Where a spreadsheet must not make a date or a number of what is typed, such as 1-0."""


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
