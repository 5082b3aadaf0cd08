"""FIDE's player list: fixed-width text, whose headings say where its columns start."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from federation.names.folding import tidy
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.dates import YEARS
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Reading
from tournaments.formats.sheets.fide_headings import are_fides, month_in
from tournaments.formats.sheets.tables import HEADING_ROWS, Cells, SheetTable, Worksheet

FORMAT = "FIDE"
NEXT_LINE = "#line "
"""With a number after it, this stands in for the lines that were left out of a list."""

LONGEST_LINE = 1_000
_MOST_ERRORS = 20
_HEADING_LINE = re.compile(r"(?i) *+id[ _]number ++name  ++[^\t,;|]*fed [^\t,;|]*+")
_HEADING = re.compile(r"(?i)id[ _]number|titl(?=fed)|games(?=born)|\S+")
_WORDS = {"sex", "tit", "titl", "title", "wtit", "otit", "foa", "fed", "flag"}
_ID = re.compile(r" *+([0-9]{1,12}) ")
_FEDERATION = re.compile(r"(?<= )(?![WA][GIFC]M)[A-Za-z]{3}(?= |$)")
_FIGURES = re.compile(r"(?P<words>[^0-9]*+)(?P<numbers>[0-9 ]*+)(?P<flag>(?<![0-9])[^0-9].*|)")
_NEXT_LINE = re.compile(rf"{NEXT_LINE}([0-9]{{1,7}})")
_MOST_SHIFT = 20
_OUT_OF_LINE = _("This line does not follow the columns of FIDE’s list.")


class Columns:
    """Cuts a list's lines. A long name or many titles push the rest of a line to the right."""

    def __init__(self, heading_line: str) -> None:
        found = list(_HEADING.finditer(heading_line))
        self.headings = tuple(each[0] for each in found)
        self._starts = {each[0].lower(): each.start() for each in found}
        self._figures = [each for each in found[2:] if each[0].lower() not in _WORDS]
        self._name_end = found[2].start()

    def federation(self, line: str) -> tuple[str, int]:
        """A line's federation, if it has one, and how far that stands from its column."""
        start = self._starts["fed"]
        if exact := _FEDERATION.match(line, start):
            return exact[0].upper(), 0
        near = _FEDERATION.finditer(line, max(0, start - _MOST_SHIFT))
        for each in near:
            # Only the sex after it tells a federation from a name or a title.
            is_followed = line[each.end() : each.end() + 3].rstrip() in (" M", " F")
            is_sure = is_followed if "sex" in self._starts else 0 < abs(each.start() - start) < 4
            if is_sure and each[0].isupper():
                return each[0], each.start() - start
        return "", 0

    def cells(self, line: str) -> Cells:
        """Titles are left out, since they run into each other."""
        code, shift = self.federation(line)
        start = self._starts["fed"] + shift
        number, rest = _ID.match(line), _FIGURES.fullmatch(line, start + 3)
        if not number or not rest or not (code or line[start - 1 : start + 4].isspace()):
            raise Unreadable(_OUT_OF_LINE)
        name = tidy(line[number.end() : self._name_end + shift]).strip(" ,")
        cells = {"name": name, "fed": code, "flag": tidy(rest["flag"])}
        cells |= self._numbers(rest["numbers"], rest.start("numbers") - shift)
        return number[1], *(cells.get(each.lower(), "") for each in self.headings[1:])

    def _numbers(self, text: str, offset: int) -> dict[str, str]:
        """Each number under its heading. Where some are blank, their places tell which."""
        found = list(re.finditer("[0-9]+", text))
        headings = [each[0].lower() for each in self._figures]
        if any(len(each[0]) > 4 for each in found):
            raise Unreadable(_OUT_OF_LINE)
        if len(found) == len(headings):
            return {heading: each[0] for heading, each in zip(headings, found, strict=True)}
        for shift in range(_MOST_SHIFT):
            cells = {self._under(each, offset - shift): each[0] for each in found}
            is_cut_off = list(cells) == headings[:1] and len(headings) > 1
            if "" not in cells and len(cells) == len(found) and not is_cut_off:
                return cells
        raise Unreadable(_OUT_OF_LINE)

    def _under(self, number: re.Match[str], offset: int) -> str:
        for each in self._figures:
            if each.start() <= number.start() + offset and number.end() + offset <= each.end() + 1:
                return each[0].lower()
        return ""


def columns_in(line: str) -> Columns | None:
    """If this is the line of headings."""
    line = line.rstrip()
    if len(line) > LONGEST_LINE or not _HEADING_LINE.fullmatch(line):
        return None
    is_fides = are_fides([each[0] for each in _HEADING.finditer(line)])
    return Columns(line) if is_fides else None


def recognises(text: str) -> bool:
    return any(map(columns_in, islice(text[:50_000].split("\n"), HEADING_ROWS)))


def read_top(source: str, text: str) -> Worksheet:
    """Only the headings."""
    found = filter(None, map(columns_in, text[:50_000].split("\n")))
    return Worksheet(source, "", [next(found).headings])


def read(source: str, text: str, problems: list[Problem]) -> Worksheet:
    """The list as a sheet, whose rows have the numbers of its lines. Raises `BrokenFile`."""
    rows: list[Cells] = []
    columns, errors = None, 0
    for number, line in _numbered(text.split("\n")):
        rows += [()] * (number - 1 - len(rows))
        if found := columns_in(line):
            if columns and found.headings != columns.headings:
                message = _("Another list begins here. Send one at a time.")
                raise BrokenFile(Problem(message, {}, source, number))
            columns = found
            rows.append(columns.headings)
        elif columns and line.strip(" \t\x1a"):
            try:
                rows.append(
                    _mended(columns.cells(line.rstrip()), columns, source, number, problems)
                )
            except Unreadable as error:
                problems.append(error.at(source, number))
                if (errors := errors + 1) == _MOST_ERRORS:
                    break
    return Worksheet(source, "", rows)


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    number = 0
    for line in lines:
        if skip := _NEXT_LINE.fullmatch(line):
            number = max(number, int(skip[1]) - 1)
        else:
            number += 1
            yield number, line


def _mended(
    cells: Cells, columns: Columns, source: str, line: int, problems: list[Problem]
) -> Cells:
    """A row without what is wrong in FIDE's own register, which an officer cannot correct."""
    if not any(map(str.isalpha, cells[1])):
        message = _("The FIDE id %(id)s has no name, and is left out.")
        problems.append(Problem(message, {"id": cells[0]}, source, line, warning=True))
        return ()
    mended = list(cells)
    for index, (heading, text) in enumerate(zip(columns.headings, cells, strict=True)):
        is_year = heading.lower() in ("b-day", "born") and text.strip("0")
        if is_year and not YEARS.start <= int(text) <= dt.date.today().year:
            message = _("“%(text)s” is not a year of birth, and is left out.")
            problems.append(Problem(message, {"text": text}, source, line, warning=True))
            mended[index] = ""
    return tuple(mended)


def note_whole(tables: Sequence[SheetTable], reading: Reading) -> None:
    """Add what holds for the whole list, also when it was saved as a spreadsheet."""
    tables = [each for each in tables if are_fides(each.headings)]
    if not tables:
        return
    source = tables[0].source
    months = {month_in(each.headings) for each in tables}
    if len(months) == 1 and (month := months.pop()):
        # A month's list holds from its first day, and a rating is set at the end of a day.
        reading.as_of = month - dt.timedelta(days=1)
    federations = {code for each in tables for code in each.column("country")} - {""}
    if len(federations) > 1 and reading.format == FORMAT:
        message = _(
            "This list has players of %(count)s federations, and all are taken. To keep one "
            "federation’s, send it again with that federation’s code."
        )
        values = {"count": len(federations)}
        reading.problems.append(
            Problem(message, values, source, 0, warning=True, option="federation")
        )
    last_cells = (each.unread[-1] for each in tables if each.unread)
    flags = Counter(flag for column in last_cells for flag in column)
    if inactive := flags["i"] + flags["wi"]:
        message = _(
            "Players whom FIDE marks as inactive: %(count)s. They are taken like the others, "
            "and each pool’s own rule says who is on its lists."
        )
        reading.problems.append(Problem(message, {"count": inactive}, source, warning=True))
