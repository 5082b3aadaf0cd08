"""From an upload to drafts or players, by way of one review page."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.models import Player, Role
from federation.pages import posted, refusals_as_messages
from federation.players.nearest import found_or_nearest
from federation.refusals import Refused
from ratings.imports.dry_run import DryRun, compare_with_list, preview_plan, resulting_ratings
from ratings.imports.file_ratings import accept_visitors
from ratings.imports.forms import (
    ReadingForm,
    field_labels,
)
from ratings.imports.shown import refuse_unseen, stamp_of, stamp_of_outcome
from ratings.lists.earlier import OldListPlan, import_old_list, plan_old_list
from ratings.lists.listing import effect_of_events
from ratings.models import pool_decimals
from ratings.players.list_import import import_players
from ratings.players.list_plan import ListPlan, plan_list
from ratings.views.staff.confirming import lists_reached, shown_events_effect
from ratings.views.staff.uploads import kind_for
from tournaments.checks.findings import errors_in, warnings_in
from tournaments.formats.files import read_results
from tournaments.formats.reading import Reading, Source
from tournaments.imports.marks import MARKS
from tournaments.imports.matching import DOUBT, LINK
from tournaments.imports.people import Candidate, Person, answer_for
from tournaments.imports.plan import ResultsPlan, plan_results
from tournaments.imports.player_lists import read_player_list
from tournaments.imports.store import import_results
from tournaments.models import Upload
from tournaments.standings import standings

MOST_LISTED = 3_000
"""Past this, new players and sure matches are counted and not listed."""

Plan = ResultsPlan | ListPlan | OldListPlan


@requires(Role.DIRECTOR)
def review_upload(request: StaffRequest, pk: int) -> HttpResponse:
    if not Upload.objects.filter(pk=pk).exists():
        messages.info(request, _("That upload has been imported or discarded."))
        return redirect("desk")
    upload = get_object_or_404(request.user.uploads, pk=pk)
    kind = kind_for(request, upload.content)
    action = request.POST.get("do", "")
    if action in ("discard", "another"):
        upload.delete()
        again = reverse(kind.address, query={"pool": upload.pool_id or ""})
        return redirect(again if action == "another" else "desk")
    sources = [Source(file.name, bytes(file.content)) for file in upload.files.all()]
    form = kind.reading_form(posted(request), request.FILES or None)
    if upload.content == Upload.Content.RESULTS:
        reading = read_results(sources, form.options())
    else:
        reading = read_player_list(sources[0], form.options())

    if action in ("import", "approve") and form.is_valid():
        with refusals_as_messages(request), writing():
            plan, approve = _plan(request, upload, form, reading), action == "approve"
            dry_run = _dry_run(form, plan) if approve and isinstance(plan, ResultsPlan) else None
            if not _is_answered(request, plan) or errors_in(plan.findings):
                raise Refused(_("Nothing is imported yet. Settle what is marked below."))
            if isinstance(plan, ResultsPlan):
                refuse_unseen(plan, request.POST.get("shown", ""), approve=approve)
                _refuse_other_outcome(plan, dry_run, request.POST.get("previewed", ""))
            return _store(request, upload, form, plan, approved=dry_run)
    return _page(request, upload, form, reading)


@requires(Role.DIRECTOR)
def find_candidates(request: StaffRequest, pk: int) -> HttpResponse:
    """The players who fit a search, as answers to who a person in the upload is."""
    upload = get_object_or_404(request.user.uploads, pk=pk)
    key = request.GET.get("key", "")
    players = found_or_nearest(Player.objects.all(), request.GET.get("q", ""), most=10)
    # One who was chosen from an earlier search stays on the list.
    chosen = request.GET.get(f"who-{key}", "")
    kept = Player.objects.filter(public_id=chosen.removeprefix("id/"))
    players += [player for player in kept if player not in players]
    context = {
        "upload": upload,
        "key": key,
        "chosen": chosen,
        "players": players,
        "candidates": [Candidate(player, answer_for(player)) for player in players],
    }
    return render(request, "ratings/partials/found_candidates.html", context)


def _is_answered(request: StaffRequest, plan: Plan) -> bool:
    """Whether the user has said who everyone is who is in doubt."""
    return "rest-are-new" in request.POST or all(
        each.answer for each in plan.people if each.candidates
    )


@snapshot()
def _page(
    request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading
) -> HttpResponse:
    plan = _plan(request, upload, form, reading)
    context = _results(request, form, plan) if isinstance(plan, ResultsPlan) else {}
    findings = [each for each in plan.findings if each.option != DOUBT]
    errors, options = errors_in(findings), form.options()
    context |= {
        "upload": upload,
        "form": form,
        "reading": reading,
        "plan": plan,
        "errors": errors,
        "misread": any(
            each.option not in ("replace", LINK) and not each.question for each in errors
        ),
        "warnings": warnings_in(findings),
        "asked": {each.option for each in findings},
        "field_labels": field_labels(form.sheet_fields),
        "chosen_columns": options.columns,
        "answers": options.answers,
        "doubts": [each for each in plan.people if each.candidates],
        "undoubted": _undoubted([each for each in plan.people if not each.candidates]),
        "find_url": reverse("find_candidates", args=[upload.pk]),
    }
    return render(request, f"ratings/staff/upload_{upload.content}.html", context)


def _undoubted(people: list[Person]) -> list[tuple[str, int, list[Person], bool]]:
    """Those who need no answer in groups: each a title, a count, a list and whether it is open."""
    stored = [each for each in people if not each.is_new]
    groups = [
        (_("New players"), [each for each in people if each.is_new], True),
        (
            _("Matched under another name"),
            [each for each in stored if each.is_spelled_otherwise],
            True,
        ),
        (
            _("Matched to our players"),
            [each for each in stored if not each.is_spelled_otherwise],
            False,
        ),
    ]
    return [
        (title, len(group), group[:MOST_LISTED], matters and len(group) <= 20)
        for title, group, matters in groups
    ]


def _plan(request: StaffRequest, upload: Upload, form: ReadingForm, reading: Reading) -> Plan:
    pool, answers = upload.pool, form.who_is_who()
    if pool and upload.content == Upload.Content.RESULTS:
        replacing, marks = bool(form.value("replace")), form.options().answers.get(MARKS, "")
        return plan_results(
            pool, reading, by=request.user, replacing=replacing, marks=marks, answers=answers
        )
    as_of, games = form.value("as_of"), form.value("games")
    if upload.content == Upload.Content.OFFICIAL:
        return plan_old_list(reading, str(upload), pool=pool, day=as_of, answers=answers)
    return plan_list(reading, str(upload), pool=pool, as_of=as_of, games=games, answers=answers)


def _dry_run(form: ReadingForm, plan: ResultsPlan) -> DryRun | None:
    return preview_plan(plan, accept_ratings=bool(form.value("accept_ratings")))


def _stamp(plan: ResultsPlan, dry_run: DryRun) -> str:
    table = [(each.name, rating) for each, rating in resulting_ratings(plan, dry_run.preview)]
    return stamp_of_outcome(table, effect_of_events(plan.pool, dry_run.preview))


def _refuse_other_outcome(plan: ResultsPlan, approved: DryRun | None, stamp: str) -> None:
    """Refuse an approval that would not give the ratings of the dry run, if one was shown."""
    if approved and stamp and _stamp(plan, approved) != stamp:
        raise Refused(_("Nothing is imported yet. The dry run below has changed."))


def _results(request: StaffRequest, form: ReadingForm, plan: ResultsPlan) -> dict[str, Any]:
    """The games of a single event, and the ratings of a dry run if one is asked for."""
    sections = plan.events[0].event.sections if len(plan.events) == 1 else []
    context: dict[str, Any] = {
        "tables": [(each, standings(each, plan.pool.tie_breaks)) for each in sections]
    }
    dry_run = _dry_run(form, plan)
    context["shows_differences"] = _is_answered(request, plan)
    context["shown"] = stamp_of(plan, with_differences=context["shows_differences"])
    if not dry_run:
        return context
    result = dry_run.preview
    context["lists"] = lists_reached(plan.pool, result.first_altered)
    action = request.POST.get("do")
    is_shown_anew = action == "approve" and "previewed" in request.POST
    if action != "dry-run" and not is_shown_anew:
        return context
    context |= {
        "stamp": _stamp(plan, dry_run),
        "outcome": resulting_ratings(plan, result),
        "accepted": len(dry_run.visitors.replayed),
        "effect": shown_events_effect(plan.pool, result),
        "decimals": pool_decimals(plan.pool),
    }
    for source in form.value("compare") or []:
        try:
            context["comparison"] = compare_with_list(plan, result.ratings, source)
        except Refused as refusal:
            form.add_error("compare", list(refusal.lines[:10]))
    return context


def _store(
    request: StaffRequest,
    upload: Upload,
    form: ReadingForm,
    plan: Plan,
    *,
    approved: DryRun | None,
) -> HttpResponse:
    """Store the plan. Results stay drafts, unless their dry run is given as `approved`."""
    user, files, approve = request.user, str(upload), approved is not None
    if approve and not user.is_officer:
        raise PermissionDenied
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        return redirect("desk")  # The button was pressed twice.
    if isinstance(plan, ListPlan):
        import_players(plan, files=files, by=user)
        messages.success(request, _("The list is imported."))
        return redirect("players")
    reason = form.value("reason") or ""
    if isinstance(plan, OldListPlan):
        return redirect(import_old_list(plan, reason=reason, by=user))
    revisions = import_results(plan, files=files, by=user, approve=approve, reason=reason)
    if approved:
        accept_visitors(plan, approved.visitors, revisions, by=user)
    drafts = [each for each in revisions if each.state != each.State.APPROVED]
    if count := len(revisions) - len(drafts):
        text = ngettext("%(count)s event is approved.", "%(count)s events are approved.", count)
        messages.success(request, text % {"count": count})
    if drafts:
        text = ngettext(
            "%(count)s draft is made, and waits to be checked and submitted.",
            "%(count)s drafts are made, and wait to be checked and submitted.",
            len(drafts),
        )
        messages.info(request, text % {"count": len(drafts)})
    return redirect("review", revisions[0].pk) if len(revisions) == 1 else redirect("desk")
