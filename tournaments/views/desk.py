"""Where staff begin: what waits for them."""

from operator import attrgetter
from typing import Any

import django_tables2 as tables
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot
from federation.models import Role, User
from federation.pages import paged
from federation.tables import WIDE_ONLY
from tournaments.approval.desk_lines import approved_lines, fill_in, open_lines
from tournaments.models import Announcement, EntryList, Report


class DeskTable(tables.Table):
    name = tables.Column(gettext_lazy("Tournament"), accessor="title", linkify=True)
    date = tables.Column(gettext_lazy("Date"), attrs=WIDE_ONLY)
    pool = tables.Column(
        gettext_lazy("Pool"), accessor="revision__tournament__pool", attrs=WIDE_ONLY
    )
    author = tables.Column(
        gettext_lazy("Entered by"),
        accessor="revision__author",
        default=gettext_lazy("command line"),
        attrs=WIDE_ONLY,
    )
    state = tables.TemplateColumn(
        template_name="tournaments/desk_state.html", verbose_name=gettext_lazy("State")
    )

    class Meta:
        orderable = False

    def before_render(self, request: Any) -> None:
        fill_in([row.record for row in self.paginated_rows])


class EntryListTable(tables.Table):
    name = tables.Column(gettext_lazy("Tournament"), linkify=True)
    day = tables.Column(gettext_lazy("Date"))
    pool = tables.Column(gettext_lazy("Pool"), attrs=WIDE_ONLY)
    director = tables.Column(gettext_lazy("Entered by"), attrs=WIDE_ONLY)

    class Meta:
        orderable = False


@requires(Role.DIRECTOR)
@snapshot()
def desk(request: StaffRequest) -> HttpResponse:
    user, waiting = request.user, open_lines(request.user)
    reports = Report.objects.filter(answered_at=None).select_related("tournament__current")
    groups = {
        "own": [line for line in waiting if line.author_id == user.pk],
        "approved": approved_lines(user),
    }
    if user.is_officer:
        queue = [line for line in waiting if line.submitted_at]
        groups["queue"] = sorted(queue, key=attrgetter("submitted_at", "pk"))
        drafts = [line for line in waiting if not line.submitted_at]
        groups["others"] = [line for line in drafts if line.author_id != user.pk]
    else:
        reports = reports.filter(tournament__director=user)
    lines = {
        name: paged(request, DeskTable(found, prefix=f"{name}-"), per_page=15)
        for name, found in groups.items()
    }
    context = {**lines, "reports": reports[:50], "uploads": user.uploads.all()}
    context["jobs"] = user.jobs.filter(seen_at=None).defer("form", "page")
    seeded = EntryList.objects.open_to(user).select_related("pool", "director")
    context["entry_lists"] = paged(request, EntryListTable(seeded, prefix="seeded-"), per_page=5)
    return render(request, "tournaments/desk.html", context | _announcements(user))


def _announcements(user: User) -> dict[str, Any]:
    """The overdue results, of which an officer sees everyone's, and the user's other events."""
    awaited = Announcement.objects.with_state().awaited()
    own = awaited.filter(tournament__director=user)
    overdue = list((awaited if user.is_officer else own).overdue(timezone.localdate()))
    return {"overdue": overdue, "announced": [each for each in own if each not in overdue]}
