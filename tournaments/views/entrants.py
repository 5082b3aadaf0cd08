"""The search for players as a director types, and the buttons beside each entrant."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import writing
from federation.models import Player, Role
from federation.pages import number_in, posted, refusals_as_messages, refusals_on, render_form
from federation.players.forms import NewPlayerForm
from federation.refusals import Refused
from tournaments.entry.drafts import editing
from tournaments.entry.entrants import (
    enter_player,
    exactly,
    meant_by,
    mendable_players,
    offered_for,
    remove_entrant,
)
from tournaments.entry.starting_ratings import StartingRatingForm, entries_of, give_start
from tournaments.formats.records import StartingRating, rating_text
from tournaments.models import Section
from tournaments.standings import PART
from tournaments.storage import load_sections
from tournaments.views.drafts import open_section

PLAYER_FORM = "federation/player_form.html"


@requires(Role.DIRECTOR)
def entrants(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    section = open_section(request, pk, position)
    if request.method == "POST":
        with refusals_as_messages(request):
            if seen := request.POST.get("remove"):
                remove_entrant(section, seen, by=request.user)
            elif player := _chosen(request, section):
                replacing = request.POST.get("replace", "")
                enter_player(section, player, by=request.user, replacing=replacing)
            else:
                typed = {name: request.POST.get(name, "") for name in ("q", "replace")}
                return redirect(f"{section.get_absolute_url()}?{urlencode(typed)}")
        return _back_to_list(section, request.POST.get("remove") or request.POST.get("replace", ""))
    context: dict[str, object] = {"section": section}
    if text := request.GET.get("q", "").strip():
        named = exactly(section, text)
        entered = section.entries.filter(player__in=named).select_related("player")
        context |= {"text": text, "found": offered_for(section, text), "entered": entered}
    return render(request, "tournaments/found_players.html", context)


def _back_to_list(section: Section, seen: str) -> HttpResponse:
    """To the place of the entrant whom a page named as "3:P17", or else to the end."""
    number = number_in(seen.partition(":")[0])
    return redirect(f"{section.get_absolute_url()}?adding{f'={number}' if number else ''}")


def _back_to_entrant(section: Section, public_id: str) -> HttpResponse:
    """To the draft or, if it has several pages of entrants, to this one's."""
    own = section.entries.filter(player__public_id=public_id).values("number")[:1]
    page = section.entries.filter(number__lt=own).count() // PART + 1
    return redirect(f"{section.get_absolute_url()}?entrants={page}" if page > 1 else section)


def _chosen(request: StaffRequest, section: Section) -> Player | None:
    """The player whose button was pressed or, after Enter, the only one who fits as typed."""
    text = request.POST.get("q", "").strip()
    if public_id := request.POST.get("player"):
        found = list(Player.objects.filter(public_id=public_id))
    else:
        found = meant_by(section, text) if text else []
    if len(found) == 1:
        return found[0]
    if found:
        message = _("Several players fit “%(text)s”. Choose one from the list as you type.")
    else:
        message = _("No player who is not yet entered fits “%(text)s”.")
    messages.warning(request, message % {"text": text})
    return None


@requires(Role.DIRECTOR)
def new_entrant(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    section = open_section(request, pk, position)
    initial = {"name": request.GET.get("name", "")}
    form = NewPlayerForm(posted(request), initial=initial, instance=Player(tentative=True))
    if form.is_valid():
        replacing = request.GET.get("replace", "")
        with refusals_on(form), writing():
            enter_player(section, form.save(), by=request.user, replacing=replacing)
            return _back_to_list(section, replacing)
    return render_form(
        request, form, _("New player"), _("Add and enter"), template=PLAYER_FORM, back=section
    )


@requires(Role.DIRECTOR)
def mend_entrant(request: StaffRequest, pk: int, position: int, public_id: str) -> HttpResponse:
    """Mend the name and details of a player who was made for this draft."""
    section = open_section(request, pk, position)
    mendable = mendable_players(section.revision).filter(public_id=public_id)
    refusal = _("Only an officer can change this player now.")
    if not (player := mendable.first()):
        messages.error(request, refusal)
        return redirect(section)
    form = NewPlayerForm(posted(request), instance=player)
    if form.is_valid():
        with refusals_on(form), editing(section.revision, request.user):
            if not mendable.exists():
                raise Refused(refusal)
            form.save()
            return _back_to_entrant(section, public_id)
    return render_form(
        request, form, _("New player"), _("Save"), template=PLAYER_FORM, back=section
    )


@requires(Role.DIRECTOR)
def starting_rating(request: StaffRequest, pk: int, position: int, public_id: str) -> HttpResponse:
    section = open_section(request, pk, position)
    [contents] = load_sections([section])
    with refusals_as_messages(request):
        entrant = max(entries_of(contents, public_id).values(), key=lambda each: bool(each.start))
        given = entrant.start or entrant.struck
        initial = given._asdict() | {"rating": rating_text(given.rating)} if given else {}
        form = StartingRatingForm(posted(request), initial=initial)
        if "remove" in request.POST:
            give_start(section, public_id, None, by=request.user)
            return _back_to_entrant(section, public_id)
        if form.is_valid():
            with refusals_on(form):
                give_start(section, public_id, StartingRating(**form.cleaned_data), by=request.user)
                return _back_to_entrant(section, public_id)
        title = _("Starting rating of %(name)s") % {"name": entrant.name}
        template = "tournaments/starting_rating.html"
        return render_form(
            request, form, title, _("Save"), template=template, back=section, entrant=entrant
        )
    return redirect(section)
