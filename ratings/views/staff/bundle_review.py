"""The one page of an upload, a club night or a token's games, with the decisions on all of it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import in_order, snapshot, writing
from federation.models import Alias, Role, Token
from federation.pages import Gone, number_in, refusals_as_messages
from federation.refusals import ChangedMeanwhile, Refused
from federation.templatetags.figures import figure
from ratings.models import pool_decimals
from ratings.previews.bundles import BundlePlan, plan_bundle
from ratings.previews.outcomes import Outcome, writing_as_shown
from ratings.views.staff.effects import lists_reached, outcome_of_events, shown_events_effect
from tournaments.approval import bundle_decisions
from tournaments.approval.bundle_checks import versions_of
from tournaments.approval.bundles import Bundle
from tournaments.approval.forms import BundleReturnForm
from tournaments.approval.mail import mail_bundle_decision
from tournaments.approval.striking import strike_start
from tournaments.checks.members import check_members
from tournaments.entry.drafts import discard_events
from tournaments.entry.evenings import typing_key
from tournaments.leftovers import ids_in
from tournaments.models import Batch, Revision
from tournaments.storage import load_events

State = Revision.State

MOST_LISTED = 5_000
"""A token's games are decided on so many at a time, since there is no end to them."""
MOST_HELD_LISTED = 1_000


@requires(Role.DIRECTOR)
def review_batch(request: StaffRequest, pk: int) -> HttpResponse:
    batch = Batch.objects.exclude(pool=None).filter(pk=pk).first()
    if not batch or not Bundle.of(batch).is_open_to(request.user):
        raise Gone(_("This draft has been discarded or replaced by a file, or is someone else's."))
    return _review(request, Bundle.of(batch))


@requires(Role.OFFICER)
def review_sent_games(request: StaffRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    return _review(request, Bundle(token.pool, token.account))


def _review(request: StaffRequest, bundle: Bundle) -> HttpResponse:
    """Show the page or decide. A tick posts to it without an action, for the ratings it gives."""
    action = request.POST.get("do", "")
    returning = BundleReturnForm(request.POST if action.startswith("return") else None)
    with refusals_as_messages(request):
        if named := request.POST.get("strike") or request.POST.get("put-back"):
            with writing():
                back = "put-back" in request.POST
                edited = strike_start(_as_shown(request, bundle), named, back=back, by=request.user)
            return _page(request, bundle, returning, edited)
        if action == "approve":
            return _approve(request, bundle)
        if action == "submit":
            return _submit(request, bundle)
        if action == "take-back":
            with writing():
                bundle_decisions.take_back_events(_as_shown(request, bundle))
            return redirect(bundle)
        if action in ("return", "return-ticked") and returning.is_valid():
            return _return(request, bundle, returning.cleaned_data["reason"])
        if action in ("discard", "discard-ticked"):
            with writing():
                discard_events(bundle, _chosen(request, bundle), by=request.user)
            messages.success(request, _("The draft is discarded."))
            return redirect(bundle if bundle.drafts().exists() else "desk")
    return _page(request, bundle, returning)


def _part(request: StaffRequest, bundle: Bundle, last: int = 0) -> list[Revision]:
    """What the page is about: the submitted events or the drafts, whichever there are.

    If there are both, the address chooses, and otherwise the author gets the drafts.
    """
    usual = "drafts" if request.user == bundle.author else "submitted"
    parts = [bundle.submitted(), bundle.drafts()]
    if request.GET.get("part", usual) == "drafts":
        parts.reverse()
    found = parts[0] if parts[0].exists() else parts[1]
    found = found.select_related("tournament__current")
    if not bundle.batch:
        found = (found.filter(pk__lte=last) if last else found)[:MOST_LISTED]
    revisions = list(found)
    for revision in revisions:
        revision.tournament.pool = bundle.pool
    return revisions


def _as_shown(request: StaffRequest, bundle: Bundle) -> list[Revision]:
    """The events that the page had, if they are as they were. A token may have sent more since."""
    revisions = _part(request, bundle, number_in(request.POST.get("last")))
    if not revisions or versions_of(revisions) != request.POST.get("versions"):
        raise ChangedMeanwhile
    return revisions


def _chosen(request: StaffRequest, bundle: Bundle) -> list[Revision]:
    """All that the page had or, if its button says so, the ticked ones."""
    revisions = _as_shown(request, bundle)
    if not request.POST["do"].endswith("-ticked"):
        return revisions
    ticked = {number_in(tick.partition("-")[0]) for tick in request.POST.getlist("tick")}
    if not (chosen := [each for each in revisions if each.pk in ticked]):
        raise Refused(_("Nothing is ticked."))
    return chosen


def _plan(
    request: StaffRequest,
    bundle: Bundle,
    revisions: Sequence[Revision],
    edited: Collection[int] = (),
) -> BundlePlan:
    ticks = request.POST.getlist("tick")
    return plan_bundle(bundle, revisions, ticks, by=request.user, just_edited=edited)


def _outcome(plan: BundlePlan) -> Outcome:
    if not plan.preview:
        return Outcome("", ())
    decimals = pool_decimals(plan.pool)
    table: list[object] = [each.tick for each in plan.previewed]
    for move in plan.moves:
        table.append((move.entrant.id, figure(move.before, decimals), figure(move.after, decimals)))
    table += [each.named for each in plan.preview.starts.counting]
    return outcome_of_events(plan.pool, plan.preview, table)


def _approve(request: StaffRequest, bundle: Bundle) -> HttpResponse:
    plans = []

    def foretell() -> Outcome:
        plans.append(_plan(request, bundle, _as_shown(request, bundle)))
        if not plans[-1].approvable:
            raise Refused(_("There is nothing here that you can approve."))
        return _outcome(plans[-1])

    with writing_as_shown(request.POST.get("previewed", ""), foretell):
        _as_shown(request, bundle)
        plan = plans[-1]
        bundle_decisions.approve_events(bundle, plan.approvable, by=request.user)
    approved = [each.revision for each in plan.approvable]
    mail_bundle_decision(request, bundle, State.APPROVED, approved)
    messages.success(request, _("Approved. The ratings follow in a moment."))
    _tell_of_held(request, len(plan.events) - len(plan.approvable))
    return redirect(bundle)


def _submit(request: StaffRequest, bundle: Bundle) -> HttpResponse:
    with snapshot():
        plan = _plan(request, bundle, _as_shown(request, bundle))
    if not plan.passing:
        raise Refused(_("Nothing is ticked."))
    with writing():
        _as_shown(request, bundle)
        bundle_decisions.submit_events(bundle, plan.passing, by=request.user)
    messages.success(request, _("Submitted. An officer will look at it."))
    _tell_of_held(request, held := len(plan.events) - len(plan.passing))
    return redirect(f"{bundle.get_absolute_url()}?part=drafts" if held else "desk")


def _return(request: StaffRequest, bundle: Bundle, reason: str) -> HttpResponse:
    with writing():
        revisions = _chosen(request, bundle)
        bundle_decisions.return_events(bundle, revisions, reason=reason, by=request.user)
    mail_bundle_decision(request, bundle, State.RETURNED, revisions, reason)
    messages.success(request, _("Returned to its director."))
    return redirect(bundle if bundle.submitted().exists() else "desk")


def _tell_of_held(request: StaffRequest, count: int) -> None:
    if count:
        messages.warning(request, _("Held back, and listed below: %(count)s.") % {"count": count})


@snapshot()
def _page(
    request: StaffRequest, bundle: Bundle, returning: BundleReturnForm, edited: Collection[int] = ()
) -> HttpResponse:
    """All of it is read at one moment, so that its buttons decide on just what it shows."""
    last = 0 if "do" in request.POST else number_in(request.POST.get("last"))
    context: dict[str, Any] = {"bundle": bundle, "pool": bundle.pool}
    revisions = [] if request.GET.get("part") == State.APPROVED else _part(request, bundle, last)
    if not revisions:
        return render(request, "ratings/staff/bundle_done.html", context | _done(request, bundle))
    plan = _plan(request, bundle, revisions, edited)
    is_submitted = revisions[0].state == State.SUBMITTED
    submitted, drafts = bundle.submitted().count(), bundle.drafts().count()
    reasons = (each.return_reason for each in revisions if each.return_reason)
    returned = any(each.state == State.RETURNED for each in revisions)
    context |= {
        "plan": plan,
        "state": State.RETURNED if returned else State(revisions[0].state),
        "is_submitted": is_submitted,
        "return_reasons": list(dict.fromkeys(reasons))[:10],
        "waiting": submitted if is_submitted else drafts,
        "other_part": drafts if is_submitted else submitted,
        "held": plan.held[:MOST_HELD_LISTED],
        "listed": plan.events[:MOST_LISTED],
        "spellings": _spellings(revisions),
        "ticks": plan.ticks,
        "non_members": check_members(each.event for each in plan.events),
        "versions": versions_of(revisions),
        "last": revisions[-1].pk,
        "stamp": _outcome(plan).stamp,
        "decimals": pool_decimals(bundle.pool),
        "returning": returning,
    }
    if bundle.batch and bundle.batch.evening and (request.user.is_officer or not is_submitted):
        context["typing_key"] = typing_key(request.user, bundle.batch.key)
    if plan.preview:
        context["effect"] = shown_events_effect(bundle.pool, plan.preview)
        context["lists"] = lists_reached(bundle.pool, plan.preview.first_altered)
    return render(request, "ratings/staff/bundle.html", context)


def _spellings(revisions: Sequence[Revision]) -> list[Alias]:
    """The other spellings that these events' file was matched by, and that approval confirms."""
    pks = sorted(ids_in(each.learnt for each in revisions)["alias"])
    return in_order(Alias.objects.select_related("player"), pks, MOST_HELD_LISTED)


def _done(request: StaffRequest, bundle: Bundle) -> dict[str, Any]:
    """A page of what a batch has had approved, as it is now."""
    if not bundle.batch:
        return {}
    own = bundle.batch.revisions.filter(state=State.APPROVED)
    pks = own.order_by("pk").values_list("pk", flat=True)
    page = Paginator(pks, 200).get_page(request.GET.get("page"))
    approved = bundle.revisions().filter(pk__in=list(page)).select_related("tournament__current")
    current = {each.tournament: each.tournament.current or each for each in approved}
    events = load_events(current.values())
    return {
        "page": page,
        "rated": [(each, events[now.pk]) for each, now in current.items()],
        "submitted": bundle.submitted().count(),
        "drafts": bundle.drafts().count(),
    }
