"""Any rows as an XLSX workbook (ECMA-376).

The XML is written here, since a library that keeps an object for each cell takes several times
as long over a list of 100,000 players.
"""

import datetime as dt
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from html import escape
from itertools import chain, islice
from zipfile import ZIP_DEFLATED, ZipFile

from tournaments.formats.sheets.headings import SEATS

_XLSX_ROWS = 2**20
_LONGEST_TEXT = 32_767
_FIRST_YEAR = 1901
_DAY_ZERO = dt.datetime(1899, 12, 30)
_TEXT_COLUMNS = {"result", "abandoned", "id", "game_id", *(f"id{seat}" for seat in SEATS)}
"""Where a spreadsheet must not make a date or a number of what is typed, such as 1-0."""
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
"""Written as _xHHHH_: what XML cannot hold, and what would be read as the start of such a code."""

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

_PLAIN, _BOLD, _TEXT, _DAY, _MOMENT = range(5)
"""The styles, in the order of `cellXfs`."""
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/>
</numFmts>
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
<fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""
_FROZEN_HEADINGS = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)


def write_xlsx(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows as a workbook.

    Rows that one worksheet has no room for go on in the next, under the same headings.
    """
    out, rows = io.BytesIO(), iter(rows)
    headings = [str(heading or "") for heading in next(rows, ())]
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as book:
        sheets, first = 0, list(islice(rows, 1))
        while first or not sheets:
            sheets += 1
            own = islice(chain(first, rows), _XLSX_ROWS - 1)
            _add(book, f"xl/worksheets/sheet{sheets}.xml", _worksheet(headings, own))
            first = list(islice(rows, 1))
        for name, xml in _other_parts(range(1, sheets + 1)).items():
            _add(book, name, [xml])
    return out.getvalue()


def _add(book: ZipFile, name: str, xml: Iterable[str]) -> None:
    with io.TextIOWrapper(book.open(name, "w"), encoding="utf-8", newline="") as part:
        part.write(_DECLARATION)
        part.writelines(xml)


def _worksheet(headings: list[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    columns = ""
    for n, heading in enumerate(headings, 1):
        style = _TEXT if heading in _TEXT_COLUMNS else _PLAIN
        columns += f'<col min="{n}" max="{n}" width="19" style="{style}" customWidth="1"/>'
    yield f'<worksheet xmlns="{_MAIN}">{_FROZEN_HEADINGS}'
    yield f"<cols>{columns}</cols><sheetData>" if columns else "<sheetData>"
    yield _row("1", headings, lambda heading: _text(str(heading), _BOLD))
    cell = lru_cache(maxsize=2**14, typed=True)(_cell)
    for line, row in enumerate(rows, 2):
        yield _row(str(line), row, cell)
    yield "</sheetData></worksheet>"


def _row(line: str, values: Sequence[object], cell: Callable[[object], str]) -> str:
    placed = zip(_letters(len(values)), map(cell, values), strict=True)
    cells = "".join([f'<c r="{letters}{line}"{rest}</c>' for letters, rest in placed if rest])
    return f'<row r="{line}">{cells}</row>'


@lru_cache
def _letters(count: int) -> list[str]:
    """The names of so many columns: A to Z, then AA."""
    names: list[str] = []
    for index in range(count):
        earlier, last = divmod(index, 26)
        names.append((names[earlier - 1] if earlier else "") + chr(ord("A") + last))
    return names


def _cell(value: object) -> str:
    """What follows a cell's address, or nothing for an empty one."""
    if isinstance(value, int | float | Decimal):
        return f"><v>{value:.16G}</v>"
    if isinstance(value, dt.date) and value.year >= _FIRST_YEAR:
        if isinstance(value, dt.datetime):
            days = (value.replace(tzinfo=None) - _DAY_ZERO) / dt.timedelta(days=1)
            return f' s="{_MOMENT}"><v>{days}</v>'
        return f' s="{_DAY}"><v>{(value - _DAY_ZERO.date()).days}</v>'
    return "" if value is None or value == "" else _text(str(value), _TEXT)


def _text(text: str, style: int) -> str:
    text = _CODED.sub(_code, escape(text[:_LONGEST_TEXT], quote=False))
    opening = "<t>" if text == text.strip() else '<t xml:space="preserve">'
    return f' s="{style}" t="inlineStr"><is>{opening}{text}</t></is>'


def _code(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def _other_parts(sheets: range) -> dict[str, str]:
    """By name, the parts that make a workbook of the worksheets with these numbers."""
    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in sheets] + [("styles", "styles.xml")]
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
        for kind, name in [*parts, ("sheet.main", "workbook.xml")]
    )
    tabs = "".join(f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>' for n in sheets)
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>'
        ),
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
            f"<bookViews><workbookView/></bookViews><sheets>{tabs}</sheets></workbook>"
        ),
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: list[tuple[str, str]]) -> str:
    each = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{name}"/>'
        for number, (kind, name) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'
