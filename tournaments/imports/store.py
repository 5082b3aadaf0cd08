"""Storing what an import has planned, as drafts or approved."""

import datetime as dt
from collections.abc import Callable

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Change, User
from tournaments.approval.decisions import make_current
from tournaments.approval.differences import only_adds_stages
from tournaments.checks.findings import refuse_errors
from tournaments.imports.existing import PlannedEvent
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.register import Learnt, store_people, tentative_spellings
from tournaments.leftovers import drop_players, drop_spellings, note_players
from tournaments.models import Batch, Revision, Tournament, Upload
from tournaments.storage import load_event, store_events

EVENTS_AT_ONCE = 200
UPLOADS_KEPT = dt.timedelta(days=30)
REPLACED_DRAFTS = "replaced_draft"
"""In `Batch.added`, the tournaments whose unapproved draft the import took the place of."""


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
    store_people(batch, plan.people, tentative=True)
    learnt = tentative_spellings(plan.people)
    revisions = []
    for items in chunks(incoming, EVENTS_AT_ONCE):
        drafts = [_revision_for(item, batch, reason, learnt) for item in items]
        Tournament.objects.bulk_create(each.tournament for each in drafts if not each.tournament.pk)
        store_events([(draft, item.event) for draft, item in zip(drafts, items, strict=True)])
        for draft, item in zip(drafts, items, strict=True):
            if item.stored and not draft.is_correction:
                drop_spellings(draft)  # Those that it took over from the draft that it replaces.
        sure = [d for d, item in zip(drafts, items, strict=True) if not item.suspected_duplicate]
        if approve and sure:
            make_current(plan.pool, sure, by=by)
        revisions += drafts
        progress(len(items))
    drop_players(revisions, batch)
    return revisions


def _revision_for(item: PlannedEvent, batch: Batch, reason: str, learnt: Learnt) -> Revision:
    """An unsaved revision for an event, with an unsaved tournament if that is new.

    An unrated tournament loses its draft.
    """
    tournament = (
        item.stored.tournament if item.stored else Tournament(pool=batch.pool, director=batch.by)
    )
    revision = Revision(tournament=tournament, author=batch.by, batch=batch)
    revision.file_warnings = "\n".join(map(str, item.file_warnings))
    for person in item.people:
        for name, pk in learnt.get(person, []):
            revision.learnt.setdefault(name, []).append(pk)
    if tournament.current:
        if not only_adds_stages(load_event(tournament.current), item.event):
            revision.reason = reason or _("A corrected file was sent.")
    elif item.stored:
        note_players(item.stored)
        revision.version = item.stored.version
        for name, pks in item.stored.learnt.items():
            revision.learnt.setdefault(name, []).extend(pks)
        tournament.revisions.all().delete()
        batch.added.setdefault(REPLACED_DRAFTS, []).append(tournament.pk)
        batch.save(update_fields=["added"])
    return revision


def discard_old_uploads() -> None:
    """Delete the uploads that have waited too long.

    A forgotten file can hold birth years, and would go into every backup.
    """
    Upload.objects.filter(at__lt=timezone.now() - UPLOADS_KEPT).delete()
