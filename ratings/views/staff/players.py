"""The officer's pages that change who a player is: editing, merging, splitting and erasing."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.changes import log
from federation.database import writing
from federation.forms import describe_edit
from federation.models import DETAILS, Change, Membership, Player, Role
from federation.names.folding import name_key
from federation.pages import (
    get_or_gone,
    posted,
    refusals_as_messages,
    refusals_on,
    render_form,
    writing_if_posted,
)
from federation.players.forms import PlayerForm
from federation.refusals import ChangedMeanwhile
from ratings.models import Merge
from ratings.players import merge, move
from ratings.players.duplicates import likely_duplicates, summaries_of, tell_apart
from ratings.players.edit import record_edits
from ratings.players.entries import NEW_PLAYER
from ratings.players.erase import erase_player
from ratings.players.erase_plan import ErasePlan
from ratings.players.forms import EraseForm, MergeForm, MoveForm, UntilForm
from ratings.players.merge import merge_players, preview_merge, refuse_merge
from ratings.players.move import preview_move, refuse_move
from ratings.views.staff.confirming import Confirmation, preview_then
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry


def current_player(public_id: str) -> Player:
    return get_object_or_404(Player.objects.current(), public_id=public_id)


@requires(Role.OFFICER)
def edit_player(request: StaffRequest, public_id: str = "") -> HttpResponse:
    with writing_if_posted(request):
        return _edit_player(request, public_id)


def _edit_player(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id) if public_id else None
    title = player.name if player else _("New player")
    form = PlayerForm(posted(request), instance=player)
    if player and player.erased:
        for name in form.fields.keys() - {"unlisted", "namesake"}:
            form.fields[name].disabled = True
    if form.is_valid():
        with refusals_on(form), writing():
            saved = form.save()
            log(Change.What.PLAYER, by=request.user, player=saved, reason=describe_edit("", form))
            record_edits({saved: form.changed_data}, by=request.user)
            messages.success(request, _("Saved %(player)s.") % {"player": saved.label})
            if player and not player.erased and name_key(title) != saved.key:
                messages.info(request, _("The former name stays as another spelling."))
            return redirect(saved)
    template = "federation/player_form.html"
    return render_form(
        request,
        form,
        title,
        _("Save"),
        template=template,
        player=player,
        has_members=Membership.objects.exists,
    )


@requires(Role.OFFICER)
def duplicates(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        with writing():
            pair = (current_player(request.POST.get(name, "")) for name in ("one", "other"))
            tell_apart(*pair)
        return redirect(request.get_full_path())
    page = Paginator(likely_duplicates(), 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "people": [record for pair in page for record in pair],
        "merges": list(Merge.objects.select_related("source__merged_into", "by")),
    }
    return render(request, "ratings/staff/duplicates.html", context)


@requires(Role.OFFICER)
def merge_page(request: StaffRequest) -> HttpResponse:
    if "swap" in request.POST:
        typed = {"source": request.POST.get("target"), "target": request.POST.get("source")}
        form = MergeForm(initial=typed)
    else:
        form = MergeForm(posted(request), initial=request.GET.dict())
    if form.is_valid():
        source, target = form.cleaned_data["source"], form.cleaned_data["target"]
        with refusals_on(form):
            return preview_then(
                request,
                lambda: _ask_merge(source, target),
                lambda: merge_players(source, target, by=request.user),
            ) or redirect("duplicates")
    return render_form(
        request,
        form,
        _("Merge two players"),
        _("Show a preview"),
        template="ratings/staff/merge.html",
        note=_("The old address leads to the record that is kept. A merge can be undone."),
    )


def _ask_merge(source: Player, target: Player) -> Confirmation:
    source.refresh_from_db()
    target.refresh_from_db()
    refuse_merge(source, target)
    records = summaries_of([source, target])
    described = []
    for player, *career in (records[source], records[target]):
        ids = [each.value for each in player.outside_ids.all()]
        described.append([career, ids, [player.plain_detail(each.name) for each in DETAILS]])
    return Confirmation(
        _("Merge %(source)s into %(target)s") % {"source": source.label, "target": target.label},
        _("Merge"),
        _("The players are merged. The ratings follow in a moment."),
        preview_merge(source, target),
        concerned=[source.pk, target.pk],
        template="ratings/staff/confirm_merge.html",
        details={"kept": records[target], "given_up": records[source], "player_details": DETAILS},
        gist=described,
    )


@requires(Role.OFFICER)
@require_POST
def undo_merge(request: StaffRequest, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        standing = get_or_gone(Merge.objects.all(), _("This merge is already undone."), pk=pk)
        merge.undo_merge(standing, by=request.user)
        messages.success(request, _("The merge is undone. The ratings follow in a moment."))
    return redirect("duplicates")


@requires(Role.OFFICER)
def move_entry(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id)
    asked = UntilForm(request.GET)
    until = asked.cleaned_data["until"] if asked.is_valid() else None
    form = MoveForm(posted(request), player=player, until=until)
    if form.is_valid():
        entry, target = form.cleaned_data["entry"], form.cleaned_data["target"]
        with refusals_on(form):
            return preview_then(
                request,
                lambda: _ask_move(entry, player, target),
                lambda: move.move_entry(entry, target, by=request.user),
            ) or redirect(target)
    note = _("Where two people have shared one record, move each of the other person's entries.")
    return render_form(
        request,
        form,
        _("Move an entry"),
        _("Show a preview"),
        template="ratings/staff/move.html",
        back=player,
        note=note,
        until=until,
    )


def _ask_move(entry: Entry, player: Player, target: Player) -> Confirmation:
    if not player.entries.filter(IS_RATED, pk=entry.pk):
        raise ChangedMeanwhile
    if target.pk:
        target.refresh_from_db()
    refuse_move(entry, target)
    section = entry.section
    return Confirmation(
        _("Move an entry"),
        _("Move the entry"),
        _("The entry is moved. The ratings follow in a moment."),
        [preview_move(entry, target)],
        [
            (_("Event"), ", ".join(filter(None, [str(section.revision), section.name]))),
            (_("Date"), section.last_day),
            (_("Taken from"), player.label),
            (_("Given to"), target.label if target.pk else f"{_('New player')}: {target}"),
        ],
        [player.pk, target.pk or NEW_PLAYER],
    )


@requires(Role.OFFICER)
def erase(request: StaffRequest, public_id: str) -> HttpResponse:
    player = current_player(public_id)
    form = EraseForm(posted(request))
    words, answers = (form.cleaned_data["words"], form.answers) if form.is_valid() else ([], {})
    if form.is_valid() and "erase" in request.POST:
        if form.was_shown:
            with refusals_as_messages(request):
                _report_erasure(request, erase_player(player, words, answers, by=request.user))
                return redirect(player)
        else:
            text = _(
                "Nothing is erased yet, because you changed the other words. Check what they "
                "remove, and press Erase again."
            )
            messages.warning(request, text)
    context = {
        "player": player,
        "form": form,
        "erasure": ErasePlan(player, words, answers),
        "details": ", ".join(str(each.field.verbose_name) for each in DETAILS),
    }
    return render(request, "ratings/staff/erase.html", context)


def _report_erasure(request: StaffRequest, is_compacted: bool) -> None:
    text = _(
        "The player is erased. Backups and downloads made before now still hold their details."
    )
    messages.success(request, text)
    if not is_compacted:
        text = _(
            "The database file could not be rewritten, so traces may remain in it, though no page "
            "shows them. Check that the disk has room, and then erase this player once more."
        )
        messages.warning(request, text)
