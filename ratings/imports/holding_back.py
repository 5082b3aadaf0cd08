"""What “Import and approve” leaves as drafts, and the ratings that the rest gives."""

from federation.models import User
from ratings.imports.dry_run import DryRun, preview_plan
from tournaments.approval.differences import only_adds_stages
from tournaments.checks.findings import errors_in
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import PlannedEvent
from tournaments.storage import load_event


def hold_back(plan: ResultsPlan, by: User) -> int:
    """Hold back the separate games that have warnings, and what only an officer may approve.

    Returns how many that adds. A tournament's warnings are seen on the page, and hold up nothing.
    """
    added, is_of_many = 0, len(plan.incoming) > 1
    for item in plan.incoming:
        is_doubtful = is_of_many and item.event.is_single_game and _has_warnings(item)
        if not item.is_held_back and (is_doubtful or _needs_an_officer(item, by)):
            item.is_held_back = True
            added += 1
    return added


def preview_approval(plan: ResultsPlan, by: User, *, accept_ratings: bool) -> DryRun | None:
    """The dry run of what is not held back, once the warnings that need ratings are known."""
    hold_back(plan, by)
    dry_run = preview_plan(plan, accept_ratings=accept_ratings)
    if not dry_run or errors_in(plan.findings) or not hold_back(plan, by):
        return dry_run
    findings = list(plan.findings)
    dry_run = preview_plan(plan, accept_ratings=accept_ratings)
    plan.findings = findings + errors_in(plan.findings)
    return dry_run


def _has_warnings(item: PlannedEvent) -> bool:
    return any(not each.question for each in item.warnings)


def _needs_an_officer(item: PlannedEvent, by: User) -> bool:
    """The rules of `may_approve`, for an event that is not stored yet.

    A director who is not trusted approves nothing, and is shown what an officer's approval gives.
    """
    if by.is_officer or not by.trusted or not item.stored:
        return False
    tournament = item.stored.tournament
    if not tournament.current:
        return bool(item.stored.return_reason)
    return tournament.withdrawn or not only_adds_stages(load_event(tournament.current), item.event)
