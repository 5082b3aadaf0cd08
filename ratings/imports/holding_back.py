"""What “Import and approve” leaves as drafts."""

from federation.models import User
from tournaments.approval.differences import only_adds_stages
from tournaments.approval.starting_ratings import brings_starts
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import PlannedEvent
from tournaments.storage import load_event


def hold_back(plan: ResultsPlan, by: User) -> None:
    """Hold back the separate games that have warnings, and what only an officer may approve.

    An answered question holds nothing back, nor does a tournament's warning, which the page shows.
    """
    is_of_many = len(plan.incoming) > 1
    for item in plan.incoming:
        has_warnings = any(not each.question for each in item.warnings)
        is_doubtful_game = is_of_many and item.event.is_single_game and has_warnings
        if is_doubtful_game or _needs_an_officer(item, by):
            item.is_held_back = True


def _needs_an_officer(item: PlannedEvent, by: User) -> bool:
    """The rules of `may_approve`, for an event that is not stored yet.

    A director who is not trusted approves nothing, and is shown what an officer's approval gives.
    """
    if by.is_officer or not by.trusted:
        return False
    stored = item.stored
    if not stored or not stored.tournament.current:
        return bool(stored and stored.return_reason) or brings_starts(item.event, None)
    rated = load_event(stored.tournament.current)
    is_next_stage = not stored.tournament.withdrawn and only_adds_stages(rated, item.event)
    return not is_next_stage or brings_starts(item.event, rated)
