"""Tournaments and proofs as files."""

import datetime as dt
from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from federation.database import snapshot
from federation.pages import download
from ratings.lists.proofs import DamagedProof, read_proof
from ratings.models import Proof
from ratings.queries.exports import file_name, for_programs
from tournaments.formats.registry import WRITERS, extensions_for
from tournaments.models import Revision
from tournaments.storage import load_event


@snapshot()
def export_tournament(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    event = replace(load_event(revision), game_id="")  # Only staff see a sender's id.
    if extension not in extensions_for(event):
        raise Http404
    name, writer = f"{file_name(revision)}.{extension}", WRITERS[extension]
    if not writer.write_rows:
        event = for_programs(revision, event)
    return download(writer.write(event), name, writer.content_type)


def proof(request: HttpRequest, slug: str, day: dt.date, revision: int) -> HttpResponseBase:
    found = get_object_or_404(Proof, of__pool__slug=slug, of__cut_off=day, of__revision=revision)
    try:
        pieces = read_proof(found)
    except DamagedProof as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=500)
    name = f"{slug}-{day}-{revision}.proof.json"
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return StreamingHttpResponse(pieces, "application/json", headers=headers)
