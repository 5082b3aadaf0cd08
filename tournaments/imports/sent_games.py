"""Single games that a program sends. Their ids make it safe to send them again."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing, writing
from federation.models import Change, Pool, User
from federation.refusals import Refused
from federation.stock_texts import CORRECTED_GAME, WITHDRAWN_GAME
from tournaments.approval.decisions import withdraw_tournament
from tournaments.approval.differences import differences
from tournaments.checks.findings import Finding, file_place, refuse_errors
from tournaments.formats.records import Event
from tournaments.imports.corrections import with_juniors
from tournaments.imports.plan import ResultsPlan, check_events, plan_people
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent, state_of
from tournaments.imports.register import store_people
from tournaments.imports.single_games import ADD, SingleGames, id_given_twice
from tournaments.imports.store import EventWriter
from tournaments.leftovers import clear_away
from tournaments.models import Revision, Tournament
from tournaments.storage import load_events

Outcome = Literal["added", "unchanged", "corrected", "withdrawn"]


def plan_games(pool: Pool, events: Sequence[Event], *, by: User) -> ResultsPlan:
    """Plan to store games that have ids. Each finding has its game's place as its origin.

    A game that comes as it last came changes nothing, whatever officers have done to it or to its
    players since.
    """
    versions = _versions(pool, [event.game_id for event in events])
    latest = {each.tournament.game_id: each for each in versions}
    stored = load_events(versions)
    planned: dict[str, PlannedEvent] = {}
    firsts: dict[str, Event] = {}
    findings = []
    for event in events:
        first, here = firsts.setdefault(event.game_id, event), latest.get(event.game_id)
        if first is not event and _digest(first) != _digest(event):
            findings.append(id_given_twice(PlannedEvent(first), PlannedEvent(event)))
        if here and here.tournament.sent_as == _digest(first):
            planned[event.game_id] = PlannedEvent(stored[here.pk])
            planned[event.game_id].skip(here.tournament_id, state_of(here))

    news = [event for id, event in firsts.items() if id not in planned]
    plan = plan_people(pool, news, {}, resembling=False)
    for item, event in zip(plan.events, news, strict=True):
        planned[event.game_id], item.sent_as = item, _digest(event)
    if plan.is_settled:
        unknown = [item for item in plan.events if item.event.game_id not in latest]
        SingleGames(pool, replacing=False, again=ADD).find_by_players(unknown)
        for item in plan.events:
            if here := latest.get(item.event.game_id):
                findings += _plan_correction(item, here, stored)
    check_events(plan)

    plan.events = []
    for event in events:
        item = planned[event.game_id]
        is_first = firsts[event.game_id] is event
        plan.events.append(item if is_first else PlannedEvent(item.event, action=ImportAction.SKIP))
    origins = {file_place(*each): each for each in (PlannedEvent(e).origin for e in events)}
    plan.findings = [replace(f, origin=origins.get(f.place)) for f in plan.findings + findings]
    return plan


def _versions(pool: Pool, game_ids: list[str]) -> list[Revision]:
    """The rated and the waiting versions of the games with these ids, the oldest first."""
    versions: list[Revision] = []
    for some in chunks(set(game_ids)):
        if pks := list(pool.tournaments.called(some).values_list("pk", flat=True)):
            standing = Revision.objects.standing().filter(tournament__in=pks)
            versions += standing.select_related("tournament__current", "author")
    return sorted(versions, key=lambda each: each.pk)


def _digest(event: Event) -> int:
    [section] = event.sections
    people = [(each.name, each.id, *each.details.values()) for each in section.entrants.values()]
    game = section.games[0]
    outcome = game.seats, game.scores, str(game.result), str(game.status), game.abandoned
    sent = repr((str(event.date), str(event.time), people, outcome))
    return int.from_bytes(hashlib.sha256(sent.encode()).digest()[:7])


def _plan_correction(
    item: PlannedEvent, latest: Revision, stored: Mapping[int, Event]
) -> Iterator[Finding]:
    """A version that waits gives way to a later one, unless a person is working on it."""
    tournament = latest.tournament
    if not differences(stored[latest.pk], item.event):
        item.skip(tournament.pk, state_of(latest))
    elif _is_waiting(latest) and not _is_from_a_program(latest):
        yield item.error(_("%(event)s has a version that waits on the site. Send it again later."))
    elif (rated := tournament.current) and not differences(stored[rated.pk], item.event):
        item.skip(tournament.pk, state_of(rated))
        item.stored = latest
    else:
        item.replace(latest)
        item.event = with_juniors(item.event, stored[latest.pk])


def _is_waiting(revision: Revision) -> bool:
    return revision.state != Revision.State.APPROVED


def _is_from_a_program(revision: Revision) -> bool:
    return bool(revision.author and revision.author.is_token)


def outcome_of(item: PlannedEvent) -> Outcome:
    if item.stored:
        return "corrected"
    if item.action is ImportAction.ADD:
        return "added"
    return "withdrawn" if item.state_here == WITHDRAWN else "unchanged"


def store_games(plan: ResultsPlan, *, by: User, approve: bool) -> None:
    """Store a plan that was made in this transaction. Without `approve` its games are submitted."""
    require_writing()
    refuse_errors(plan.findings)
    for item in plan.events:
        if item.tournament_id and item.sent_as:
            known_as = {"game_id": item.event.game_id, "sent_as": item.sent_as}
            Tournament.objects.filter(pk=item.tournament_id).update(**known_as)
    outdated = [item.stored.pk for item in plan.events if item.stored and _is_waiting(item.stored)]
    for some in chunks(outdated):
        Revision.objects.filter(pk__in=some).delete()
    if plan.incoming:
        rows = store_people(plan.people, plan.pool)
        writer = EventWriter(plan, rows, batch=None, by=by, approve=approve, submit=True)
        writer.store(str(CORRECTED_GAME))
    if plan.incoming and not approve:
        only = plan.incoming[0].tournament_id if len(plan.incoming) == 1 else None
        log(Change.What.SUBMISSION, by=by, pool=plan.pool, tournament_id=only)
    if outdated:
        clear_away()
    addresses: dict[str, int | None] = {}
    for item in plan.events:
        item.tournament_id = addresses.setdefault(item.event.game_id, item.tournament_id)


@writing()
def withdraw_game(pool: Pool, game_id: str, *, by: User) -> None:
    """Stop a game from counting, or delete it if it never has. This can be repeated."""
    tournament = pool.tournaments.called([game_id]).get()
    is_rated = tournament.current_id and not tournament.withdrawn
    if is_rated and not by.trusted:
        raise Refused(_("This game is rated, so only an officer can withdraw it."))
    if waiting := tournament.revisions.open().first():
        if _is_from_a_program(waiting):
            log(Change.What.DISCARD, by=by, pool=pool, tournament_id=tournament.pk)
            (waiting if tournament.current_id else tournament).delete()
            clear_away()
        elif not tournament.current_id:
            raise Refused(_("This game was entered on the site, and waits there."))
    if is_rated:
        withdraw_tournament(tournament, reason=str(WITHDRAWN_GAME), by=by)
