"""Entry lists: making one, and the page on which it is seeded, printed and downloaded."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.models import Player, Role
from federation.pages import (
    download,
    get_or_gone,
    number_in,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
)
from federation.refusals import Refused
from ratings.seeding import entry_lists
from ratings.seeding.downloads import hand_out
from ratings.seeding.forms import AddForm, DetailsForm, NameForm, NewListForm
from ratings.seeding.pasting import Pasted, read_pasted
from ratings.seeding.seeds import Seeding
from tournaments.imports.entry_names import Entered
from tournaments.imports.people import NEW
from tournaments.models import EntryList
from tournaments.views.announcements import open_announcement
from tournaments.wording import some_names


def _open(request: StaffRequest, pk: int) -> EntryList:
    lists = EntryList.objects.open_to(request.user).select_related("pool")
    return get_or_gone(lists, _("This entry list has been deleted, or is someone else's."), pk=pk)


def _tell_repeats(request: StaffRequest, names: list[str]) -> None:
    if names:
        text = _("Already on the list, and not added again: %(names)s")
        messages.info(request, text % {"names": some_names(list(dict.fromkeys(names)))})


@requires(Role.DIRECTOR)
def new_entry_list(request: StaffRequest) -> HttpResponse:
    new = EntryList(director=request.user)
    initial: dict[str, object] = {"day": timezone.localdate()}
    announced = None
    if "tournament" in request.GET:
        announced = open_announcement(request, number_in(request.GET["tournament"]))
        new.tournament = tournament = announced.tournament
        if request.method == "GET" and (made := tournament.entry_lists.first()):
            return redirect(made)
        initial = {"name": announced.name, "day": announced.first_day, "pool": tournament.pool}
    form = NewListForm(posted(request), initial=initial)
    if form.is_valid():
        form.fill(new)
        with refusals_on(form):
            with snapshot():
                people = read_pasted(form.cleaned_data["names"], new.pool)
            return redirect(_make(request, form, new, people))
    return render_form(request, form, _("New entry list"), _("Seed"), back=announced)


@writing()
def _make(
    request: StaffRequest, form: NewListForm, new: EntryList, people: list[Pasted]
) -> EntryList:
    """The same form can come again, perhaps after going back to add a name."""
    made = EntryList.objects.filter(key=form.cleaned_data["key"]).first()
    if not made:
        new.key = form.cleaned_data["key"]
        _tell_repeats(request, entry_lists.start_entry_list(new, people))
        return new
    if (made.director, made.pool, made.name, made.day) != (
        new.director,
        new.pool,
        new.name,
        new.day,
    ):
        form.data = {**request.POST.dict(), "key": str(new.key)}
        text = _("This form has already made “%(name)s”. Send it again to make another list.")
        raise Refused(text % {"name": made})
    entry_lists.add_names(made, people, by=request.user)
    if (new.cut_off, new.rounds, new.sizes) != (made.cut_off, made.rounds, made.sizes):
        messages.info(request, _("This list was already made, and keeps its details."))
    return made


@requires(Role.DIRECTOR)
def entry_list(request: StaffRequest, pk: int) -> HttpResponse:
    own, action = _open(request, pk), request.POST.get("do", "")
    form = AddForm(request.POST if action == "add" else None, pool=own.pool)
    if form.is_valid():
        with refusals_on(form):
            with snapshot():
                people = read_pasted(form.cleaned_data["names"], own.pool)
            if player := form.cleaned_data["player"]:
                people.append(Pasted(player.name, player))
            repeats = entry_lists.add_names(own, people, by=request.user)
            messages.success(
                request, _("Names added: %(count)s.") % {"count": len(people) - len(repeats)}
            )
            _tell_repeats(request, repeats)
            return redirect(own)
    with snapshot():
        seeding = Seeding(own)
    with refusals_as_messages(request):
        if action == "settle":
            entry_lists.settle_names(own, _answers(request, seeding), by=request.user)
            return redirect(own)
        if "file" in request.POST:
            kind, _slash, division = request.POST["file"].partition("/")
            return download(*hand_out(seeding, kind, division))
    doubts = [(each, request.POST.get(f"who-{each.row.pk}")) for each in seeding.doubts]
    context = {"list": own, "seeding": seeding, "form": form, "doubts": doubts}
    return render(request, "ratings/seeding/entry_list.html", context)


def _answers(request: StaffRequest, seeding: Seeding) -> list[tuple[Entered, Player | None]]:
    """The answers to doubts that are still open. "New" rules out only those who were shown."""
    answers: list[tuple[Entered, Player | None]] = []
    stale = {name for name in request.POST if name.startswith("who-")}
    for doubt in seeding.doubts:
        field = f"who-{doubt.row.pk}"
        answer, offered = request.POST.get(field), {str(each.pk): each for each in doubt.candidates}
        if answer in offered:
            answers.append((doubt, offered[answer]))
        elif answer == " ".join([NEW, *offered]):
            answers.append((doubt, None))
        else:
            continue
        stale.remove(field)
    if stale:
        messages.warning(
            request, _("Some names had changed or were settled meanwhile. Check them.")
        )
    return answers


@requires(Role.DIRECTOR)
def entry_list_details(request: StaffRequest, pk: int) -> HttpResponse:
    own = _open(request, pk)
    if request.POST.get("do") == "delete":
        with refusals_as_messages(request):
            entry_lists.delete_entry_list(own, by=request.user)
        return redirect("desk")
    form = DetailsForm(posted(request), initial=DetailsForm.initial_for(own))
    if form.is_valid():
        if not set(form.changed_data) - {"version"}:
            return redirect(own)
        edited = _open(request, pk)
        form.fill(edited)
        with refusals_on(form):
            entry_lists.save_details(edited, form.cleaned_data["version"], by=request.user)
            return redirect(own)
        form.data = {**request.POST.dict(), "version": own.version}
    template = "ratings/seeding/details.html"
    return render_form(
        request, form, _("Ratings and divisions"), _("Save"), back=own, template=template
    )


@requires(Role.DIRECTOR)
def entry_list_name(request: StaffRequest, pk: int, row: int) -> HttpResponse:
    own = _open(request, pk)
    with snapshot():
        seeding = Seeding(own)
    seed = next((each for each in seeding.seeds if each.entered.row.pk == row), None)
    if request.POST.get("do") == "remove":
        entry_lists.remove_names(
            own, [each.pk for each in seed.rows] if seed else [], by=request.user
        )
        return redirect(own)
    if not seed:
        raise Http404
    entered, player = seed.entered, seed.entered.player
    shown = player.label if player else entered.name
    moved = entered.row.division
    state = f"{shown} {moved}".strip()
    initial = {"player" if player else "name": shown, "division": moved, "seen": state}
    form = NameForm(posted(request), initial=initial, letters=seeding.letters)
    if form.is_valid():
        name, chosen, seen = (form.cleaned_data[each] for each in ("name", "player", "seen"))
        is_another = (chosen.label if chosen else name) != shown
        division = form.cleaned_data.get("division", moved)
        if not is_another and division == moved:
            return redirect(own)
        with refusals_on(form), writing():
            if seen != state:
                form.data = {**request.POST.dict(), "seen": state}
                raise Refused(
                    _("This was changed after you opened the page. Save again to overwrite it.")
                )
            if is_another:
                entry_lists.change_name(entered.row, name, chosen, by=request.user)
            if division != moved:
                entry_lists.move_name(entered.row, division, by=request.user)
            return redirect(own)
    template = "ratings/seeding/name.html"
    return render_form(request, form, shown, _("Save"), back=own, template=template)
