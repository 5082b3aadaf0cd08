"""The admin's way from a cut-off date to a published list."""

import datetime as dt

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.pages import get_or_gone, posted, refusals_as_messages, refusals_on, render_form
from ratings.lists import preview_notes
from ratings.lists.errata import errata
from ratings.lists.forms import CutOffForm, PublishForm
from ratings.lists.kept_categories import differing_categories, renew_category
from ratings.lists.official import is_outdated
from ratings.lists.publishing import ask_for_preview, discard_preview, preview_again, publish_list
from ratings.lists.stored import official_lines
from ratings.models import OfficialList, pool_decimals
from ratings.views.public.lists import show_list
from ratings.views.staff.effects import MOST_SHOWN, ShownEffect, excerpt_of
from tournaments.models import prefetch_match_names


@requires(Role.ADMIN)
def new_list(request: StaffRequest) -> HttpResponse:
    end_of_month = timezone.localdate().replace(day=1) - dt.timedelta(days=1)
    form = CutOffForm(posted(request), initial={"cut_off": end_of_month, **request.GET.dict()})
    if form.is_valid():
        with refusals_on(form):
            return redirect(ask_for_preview(**form.cleaned_data, by=request.user))
    title, template = _("Official lists"), "ratings/staff/new_list.html"
    return render_form(request, form, title, _("Recalculate and preview"), template=template)


@requires(Role.ADMIN)
def list_preview(request: StaffRequest, pk: int) -> HttpResponse:
    gone = _("This preview has been discarded, or a newer one has taken its place.")
    preview = get_or_gone(OfficialList.objects.select_related("pool", "run"), gone, pk=pk)
    action = request.POST.get("do")
    if preview.revision:
        return redirect(preview)
    if action == "again":
        return redirect(preview_again(preview, by=request.user))
    if action == "discard":
        discard_preview(preview)
        return redirect("new_list")
    if preview.version is None:
        return render(request, "ratings/staff/list_preview.html", {"official": preview})
    if "renew" in request.POST:
        with refusals_as_messages(request):
            renew_category(preview, request.POST["renew"])
        return redirect(preview)

    form = PublishForm(request.POST if action == "publish" else None)
    if not preview.replaces:
        del form.fields["reason"]
    if form.is_valid():
        with refusals_on(form):
            publish_list(preview, **form.cleaned_data, by=request.user)
            messages.success(request, _("The list is published."))
            return redirect(preview)
    effect = preview_notes.effect_against(preview, preview.previous)
    unapproved = excerpt_of(preview_notes.unapproved(preview))
    prefetch_match_names(unapproved.rows)
    context = {
        "official": preview,
        "form": form,
        "is_outdated": is_outdated(preview),
        "effect": ShownEffect(effect, most=None if "everyone" in request.GET else MOST_SHOWN),
        "errata": SimpleLazyObject(lambda: errata(preview)),
        "listing_notes": preview_notes.listing_notes(preview),
        "categories": differing_categories(preview).items() if preview.replaces else (),
        "repairs": list(preview.run.causes),
        "late_changes": excerpt_of(preview_notes.late_changes(preview)),
        "unapproved": unapproved,
        "awaited": preview_notes.awaited(preview),
        "late": preview_notes.awaited(preview).overdue(timezone.localdate()),
        "decimals": pool_decimals(preview.pool),
    }
    template, lines = "ratings/staff/list_preview.html", official_lines(preview)
    return show_list(request, template, preview.pool, lines, preview.cut_off, context)
