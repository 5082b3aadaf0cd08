"""Who may do what to a tournament. `None` is the command line, which may do anything."""

from federation.models import User
from tournaments.approval.differences import only_adds_stages
from tournaments.approval.starting_ratings import brings_starts
from tournaments.formats.records import Event
from tournaments.models import Revision, Tournament
from tournaments.storage import load_event


def may_manage(user: User | None, tournament: Tournament) -> bool:
    """Whether someone may propose a correction to a tournament, and answer its reports."""
    if user is None or user.is_officer or tournament.director_id == user.pk:
        return True
    return user.is_token and _is_token(tournament.director)


def may_open(user: User | None, revision: Revision) -> bool:
    return user is None or user.is_officer or revision.author_id == user.pk


def may_edit(user: User | None, revision: Revision) -> bool:
    if user and user.is_token:  # It has no page on which to take a submission back.
        return revision.state != Revision.State.APPROVED and _is_token(revision.author)
    if revision.state == Revision.State.SUBMITTED:
        return user is None or user.is_officer
    return revision.state != Revision.State.APPROVED and may_open(user, revision)


def may_approve(user: User | None, revision: Revision, event: Event) -> bool:
    """Whether someone may approve a revision, whose contents are `event`.

    A trusted director approves their own results, but not once they have been returned, and never a
    change to rated ones or a starting rating.
    """
    if user is None or user.is_officer:
        return True
    if not user.trusted or revision.author_id != user.pk or revision.return_reason:
        return False
    rated = revision.tournament.current if revision.is_correction else None
    if rated and not is_next_stage(revision):
        return False
    return not brings_starts(event, load_event(rated) if rated else None)


def is_next_stage(revision: Revision) -> bool:
    tournament = revision.tournament
    if not tournament.current or tournament.withdrawn:
        return False
    return only_adds_stages(load_event(tournament.current), load_event(revision))


def _is_token(account: User | None) -> bool:
    """A pool's tokens are one sender, so that a new one goes on where a revoked one stopped."""
    return account is not None and account.is_token
