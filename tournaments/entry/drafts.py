"""A draft as a whole: starting it, editing it, its details, and discarding it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import require_writing, writing
from federation.models import Change, Pool, User
from federation.refusals import ChangedMeanwhile, Refused
from tournaments.approval.bundle_decisions import log_bundle
from tournaments.approval.bundles import Bundle
from tournaments.approval.permissions import may_edit, may_open
from tournaments.approval.versions import refresh
from tournaments.calendar.announcing import managed, move_entry_list_to, note_edit
from tournaments.calendar.results import delete_results, empty_tournament
from tournaments.checks.identity import refuse_duplicate
from tournaments.formats.records import Event, SectionRecord
from tournaments.leftovers import clear_away, drop_spellings, note_players
from tournaments.models import Announcement, Batch, ReplacedDraft, Revision, Tournament
from tournaments.replaced_drafts import outlasting, put_back
from tournaments.schedule import follow_stages
from tournaments.storage import load_event, store_events


@writing()
def start_draft(pool: Pool, event: Event, *, by: User | None, announced: int = 0) -> Revision:
    """Start a new tournament, or the results of the `announced` one."""
    refuse_duplicate(pool, event)
    if announced:
        tournament = empty_tournament(announced, by)
    else:
        tournament = Tournament.objects.create(pool=pool, director=by)
    if tournament.pool != pool:
        raise ChangedMeanwhile
    revision = Revision(tournament=tournament, author=by)
    store_events([(revision, event)])
    return revision


@writing()
def start_announced(pk: int, *, by: User) -> Revision:
    """Start a draft with an announcement's name and days, or find the one that was started."""
    announcement = managed(pk, by)
    tournament, first, last = announcement.tournament, announcement.first_day, announcement.last_day
    if (started := tournament.revisions.open().first()) and may_open(by, started):
        return started
    start = first if first < last else None
    event = Event(announcement.name, last, start_date=start, sections=[SectionRecord()])
    return start_draft(tournament.pool, event, by=by, announced=pk)


@writing()
def start_correction(tournament: Tournament, *, by: User) -> Revision:
    """Open a copy of the rated version to edit. That version stands until the copy is approved."""
    if revision := tournament.revisions.open().first():
        if may_open(by, revision):
            return revision
        raise Refused(_("Someone else is already correcting this tournament."))
    tournament.refresh_from_db()
    rated = tournament.current
    assert rated
    revision = Revision(tournament=tournament, author=by, follows_stages=rated.follows_stages)
    store_events([(revision, load_event(rated))])
    for old, new in zip(rated.sections.all(), revision.sections.all(), strict=True):
        new.unrated, new.unrated_before = old.unrated, old.unrated_before
        new.save()
    return revision


@contextmanager
def editing(revision: Revision, by: User | None) -> Iterator[None]:
    """Wrap one edit of a revision. It is refused unless that can still be edited when its turn
    comes.
    """
    with writing():
        refresh(revision)
        if not may_edit(by, revision):
            raise Refused(_("This was submitted or approved meanwhile, so nothing was saved."))
        note_players(revision)
        yield
        drop_spellings(revision)
        revision.version += 1
        if revision.state == Revision.State.SUBMITTED:
            follow_stages(revision)
        revision.save()


def change_details(revision: Revision, details: Event, pool: Pool, *, by: User) -> None:
    """Change a draft's name and dates and, until its first approval, its pool.

    The checks say if the games do not suit the new pool. An announcement moves with its draft.
    """
    with editing(revision, by):
        if not revision.tournament.current_id and revision.tournament.pool != pool:
            move_entry_list_to(pool, revision.tournament)
            revision.tournament.pool = pool
            revision.tournament.save(update_fields=["pool"])
            for announcement in Announcement.objects.filter(pk=revision.tournament_id):
                note_edit(announcement, Change.What.ANNOUNCEMENT, by)
        revision.name, revision.date = details.name, details.date
        revision.time, revision.start_date = details.time, details.start_date
        refuse_duplicate(revision.tournament.pool, load_event(revision), revision.tournament)


@writing()
def discard_draft(revision: Revision, *, by: User | None) -> bool:
    """Delete a draft, with the spellings and the new players that only it needs.

    That is logged if the draft is someone else's, or has been submitted before. Returns whether a
    draft that it had replaced is back.
    """
    refresh(revision)
    if not may_edit(by, revision):
        raise Refused(_("This was submitted or approved meanwhile."))
    if revision.state == Revision.State.SUBMITTED:
        raise Refused(_("A submission cannot be discarded. Return it, with the reason."))
    tournament = revision.tournament
    if revision.submitted_at or revision.author != by:
        title = f"{revision.name} ({revision.date})".strip()
        log(
            Change.What.DISCARD,
            by=by,
            pool=tournament.pool,
            tournament_id=tournament.pk,
            reason=title,
        )
    return delete_drafts([revision], by=by)


def discard_events(bundle: Bundle, drafts: Sequence[Revision], *, by: User) -> None:
    """Discard many of a bundle's drafts, which were read in this transaction."""
    if any(each.state == Revision.State.SUBMITTED for each in drafts):
        raise Refused(_("A submission cannot be discarded. Return it, with the reason."))
    if bundle.author != by or any(each.submitted_at for each in drafts):
        log_bundle(Change.What.DISCARD, bundle, len(drafts), by=by)
    delete_drafts(drafts, by=by)


def delete_drafts(drafts: Sequence[Revision], *, by: User | None) -> bool:
    """Delete drafts and what only they need. Returns whether one that they had replaced is back."""
    require_writing()
    replacing = set(ReplacedDraft.objects.values_list("tournament", flat=True))
    gone, is_back = [], False
    for draft in drafts:
        tournament = draft.tournament
        if draft.is_correction:
            draft.delete()
        elif tournament.pk in replacing and (earlier := outlasting(tournament, by)):
            draft.delete()
            put_back(earlier)
            is_back = True
        else:
            gone.append(tournament.pk)
    delete_results(gone)
    batches = {each.batch_id for each in drafts if each.batch_id}
    evenings = Batch.objects.filter(pk__in=batches).exclude(evening=None)
    evenings.filter(revisions=None, replaced_drafts=None, set_ratings=None).delete()
    clear_away()
    return is_back
