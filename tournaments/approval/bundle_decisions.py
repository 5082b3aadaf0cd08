"""Submitting, taking back, returning and approving many of a bundle's events at once.

The caller holds `writing()`, and has made sure within it that the events are as they were read.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Change, User
from federation.refusals import Refused
from tournaments.approval.bundle_checks import CheckedEvent
from tournaments.approval.bundles import Bundle
from tournaments.approval.decisions import make_current
from tournaments.approval.permissions import may_approve
from tournaments.approval.versions import require_state
from tournaments.checks.findings import refuse_errors
from tournaments.leftovers import clear_away, note_players
from tournaments.models import Batch, Entry, Revision
from tournaments.schedule import next_place

State = Revision.State


def submit_events(bundle: Bundle, events: Sequence[CheckedEvent], *, by: User) -> None:
    """Hand drafts to the officers. Their warnings count as seen."""
    _submit(events)
    log_bundle(Change.What.SUBMISSION, bundle, len(events), by=by)


def take_back_events(revisions: Sequence[Revision]) -> None:
    _require_all(revisions, State.SUBMITTED)
    _update(revisions, state=State.DRAFT)


def return_events(bundle: Bundle, revisions: Sequence[Revision], *, reason: str, by: User) -> None:
    _require_all(revisions, State.SUBMITTED)
    if not by.is_officer:
        raise Refused(_("Only an officer can return this."))
    _update(revisions, state=State.RETURNED, return_reason=reason)
    log_bundle(Change.What.RETURN, bundle, len(revisions), by=by, reason=reason)


def approve_events(bundle: Bundle, events: Sequence[CheckedEvent], *, by: User) -> None:
    """Make events count, whether they were submitted or are still drafts."""
    revisions = [each.revision for each in events]
    if not all(may_approve(by, each.revision, each.event) for each in events):
        raise Refused(_("Only an officer can approve this."))
    refuse_errors(finding for each in events for finding in each.findings)
    _submit([each for each in events if each.revision.state != State.SUBMITTED])
    if bundle.batch:
        _note_added_players(bundle.batch, revisions)
    _give_places(bundle, revisions)
    make_current(bundle.pool, revisions, by=by)
    clear_away()


def log_bundle(
    what: Change.What, bundle: Bundle, events: int, *, by: User, reason: str = ""
) -> None:
    """One line in the log for all of them."""
    said = f"{bundle} ({events})"
    log(what, by=by, pool=bundle.pool, reason=f"{said}: {reason}" if reason else said)


def _submit(events: Sequence[CheckedEvent]) -> None:
    _require_all([each.revision for each in events], State.DRAFT, State.RETURNED)
    refuse_errors(finding for each in events for finding in each.findings)
    _update(
        [each.revision for each in events],
        state=State.SUBMITTED,
        submitted_at=timezone.now(),
        acknowledged=[],
        version=F("version") + 1,
    )
    for each in events:
        revision = each.revision
        revision.version += 1
        revision.acknowledged = [warning.key for warning in each.warnings]
        if revision.acknowledged or revision.follows_stages:
            revision.save(update_fields=["acknowledged", "date", "start_date"])


def _require_all(revisions: Sequence[Revision], *states: State) -> None:
    for revision in revisions:
        require_state(revision, *states)


def _update(revisions: Sequence[Revision], **values: Any) -> None:
    require_writing()
    for some in chunks(each.pk for each in revisions):
        Revision.objects.filter(pk__in=some).update(**values)


def _note_added_players(batch: Batch, revisions: Sequence[Revision]) -> None:
    """Note the players who were made as these drafts were edited, so that an undo takes them."""
    known = set(batch.added.get("player", []))
    entries = Entry.objects.filter(section__revision__batch=batch, player__tentative=True)
    seated = entries.values_list("section__revision", "player")
    edited = {pk for pk, player in seated if player not in known}
    for revision in revisions:
        if revision.pk in edited:
            note_players(revision)
            revision.save(update_fields=["learnt"])


def _give_places(bundle: Bundle, approved: Sequence[Revision]) -> None:
    """Put these in the bundle's order, and keep a place for each that stays behind among them.

    A single game has had its place since it was stored.
    """
    going = {each.pk: each.tournament for each in approved}
    unplaced = bundle.revisions().open().filter(pk__lte=max(going), tournament__place=None)
    places = count(next_place(bundle.pool))
    for pk, tournament in list(unplaced.values_list("pk", "tournament")):
        if pk in going:
            going[pk].place = next(places)
        else:
            bundle.pool.tournaments.filter(pk=tournament).update(place=next(places))
