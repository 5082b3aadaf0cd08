"""Whether an event in a file is new, is already here, or is a version of one that is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from itertools import chain

from django.utils.translation import gettext as _

from federation.models import Pool, User
from federation.names.folding import fold
from tournaments.approval.differences import Difference, differences, lost_sections, same_results
from tournaments.approval.permissions import may_edit, may_manage
from tournaments.checks.duplicates import identity, signatures, stored_on
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.records import Event, Kind
from tournaments.imports.corrections import Correction, as_correction, has_only_next_stages
from tournaments.imports.marks import ask_about
from tournaments.imports.people import Person
from tournaments.models import Revision
from tournaments.storage import load_event, load_events
from tournaments.wording import event_label


class ImportAction(StrEnum):
    ADD = "add"
    SKIP = "skip"
    REPLACE = "replace"


@dataclass(eq=False)
class PlannedEvent:
    """One event of the file, in which every entrant now has a player's id."""

    event: Event
    action: ImportAction = ImportAction.ADD
    stored: Revision | None = None
    differences: list[Difference] = field(default_factory=list)
    """From the tournament that it replaces, or would if it were sent as a correction."""
    marks: list[Difference] = field(default_factory=list)
    """What was marked on that tournament here, and is not in the file."""
    people: list[Person] = field(default_factory=list)
    suspected_duplicate: bool = False
    file_warnings: list[Finding] = field(default_factory=list)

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


def decide_actions(
    pool: Pool, items: list[PlannedEvent], by: User | None, replacing: bool, marks: str
) -> list[Finding]:
    """Decide whether each event is added, is skipped or replaces one that is here.

    Within a pool, a tournament is its name and its date.
    """
    findings = list(_skip_repeats(items))
    stored = _SameDayTournaments(pool, items)
    changed = []
    for item in items:
        if item.action is ImportAction.SKIP:
            continue
        if same := stored.take_equal(item.event, replacing):
            item.action, item.stored = ImportAction.SKIP, same
        else:
            changed.append(item)

    namesakes = [stored.take_namesake(item.event) for item in changed]
    found = namesakes + [item.stored for item in items]
    taken = {each.tournament_id for each in found if each}
    relatives = _EarlierVersions(pool)
    for item, namesake in zip(changed, namesakes, strict=True):
        old = namesake or relatives.of(item.event, besides=taken)
        if old and (namesake or replacing):
            taken.add(old.tournament_id)
            findings += _plan_replacement(item, old, by, replacing, marks)
        elif old:
            correction = as_correction(item.event, old, marks)
            item.differences = correction.differences
            text = _(
                "It looks like a later version of %(name)s (%(date)s). To correct that, or "
                "add a stage to it, send it as a correction."
            )
            values = {"name": old.name, "date": old.date}
            findings.append(Finding(text % values, item.label, "relative", "replace"))
            findings += _deletions(item, correction)
    if marked := [each for item in items for each in item.marks]:
        findings.append(ask_about(marked, marks))
    if replacing and not any(item.stored for item in items):
        text = _("This corrects no tournament that is here, so it is added as a new one.")
        findings.append(Finding(text, key="no-relative"))
    return findings


def _skip_repeats(items: list[PlannedEvent]) -> Iterator[Finding]:
    """Skip the repeats of a named event that is in several of the files."""
    seen: dict[object, Event] = {}
    for item in items:
        if not item.event.name:
            continue
        if (first := seen.setdefault(identity(item.event), item.event)) is not item.event:
            item.action = ImportAction.SKIP
            if not same_results(first, item.event):
                yield _refusal(item, _("%(event)s is in two of the files, and differs."))


class _SameDayTournaments:
    """The pool's tournaments on the events' dates. Each can be taken for one event only."""

    def __init__(self, pool: Pool, items: list[PlannedEvent]) -> None:
        revisions = stored_on(pool, {item.event.date for item in items})
        self.events = load_events(revisions)
        self.versions: dict[int, list[Revision]] = defaultdict(list)
        # The same players can have several matches on a day, so an identity has many tournaments.
        self.free: dict[object, dict[int, list[Revision]]] = defaultdict(dict)
        for each in revisions:
            pk = each.tournament_id
            self.versions[pk].append(each)
            self.free[identity(self.events[each.pk])][pk] = self.versions[pk]

    def take_equal(self, event: Event, replacing: bool) -> Revision | None:
        """Take the stored revision that equals an event, if there is one.

        A withdrawn tournament that is sent as a correction is not equal: it is brought back.
        """
        free = self.free[identity(event)]
        for revision in chain.from_iterable(free.values()):
            old = self.events[revision.pk]
            back = replacing and revision.tournament.withdrawn and revision.state == "approved"
            if not back and not differences(old, replace(event, name=old.name)):
                self._take(revision.tournament_id)
                return revision
        return None

    def take_namesake(self, event: Event) -> Revision | None:
        free = self.free[identity(event)]
        return self._take(next(iter(free))) if free else None

    def _take(self, tournament_id: int) -> Revision:
        """Mark a tournament as taken, and return its first version.

        A correction can rename a tournament, which then stands under two identities.
        """
        versions = self.versions[tournament_id]
        for each in versions:
            self.free[identity(self.events[each.pk])].pop(tournament_id, None)
        return versions[0]


def _plan_replacement(
    item: PlannedEvent, stored: Revision, by: User | None, replacing: bool, marks: str
) -> Iterator[Finding]:
    item.action, item.stored = ImportAction.REPLACE, stored
    correction = as_correction(item.event, stored, marks)
    as_named = replace(correction.event, name=correction.old.name)
    only_seats = not replacing and same_results(correction.old, as_named)
    if refusal := _why_not_replaced(stored, by):
        if only_seats:
            item.action = ImportAction.SKIP
        else:
            yield _refusal(item, refusal)
        return
    item.event = correction.event
    item.differences = correction.differences
    item.marks = correction.marks
    if not item.differences and not (replacing and stored.tournament.withdrawn):
        item.action = ImportAction.SKIP
    elif only_seats:
        item.action = ImportAction.SKIP
        text = _("The results are the same, but not who sits first. A correction changes that.")
        yield Finding(text, item.label, "seats", "replace")
    elif not replacing:
        text = _("%(event)s is already entered, and this version differs from it.")
        yield replace(_refusal(item, text), option="replace")
    yield from _deletions(item, correction)


def _deletions(item: PlannedEvent, correction: Correction) -> Iterator[Finding]:
    for section in lost_sections(correction.old, correction.event):
        text = _(
            "The file lacks the section “%(name)s”, which the correction would delete with its "
            "games. To keep it, send all sections together."
        )
        yield Finding(text % {"name": section}, item.label, "lost-section")


class _EarlierVersions:
    """Finds the tournament of the same name and another date that an event is a version of."""

    def __init__(self, pool: Pool) -> None:
        self.named: dict[str, list[Revision]] = defaultdict(list)
        revisions = Revision.objects.rated().filter(tournament__pool=pool, kind=Kind.TOURNAMENT)
        for revision in revisions.select_related("tournament").order_by("date", "pk"):
            self.named[fold(revision.name)].append(revision)
        self._read = lru_cache(maxsize=32)(_with_signatures)

    def of(self, event: Event, besides: set[int]) -> Revision | None:
        """The tournament that an event is a version of, if any.

        Only the three that are nearest in time are read, since a weekly event has hundreds.
        """
        named = self.named[fold(event.name)]
        at = bisect_left(named, event.date, key=lambda each: each.date)
        near = (
            each for each in named[max(0, at - 6) : at + 6] if each.tournament_id not in besides
        )
        nearest = sorted(near, key=lambda each: abs(each.date - event.date))[:3]
        own = signatures(event) if nearest else set()
        for revision in nearest:
            old, theirs = self._read(revision)
            half = min(len(own), len(theirs)) / 2
            if has_only_next_stages(old, event) or len(own & theirs) >= max(2, half):
                return revision
        return None


def _with_signatures(revision: Revision) -> tuple[Event, set[int]]:
    event = load_event(revision)
    return event, signatures(event)


def _why_not_replaced(stored: Revision, by: User | None) -> str:
    tournament = stored.tournament
    if not may_manage(by, tournament):
        return _("%(event)s is already entered by someone else. Ask an officer to correct it.")
    if tournament.current_id and tournament.revisions.open().exists():
        return _("%(event)s already has a correction waiting. Approve or discard that first.")
    if not tournament.current_id and not may_edit(by, stored):
        return _("%(event)s is waiting for approval. Take it back first.")
    return ""


def _refusal(item: PlannedEvent, text: str) -> Finding:
    section = item.event.sections[0]
    line = min((game.line for game in section.games), default=0)
    return Finding(text % {"event": item.label}, file_place(section.source, line))
