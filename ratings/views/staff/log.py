"""The change log's page."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from federation.accounts.roles import StaffRequest, requires
from federation.models import Change, Role


@requires(Role.OFFICER)
def change_log(request: StaffRequest) -> HttpResponse:
    changes = Change.objects.select_related("pool", "player", "by").order_by("-id")
    if what := request.GET.get("what"):
        changes = changes.filter(what=what)
    page = Paginator(changes, 100).get_page(request.GET.get("page"))
    return render(request, "ratings/staff/log.html", {"page": page, "kinds": Change.What.choices})
