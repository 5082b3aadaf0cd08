"""Whether an event in a file is new, is already here, or is a version of one that is."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from federation.models import Pool, User
from federation.names import fold
from tournaments.differences import Difference, differences
from tournaments.findings import Finding, file_place
from tournaments.formats.records import Event, Kind
from tournaments.models import Revision
from tournaments.neighbours import identity, signatures, stored_on
from tournaments.permissions import may_edit, may_manage
from tournaments.storage import load_event, load_events
from tournaments.wording import event_label

LEAGUE_PAUSE = dt.timedelta(days=183)
"""After a longer pause than this, stages under the same name are another season."""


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


def decide_fates(pool: Pool, items: list[Item], by: User | None, replacing: bool) -> list[Finding]:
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

    taken = {item.stored.tournament_id for item in items if item.stored}
    relatives = _Relatives(pool)
    for item in changed:
        if candidates := stored[identity(item.event)]:
            tournament_id = next(iter(candidates))
            del candidates[tournament_id]
            item.stored = versions[tournament_id][0]
        elif (relative := relatives.of(item.event, besides=taken)) and replacing:
            item.stored = relative
        else:
            if relative:
                text = _(
                    "It looks like a later version of %(name)s (%(date)s). To correct that, or "
                    "add a stage to it, send it as a correction."
                )
                values = {"name": relative.name, "date": relative.date}
                findings.append(Finding(text % values, item.label, "relative", "replace"))
            continue
        item.fate = Fate.REPLACE
        taken.add(item.stored.tournament_id)
        if refusal := _why_not_replaced(item.stored, by):
            findings.append(_refusal(item, refusal))
            continue
        old = load_event(item.stored)
        if _is_next_stage(old, item.event):
            last_day = max(old.date, item.event.date)
            item.event = replace(old, date=last_day, sections=old.sections + item.event.sections)
        item.differences = differences(old, item.event)
        if not replacing:
            text = _("%(event)s is already entered, and this version differs from it.")
            findings.append(replace(_refusal(item, text), option="replace"))
    return findings


def _is_next_stage(old: Event, new: Event) -> bool:
    """Whether a file has only stages that a league lacks, and so leaves the earlier ones be."""
    names, days = {each.name for each in old.sections}, [each.date for each in old.sections]
    last = max(filter(None, days), default=None)
    return all(
        last and each.date and last < each.date < last + LEAGUE_PAUSE and each.name not in names
        for each in new.sections
    )


class _Relatives:
    """Finds the tournament of the same name and another date that an event is a version of."""

    def __init__(self, pool: Pool) -> None:
        self.named: dict[str, list[Revision]] = defaultdict(list)
        revisions = Revision.objects.rated().filter(tournament__pool=pool, kind=Kind.TOURNAMENT)
        for revision in revisions.select_related("tournament"):
            self.named[fold(revision.name)].append(revision)

    def of(self, event: Event, besides: set[int]) -> Revision | None:
        others = [
            each for each in self.named[fold(event.name)] if each.tournament_id not in besides
        ]
        nearest = sorted(others, key=lambda each: abs(each.date - event.date))[:3]
        own = signatures(event) if nearest else set()
        for revision in nearest:
            old = load_event(revision)
            theirs = signatures(old)
            if _is_next_stage(old, event) or len(own & theirs) >= max(
                2, min(len(own), len(theirs)) / 2
            ):
                return revision
        return None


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
