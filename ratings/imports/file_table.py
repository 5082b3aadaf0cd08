"""The review page's table of files, in which names and dates are filled in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.names.folding import LONGEST_NAME
from tournaments.checks.findings import Finding
from tournaments.formats.reading import FileKind, FileLine, IndexRow, Reading

FILES = "files"
"""The `option` of a finding that the table settles."""
_PREFIX = "file-"


class FileRowForm(forms.Form):
    name = LineField(label=_("Tournament"), required=False, max_length=LONGEST_NAME)
    date = DayField(label=_("Last day"), required=False)
    section = LineField(label=_("Section"), required=False, max_length=LONGEST_NAME)


class TableRow(NamedTuple):
    file: FileLine
    typed: FileRowForm | None


class FileTable:
    """What was typed into the table. A file's boxes are named by its place in the upload."""

    def __init__(self, data: QueryDict) -> None:
        self.left_out = data.getlist("leave-out")
        self.forms: dict[int, FileRowForm] = {}
        for key, value in data.items():
            number = key.removeprefix(_PREFIX).partition("-")[0]
            if value and key.startswith(_PREFIX) and number.isdecimal() and len(number) < 6:
                self.forms[int(number)] = FileRowForm(data, prefix=_PREFIX + number)

    def is_valid(self) -> bool:
        return all(form.is_valid() for form in self.forms.values())

    def typed_rows(self) -> dict[int, IndexRow]:
        rows = {}
        for number, form in self.forms.items():
            form.is_valid()
            if any(form.cleaned_data.values()):
                rows[number] = IndexRow(**form.cleaned_data)
        return rows

    def rows(self, reading: Reading) -> list[TableRow]:
        return [
            TableRow(each, None if each.number is None else self.forms.get(each.number))
            for each in reading.files
        ]


def without_gaps(errors: Sequence[Finding], reading: Reading) -> list[Finding]:
    """The errors, with one for all the missing names and dates, which the table marks."""
    count = sum(each.lacks_name_or_date for each in reading.files)
    if count < 2:
        return list(errors)
    text = _("Files without a name or a date: %(count)s. Fill them in under “Files”.")
    rest = [each for each in errors if each.option not in ("name", "date")]
    return [Finding(text % {"count": count}, option=FILES), *rest]


def index_rows(rows: Sequence[TableRow]) -> Iterator[Sequence[object]]:
    """The table as an index, to be finished in a spreadsheet."""
    yield "file", "tournament", "date", "section"
    for file, typed in rows:
        if file.kind in (FileKind.RESULTS, FileKind.RATINGS):
            given = IndexRow(**typed.cleaned_data) if typed else IndexRow()
            read = file.first if file.first and file.events == 1 else IndexRow()
            yield file.name, given.name or read.name, given.date or read.date or "", given.section
