"""The ways to cut a text into cells. A stray quotation mark in a page's text spoils one line."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from federation.names.folding import tidy
from tournaments.formats.sheets.tables import Cells

Splitter = Callable[[str], Cells]

_DELIMITERS = "\t;|,"
_LINED_UP = re.compile(
    r"^ *+(?:No|Nr|Rk|Rank|Pos|#)\.? *+(?:Name|Player)\b.*+", re.IGNORECASE | re.MULTILINE
)
_OPENS_CELL = re.compile(r'(?:^|[\t;|,])"[^"]*+$')
_CLOSES_CELL = re.compile(r'[^"]*+"(?:[\t;|,]|$)')
_MOST_LINES = 40
"""Of one row: a grid's headings can have a line break in each name."""
_HEADING = re.compile(r"(?:Intl|Loc) Id|\S+", re.IGNORECASE)
_LEADS_WITH_NUMBER = re.compile(r"\s*[0-9]{1,6}\.?\s|.*[0-9]:[WDL+=-]", re.IGNORECASE)


def splitters(top: str) -> Iterator[Splitter]:
    """Those that are worth trying on a text that begins like this."""
    for delimiter in _DELIMITERS:
        if delimiter in top:
            yield partial(_split, delimiter)
    if header := _LINED_UP.search(top.replace("\xa0", " ")):
        starts = [heading.start() for heading in _HEADING.finditer(header[0])]
        yield partial(_cut, tidy(header[0]), starts)


def whole_rows(lines: Sequence[str]) -> Iterator[str]:
    """The lines, but a quoted cell with a line break in it is whole on the first of its lines."""
    taken = 0
    for index, line in enumerate(lines):
        if index < taken:
            yield ""
            continue
        if line.count('"') % 2 and _OPENS_CELL.search(line):
            quotes = 1
            for last in range(index + 1, min(index + _MOST_LINES, len(lines))):
                if '"' in lines[last] and not _CLOSES_CELL.match(lines[last]):
                    break
                quotes += lines[last].count('"')
                if quotes % 2 == 0:
                    taken = last + 1
                    break
        yield " ".join(lines[index : max(taken, index + 1)])


def _split(delimiter: str, line: str) -> Cells:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # A cell is too long, which whoever reads it will say.
        cells = line.split(delimiter)
    # An apostrophe keeps a spreadsheet from taking "+" or "-½" for a formula.
    return tuple(tidy(cell[1:] if cell[:2] in ("'+", "'-", "'=") else cell) for cell in cells)


def _cut(header: str, starts: list[int], line: str) -> Cells:
    """Cut a line that is lined up with spaces.

    Each word goes to the column in which it ends, whichever way that is aligned.
    """
    if tidy(line) == header:
        return tuple(_HEADING.findall(header))
    if not _LEADS_WITH_NUMBER.match(line) and not line[: starts[1]].isspace():
        return (tidy(line),)
    cells: list[list[str]] = [[] for _start in starts]
    for word in re.finditer(r"\S+", line):
        place = word.end() if word[0].endswith(":") else word.end() - 1
        cells[max(0, bisect_right(starts, place) - 1)].append(word[0])
    return tuple(tidy(" ".join(words)) for words in cells)
