"""The officer's pages for a series: its rules, classes and events, and freezing its table."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.models import Role
from federation.pages import (
    get_or_gone,
    number_in,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
)
from ratings.models import Series, SeriesClass, SeriesEvent
from ratings.seasons import editing
from ratings.seasons.columns import columns_of
from ratings.seasons.forms import (
    AddTournamentsForm,
    ClassForm,
    OffersForm,
    SeriesForm,
    TournamentForm,
    VersionedForm,
)
from ratings.seasons.freezing import freeze_table, thaw_table
from ratings.seasons.placings_form import PlacingsForm
from ratings.seasons.tables import season_table
from ratings.views.public.seasons import grid_context


@requires(Role.OFFICER)
def manage_series(request: StaffRequest, pk: int) -> HttpResponse:
    series = _series(pk)
    if request.method == "POST":
        with refusals_as_messages(request):
            if request.POST.get("do") == "thaw":
                thaw_table(series, _seen(request), by=request.user)
                messages.success(request, _("The table follows the results again."))
            elif request.POST.get("do") == "delete":
                editing.delete_series(series, _seen(request), by=request.user)
                return redirect("all_series")
        return redirect("manage_series", pk)
    with snapshot():
        context = {"series": series, "classes": series.classes.all(), "columns": columns_of(series)}
        return render(request, "ratings/staff/series.html", context)


@requires(Role.OFFICER)
def edit_series(request: StaffRequest, pk: int = 0) -> HttpResponse:
    series = _series(pk) if pk else Series()
    form = SeriesForm(series, posted(request), instance=_series(pk) if pk else series)
    if form.is_valid():
        with _saving(form) as seen:
            editing.save_series(form.instance, seen, by=request.user)
            return redirect("manage_series" if pk else "new_series_class", series.pk)
    return _show(request, form, _("Rules") if pk else _("New series"))


@requires(Role.OFFICER)
def edit_class(request: StaffRequest, pk: int, class_pk: int = 0) -> HttpResponse:
    series = _series(pk)
    of_class = get_object_or_404(series.classes, pk=class_pk) if class_pk else None
    if of_class and request.POST.get("do") == "delete":
        with refusals_as_messages(request):
            editing.delete_class(of_class, _seen(request), by=request.user)
        return redirect("manage_series", pk)
    form = ClassForm(series, posted(request), instance=of_class or SeriesClass(series=series))
    if form.is_valid():
        with _saving(form) as seen:
            editing.save_class(form.instance, seen, by=request.user)
            return redirect("manage_series", pk)
    return _show(request, form, _("Class") if of_class else _("New class"), delete=_("Delete"))


@requires(Role.OFFICER)
def add_tournaments(request: StaffRequest, pk: int) -> HttpResponse:
    series = _series(pk)
    own_days = {"first": series.first_day.isoformat(), "last": series.last_day.isoformat()}
    days = OffersForm(own_days | request.GET.dict())
    with writing() if request.method == "POST" else snapshot():
        offers = editing.offers_for(series, **days.cleaned_data) if days.is_valid() else []
        form = AddTournamentsForm(series, offers[: editing.MOST_OFFERED], posted(request))
        if form.is_valid():
            data = form.cleaned_data
            ticked = [each for each in offers if each.tournament in data["tick"]]
            with refusals_on(form):
                editing.add_tournaments(
                    data["of_class"], ticked, data["divisions"], by=request.user
                )
                return redirect("manage_series", pk)
    context = {"series": series, "days": days, "offers": offers, "most": editing.MOST_OFFERED}
    template = "ratings/staff/series_tournaments.html"
    return render(request, template, context | {"form": form, "title": _("Add tournaments")})


@requires(Role.OFFICER)
def edit_event(request: StaffRequest, pk: int, event_pk: int = 0) -> HttpResponse:
    """A tournament's class and sections, or placings. Without an event, new placings."""
    series = _series(pk)
    event = get_object_or_404(series.events, pk=event_pk) if event_pk else None
    if event and request.POST.get("do") == "delete":
        with refusals_as_messages(request):
            editing.remove_event(event, _seen(request), by=request.user)
        return redirect("manage_series", pk)
    if not event or event.is_placings:
        return _edit_placings(request, event or SeriesEvent(series=series))
    with snapshot():
        column = next((each for each in columns_of(series) if each.event == event), None)
    places = column.places if column else None
    form = TournamentForm(series, posted(request), instance=event, places=places)
    if form.is_valid():
        with _saving(form) as seen:
            editing.save_event(event, form.more_sections, seen, by=request.user)
            return redirect("manage_series", pk)
    return _show(
        request, form, column.title if column else event.name, delete=_("Remove from the series")
    )


def _edit_placings(request: StaffRequest, event: SeriesEvent) -> HttpResponse:
    form = PlacingsForm(event.series, posted(request), instance=event)
    if form.is_valid():
        with _saving(form) as seen:
            editing.save_placings(event, form.placings, seen, by=request.user)
            return redirect("manage_series", event.series_id)
    return _show(request, form, _("Placings only"), delete=_("Remove from the series"))


@requires(Role.OFFICER)
def freeze_series(request: StaffRequest, pk: int) -> HttpResponse:
    series = _series(pk)
    if series.frozen_at:
        return redirect("manage_series", pk)
    if request.method == "POST":
        with refusals_as_messages(request):
            freeze_table(series, request.POST.get("shown", ""), by=request.user)
            return redirect(series)
        return redirect("freeze_series", pk)
    with snapshot():
        context = grid_context(request, season_table(_series(pk)))
        return render(request, "ratings/staff/freeze_series.html", context)


def _series(pk: int) -> Series:
    return get_or_gone(Series.objects.all(), _("This series has been deleted."), pk=pk)


def _seen(request: StaffRequest) -> int:
    return number_in(request.POST.get("seen"))


@contextmanager
def _saving(form: VersionedForm) -> Iterator[int]:
    """Give the version that a form was opened at, and keep what was typed if it is refused."""
    with refusals_on(form):
        try:
            yield form.cleaned_data["seen"]
        except editing.Stale:
            form.catch_up()
            raise


def _show(request: StaffRequest, form: VersionedForm, title: str, **context: Any) -> HttpResponse:
    template = "ratings/staff/series_form.html"
    return render_form(
        request, form, title, _("Save"), template=template, series=form.series, **context
    )
