"""Whether an event in a file is new, is already here, or is a version of one that is."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from federation.database import chunks, in_order
from federation.models import Pool, User
from federation.names.folding import fold
from tournaments.approval.differences import (
    changed_starts,
    differences,
    lost_sections,
    same_results,
)
from tournaments.approval.permissions import may_edit, may_manage
from tournaments.approval.ranks import with_ranks, without_ranks
from tournaments.approval.starting_ratings import with_starts, without_starts
from tournaments.checks.duplicates import shared_with_grid, signatures
from tournaments.checks.findings import Finding, file_place
from tournaments.checks.identity import identity, stored_like
from tournaments.formats.leagues import LONGEST_USUAL_PAUSE
from tournaments.formats.records import Event, Kind, SectionRecord
from tournaments.imports.corrections import (
    LEAGUE_PAUSE,
    Correction,
    as_correction,
    has_only_next_stages,
    has_only_some_days,
    league_days,
)
from tournaments.imports.exported import with_own_points
from tournaments.imports.marks import ask_about
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent, state_of
from tournaments.imports.single_games import SingleGames
from tournaments.models import Revision, Section
from tournaments.storage import load_event, load_events

KEPT_STARTS = "kept-starts"


def decide_actions(
    pool: Pool,
    items: list[PlannedEvent],
    by: User | None,
    *,
    replacing: bool,
    marks: str,
    again: str,
) -> list[Finding]:
    """Decide whether each event is added, is skipped or replaces one that is here."""
    singles = SingleGames(pool, replacing, again)
    singles.decide([item for item in items if item.event.is_single_game])
    findings = singles.findings
    revisions = Revision.objects.select_related("tournament")
    changed = singles.changed | _with_other_starts(items)
    for some in chunks(changed):
        stored = revisions.in_bulk([changed[item] for item in some])
        for item in some:
            findings += _plan_replacement(item, stored[changed[item]], by, replacing, marks)
    if others := [item for item in items if not item.event.is_single_game]:
        findings += _decide_by_name(pool, others, singles.taken, by, replacing, marks)
    if marked := [each for item in items for each in item.marks]:
        findings.append(ask_about(marked, marks))
    if replacing and not any(item.tournament_id for item in items):
        text = _("This corrects no tournament that is here, so it is added as a new one.")
        findings.append(Finding(text, key="no-relative"))
    return findings


def _with_other_starts(items: list[PlannedEvent]) -> dict[PlannedEvent, int]:
    """The single games that are here but for a starting rating, each with its revision's id."""
    skipped = (item for item in items if item.action is ImportAction.SKIP and item.tournament_id)
    changed = {}
    for some in chunks(item for item in skipped if item.event.sections[0].starts()):
        tournaments = [item.tournament_id for item in some]
        latest = Revision.objects.standing().filter(tournament__in=tournaments).order_by("pk")
        revisions = {each.tournament_id: each for each in latest}
        events = load_events(revisions.values())
        for item in some:
            old = events[pk := revisions[item.tournament_id or 0].pk]
            if changed_starts(old.sections[0], with_starts(item.event, old).sections[0]):
                changed[item] = pk
    return changed


def _decide_by_name(
    pool: Pool,
    items: list[PlannedEvent],
    besides: set[int],
    by: User | None,
    replacing: bool,
    marks: str,
) -> Iterator[Finding]:
    """Within a pool, a tournament is its name and its date."""
    yield from _skip_repeats(items)
    stored = _SameDayTournaments(pool, items, besides)
    changed = []
    for item in items:
        if item.action is ImportAction.SKIP:
            continue
        if same := stored.take_equal(item.event, replacing):
            item.skip(same.tournament_id, state_of(same))
            yield from _kept_starts(item, stored.events[same.pk])
        else:
            changed.append(item)

    relatives = _EarlierVersions(pool)
    if stray := next((item for item in changed if relatives.is_day_of_league(item.event)), None):
        text = _("%(event)s has the name of a league that is here. Read the file as a league.")
        yield stray.error(text, option="league")
        return
    namesakes = [stored.take_namesake(item.event) for item in changed]
    taken = {each.tournament_id for each in [*namesakes, *items] if each and each.tournament_id}
    for item, namesake in zip(changed, namesakes, strict=True):
        namesake = namesake or relatives.same_league(item.event, besides=taken)
        old = namesake or relatives.of(item.event, besides=taken)
        if old and (namesake or replacing):
            taken.add(old.tournament_id)
            yield from _plan_replacement(item, old, by, replacing, marks)
        elif old:
            correction = as_correction(item.event, old, marks)
            item.differences = correction.differences
            text = _(
                "It looks like a later version of %(name)s (%(date)s). To correct that, or "
                "add a stage to it, send it as a correction."
            )
            values = {"name": old.name, "date": old.date}
            yield Finding(text % values, item.label, "relative", "replace")
            yield from _deletions(item, correction)


def _skip_repeats(items: list[PlannedEvent]) -> Iterator[Finding]:
    """Skip the repeats of a named event that is in several of the files.

    Of a pairing list and a final ranking, the one with the ranks is taken.
    """
    seen: dict[object, PlannedEvent] = {}
    for item in items:
        if not item.event.name:
            continue
        if (taken := seen.setdefault(key := identity(item.event), item)) is item:
            continue
        if item.event.has_ranks and not taken.event.has_ranks:
            taken, item = item, taken
            seen[key] = taken
        item.action = ImportAction.SKIP
        whole = taken.event if item.event.has_ranks else without_ranks(taken.event)
        if not same_results(whole, item.event):
            yield item.error(_("%(event)s is in two of the files, and differs."))


class _SameDayTournaments:
    """The pool's tournaments on the events' dates. Each can be taken for one event only."""

    def __init__(self, pool: Pool, items: list[PlannedEvent], besides: set[int]) -> None:
        revisions = stored_like(pool, [item.event for item in items])
        revisions = [each for each in revisions if each.tournament_id not in besides]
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
            sent = with_own_points(with_starts(replace(event, name=old.name), old), old)
            if not back and not differences(old, with_ranks(sent, old, revision.tournament)):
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
    item.replace(stored)
    correction = as_correction(item.event, stored, marks)
    as_named = replace(correction.event, name=correction.old.name)
    only_seats = not replacing and same_results(correction.old, as_named)
    only_ranks = not replacing and same_results(*map(without_ranks, (correction.old, as_named)))
    # A file that was entered before its ranks were read is still the same file.
    adds_ranks = only_ranks and not correction.old.has_ranks
    if refusal := _why_not_replaced(stored, by):
        if only_seats or adds_ranks:
            item.skip(stored.tournament_id, state_of(stored))
        else:
            yield item.error(refusal)
        return
    yield from _kept_starts(item, correction.old)
    item.event = correction.event
    item.differences = correction.differences
    item.marks = correction.marks
    if not item.differences and not (replacing and stored.tournament.withdrawn):
        item.skip(stored.tournament_id, state_of(stored))
    elif only_seats:
        item.skip(stored.tournament_id, state_of(stored))
        text = _("The results are the same, but not who sits first. A correction changes that.")
        yield Finding(text, item.label, "seats", "replace")
    elif only_ranks:
        text = _(
            "%(event)s is already entered, and only its final ranks differ. To show the "
            "file's, send it as a correction."
        )
        if adds_ranks:
            item.skip(stored.tournament_id, state_of(stored))
            yield Finding(text % {"event": item.label}, "", "new_ranks", "replace")
        else:
            yield item.error(text, option="replace")
    elif not replacing:
        text = _("%(event)s is already entered, and this version differs from it.")
        if same_results(without_starts(correction.old), without_starts(as_named)):
            text = _(
                "%(event)s is already entered, and only its starting ratings differ. To keep "
                "those that are here, send it without any."
            )
        yield item.error(text, option="replace")
    elif item.event.is_single_game and item.state_here == WITHDRAWN:
        text = _("%(event)s is withdrawn, and would count again.") % {"event": item.label}
        yield Finding(text, file_place(*item.origin), "withdrawn", origin=item.origin)
    yield from _deletions(item, correction)


def _kept_starts(item: PlannedEvent, old: Event) -> Iterator[Finding]:
    """Warn where a file gives starting ratings, and leaves out one that is here."""
    if not any(section.starts() for section in item.event.sections):
        return
    names: dict[str, str] = {}
    for sent, whole in zip(item.event.sections, with_starts(item.event, old).sections, strict=True):
        for number in whole.starts().keys() - sent.starts().keys():
            names[sent.entrants[number].id] = sent.entrants[number].name
    if names:
        text = _(
            "The file has no starting rating for %(names)s, so the one here stays. To take it "
            "away, correct the tournament on its page."
        )
        yield Finding(text % {"names": "; ".join(sorted(names.values()))}, item.label, KEPT_STARTS)


def _deletions(item: PlannedEvent, correction: Correction) -> Iterator[Finding]:
    for section in lost_sections(correction.old, correction.event):
        text = _(
            "The file lacks the section “%(name)s”, which the correction would delete with its "
            "games. To keep it, send all sections together."
        )
        yield Finding(text % {"name": section}, item.label, "lost-section")
    games = {each.name: len(each.games) for each in correction.event.sections}
    for day in correction.old.sections:
        if day.is_day and games.get(day.name, len(day.games)) < len(day.games):
            text = _(
                "The file has fewer games on %(day)s than are here, and the correction would "
                "delete the others. To keep them, send all of that day's games together."
            )
            yield Finding(text % {"day": day.name}, item.label, "lost-games")


class _EarlierVersions:
    """Finds the tournament of the same name and another date that an event is a version of."""

    def __init__(self, pool: Pool) -> None:
        self.leagues = _leagues(pool)
        self.named: dict[str, list[Revision]] = defaultdict(list)
        revisions = Revision.objects.rated().filter(tournament__pool=pool, kind=Kind.TOURNAMENT)
        for revision in revisions.select_related("tournament").order_by("date", "pk"):
            self.named[fold(revision.name)].append(revision)
        self._read = lru_cache(maxsize=32)(_with_signatures)

    def same_league(self, event: Event, besides: set[int]) -> Revision | None:
        """The league of this name with one of an event's days, or an unrated one before them."""
        days = league_days(event)
        for revision, own in self.leagues.get(fold(event.name), {}).items() if days else ():
            goes_on = max(own) < min(days) < max(own) + LEAGUE_PAUSE
            is_same = not days.isdisjoint(own) or (goes_on and not revision.tournament.current_id)
            if is_same and revision.tournament_id not in besides:
                return revision
        return None

    def is_day_of_league(self, event: Event) -> bool:
        """Whether a tournament has a league's name, and is played while that goes on."""
        if event.is_league or event.kind is Kind.MATCH:
            return False
        leagues = self.leagues.get(fold(event.name), {}).items()
        running = (days for each, days in leagues if not each.tournament.withdrawn)
        return any(min(days) <= event.date <= max(days) + LONGEST_USUAL_PAUSE for days in running)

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
            if (
                has_only_next_stages(old, event)
                or has_only_some_days(old, event)
                or len(own & theirs) >= max(2, half)
                or shared_with_grid(event, old)
            ):
                return revision
        return None


def _leagues(pool: Pool) -> dict[str, dict[Revision, set[dt.date]]]:
    """By name, the pool's leagues with their days of play."""
    days = defaultdict(set)
    stages = Section.objects.filter(date__gte=dt.date.min).order_by()
    revisions = Revision.objects.standing().in_pool(pool).select_related("tournament")
    stages = stages.filter(Exists(revisions.filter(pk=OuterRef("revision"))))
    for pk, name, day in stages.values_list("revision", "name", "date"):
        if day and SectionRecord(name, day).is_day:
            days[pk].add(day)
    leagues: dict[str, dict[Revision, set[dt.date]]] = defaultdict(dict)
    for each in in_order(revisions, sorted(days), None):
        leagues[fold(each.name)][each] = days[each.pk]
    return leagues


def _with_signatures(revision: Revision) -> tuple[Event, set[int]]:
    event = load_event(revision)
    return event, signatures(event)


def _why_not_replaced(stored: Revision, by: User | None) -> str:
    tournament = stored.tournament
    if not may_manage(by, tournament):
        return _("%(event)s is already entered by someone else. Ask an officer to correct it.")
    waiting = tournament.revisions.open().first() if tournament.current_id else None
    if waiting and not (by and by.is_token and may_edit(by, waiting)):
        return _("%(event)s already has a correction waiting. Approve or discard that first.")
    if not tournament.current_id and not may_edit(by, stored):
        return _("%(event)s is waiting for approval. Take it back first.")
    return ""
