"""A revision's way from draft to rated, and what an officer can do afterwards."""

from collections.abc import Sequence
from itertools import count

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.bulk_writes import update_rows
from federation.changes import log, record_change, record_changes
from federation.database import chunks, require_writing, writing
from federation.models import Change, Federation, Pool, User
from federation.refusals import Refused
from tournaments.approval.differences import differences
from tournaments.approval.permissions import is_next_stage, may_approve
from tournaments.approval.reach import first_altered_days, rated_version
from tournaments.approval.versions import refresh, require_state, require_version
from tournaments.checks.events import check_event
from tournaments.checks.findings import Finding, refuse_errors
from tournaments.checks.identity import refuse_duplicate
from tournaments.formats.records import Event
from tournaments.juniors import mark_juniors
from tournaments.leftovers import clear_away, confirm_people, note_players
from tournaments.models import Entry, Revision, Tournament
from tournaments.schedule import first_rated_day, follow_stages, next_place
from tournaments.storage import load_event

State = Revision.State


def check_revision(revision: Revision, event: Event) -> list[Finding]:
    """What is wrong with a revision's own contents, which are given as `event`."""
    tournament = revision.tournament
    typed = list(revision.sections.values_list("typed_rounds", flat=True))
    findings = check_event(event, tournament.pool, Federation.today(), typed=typed)
    rated = rated_version(tournament)
    if rated and not differences(load_event(rated), event):
        text = _("Nothing differs from the rated version, so there is nothing to correct.")
        findings.append(Finding(text))
    return findings


def needs_reason(revision: Revision) -> bool:
    return revision.is_correction and not is_next_stage(revision)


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
    _require_as_seen(revision, version, State.DRAFT, State.RETURNED)
    follow_stages(revision)
    _refuse_errors(revision, reason)
    revision.state, revision.submitted_at = State.SUBMITTED, timezone.now()
    revision.acknowledged, revision.reason = list(acknowledged), reason
    revision.version += 1
    revision.save()
    _log(Change.What.SUBMISSION, revision, by, reason)


@writing()
def take_back_revision(revision: Revision, *, version: int) -> None:
    _require_as_seen(revision, version, State.SUBMITTED)
    revision.state = State.DRAFT
    revision.save()


@writing()
def return_revision(revision: Revision, *, version: int, reason: str, by: User) -> None:
    _require_as_seen(revision, version, State.SUBMITTED)
    if not by.is_officer:
        raise Refused(_("Only an officer can return this."))
    revision.state, revision.return_reason = State.RETURNED, reason
    revision.save()
    _log(Change.What.RETURN, revision, by, reason)


@writing()
def approve_revision(
    revision: Revision, *, version: int, by: User | None, reason: str = ""
) -> None:
    """Make a submitted revision count, and ask for its pool to be re-rated.

    A next stage needs a `reason` if it has become a correction since it was submitted.
    """
    _require_as_seen(revision, version, State.SUBMITTED)
    if not may_approve(by, revision, load_event(revision)):
        raise Refused(_("Only an officer can approve this."))
    revision.reason = revision.reason or reason
    _refuse_errors(revision, revision.reason)
    note_players(revision)
    revision.save(update_fields=["reason", "learnt"])
    make_current(revision.tournament.pool, [revision], by=by)
    clear_away()


def make_current(pool: Pool, revisions: Sequence[Revision], *, by: User | None) -> None:
    """Approve revisions that have passed their checks in this transaction."""
    require_writing()
    for some in chunks(revisions):
        _make_current(pool, some, by)


def _make_current(pool: Pool, revisions: list[Revision], by: User | None) -> None:
    prefetch_related_objects(revisions, "sections", "tournament__current__sections")
    places, now, changes = count(next_place(pool)), timezone.now(), []
    reaches = first_altered_days(pool, revisions)
    for revision in revisions:
        tournament = revision.tournament
        changes.append(
            Change(
                what=Change.What.CORRECTION if revision.reason else Change.What.APPROVAL,
                by=by,
                earliest=first_rated_day(pool, revision, tournament.current),
                reaches=reaches[revision.pk],
                tournament_id=tournament.pk,
                reason=revision.reason,
            )
        )
        revision.state, revision.approved_at = State.APPROVED, now
        revision.reinstates = tournament.withdrawn
        tournament.current, tournament.withdrawn = revision, False
        tournament.place = tournament.place or next(places)
        tournament.follow_current()
    update_rows(revisions, ["state", "approved_at", "reinstates"])
    update_rows(
        [revision.tournament for revision in revisions],
        ["current", "withdrawn", "place", "match_date", "match_time"],
    )
    confirm_people(revisions)
    if pool.uses_age:
        mark_juniors(Entry.objects.filter(section__revision__in=revisions))
    record_changes(pool, changes)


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


def _require_as_seen(revision: Revision, version: int, *states: State) -> None:
    refresh(revision)
    require_state(revision, *states)
    require_version(revision, version)


def _refuse_errors(revision: Revision, reason: str) -> None:
    event = load_event(revision)
    refuse_errors(check_revision(revision, event))
    refuse_duplicate(revision.tournament.pool, event, revision.tournament)
    if not reason and needs_reason(revision):
        raise Refused(_("Say why the tournament is corrected."))
