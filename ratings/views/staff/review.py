"""The page before submitting or approving: checks, differences and the resulting ratings."""

from dataclasses import dataclass

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.models import Alias, Role
from federation.pages import number_in, refusals_as_messages
from federation.refusals import Refused
from ratings.imports.file_ratings import accept_file_ratings, file_ratings_in
from ratings.imports.forms import FileRatingsForm
from ratings.models import pool_decimals
from ratings.previews.outcomes import Outcome, writing_as_shown
from ratings.previews.proposals import Preview, Proposal, preview
from ratings.previews.starting_ratings import GivenStarts
from ratings.views.staff.effects import lists_reached, outcome_of_events, shown_events_effect
from tournaments.approval import decisions
from tournaments.approval.differences import differences
from tournaments.approval.forms import ApproveForm, DecisionForm, ReturnForm, SubmitForm
from tournaments.approval.mail import mail_decision
from tournaments.approval.permissions import is_next_stage, may_approve, may_edit
from tournaments.approval.striking import strike_start
from tournaments.approval.versions import refresh, require_version
from tournaments.checks.duplicates import check_duplicates
from tournaments.checks.findings import (
    Finding,
    errors_in,
    refuse_errors,
    stored_warnings,
    warnings_in,
)
from tournaments.checks.members import check_members
from tournaments.entry import rounds
from tournaments.formats.records import Event, Status
from tournaments.models import Revision
from tournaments.standings import LARGE_FIELD, PART, section_table
from tournaments.storage import load_event
from tournaments.views.drafts import open_revision

_MOST_DAYS_OPEN = 7
_FORM_OF = {
    "submit": "submit",
    "submit-and-approve": "submit",
    "approve": "approving",
    "take-back": "decision",
    "return": "returning",
}


@dataclass
class Review:
    event: Event
    errors: list[Finding]
    warnings: list[Finding]
    preview: Preview | None

    @property
    def warning_keys(self) -> list[str]:
        return [warning.key for warning in self.warnings]


@snapshot()
def _review(revision: Revision) -> Review:
    tournament, event = revision.tournament, load_event(revision)
    findings = decisions.check_revision(revision, event)
    findings += stored_warnings(revision.file_warnings)
    findings += check_members([event])
    findings += check_duplicates(tournament.pool, [event], besides=[tournament.pk])[0]
    if errors := errors_in(findings):
        return Review(event, errors, warnings_in(findings), None)
    result = preview(tournament.pool, [Proposal(event, tournament)])
    return Review(event, [], findings + result.warnings, result)


@requires(Role.DIRECTOR)
def review(request: StaffRequest, pk: int) -> HttpResponse:
    revision, action = open_revision(request, pk), request.POST.get("do", "")
    if action in _FORM_OF and revision.state != Revision.State.APPROVED:
        with refusals_as_messages(request):
            require_version(revision, number_in(request.POST.get("version")))
            # Only a submission acknowledges warnings, and finding them takes a replay.
            warnings = _review(revision).warning_keys if _FORM_OF[action] == "submit" else []
            form = _forms(request, revision, warnings)[_FORM_OF[action]]
            if form.is_valid():
                return _decide(request, revision, action, warnings, **form.cleaned_data)
    if named := request.POST.get("strike") or request.POST.get("put-back"):
        with refusals_as_messages(request), writing():
            refresh(revision)
            require_version(revision, number_in(request.POST.get("version")))
            strike_start([revision], named, back="put-back" in request.POST, by=request.user)
        return redirect("review", pk)
    return _page(request, pk)


def _forms(request: StaffRequest, revision: Revision, warnings: list[str]) -> dict[str, Form]:
    """The forms for the revision as it is now. The one that was sent keeps what was typed."""
    initial = {"version": revision.version}
    sent = {_FORM_OF.get(request.POST.get("do", "")): {**request.POST.dict(), **initial}}
    needs_reason = decisions.needs_reason(revision)
    return {
        "submit": SubmitForm(
            sent.get("submit"),
            initial={**initial, "reason": revision.reason},
            warnings=warnings,
            needs_reason=needs_reason,
        ),
        "approving": ApproveForm(
            sent.get("approving"),
            initial=initial,
            auto_id="approving_%s",
            needs_reason=needs_reason and not revision.reason,
        ),
        "decision": DecisionForm(sent.get("decision"), initial=initial),
        "returning": ReturnForm(sent.get("returning"), initial=initial),
    }


@snapshot()
def _page(request: StaffRequest, pk: int) -> HttpResponse:
    """Render the review page.

    All of it is read at one moment, so that its buttons decide on just what it shows.
    """
    revision = open_revision(request, pk)
    if revision.state == Revision.State.APPROVED:
        if request.method == "POST":
            messages.info(request, _("This is already approved."))
        return redirect(revision)
    checked = _review(revision)
    pool, rated = revision.tournament.pool, revision.tournament.current
    old = load_event(rated) if rated else None
    earlier = old.sections if old and is_next_stage(revision) else []
    sections = [each for each in checked.event.sections if not each.is_day]
    large = [s for s in sections if len(s.entrants) > LARGE_FIELD and "everyone" not in request.GET]
    context = {
        "revision": revision,
        "review": checked,
        "differences": differences(old, checked.event) if old else [],
        "earlier_stages": [each.name for each in earlier if each.games],
        "tables": [
            (each, None if each in large else section_table(each, checked.event, pool))
            for each in sections
        ],
        "unrated": sum(g.status is Status.UNRATED for s in checked.event.sections for g in s.games),
        "spellings": Alias.objects.filter(pk__in=revision.learnt.get("alias", [])).select_related(
            "player"
        ),
        "decimals": pool_decimals(pool),
        "pool": pool,
        "file_ratings": file_ratings_in(revision) if request.user.is_officer else [],
        "accepting": FileRatingsForm(),
        "may_edit": may_edit(request.user, revision),
        "may_approve": may_approve(request.user, revision, checked.event),
        **_forms(request, revision, checked.warning_keys),
    }
    if not checked.preview:  # Striking can leave a correction with nothing to correct.
        context["starts"] = starts = GivenStarts()
        starts.add_struck([checked.event])
    else:
        context["starts"] = checked.preview.starts
        context["sections"] = [
            (section, moves[:PART], len(moves[PART:])) if section in large else (section, moves, 0)
            for section, moves in checked.preview.sections
        ]
        days = sum(section.is_day for section, _moves in checked.preview.sections)
        context["folds_days"] = days > _MOST_DAYS_OPEN
        context["effect"] = shown_events_effect(pool, checked.preview)
        context["stamp"] = outcome_of_events(pool, checked.preview).stamp
        context["lists"] = lists_reached(pool, checked.preview.first_altered)
    return render(request, "ratings/staff/review.html", context)


def _outcome_now(revision: Revision) -> Outcome:
    """What the review page would show now.

    Only a replay can tell: a player's birth year, for one, is saved without a new pool version.
    """
    refresh(revision)
    checked = _review(revision)
    refuse_errors(checked.errors)
    assert checked.preview
    return outcome_of_events(revision.tournament.pool, checked.preview)


def _decide(
    request: StaffRequest,
    revision: Revision,
    action: str,
    warnings: list[str],
    version: int,
    reason: str = "",
    **ticks: bool,
) -> HttpResponse:
    stamp = request.POST.get("previewed") if action in ("approve", "submit-and-approve") else None
    with writing_as_shown(stamp, lambda: _outcome_now(revision)) if stamp else writing():
        if action in ("submit", "submit-and-approve"):
            decisions.submit_revision(
                revision, version=version, by=request.user, acknowledged=warnings, reason=reason
            )
            version = revision.version
        if action in ("approve", "submit-and-approve"):
            decisions.approve_revision(revision, version=version, by=request.user, reason=reason)
        elif action == "return":
            decisions.return_revision(revision, version=version, reason=reason, by=request.user)
        elif action == "take-back":
            decisions.take_back_revision(revision, version=version)
    if action == "take-back":
        return redirect(revision)
    if action == "submit":
        messages.success(request, _("Submitted. An officer will look at it."))
        return redirect("desk")
    mail_decision(request, revision)
    if action == "return":
        messages.success(request, _("Returned to its director."))
        return redirect("desk")
    messages.success(request, _("Approved. The ratings follow in a moment."))
    return redirect(revision)


@requires(Role.DIRECTOR)
@require_POST
def make_forfeit(request: StaffRequest, pk: int, section: int, game: int) -> HttpResponse:
    revision = open_revision(request, pk)
    with refusals_as_messages(request):
        version = number_in(request.POST.get("version"))
        require_version(revision, version)
        try:
            rounds.make_forfeit(
                revision.sections.all()[section], game, version=version, by=request.user
            )
        except IndexError:
            raise Http404 from None
        messages.success(request, _("That game is now a forfeit, and is not rated."))
    return redirect("review", pk)


@requires(Role.OFFICER)
@require_POST
def accept_ratings(request: StaffRequest, pk: int) -> HttpResponse:
    revision, form = open_revision(request, pk), FileRatingsForm(request.POST)
    with refusals_as_messages(request):
        if not form.is_valid():
            raise Refused(*map(str, form.errors["games"]))
        ids, games = request.POST.getlist("player"), form.cleaned_data["games"]
        count = accept_file_ratings(revision, ids, games=games, by=request.user)
        messages.success(request, _("Set ratings: %(count)s.") % {"count": count})
    return redirect("review", pk)
