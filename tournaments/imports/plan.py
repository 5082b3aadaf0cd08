"""What an import of results would do. Making the plan writes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from django.utils.translation import gettext as _

from federation.models import Federation, Pool, User
from tournaments.checks.duplicates import DUPLICATE, check_duplicates
from tournaments.checks.events import check_event
from tournaments.checks.findings import Finding, from_problem, warnings_in
from tournaments.formats.entrants import given
from tournaments.formats.reading import Reading
from tournaments.formats.records import Entrant, Event, in_round_order
from tournaments.imports.existing import ImportAction, PlannedEvent, decide_actions
from tournaments.imports.matching import match_people
from tournaments.imports.people import Person, by_appearance, people_in
from tournaments.schedule import slot_of


@dataclass
class ResultsPlan:
    pool: Pool
    people: list[Person]
    events: list[PlannedEvent]
    findings: list[Finding]

    @property
    def has_ratings(self) -> bool:
        return any(person.entrant.rating for person in self.people)

    @cached_property
    def incoming(self) -> list[PlannedEvent]:
        """The events that are not skipped, in an order that gives same-day sections the file's
        order.
        """
        items = [item for item in self.events if item.action is not ImportAction.SKIP]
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
    answers: Mapping[str, str] | None = None,
) -> ResultsPlan:
    """Plan an import. `answers` say who is who, and `marks` answers `marks.ask_about`."""
    people, findings = match_people(people_in(reading.events), answers or {})
    findings += [*map(from_problem, reading.problems), *_other_clubs(people)]
    appearing = by_appearance(people)
    items = [_with_players(event, appearing) for event in reading.events]
    # Until it is known who is who, nothing can be said of what is already here.
    is_settled = not any(person.is_unsettled for person in people)
    if is_settled and not reading.errors:
        findings += decide_actions(pool, items, by, replacing, marks)

    incoming = [item for item in items if item.action is not ImportAction.SKIP]
    today = Federation.today()
    for item in incoming:
        findings += check_event(item.event, pool, today)
    if is_settled:
        findings += _check_against_others(pool, incoming)
    _assign_file_warnings(warnings_in(findings), items, reading.events)
    if not incoming:
        findings = [f for f in findings if not f.key or f.question or f.option == "replace"]
    return ResultsPlan(pool, people, items, findings)


def _other_clubs(people: list[Person]) -> Iterator[Finding]:
    text = _("%(name)s plays for %(club)s here, and is taken for the one from %(other)s.")
    for person in people:
        if person.other_club:
            values = {"name": person.entrant.name, "club": person.club, "other": person.other_club}
            said = f"{text % values} {_('Is it the right player?')}"
            yield Finding(said, person.place, "club", origin=person.origin)


def _check_against_others(pool: Pool, items: list[PlannedEvent]) -> Iterator[Finding]:
    replaced = {item.stored.tournament_id for item in items if item.stored}
    nearby = check_duplicates(pool, [item.event for item in items], besides=replaced)
    for item, warnings in zip(items, nearby, strict=True):
        item.suspected_duplicate = any(each.key == DUPLICATE for each in warnings)
        yield from warnings


def _assign_file_warnings(
    warnings: list[Finding], items: list[PlannedEvent], events: list[Event]
) -> None:
    """Give each warning about the file to the event that has its line, or to a single event."""
    by_line: dict[tuple[str, int], PlannedEvent] = {}
    if len(items) > 1 and any(each.origin for each in warnings):
        for item, event in zip(items, events, strict=True):
            for section in event.sections:
                lines = [game.line for game in section.games]
                lines += [entrant.line for entrant in section.entrants.values()]
                by_line.update(((section.source, line), item) for line in [0, *lines])
    for warning in warnings:
        if warning.origin and (
            owner := items[0] if len(items) == 1 else by_line.get(warning.origin)
        ):
            owner.file_warnings.append(warning)


def _with_players(event: Event, people: Mapping[tuple[int, int], Person]) -> PlannedEvent:
    """The event with players for entrants. Two spellings of one player become one entrant."""
    item = PlannedEvent(replace(event, sections=[]))
    for section in event.sections:
        entrants: dict[int, Entrant] = {}
        numbers: dict[tuple[str, str], int] = {}
        seat = {}
        for number, entrant in section.entrants.items():
            person = people[id(section), number]
            item.people.append(person)
            # Until namesakes are told apart, each stands for itself and meets nobody twice.
            public_id = person.key if person.is_unsettled else person.player.public_id
            entered_as = person.entered_as.public_id if person.entered_as else ""
            seat[number] = numbers.setdefault((public_id, entered_as), number)
            entrants[seat[number]] = Entrant(
                person.player.name,
                public_id,
                details=given(birth_year=person.player.birth_year),
                entered_as=entered_as,
                rating=entrant.rating,
            )
        games = section.games
        if len(entrants) < len(section.entrants):
            games = [game._replace(seats=tuple(seat[n] for n in game.seats)) for game in games]
        item.event.sections.append(replace(section, entrants=entrants, games=in_round_order(games)))
    return item
