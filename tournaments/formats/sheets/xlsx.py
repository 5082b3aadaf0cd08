"""Any rows as an XLSX workbook."""

import datetime as dt
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice, zip_longest
from types import NoneType
from typing import Any

from rustpy_xlsxwriter import Format, write_worksheets

from tournaments.formats.sheets.headings import SEATS

_XLSX_ROWS = 2**20
_LONGEST_TEXT = 2**15 - 1
_FIRST_XLSX_YEAR = 1901
_AS_IT_IS = {int, float, NoneType}
_TEXT_COLUMNS = {"result", "abandoned", "id", "game_id", *(f"id{seat}" for seat in SEATS)}
"""Where a spreadsheet must not make a date or a number of what is typed, such as 1-0."""


class _Heading(str):
    """It equals only itself. The library takes a row as a dict, and headings can be alike."""

    __eq__, __hash__ = object.__eq__, object.__hash__


def write_xlsx(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows as a workbook. The first has the headings.

    Rows that one worksheet has no room for go on in the next, under the same headings.
    """
    headings, columns, formats = [], [], []
    for heading, *values in zip_longest(*rows):
        # The library writes no headings without a row.
        cells, format = _column(str(heading), values or [None])
        headings.append(_Heading(heading or ""))
        columns.append(cells)
        formats.append(format)
    room = _XLSX_ROWS - 1
    sheets: list[Any] = []
    for start in range(0, len(columns[0]), room):
        part = zip(*(islice(column, start, start + room) for column in columns), strict=True)
        records = (dict(zip(headings, row, strict=True)) for row in part)
        sheets.append((f"Sheet{len(sheets) + 1}", records))
    out = io.BytesIO()
    write_worksheets(  # What is "general" holds for every worksheet.
        sheets,
        out,
        freeze_panes={"general": {"row": 1}},
        header_format={"general": Format().set_bold()},
        column_width={"general": 18},
        column_formats={"general": formats},
    )
    return out.getvalue()


def _column(heading: str, values: Sequence[object]) -> tuple[Sequence[object], Format]:
    """A column's cells, and the one format that they all get."""
    cells = list(map(_cell, values))
    kinds = set(map(type, cells)) - {NoneType}
    if kinds - {str} == {dt.date}:
        return cells, Format().set_num_format("yyyy-mm-dd")
    if dt.date in kinds:  # With a day's format, the numbers would be read as days too.
        cells = [str(cell) if type(cell) is dt.date else cell for cell in cells]
    is_text = kinds == {str} or heading in _TEXT_COLUMNS
    return cells, Format().set_num_format("@") if is_text else Format()


def _cell(value: Any) -> object:
    """A number, a day that a spreadsheet has, nothing, or else text."""
    kind = type(value)
    if kind in _AS_IT_IS or (kind is dt.date and value.year >= _FIRST_XLSX_YEAR):
        return value
    return float(value) if kind is Decimal else str(value)[:_LONGEST_TEXT] or None
