"""Rows and tournaments as files."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from federation.pages import download
from tournaments.formats import tou_writer, trf_writer
from tournaments.formats.records import Event
from tournaments.formats.sheet_writer import result_rows, write_csv, write_xlsx
from tournaments.models import Revision
from tournaments.storage import load_event


class Sheet(NamedTuple):
    write: Callable[[Iterable[Sequence[object]]], str | bytes]
    content_type: str


SHEETS = {
    # Without the byte-order mark, Excel takes UTF-8 for the system's code page.
    "csv": Sheet(lambda rows: "\ufeff" + write_csv(rows), "text/csv; charset=utf-8"),
    "xlsx": Sheet(write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
PROGRAMS = {"trf": trf_writer, "tou": tou_writer}


def formats_for(event: Event) -> list[str]:
    return [*SHEETS, *(name for name, writer in PROGRAMS.items() if writer.fits(event))]


def export_tournament(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    event = load_event(revision)
    if extension not in formats_for(event):
        raise Http404
    name = f"{slugify(f'{revision} {revision.date}', allow_unicode=True)}.{extension}"
    if sheet := SHEETS.get(extension):
        return download(sheet.write(result_rows([event])), name, sheet.content_type)
    return download(PROGRAMS[extension].write(event), name, "text/plain; charset=utf-8")
