"""A revision's way from draft to rated, and what an officer can do afterwards."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.actions import log, record_change
from federation.database import writing
from federation.models import Change, Federation, User
from federation.refusals import Refused
from tournaments.actions.drafts import refresh, refuse_twin, refuse_unseen
from tournaments.checks import check_event
from tournaments.findings import errors_in
from tournaments.juniors import mark_juniors
from tournaments.models import Entry, Revision, Tournament
from tournaments.permissions import is_next_stage, may_approve
from tournaments.schedule import first_rated_day, next_place
from tournaments.storage import load_event

State = Revision.State


@writing()
def submit_revision(
    revision: Revision,
    *,
    version: int,
    by: User | None,
    acknowledged: Sequence[str] = (),
    reason: str = "",
) -> None:
    """Hand a draft to the officers. Its version is the one that its author has looked at."""
    _hold(revision, version, State.DRAFT, State.RETURNED)
    _refuse_errors(revision)
    if revision.is_correction and not reason and not is_next_stage(revision):
        raise Refused(_("Say why the tournament is corrected."))
    revision.state, revision.submitted_at = State.SUBMITTED, timezone.now()
    revision.acknowledged, revision.reason = list(acknowledged), reason
    revision.version += 1
    revision.save()
    _log(Change.What.SUBMISSION, revision, by, reason)


@writing()
def take_back_revision(revision: Revision, *, version: int) -> None:
    _hold(revision, version, State.SUBMITTED)
    revision.state = State.DRAFT
    revision.save()


@writing()
def return_revision(revision: Revision, *, version: int, reason: str, by: User) -> None:
    _hold(revision, version, State.SUBMITTED)
    if not by.is_officer:
        raise Refused(_("Only an officer can return this."))
    revision.state, revision.return_reason = State.RETURNED, reason
    revision.save()
    _log(Change.What.RETURN, revision, by, reason)


@writing()
def approve_revision(revision: Revision, *, version: int, by: User | None) -> None:
    """Make a submitted revision count, and ask for its pool to be re-rated."""
    _hold(revision, version, State.SUBMITTED)
    if not may_approve(by, revision):
        raise Refused(_("Only an officer can approve this."))
    _refuse_errors(revision)
    make_current(revision, by=by)


def make_current(revision: Revision, *, by: User | None) -> None:
    """The approval itself, for a revision that has passed its checks in this transaction."""
    tournament = revision.tournament
    pool, replaced = tournament.pool, tournament.current
    revision.state, revision.approved_at = State.APPROVED, timezone.now()
    revision.reinstates = tournament.withdrawn
    revision.save()
    if pool.uses_age:
        mark_juniors(Entry.objects.filter(section__revision=revision))
    tournament.current, tournament.withdrawn = revision, False
    tournament.place = tournament.place or next_place(pool)
    tournament.save()
    record_change(
        pool,
        Change.What.CORRECTION if revision.reason else Change.What.APPROVAL,
        by=by,
        earliest=first_rated_day(pool, revision, replaced),
        tournament_id=tournament.pk,
        reason=revision.reason,
    )


@writing()
def withdraw_tournament(tournament: Tournament, *, reason: str, by: User | None) -> None:
    """Stop a tournament from counting. It keeps its address, and a correction brings it back."""
    tournament.refresh_from_db()
    if not tournament.current or tournament.withdrawn:
        raise Refused(_("This tournament is not rated, so there is nothing to withdraw."))
    tournament.withdrawn, tournament.withdrawal_reason = True, reason
    tournament.save()
    record_change(
        tournament.pool,
        Change.What.WITHDRAWAL,
        by=by,
        earliest=first_rated_day(tournament.pool, tournament.current),
        tournament_id=tournament.pk,
        reason=reason,
    )


@writing()
def swap_places(one: Tournament, other: Tournament, *, by: User | None) -> None:
    """Change which of two tournaments with equal dates is rated first."""
    one.refresh_from_db()
    other.refresh_from_db()
    one.place, other.place = other.place, one.place
    one.save()
    other.save()
    earliest = first_rated_day(one.pool, one.current, other.current)
    record_change(one.pool, Change.What.REORDER, by=by, earliest=earliest, tournament_id=one.pk)


def _log(what: Change.What, revision: Revision, by: User | None, reason: str) -> None:
    tournament = revision.tournament
    log(what, by=by, pool=tournament.pool, tournament_id=tournament.pk, reason=reason)


def _hold(revision: Revision, version: int, *states: State) -> None:
    refresh(revision)
    if revision.state not in states:
        state = revision.get_state_display().lower()
        raise Refused(_("Nothing was done, because this is now: %(state)s.") % {"state": state})
    refuse_unseen(revision, version)


def _refuse_errors(revision: Revision) -> None:
    event, pool = load_event(revision), revision.tournament.pool
    if errors := errors_in(check_event(event, pool, Federation.current().now().date())):
        raise Refused(*map(str, errors))
    refuse_twin(pool, event, revision.tournament)
