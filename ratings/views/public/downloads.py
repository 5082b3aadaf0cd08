"""Rows, tournaments and proofs as files."""

import datetime as dt
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from federation.database import snapshot
from federation.pages import download
from ratings.models import Proof
from tournaments.formats.programs import tou_writer, trf_writer
from tournaments.formats.records import Event
from tournaments.formats.sheets.writer import result_rows, write_csv, write_xlsx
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
PIECE = 2**14
"""Of a compressed proof, in bytes."""


def formats_for(event: Event) -> list[str]:
    return [*SHEETS, *(name for name, writer in PROGRAMS.items() if writer.fits(event))]


@snapshot()
def export_tournament(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    event = load_event(revision)
    if extension not in formats_for(event):
        raise Http404
    name = f"{slugify(f'{revision} {revision.date}', allow_unicode=True)}.{extension}"
    if sheet := SHEETS.get(extension):
        return download(sheet.write(result_rows([event])), name, sheet.content_type)
    return download(PROGRAMS[extension].write(event), name, "text/plain; charset=utf-8")


def proof(request: HttpRequest, slug: str, day: dt.date, revision: int) -> StreamingHttpResponse:
    found = get_object_or_404(Proof, of__pool__slug=slug, of__cut_off=day, of__revision=revision)
    name = f"{slug}-{day}-{revision}.proof.json"
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return StreamingHttpResponse(_unpacked(found.content), "application/json", headers=headers)


def _unpacked(packed: bytes | memoryview) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    for start in range(0, len(packed), PIECE):
        yield unpacker.decompress(packed[start : start + PIECE])
    yield unpacker.flush()
