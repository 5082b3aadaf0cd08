"""The officer's pages for titles: defining them, awarding them, and who has reached one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Award, Pool, Role, Title
from federation.pages import get_or_gone, posted, refusals_on, render_form, writing_if_posted
from federation.players.awarding import award_title, delete_title, remove_award, save_title
from federation.players.title_forms import AwardForm, TitleForm
from ratings.models import pool_decimals
from ratings.players.candidates import (
    PER_PAGE,
    CandidatesForm,
    candidates_among,
    players_who_reached,
)
from ratings.views.staff.players import current_player
from tournaments.leftovers import clear_away


@requires(Role.OFFICER)
def titles(request: StaffRequest) -> HttpResponse:
    counted = Title.objects.annotate(holders=Count("awards__player", distinct=True))
    found = list(counted.select_related("pool").order_by("precedence"))
    untitled = []
    for pool in Pool.objects.all():
        for name, level in pool.thresholds:
            if not any(each.pool == pool and each.is_called(name) for each in found):
                untitled.append((pool, name, level))
    return render(request, "ratings/staff/titles.html", {"titles": found, "untitled": untitled})


@requires(Role.OFFICER)
def edit_title(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    with writing_if_posted(request):
        title = get_object_or_404(Title, pk=pk) if pk else None
        heading = title.name if title else _("New title")
        offered = {name: request.GET[name] for name in ("name", "pool") if name in request.GET}
        form = TitleForm(posted(request), instance=title, initial=None if title else offered)
        with refusals_on(form):
            if title and "delete" in request.POST:
                delete_title(title, by=request.user)
                return redirect("titles")
            if form.is_valid():
                if form.is_edited:
                    save_title(form.instance, by=request.user)
                return redirect("titles")
    awards = Award.objects.filter(title=title).select_related("player").order_by("-day", "pk")
    page = Paginator(awards, 100).get_page(request.GET.get("page"))
    template = "ratings/staff/title.html"
    return render_form(request, form, heading, _("Save"), template=template, page=page)


@requires(Role.OFFICER)
def new_award(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id)
    with writing_if_posted(request):
        form = AwardForm(posted(request))
        if form.is_valid():
            with refusals_on(form):
                award_title(player, form.instance.title, form.instance.day, by=request.user)
                return redirect("new_award", public_id)
    context = {"back": player, "awards": player.awards.select_related("title")}
    heading = _("Titles of %(player)s") % {"player": player}
    template = "ratings/staff/awards.html"
    return render_form(request, form, heading, _("Award"), template=template, **context)


@requires(Role.OFFICER)
def edit_award(request: StaffRequest, pk: int) -> HttpResponse:
    with writing_if_posted(request):
        awards = Award.objects.select_related("player", "title")
        award = get_or_gone(awards, _("This title has been taken away."), pk=pk)
        player = award.player
        if "remove" in request.POST:
            remove_award(award, by=request.user)
            clear_away()  # It may have been all that kept a tentative player.
            messages.success(request, _("Title taken away"))
            return redirect(award.title)
        form = AwardForm(posted(request), instance=awards.get(pk=pk))
        if form.is_valid():
            with refusals_on(form):
                if form.is_edited:
                    title, day = form.instance.title, form.instance.day
                    award_title(player, title, day, instead_of=award, by=request.user)
                return redirect("new_award", player.public_id)
    heading = _("Titles of %(player)s") % {"player": player}
    template = "ratings/staff/awards.html"
    return render_form(request, form, heading, _("Save"), template=template, back=player)


@requires(Role.OFFICER)
def title_candidates(request: StaffRequest, pk: int) -> HttpResponse:
    title = get_object_or_404(Title.objects.select_related("pool"), pk=pk)
    page = Paginator(players_who_reached(title), PER_PAGE).get_page(request.GET.get("page"))
    # What is sent is about those whom its page showed, whoever is on that page by now.
    shown = CandidatesForm.players_in(request.POST) or list(page)
    form = CandidatesForm(posted(request), candidates_among(title, shown))
    if form.is_valid():
        with refusals_on(form), writing():
            title = get_object_or_404(Title, pk=pk)
            for player, day in form.ticked.items():
                award_title(player, title, day, by=request.user)
            count = len(form.ticked)
            text = ngettext("%(count)s title awarded.", "%(count)s titles awarded.", count)
            messages.success(request, text % {"count": count})
            return redirect("title_candidates", pk)
    decimals = pool_decimals(title.pool) if title.pool else 0
    context = {"awarded": title, "form": form, "page": page, "decimals": decimals}
    return render(request, "ratings/staff/title_candidates.html", context)
