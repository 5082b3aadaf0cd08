"""An index: a sheet that gives each file its tournament, date and section."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from federation.names.folding import LONGEST_NAME
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile, too_long, too_many_rows
from tournaments.formats.dates import Dates
from tournaments.formats.folders.paths import clean_path
from tournaments.formats.opening import Opened, for_display, read_tables
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import IndexRow, Options, Reading
from tournaments.formats.sheets.headings import RESULT_HEADINGS, Layout, vocabulary, word_key
from tournaments.formats.sheets.tables import BLANK, without_decimal

INDEX_FIELDS = ("file", "tournament", "date", "start_date", "section")

_HEADINGS = {key: field for key, field in RESULT_HEADINGS.items() if field in INDEX_FIELDS}
_HEADINGS |= vocabulary(
    {
        "file": "file, files, file name, path, súbor, názov súboru, fil, filnamn, файл, имя файла",
        "tournament": "name, title, názov, namn, название",
        "start_date": "start, first date",
    }
)


def _missing(fields: Collection[str]) -> list[str]:
    if "tournament" in fields or "date" in fields:
        return [] if "file" in fields else ["file"]
    return [field for field in INDEX_FIELDS[:3] if field not in fields]


INDEX = Layout(
    INDEX_FIELDS,
    lambda headings: [_HEADINGS.get(word_key(each), "") for each in headings],
    _missing,
    lambda heading, _cells: bool(re.search("date|day|section|division", word_key(heading))),
)


def read_index(opened: Opened, options: Options) -> tuple[list[IndexRow], Reading]:
    """The rows that can be read, and a reading with the problems."""
    try:
        reading, tables = read_tables(opened, INDEX, options)
    except BrokenFile as broken:
        return [], Reading(problems=[broken.problem])
    if sum(len(table.lines) for table in tables) > limits.INDEX_ROWS:
        return [], Reading(problems=[too_many_rows(opened.name, limits.INDEX_ROWS)])
    texts = []
    for table in tables:
        texts += table.column("date") + table.column("start_date")
    dates, rows = Dates(texts, options.date_order), []
    for table in tables:
        for line, written in zip(table.lines, table.rows(*INDEX_FIELDS), strict=True):
            if any(cells := ["" if text in BLANK else text for text in written]):
                try:
                    rows.append(_row(cells, dates, table.source, line))
                except Unreadable as error:
                    reading.problems.append(error.at(table.source, line))
    if not rows and not reading.errors:
        reading.problems.append(Problem(_("This index names no files."), {}, opened.name))
    reading.problems = for_display(reading.problems)
    return rows, reading


def _row(cells: Sequence[str], dates: Dates, source: str, line: int) -> IndexRow:
    file, name, last, first, section = cells
    if not (file := clean_path(file)):
        raise Unreadable(_("This row names no file."))
    for fault in too_long([name, section], LONGEST_NAME):
        raise fault
    date, start_date = (dates.read(text)[0] if text else None for text in (last, first))
    return IndexRow(file, name, date, start_date, without_decimal(section), source, line)


class FileFinder:
    """Finds the files that a row means, although it was written elsewhere or from memory."""

    def __init__(self, names: Sequence[str], home: str) -> None:
        """`home` is the folder that the index is in."""
        self._home = home
        self._found: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            path = name.casefold()
            self._found["path", path].append(number)
            for ending in _endings(path):
                self._found["ending", ending].append(number)
                self._found["stem", posixpath.splitext(ending)[0]].append(number)
                if not ending.isascii():
                    self._found["masked", _masked(ending)].append(number)
            for ending in _endings(posixpath.dirname(path)):
                self._found["folder", ending].append(number)

    def files(self, written: str) -> list[int]:
        """The numbers of the files with this name. It can lack its folders or its extension."""
        path = written.casefold()
        ways = [("path", posixpath.join(self._home.casefold(), path)), ("ending", path)]
        ways += [("path", ending) for ending in _endings(path)]
        ways += [("stem", path), ("masked", _masked(path))]
        return next(filter(None, map(self._found.get, ways)), [])

    def under(self, written: str) -> list[int]:
        """The numbers of the files in a folder of this name, without those in its folders."""
        return self._found.get(("folder", written.casefold()), [])


def _endings(path: str) -> Iterator[str]:
    """The path itself, and then without one folder after another."""
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _masked(path: str) -> str:
    """A name without the letters that a ZIP's unknown code page can have changed."""
    return re.sub(r"[^\x00-\x7f]", "?", path) if re.search("[a-z]{3}.*[.]", path) else path
