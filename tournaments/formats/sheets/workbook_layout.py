"""What calamine does not tell of a workbook: its hidden rows, and the merged cells of an ODS."""

import io
import posixpath
import sys
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

import xlrd  # type: ignore[import-untyped]

_Attributes = dict[str, str]


@dataclass
class SheetLayout:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)
    """The first and the last cell of each range, as row and column."""


def read_layouts(format: str, content: bytes) -> dict[str, SheetLayout]:
    """Each worksheet's layout, by its title."""
    layouts: dict[str, SheetLayout] = defaultdict(SheetLayout)
    {"XLSX": _read_xlsx, "XLS": _read_xls, "ODS": _read_ods}[format](content, layouts)
    return layouts


def _read_xls(content: bytes, layouts: dict[str, SheetLayout]) -> None:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=sys.stderr
    )
    for sheet in book.sheets():
        rows = sheet.rowinfo_map.items()
        layouts[sheet.name].hidden_rows = [range(n, n + 1) for n, row in rows if row.hidden]


def _read_xlsx(content: bytes, layouts: dict[str, SheetLayout]) -> None:
    book = zipfile.ZipFile(io.BytesIO(content))
    links = _elements(_part(book, "xl/_rels/workbook.xml.rels"), "Relationship")
    paths = {link["Id"]: posixpath.join("/xl", link["Target"]) for link in links}
    for sheet in _elements(_part(book, "xl/workbook.xml"), "sheet"):
        if sheet["id"] not in paths or b"hidden" not in (xml := _part(book, paths[sheet["id"]])):
            continue
        number = 0
        for row in _elements(xml, "row"):
            number = int(row.get("r", number + 1))
            if row.get("hidden") in ("1", "true"):
                layouts[sheet["name"]].hidden_rows.append(range(number - 1, number))


def _read_ods(content: bytes, layouts: dict[str, SheetLayout]) -> None:
    layout, rows, column = SheetLayout(), range(0), 0

    def note(tag: str, attributes: _Attributes) -> None:
        nonlocal layout, rows, column
        if tag == "table":
            layout, rows = layouts[attributes.get("name", "")], range(0)
        elif tag == "table-row":
            repeated = int(attributes.get("number-rows-repeated", 1))
            rows, column = range(rows.stop, rows.stop + repeated), 0
            if attributes.get("visibility") in ("collapse", "filter"):
                layout.hidden_rows.append(rows)
        else:
            if (height := int(attributes.get("number-rows-spanned", 1))) > 1:
                layout.merged.append(((rows.start, column), (rows.start + height - 1, column)))
            column += int(attributes.get("number-columns-repeated", 1))

    tags = {"table", "table-row", "table-cell", "covered-table-cell"}
    _scan(_part(zipfile.ZipFile(io.BytesIO(content)), "content.xml"), tags, note)


def _part(book: zipfile.ZipFile, path: str) -> bytes:
    members = {name.casefold().replace("\\", "/"): name for name in book.namelist()}
    return book.read(members[posixpath.normpath(path).lstrip("/").casefold()])


def _elements(xml: bytes, tag: str) -> list[_Attributes]:
    found: list[_Attributes] = []
    _scan(xml, {tag}, lambda _tag, attributes: found.append(attributes))
    return found


def _scan(xml: bytes, tags: set[str], note: Callable[[str, _Attributes], None]) -> None:
    """Call `note` for each of these tags, without prefixes. No tree is built."""

    def start(name: str, attributes: _Attributes) -> None:
        if (tag := name.rpartition(":")[2]) in tags:
            note(tag, {key.rpartition(":")[2]: value for key, value in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
