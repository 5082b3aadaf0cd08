"""What a program is told of what it has sent."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, Literal

from django.http import HttpRequest
from django.urls import reverse

from federation.pages import absolute
from ratings.api.schemas import Out
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent
from tournaments.models import Revision

State = Literal["approved", "waiting", "returned", "draft", "withdrawn"]
_STATES: dict[str, State] = {
    Revision.State.APPROVED: "approved",
    Revision.State.SUBMITTED: "waiting",
    Revision.State.RETURNED: "returned",
    Revision.State.DRAFT: "draft",
    WITHDRAWN: "withdrawn",
}


class Refusal(Out):
    detail: str


class Error(Out):
    loc: list[str | int]
    """Its place, such as ["body", "games", 0, "time"], which counts from 0, or a file's name
    with its row."""
    msg: str
    option: str = ""
    """Of an error in a file: the form field that would settle it, if one would."""


class Errors(Out):
    detail: list[Error]


class MatchedPlayer(Out):
    id: str | None
    """Null for a player who was sent without one and is not stored, as in a dry run."""
    name: str
    new: bool


class GameReceipt(Out):
    id: str
    outcome: Literal["added", "unchanged", "corrected", "withdrawn"]
    """Withdrawn is said of a game that comes again, unchanged, after its withdrawal."""
    state: State
    """Only an approved game counts. A waiting one needs an officer."""
    url: str | None
    """Its public page, once it is approved. Null for a new game in a dry run."""
    players: list[MatchedPlayer]
    """In the order in which they were sent."""
    warnings: list[str]


class GamesReceipt(Out):
    dry_run: bool
    games: list[GameReceipt]
    """In the order in which they were sent."""


class WithdrawalReceipt(Out):
    id: str
    outcome: Literal["withdrawn", "requested"]
    """An untrusted token can only request that an officer withdraws an approved game."""


class TournamentReceipt(Out):
    name: str
    date: dt.date
    games: int
    outcome: Literal["added", "unchanged", "corrected"]
    state: State
    return_reason: str | None
    """Why an officer has returned it."""
    url: str | None
    """Its public page. Null for a new one in a dry run."""


class FilesReceipt(Out):
    dry_run: bool
    tournaments: list[TournamentReceipt]
    new_players: list[str]
    warnings: list[str]
    unread_columns: list[str]


REFUSALS: dict[int, Any] = {401: Refusal, 429: Refusal, 503: Refusal}
BODY_REFUSALS = REFUSALS | {413: Refusal, 422: Errors}


def error(place: Sequence[str | int], text: str) -> dict[str, Any]:
    """An error in the shape that a bad parameter's has."""
    return {"loc": list(place), "msg": text}


def page_address(request: HttpRequest, tournament_id: int | None) -> str | None:
    return absolute(request, reverse("tournament", args=[tournament_id])) if tournament_id else None


def state_after(item: PlannedEvent, *, approving: bool) -> State:
    """The state in which storing its plan leaves an event."""
    if item.action is ImportAction.SKIP and item.state_here:
        return _STATES[item.state_here]
    return "approved" if approving and not item.is_held_back else "waiting"
