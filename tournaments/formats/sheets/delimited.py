"""Text with commas, semicolons, tabs or bars between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from federation.names.folding import tidy
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.progress import Progress
from tournaments.formats.sheets.headings import Layout
from tournaments.formats.sheets.tables import HEADING_ROWS, Cells, Worksheet

FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""Text that gets an apostrophe in front, so that no spreadsheet takes it for a formula."""

_DELIMITERS = ",;\t|"
_SAMPLE = 2**16
_LINE = re.compile(r".*\n|.+")


def read(source_name: str, text: str, layout: Layout, progress: Progress) -> tuple[str, Worksheet]:
    """The name of the format, and the cells."""
    delimiter = _delimiter(text[:_SAMPLE], layout)
    rows: list[Cells] = []
    clean, has_quotes = cache(_clean), '"' in text
    unclosed = Unreadable(_("A quotation mark in this row is never closed."))
    try:
        # The blank line added here comes out as a row unless an open quotation swallows it.
        for row in progress.over(_split(text + "\n\n", delimiter), text.count("\n")):
            if len(row) > limits.COLUMNS:
                if any(row[limits.COLUMNS :]):
                    raise Unreadable(
                        _("There are more than %(limit)s columns."), limit=limits.COLUMNS
                    )
                del row[limits.COLUMNS :]
            if has_quotes and "\n" in "".join(row) and _swallows_rows(row, delimiter):
                raise unclosed
            rows.append(tuple(map(clean, row)))
    except csv.Error:
        too_long = Unreadable(_("A cell is too long. Is a quotation mark left open in this row?"))
        raise BrokenFile(too_long.at(source_name, len(rows) + 1)) from None
    except Unreadable as error:
        raise BrokenFile(error.at(source_name, len(rows) + 1)) from None
    if rows[-1]:
        raise BrokenFile(unclosed.at(source_name, len(rows)))
    return "TSV" if delimiter == "\t" else "CSV", Worksheet(source_name, "", rows)


def read_top(source_name: str, text: str, layout: Layout) -> Worksheet:
    """The first rows with something in them, whatever is wrong with them or with the rest."""
    rows = _top(text[:_SAMPLE], _delimiter(text[:_SAMPLE], layout))
    return Worksheet(source_name, "", [tuple(map(_clean, row[: limits.COLUMNS])) for row in rows])


def _delimiter(sample: str, layout: Layout) -> str:
    absent = [each for each in _DELIMITERS if each not in sample]
    tried = [each for each in _DELIMITERS if each not in absent[1:]]  # Those all fit alike.
    return max(tried, key=lambda delimiter: _fit(sample, delimiter, layout))


def _top(sample: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, _split(sample, delimiter)), HEADING_ROWS))
    return rows


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = map(re.Match.group, _LINE.finditer(text))  # `StringIO` takes four bytes a letter.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _fit(sample: str, delimiter: str, layout: Layout) -> tuple[int, int]:
    """How well a delimiter fits: the most headings it brings out, and the rows of their width."""
    rows = _top(sample, delimiter)
    widths = Counter(map(len, rows))
    known = [(sum(map(bool, layout.understand(row[: limits.COLUMNS]))), len(row)) for row in rows]
    return max(
        ((count, widths[width]) for count, width in known if count or width > 1), default=(0, 0)
    )


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines holds what look like rows of their own."""
    least = max(2, len(row) - 1)
    return any(line.count(delimiter) >= least for cell in row for line in cell.split("\n")[1:])


def _clean(cell: str) -> str:
    return tidy(cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell)
