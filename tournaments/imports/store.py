"""Storing what an import has planned: as drafts, submitted or approved."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

from django.db.models import QuerySet
from django.utils import timezone

from federation.bulk_writes import analyse_on_commit
from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Change, Player, User
from federation.stock_texts import CORRECTED_FILE
from tournaments.approval.decisions import make_current
from tournaments.approval.differences import only_adds_stages
from tournaments.checks.findings import refuse_errors
from tournaments.imports.adding import NewEvent, add_events
from tournaments.imports.people import Person
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import PlannedEvent
from tournaments.imports.register import Rows, all_ids, store_people, tentative_ids
from tournaments.leftovers import as_note, clear_away, confirm, tentative_among
from tournaments.models import (
    Batch,
    Entry,
    Game,
    ReplacedDraft,
    Revision,
    Section,
    Tournament,
    Upload,
)
from tournaments.replaced_drafts import set_aside
from tournaments.schedule import next_place
from tournaments.storage import load_event, store_events

EVENTS_AT_ONCE = 500
_MANY = 50
UPLOADS_KEPT = dt.timedelta(days=30)

State = Revision.State


def import_results(
    plan: ResultsPlan,
    *,
    files: str,
    by: User | None,
    approve: bool,
    submit: bool = False,
    reason: str = "",
    progress: Callable[[int], object] = lambda count: None,
) -> QuerySet[Revision]:
    """Store a plan that holds in this transaction, and return its revisions.

    What is not approved, or is held back, is a draft or, with `submit`, submitted.
    """
    require_writing()
    refuse_errors(plan.findings)
    if not plan.incoming:
        return Revision.objects.none()
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)
    rows = store_people(plan.people, plan.pool)
    batch.added = as_note(tentative_among(all_ids(plan.people, rows)))
    batch.save()
    writer = EventWriter(plan, rows, batch=batch, by=by, approve=approve, submit=submit)
    writer.store(reason or str(CORRECTED_FILE), progress)
    if len(plan.incoming) > _MANY:
        analyse_on_commit(Tournament, Revision, Section, Entry, Game, Player)
    clear_away()
    return batch.revisions.order_by("pk")


class EventWriter:
    """Stores a plan's events, once its people are stored."""

    def __init__(
        self,
        plan: ResultsPlan,
        rows: Rows,
        *,
        batch: Batch | None,
        by: User | None,
        approve: bool,
        submit: bool,
    ) -> None:
        self.plan, self.batch, self.by = plan, batch, by
        self.approve, self.unapproved = approve, State.SUBMITTED if submit else State.DRAFT
        self.places = count(next_place(plan.pool))
        self.players: dict[str, int] = {}
        for person in plan.people:
            for record in filter(None, [person.player, person.entered_as]):
                self.players[record.public_id] = record.pk
        self.learnt: dict[Person, list[dict[str, list[int]]]] = defaultdict(list)
        for person, name, pk in rows:
            self.learnt[person].append({name: [pk]})

    def store(self, reason: str, progress: Callable[[int], object] = lambda count: None) -> None:
        """`reason` is why a rated tournament is corrected."""
        rated: set[Person] = set()
        for items in chunks(self.plan.incoming, EVENTS_AT_ONCE):
            new, again = {}, []
            for item in items:
                if item.stored:
                    again.append((self._next_version(item, item.stored, reason), item))
                else:
                    new[item] = self._as_new(item)
                if self._state(item) is State.APPROVED:
                    rated.update(item.people)
            self._add(new)
            self._add_versions(again)
            progress(len(items))
        confirm(tentative_ids(rated))
        confirm(self._learnt_of(list(rated)))

    def _state(self, item: PlannedEvent) -> State:
        return State.APPROVED if self.approve and not item.is_held_back else self.unapproved

    def _learnt_of(self, people: Sequence[Person]) -> dict[str, list[int]]:
        notes = [note for person in people for note in self.learnt.get(person, ())]
        return as_note(*notes) if notes else {}

    def _as_new(self, item: PlannedEvent) -> NewEvent:
        """One that is held back or in an index, and any single game, gets its place now and so
        keeps its turn.
        """
        state = self._state(item)
        has_its_turn = self.approve or self.plan.is_ordered or item.event.is_single_game
        place = next(self.places) if has_its_turn else None
        learnt = self._learnt_of(item.people)
        return NewEvent(
            item.event, state, place, _file_warnings(item), learnt, item.sent_as, item.announced
        )

    def _add(self, new: dict[PlannedEvent, NewEvent]) -> None:
        if new:
            events = list(new.values())
            ids = add_events(self.plan.pool, events, self.players, batch=self.batch, by=self.by)
            for item, pk in zip(new, ids, strict=True):
                item.tournament_id = pk

    def _next_version(self, item: PlannedEvent, stored: Revision, reason: str) -> Revision:
        """An unsaved revision of a stored tournament. An import sets aside an unrated one's."""
        tournament, state = stored.tournament, self._state(item)
        revision = Revision(tournament=tournament, author=self.by, batch=self.batch)
        revision.file_warnings, revision.learnt = _file_warnings(item), self._learnt_of(item.people)
        if state is State.SUBMITTED:
            revision.state, revision.submitted_at = state, timezone.now()
        if state is State.APPROVED:
            tournament.place = tournament.place or next(self.places)
        if rated := tournament.current:
            if self.batch:
                tournament.revisions.open().delete()  # A program's earlier correction
            if item.event.is_single_game or not only_adds_stages(load_event(rated), item.event):
                revision.reason = reason
        elif self.batch:
            revision.version, revision.return_reason = stored.version, stored.return_reason
            set_aside(stored)
        return revision

    def _add_versions(self, versions: list[tuple[Revision, PlannedEvent]]) -> None:
        if versions:
            store_events([(revision, item.event) for revision, item in versions])
        if sure := [revision for revision, item in versions if self._state(item) is State.APPROVED]:
            make_current(self.plan.pool, sure, by=self.by)


def _file_warnings(item: PlannedEvent) -> str:
    return "\n".join(map(str, item.file_warnings))


def discard_old_uploads() -> None:
    """Delete the uploads that have waited too long, and the drafts that were replaced as long ago.

    They can hold birth years of people who have no page to be erased on, and would go into every
    backup.
    """
    for model in (Upload, ReplacedDraft):
        model.objects.filter(at__lt=timezone.now() - UPLOADS_KEPT).delete()
