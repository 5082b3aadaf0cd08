"""Storing what an import has planned, as drafts or approved."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable

from django.utils import timezone

from federation.changes import log
from federation.database import analyse_on_commit, chunks, require_writing
from federation.models import Change, Player, User
from federation.stock_texts import CORRECTED_FILE
from tournaments.approval.decisions import make_current
from tournaments.approval.differences import only_adds_stages
from tournaments.checks.findings import refuse_errors
from tournaments.imports.existing import PlannedEvent
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.register import all_ids, store_people
from tournaments.leftovers import as_note, clear_away, tentative_among
from tournaments.models import Batch, Entry, ReplacedDraft, Revision, Section, Tournament, Upload
from tournaments.replaced_drafts import set_aside
from tournaments.storage import load_event, store_events

EVENTS_AT_ONCE = 200
_MANY = 50
UPLOADS_KEPT = dt.timedelta(days=30)


def import_results(
    plan: ResultsPlan,
    *,
    files: str,
    by: User | None,
    approve: bool,
    reason: str = "",
    progress: Callable[[int], object] = lambda count: None,
) -> list[Revision]:
    """Store a plan that was made in this transaction. A suspected duplicate stays a draft."""
    require_writing()
    refuse_errors(plan.findings)
    incoming = plan.incoming
    if not incoming:
        return []
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)
    rows = store_people(plan.people)
    batch.added = as_note(tentative_among(all_ids(plan.people, rows)))
    batch.save()
    learnt = defaultdict(list)
    for person, name, pk in rows:
        learnt[person].append({name: [pk]})
    revisions = []
    for items in chunks(incoming, EVENTS_AT_ONCE):
        drafts = [_revision_for(item, batch, reason) for item in items]
        for draft, item in zip(drafts, items, strict=True):
            draft.learnt = as_note(*(each for person in item.people for each in learnt[person]))
        Tournament.objects.bulk_create(each.tournament for each in drafts if not each.tournament.pk)
        store_events([(draft, item.event) for draft, item in zip(drafts, items, strict=True)])
        sure = [d for d, item in zip(drafts, items, strict=True) if not item.suspected_duplicate]
        if approve and sure:
            make_current(plan.pool, sure, by=by)
        revisions += drafts
        progress(len(items))
    if len(revisions) > _MANY:
        analyse_on_commit(Tournament, Revision, Section, Entry, Player)
    clear_away()
    return revisions


def _revision_for(item: PlannedEvent, batch: Batch, reason: str) -> Revision:
    """An unsaved revision for an event, with an unsaved tournament if that is new.

    An unrated tournament's draft is set aside.
    """
    tournament = (
        item.stored.tournament if item.stored else Tournament(pool=batch.pool, director=batch.by)
    )
    revision = Revision(tournament=tournament, author=batch.by, batch=batch)
    revision.file_warnings = "\n".join(map(str, item.file_warnings))
    if tournament.current:
        if not only_adds_stages(load_event(tournament.current), item.event):
            revision.reason = reason or str(CORRECTED_FILE)
    elif item.stored:
        revision.version = item.stored.version
        set_aside(item.stored)
    return revision


def discard_old_uploads() -> None:
    """Delete the uploads that have waited too long, and the drafts that were replaced as long ago.

    They can hold birth years of people who have no page to be erased on, and would go into every
    backup.
    """
    for model in (Upload, ReplacedDraft):
        model.objects.filter(at__lt=timezone.now() - UPLOADS_KEPT).delete()
