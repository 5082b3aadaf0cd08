"""Sending, correcting and withdrawing single games."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ninja import Router, Status
from ninja.errors import HttpError, ValidationError

from federation.accounts.tokens import note_use
from federation.database import writing
from federation.names.folding import tidy
from federation.refusals import Refused
from ratings.api.sending import answers
from ratings.api.sending.access import PoolToken, TokenRequest, reading_options
from ratings.api.sending.game_reading import SentGames, read_games
from tournaments.checks.findings import Finding, errors_in
from tournaments.formats import limits
from tournaments.imports import sent_games, sent_withdrawals
from tournaments.imports.people import Person
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import PlannedEvent

router = Router(tags=["Sending results"])

# Ninja would stop at the body's first kind of error, so the view reads it and this describes it.
_BODY = SentGames.model_json_schema(ref_template="#/components/schemas/{model}")
BODY_SCHEMAS = _BODY.pop("$defs")
_REQUEST_BODY = {"required": True, "content": {"application/json": {"schema": _BODY}}}


@router.post(
    "/pools/{slug}/games",
    auth=PoolToken(most_bytes=limits.SENT_GAMES_BYTES, parameters=["dry_run"]),
    response={200: answers.GamesReceipt, **answers.BODY_REFUSALS},
    openapi_extra={"requestBody": _REQUEST_BODY},
)
def send_games(request: TokenRequest, slug: str, dry_run: bool = False) -> answers.GamesReceipt:
    """Send up to 1,000 games in at most 10 MB. All are stored or, with any error, none.

    The same id again changes nothing if the game is the same, and otherwise corrects it. A trusted
    token's games are rated at once, and others wait for an officer. A dry run gives the same
    answer, and stores no game.
    """
    token = request.auth
    reading = read_games(request.read(), reading_options(token))
    with writing():
        note_use(token, reading.count)
        plan = sent_games.plan_games(token.pool, reading.events, by=token.account)
        errors = reading.errors + [_error(each) for each in errors_in(plan.findings)]
        if not errors and not dry_run:
            sent_games.store_games(plan, by=token.account, approve=token.account.trusted)
    if errors:
        raise ValidationError(sorted(errors, key=lambda each: each["loc"][2:3]))
    receipts = list(_receipts(request, plan, dry_run))
    return answers.GamesReceipt(dry_run=dry_run, games=receipts)


def _receipts(
    request: TokenRequest, plan: ResultsPlan, dry_run: bool
) -> Iterator[answers.GameReceipt]:
    warnings = defaultdict(list)
    for finding in plan.findings:
        warnings[finding.origin and finding.origin[1]].append(finding.text)
    new = {person.player.public_id: person for person in plan.people if person.is_new}
    firsts: dict[str, PlannedEvent] = {}
    for line, item in enumerate(plan.events, 1):
        first = firsts.setdefault(item.event.game_id, item)
        yield answers.GameReceipt(
            id=item.event.game_id,
            outcome=sent_games.outcome_of(item),
            state=answers.state_after(first, approving=request.auth.account.trusted),
            url=answers.page_address(request, first.tournament_id),
            players=_players(item, new, dry_run),
            warnings=warnings[line],
        )


def _error(finding: Finding) -> dict[str, Any]:
    index = [finding.origin[1] - 1] if finding.origin else []
    return answers.error(["body", "games", *index], finding.text)


def _players(
    item: PlannedEvent, new: dict[str, Person], dry_run: bool
) -> list[answers.MatchedPlayer]:
    section, players = item.event.sections[0], []
    # An officer can have taken the game out of a version that waits.
    for seat in section.games[0].seats if section.games else ():
        entrant = section.entrants[seat]
        is_new = entrant.id in new
        is_unnumbered = dry_run and is_new and not new[entrant.id].entrant.id
        id = None if is_unnumbered else entrant.id or None
        players.append(answers.MatchedPlayer(id=id, name=entrant.name, new=is_new))
    return players


@router.delete(
    "/pools/{slug}/games/{path:id}",
    auth=PoolToken(),
    response={
        **dict.fromkeys([200, 202], answers.WithdrawalReceipt),
        **dict.fromkeys([404, 409], answers.Refusal),
        **answers.REFUSALS,
    },
)
def withdraw_game(request: TokenRequest, slug: str, id: str) -> Status[Any]:
    """Withdraw a game by the id that it was sent with, percent-encoded.

    A game that still waits is deleted. An untrusted token cannot withdraw an approved game: the
    officers are asked to, and the answer is 202. An unknown id is 404, and is noted, so that the
    game is withdrawn if it is still on its way.
    """
    token, id = request.auth, tidy(id)
    outcome = None
    with writing():
        note_use(token, 1)
        try:
            if 0 < len(id) <= limits.GAME_ID:
                outcome = sent_withdrawals.withdraw_game(token.pool, id, by=token.account)
        except Refused as refusal:
            return Status(409, answers.Refusal(detail=str(refusal)))
    if not outcome:
        raise HttpError(404, "There is no game with this id in this pool.")
    receipt = answers.WithdrawalReceipt(id=id, outcome=outcome)
    return Status(202 if outcome == "requested" else 200, receipt)
