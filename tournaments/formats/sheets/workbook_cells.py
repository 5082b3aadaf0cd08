"""The process that `workbooks` starts: a workbook in, and its cells out as JSON."""

import datetime as dt
import io
import json
import sys
from collections.abc import Iterator

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tournaments.formats import limits
from tournaments.formats.sheets.workbook_layout import read_layouts

if sys.platform == "linux":
    import resource

TOO_LARGE = 77
"""The exit status for a workbook that is past the limits."""

_HALF_SECOND = dt.timedelta(seconds=0.5)


def main(format: str, memory: int) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    sys.stdout.write(json.dumps(list(_worksheets(format, sys.stdin.buffer.read()))))


def _worksheets(
    format: str, content: bytes
) -> Iterator[tuple[str, list[list[str]], bool, list[int]]]:
    """Each worksheet's title, its cells, whether it is hidden, and its hidden rows from 1."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    layouts = read_layouts(format, content)
    rows = cells = 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        layout = layouts[about.name]
        try:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            merged = layout.merged
        if sheet.end is None:
            continue
        height, width = sheet.end[0] + 1, sheet.end[1] + 1
        rows, cells = rows + height, cells + height * width
        if rows > limits.ROWS or width > limits.COLUMNS or cells > limits.CELLS:
            sys.exit(TOO_LARGE)
        texts = _texts(sheet)
        # A round or a date that is merged down the side of several games belongs to them all.
        for (top, left), (bottom, _right) in merged:
            for row in texts[top + 1 : bottom + 1]:
                if left < len(row) and texts[top]:
                    row[left] = texts[top][left]
        hidden: list[int] = []
        for span in layout.hidden_rows:
            hidden += [n + 1 for n in range(height)[span.start : span.stop] if texts[n]]
        yield about.name, texts, about.visible != SheetVisibleEnum.Visible, hidden


def _texts(sheet: CalamineSheet) -> list[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return [list(map(_text, row)) if row.count("") < len(row) else [] for row in rows]


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float():
            return f"{cell:.15g}"  # As many digits as a spreadsheet keeps; 412.0 is "412".
        case dt.datetime():
            return f"{cell + _HALF_SECOND:%Y-%m-%d %H:%M:%S}"
        case dt.time():
            return f"{dt.datetime.combine(dt.date.min, cell) + _HALF_SECOND:%H:%M:%S}"
        case CellError():
            return cell.value
    return str(cell)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
