"""Single games that a program sends. Their ids make it safe to send them again."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal

from django.utils.translation import gettext as _

from federation.bulk_writes import update_rows
from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Change, Player, Pool, User
from federation.stock_texts import CORRECTED_GAME
from tournaments.approval.differences import differences
from tournaments.approval.starting_ratings import with_starts
from tournaments.checks.findings import Finding, file_place, refuse_errors
from tournaments.formats.records import Entrant, Event
from tournaments.imports.corrections import with_juniors
from tournaments.imports.people import Person
from tournaments.imports.plan import ResultsPlan, check_events, plan_people
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent, state_of
from tournaments.imports.register import store_people
from tournaments.imports.sent_withdrawals import is_withdrawn_by_an_officer
from tournaments.imports.single_games import ADD, SingleGames, id_given_twice
from tournaments.imports.store import EventWriter
from tournaments.leftovers import clear_away
from tournaments.models import Revision, Tournament, WithdrawnId
from tournaments.storage import load_events

Outcome = Literal["added", "unchanged", "corrected", "withdrawn"]


def plan_games(pool: Pool, events: Sequence[Event], *, by: User) -> ResultsPlan:
    """Plan to store games that have ids. Each finding has its game's place as its origin.

    A game that comes as it last came changes nothing, whatever officers have done to it or to its
    players since.
    """
    firsts: dict[str, Event] = {}
    findings = []
    for event in events:
        first = firsts.setdefault(event.game_id, event)
        if first is not event and _digest(first) != _digest(event):
            findings.append(id_given_twice(PlannedEvent(first), PlannedEvent(event)))
    versions = _versions(pool, list(firsts))
    stored = load_events(versions)
    latest, being_typed = _latest(versions)
    planned = _kept_out(pool, [event for id, event in firsts.items() if id not in latest], by)
    for id, here in latest.items():
        if here.tournament.sent_as == _digest(firsts[id]):
            planned[id] = PlannedEvent(stored[here.pk])
            planned[id].skip(here.tournament_id, state_of(here))

    news = [event for id, event in firsts.items() if id not in planned]
    plan = _plan_people(pool, news, {id: stored[here.pk] for id, here in latest.items()})
    for item, event in zip(plan.events, news, strict=True):
        planned[event.game_id], item.sent_as = item, _digest(event)
    if plan.is_settled:
        unknown = [item for item in plan.events if item.event.game_id not in latest]
        SingleGames(pool, replacing=False, again=ADD).find_by_players(unknown)
        for item in plan.events:
            if known := latest.get(item.event.game_id):
                findings += _plan_correction(item, known, stored, being_typed)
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


def _latest(versions: list[Revision]) -> tuple[dict[str, Revision], set[int]]:
    """By id, the version that a sent game is compared with, and the tournaments that people edit.

    A person's unapproved correction is not yet what the game is.
    """
    latest: dict[str, Revision] = {}
    being_typed = set()
    for each in versions:
        if _is_waiting(each) and not each.is_from_a_program:
            being_typed.add(each.tournament_id)
            latest.setdefault(each.tournament.game_id, each)
        else:
            latest[each.tournament.game_id] = each
    return latest, being_typed


def _kept_out(pool: Pool, events: list[Event], by: User) -> dict[str, PlannedEvent]:
    """By id, those of these unknown games that were withdrawn before they were rated."""
    by_id, kept_out = {event.game_id: event for event in events}, {}
    for ids in chunks(by_id):
        for noted in WithdrawnId.objects.filter(pool=pool, game_id__in=ids):
            event = by_id[noted.game_id]
            if (noted.trusted or not by.trusted) and noted.sent_as in (None, _digest(event)):
                kept_out[noted.game_id] = PlannedEvent(
                    event, action=ImportAction.SKIP, state_here=WITHDRAWN, sent_as=_digest(event)
                )
    return kept_out


def _plan_people(pool: Pool, events: list[Event], stored: Mapping[str, Event]) -> ResultsPlan:
    """Match the players. In a stored game, an erased one is not made anew from their old name."""
    plan = plan_people(pool, events, {}, resembling=False)
    if not any(person.is_new for person in plan.people) or not stored:
        return plan
    erased: set[str] = set()
    entrants = chain.from_iterable(old.sections[0].entrants.values() for old in stored.values())
    for ids in chunks({each.id for each in entrants}):
        found = Player.objects.filter(public_id__in=ids, erased=True)
        erased.update(found.values_list("public_id", flat=True))
    kept = []
    for event, item in zip(events, plan.events, strict=True):
        old = stored.get(event.game_id)
        kept.append(_with_erased(event, item.people, old, erased) if old else event)
    return plan if kept == events else plan_people(pool, kept, {}, resembling=False)


def _with_erased(event: Event, people: Sequence[Person], old: Event, erased: set[str]) -> Event:
    """The event with the old one's erased players for the names that nobody has."""
    missing = erased - {person.player.public_id for person in people}
    spare = [each.id for each in old.sections[0].entrants.values() if each.id in missing]
    [section] = event.sections
    entrants = dict(section.entrants)
    for (number, entrant), person in zip(section.entrants.items(), people, strict=True):
        if spare and person.is_new and not entrant.id:
            entrants[number] = Entrant("", spare.pop(0), line=entrant.line)
    return replace(event, sections=[replace(section, entrants=entrants)])


def _digest(event: Event) -> int:
    [section] = event.sections
    people = [(each.name, each.id, *each.details.values()) for each in section.entrants.values()]
    game = section.games[0]
    outcome = game.seats, game.scores, str(game.result), str(game.status), game.abandoned
    sent = repr((str(event.date), str(event.time), people, outcome))
    return int.from_bytes(hashlib.sha256(sent.encode()).digest()[:7])


def _plan_correction(
    item: PlannedEvent, latest: Revision, stored: Mapping[int, Event], being_typed: set[int]
) -> Iterator[Finding]:
    """A version that waits gives way to a later one, unless a person is working on it.

    What an officer has withdrawn comes back only if an officer approves.
    """
    tournament = latest.tournament
    item.event = with_starts(item.event, stored[latest.pk])
    if not differences(stored[latest.pk], item.event):
        item.skip(tournament.pk, state_of(latest))
    elif tournament.pk in being_typed:
        yield item.error(_("%(event)s has a version that waits on the site. Send it again later."))
    elif (rated := tournament.current) and not differences(stored[rated.pk], item.event):
        item.skip(tournament.pk, state_of(rated))
        item.stored = latest
    else:
        item.replace(latest)
        item.event = with_juniors(item.event, stored[latest.pk])
        item.is_held_back = is_withdrawn_by_an_officer(tournament)


def _is_waiting(revision: Revision) -> bool:
    return revision.state != Revision.State.APPROVED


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
    _note_digests(plan)
    outdated = [item.stored.pk for item in plan.events if item.stored and _is_waiting(item.stored)]
    for some in chunks(outdated):
        Revision.objects.filter(pk__in=some).delete()
    if plan.incoming:
        rows = store_people(plan.people, plan.pool)
        writer = EventWriter(plan, rows, batch=None, by=by, approve=approve, submit=True)
        writer.store(str(CORRECTED_GAME))
    if waiting := [item for item in plan.incoming if item.is_held_back or not approve]:
        only = waiting[0].tournament_id if len(waiting) == 1 else None
        log(Change.What.SUBMISSION, by=by, pool=plan.pool, tournament_id=only)
    if outdated:
        clear_away()
    addresses: dict[str, int | None] = {}
    for item in plan.events:
        item.tournament_id = addresses.setdefault(item.event.game_id, item.tournament_id)


def _note_digests(plan: ResultsPlan) -> None:
    """Note how the games that are known already were now sent. A new one is stored with that."""
    known = []
    for item in plan.events:
        id, digest = item.event.game_id, item.sent_as
        if digest and item.tournament_id:
            known.append(Tournament(pk=item.tournament_id, game_id=id, sent_as=digest))
        elif digest and item.state_here == WITHDRAWN:
            WithdrawnId.objects.filter(pool=plan.pool, game_id=id).update(sent_as=digest)
    update_rows(known, ["game_id", "sent_as"])
