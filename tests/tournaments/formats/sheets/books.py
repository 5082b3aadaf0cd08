"""Workbooks for the readers' tests."""

import io
import zipfile
from pathlib import Path

from rustpy_xlsxwriter import write_worksheets

from tournaments.formats.sheets.xlsx import _Heading


def workbook(**worksheets):
    """Each worksheet's rows. The cells of the first are written as text."""
    sheets = []
    for title, rows in worksheets.items():
        width = max(map(len, rows), default=0)
        padded = [[*row, *[None] * (width - len(row))] for row in [*rows, []]]
        keys = [
            _Heading(f"{cell:g}" if isinstance(cell, float) else cell or "") for cell in padded[0]
        ]
        sheets.append((title, [dict(zip(keys, row, strict=True)) for row in padded[1:]]))
    out = io.BytesIO()
    write_worksheets(sheets, out, dedupe_strings={"general": True})  # As spreadsheets save text.
    return out.getvalue()


def edited(content, old, new):
    """The workbook with a piece of its first worksheet's XML replaced."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(out, "w") as copy:
        for name in book.namelist():
            text = book.read(name).decode()
            if name == "xl/worksheets/sheet1.xml":
                assert old in text
                text = text.replace(old, new)
            copy.writestr(name, text)
    return out.getvalue()


FIXTURES = Path(__file__).parent / "workbooks"
