"""A file as text or as worksheets, and the tables in it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tournaments.formats import bounds, documents
from tournaments.formats.decoding import Text, decode, is_garbled
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading, Source
from tournaments.formats.sheets import delimited, fide_list, workbooks
from tournaments.formats.sheets.headings import Layout
from tournaments.formats.sheets.tables import SheetTable, Worksheet, find_tables

_ASKED_ONCE = ("name", "date", "date_order", "encoding")
_LONGEST_QUOTE = 300


class Workbook(NamedTuple):
    name: str
    format: str
    worksheets: list[Worksheet]


Opened = Text | Workbook


def open_file(source: Source, options: Options) -> Opened:
    """A workbook's worksheets, and anything else as text. Raises `BrokenFile`."""
    bounds.check_size(source)
    documents.refuse_document(source)
    if workbooks.recognises(source.content):
        return Workbook(source.name, *workbooks.read(source))
    return decode(source, options.encoding)


def read_tables(
    opened: Opened, layout: Layout, options: Options
) -> tuple[Reading, list[SheetTable]]:
    """The tables with this layout, and a reading that has their columns. Raises `BrokenFile`."""
    if isinstance(opened, Text) and fide_list.recognises(opened.text):
        reading = Reading(fide_list.FORMAT, opened.encoding)
        worksheets = [fide_list.read(opened.name, opened.text, reading.problems)]
    elif isinstance(opened, Text):
        progress = options.progress.part(0, 0.3)
        format, worksheet = delimited.read(opened.name, opened.text, layout, progress)
        reading, worksheets = Reading(format, opened.encoding), [worksheet]
    else:
        reading, worksheets = Reading(opened.format), opened.worksheets
    return reading, find_tables(worksheets, layout, options.columns, reading)


def garbled_names(reading: Reading, options: Options, source: str) -> Iterator[Problem]:
    """Refuse the names that show a detected code page to be wrong. Each would be a new player."""
    if options.encoding or not reading.encoding or reading.encoding.lower().startswith("utf"):
        return
    people = [listed.person for listed in reading.players]
    for event in reading.events:
        people += [each for section in event.sections for each in section.entrants.values()]
    message = _("Read as %(encoding)s, a name comes out as “%(name)s”. Choose the file’s encoding.")
    for person in people:
        if is_garbled(person.name):
            values = {"encoding": reading.encoding, "name": person.name}
            yield Problem(message, values, source, person.line, option="encoding")


def for_display(problems: Iterable[Problem]) -> list[Problem]:
    """One file's problems in the order of its lines, with each question asked once."""
    shown, asked = [], set[str]()
    for problem in sorted(problems, key=lambda problem: (problem.source, problem.line)):
        if problem.option in _ASKED_ONCE and not problem.warning:
            if problem.option in asked:
                continue
            asked.add(problem.option)
        values = {key: _shortened(value) for key, value in problem.values.items()}
        shown.append(replace(problem, values=values))
    return shown


def without_column_choice(problems: Iterable[Problem]) -> list[Problem]:
    """For a sheet that is sent with results. The columns that a person can choose are theirs."""
    return [replace(each, option="") if each.option == "columns" else each for each in problems]


def _shortened(value: object) -> object:
    is_long = isinstance(value, str) and len(value) > _LONGEST_QUOTE
    return f"{value!s:.{_LONGEST_QUOTE}}…" if is_long else value
