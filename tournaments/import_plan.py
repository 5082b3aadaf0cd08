"""What an import of results would do. Making the plan writes nothing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from django.utils.translation import gettext as _

from federation.models import Federation, Pool, User
from tournaments.checks import check_event
from tournaments.differences import Difference, differences
from tournaments.findings import Finding, errors_in, file_place, from_problem
from tournaments.formats.reading import Reading
from tournaments.formats.records import Entrant, Event, Section, in_round_order
from tournaments.matching import Person, match_people, people_in, person_keys
from tournaments.models import Revision
from tournaments.neighbours import DUPLICATE, check_neighbours, identity, stored_on
from tournaments.permissions import may_edit, may_manage
from tournaments.schedule import slot_of
from tournaments.storage import load_events
from tournaments.wording import event_label


class Fate(StrEnum):
    ADD = "add"
    SKIP = "skip"
    REPLACE = "replace"


@dataclass(eq=False)
class Item:
    """One event of the file, in which every entrant now has a player's id."""

    event: Event
    fate: Fate = Fate.ADD
    stored: Revision | None = None
    differences: list[Difference] = field(default_factory=list)
    suspected_duplicate: bool = False

    @property
    def label(self) -> str:
        return event_label(self.event)

    @property
    def stored_state(self) -> str:
        if self.stored and self.stored.tournament.withdrawn:
            return _("withdrawn")
        return self.stored.get_state_display().lower() if self.stored else _("in another file")

    @property
    def games(self) -> int:
        return sum(len(section.games) for section in self.event.sections)


@dataclass
class ResultsPlan:
    pool: Pool
    people: list[Person]
    items: list[Item]
    findings: list[Finding]

    @cached_property
    def incoming(self) -> list[Item]:
        """Those that are not skipped, in an order that gives same-day sections the file's order."""
        items = [item for item in self.items if item.fate is not Fate.SKIP]
        # The order of first appearance is not enough: a league's later stage may follow, on its
        # own day, a tournament that appears after the league's first stage.
        firsts: dict[object, dict[Item, tuple[int, int]]] = defaultdict(dict)
        sources: dict[str, int] = {}
        for item in items:
            for section in (each for each in item.event.sections if each.games):
                source = sources.setdefault(section.source, len(sources))
                line = min(game.line for game in section.games)
                moment = slot_of(self.pool, item.event, section)
                firsts[moment].setdefault(item, (source, line))
        sorter: TopologicalSorter[Item] = TopologicalSorter(dict.fromkeys(items, ()))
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
    answers: Mapping[str, str] | None = None,
) -> ResultsPlan:
    people = people_in(section for event in reading.events for section in event.sections)
    findings = [*map(from_problem, reading.problems)]
    doubts = match_people(people.values(), answers or {})
    items = [Item(_identified(event, people)) for event in reading.events]
    if not reading.errors:
        findings += _compare_with_stored(pool, items, by, replacing)

    incoming = [item for item in items if item.fate is not Fate.SKIP]
    today = Federation.current().now().date()
    replaced = {item.stored.tournament_id for item in incoming if item.stored}
    nearby = check_neighbours(pool, [item.event for item in incoming], besides=replaced)
    for item, warnings in zip(incoming, nearby, strict=True):
        findings += check_event(item.event, pool, today) + warnings
        item.suspected_duplicate = any(each.key == DUPLICATE for each in warnings)
    findings = doubts + findings
    if not incoming:
        findings = errors_in(findings)
    return ResultsPlan(pool, list(people.values()), items, findings)


def _identified(event: Event, people: Mapping[str, Person]) -> Event:
    """The event with players for entrants. Two spellings of one player become one entrant."""
    sections = []
    for section in event.sections:
        entrants: dict[int, Entrant] = {}
        numbers: dict[str, int] = {}
        seat = {}
        for number, key in person_keys(section).items():
            person = people[key]
            # Until namesakes are told apart, each stands for itself and meets nobody twice.
            unsettled = person.has_namesakes and not person.answered
            seat[number] = numbers.setdefault(key if unsettled else person.player.public_id, number)
            entrants[seat[number]] = Entrant(person.player.name, person.player.public_id)
        games = section.games
        if len(entrants) < len(section.entrants):
            games = [game._replace(seats=tuple(seat[n] for n in game.seats)) for game in games]
        games = in_round_order(games)
        sections.append(Section(section.name, section.date, entrants, games, section.source))
    return replace(event, sections=sections)


def _compare_with_stored(
    pool: Pool, items: list[Item], by: User | None, replacing: bool
) -> list[Finding]:
    """Decide each item's fate: within a pool, a tournament is its name and its date."""
    revisions = stored_on(pool, {item.event.date for item in items})
    events = load_events(revisions)
    versions: dict[int, list[Revision]] = defaultdict(list)
    # The same players can have several matches on a day, so an identity has a list.
    stored: dict[object, dict[int, None]] = defaultdict(dict)
    for revision in revisions:
        versions[revision.tournament_id].append(revision)
        stored[identity(events[revision.pk])][revision.tournament_id] = None

    findings = []
    changed = []
    seen: dict[object, Event] = {}
    for item in items:
        key = identity(item.event)
        if item.event.name and (first := seen.setdefault(key, item.event)) is not item.event:
            item.fate = Fate.SKIP
            if differences(first, item.event):
                findings.append(_refusal(item, _("%(event)s is in two of the files, and differs.")))
            continue
        for revision in (each for pk in list(stored[key]) for each in versions[pk]):
            old = events[revision.pk]
            back = replacing and revision.tournament.withdrawn and revision.state == "approved"
            if not back and not differences(old, replace(item.event, name=old.name)):
                item.fate, item.stored = Fate.SKIP, revision
                del stored[key][revision.tournament_id]
                break
        else:
            changed.append(item)

    for item in changed:
        if candidates := stored[identity(item.event)]:
            tournament_id = next(iter(candidates))
            del candidates[tournament_id]
            item.fate, item.stored = Fate.REPLACE, versions[tournament_id][0]
            if refusal := _why_not_replaced(item.stored, by):
                findings.append(_refusal(item, refusal))
                continue
            item.differences = differences(events[item.stored.pk], item.event)
            if not replacing:
                text = _("%(event)s is already entered, and this version differs from it.")
                findings.append(replace(_refusal(item, text), option="replace"))
    return findings


def _why_not_replaced(stored: Revision, by: User | None) -> str:
    tournament = stored.tournament
    if not may_manage(by, tournament):
        return _("%(event)s is already entered by someone else. Ask an officer to correct it.")
    if tournament.current_id and tournament.revisions.open().exists():
        return _("%(event)s already has a correction waiting. Approve or discard that first.")
    if not tournament.current_id and not may_edit(by, stored):
        return _("%(event)s is waiting for approval. Take it back first.")
    return ""


def _refusal(item: Item, text: str) -> Finding:
    section = item.event.sections[0]
    line = min((game.line for game in section.games), default=0)
    return Finding(text % {"event": item.label}, file_place(section.source, line))
