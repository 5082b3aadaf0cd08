"""What an import of results would do. Making the plan writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from django.utils.translation import gettext as _

from federation.models import Federation, Pool, User
from tournaments.checks.duplicates import DUPLICATE, check_duplicates
from tournaments.checks.events import check_event
from tournaments.checks.findings import Finding, from_problem, warnings_in
from tournaments.checks.members import check_members
from tournaments.formats.entrants import given
from tournaments.formats.reading import Reading
from tournaments.formats.records import Entrant, Event, in_round_order
from tournaments.imports.existing import KEPT_STARTS, decide_actions
from tournaments.imports.exported import as_stored
from tournaments.imports.matching import match_people
from tournaments.imports.people import Person, WhoIsWho, name_key_in, people_in
from tournaments.imports.planned import ImportAction, PlannedEvent
from tournaments.imports.seeded import as_seeded
from tournaments.imports.striking import strike_in_upload
from tournaments.models import EntryList
from tournaments.schedule import slot_of


@dataclass
class ResultsPlan:
    pool: Pool
    people: list[Person]
    events: list[PlannedEvent]
    findings: list[Finding]
    starts_that_count: Sequence[str] = ()
    """The key of each such starting rating, once a dry run has told."""
    is_ordered: bool = False
    """Whether an index has settled the order of each day's events, whenever they are approved."""
    entry_lists: Sequence[EntryList] = ()
    """Those that have said who is who."""

    @property
    def has_ratings(self) -> bool:
        return any(person.entrant.rating for person in self.people)

    @property
    def is_settled(self) -> bool:
        """Whether it is known who is who. Until then nothing can be said of what is here."""
        return not any(person.is_unsettled for person in self.people)

    @cached_property
    def incoming(self) -> list[PlannedEvent]:
        """The events that are not skipped, in an order that gives same-day sections the file's
        order.
        """
        items = [item for item in self.events if item.action is not ImportAction.SKIP]
        if all(len(item.event.sections) == 1 for item in items):
            return items
        # The order of first appearance is not enough: a league's later stage may follow, on its
        # own day, a tournament that appears after the league's first stage.
        firsts: dict[object, dict[PlannedEvent, tuple[int, int]]] = defaultdict(dict)
        sources: dict[str, int] = {}
        for item in items:
            for section in item.event.sections:
                if not section.games:
                    continue
                source = sources.setdefault(section.source, len(sources))
                line = min(game.line for game in section.games)
                moment = slot_of(self.pool, item.event, section)
                firsts[moment].setdefault(item, (source, line))
        sorter: TopologicalSorter[PlannedEvent] = TopologicalSorter(dict.fromkeys(items, ()))
        for equals in firsts.values():
            for earlier, later in pairwise(sorted(equals, key=equals.__getitem__)):
                sorter.add(later, earlier)
        try:
            return list(sorter.static_order())
        except CycleError:
            return items


def plan_results(
    pool: Pool,
    reading: Reading,
    *,
    by: User | None = None,
    replacing: bool = False,
    marks: str = "",
    again: str = "",
    struck: Collection[str] = (),
    answers: Mapping[str, str] | None = None,
    lists: Mapping[str, str] | str = "",
) -> ResultsPlan:
    """Plan an import.

    `answers` say who is who. `marks`, `again` and `lists` (entry lists) answer their questions.
    """
    events = reading.events if reading.errors else as_stored(pool, reading.events)
    seeded = as_seeded(pool, events, by, lists)
    plan = plan_people(pool, seeded.events, answers or {}, member_numbers=reading.member_numbers)
    plan.entry_lists = seeded.entry_lists
    plan.findings += seeded.findings
    plan.is_ordered = reading.has_index
    plan.findings += map(from_problem, reading.problems)
    if plan.is_settled and not reading.errors:
        plan.findings += decide_actions(
            pool, plan.events, by, replacing=replacing, marks=marks, again=again
        )
        strike_in_upload(plan.events, struck)
    check_events(plan)
    if plan.is_settled:
        plan.findings += _check_against_others(pool, plan.incoming, are_ordered=plan.is_ordered)
        if not (by and by.is_token):  # The API never tells who is no member.
            plan.findings += check_members(item.event for item in plan.incoming)
    if not plan.incoming:
        plan.findings = [
            each
            for each in plan.findings
            if not each.key or each.question or each.option == "replace" or each.key == KEPT_STARTS
        ]
    return plan


def plan_people(
    pool: Pool,
    events: Sequence[Event],
    answers: Mapping[str, str],
    *,
    resembling: bool = True,
    member_numbers: Collection[str] = (),
) -> ResultsPlan:
    """The start of a plan: the events with players for entrants, each of them to be added."""
    people, findings = match_people(
        people_in(events, name_key_in(pool)),
        answers,
        pool=pool,
        resembling=resembling,
        member_numbers=member_numbers,
    )
    who = WhoIsWho(people, name_key_in(pool))
    for person in people:
        person.forget_appearances()
    shared: dict[object, Entrant] = {}
    items = [_with_players(event, who, shared) for event in events]
    return ResultsPlan(pool, people, items, [*findings, *_other_clubs(people)])


def check_events(plan: ResultsPlan) -> None:
    """Add the findings of each event that comes in, and give each event its warnings."""
    _assign_file_warnings(warnings_in(plan.findings), plan.events)
    today = Federation.today()
    for item in plan.events:
        if item.action is ImportAction.SKIP:
            continue
        if findings := check_event(item.event, plan.pool, today):
            plan.findings += findings
            item.warnings = [*item.warnings, *warnings_in(findings)]


def _other_clubs(people: list[Person]) -> Iterator[Finding]:
    text = _("%(name)s plays for %(club)s here, and is taken for the one from %(other)s.")
    for person in people:
        if person.other_club:
            values = {"name": person.entrant.name, "club": person.club, "other": person.other_club}
            said = f"{text % values} {_('Is it the right player?')}"
            yield Finding(said, person.place, "club", origin=person.origin)


def _check_against_others(
    pool: Pool, items: list[PlannedEvent], *, are_ordered: bool
) -> Iterator[Finding]:
    replaced = {item.stored.tournament_id for item in items if item.stored}
    nearby = check_duplicates(
        pool, [item.event for item in items], besides=replaced, are_ordered=are_ordered
    )
    for item, warnings in zip(items, nearby, strict=True):
        if warnings:
            item.suspected_duplicate = any(each.key == DUPLICATE for each in warnings)
            item.is_held_back = item.suspected_duplicate
            item.warnings = [*item.warnings, *warnings]
            yield from warnings


def _assign_file_warnings(warnings: list[Finding], items: list[PlannedEvent]) -> None:
    """Give each warning about the file to the event that has its line, or to a single event."""
    origins = {each.origin for each in warnings if each.origin}
    owners: dict[tuple[str, int], PlannedEvent] = {}
    for item in items if origins else ():
        owners |= dict.fromkeys(origins.intersection(_lines(item.event)), item)
    owned = defaultdict(list)
    for each in warnings:
        if each.origin and (owner := items[0] if len(items) == 1 else owners.get(each.origin)):
            owned[owner].append(each)
    for item, own in owned.items():
        item.warnings = item.file_warnings = own


def _lines(event: Event) -> Iterator[tuple[str, int]]:
    """An event's places in its files. What concerns a whole file is no single game's."""
    for section in event.sections:
        yield from ((section.source, game.line) for game in section.games)
        if not event.is_single_game:
            yield section.source, 0
            yield from ((section.source, each.line) for each in section.entrants.values())


def _with_players(event: Event, who: WhoIsWho, shared: dict[object, Entrant]) -> PlannedEvent:
    """The event with players for entrants. Two spellings of one player become one entrant.

    Events share their equal entrants, since there can be a great many.
    """
    people, sections, is_single = [], [], event.is_single_game
    for section in event.sections:
        entrants: dict[int, Entrant] = {}
        numbers: dict[tuple[str, str], int] = {}
        seat = {}
        of_games = () if is_single else {game.line for game in section.games}
        for number, entrant in section.entrants.items():
            people.append(person := who.at(section, number))
            # An entrant's line only leads a warning to its event, as a game's line does too.
            line = 0 if is_single or entrant.line in of_games else entrant.line
            alike = person, line, entrant.rating, entrant.start, entrant.rank, entrant.bonus
            if not (player := shared.get(alike)):
                player = shared[alike] = _as_player(person, entrant, line)
            seat[number] = numbers.setdefault((player.id, player.entered_as), number)
            if (other := entrants.get(seat[number])) and other.start:
                player = replace(player, start=other.start)
            if other and other.bonus:
                player = replace(player, bonus=other.bonus + player.bonus)
            if other and other.rank:
                player = replace(player, rank=min(other.rank, player.rank or other.rank))
            entrants[seat[number]] = player
        games = section.games
        if len(entrants) < len(section.entrants):
            games = [game._replace(seats=tuple(seat[n] for n in game.seats)) for game in games]
        games = games if is_single else in_round_order(games)
        sections.append(replace(section, entrants=entrants, games=games))
    return PlannedEvent(replace(event, sections=sections), tuple(people))


def _as_player(person: Person, entrant: Entrant, line: int) -> Entrant:
    return Entrant(
        person.player.name,
        # Until namesakes are told apart, each stands for itself and meets nobody twice.
        person.key if person.is_unsettled else person.player.public_id,
        details=given(birth_year=person.player.birth_year),
        entered_as=person.entered_as.public_id if person.entered_as else "",
        rating=entrant.rating,
        start=entrant.start,
        rank=entrant.rank,
        bonus=entrant.bonus,
        line=line,
    )
