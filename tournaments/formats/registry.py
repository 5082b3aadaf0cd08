"""The file formats of results. Uploads, commands and downloads all go by `FORMATS`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tournaments.formats import omissions
from tournaments.formats.crosstables import reader as crosstables
from tournaments.formats.decoding import Text
from tournaments.formats.opening import Opened
from tournaments.formats.programs import pgn, tou, tou_writer, trf, trf_writer, tsh, tsh_archive
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import Event
from tournaments.formats.sheets.writer import result_rows, write_csv
from tournaments.formats.sheets.xlsx import write_xlsx

Rows = Iterable[Sequence[object]]


@dataclass(frozen=True)
class Reader:
    recognises: Callable[[str], bool]
    """Whether a text is in this format. A file's name says nothing."""
    read: Callable[[Sequence[Text], Options], Reading]
    takes_all: bool = False
    """Whether all such files of an import are one tournament. If not, it gets one at a time."""


@dataclass(frozen=True)
class TableReader:
    """For a format that comes as a text or as a workbook."""

    recognises: Callable[[Opened], bool]
    read: Callable[[Opened, Options], Reading]
    takes_all = False


@dataclass(frozen=True)
class Writer:
    extension: str
    write: Callable[[Event], str | bytes]
    fits: Callable[[Event], bool] = lambda event: True
    """Whether the format can hold an event, and so is offered for it."""
    omits: Callable[[Event], Iterable[str]] = omissions.of_sheets
    """What an event has that the file lacks, in untranslated words."""
    content_type: str = "text/plain; charset=utf-8"
    write_rows: Callable[[Rows], str | bytes] | None = None
    """For a sheet, which can hold a rating list too."""


@dataclass(frozen=True)
class Format:
    title: str
    reader: Reader | TableReader | None = None
    """Sheets need none: whatever no reader recognises is read as a sheet with a game per row."""
    writer: Writer | None = None


def one_file(read: Callable[[str, str, Options], Reading]) -> Callable[..., Reading]:
    """Adapt a function that reads one file from its name and its text."""
    return lambda files, options: read(files[0].name, files[0].text, options)


def _sheet(extension: str, content_type: str, write_rows: Callable[[Rows], str | bytes]) -> Writer:
    return Writer(
        extension,
        lambda event: write_rows(
            result_rows([event], with_ids=bool(event.game_id), with_ranks=event.has_ranks)
        ),
        content_type=content_type,
        write_rows=write_rows,
    )


def _csv_for_excel(rows: Rows) -> str:
    """CSV with a byte-order mark, without which Excel takes UTF-8 for the system's code page."""
    return "\ufeff" + write_csv(rows)


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = [
    Format("CSV", writer=_sheet("csv", "text/csv; charset=utf-8", _csv_for_excel)),
    Format("XLSX", writer=_sheet("xlsx", _XLSX, write_xlsx)),
    Format(
        "TOU",
        Reader(tou.recognises, one_file(tou.read)),
        Writer("tou", tou_writer.write, tou_writer.fits, omissions.of_tou),
    ),
    Format(
        "TRF",
        Reader(trf.recognises, one_file(trf.read)),
        Writer("trf", trf_writer.write, trf_writer.fits, omissions.of_trf),
    ),
    Format("PGN", Reader(pgn.recognises, one_file(pgn.read))),
    Format("tsh archive", Reader(tsh_archive.recognises, one_file(tsh_archive.read))),
    Format(
        "Swiss-Manager, Swiss Perfect, US Chess",
        TableReader(crosstables.recognises, crosstables.read),
    ),
    Format("tsh", Reader(tsh.recognises, tsh.read_files, takes_all=True)),
]
"""A text is read by the first that recognises it, so those that are easily mistaken come last."""

WRITERS = {each.writer.extension: each.writer for each in FORMATS if each.writer}


def reader_for(opened: Opened) -> Reader | TableReader | None:
    for reader in filter(None, (each.reader for each in FORMATS)):
        if isinstance(reader, TableReader):
            if reader.recognises(opened):
                return reader
        elif isinstance(opened, Text) and reader.recognises(opened.text):
            return reader
    return None


def extensions_for(event: Event) -> list[str]:
    """The formats that an event can be downloaded in."""
    return [extension for extension, writer in WRITERS.items() if writer.fits(event)]
