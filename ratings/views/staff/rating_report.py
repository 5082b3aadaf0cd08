"""A tournament's TRF with what only staff may see."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.pages import download, posted, render_form
from ratings.queries.exports import file_name, for_programs
from tournaments.approval.permissions import may_manage
from tournaments.approval.venues import RatingReportForm, save_venue
from tournaments.exports import FIDE, with_private_details
from tournaments.formats.programs import trf_writer
from tournaments.formats.registry import WRITERS
from tournaments.models import Revision
from tournaments.storage import load_event


@requires(Role.DIRECTOR)
def rating_report(request: StaffRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    if not may_manage(request.user, revision.tournament):
        raise PermissionDenied
    event = load_event(revision)
    if not trf_writer.fits(event):
        raise Http404
    event = with_private_details(for_programs(revision, event))
    [section] = event.sections
    initial = {"city": section.city, "country": section.country}
    form = RatingReportForm(posted(request), initial=initial)
    if form.is_valid():
        section.city, section.country = form.cleaned_data["city"], form.cleaned_data["country"]
        save_venue(revision.tournament, section.city, section.country)
        text = trf_writer.write(event, form.cleaned_data["arbiter"])
        return download(text, f"{file_name(revision)}-report.trf", WRITERS["trf"].content_type)
    note = _(
        "This TRF file has the players' ids and birth years, so do not publish it. The city and "
        "the federation are kept, and go into the public one too."
    )
    if names := [e.name for e in section.entrants.values() if not e.outside_id.startswith(FIDE)]:
        note += " " + _("These have no FIDE id: %(names)s.") % {"names": "; ".join(names)}
    title, button = _("Rating report"), _("Download")
    return render_form(request, form, title, button, back=revision, note=note, is_download=True)
